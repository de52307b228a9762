#include "fft/butterfly.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "fft/numbers.hpp"

namespace claret::detail::fourier {
namespace {

// A variable times a constant. The product is put off until the next sum, where it is the free
// half of a multiply-add (Linzer and Feig, 1993).
struct term {
  std::string name;
  double factor = 1;

  term operator*(double by) const { return {name, factor * by}; }
};

struct point {
  term re;
  term im;

  point operator*(double by) const { return {re * by, im * by}; }
  point times_i() const { return {im * -1, re}; }
};

using points = std::vector<point>;

class butterfly_writer {
 public:
  explicit butterfly_writer(dtype real) : suffix_(real == dtype::f32 ? "f" : "") {}

  std::string write(int radix) && {
    points inputs;
    for (int m = 0; m < radix; ++m) {
      inputs.push_back({bind(fmt::format("v[{}].re", m)), bind(fmt::format("v[{}].im", m))});
    }
    for (int m = 0; const point& z : transform(inputs)) {
      body_ += fmt::format("  v[{}] = make_point({}, {});\n", m++, text(z.re), text(z.im));
    }
    return fmt::format("INLINE void butterfly_{}(point_t* v) {{\n{}}}\n", radix, body_);
  }

 private:
  std::string text(const term& t) const {
    if (std::abs(t.factor) == 1) return (t.factor < 0 ? "-" : "") + t.name;
    return fmt::format("{:.16e}{} * {}", t.factor, suffix_, t.name);
  }

  term bind(const std::string& expression) {
    std::string name = fmt::format("t{}", names_++);
    body_ += fmt::format("  const lanes_t {} = {};\n", name, expression);
    return {std::move(name)};
  }

  // The sum keeps the factor of one term: 1 if it can, and else the larger.
  term add(term a, term b) {
    const auto rank = [](const term& t) {
      return std::pair(std::abs(t.factor) == 1, std::abs(t.factor));
    };
    if (rank(b) > rank(a)) std::swap(a, b);
    if (b.factor == 0) return a;
    return bind(fmt::format("{} + {}", a.name, text({b.name, b.factor / a.factor}))) * a.factor;
  }

  point add(const point& a, const point& b) { return {add(a.re, b.re), add(a.im, b.im)}; }

  points transform(const points& x) {
    const int n = static_cast<int>(x.size());
    const int prime = static_cast<int>(least_prime_factor(n));
    if (n == 2) return {add(x[0], x[1]), add(x[0], x[1] * -1)};
    if (n == prime) return of_odd_prime(x);
    int power = prime;
    while (n % (power * prime) == 0) power *= prime;
    if (power < n) return in_two_steps(x, power);
    return in_two_steps(x, prime == 2 && n > 8 ? 4 : prime);
  }

  // Results k and n - k share their cosine terms, and their sine terms but for the sign.
  points of_odd_prime(const points& x) {
    const int n = static_cast<int>(x.size());
    points sums(n);
    points differences(n);
    points result(n, x[0]);
    for (int j = 1; j <= n / 2; ++j) {
      sums[j] = add(x[j], x[n - j]);
      differences[j] = add(x[j], x[n - j] * -1);
      result[0] = add(result[0], sums[j]);
    }
    for (int k = 1; k <= n / 2; ++k) {
      point cosines = x[0];
      point sines = x[0] * 0;
      for (int j = 1; j <= n / 2; ++j) {
        const std::complex<double> root = unit_root(j * k, n);
        cosines = add(cosines, sums[j] * root.real());
        sines = add(sines, differences[j].times_i() * root.imag());
      }
      result[k] = add(cosines, sines);
      result[n - k] = add(cosines, sines * -1);
    }
    return result;
  }

  // Transforms of length p, then of n / p. Coprime lengths need no twiddles between them (Good,
  // 1958); others do (Cooley and Tukey, 1965).
  points in_two_steps(const points& x, int p) {
    const int n = static_cast<int>(x.size());
    const int q = n / p;
    const bool coprime = std::gcd(p, q) == 1;
    std::vector<points> rows(p, points(q));
    for (int j = 0; j < q; ++j) {
      points column;
      column.reserve(p);
      for (int i = 0; i < p; ++i) column.push_back(x[((i * q) + (coprime ? j * p : j)) % n]);
      for (int k = 0; const point& z : transform(column)) {
        const std::complex<double> root = coprime ? 1 : unit_root(j * k, n);
        rows[k++][j] = add(z * root.real(), z.times_i() * root.imag());
      }
    }
    for (points& row : rows) row = transform(row);
    points result;
    result.reserve(n);
    for (int k = 0; k < n; ++k) result.push_back(rows[k % p][coprime ? k % q : k / p]);
    return result;
  }

  std::string suffix_;
  std::string body_;
  int names_ = 0;
};

}  // namespace

std::string butterfly_source(std::int64_t radix, dtype real) {
  return butterfly_writer(real).write(static_cast<int>(radix));
}

}  // namespace claret::detail::fourier
