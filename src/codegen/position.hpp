#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

namespace claret::detail {

/// The term `(variable / divisor % extent) * stride`.
struct digit {
  int variable = 0;
  std::int64_t divisor = 1;
  std::int64_t extent = 1;
  std::int64_t stride = 1;
  bool leading = true;  ///< The quotient is below `extent` as it is.

  friend auto operator<=>(const digit&, const digit&) = default;
};

/// A symbolic row-major index: a constant plus digits of a kernel's index variables.
/// Views act on it without emitting code, so a chain of them costs at most one set of divisions.
struct position {
  std::vector<digit> digits;
  std::int64_t offset = 0;

  /// Adds `other * factor`, and joins digits that together make up a longer one.
  position& add(const position& other, std::int64_t factor = 1);

  friend auto operator<=>(const position&, const position&) = default;
};

struct quotient_and_remainder {
  position quotient;
  position remainder;
};

/// `at / divisor` and `at % divisor`, if the digits' ranges prove that no carry passes between
/// them.
std::optional<quotient_and_remainder> try_divide(const position& at, std::int64_t divisor);

}  // namespace claret::detail
