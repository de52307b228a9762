#pragma once

#include <optional>
#include <string>

#include "claret/matmul.hpp"
#include "dense/matmul.hpp"
#include "support/support.hpp"

namespace dense {

using cr::detail::method;
using cr::detail::product_size;
using cr::detail::tiling;

/// How an operand lies in memory.
enum class form : std::uint8_t { plain, transposed, sub_block, strided };

struct product_case {
  product_size size;
  cr::dtype type = cr::dtype::f32;
  form a = form::plain;
  form b = form::plain;
  std::optional<tiling> tile{};
};

/// (batches, rows, columns) small seeded integers, so that every type sums them exactly. What lies
/// around a view of floats is NaN.
cr::array operand(const cr::dims& shape, cr::dtype type, form layout, unsigned seed);

/// The product of two stacks of matrices, by the definition.
support::complexes host_product(const cr::expr& a, const cr::expr& b);

/// Whether the product of two such operands is exact in every element.
testing::AssertionResult multiplies(const product_case& wanted);

}  // namespace dense
