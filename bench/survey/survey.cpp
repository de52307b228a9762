#include "survey/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

namespace bench {
namespace {

constexpr double short_batch = 0.001;

double bytes_of(const cr::expr& x) {
  return static_cast<double>(x.size()) * static_cast<double>(cr::itemsize(x.dtype()));
}

double bytes_read(const operation& op, const operands& given) {
  const auto names = [&](const std::string& operand) {
    return std::regex_search(op.text, std::regex("\\b" + operand + "\\b"));
  };
  double bytes = (names("a") ? bytes_of(given.a) : 0) + (names("b") ? bytes_of(given.b) : 0);
  if (names("s") && given.s) bytes += bytes_of(given.s->values()) + bytes_of(given.s->indices());
  return bytes;
}

double peak_rate(cr::dtype type) {
  static std::map<cr::dtype, double> known;
  const auto [entry, is_new] = known.try_emplace(cr::real_type(type));
  if (is_new) {
    const std::int64_t n = on_gpu() ? 4096 : 1024;
    const cr::array a = sample({n, n}, entry->first);
    entry->second = 2 * std::pow(n, 3) / time_of([&] { cr::eval(cr::matmul(a, a)); }, short_batch);
  }
  return entry->second;
}

void measure(const std::string& name, const operation& op, const operands& given) {
  static const double launch = raw_triad_seconds(4096);
  cr::array result = op.result(given);
  const double seconds = time_of([&] { result = op.result(given); }, short_batch);
  const double bytes = bytes_read(op, given) + bytes_of(result);
  const double count = op.count != nullptr ? op.count(given) : 0;
  const double computing = count > 0 ? count / peak_rate(result.dtype()) : 0;
  report({.work = name,
          .seconds = seconds,
          .bytes = bytes,
          .operations = count,
          .floor = (bytes / peak_bandwidth()) + computing + launch});
}

std::string described(const cr::array& x) {
  return fmt::format("{} {}", cr::name_of(x.dtype()), cr::to_string(x.shape()));
}

}  // namespace

void survey(const std::vector<operation>& operations, const std::vector<operands>& inputs) {
  for (const operation& op : operations) {
    for (const operands& input : inputs) {
      const std::string name = op.text + ": " + input.name;
      if (is_wanted(name)) measure(name, op, input);
    }
  }
}

std::int64_t side() { return on_gpu() ? 5793 : 2897; }
std::int64_t many() { return side() * side(); }

cr::array sample(const cr::dims& shape, cr::dtype type, int stream) {
  static std::map<std::pair<cr::dtype, int>, cr::array> pools;
  cr::array& pool = pools[{type, stream}];
  if (!pool.has_value()) {
    const cr::array numbers = cr::random::uniform({many()}, stream, cr::dtype::f32);
    pool = cr::astype(cr::is_integer(type) ? (99 * numbers) + 1 : (2 * numbers) - 1, type);
  }
  return cr::reshape(pool(cr::slice{0, shape.product()}), shape);
}

operands dense(cr::dims shape, std::int64_t axis, cr::dtype type) {
  std::ranges::replace(shape, -1, many() / -shape.product());
  const cr::array a = sample(shape, type);
  const std::string along = axis == -1 ? "" : fmt::format(" axis {}", axis);
  return {described(a) + along, a, sample(shape, type, 1), axis};
}

operands two(const cr::dims& first, const cr::dims& second, cr::dtype type) {
  const cr::array a = sample(first, type);
  return {described(a) + " " + cr::to_string(second), a, sample(second, type, 1)};
}

operands transposed(operands given) {
  given.name += " transposed";
  given.a = cr::transpose(given.a);
  return given;
}

}  // namespace bench
