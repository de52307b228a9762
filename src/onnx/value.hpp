#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "claret/array.hpp"

namespace claret::onnx {

/// A tensor of the graph, and what is known about it.
struct value {
  value(expr tensor) : data(std::move(tensor)) {}

  /// A tensor that was computed as `(batch, space..., channels)`.
  static value from_channels_last(const expr& tensor);

  /// Its axes are always those that ONNX specifies, whatever their order in memory.
  expr data;

  /// Whether `data` is a view of something that was computed with the channels last. Work on it
  /// must follow that order to join the kernel that made it.
  bool channels_last = false;

  /// Whether it follows from the weights and the inputs' shapes alone.
  bool constant = false;

  /// The same numbers as convolutions and products read them, once one has asked.
  std::optional<expr> stored;

  /// The elements of a small constant, which saves a wait and lets one number be an argument.
  std::vector<scalar> known;
};

using values = std::vector<value>;

value make_constant(std::span<const std::byte> bytes, dtype type, const dims& shape,
                    const device& target);
value make_constant(std::span<const std::int64_t> integers, const dims& shape,
                    const device& target);

/// Waits for the elements, unless they are known.
std::vector<scalar> elements_of(const value& tensor);

/// Computes a lazy constant, so that runs need not.
void materialize(value& constant);

/// `x`, with leading axes added up to `rank`, as `(batch, space..., channels)`.
expr to_channels_last(expr x, int rank);

/// Where `axis` is in such a tensor.
inline int place_with_channels_last(int axis, int rank) {
  return axis == 0 ? 0 : axis == 1 ? rank - 1 : axis - 1;
}

/// A function of operands that broadcast, applied in the order in which they lie in memory.
value elementwise(const values& operands,
                  const std::function<expr(const std::vector<expr>&)>& function);

}  // namespace claret::onnx
