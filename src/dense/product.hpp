#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "codegen/kernel_writer.hpp"
#include "dense/terms.hpp"
#include "dense/tiling.hpp"

namespace claret::detail {

/// The operands, as the kernels name them. Both are indexed by (batch, line, k), where a line is a
/// row of A or a column of B.
enum class side : char { a = 'A', b = 'B' };

/// The lanes of one load.
struct lanes {
  bool along_depth = false;
  int width = 1;
};

/// The elements in a GPU's widest load or store.
inline std::int64_t per_access(dtype type) { return 16 / std::int64_t(itemsize(type)); }

/// One product, as the skeletons see it: always real. A complex product is the real one of twice
/// the depth and columns in which each element of B has become [[re, im], [-im, re]].
class product {
 public:
  product(stage& out, const product_size& given, const std::optional<tiling>& forced,
          f16_arithmetic arithmetic);

  const node& operand(side which) const { return out.operand(which == side::a ? 0 : 1); }
  std::int64_t lines(side which) const { return which == side::a ? size.rows : size.columns; }

  /// The operand's elements as a stack of matrices.
  dims extents(side which) const;

  /// Whether the operand is denser in memory along the inner dimension than across it.
  bool runs_along_depth(side which) const;

  /// The widest load of whole, aligned vectors along that dense axis, for a GPU.
  lanes coalesced(side which) const;

  /// The most results, up to `most`, that a GPU can store as whole, aligned vectors.
  int store_width(int most) const;

  stage& out;
  product_size given;  ///< Counting elements of the operands.
  int cell;            ///< The real numbers in an element.
  product_size size;   ///< Counting real numbers.
  dtype type;          ///< Of those numbers.
  dtype sum;
  bool in_half;  ///< Whether `blocks` and `tiles` multiply in f16.
  tiling tile;
  std::int64_t depth_per_slice;
  std::int64_t slices;
  int partial_sums = -1;  ///< With several slices, the slot for (slices, batches, rows, columns).
};

/// Writes one launch of a product. Its text can use product.cl, and the sizes `batches`, `rows`,
/// `columns`, `depth` and `slice_depth`, and the macros `TILE_DEPTH`, `ITEM_ROWS` and
/// `ITEM_COLUMNS`.
class product_writer : public kernel_writer {
 public:
  product_writer(const product& work, std::string name);

  /// `name(batch, line, k)` returns sums' operands. All the lanes must exist.
  void load(std::string_view name, side which, lanes form);

  /// The macros `A_ALONG_DEPTH`, `A_LINES` in a tile and `A_EXTENT` in all, or those of B.
  void define_operand(side which, bool along_depth);

  /// Those, and `load_A` with `A_WIDTH`.
  void load_operand(side which, lanes form);

  /// `name(plane, row, column, sums)` takes `width` sums, a whole number of cells, of a slice.
  void store(std::string_view name, int width);

  /// The same for finished sums of type `given`, where the plane is the batch.
  void store_result(std::string_view name, int width, dtype given);

  /// Adds functions in front of the skeleton; `include_for` does so with SIDE as A or B.
  void include(std::string_view text) { text_ += text; }
  void include_for(side which, std::string_view text);
  void include_for_each_side(std::string_view text);

  void launch(std::string_view skeleton_text, std::int64_t groups, std::int64_t group_size);

 private:
  void load_complex(std::string_view name, side which, lanes form);
  void hook_elements(std::string_view name, side which, lanes form);

  const product& work_;
  std::string text_;
};

}  // namespace claret::detail
