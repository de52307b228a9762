#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "claret/array.hpp"

namespace claret {

class sparse_matrix;

inline constexpr std::int64_t max_nmf_rank = 1024;

enum class nmf_loss : std::uint8_t {
  frobenius,         ///< The error is `norm(V - W H) / norm(V)`.
  kullback_leibler,  ///< The error is `sum(V log(V / W H) - V + W H) / sum(V)`.
};

enum class nmf_method : std::uint8_t {
  automatic,       ///< HALS where the loss allows it, since that reaches a given error sooner.
  multiplicative,  ///< Lee and Seung's updates.
  hals,            ///< Hierarchical alternating least squares, for the Frobenius loss.
};

std::string_view name_of(nmf_loss loss);
std::string_view name_of(nmf_method method);

struct nmf_options {
  nmf_loss loss = nmf_loss::frobenius;
  nmf_method method = nmf_method::automatic;

  /// It stops when ten iterations lower the error by less than this share. With 0 it never does.
  double tolerance = 1e-4;
  std::int64_t max_iterations = 1000;

  /// The start. A factor that is not given is drawn from the seed.
  array w0{};
  array h0{};
  std::int64_t seed = 0;

  /// Called now and then with the number of iterations done.
  std::function<void(std::int64_t)> on_progress{};
};

struct nmf_result {
  array w;
  array h;
  nmf_method method = nmf_method::automatic;  ///< The one that was used.
  bool converged = false;                     ///< If not, it ran into `max_iterations`.
  std::int64_t iterations = 0;
  double error = 0;
  std::vector<double> history;  ///< The error at the start and after each iteration.
};

/// Non-negative W of shape (m, rank) and H of shape (rank, n) whose product is near the real,
/// finite, non-negative (m, n) matrix `v`. They are f64 if `v` is, and otherwise f32.
nmf_result nmf(const expr& v, std::int64_t rank, const nmf_options& options = {});
nmf_result nmf(const sparse_matrix& v, std::int64_t rank, const nmf_options& options = {});

}  // namespace claret
