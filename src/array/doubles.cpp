#include "array/doubles.hpp"

#include <span>

namespace claret::detail {
namespace {

template <class Real>
array rounded(const std::vector<double>& values, dtype type, const dims& shape,
              const device& home) {
  const std::size_t cell = is_complex(type) ? 2 : 1;
  std::vector<Real> parts(values.size() * cell);
  for (std::size_t index = 0; index < values.size(); ++index) {
    parts[index * cell] = static_cast<Real>(values[index]);
  }
  return from_bytes(std::as_bytes(std::span(parts)), type, shape, home);
}

}  // namespace

array from_doubles(const std::vector<double>& values, const dims& shape, dtype type,
                   const device& home) {
  return (real_type(type) == dtype::f64 ? rounded<double> : rounded<float>)(values, type, shape,
                                                                            home);
}

}  // namespace claret::detail
