#pragma once

#include <optional>

#include "claret/preconditioner.hpp"

namespace claret::detail {

/// The relative tolerance in force for an iteration in `type`.
inline double rtol_for(dtype type, std::optional<double> given) {
  return given.value_or(real_type(type) == dtype::f64 ? 1e-8 : 1e-5);
}

/// Refuses values that are out of range.
void check_preconditioning(const preconditioner_options& options);

}  // namespace claret::detail
