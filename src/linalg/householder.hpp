#pragma once

#include <cstdint>
#include <optional>

#include "linalg/block.hpp"

namespace claret::detail {

/// The unitary matrix `Q = H_0 H_1 ...`, where reflector `H_j` leaves the rows above `j` alone.
///
/// A run of reflectors is `I - V inverse(S) V^H`, where `S` is the upper triangle of `V^H V` with
/// `1 / tau` on its diagonal (Puglisi, 1992). So applying it takes two products and a solve.
struct reflectors {
  /// Room for `count` reflectors, with vectors of zeros.
  static reflectors allocate(const block& like, std::int64_t rows, std::int64_t count);

  /// Computes the triangles from the vectors and their `inverse_taus`, a column.
  void couple(const block& inverse_taus) const;

  /// These replace `b` by `Q b` and by `Q^H b`.
  void apply(const block& b) const;
  void apply_adjoint(const block& b) const;

  /// The first `columns` of Q.
  block matrix(std::int64_t columns) const;

  block vectors;
  block triangles;    ///< The `S` of each run, side by side.
  std::int64_t band;  ///< Further below the diagonal than this, the vectors are zero.
};

struct qr_blocks {
  reflectors q;
  block r;  ///< With as many rows as there are reflectors, and a real diagonal.
};

/// The QR factorisation of the column-major `a`, which it spoils. If `a` is zero further than
/// `band` below its diagonal, that saves work.
qr_blocks householder_qr(const block& a, std::optional<std::int64_t> band = {});

}  // namespace claret::detail
