#pragma once

#include <cstdint>

#include "array/sorting/key_sort.hpp"
#include "codegen/kernel_writer.hpp"

namespace claret::detail {

/// Of the digits that a pass of a radix sort goes by.
constexpr int digit_bits = 8;

/// The buffers of a sort, whose passes each read what the one before wrote.
class sort_passes {
 public:
  sort_passes(stage& out, const sort_request& request);

  /// Gives a kernel `KEY`, `row_length` and `key_at(at)`, where `at` counts through all rows.
  void read(kernel_writer& kernel) const;

  /// Also `kept_length`, `WITH_ORDER`, `put(at, key, origin)`, and `origin_at(at, place)` for the
  /// key that has this place in its row. `prepare_put(at)` prefetches what `put` will write.
  /// The last pass writes the results.
  void read_and_write(kernel_writer& kernel, std::int64_t kept_length, bool last);

  /// A new slot, from which the next pass takes its keys.
  int place_keys() { return keys_ = out.scratch(key_type(), rows * length); }

  std::int64_t digits() const { return ceil_div(request.bits, digit_bits); }
  dtype key_type() const { return out.operand(0).type; }

  stage& out;
  const sort_request request;
  const std::int64_t rows;
  std::int64_t length;  ///< Of the rows that the next pass reads.

 private:
  static constexpr int none = -1;
  int keys_ = none;
  int order_ = none;
};

void emit_cpu_sort(sort_passes& passes);

/// For GPUs.
void emit_merge_sort(sort_passes& passes);
void emit_radix_sort(sort_passes& passes);
bool prefers_radix_sort(const sort_passes& passes);

}  // namespace claret::detail
