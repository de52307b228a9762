#include "claret/dtype.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

namespace claret {
namespace {

struct dtype_row {
  std::string_view name;
  std::size_t size;
  dtype_kind kind;
};

using enum dtype_kind;

constexpr std::array<dtype_row, 14> dtype_table{{
    {"boolean", 1, boolean},
    {"i8", 1, signed_integer},
    {"i16", 2, signed_integer},
    {"i32", 4, signed_integer},
    {"i64", 8, signed_integer},
    {"u8", 1, unsigned_integer},
    {"u16", 2, unsigned_integer},
    {"u32", 4, unsigned_integer},
    {"u64", 8, unsigned_integer},
    {"f16", 2, floating},
    {"f32", 4, floating},
    {"f64", 8, floating},
    {"c64", 8, complex},
    {"c128", 16, complex},
}};

const dtype_row& row(dtype type) { return dtype_table[std::to_underlying(type)]; }

// The first type of `kind` with parts of at least `bytes`; f64 stands in for a 128-bit integer.
dtype narrowest(dtype_kind kind, std::size_t bytes) {
  for (std::size_t index = 0; index < dtype_table.size(); ++index) {
    const auto type = static_cast<dtype>(index);
    if (kind_of(type) == kind && itemsize(real_type(type)) >= bytes) return type;
  }
  return kind == complex ? dtype::c128 : dtype::f64;
}

}  // namespace

half::half(double value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}
half::operator float() const { return cl_half_to_float(bits); }

std::string_view name_of(dtype type) { return row(type).name; }
std::size_t itemsize(dtype type) { return row(type).size; }
dtype_kind kind_of(dtype type) { return row(type).kind; }

dtype real_type(dtype type) {
  if (!is_complex(type)) return type;
  return type == dtype::c64 ? dtype::f32 : dtype::f64;
}

dtype promote_types(dtype a, dtype b) {
  if (kind_of(a) < kind_of(b)) std::swap(a, b);
  if (a == b || b == dtype::boolean) return a;
  // An integer needs twice its width in any later kind.
  const std::size_t growth = is_integer(b) && kind_of(a) != kind_of(b) ? 2 : 1;
  return narrowest(kind_of(a), std::max(itemsize(real_type(a)), growth * itemsize(real_type(b))));
}

std::ostream& operator<<(std::ostream& stream, dtype type) { return stream << name_of(type); }

}  // namespace claret
