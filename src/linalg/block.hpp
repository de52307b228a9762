#pragma once

#include <cstdint>
#include <vector>

#include "claret/array.hpp"

namespace claret::detail {

/// Where a block's elements lie. Kernels know it as `placement`.
struct placement {
  std::int64_t offset;
  std::int64_t batch_stride;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int32_t rows;
  std::int32_t columns;
  std::int64_t conjugated;  ///< Whether reading conjugates. Such a block is never written.
};

/// The same rectangle of each matrix of a batch. Unlike an array it is a reference, as LAPACK's
/// arguments are: factorisations write through it, to memory that they have allocated themselves.
class block {
 public:
  /// Column-major, with unspecified contents.
  static block allocate(const claret::device& home, claret::dtype type, std::int64_t batches,
                        std::int64_t rows, std::int64_t columns);

  /// The last two axes of `matrices`, in place where possible, and so only for reading.
  static block reading(const expr& matrices);

  /// Real numbers, in column-major order, rounded to the type of this block.
  block upload(const std::vector<double>& values, std::int64_t rows, std::int64_t columns) const;

  /// The same as one column of its real type.
  block real_column(const std::vector<double>& values) const;

  /// Waits for the real parts of the elements, in column-major order.
  std::vector<double> download() const;

  /// `allocate` with this block's device, type and batches.
  block similar(std::int64_t rows, std::int64_t columns) const;
  block similar(std::int64_t rows, std::int64_t columns, claret::dtype type) const;

  std::int64_t batches() const { return batches_; }
  std::int64_t rows() const { return where_.rows; }
  std::int64_t columns() const { return where_.columns; }
  bool empty() const { return batches_ == 0 || rows() == 0 || columns() == 0; }
  claret::dtype dtype() const { return memory_.dtype(); }
  claret::device device() const { return memory_.device(); }
  const device_info& info() const;
  double epsilon() const { return real_type(dtype()) == dtype::f64 ? 0x1p-52 : 0x1p-23; }
  const expr& memory() const { return memory_; }
  const placement& where() const { return where_; }

  block part(std::int64_t top, std::int64_t left, std::int64_t rows, std::int64_t columns) const;
  block row_range(std::int64_t top, std::int64_t count) const;
  block column_range(std::int64_t left, std::int64_t count) const;
  block from(std::int64_t top, std::int64_t left) const;
  block matrix(std::int64_t batch) const;
  block transposed() const;
  block adjoint() const;
  block upside_down() const;
  block mirrored() const { return transposed().upside_down().transposed(); }

  /// As one column.
  block diagonal() const;

  /// One matrix as a batch of those of this `height`, which must divide its rows.
  block in_pieces(std::int64_t height) const;

  /// One matrix, as each of so many.
  block repeated(std::int64_t batches) const;

  /// All the columns of a whole allocation, end to end.
  block as_one_column() const;

  /// The elements, with the axes `batch` in front. They must not be written while this is in use.
  expr values(const dims& batch) const;

 private:
  block(expr memory, std::int64_t batches, const placement& where)
      : memory_(std::move(memory)), batches_(batches), where_(where) {}

  expr memory_;
  std::int64_t batches_;
  placement where_;
};

/// Where a recursion cuts `extent` in two: near the middle, after a power of two of leaves. That
/// keeps the products aligned, and their distinct shapes few.
std::int64_t split_point(std::int64_t extent, std::int64_t leaf);

}  // namespace claret::detail
