#include <fmt/core.h>

#include <array>

#include "claret/image.hpp"
#include "claret/tensor_layout.hpp"
#include "harness/bench.hpp"

namespace bench {
namespace {

using cr::dtype;
using enum cr::channel_order;

struct form {
  cr::channel_order order;
  dtype type;
};

std::string name_of(const form& stored) {
  constexpr std::array orders{"NCHW", "NHWC", "NCHWc4", "NCHWc8", "NCHWc16"};
  return fmt::format("{} {}", orders.at(static_cast<std::size_t>(stored.order)),
                     cr::name_of(stored.type));
}

double bytes_of(const cr::array& values) {
  return static_cast<double>(values.size() * cr::itemsize(values.dtype()));
}

// Small whole numbers, which every type holds exactly.
cr::array tensor_of(const cr::dims& shape) {
  const cr::expr counting = cr::remainder(cr::arange(shape.product(), dtype::i32), 101);
  return cr::reshape(cr::astype(counting, dtype::f32), shape);
}

void require_equal(const cr::expr& actual, const cr::array& expected) {
  require(cr::sum(actual != expected).item<std::int64_t>() == 0, "the conversion");
}

void measure(const cr::array& tensor, const form& from, const form& to) {
  const cr::dims& shape = tensor.shape();
  const cr::array source = cr::pack(cr::astype(tensor, from.type), {from.order});
  std::optional<cr::quantization> by;
  if (cr::is_integer(from.type) != cr::is_integer(to.type)) by.emplace();
  cr::array result;
  const double seconds = time_of(
      [&] { result = cr::convert_layout(source, shape, {from.order}, {to.order}, to.type, by); });
  require_equal(cr::unpack(result, shape, {to.order}), tensor);
  report({.work = fmt::format("{} to {}, {}", name_of(from), name_of(to), to_string(shape)),
          .seconds = seconds,
          .bytes = bytes_of(source) + bytes_of(result)});
}

void measure_all(const cr::dims& shape) {
  const cr::array tensor = tensor_of(shape);
  const form plain{nchw, dtype::f32};
  for (const form& other :
       {form{nchwc8, dtype::f16}, form{nchwc8, dtype::i8}, form{nchwc4, dtype::f32},
        form{nchwc16, dtype::i8}, form{nhwc, dtype::f32}}) {
    measure(tensor, other, plain);
    measure(tensor, plain, other);
  }
  measure(tensor, {nhwc, dtype::f16}, {nchwc8, dtype::f16});
  measure(tensor, {nchwc16, dtype::i8}, {nchw, dtype::i8});
}

std::int64_t batches() { return on_gpu() ? 64 : 8; }

const suite layouts("layouts", [] { measure_all({batches(), 256, 64, 64}); });
const suite odd_layouts("odd-layouts", [] { measure_all({batches(), 255, 63, 65}); });

const suite images("images", [] {
  const cr::array tensor = tensor_of({batches(), 256, 64, 64});
  for (const dtype type : {dtype::f32, dtype::f16}) {
    const cr::array buffer = cr::astype(tensor, type);
    const cr::array image = cr::to_image(buffer);
    const auto row = [&](const char* work, const std::function<cr::expr()>& value) {
      cr::array result;
      const double seconds = time_of([&] { result = value(); });
      require_equal(result, tensor);
      report({.work = fmt::format("ReLU, {}, {}", work, cr::name_of(type)),
              .seconds = seconds,
              .bytes = 2 * bytes_of(buffer)});
    };
    row("image to image", [&] { return cr::to_image(cr::relu(image)); });
    row("buffer to image", [&] { return cr::to_image(cr::relu(buffer)); });
    row("image to buffer", [&] { return cr::relu(image); });
  }
});

}  // namespace
}  // namespace bench
