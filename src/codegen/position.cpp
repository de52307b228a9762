#include "codegen/position.hpp"

#include <algorithm>
#include <cstdlib>

#include "graph/layout.hpp"

namespace claret::detail {
namespace {

// Folds `next` into `last` if one digit can say both. They come in sorted order.
bool absorb(digit& last, const digit& next) {
  if (last.variable != next.variable) return false;
  if (last.divisor == next.divisor && last.extent == next.extent) {
    last.stride += next.stride;
    return true;
  }
  if (last.leading || last.divisor * last.extent != next.divisor) return false;
  if (last.stride * last.extent != next.stride) return false;
  last.extent *= next.extent;
  last.leading = next.leading;
  return true;
}

// Cuts each digit that reaches across a multiple of `divisor` in two at that point.
std::vector<digit> cut_at(const std::vector<digit>& digits, std::int64_t divisor) {
  std::vector<digit> pieces;
  for (const digit& whole : digits) {
    const std::int64_t low = divisor / std::abs(whole.stride);
    const bool reaches_across = divisor % whole.stride == 0 && low > 1 && low < whole.extent;
    if (reaches_across && (whole.leading || whole.extent % low == 0)) {
      pieces.push_back({whole.variable, whole.divisor, low, whole.stride, false});
      pieces.push_back({whole.variable, whole.divisor * low, ceil_div(whole.extent, low),
                        whole.stride * low, whole.leading});
    } else {
      pieces.push_back(whole);
    }
  }
  return pieces;
}

}  // namespace

position& position::add(const position& other, std::int64_t factor) {
  offset += other.offset * factor;
  std::vector<digit> all = std::move(digits);
  for (digit term : other.digits) {
    term.stride *= factor;
    all.push_back(term);
  }
  std::ranges::sort(all);
  digits.clear();
  for (const digit& term : all) {
    if (term.stride == 0 || term.extent == 1) continue;
    if (digits.empty() || !absorb(digits.back(), term)) digits.push_back(term);
  }
  std::erase_if(digits, [](const digit& term) { return term.stride == 0; });
  return *this;
}

std::optional<quotient_and_remainder> try_divide(const position& at, std::int64_t divisor) {
  quotient_and_remainder result;
  std::int64_t least = 0;
  std::int64_t most = 0;
  for (const digit& term : cut_at(at.digits, divisor)) {
    const position unit{{{term.variable, term.divisor, term.extent, 1, term.leading}}};
    const std::int64_t rest = term.stride % divisor;
    result.quotient.add(unit, term.stride / divisor);
    result.remainder.add(unit, rest);
    (rest < 0 ? least : most) += rest * (term.extent - 1);
  }
  // The one share of the constant that keeps the least remainder in range.
  result.remainder.offset = ((((at.offset + least) % divisor) + divisor) % divisor) - least;
  if (result.remainder.offset + most >= divisor) return std::nullopt;
  result.quotient.offset = (at.offset - result.remainder.offset) / divisor;
  return result;
}

}  // namespace claret::detail
