#include "array/image.hpp"

#include "plan/map_pixels.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

class image_store final : public skeleton {
 public:
  std::string_view name() const override { return "to_image"; }
  void add_to_key(std::vector<std::int64_t>& /*key*/) const override {}
  contract terms() const override { return {.operands = {front::anything}}; }

  void emit(stage& out) const override {
    const node& tensor = out.operand(0);
    kernel_writer kernel(out, "to_image");
    kernel.image("TARGET", out.anchor());
    const auto write_hook = [&](kernel_writer&, std::string_view name, const hook_form& form) {
      kernel.hook(name, form, {}, [&](scope& body, const position& at) {
        // Rounded here, since a driver may truncate what it writes to an image of half.
        const value lanes{body.evaluate_lanes(tensor, at).text, dtype::f32, form.width};
        return kernel.library().cast(lanes, tensor.type);
      });
    };
    visit_pixels(kernel, out.device(), out.anchor().image, write_hook);
  }
};

}  // namespace

image_shape image_for(std::string_view operation, const dims& shape, dtype type,
                      const device_info& device) {
  if (shape.size() != 4 || (type != dtype::f32 && type != dtype::f16)) {
    fail("{}: an image holds an NCHW tensor of f32 or f16, not {} {}", operation, name_of(type),
         to_string(shape));
  }
  const bool fits = checked_size(shape) > 0 && shape[0] * shape[2] <= device.max_image_height &&
                    ceil_div(shape[1], 4) * shape[3] <= device.max_image_width;
  const auto extent = [&](int axis) { return static_cast<std::int32_t>(fits ? shape[axis] : 0); };
  return {extent(0), extent(1), extent(2), extent(3)};
}

bool is_whole_image(const node& value) {
  return value.image && value.shape == extents_of(value.image) && layout_of(value).contiguous();
}

node_ptr stored_in(const image_shape& image, const node_ptr& value) {
  auto made = std::make_shared<node>(*value);
  made->image = image;
  return made;
}

}  // namespace detail

expr to_image(expr tensor) {
  if (is_image(tensor)) return tensor;
  const dims shape = tensor.shape();
  const dtype type = tensor.dtype();
  const detail::image_shape image =
      detail::image_for("to_image", shape, type, tensor.device().info());
  if (!image) return tensor;
  return expr(stored_in(image, make_anchor(std::make_shared<detail::image_store>(),
                                           {std::move(tensor).node()}, type, shape)));
}

bool is_image(const expr& tensor) { return detail::is_whole_image(*tensor.node()); }

}  // namespace claret
