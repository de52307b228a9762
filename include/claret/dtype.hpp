#pragma once

#include <bit>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <type_traits>

namespace claret {

enum class dtype : std::uint8_t {
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f16,
  f32,
  f64,
  c64,
  c128
};

/// Ordered so that a later kind can hold the values of an earlier one.
enum class dtype_kind : std::uint8_t {
  boolean,
  unsigned_integer,
  signed_integer,
  floating,
  complex
};

/// An IEEE binary16 number on the host, for moving f16 arrays in and out.
struct half {
  half() = default;
  explicit half(double value);
  explicit operator float() const;

  std::uint16_t bits = 0;
};

std::string_view name_of(dtype type);
std::size_t itemsize(dtype type);
dtype_kind kind_of(dtype type);
inline bool is_complex(dtype type) { return kind_of(type) == dtype_kind::complex; }
inline bool is_inexact(dtype type) { return kind_of(type) >= dtype_kind::floating; }
inline bool is_integer(dtype type) { return type != dtype::boolean && !is_inexact(type); }

/// The type of a complex type's parts; any other type is its own real type.
dtype real_type(dtype type);

/// The smallest type that holds both, as `numpy.promote_types` gives it.
dtype promote_types(dtype a, dtype b);

std::ostream& operator<<(std::ostream& stream, dtype type);

/// A C++ type that arrays can hold.
template <class T>
concept element = std::integral<T> || std::same_as<T, half> || std::same_as<T, float> ||
                  std::same_as<T, double> || std::same_as<T, std::complex<float>> ||
                  std::same_as<T, std::complex<double>>;

template <element T>
inline constexpr dtype dtype_of = [] {
  if constexpr (std::same_as<T, bool>) {
    return dtype::boolean;
  } else if constexpr (std::integral<T>) {
    const dtype narrowest = std::is_signed_v<T> ? dtype::i8 : dtype::u8;
    return static_cast<dtype>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
  } else if constexpr (std::same_as<T, half>) {
    return dtype::f16;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? dtype::f32 : dtype::f64;
  } else {
    return sizeof(T) == 8 ? dtype::c64 : dtype::c128;
  }
}();

/// A host number of any element type, held without loss.
struct scalar {
  scalar() = default;

  template <element T>
  scalar(T value) : type(dtype_of<T>) {
    if constexpr (std::integral<T>) {
      integer = static_cast<std::int64_t>(+value);
      number = static_cast<double>(value);
    } else if constexpr (std::same_as<T, half>) {
      number = static_cast<float>(value);
    } else {
      number = value;
    }
  }

  /// Throws `input_error` if `T` cannot hold the value, other than by rounding or truncating it.
  template <element T>
  T as() const {
    const scalar held = converted(dtype_of<T>);
    if constexpr (std::integral<T>) {
      return static_cast<T>(held.integer);
    } else if constexpr (std::same_as<T, half> || std::floating_point<T>) {
      return static_cast<T>(held.number.real());
    } else {
      return T(held.number);
    }
  }
  scalar converted(dtype target) const;

  dtype type = dtype::i64;
  std::int64_t integer = 0;  ///< The exact bits of a boolean or an integer.
  std::complex<double> number;
};

}  // namespace claret
