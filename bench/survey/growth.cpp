#include <fmt/core.h>

#include "runtime/device_state.hpp"
#include "survey/survey.hpp"

namespace bench {
namespace {

// A vector, and a sparse matrix with about as many entries, on a device whose memory has a limit.
class problem {
 public:
  explicit problem(std::int64_t size)
      : size_(size),
        device_(cr::open_device(std::to_string(cr::default_device().info().index),
                                {.memory_limit = 128 * size})),
        given_{.name = "",
               .a = cr::random::uniform({size}, 1, cr::dtype::f32, device_),
               .s = cr::poisson({size / 20'000, 50, 50}, cr::dtype::f32, device_)} {}

  double seconds(const operation& op) const {
    return time_of([&] { cr::eval(op.result(given_)); }, 0.001, device_);
  }

  // For the result and the temporaries: the device is filled, and then freed until the work fits.
  std::int64_t bytes_per_element(const operation& op) const {
    constexpr std::int64_t step = 2;
    std::vector<cr::detail::buffer_ptr> ballast;
    while (fits([&] { ballast.push_back(device_.state()->allocate(step * size_)); })) continue;
    std::int64_t freed = 0;
    for (; !ballast.empty() && !fits([&] { cr::eval(op.result(given_)); }); freed += step)
      ballast.pop_back();
    return freed;
  }

 private:
  static bool fits(const std::function<void()>& work) try {
    work();
    return true;
  } catch (const cr::out_of_memory&) {
    return false;
  }

  std::int64_t size_;
  cr::device device_;
  operands given_;
};

const suite growth("E4", [] {
  const std::int64_t size = on_gpu() ? 16'000'000 : 4'000'000;
  const problem usual(size);
  const problem larger(10 * size);
  for (const operation& op :
       {FORMULA(silu(a)), FORMULA(softmax(reshape(a, {-1, 1000}), 0)), FORMULA(cumsum(a)),
        FORMULA(argsort(a)), FORMULA(flatnonzero(a > 0.5)), FORMULA(rfft(a)),
        FORMULA(matmul(*s, a(slice{0, s->rows()}))), FORMULA(matmul(*s, *s).values())}) {
    if (!is_wanted(op.text)) continue;
    const double seconds = larger.seconds(op);
    const double ratio = seconds / usual.seconds(op);
    report({.work = fmt::format("{}, {}M", op.text, size / 100'000),
            .seconds = seconds,
            .note = fmt::format("{:.1f}x the time of a tenth; {} bytes per element, from {}", ratio,
                                larger.bytes_per_element(op), usual.bytes_per_element(op))});
  }
});

}  // namespace
}  // namespace bench
