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
expr full_like(const expr& a, const scalar& value);

/// `start`, `start + step`, ... up to, but without, `stop`. Integers give i64 by default.
expr arange(const scalar& stop, std::optional<dtype> type = {},
            const device& target = default_device());
expr arange(const scalar& start, const scalar& stop, const scalar& step = 1,
            std::optional<dtype> type = {}, const device& target = default_device());

/// `count` evenly spaced numbers. The last is exactly `stop`, unless `endpoint` is false.
expr linspace(double start, double stop, std::int64_t count, std::optional<dtype> type = {},
              const device& target = default_device());
expr linspace(double start, double stop, std::int64_t count, bool endpoint,
              std::optional<dtype> type = {}, const device& target = default_device());

/// Ones on a diagonal, which for a positive `offset` lies above the main one.
expr eye(std::int64_t size, std::optional<dtype> type = {},
         const device& target = default_device());
expr eye(std::int64_t rows, std::int64_t columns, std::int64_t offset = 0,
         std::optional<dtype> type = {}, const device& target = default_device());

/// Each element depends only on the seed and its row-major index, on every device. A seed is a host
/// integer or an integer array of one element, which can change inside `compile` and `iterate`.
namespace random {

/// From 0 up to, but without, 1; likewise both parts of a complex number.
expr uniform(const dims& shape, const expr& seed, std::optional<dtype> type = {},
             const device& target = default_device());

/// With mean 0 and variance 1, which the parts of a complex number share.
expr normal(const dims& shape, const expr& seed, std::optional<dtype> type = {},
            const device& target = default_device());

/// From `low` up to, but without, `high`.
expr integers(std::int64_t low, std::int64_t high, const dims& shape, const expr& seed,
              dtype type = dtype::i64, const device& target = default_device());

}  // namespace random
}  // namespace claret
