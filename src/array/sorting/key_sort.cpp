#include "array/sorting/key_sort.hpp"

#include <fmt/core.h>

#include "array/sorting/passes.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

// Leaves the kernels' 32-bit places room to overshoot.
constexpr std::int64_t longest_row = 2'000'000'000;

// Its first result is the order if that is wanted, and the keys then come second.
class key_sort final : public skeleton {
 public:
  key_sort(const sort_request& request, const result_spec& keys) : request_(request), keys_(keys) {}

  std::string_view name() const override { return "sort"; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), {request_.bits, request_.with_order ? 1 : 0, request_.with_keys ? 1 : 0});
  }

  contract terms() const override {
    contract made{.operands = {front::anything}, .tail = true};
    if (request_.with_order && request_.with_keys) made.extra_results.push_back(keys_);
    return made;
  }

  void emit(stage& out) const override {
    if (keys_.size == 0) return;
    sort_passes passes(out, request_);
    if (!out.device().gpu_skeletons) return emit_cpu_sort(passes);
    (prefers_radix_sort(passes) ? emit_radix_sort : emit_merge_sort)(passes);
  }

 private:
  sort_request request_;
  result_spec keys_;
};

}  // namespace

sorted_keys make_key_sort(node_ptr keys, const sort_request& request) {
  dims shape = keys->shape;
  if (shape.back() > longest_row) {
    fail("{} elements are too many to sort; the limit is {}", shape.back(), longest_row);
  }
  shape[shape.size() - 1] = request.keep;
  const auto sorter = std::make_shared<key_sort>(request, result_spec{keys->type, shape.product()});
  const dtype type = request.with_order ? dtype::i32 : keys->type;
  const node_ptr first = make_anchor(sorter, {std::move(keys)}, type, shape);
  if (!request.with_order) return {first, nullptr};
  return {request.with_keys ? make_result(first, 1, shape) : nullptr, first};
}

sort_passes::sort_passes(stage& out, const sort_request& request)
    : out(out),
      request(request),
      rows(out.anchor().size / request.keep),
      length(out.operand(0).shape.back()) {}

void sort_passes::read(kernel_writer& kernel) const {
  kernel.define("KEY", kernel.library().type(key_type()));
  kernel.size("row_length", length);
  if (keys_ == none) return kernel.load_hook("key_at", out.operand(0), {{rows * length}});
  kernel.pointer("keys_in", keys_, false);
  kernel.define("key_at(at)", "((KEY)keys_in[at])");
}

void sort_passes::read_and_write(kernel_writer& kernel, std::int64_t kept_length, bool last) {
  read(kernel);
  kernel.define("WITH_ORDER", request.with_order ? 1 : 0);
  std::string origin = "(place)";
  if (order_ == keys_ && order_ != none) {
    origin = "((int)(keys_in[at] >> 32))";
  } else if (order_ != none) {
    kernel.pointer("order_in", order_, false);
    origin = "order_in[at]";
  }
  kernel.define("origin_at(at, place)", origin);
  length = kept_length;
  kernel.size("kept_length", length);

  std::string put;
  std::string prefetches;
  const auto add_target = [&](const std::string& name, int slot) {
    kernel.pointer(name, slot, true);
    prefetches += fmt::format(", PREFETCH({} + (at))", name);
  };
  const auto put_into = [&](const std::string& name, int slot) {
    add_target(name + "s_out", slot);
    put += fmt::format(", {0}s_out[at] = ({0})", name);
    return slot;
  };
  if (last) {
    kernel.store_hook("store", {{rows * length}});
    put = request.with_order ? ", store(at, origin)" : ", store(at, key)";
    kernel.prefetch_hook("prepare_store");
    prefetches = ", prepare_store(at)";
    if (request.with_order && request.with_keys) put_into("key", out.result_slot(1));
  } else if (request.with_order && key_type() == dtype::u32) {
    // One wide store costs less than two narrow ones in different places.
    order_ = keys_ = out.scratch(dtype::u64, rows * length);
    add_target("pairs_out", keys_);
    put = ", pairs_out[at] = upsample((uint)(origin), key)";
  } else {
    put_into("key", place_keys());
    if (request.with_order) order_ = put_into("origin", out.scratch(dtype::i32, rows * length));
  }
  kernel.define("put(at, key, origin)", fmt::format("((void)0{})", put));
  kernel.define("prepare_put(at)", fmt::format("((void)0{})", prefetches));
}

}  // namespace claret::detail
