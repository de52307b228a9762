#include <cmath>
#include <numbers>

#include "array/apply.hpp"
#include "array/indices.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret::random {
namespace {

expr split_mix(expr state, expr counter) { return detail::apply("split_mix", state, counter); }

// The random words of one seed. Each call of `next` gives another stream, with a word per element.
class streams {
 public:
  streams(const dims& shape, const expr& seed, const device& target)
      : counters_(astype(reshape(detail::indices_below(detail::checked_size(shape), target), shape),
                         dtype::u64)),
        seed_(scrambled(seed)) {}

  expr next() { return split_mix(split_mix(seed_, used_++), counters_); }

 private:
  static expr scrambled(const expr& seed) {
    if (!is_integer(seed.dtype()) || seed.size() != 1) {
      detail::fail("a seed is one integer, not {} of shape {}", name_of(seed.dtype()),
                   to_string(seed.shape()));
    }
    return split_mix(reshape(astype(astype(seed, seed.dtype()), dtype::u64), {}), 0);
  }

  expr counters_;
  expr seed_;
  int used_ = 0;
};

// The low `digits` bits of each word, after the binary point.
expr fraction(expr words, int digits, dtype type) {
  expr low = astype(std::move(words), digits < 32 ? dtype::i32 : dtype::i64) &
             (INT64_MAX >> (63 - digits));
  return astype(std::move(low), type) * std::ldexp(1.0, -digits);
}

expr real_uniform(streams& words, dtype type) {
  const int digits = type == dtype::f16 ? 11 : (type == dtype::f32 ? 24 : 53);
  return astype(fraction(words.next(), digits, detail::arithmetic_type(type)), type);
}

// Box and Muller (1958). Single precision takes the radius and the angle from one word.
expr real_normal(streams& words, dtype type) {
  const dtype working = detail::arithmetic_type(type);
  const bool single = working == dtype::f32;
  const int digits = single ? 31 : 53;
  const expr first = words.next();
  const expr area = fraction(first, digits, working) + std::ldexp(0.5, -digits);
  const expr half_turns = fraction(single ? first >> 32 : words.next(), single ? 24 : 53, working);
  return astype(sqrt(-2 * log(area)) * cos(std::numbers::pi * half_turns), type);
}

dtype inexact_type(std::string_view operation, std::optional<dtype> type, const device& target) {
  const dtype chosen = type.value_or(detail::default_float(target.state()));
  if (!is_inexact(chosen)) detail::fail("{} is not defined for {}", operation, name_of(chosen));
  return chosen;
}

}  // namespace

expr uniform(const dims& shape, const expr& seed, std::optional<dtype> type, const device& target) {
  const dtype chosen = inexact_type("random::uniform", type, target);
  streams words(shape, seed, target);
  const expr first = real_uniform(words, real_type(chosen));
  return is_complex(chosen) ? complex(first, real_uniform(words, real_type(chosen))) : first;
}

expr normal(const dims& shape, const expr& seed, std::optional<dtype> type, const device& target) {
  const dtype chosen = inexact_type("random::normal", type, target);
  streams words(shape, seed, target);
  expr first = real_normal(words, real_type(chosen));
  if (!is_complex(chosen)) return first;
  constexpr double share = std::numbers::sqrt2 / 2;
  return complex(first * share, real_normal(words, real_type(chosen)) * share);
}

expr integers(std::int64_t low, std::int64_t high, const dims& shape, const expr& seed, dtype type,
              const device& target) {
  if (is_inexact(type)) detail::fail("random::integers is not defined for {}", name_of(type));
  if (high <= low) detail::fail("random::integers: there is none from {} up to {}", low, high);
  detail::require_fit(low, type);
  detail::require_fit(high - 1, type);
  const auto start = static_cast<std::uint64_t>(low);
  expr words = streams(shape, seed, target).next();
  expr count = static_cast<std::uint64_t>(high) - start;
  return astype(detail::apply("multiply_high", words, count) + start, type);
}

}  // namespace claret::random
