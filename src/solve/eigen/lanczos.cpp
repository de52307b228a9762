#include <algorithm>
#include <cmath>
#include <numeric>

#include "array/doubles.hpp"
#include "claret/matmul.hpp"
#include "claret/shape.hpp"
#include "runtime/fail.hpp"
#include "solve/basis.hpp"
#include "solve/eigen/host_eigen.hpp"
#include "solve/eigen/start.hpp"
#include "solve/krylov.hpp"

namespace claret {
namespace detail {
namespace {

constexpr std::int64_t largest_basis = 1000;

// `w`, of this `length`, is the next vector of the basis `V`. `H` is the lower triangle of
// `V^H A V`, and `noise` the length below which `w` is only rounding.
struct lanczos_state {
  array w, length, noise, count, H, V;
};

// Removes the basis from `s.w`, and returns what it had of each vector. Twice is enough.
expr orthogonalise(lanczos_state& s) {
  const expr first = basis_dots(s.V, s.count, s.w);
  s.w = s.w - basis_combination(s.V, s.count, first);
  const expr second = basis_dots(s.V, s.count, s.w);
  s.w = s.w - basis_combination(s.V, s.count, second);
  s.length = plain_norm(s.w);
  return real(first + second);
}

// The Lanczos method with full reorthogonalisation and thick restarts (Wu and Simon, 2000).
class lanczos {
 public:
  lanczos(const linear_operator& a, const array& start, std::int64_t size)
      : a_(a), size_(size), epsilon_(epsilon_of(start.dtype())) {
    const dtype real = real_type(start.dtype());
    const device home = start.device();
    state_ = first_state<lanczos_state>(start, ones({}, real, home), zeros({}, real, home),
                                        zeros({}, dtype::i32, home),
                                        zeros({size, size}, real, home), empty_basis(size, start));
  }

  // Fills the basis, and turns it into Ritz vectors, the most wanted first.
  void cycle(spectrum_end which) {
    const std::int64_t kept = std::ssize(values);
    fill_basis(kept);
    const double length = state_.length.item<double>();
    if (!std::isfinite(length)) fail("eigsh: the operator gives NaN or infinity");
    const std::vector<double> rows = state_.H.to_host<double>();
    std::vector<double> projected(rows.size());
    for (std::int64_t i = 0; i < size_; ++i) {
      if (i < kept) projected[(i * size_) + i] = values[i];
      for (std::int64_t j = 0; i >= kept && j <= i; ++j)
        projected[(j * size_) + i] = rows[(i * size_) + j];
    }
    const host_eigensystem ritz = host_symmetric_eigensystem(projected, size_);
    operator_norm = std::max({operator_norm, -ritz.values.front(), ritz.values.back()});

    std::vector<double> mixing;
    values.clear();
    residuals.clear();
    for (const std::int64_t index : most_wanted_first(ritz.values, which)) {
      const auto vector = std::span(ritz.vectors).subspan(index * size_, size_);
      mixing.append_range(vector);
      values.push_back(ritz.values[index]);
      residuals.push_back(std::abs(length * vector.back()));
    }
    state_.V =
        matmul(from_doubles(mixing, {size_, size_}, state_.V.dtype(), state_.V.device()), state_.V);
  }

  void keep(std::int64_t count) {
    values.resize(count);
    state_.count = from_host({static_cast<std::int32_t>(count)}, {}, state_.V.device());
  }

  const array& vectors() const { return state_.V; }

  std::vector<double> values;
  std::vector<double> residuals;
  double operator_norm = 0;  // A lower bound.
  std::int64_t products = 0;

 private:
  static std::vector<std::int64_t> most_wanted_first(const std::vector<double>& values,
                                                     spectrum_end which) {
    std::vector<std::int64_t> order(values.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t index) {
      if (which == spectrum_end::largest_magnitude) return -std::abs(values[index]);
      return which == spectrum_end::largest ? -values[index] : values[index];
    });
    return order;
  }

  void fill_basis(std::int64_t count) {
    const auto step = [&](lanczos_state s) {
      const expr v = s.w / s.length;
      const expr row = s.count;
      s.V.set({row}, v);
      s.count = row + 1;
      s.w = a_(v);
      const expr h = orthogonalise(s);
      s.H.set({row}, h);
      s.noise = epsilon_ * max(abs(h));
      return s;
    };
    const auto is_invariant = [](const lanczos_state& s) { return s.length <= s.noise; };
    while (true) {
      auto end = iterate(std::move(state_), step, is_invariant, {.max_steps = size_ - count});
      count += end.steps;
      products += end.steps;
      state_ = std::move(static_cast<lanczos_state&>(end));
      if (count == size_) return;
      // The basis spans an invariant subspace, so any direction outside it will do.
      state_.w =
          random::normal(state_.w.shape(), products + 1, state_.w.dtype(), state_.w.device());
      orthogonalise(state_);
      state_.noise = zeros_like(state_.noise);
    }
  }

  const linear_operator& a_;
  std::int64_t size_;
  double epsilon_;
  lanczos_state state_;
};

std::int64_t basis_size_for(std::int64_t n, std::int64_t k, const eigsh_options& options) {
  if (k < 1 || k > n) fail("eigsh: k is {}, but must be from 1 to the size, {}", k, n);
  const std::int64_t size = std::min(options.basis_size.value_or((2 * k) + 32), n);
  if (size < std::min(k + 1, n) || size > largest_basis) {
    fail("eigsh: the basis has {} vectors, but must have more than k, and at most {}", size,
         largest_basis);
  }
  return size;
}

// The first `k` Ritz pairs, ascending. The estimates of their residuals presume a Hermitian
// operator, so one more product for each checks them.
eigsh_result checked_pairs(const eigen_start& start, const lanczos& run, std::int64_t k) {
  const array& basis = run.vectors();
  std::vector<std::int32_t> order(k);
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::int32_t index) { return run.values[index]; });
  std::vector<double> values;
  const double slack = std::max(2 * start.rtol, std::sqrt(epsilon_of(basis.dtype())));
  for (const std::int32_t index : order) {
    values.push_back(run.values[index] * start.unit);
    const array v = copy(basis(index));
    const double residual = plain_norm(start.scaled(v) - run.values[index] * v).item<double>();
    if (!(residual <= slack * run.operator_norm)) fail("eigsh: the operator is not Hermitian");
  }
  return {from_doubles(values, {k}, real_type(basis.dtype()), basis.device()),
          transpose(take(basis, from_host(order, basis.device()), 0)), run.products + k};
}

}  // namespace
}  // namespace detail

eigsh_result eigsh(const linear_operator& a, std::int64_t k, const eigsh_options& options) {
  const detail::eigen_start start = detail::start_for("eigsh", a, options.iteration);
  const std::int64_t size = detail::basis_size_for(a.shape()[0], k, options);
  if (a.matrix() && !a.matrix()->is_hermitian()) detail::fail("eigsh: the matrix is not Hermitian");

  detail::lanczos run(start.scaled, start.vector, size);
  while (true) {
    run.cycle(options.which);
    const double floor = detail::epsilon_of(start.vector.dtype()) * run.operator_norm;
    std::int64_t found = 0;
    for (std::int64_t index = 0; index < k; ++index) {
      found +=
          run.residuals[index] <= std::max(start.rtol * std::abs(run.values[index]), floor) ? 1 : 0;
    }
    if (found == k || size == a.shape()[0]) return detail::checked_pairs(start, run, k);
    if (run.products >= options.iteration.max_products) {
      detail::fail<error>(
          "eigsh: only {} of {} eigenpairs converged in {} products; a larger basis may help",
          found, k, run.products);
    }
    run.keep(k + ((size - k) / 3));
  }
}

}  // namespace claret
