// Runs a model with the operator of instance_norm_plugin.cpp in each precision, and compares it
// with the standard operator. normalize.onnx is this graph:
//
//     (float[1, 256, 64, 64] x, float[256] scale, float[256] shift) => (float[1, 256, 64, 64] y) {
//       active = Relu(x)
//       normal = InstanceNormalization<epsilon = 0.001>(active, scale, shift)
//       y = Add(normal, x)
//     }
#include <claret/claret.hpp>
#include <claret/onnx.hpp>
#include <iostream>

namespace cr = claret;

int main() {
  const char* const path = EXAMPLE_DIR "/normalize.onnx";
  const auto noise = [](const cr::dims& shape, int seed) {
    return cr::array(cr::random::uniform(shape, seed, cr::dtype::f32) - 0.5);
  };
  const cr::onnx::named_inputs inputs{
      {"x", noise({1, 256, 64, 64}, 1)}, {"scale", noise({256}, 2)}, {"shift", noise({256}, 3)}};
  const cr::array expected = cr::onnx::model(path).run(inputs)["y"];

  cr::onnx::operator_set mine;
  claret_register_operators(mine);
  for (const auto precision : {cr::precision::high, cr::precision::normal, cr::precision::low}) {
    const cr::onnx::model net(path, {.precision = precision, .operators = mine});
    const auto error = cr::max(cr::abs(net.run(inputs)["y"] - expected)).item<float>();
    std::cout << "largest difference: " << error << '\n';
    const bool is_right = error < (precision == cr::precision::high ? 1e-4 : 2e-2);
    if (!is_right) return 1;
  }
}
