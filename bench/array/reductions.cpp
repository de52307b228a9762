#include <fmt/core.h>

#include "harness/bench.hpp"

namespace bench {
namespace {

std::int64_t elements() { return on_gpu() ? 1 << 26 : 1 << 24; }

// Times `work` on a matrix with rows of `columns`, which it must read or write `passes` times.
cr::array report_matrix(const std::string& name, const cr::array& source, std::int64_t columns,
                        int passes, const std::function<cr::expr(const cr::array&)>& work) {
  const std::int64_t rows = source.size() / columns;
  const cr::array a = cr::reshape(source(cr::slice{0, rows * columns}), {rows, columns});
  cr::array result;
  report({.work = fmt::format("{}, {} x {} f32", name, rows, columns),
          .seconds = time_of([&] { result = work(a); }),
          .bytes = 4.0 * passes * static_cast<double>(a.size())});
  return result;
}

void require_same_total(const cr::array& parts, const cr::expr& whole, const std::string& what) {
  require_near(cr::sum(parts).item<double>(), cr::sum(whole).item<double>(), 1e-5, what);
}

cr::array positive_numbers() { return cr::abs(random_array({elements()})); }

void report_softmax(const cr::array& x, std::int64_t columns) {
  const cr::array p = report_matrix("softmax of rows", x, columns, 2,
                                    [](const cr::array& a) { return cr::softmax(a); });
  require_near(cr::sum(p).item<double>(), static_cast<double>(p.shape()[0]), 1e-5,
               "the sum of the rows");
}

void report_columns(const cr::array& x, std::int64_t columns) {
  const cr::expr used = x(cr::slice{0, x.size() / columns * columns});
  require_same_total(
      report_matrix("column sums", x, columns, 1, [](const cr::array& a) { return cr::sum(a, 0); }),
      used, "the total");
  const cr::array turned = report_matrix("transposed copy", x, columns, 2, [](const cr::array& a) {
    return cr::copy(cr::transpose(a));
  });
  require(turned(1, 2).item<float>() == x((2 * columns) + 1).item<float>(), "the transpose");
}

const suite softmax("A4", [] {
  const cr::array x = positive_numbers();
  for (const int columns : {4096, 4095}) report_softmax(x, columns);
});

const suite columns("A5", [] {
  const cr::array x = positive_numbers();
  for (const int count : {4096, 4095}) report_columns(x, count);
});

const suite scan("A6", [] {
  const cr::array x = positive_numbers();
  for (const std::int64_t size : {x.size(), x.size() - 3}) {
    const cr::array sums = report_matrix("cumulative sum", x, size, 2,
                                         [](const cr::array& a) { return cr::cumsum(a, 1); });
    require_same_total(sums(0, -1), x(cr::slice{0, size}), "the last sum");
  }
});

const suite other_shapes("A-shapes", [] {
  const cr::array x = positive_numbers();
  for (const int count : {3, 100, 1000, 50000, 1 << 21}) {
    report_softmax(x, count);
    report_matrix("row sums", x, count, 1, [](const cr::array& a) { return cr::sum(a, 1); });
    report_columns(x, count);
    report_matrix("cumulative sum of rows", x, count, 2,
                  [](const cr::array& a) { return cr::cumsum(a, 1); });
    report_matrix("cumulative sum of columns", x, count, 2,
                  [](const cr::array& a) { return cr::cumsum(a, 0); });
  }
  report_matrix("layer normalisation", x, 768, 2,
                [](const cr::array& a) { return cr::layer_norm(a); });
  report_matrix("argmax of rows", x, 1000, 1, [](const cr::array& a) { return cr::argmax(a, 1); });
});

}  // namespace
}  // namespace bench
