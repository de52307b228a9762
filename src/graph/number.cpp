#include "graph/number.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

template <class T>
std::array<std::byte, 16> bytes_of(T value) {
  std::array<std::byte, 16> bytes{};
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

}  // namespace

bool fits(const scalar& value, dtype type) {
  if (!is_integer(type) || !is_integer(value.type)) return true;
  const bool is_signed = kind_of(type) == dtype_kind::signed_integer;
  const std::uint64_t largest = UINT64_MAX >> (64 - (8 * itemsize(type)) + (is_signed ? 1 : 0));
  if (value.number.real() < 0) return is_signed && std::cmp_less_equal(~value.integer, largest);
  return static_cast<std::uint64_t>(value.integer) <= largest;
}

void require_fit(const scalar& value, dtype type) {
  if (fits(value, type)) return;
  fail("the number {} does not fit {}",
       value.type == dtype::u64 ? std::to_string(static_cast<std::uint64_t>(value.integer))
                                : std::to_string(value.integer),
       name_of(type));
}

std::array<std::byte, 16> argument_bytes(const scalar& value, dtype type) {
  switch (type) {
    case dtype::f16: return bytes_of(static_cast<float>(half(value.number.real())));
    case dtype::f32: return bytes_of(static_cast<float>(value.number.real()));
    case dtype::f64: return bytes_of(value.number.real());
    case dtype::c64: return bytes_of(std::complex<float>(value.number));
    case dtype::c128: return bytes_of(value.number);
    default: break;
  }
  // A narrower integer is the front of a wider one.
  static_assert(std::endian::native == std::endian::little);
  return bytes_of(value.integer);
}

}  // namespace claret::detail

claret::scalar claret::scalar::converted(dtype target) const {
  if (is_complex(type) && !is_complex(target)) {
    detail::fail("a complex number is no {}; take its real part or its abs", name_of(target));
  }
  if (target == dtype::boolean) return number != 0.0;
  scalar result = *this;
  if (is_integer(target) && is_inexact(type)) {
    const double whole = std::trunc(number.real());
    const bool has_integer = whole >= -0x1p63 && whole < 0x1p64;
    if (!has_integer) detail::fail("the number {} does not fit {}", number.real(), name_of(target));
    result = whole < 0 ? scalar(static_cast<std::int64_t>(whole))
                       : scalar(static_cast<std::uint64_t>(whole));
  }
  detail::require_fit(result, target);
  return result;
}
