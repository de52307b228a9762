// Replaces InstanceNormalization with a hand-written kernel. As a shared library it is a plugin:
//
//     claret run normalize.onnx --plugin libinstance_norm_plugin.so --explain
#include <claret/onnx.hpp>

namespace cr = claret;

void claret_register_operators(cr::onnx::operator_set& operators) {
  static constexpr int group = 64;
  const auto launch = [](const cr::onnx::node& op, const std::vector<cr::dims>& shapes) {
    const cr::dims& x = shapes[0];
    return cr::onnx::kernel_launch{.range = {.global = {x[0] * x[1] * group}, .local = {group}},
                                   .numbers = {x[1], x.product(2), op.real("epsilon", 1e-5)}};
  };
  operators.add("", "InstanceNormalization",
                {.file = EXAMPLE_DIR "/instance_norm.cl",
                 .name = "instance_norm",
                 .options = {.definitions = {{"GROUP", group}}},
                 .launch = launch});
}
