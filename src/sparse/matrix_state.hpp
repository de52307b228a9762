#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "claret/sparse.hpp"

namespace claret::detail {

/// A value that is made when it is first wanted, by whichever thread wants it first.
template <class T>
class on_demand {
 public:
  template <class Make>
  const T& get(const Make& make) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

/// Where products find the entries of a pattern.
///
/// `sliced`: `height` rows make a slice, which is stored column by column and padded to its longest
/// row. `starts` counts the columns before each slice, and `distances` has column minus row for
/// each slot, in 16 bits if they all fit. A CPU also has `diagonals`, with the one distance that
/// each column of a slice holds; a slice whose rows do not line up so has `scattered_slice` there.
///
/// `balanced`: the rows' beginnings and entries, taken in order, are cut into tiles of `tile_size`
/// (Merrill and Garland, 2016). `starts` has the first row that begins in or after each tile.
/// `inner_tiles`, if there are very long rows, lists the tiles in which no row begins.
struct product_layout {
  sparse_format format;
  array starts{};

  int height = 0;
  array distances{};
  std::optional<array> diagonals{};

  std::int64_t tile_size = 0;
  array inner_tiles{};
};

/// What matrices that differ only in their values share.
struct sparse_pattern {
  dims shape;
  array offsets;
  array indices;
  sparse_format requested = sparse_format::automatic;
  on_demand<product_layout> analysed{};
  on_demand<std::int64_t> longest{};

  std::int64_t rows() const { return shape[0]; }
  std::int64_t nnz() const { return indices.size(); }
  std::int64_t longest_row() const;
  const product_layout& layout() const;
};

class matrix_state {
 public:
  matrix_state(std::shared_ptr<const sparse_pattern> pattern, array values)
      : pattern(std::move(pattern)), values(std::move(values)) {}

  /// The values in the slots of a sliced layout, in single precision if that holds them exactly.
  const array& sliced_values() const;

  std::shared_ptr<const sparse_pattern> pattern;
  array values;
  on_demand<bool> hermitian;
  on_demand<sparse_matrix> transposed;

 private:
  on_demand<array> sliced_values_;
};

/// The distance that marks an empty slot.
constexpr std::int64_t padding_distance(dtype type) {
  return type == dtype::i16 ? INT16_MIN : INT32_MIN;
}

/// The first diagonal of a slice that has none.
constexpr std::int64_t scattered_slice = INT32_MIN;

/// f32 for f64, and c64 for c128.
inline dtype single_precision(dtype type) { return is_complex(type) ? dtype::c64 : dtype::f32; }

}  // namespace claret::detail
