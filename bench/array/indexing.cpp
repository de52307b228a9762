#include <fmt/core.h>

#include "claret/sort.hpp"
#include "harness/bench.hpp"

namespace bench {
namespace {

int exponent() { return on_gpu() ? 24 : 21; }

void require_ascending(const cr::expr& rows) {
  require(
      cr::all(rows(cr::slice{}, cr::slice{1}) >= rows(cr::slice{}, cr::slice{0, -1})).item<bool>(),
      "the order");
}

const suite sorting("sort", [] {
  const std::int64_t size = 1L << exponent();
  const cr::array values = random_array({size});
  for (const std::int64_t length : {size, 4096L, 100L, 16L}) {
    const cr::array x = cr::reshape(values(cr::slice{0, size / length * length}), {-1, length});
    const std::string form = fmt::format("{} x {} f32", x.shape()[0], length);
    cr::array y;
    report({.work = "sort, " + form, .seconds = time_of([&] { y = cr::sort(x); })});
    require_ascending(y);
    report({.work = "argsort, " + form, .seconds = time_of([&] { y = cr::argsort(x); })});
    require_ascending(cr::take_along_axis(x, y, 1));
    report({.work = "top 10, " + form, .seconds = time_of([&] { y = cr::top_k(x, 10).values; })});
    require(cr::all(y(cr::slice{}, 0) == cr::max(x, 1)).item<bool>(), "the largest");
  }
});

const suite indexing("indexing", [] {
  const std::int64_t size = 1L << exponent();
  for (const auto& [rows, inner] : {std::pair{size, 1L}, {256L, 1L}, {size / 256, 256L}}) {
    const std::int64_t count = size / inner;
    const std::string form = fmt::format("{} rows of {} x {} f32", count, rows, inner);
    const cr::array indices = cr::random::integers(0, rows, {count}, 1, cr::dtype::i32);
    const cr::array table = random_array({rows, inner});
    cr::array taken;
    report({.work = "take, " + form,
            .seconds = time_of([&] { taken = table(indices); }),
            .bytes = 4.0 * static_cast<double>(size + count + table.size())});
    require(taken(-1, -1).item<float>() == table(indices(-1).item<int>(), -1).item<float>(),
            "take");

    cr::array sums = cr::zeros_like(table);
    sums.add_at({indices}, cr::abs(taken));
    require_near(cr::sum(sums).item<double>(), cr::norm(cr::ravel(taken), 1).item<double>(), 1e-4,
                 "add_at");
    report({.work = "add_at, " + form, .seconds = time_of([&] { sums.add_at({indices}, taken); })});
  }
});

const suite stencil("stencil", [] {
  constexpr cr::slice inner{1, -1}, before{0, -2}, after{2};
  for (const std::int64_t side : {64, on_gpu() ? 4096 : 1024}) {
    cr::array u = random_array({side, side});
    const auto mean = [&] {
      return (u(before, inner) + u(after, inner) + u(inner, before) + u(inner, after)) / 4;
    };
    const double apart = time_of([&] {
      const cr::array next = mean();
      u.set({inner, inner}, next);
    });
    report({.work = fmt::format("5-point stencil by slices, {0} x {0} f32", side),
            .seconds = time_of([&] { u.set({inner, inner}, mean()); }),
            .bytes = 8.0 * static_cast<double>(u.size()),
            .peers = {{"two statements", apart}}});
  }
});

}  // namespace
}  // namespace bench
