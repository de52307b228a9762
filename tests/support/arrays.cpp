#include <cmath>
#include <random>

#include "support/support.hpp"

namespace support {
namespace {

bool is_close(double actual, double expected, double allowed) {
  if (std::isnan(expected)) return std::isnan(actual);
  return actual == expected || (std::isfinite(expected) && std::abs(actual - expected) <= allowed);
}

}  // namespace

doubles random_values(std::int64_t count, unsigned seed, double low, double high) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> uniform(low, high);
  doubles values(count);
  for (double& value : values) value = static_cast<float>(uniform(generator));
  return values;
}

cr::array upload(const doubles& values, const cr::dims& shape, cr::dtype type) {
  if (type != cr::dtype::f32 && has_f64()) return cr::astype(cr::from_host(values, shape), type);
  return cr::astype(cr::from_host(std::vector<float>(values.begin(), values.end()), shape), type);
}

cr::array upload(const doubles& values, cr::dtype type) {
  return upload(values, {values.size()}, type);
}

doubles download(const cr::expr& values) {
  const cr::array stored = values;
  if (stored.dtype() != cr::dtype::f32 && stored.device().info().f64)
    return stored.to_host<double>();
  const std::vector<float> singles = stored.to_host<float>();
  return {singles.begin(), singles.end()};
}

complexes download_complex(const cr::expr& values) {
  const cr::array stored = values;
  if (stored.dtype() != cr::dtype::c64 && stored.device().info().f64)
    return stored.to_host<std::complex<double>>();
  const auto singles = stored.to_host<std::complex<float>>();
  return {singles.begin(), singles.end()};
}

namespace {

template <class T>
testing::AssertionResult compare(const std::vector<T>& actual, const std::vector<T>& expected,
                                 double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double allowed = tolerance * (1 + std::abs(expected[i]));
    if (!is_close(std::real(actual[i]), std::real(expected[i]), allowed) ||
        !is_close(std::imag(actual[i]), std::imag(expected[i]), allowed)) {
      return testing::AssertionFailure() << "element " << i << " of " << actual.size() << " is "
                                         << actual[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace

testing::AssertionResult all_close(const cr::expr& actual, const doubles& expected,
                                   double tolerance) {
  return compare(download(actual), expected, tolerance);
}

testing::AssertionResult all_close(const cr::expr& actual, const complexes& expected,
                                   double tolerance) {
  return compare(download_complex(actual), expected, tolerance);
}

cr::counters counted(const std::function<void()>& work) {
  const cr::counters before = cr::default_device().counters();
  work();
  return cr::default_device().counters() - before;
}

std::int64_t launches_for(const cr::expr& value) {
  return counted([&] { cr::eval(value); }).launches;
}

testing::AssertionResult fails_with(const std::function<void()>& work, const std::string& words) {
  try {
    work();
  } catch (const cr::error& problem) {
    if (std::string(problem.what()).contains(words)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the error is: " << problem.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

bool has_f64() { return cr::default_device().info().f64; }
bool is_simulator() { return cr::default_device().info().platform == "Oclgrind"; }

}  // namespace support
