#pragma once

#include <cstdint>
#include <string_view>

#include "claret/dtype.hpp"

namespace claret::detail {

/// How an operation's types follow from the common type of its operands.
enum class typing : std::uint8_t {
  same,        ///< It works in that type and gives it.
  numeric,     ///< The same, except that booleans become i8.
  floating,    ///< Integers become the narrowest float that holds them.
  quotient,    ///< Integers become the default float.
  predicate,   ///< It gives a boolean.
  real_part,   ///< It gives the real type.
  to_complex,  ///< It takes real floats and gives the complex type.
  to_bits,     ///< It takes f32 or f64 and gives U.
  from_bits,   ///< It takes u32 or u64 and gives F.
  select,      ///< As `same`, after a first operand that is a condition.
  cast,        ///< Its node says what it gives.
};

/// One elementwise operation. Each formula is OpenCL C over the operands `a`, `b` and `c`: an
/// expression, or statements with a `return`. It must hold for scalars and for vectors. An empty
/// formula refuses that kind of type. These words are replaced:
///
///     T, R, U      the operands' type, its real type, and the unsigned type of its width
///     F            the float of its width
///     as_T, as_U   the same bits as T or U; arithmetic in U wraps without undefined behaviour
///     as_F         the same bits as F
///     to_T, to_F   the same value as T or F, rounded towards zero if that is an integer
///     BITS         the width of an integer
///     make_T       a complex number from its parts, which are `.re` and `.im`
///     $name        the operation `name` on T; @name is the same on R
///     TRUTH(x)     a comparison as a boolean; implied around a predicate's expression
///     HOLDS(x)     a boolean as a condition that selects between values of R
///     ANY(x)       whether a comparison holds in some lane
///     0.5          any floating literal gets the precision of R
struct operation {
  std::string_view name;
  int arity = 1;
  typing rule = typing::same;
  int cost = 1;  ///< In rough multiplications, for the planner.
  std::string_view boolean{};
  std::string_view integer{};
  std::string_view unsigned_integer{};  ///< Only where it differs from `integer`.
  std::string_view short_integer{};     ///< Likewise, for one or two bytes of either sign.
  std::string_view floating{};
  std::string_view single{};  ///< For f16 and f32, only where it differs from `floating`.
  std::string_view complex{};
  std::string_view definition{};  ///< In place of formulas: a user's scalar function `name`.
  int most_lanes = 16;            ///< A wider vector is done in halves.

  std::string_view formula(dtype type) const;
};

/// The row with this name, which must exist. The table is in `graph/operations`.
const operation& operation_named(std::string_view name);

}  // namespace claret::detail
