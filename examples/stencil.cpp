// Relaxes Laplace's equation inside `iterate`: with a stencil of slices, and with one in OpenCL C.
#include <claret/claret.hpp>
#include <iostream>

namespace cr = claret;

namespace {

constexpr int n = 32;
constexpr cr::slice inner{1, -1}, before{0, -2}, after{2};

cr::array relax_by_slices(cr::array u) {
  u.set({inner, inner},
        (u(before, inner) + u(after, inner) + u(inner, before) + u(inner, after)) / 4);
  return u;
}

constexpr auto source = R"(
  __kernel void relax(__global const float* u, __global float* next, int n, LOOP_STATUS) {
    RETURN_IF_LOOP_ENDED();
    const int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    const bool is_edge = x == 0 || y == 0 || x == n - 1 || y == n - 1;
    next[i] = is_edge ? u[i] : (u[i - n] + u[i + n] + u[i - 1] + u[i + 1]) / 4;
  })";

cr::array relax_by_kernel(cr::array u) {
  static const cr::kernel relax = cr::program::from_source(source).kernel("relax");
  cr::array next;
  relax({.global = {n, n}}, u, cr::out(next, u.shape(), u.dtype()), n);
  return next;
}

struct state {
  cr::array u, change;
};

}  // namespace

int main() try {
  // x y is harmonic, so its values on the edge determine it.
  const cr::array x = cr::linspace(0, 1, n, cr::dtype::f32);
  const cr::array exact = cr::outer(x, x);
  cr::array start = exact;
  start.set({inner, inner}, 0);

  for (const auto relax : {relax_by_slices, relax_by_kernel}) {
    const cr::counters earlier = cr::default_device().counters();
    const auto end = cr::iterate(
        state{start, cr::ones({}, cr::dtype::f32)},
        [&](const state& s) {
          const cr::array next = relax(s.u);
          return state{next, cr::max(cr::abs(next - s.u))};
        },
        [](const state& s) { return s.change < 1e-6; });
    const cr::counters used = cr::default_device().counters() - earlier;

    const auto error = cr::max(cr::abs(end.u - exact)).item<float>();
    std::cout << end.steps << " steps took " << used.launches << " launches and " << used.waits
              << " waits; the error is " << error << ".\n";
    if (!(error < 1e-3)) return 1;
  }
  return 0;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
