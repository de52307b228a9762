#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace claret::detail::fourier {

/// The largest prime that gets a butterfly of its own.
inline constexpr std::int64_t largest_direct_prime = 31;

/// What is left of `n` without the primes that have butterflies; 1 if `n` is smooth.
std::int64_t rough_part(std::int64_t n);

std::int64_t least_prime_factor(std::int64_t n);

/// In ascending order.
std::vector<std::int64_t> divisors(std::int64_t n);

/// A length of at least `least`, and seldom a tenth more, whose transform is quick.
std::int64_t fast_length(std::int64_t least);

/// The powers 0 to `prime` - 2 of a number that generates all non-zero residues.
std::vector<std::int64_t> generator_powers(std::int64_t prime);

/// exp(-2 pi i k / n), exact at multiples of a quarter turn.
std::complex<double> unit_root(std::int64_t k, std::int64_t n);

}  // namespace claret::detail::fourier
