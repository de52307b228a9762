#include "array/sorting/key_sort.hpp"

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

// Leaves the kernels' 32-bit places room to overshoot.
constexpr std::int64_t longest_row = 2'000'000'000;

class key_sort final : public skeleton {
 public:
  key_sort(const sort_request& request, std::int64_t size) : request_(request), size_(size) {}

  std::string_view name() const override { return "sort"; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), {request_.bits, request_.with_order ? 1 : 0});
  }

  contract terms() const override {
    contract made{.operands = {front::plain}};
    if (request_.with_order) made.extra_results.push_back({dtype::i32, size_});
    return made;
  }

  void emit(stage& out) const override {
    if (size_ == 0) return;
    sort_passes passes(out, request_);
    (out.device().gpu_skeletons ? emit_gpu_sort : emit_cpu_sort)(passes);
  }

 private:
  sort_request request_;
  std::int64_t size_;
};

}  // namespace

sorted_keys make_key_sort(node_ptr keys, const sort_request& request) {
  dims shape = keys->shape;
  if (shape.back() > longest_row) {
    fail("{} elements are too many to sort; the limit is {}", shape.back(), longest_row);
  }
  shape[shape.size() - 1] = request.keep;
  const dtype type = keys->type;
  const node_ptr sorted = make_anchor(std::make_shared<key_sort>(request, shape.product()),
                                      {std::move(keys)}, type, shape);
  return {sorted, request.with_order ? make_result(sorted, 1, shape) : nullptr};
}

sort_passes::sort_passes(stage& out, const sort_request& request)
    : out(out),
      request(request),
      rows(out.anchor().size / request.keep),
      length(out.operand(0).shape.back()),
      keys_(out.slot_of(out.operand(0))) {}

void sort_passes::read(kernel_writer& kernel) const {
  kernel.define("KEY", kernel.library().type(out.anchor().type));
  kernel.size("row_length", length);
  kernel.pointer("keys_in", keys_, false);
}

void sort_passes::read_and_write(kernel_writer& kernel, std::int64_t kept_length, bool last) {
  read(kernel);
  kernel.define("WITH_ORDER", request.with_order ? 1 : 0);
  if (order_ >= 0) kernel.pointer("order_in", order_, false);
  kernel.define("ORDER_IN(at, place)", order_ >= 0 ? "order_in[at]" : "(place)");
  length = kept_length;
  kernel.size("kept_length", length);
  keys_ = last ? out.result_slot(0) : out.scratch(out.anchor().type, rows * length);
  kernel.pointer("keys_out", keys_, true);
  if (!request.with_order) return kernel.define("order_out", "((__global int*)0)");
  order_ = last ? out.result_slot(1) : out.scratch(dtype::i32, rows * length);
  kernel.pointer("order_out", order_, true);
}

}  // namespace claret::detail
