// A two-dimensional launch with a global offset.
#include <claret/claret.hpp>
#include <claret/program.hpp>
#include <iostream>

namespace cr = claret;

int main() {
  const cr::program program = cr::program::from_source(R"(
    __kernel void mark(__global int* marks) {
      marks[get_global_id(1)] = get_global_id(1) + 1;
    })");

  // The kernel writes only a part of the array, so it is `inout`.
  cr::array marks = cr::zeros({6}, cr::dtype::i32);
  program.kernel("mark")({.global = {2, 2}, .local = {2, 1}, .offset = {0, 3}}, cr::inout(marks));

  const std::vector<int> result = marks.to_host<int>();
  for (const int value : result) std::cout << value << '\n';
  return result == std::vector{0, 0, 0, 4, 5, 0} ? 0 : 1;
}
