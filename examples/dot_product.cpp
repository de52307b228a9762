// Dot products of float4, from OpenCL C or from the SPIR or SPIR-V file that is given.
#include <claret/claret.hpp>
#include <claret/program.hpp>
#include <iostream>

namespace cr = claret;

int main(int argc, char** argv) try {
  const cr::program program = cr::program::from_file(argc > 1 ? argv[1] : "kernels/dot.cl");
  const cr::array x = cr::reshape(cr::arange(8, cr::dtype::f32), {2, 4});
  cr::array dots;
  program.kernel("dot_product")({.global = {2}}, x, x + 1, cr::out(dots, {2}, cr::dtype::f32));

  const std::vector<float> result = dots.to_host<float>();
  for (const float value : result) std::cout << value << '\n';
  return result == std::vector{20.0f, 148.0f} ? 0 : 1;
} catch (const cr::error& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
