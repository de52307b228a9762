#pragma once

#include <cstdint>

#include "fft/recipe.hpp"
#include "graph/node.hpp"

// Constants that are computed on the host in double precision and cached on the device. Below,
// w(n) is exp(-2 pi i / n).
namespace claret::detail::fourier {

/// The twiddles of each stage, Rader's spectrum and the roots of the real fold, as `recipe` says.
node_ptr roots_table(const line_kind& line, const device_ptr& device);

/// For each point of a line of prime length, its cell in the tile.
node_ptr rader_places(const line_kind& line, const device_ptr& device);

/// Element (r, c) is w(n) to the power of `step * r * c`, conjugated if `inverse`.
node_ptr twiddle_table(std::int64_t n, std::int64_t step, const dims& shape, bool inverse,
                       dtype type, const device_ptr& device);

/// Element k is w(2 n) to the power of k squared, conjugated if `inverse`.
node_ptr chirp(std::int64_t n, bool inverse, dtype type, const device_ptr& device);

/// The spectrum of the conjugate chirp, mirrored and wrapped round to `padded` points, over
/// `padded`.
node_ptr chirp_spectrum(std::int64_t n, std::int64_t padded, bool inverse, dtype type,
                        const device_ptr& device);

/// Element k, up to n / 2, is (1 - i w(n)^k) / 2, conjugated if `inverse`.
node_ptr fold_weights(std::int64_t n, bool inverse, dtype type, const device_ptr& device);

}  // namespace claret::detail::fourier
