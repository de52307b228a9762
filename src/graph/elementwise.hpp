#pragma once

#include <span>
#include <vector>

#include "graph/node.hpp"

namespace claret::detail {

/// f64, or f32 on a device without it. Null stands for the default device.
dtype default_float(const device_ptr& device);

/// The type that `operands` are brought to, by NumPy 2's rules for arrays and host numbers.
dtype common_type(std::span<const node_ptr> operands);

/// The type in which `op` computes on `operands`.
dtype working_type(const operation& op, std::span<const node_ptr> operands);

/// `source` as `type`. The result is never weak.
node_ptr make_cast(node_ptr source, dtype type);

/// `op` over the operands, with broadcasting and type promotion.
node_ptr make_elementwise(const operation& op, std::vector<node_ptr> operands);

}  // namespace claret::detail
