#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <queue>
#include <vector>

#include "runtime/fail.hpp"
#include "solve/preconditioners/factors.hpp"
#include "solve/preconditioners/kinds.hpp"

namespace claret::detail {
namespace {

// ILUT (Saad, 1994). Each row depends on the fill of those before it, so this runs on the host.
template <class Number>
class threshold_factoriser {
 public:
  threshold_factoriser(const sparse_matrix& a, const preconditioner_options& options)
      : options_(options), work_(a.rows()), last_row_with_(a.rows(), -1) {
    const std::vector offsets = a.offsets().to_host<int>();
    const std::vector indices = a.indices().to_host<int>();
    const std::vector values = a.values().to_host<Number>();
    for (row_ = 0; row_ < a.rows(); ++row_) {
      double largest = 0;
      for (int entry = offsets[row_]; entry < offsets[row_ + 1]; ++entry) {
        add(indices[entry], values[entry]);
        largest = std::max<double>(largest, std::abs(values[entry]));
      }
      least_ = options.drop_tolerance * largest;
      factor_row();
    }
  }

  sparse_matrix packed(const sparse_matrix& a) const {
    const device home = a.device();
    return sparse_matrix::from_canonical_csr(a.shape(), from_host(offsets_, home),
                                             from_host(indices_, home), from_host(values_, home));
  }

 private:
  void add(int column, Number value) {
    if (std::exchange(last_row_with_[column], row_) != row_) {
      work_[column] = 0;
      if (column < row_) pending_.push(column);
      if (column > row_) upper_.push_back(column);
    }
    work_[column] += value;
  }

  // False for NaN, which thus never meets a comparison in a sort.
  bool matters(int column) const { return std::abs(work_[column]) > least_; }

  void factor_row() {
    const std::size_t most_lower = pending_.size() + options_.fill;
    const std::size_t most_upper = upper_.size() + options_.fill;
    while (!pending_.empty()) {
      const int k = pending_.top();
      pending_.pop();
      if (!matters(k)) continue;
      lower_.push_back(k);
      const Number multiplier = work_[k] / values_[pivots_[k]];
      for (int entry = pivots_[k] + 1; entry < offsets_[k + 1]; ++entry)
        add(indices_[entry], -multiplier * values_[entry]);
    }
    store_largest(lower_, most_lower);
    pivots_.push_back(static_cast<int>(indices_.size()));
    store(row_);
    store_largest(upper_, most_upper);
    if (std::ssize(indices_) > max_sparse_size)
      fail("the preconditioner ilut needs more than {} entries", max_sparse_size);
    offsets_.push_back(static_cast<int>(indices_.size()));
  }

  void store(int column) {
    indices_.push_back(column);
    values_.push_back(work_[column]);
  }

  void store_largest(std::vector<int>& columns, std::size_t most) {
    std::erase_if(columns, [&](int column) { return !matters(column); });
    if (columns.size() > most) {
      std::ranges::nth_element(columns, columns.begin() + static_cast<std::ptrdiff_t>(most),
                               std::greater(), [&](int column) { return std::abs(work_[column]); });
      columns.resize(most);
    }
    std::ranges::sort(columns);
    for (const int column : columns) store(column);
    columns.clear();
  }

  const preconditioner_options& options_;
  std::vector<int> offsets_{0}, indices_, pivots_;
  std::vector<Number> values_;

  // The row in hand, spread out.
  int row_ = 0;
  double least_ = 0;
  std::vector<Number> work_;
  std::vector<int> last_row_with_, lower_, upper_;
  std::priority_queue<int, std::vector<int>, std::greater<>> pending_;
};

template <class Real>
sparse_matrix factor_in(const sparse_matrix& a, const preconditioner_options& options) {
  return is_complex(a.dtype()) ? threshold_factoriser<std::complex<Real>>(a, options).packed(a)
                               : threshold_factoriser<Real>(a, options).packed(a);
}

}  // namespace

linear_operator make_ilut(const sparse_matrix& a, const preconditioner_options& options) {
  const auto factor = [&](const sparse_matrix& scaled, int /*failures*/) {
    return real_type(a.dtype()) == dtype::f64 ? factor_in<double>(scaled, options)
                                              : factor_in<float>(scaled, options);
  };
  return substitution(factor_with_shifts("ilut", a, factorisation::lu, options, factor));
}

}  // namespace claret::detail
