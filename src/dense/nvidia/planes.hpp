#pragma once

#include <array>

#include "dense/product.hpp"

namespace claret::detail {

/// An operand as the copy engine reads it: `matrices` times the parts, as planes with dense rows.
struct planes {
  bool along_depth;
  std::int64_t matrices;
  std::int64_t pitch;
  std::int64_t plane_size;
  const node* in_place = nullptr;  ///< If it is null, the planes are in the slot.
  int slot = -1;
  std::int64_t offset = 0;
};

/// Those of A and B. One launch packs the operands that cannot be read in place.
std::array<planes, 2> emit_planes(const product& work);

/// Gives a kernel what pipeline_operand.cl needs.
void add_planes(product_writer& kernel, side which, const planes& source);

/// Adds `PARTS`, and how numbers are split into them.
void include_parts(product_writer& kernel, const product& work);

}  // namespace claret::detail
