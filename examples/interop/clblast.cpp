// Hands claret's arrays to CLBlast, and goes on with the result.
#include <claret/claret.hpp>
#include <claret/opencl.hpp>
#include <iostream>

// After claret's header, which chooses the version of OpenCL.
#include <clblast.h>

namespace cr = claret;

int main() {
  const cr::array x = cr::arange(100, cr::dtype::f32);
  cr::array y = cr::ones_like(x);

  cl_command_queue queue = cr::queue_of(x.device());
  const clblast::StatusCode status = clblast::Axpy(x.size(), 2.0f, cr::memory_of(x), 0, 1,
                                                   cr::writable_memory_of(y), 0, 1, &queue);

  const auto total = cr::sum(y).item<float>();  // The queue is in order, so nothing need wait.
  std::cout << total << '\n';
  return status == clblast::StatusCode::kSuccess && total == 10000 ? 0 : 1;
}
