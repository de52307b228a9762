#pragma once

#include <cstdint>

#include "codegen/kernel_writer.hpp"

namespace claret::detail {

struct sort_request {
  int bits;           ///< The keys' higher bits are zero.
  std::int64_t keep;  ///< Only this many of each row's least keys are wanted.
  bool with_order;
};

struct sorted_keys {
  node_ptr keys;
  node_ptr order;  ///< As i32, the place in its row that each key had. Null unless asked for.
};

/// Sorts u32 or u64 `keys` along their last axis. Equal keys keep their order.
sorted_keys make_key_sort(node_ptr keys, const sort_request& request);

/// The buffers of a sort, whose passes each read what the one before wrote.
class sort_passes {
 public:
  sort_passes(stage& out, const sort_request& request);

  /// Gives a kernel `KEY`, `row_length` and `keys_in`.
  void read(kernel_writer& kernel) const;

  /// Also `keys_out`, `kept_length`, `WITH_ORDER`, `ORDER_IN(at, place)` and `order_out`. The last
  /// pass writes the results.
  void read_and_write(kernel_writer& kernel, std::int64_t kept_length, bool last);

  stage& out;
  const sort_request request;
  const std::int64_t rows;
  std::int64_t length;  ///< Of the rows that the next pass reads.

 private:
  int keys_;
  int order_ = -1;
};

void emit_gpu_sort(sort_passes& passes);
void emit_cpu_sort(sort_passes& passes);

}  // namespace claret::detail
