#pragma once

#include <cstdint>
#include <optional>

#include "claret/array.hpp"

// These are lazy, so inside an expression they take no memory. Where no type is given, floats are
// f64, or f32 on a device without f64.
namespace claret {

expr full(const dims& shape, const scalar& value, std::optional<dtype> type = {},
          const device& target = default_device());
expr zeros(const dims& shape, std::optional<dtype> type = {},
           const device& target = default_device());
expr ones(const dims& shape, std::optional<dtype> type = {},
          const device& target = default_device());
expr zeros_like(const expr& a);
expr ones_like(const expr& a);

/// 0, 1, ..., `stop` - 1.
expr arange(std::int64_t stop, dtype type = dtype::i64, const device& target = default_device());

}  // namespace claret
