#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>

#include "claret/array.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"

// The layout of NumPy's `print` with its default options.
namespace claret {
namespace {

constexpr int most_decimals = 8;
constexpr std::int64_t most_elements = 1000;
constexpr std::int64_t edge_items = 3;
constexpr std::size_t line_width = 75;

using words = std::vector<std::string>;

double rounded_to(dtype type, double number) {
  if (type == dtype::f16) return static_cast<float>(half(number));
  return type == dtype::f32 ? static_cast<float>(number) : number;
}

// A finite number in pieces that line up: "-1" "25" "e+03".
struct digits {
  std::string whole;
  std::string fraction;
  std::string exponent;
};

// With the fewest decimals that tell it from its neighbours in `type`.
digits digits_of(double number, dtype type, bool scientific, int most) {
  std::string text;
  for (int decimals = 0;; ++decimals) {
    text = scientific ? fmt::format("{:.{}e}", number, decimals)
                      : fmt::format("{:.{}f}", number, decimals);
    double parsed = 0;
    std::from_chars(text.data(), text.data() + text.size(), parsed);
    if (decimals >= most || rounded_to(type, parsed) == number) break;
  }
  const std::size_t end = std::ranges::find(text, 'e') - text.begin();
  const std::size_t point = std::min<std::size_t>(std::ranges::find(text, '.') - text.begin(), end);
  std::string fraction = point < end ? text.substr(point + 1, end - point - 1) : "";
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return {text.substr(0, point), fraction, text.substr(end)};
}

bool needs_exponents(const std::vector<double>& numbers, dtype type) {
  const double large = type == dtype::f16 ? 1e3 : (type == dtype::f32 ? 1e6 : 1e8);
  double least = INFINITY;
  double most = 0;
  for (const double number : numbers) {
    if (number == 0 || !std::isfinite(number)) continue;
    least = std::min(least, std::abs(number));
    most = std::max(most, std::abs(number));
  }
  return most >= large || least < rounded_to(type, 1e-4) || most / least > 1000;
}

// Aligned at their points. Imaginary parts have a sign and a j.
words float_words(const std::vector<double>& numbers, dtype type, bool imaginary) {
  const bool scientific = needs_exponents(numbers, type);
  std::size_t decimals = 0;
  std::size_t exponent_width = 0;
  for (const double number : numbers) {
    const digits shortest = digits_of(number, type, scientific, most_decimals);
    decimals = std::max(decimals, shortest.fraction.size());
    exponent_width = std::max(exponent_width, shortest.exponent.size());
  }
  words result;
  for (const double number : numbers) {
    // Beside an exponent, NumPy fills the width with true digits.
    auto [word, fraction, exponent] =
        digits_of(number, scientific ? dtype::f64 : type, scientific, static_cast<int>(decimals));
    const bool finite = std::isfinite(number);
    if (std::isnan(number)) word = "nan";
    if (imaginary && word[0] != '-') word.insert(0, "+");
    if (finite && scientific) {
      fraction.resize(decimals, '0');
      exponent.insert(2, std::max(exponent_width, exponent.size()) - exponent.size(), '0');
    }
    if (finite) word.append(".").append(fraction).append(exponent);
    if (imaginary) word += 'j';
    result.push_back(word.append(finite ? decimals - fraction.size() : 0, ' '));
  }
  return result;
}

words right_aligned(words all, std::size_t width = 0) {
  for (const std::string& word : all) width = std::max(width, word.size());
  for (std::string& word : all) word.insert(0, width - word.size(), ' ');
  return all;
}

words words_of(const expr& values) {
  const dtype type = real_type(values.dtype());
  if (is_inexact(type)) {
    words all = right_aligned(float_words(real(values).to_host<double>(), type, false));
    if (!is_complex(values.dtype())) return all;
    const words parts = right_aligned(float_words(imag(values).to_host<double>(), type, true));
    std::ranges::transform(all, parts, all.begin(), std::plus());
    return all;
  }
  words all;
  for (const std::int64_t number : values.to_host<std::int64_t>()) {
    if (type == dtype::boolean) {
      all.emplace_back(number != 0 ? "True" : "False");
    } else {
      all.push_back(type == dtype::u64 ? std::to_string(static_cast<std::uint64_t>(number))
                                       : std::to_string(number));
    }
  }
  return right_aligned(std::move(all), type == dtype::boolean ? 5 : 0);
}

// As Python prints a float or, without `point`, a part of a complex number.
std::string lone_float(double number, dtype type, bool point) {
  if (!std::isfinite(number)) return std::isnan(number) ? "nan" : fmt::format("{}", number);
  const double large = type == dtype::f16 ? 1e3 : (type == dtype::f32 ? 1e6 : 1e16);
  const bool scientific = number != 0 && (std::abs(number) < 1e-4 || std::abs(number) >= large);
  auto [whole, fraction, exponent] = digits_of(number, type, scientific, 21);
  if (point && !scientific && fraction.empty()) fraction = "0";
  return whole + (fraction.empty() ? "" : ".") + fraction + exponent;
}

std::string lone_number(const expr& value) {
  const dtype type = real_type(value.dtype());
  if (!is_inexact(type)) {
    const std::string word = words_of(value).front();
    return word.substr(word.find_first_not_of(' '));
  }
  const std::complex<double> number = value.item<std::complex<double>>();
  if (!is_complex(value.dtype())) return lone_float(number.real(), type, true);
  const std::string x = lone_float(number.real(), type, false);
  const std::string y = lone_float(number.imag(), type, false);
  return x == "0" ? y + "j" : fmt::format("({}{}{}j)", x, y[0] == '-' ? "" : "+", y);
}

// Puts words between brackets, with "..." where `shown` is less than `whole`.
class bracket_writer {
 public:
  bracket_writer(const dims& whole, const dims& shown, words all)
      : whole_(whole), shown_(shown), words_(std::move(all)) {}

  std::string write() && {
    write_axis(0);
    return std::move(text_);
  }

 private:
  void write_axis(int axis) {
    const bool innermost = axis + 1 == shown_.size();
    text_ += '[';
    for (std::int64_t index = 0; index < shown_[axis]; ++index) {
      if (index == edge_items && shown_[axis] < whole_[axis]) {
        separate(axis, 3);
        text_ += "...";
      }
      if (index > 0) separate(axis, words_[next_].size());
      if (innermost) {
        text_ += words_[next_++];
      } else {
        write_axis(axis + 1);
      }
    }
    text_ += ']';
  }

  void separate(int axis, std::size_t next_width) {
    std::size_t breaks = shown_.size() - 1 - axis;
    if (breaks == 0) {
      const std::size_t used = text_.size() - (text_.rfind('\n') + 1);
      if (used + 1 + next_width + shown_.size() <= line_width) return text_.push_back(' ');
      text_.erase(text_.find_last_not_of(' ') + 1);
      breaks = 1;
    }
    text_.append(breaks, '\n').append(axis + 1, ' ');
  }

  dims whole_;
  dims shown_;
  words words_;
  std::size_t next_ = 0;
  std::string text_;
};

}  // namespace

std::string to_string(const expr& values) {
  if (values.ndim() == 0) return lone_number(values);
  if (values.size() == 0) return "[]";
  array shown = values;
  for (int axis = 0; values.size() > most_elements && axis < values.ndim(); ++axis) {
    if (values.shape()[axis] <= 2 * edge_items) continue;
    shown = take(shown, from_host({0, 1, 2, -3, -2, -1}, values.device()), axis);
  }
  return bracket_writer(values.shape(), shown.shape(), words_of(shown)).write();
}

std::ostream& operator<<(std::ostream& stream, const expr& values) {
  return stream << to_string(values);
}

}  // namespace claret
