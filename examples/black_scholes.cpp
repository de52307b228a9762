// Prices a book of European calls, and totals it in the same kernel.
#include <claret/claret.hpp>
#include <cmath>
#include <iostream>
#include <numbers>

namespace cr = claret;

namespace {

// Black and Scholes (1973). It serves for arrays and for host numbers alike.
template <class Value>
Value call_price(Value spot, Value strike, Value years, double rate, double volatility) {
  const auto normal_cdf = [](const Value& x) { return erfc(-x / std::numbers::sqrt2) / 2; };
  const Value spread = volatility * sqrt(years);
  const Value d1 = ((log(spot / strike) + (rate * years)) / spread) + (spread / 2);
  return (spot * normal_cdf(d1)) - (strike * exp(-rate * years) * normal_cdf(d1 - spread));
}

}  // namespace

int main() try {
  constexpr int count = 100'000;
  constexpr double rate = 0.03;
  constexpr double volatility = 0.25;
  const cr::array spot = 50 + 100 * cr::random::uniform({count}, 1, cr::dtype::f32);
  const cr::array strike = 50 + 100 * cr::random::uniform({count}, 2, cr::dtype::f32);
  const cr::array years = 0.1 + 5 * cr::random::uniform({count}, 3, cr::dtype::f32);

  const cr::counters before = cr::default_device().counters();
  const auto price = call_price<cr::expr>(spot, strike, years, rate, volatility);
  const auto [prices, total] = cr::eval(price, cr::sum(price));
  const auto worth = total.item<double>();
  const auto launches = (cr::default_device().counters() - before).launches;
  std::cout << count << " calls are worth " << worth << "; that took " << launches
            << " launches.\n";

  const auto s = spot.to_host<double>(), k = strike.to_host<double>(), t = years.to_host<double>();
  double expected = 0;
  for (int i = 0; const double found : prices.to_host<double>()) {
    const double exact = call_price(s[i], k[i], t[i], rate, volatility);
    if (!(std::abs(found - exact) < 1e-6 * (s[i] + k[i]))) return 1;
    expected += exact;
    ++i;
  }
  return std::abs(worth - expected) < 1e-6 * expected ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
