#include "claret/tensor_layout.hpp"

#include <cmath>

#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/node.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;

// Every order is [N][planes][H][W][block]: NCHW has blocks of one, and NHWC one block of all.
struct blocking {
  std::int64_t block;
  std::int64_t planes;
  std::int64_t plane_size;
  std::int64_t plane_stride;
  std::int64_t batch_stride;
};

std::int64_t block_of(channel_order order, std::int64_t channels) {
  switch (order) {
    case channel_order::nhwc: return std::max<std::int64_t>(channels, 1);
    case channel_order::nchwc4: return 4;
    case channel_order::nchwc8: return 8;
    case channel_order::nchwc16: return 16;
    case channel_order::nchw: break;
  }
  return 1;
}

blocking blocking_of(std::string_view operation, const dims& shape, const tensor_layout& form) {
  if (shape.size() != 4) fail("{}: the shape {} is not (N, C, H, W)", operation, to_string(shape));
  detail::checked_size(shape);
  const auto stride = [&](std::string_view name, std::int64_t given, std::int64_t least) {
    if (given == 0 || given >= least) return std::max(given, least);
    fail("{}: the {} stride is {}, but the shape {} needs at least {}", operation, name, given,
         to_string(shape), least);
  };
  const std::int64_t block = block_of(form.order, shape[1]);
  const std::int64_t planes = detail::ceil_div(shape[1], block);
  const std::int64_t plane_size = shape[2] * shape[3] * block;
  const std::int64_t plane_stride = stride("plane", form.plane_stride, plane_size);
  const std::int64_t batch_stride =
      stride("batch", form.batch_stride, detail::checked_size({planes, plane_stride}));
  detail::checked_size({shape[0], batch_stride});
  if (form.offset < 0 || form.offset > detail::max_elements) {
    fail("{}: the offset {} is out of range", operation, form.offset);
  }
  return {block, planes, plane_size, plane_stride, batch_stride};
}

// `a` with zeros around one axis.
expr padded(expr a, int axis, std::int64_t before, std::int64_t after) {
  if (before == 0 && after == 0) return a;
  pad_widths widths(a.ndim());
  widths[axis] = {before, after};
  return pad(std::move(a), widths);
}

// The elements in order: as an array, a plain view would keep the order of its source.
expr in_order(expr a) { return expr(detail::make_copy(std::move(a).node())); }

expr aligned_with(const expr& tensor, expr number, std::int64_t axis, dtype type) {
  if (number.size() == 1) return astype(reshape(std::move(number), {}), type);
  const int along = detail::checked_axis("quantization", axis, tensor.shape());
  if (number.shape() != dims{tensor.shape()[along]}) {
    fail("quantization: {} values do not match axis {} of the shape {}", to_string(number.shape()),
         axis, to_string(tensor.shape()));
  }
  dims shape = number.shape();
  for (int later = along + 1; later < tensor.ndim(); ++later) shape.push_back(1);
  return astype(reshape(std::move(number), shape), type);
}

void require_pair(std::string_view operation, dtype quantized, dtype real) {
  if (is_integer(quantized) && kind_of(real) == dtype_kind::floating) return;
  fail("{}: quantization links an integer type with a float type, not {} with {}", operation,
       name_of(quantized), name_of(real));
}

expr saturated(const expr& whole, dtype type) {
  const bool is_signed = kind_of(type) == dtype_kind::signed_integer;
  const int bits = (8 * static_cast<int>(itemsize(type))) - (is_signed ? 1 : 0);
  const double least = is_signed ? -std::ldexp(1.0, bits) : 0;
  const std::uint64_t most = UINT64_MAX >> (64 - bits);
  if (itemsize(type) < 4) return astype(clip(whole, least, most), type);
  // A float may not hold the largest value, and would round it up.
  return where(whole >= std::ldexp(1.0, bits), most, astype(maximum(whole, least), type));
}

}  // namespace

expr unpack(expr storage, const dims& shape, const tensor_layout& from) {
  const auto [block, planes, plane_size, plane_stride, batch_stride] =
      blocking_of("unpack", shape, from);
  const std::int64_t needed =
      from.offset + ((shape[0] - 1) * batch_stride) + ((planes - 1) * plane_stride) + plane_size;
  if (shape.product() > 0 && storage.size() < needed) {
    fail("unpack: the shape {} takes {} elements in this layout, but the storage has {}",
         to_string(shape), needed, storage.size());
  }
  const expr blocks(make_view(std::move(storage).node(),
                              detail::layout{{shape[0], planes, block, shape[2] * shape[3]},
                                             {batch_stride, plane_stride, 1, block},
                                             from.offset}));
  const expr with_spares = reshape(blocks, {shape[0], planes * block, shape[2], shape[3]});
  return in_order(with_spares(slice{}, slice{0, shape[1]}));
}

expr pack(expr tensor, const tensor_layout& to) {
  const dims shape = tensor.shape();
  const auto [block, planes, plane_size, plane_stride, batch_stride] =
      blocking_of("pack", shape, to);
  expr result = padded(std::move(tensor), 1, 0, (planes * block) - shape[1]);
  result =
      transpose(reshape(result, {shape[0], planes, block, shape[2], shape[3]}), {0, 1, 3, 4, 2});
  if (to.plane_stride != 0 || to.batch_stride != 0 || to.offset != 0) {
    result =
        padded(reshape(result, {shape[0], planes, plane_size}), 2, 0, plane_stride - plane_size);
    result = padded(reshape(result, {shape[0], planes * plane_stride}), 1, 0,
                    batch_stride - (planes * plane_stride));
    result = padded(ravel(result), 0, to.offset, 0);
  } else if (to.order == channel_order::nchw) {
    result = reshape(result, shape);
  } else if (to.order == channel_order::nhwc) {
    result = reshape(result, {shape[0], shape[2], shape[3], shape[1]});
  }
  return in_order(std::move(result));
}

expr dequantize(expr q, const quantization& by, dtype type) {
  require_pair("dequantize", q.dtype(), type);
  const dtype working = promote_types(type, dtype::f32);
  const expr zero_point = aligned_with(q, by.zero_point, by.axis, working);
  const expr scale = aligned_with(q, by.scale, by.axis, working);
  return astype((astype(std::move(q), working) - zero_point) * scale, type);
}

expr quantize(expr x, const quantization& by, dtype type) {
  require_pair("quantize", type, x.dtype());
  const dtype working = promote_types(x.dtype(), dtype::f32);
  const expr zero_point = aligned_with(x, by.zero_point, by.axis, working);
  const expr scale = aligned_with(x, by.scale, by.axis, working);
  const expr steps = round(astype(std::move(x), working) / scale);
  return saturated(where(isnan(steps), 0, steps) + zero_point, type);
}

expr convert_layout(expr storage, const dims& shape, const tensor_layout& from,
                    const tensor_layout& to, dtype type, const std::optional<quantization>& by) {
  const expr tensor = unpack(std::move(storage), shape, from);
  if (!by) return pack(astype(tensor, type), to);
  return pack(is_integer(type) ? quantize(tensor, *by, type) : dequantize(tensor, *by, type), to);
}

}  // namespace claret
