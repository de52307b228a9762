#pragma once

#include <cstdint>
#include <optional>

#include "claret/array.hpp"

// Discrete Fourier transforms of any length, as in `numpy.fft`. Half and single precision give
// single, double gives double, and integers give the device's default float.
namespace claret {

/// Which direction is divided by the length; `ortho` divides both by its square root.
enum class fft_norm : std::uint8_t { backward, ortho, forward };

/// `a` is cut, or padded with zeros, to `n` samples along `axis`.
expr fft(expr a, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
         fft_norm norm = fft_norm::backward);
expr ifft(expr a, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
          fft_norm norm = fft_norm::backward);

/// Frequencies 0 to `n / 2` of `n` real samples.
expr rfft(expr a, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
          fft_norm norm = fft_norm::backward);

/// The `n` real samples with these frequencies. Unless it is given, `n` is taken to be even.
expr irfft(expr a, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
           fft_norm norm = fft_norm::backward);

/// The same along several axes, with lengths `s`. Empty `axes` stand for the last `s.size()`, or
/// for all if `s` is empty too. The real transforms halve the last of `axes`.
expr fftn(expr a, const dims& s = {}, const dims& axes = {}, fft_norm norm = fft_norm::backward);
expr ifftn(expr a, const dims& s = {}, const dims& axes = {}, fft_norm norm = fft_norm::backward);
expr rfftn(expr a, const dims& s = {}, const dims& axes = {}, fft_norm norm = fft_norm::backward);
expr irfftn(expr a, const dims& s = {}, const dims& axes = {}, fft_norm norm = fft_norm::backward);

expr fft2(expr a, const dims& s = {}, const dims& axes = {-2, -1},
          fft_norm norm = fft_norm::backward);
expr ifft2(expr a, const dims& s = {}, const dims& axes = {-2, -1},
           fft_norm norm = fft_norm::backward);
expr rfft2(expr a, const dims& s = {}, const dims& axes = {-2, -1},
           fft_norm norm = fft_norm::backward);
expr irfft2(expr a, const dims& s = {}, const dims& axes = {-2, -1},
            fft_norm norm = fft_norm::backward);

/// Moves frequency 0 to the middle of `axes`, or of all axes, and back.
expr fftshift(expr a, const dims& axes = {});
expr ifftshift(expr a, const dims& axes = {});

/// The frequencies of `fft` and of `rfft`, for `n` samples that are `spacing` apart.
expr fftfreq(std::int64_t n, double spacing = 1, const device& target = default_device());
expr rfftfreq(std::int64_t n, double spacing = 1, const device& target = default_device());

/// A length of at least `n` that is quick to transform, for when padding does no harm.
std::int64_t next_fast_len(std::int64_t n);

}  // namespace claret
