#pragma once

#include <cstdint>
#include <string_view>

#include "claret/linear_operator.hpp"

namespace claret {

enum class preconditioner : std::uint8_t {
  automatic,
  none,
  jacobi,  ///< Divides by the diagonal, except where that is zero.
};

/// The names are those of the command line. An unknown one is an `input_error`.
std::string_view name_of(preconditioner kind);
preconditioner preconditioner_named(std::string_view name);

struct preconditioner_options {
  bool positive_definite = false;  ///< Even if the matrix is indefinite, as MINRES requires.
};

/// An approximation of the inverse of `a`.
linear_operator make_preconditioner(preconditioner kind, const sparse_matrix& a,
                                    const preconditioner_options& options = {});

}  // namespace claret
