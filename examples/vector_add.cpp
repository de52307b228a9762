// Lists the devices, and adds two vectors with a kernel from a file.
#include <claret/claret.hpp>
#include <claret/program.hpp>
#include <iostream>

namespace cr = claret;

int main() {
  for (const cr::device_info& info : cr::devices()) {
    std::cout << info.index << ": " << info.name << " on " << info.platform << '\n';
  }

  const cr::array x = cr::from_host({1.0f, 2.0f, 3.0f});
  const cr::array y = cr::from_host({10.0f, 20.0f, 30.0f});
  cr::array sum = cr::zeros_like(x);
  const cr::kernel add = cr::program::from_file("kernels/add.cl").kernel("add");
  add({.global = {x.size()}}, x, y, cr::out(sum));

  const std::vector<float> result = sum.to_host<float>();
  for (const float value : result) std::cout << value << '\n';
  return result == std::vector{11.0f, 22.0f, 33.0f} ? 0 : 1;
}
