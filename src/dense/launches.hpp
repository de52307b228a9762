#pragma once

#include "dense/product.hpp"

namespace claret::detail {

/// The launches of each `method`. With several slices they leave partial sums for `emit_fold`.
void emit_direct(const product& work);
void emit_blocks(const product& work);
void emit_dots(const product& work);
void emit_tiles(const product& work);
void emit_warps(const product& work);
void emit_stream(const product& work);
void emit_pipeline(const product& work);
void emit_fold(const product& work);

/// Adds `store` and `plain_sums`, both for `STORE_WIDTH` results. If it `is_rare`, it is written
/// to build fast rather than to run fast.
void include_plain_sums(product_writer& kernel, int width, bool is_rare);

/// Launches tiles.cl on the core that `kernel` has. That takes up to `widest` lines at once.
void launch_tiles(product_writer& kernel, const product& work, int widest);

}  // namespace claret::detail
