#include "linalg/block.hpp"

#include <algorithm>
#include <bit>

#include "array/doubles.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/node.hpp"
#include "linalg/elementary.hpp"

namespace claret::detail {
namespace {

expr whole_buffer(const device_ptr& home, buffer_ptr storage, dtype type) {
  const std::int64_t size = storage->capacity() / static_cast<std::int64_t>(itemsize(type));
  return expr(make_buffer(home, std::move(storage), type, layout::row_major({size})));
}

std::int32_t narrow(std::int64_t extent) { return static_cast<std::int32_t>(extent); }

template <class Real>
std::vector<double> real_parts(const block& packed) {
  const std::size_t cell = is_complex(packed.dtype()) ? 2 : 1;
  std::vector<double> values(packed.batches() * packed.rows() * packed.columns());
  std::vector<Real> parts(values.size() * cell);
  const node& memory = *packed.memory().node();
  memory.device->download(*memory.storage, 0, std::as_writable_bytes(std::span(parts)));
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = parts[index * cell];
  return values;
}

}  // namespace

block block::allocate(const claret::device& home, claret::dtype type, std::int64_t batches,
                      std::int64_t rows, std::int64_t columns) {
  const std::int64_t size = std::max<std::int64_t>(checked_size({batches, rows, columns}), 1);
  buffer_ptr storage = home.state()->allocate(size * static_cast<std::int64_t>(itemsize(type)));
  return {whole_buffer(home.state(), std::move(storage), type),
          batches,
          {0, rows * columns, 1, rows, narrow(rows), narrow(columns), 0}};
}

block block::reading(const expr& matrices) {
  const dims& shape = matrices.shape();
  const dims stacked{shape.product(0, shape.size() - 2), shape[shape.size() - 2], shape.back()};
  if (matrices.size() == 0) {
    return allocate(matrices.device(), matrices.dtype(), stacked[0], stacked[1], stacked[2]);
  }
  const expr flat = reshape(matrices, stacked);
  const array stored = flat.node()->image ? claret::copy(flat) : flat;
  const node& held = *stored.node();
  return {whole_buffer(held.device, held.storage, held.type),
          stacked[0],
          {held.offset, held.strides[0], held.strides[1], held.strides[2], narrow(stacked[1]),
           narrow(stacked[2]), 0}};
}

block block::upload(const std::vector<double>& values, std::int64_t rows,
                    std::int64_t columns) const {
  return reading(from_doubles(values, {batches_, columns, rows}, dtype(), device())).transposed();
}

block block::real_column(const std::vector<double>& values) const {
  const dims shape{batches_, std::ssize(values) / std::max<std::int64_t>(batches_, 1), 1};
  return reading(from_doubles(values, shape, real_type(dtype()), device()));
}

std::vector<double> block::download() const {
  const block packed = copy_of(*this);
  return real_type(dtype()) == dtype::f64 ? real_parts<double>(packed) : real_parts<float>(packed);
}

block block::similar(std::int64_t rows, std::int64_t columns) const {
  return similar(rows, columns, dtype());
}

block block::similar(std::int64_t rows, std::int64_t columns, claret::dtype type) const {
  return allocate(device(), type, batches_, rows, columns);
}

const device_info& block::info() const { return memory_.node()->device->info(); }

block block::part(std::int64_t top, std::int64_t left, std::int64_t rows,
                  std::int64_t columns) const {
  block result = *this;
  result.where_.offset += (top * where_.row_stride) + (left * where_.column_stride);
  result.where_.rows = narrow(rows);
  result.where_.columns = narrow(columns);
  return result;
}

block block::row_range(std::int64_t top, std::int64_t count) const {
  return part(top, 0, count, columns());
}

block block::column_range(std::int64_t left, std::int64_t count) const {
  return part(0, left, rows(), count);
}

block block::from(std::int64_t top, std::int64_t left) const {
  return part(top, left, rows() - top, columns() - left);
}

block block::matrix(std::int64_t batch) const {
  block result(memory_, 1, where_);
  result.where_.offset += batch * where_.batch_stride;
  return result;
}

block block::transposed() const {
  block result = *this;
  std::swap(result.where_.rows, result.where_.columns);
  std::swap(result.where_.row_stride, result.where_.column_stride);
  return result;
}

block block::adjoint() const {
  block result = transposed();
  if (is_complex(dtype())) result.where_.conjugated ^= 1;
  return result;
}

block block::upside_down() const {
  block result = part(rows() - 1, 0, rows(), columns());
  result.where_.row_stride = -where_.row_stride;
  return result;
}

block block::diagonal() const {
  block result = part(0, 0, std::min(rows(), columns()), 1);
  result.where_.row_stride += where_.column_stride;
  return result;
}

block block::in_pieces(std::int64_t height) const {
  block result(memory_, rows() / height, row_range(0, height).where_);
  result.where_.batch_stride = height * where_.row_stride;
  return result;
}

block block::repeated(std::int64_t batches) const {
  block result(memory_, batches, where_);
  result.where_.batch_stride = 0;
  return result;
}

block block::as_one_column() const { return part(0, 0, rows() * columns(), 1); }

expr block::values(const dims& batch) const {
  dims shape = batch;
  shape.push_back(rows());
  shape.push_back(columns());
  const layout stacked{{batches_, rows(), columns()},
                       {where_.batch_stride, where_.row_stride, where_.column_stride},
                       where_.offset};
  const node& held = *memory_.node();
  const expr elements(make_buffer(held.device, held.storage, held.type,
                                  empty() ? layout::row_major(shape) : *stacked.reshaped(shape)));
  return where_.conjugated != 0 ? conj(elements) : elements;
}

std::int64_t split_point(std::int64_t extent, std::int64_t leaf) {
  const auto leaves = static_cast<std::uint64_t>(ceil_div(extent, leaf));
  return leaf * static_cast<std::int64_t>(std::bit_floor(leaves * 2 / 3));
}

}  // namespace claret::detail
