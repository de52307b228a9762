#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "claret/dtype.hpp"
#include "graph/layout.hpp"
#include "graph/operation.hpp"
#include "graph/skeleton.hpp"
#include "runtime/device_state.hpp"

namespace claret::detail {

struct node;
using node_ptr = std::shared_ptr<const node>;

enum class node_kind : std::uint8_t {
  buffer,       ///< `storage` seen through the layout.
  scalar,       ///< The host number `value`, passed as a kernel argument.
  iota,         ///< Each element is its own row-major index.
  elementwise,  ///< `op` over the inputs, broadcast to the shape.
  view,         ///< The input's row-major elements seen through the layout.
  concat,       ///< The inputs joined along `axis`.
  gather,       ///< Input 0 along `axis` at the indices in input 1, broadcast to the shape.
  partials,     ///< The input reduced by `op`, kept as partial results that readers fold.
  barrier,      ///< The input, written to a buffer of its own before anything reads it.
  anchor,       ///< The first result of `anchor`.
  result,       ///< Result number `axis` of the input, which is an anchor.
};

/// What this thread's new nodes are labelled with, or null.
std::shared_ptr<const std::string>& current_label();

/// One immutable value in an expression graph. The layout's strides and offset matter only to
/// buffers and views.
struct node : layout {
  node(node_kind kind, dtype type, const dims& shape);
  node(const node&) = default;
  node& operator=(const node&) = delete;
  ~node();

  node_kind kind;
  dtype type;
  bool weak = false;    ///< It comes from host numbers alone, and adapts to the arrays it meets.
  bool traced = false;  ///< It depends on an argument of a function that is being traced.
  int axis = 0;
  int parameter = -1;  ///< Of a traced buffer or scalar: the argument that it stands for.
  std::int64_t size;
  device_ptr device;  ///< Null if no input has one.
  std::vector<node_ptr> inputs;

  const operation* op = nullptr;
  scalar value;
  buffer_ptr storage;
  image_shape image;  ///< Of the storage or the stored result, if that is an image.
  std::shared_ptr<const skeleton> anchor;
  std::shared_ptr<const std::string> label = current_label();

  const node& input(std::size_t index = 0) const { return *inputs[index]; }
  std::int64_t bytes() const { return size * static_cast<std::int64_t>(itemsize(type)); }

  /// A buffer whose elements start at the front and follow in row-major order.
  bool is_plain_buffer() const {
    return kind == node_kind::buffer && offset == 0 && !image && contiguous();
  }

  /// The largest power of two up to 16 that divides the offset, or 0 where there is no offset.
  std::int64_t offset_alignment() const { return std::min<std::int64_t>(offset & -offset, 16); }

  /// A view that changes nothing but the shape.
  bool is_reshape() const {
    return kind == node_kind::view && size == input().size && offset == 0 && contiguous();
  }
};

/// Gives a new node its inputs, and from them its device. Refuses inputs on two devices and types
/// that the device lacks; `name` is the operation's, for those errors.
node_ptr link(std::string_view name, std::shared_ptr<node> made, std::vector<node_ptr> inputs);

node_ptr make_buffer(device_ptr device, buffer_ptr storage, dtype type, const layout& where,
                     const image_shape& image = {});

/// A number of its own type on `device`, or a weak one where that is null.
node_ptr make_scalar(const scalar& value, device_ptr device = nullptr);

/// The elementwise identity: a new row-major array with the same elements.
node_ptr make_copy(node_ptr source);

node_ptr make_barrier(node_ptr source);

/// The inputs must have one type, and shapes that differ only along `axis`.
node_ptr make_concat(std::vector<node_ptr> inputs, int axis);

/// `indices` must be integers of the same rank, whose other axes broadcast to those of `source`.
/// Negative indices count from the end; those out of range are reported at the next wait.
node_ptr make_gather(node_ptr source, node_ptr indices, int axis);

/// All of `source`, which must not be empty or f16, combined by `op` into one element.
node_ptr make_total(const operation& op, node_ptr source);

node_ptr make_anchor(std::shared_ptr<const skeleton> anchor, std::vector<node_ptr> operands,
                     dtype type, const dims& shape);

/// Result `index` of `anchor`, where 1 is the first of its contract's `extra_results`.
node_ptr make_result(node_ptr anchor, int index, const dims& shape);

/// The layout for `with_layout` to start from: a buffer's or a view's own, and row-major otherwise.
layout layout_of(const node& source);

/// The data under `source` through `where`, a change of `layout_of(source)`.
node_ptr with_layout(node_ptr source, const layout& where);

/// The row-major elements of `source` through `where`, whatever layout `source` has.
node_ptr make_view(node_ptr source, const layout& where);

node_ptr make_reshape(node_ptr source, const dims& shape);
node_ptr make_broadcast(node_ptr source, const dims& shape);

}  // namespace claret::detail
