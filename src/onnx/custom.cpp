#include "onnx/custom.hpp"

#include "claret/elementwise.hpp"
#include "claret/image.hpp"
#include "claret/shape.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

// One node's launch of a user's kernel, with the conversions on either side.
class kernel_call {
 public:
  kernel_call(const kernel_operator& custom, const call& c)
      : custom_(custom),
        call_(c),
        own_type_(c[0].dtype()),
        type_(custom.type.value_or(stored_type(own_type_, c.net.options.precision))) {}

  values run() const {
    std::vector<dims> input_shapes;
    std::vector<kernel_argument> arguments;
    for (const value& input : call_.all()) {
      input_shapes.push_back(input.data.shape());
      arguments.emplace_back(to_kernel(input));
    }
    const std::vector<dims> shapes =
        custom_.shapes ? custom_.shapes(call_.op, input_shapes) : std::vector{input_shapes.front()};
    std::vector<dims> stored_shapes;
    stored_shapes.reserve(shapes.size());
    for (const dims& shape : shapes) stored_shapes.push_back(stored_shape(shape));
    std::vector<array> outputs(shapes.size());
    for (std::size_t index = 0; index < outputs.size(); ++index)
      arguments.push_back(out(outputs[index], stored_shapes[index], type_));
    const kernel_launch launch = custom_.launch(call_.op, input_shapes);
    arguments.append_range(launch.numbers);
    build().launch(launch.range, arguments);

    values results;
    for (std::size_t index = 0; index < outputs.size(); ++index)
      results.push_back(from_kernel(outputs[index], shapes[index]));
    return results;
  }

 private:
  bool is_packed(const dims& shape) const {
    return shape.size() == 4 && custom_.storage == storage::buffer;
  }

  dims stored_shape(const dims& shape) const {
    if (!is_packed(shape)) return shape;
    return pack(broadcast_to(0.0F, shape), {custom_.layout}).shape();
  }

  expr to_kernel(const value& input) const {
    const expr x = elementwise({input}, [&](const std::vector<expr>& given) {
                     return is_inexact(given[0].dtype()) ? astype(given[0], type_) : given[0];
                   }).data;
    if (is_packed(x.shape())) return pack(x, {custom_.layout});
    return x.ndim() == 4 ? to_image(x) : x;
  }

  value from_kernel(const array& output, const dims& shape) const {
    const dtype type = is_inexact(own_type_) && is_inexact(type_) ? own_type_ : type_;
    const expr x = astype(output, type);
    if (!is_packed(shape)) return x;
    if (custom_.layout == channel_order::nhwc) return value::from_channels_last(x);
    return unpack(x, shape, {custom_.layout});
  }

  kernel build() const try {
    const device& target = call_.net.device;
    program_options options = custom_.options;
    options.types.push_back({"T", type_});
    const bool in_half = call_.net.options.precision == precision::low && type_ == dtype::f16 &&
                         target.info().has_extension("cl_khr_fp16");
    options.definitions.emplace_back("HALF_ARITHMETIC", in_half ? 1 : 0);
    const program built = custom_.file.empty()
                              ? program::from_source(custom_.source, options, target)
                              : program::from_file(custom_.file, options, target);
    return built.kernel(custom_.name);
  } catch (const build_error& problem) {
    build_report report = problem.report();
    report.message +=
        fmt::format(" (in the custom kernel '{}' of {})", custom_.name, title_of(call_.op));
    throw build_error(std::move(report));
  }

  const kernel_operator& custom_;
  const call& call_;
  dtype own_type_;
  dtype type_;
};

}  // namespace

operator_set& operator_set::add(const std::string& domain, const std::string& type,
                                array_operator function) {
  if (!function) reject("the operator {} has no function", type);
  entries_.insert_or_assign({canonical_domain(domain), type}, std::move(function));
  return *this;
}

operator_set& operator_set::add(const std::string& domain, const std::string& type,
                                kernel_operator kernel) {
  if (kernel.source.empty() == kernel.file.empty())
    reject("the kernel of the operator {} needs either a source or a file", type);
  if (!kernel.launch) reject("the kernel of the operator {} has no launch rule", type);
  entries_.insert_or_assign({canonical_domain(domain), type}, std::move(kernel));
  return *this;
}

const operator_set::entry* operator_set::find(const node& op) const {
  const auto found = entries_.find({op.domain, op.type});
  return found == entries_.end() ? nullptr : &found->second;
}

values apply_custom(const operator_set::entry& custom, const call& c) try {
  if (const auto* kernel = std::get_if<kernel_operator>(&custom))
    return kernel_call(*kernel, c).run();
  std::vector<expr> inputs;
  for (const value& input : c.all()) inputs.push_back(input.data);
  const std::vector<expr> results = std::get<array_operator>(custom)(c.op, inputs);
  return {results.begin(), results.end()};
} catch (const input_error& problem) {
  reject("in the custom operator: {}", problem.what());
}

}  // namespace claret::onnx
