#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "claret/array.hpp"

// All of these are views or fused loads: none launches a kernel of its own.
namespace claret {

/// One extent may be -1, for whatever makes the sizes equal.
expr reshape(expr a, const dims& shape);
expr ravel(expr a);

/// Drops all axes of extent 1, or the given ones.
expr squeeze(expr a);
expr squeeze(expr a, const dims& axes);

/// Adds axes of extent 1, at these places of the result.
expr expand_dims(expr a, const dims& axes);

/// Reverses the axes, or puts axis `axes[k]` at place `k`.
expr transpose(expr a);
expr transpose(expr a, const dims& axes);
expr swapaxes(expr a, std::int64_t first, std::int64_t second);
expr moveaxis(expr a, std::int64_t from, std::int64_t to);

/// Reverses the elements along all axes, or along the given ones.
expr flip(expr a);
expr flip(expr a, const dims& axes);

expr broadcast_to(expr a, const dims& shape);

/// The elements at `(i, i + offset)` of two axes, as a new last axis.
expr diagonal(expr a, std::int64_t offset = 0, std::int64_t first = 0, std::int64_t second = 1);

/// The diagonal of a matrix, or a matrix with a vector on its diagonal.
expr diag(expr a, std::int64_t offset = 0);

/// Zeros above, or below, a diagonal of the last two axes.
expr tril(expr a, std::int64_t offset = 0);
expr triu(expr a, std::int64_t offset = 0);

expr concatenate(std::vector<expr> parts, std::int64_t axis = 0);
expr stack(std::vector<expr> parts, std::int64_t axis = 0);

/// `sections` equal parts.
std::vector<expr> split(const expr& a, std::int64_t sections, std::int64_t axis = 0);

/// Repeats the whole array, or each element.
expr tile(expr a, const dims& repeats);
expr repeat(expr a, std::int64_t repeats, std::int64_t axis);

/// Moves elements `shift` places on; those that pass the end come in at the front.
expr roll(expr a, std::int64_t shift, std::int64_t axis);

/// For each axis, or once for all: how many elements to add before and after.
using pad_widths = std::vector<std::pair<std::int64_t, std::int64_t>>;

/// What follows `a b c`.
enum class pad_mode : std::uint8_t {
  edge,       ///< `c c c`
  reflect,    ///< `b a b`
  symmetric,  ///< `c b a`
  wrap        ///< `a b c`
};

expr pad(expr a, const pad_widths& widths, const expr& value = 0);
expr pad(expr a, const pad_widths& widths, pad_mode mode);

/// The elements at integer `indices`, of the flattened array or along an axis. Negative indices
/// count from the end; one out of range throws at the next wait.
expr take(expr a, expr indices);
expr take(expr a, expr indices, std::int64_t axis);

/// As `take`, with indices of the same rank that pick from each line on its own.
expr take_along_axis(expr a, expr indices, std::int64_t axis);

/// The same elements, which as an `array` lie in a row-major buffer of their own.
expr copy(expr a);

}  // namespace claret
