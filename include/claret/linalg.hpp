#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "claret/array.hpp"
#include "claret/error.hpp"

// Dense factorisations and eigenproblems. The last two axes are the matrices, and those before them
// are a batch. A right-hand side is one vector, or matrices whose batch broadcasts with theirs.
// All of these wait, and refuse NaN and infinity.
namespace claret {

namespace detail {
struct lu_state;
struct cholesky_state;
struct qr_state;
}  // namespace detail

/// A factorisation met a pivot that is zero, not positive or not finite.
class linalg_error : public error {
 public:
  linalg_error(const std::string& message, std::int64_t pivot) : error(message), pivot_(pivot) {}

  /// Counted from 0.
  std::int64_t pivot() const { return pivot_; }

 private:
  std::int64_t pivot_;
};

enum class transposition : std::uint8_t { none, transpose, adjoint };

struct triangular_options {
  bool lower = false;  ///< The triangle of `a` to read.
  transposition trans = transposition::none;
  bool unit_diagonal = false;
};

array solve_triangular(const expr& a, const expr& b, const triangular_options& options = {});

/// LU with partial pivoting of a square matrix that is not singular. Copies share the factors.
class lu_factor {
 public:
  explicit lu_factor(const expr& a);

  array solve(const expr& b) const;

  /// U, and below its diagonal L.
  array packed() const;

  /// Row `i` was swapped with row `pivots[i]`, for each `i` in turn. They are i32.
  array pivots() const;

 private:
  std::shared_ptr<const detail::lu_state> state_;
};

/// `a = P L U`, for a square matrix that may be singular.
struct lu_result {
  array P, L, U;
};
lu_result lu(const expr& a);

array solve(const expr& a, const expr& b);
array inv(const expr& a);
array det(const expr& a);

/// The determinant is `sign * exp(logabsdet)`.
struct slogdet_result {
  array sign, logabsdet;
};
slogdet_result slogdet(const expr& a);

struct cholesky_options {
  bool lower = true;  ///< The triangle of `a` to read, and the one that `cholesky` returns.
};

/// `a = L L^H`, for a Hermitian positive definite matrix. Copies share the factor.
class cho_factor {
 public:
  explicit cho_factor(const expr& a, const cholesky_options& options = {});

  array solve(const expr& b) const;
  array lower() const;

 private:
  std::shared_ptr<const detail::cholesky_state> state_;
};

array cholesky(const expr& a, const cholesky_options& options = {});

// SciPy's spellings.
inline array lu_solve(const lu_factor& factors, const expr& b) { return factors.solve(b); }
inline array cho_solve(const cho_factor& factors, const expr& b) { return factors.solve(b); }

/// Householder QR of a matrix of full rank. Copies share the factors.
class qr_factor {
 public:
  explicit qr_factor(const expr& a);

  /// The least-squares solution, or for a wide matrix the solution of least norm.
  array solve(const expr& b) const;

 private:
  std::shared_ptr<const detail::qr_state> state_;
};

struct qr_options {
  bool complete = false;  ///< Whether Q is square even for a tall matrix.
};

struct qr_result {
  array Q, R;
};
qr_result qr(const expr& a, const qr_options& options = {});

/// Singular values up to `atol + rtol * largest` count as zero.
struct rank_options {
  std::optional<double> rtol{};  ///< By default `max(rows, columns)` times the type's epsilon.
  double atol = 0;
};

/// Of all `x` that minimise `norm(a x - b)`, the one of least norm.
array lstsq(const expr& a, const expr& b, const rank_options& options = {});
array pinv(const expr& a, const rank_options& options = {});

/// As i64.
array matrix_rank(const expr& a, const rank_options& options = {});

struct eigh_options {
  bool lower = true;  ///< The triangle of `a` to read.
};

/// The values ascend, and the vectors are columns.
struct eigh_result {
  array eigenvalues, eigenvectors;
};
eigh_result eigh(const expr& a, const eigh_options& options = {});
array eigvalsh(const expr& a, const eigh_options& options = {});

struct svd_options {
  bool full_matrices = false;  ///< Whether U and Vh are both square.
};

/// `a = U diag(S) Vh`, where `S` descends.
struct svd_result {
  array U, S, Vh;
};
svd_result svd(const expr& a, const svd_options& options = {});
array svdvals(const expr& a);

}  // namespace claret
