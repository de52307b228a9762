#include "fft/numbers.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace claret::detail::fourier {

std::int64_t rough_part(std::int64_t n) {
  for (const std::int64_t prime : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31}) {
    while (n % prime == 0) n /= prime;
  }
  return n;
}

std::int64_t least_prime_factor(std::int64_t n) {
  for (std::int64_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return factor;
  }
  return n;
}

std::vector<std::int64_t> divisors(std::int64_t n) {
  std::vector<std::int64_t> all{1};
  while (n > 1) {
    const std::int64_t prime = least_prime_factor(n);
    const std::size_t without = all.size();
    for (; n % prime == 0; n /= prime) {
      for (std::size_t k = 0; k < without; ++k) all.push_back(all[all.size() - without] * prime);
    }
  }
  std::ranges::sort(all);
  return all;
}

// Few candidates in each octave, so that many lengths share a few kernels.
std::int64_t fast_length(std::int64_t least) {
  std::int64_t best = std::numeric_limits<std::int64_t>::max();
  for (const std::int64_t odd : {1, 3, 5, 7, 9}) {
    std::int64_t length = 2 * odd;
    while (length < least) length *= 2;
    best = std::min(best, length);
  }
  return best;
}

std::vector<std::int64_t> generator_powers(std::int64_t prime) {
  std::vector<std::int64_t> powers;
  for (std::int64_t base = 2; std::ssize(powers) != prime - 1; ++base) {
    powers = {1};
    for (std::int64_t power = base; power != 1; power = power * base % prime) {
      powers.push_back(power);
    }
  }
  return powers;
}

std::complex<double> unit_root(std::int64_t k, std::int64_t n) {
  // The nearest quarter turn is taken off in integers, which leaves a small and accurate angle.
  const std::int64_t quarters = 4 * (k % n);
  const std::int64_t nearest = (quarters + (n / 2)) / n;
  const double rest = static_cast<double>(quarters - (nearest * n)) / static_cast<double>(n);
  std::complex<double> root = std::polar(1.0, -std::numbers::pi / 2 * rest);
  for (std::int64_t turn = 0; turn < nearest; ++turn) root = {root.imag(), -root.real()};
  return root;
}

}  // namespace claret::detail::fourier
