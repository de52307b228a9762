#pragma once

#include <cstdint>
#include <optional>

#include "claret/array.hpp"

// All of these are lazy, and fuse with each other and with their neighbours.
namespace claret {

/// The blocked orders are `[N][ceil(C / b)][H][W][b]`, for b = 4, 8 and 16.
enum class channel_order : std::uint8_t { nchw, nhwc, nchwc4, nchwc8, nchwc16 };

/// Where a tensor's elements lie in its storage. All numbers count elements, and a stride of 0
/// means that there are no gaps.
struct tensor_layout {
  channel_order order = channel_order::nchw;
  std::int64_t plane_stride = 0;  ///< From one channel, or block of channels, to the next.
  std::int64_t batch_stride = 0;
  std::int64_t offset = 0;
};

/// The NCHW tensor of `shape` that lies in the row-major elements of `storage`.
expr unpack(expr storage, const dims& shape, const tensor_layout& from);

/// The storage for an NCHW tensor, with zeros in spare lanes and gaps. It has the axes of its
/// order, or just one if strides or an offset are given.
expr pack(expr tensor, const tensor_layout& to);

/// A quantised `q` stands for `(q - zero_point) * scale`. Each of the two is one number, or one for
/// each index along `axis`.
struct quantization {
  expr scale = 1;
  expr zero_point = 0;
  std::int64_t axis = 1;
};

expr dequantize(expr q, const quantization& by, dtype type = dtype::f32);

/// Rounds halves to even and saturates. NaN becomes the zero point.
expr quantize(expr x, const quantization& by, dtype type);

/// `unpack`, then `astype` or with `by` one of the two above, then `pack`.
expr convert_layout(expr storage, const dims& shape, const tensor_layout& from,
                    const tensor_layout& to, dtype type,
                    const std::optional<quantization>& by = {});

}  // namespace claret
