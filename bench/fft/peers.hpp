#pragma once

#include <CL/cl.h>

#include <complex>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "claret/claret.hpp"

namespace bench {

using complex_span = std::span<std::complex<float>>;

/// A forward transform of each row of a c64 matrix, and then perhaps of each column.
struct fft_problem {
  std::int64_t rows;
  std::int64_t length;
  bool both_axes = false;
};

/// These transform out of place and give seconds, or nothing for a problem that they refuse.
std::optional<double> vkfft_seconds(const fft_problem& problem, cl_mem input, cl_mem output);
std::optional<double> clfft_seconds(const fft_problem& problem, cl_mem input, cl_mem output);

/// With a measured plan, on as many threads as the device has cores.
double fftw_seconds(const fft_problem& problem, complex_span input);

/// The answer, in place.
void fftw_transform(const fft_problem& problem, complex_span values, bool inverse = false);

}  // namespace bench
