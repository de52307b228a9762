#pragma once

#include <cstdint>

#include "claret/array.hpp"

// Convolutions, mostly by FFT, along the last axes; the axes before them broadcast. The result is
// a float of at least single precision, and its error is relative to its largest elements.
namespace claret {

enum class convolve_mode : std::uint8_t {
  full,   ///< Wherever the operands overlap at all.
  same,   ///< The middle of that.
  valid,  ///< Where one lies wholly inside the other.
};

/// As in NumPy: `same` has the length of the longer operand, and `correlate` conjugates `v`.
expr convolve(expr a, expr v, convolve_mode mode = convolve_mode::full);
expr correlate(expr a, expr v, convolve_mode mode = convolve_mode::valid);

/// As in `scipy.signal`, with zeros outside: `same` has the shape of `a`.
expr convolve2d(expr a, expr v, convolve_mode mode = convolve_mode::full);
expr correlate2d(expr a, expr v, convolve_mode mode = convolve_mode::full);

}  // namespace claret
