#include "dense/launches.hpp"
#include "dense/matmul.hpp"

namespace claret::detail {
namespace {

class matmul_skeleton final : public skeleton {
 public:
  matmul_skeleton(const product_size& size, const std::optional<tiling>& forced,
                  f16_arithmetic arithmetic)
      : size_(size), forced_(forced), arithmetic_(arithmetic) {}

  std::string_view name() const override { return "matmul"; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), {size_.batches, size_.rows, size_.columns, static_cast<int>(arithmetic_),
                           forced_ ? 1 : 0});
    if (!forced_) return;
    key.insert(key.end(),
               {static_cast<int>(forced_->method), forced_->rows, forced_->columns, forced_->depth,
                forced_->item_rows, forced_->item_columns, forced_->slices, forced_->ahead});
  }

  // Each work-group leaves a partial result of a total, and there must not be too many of those.
  contract terms() const override {
    constexpr std::int64_t most_for_totals = 1 << 22;
    return {.operands = {front::cheap, front::cheap},
            .tail = true,
            .totals = size_.batches * size_.rows * size_.columns <= most_for_totals};
  }

  void emit(stage& out) const override {
    const product work(out, size_, forced_, arithmetic_);
    switch (work.tile.method) {
      case method::direct: emit_direct(work); break;
      case method::blocks: emit_blocks(work); break;
      case method::dots: emit_dots(work); break;
      case method::tiles: emit_tiles(work); break;
      case method::warps: emit_warps(work); break;
      case method::stream: emit_stream(work); break;
      case method::pipeline: emit_pipeline(work); break;
    }
    if (work.slices > 1) emit_fold(work);
  }

 private:
  product_size size_;
  std::optional<tiling> forced_;
  f16_arithmetic arithmetic_;
};

}  // namespace

node_ptr make_product(node_ptr a, node_ptr b, const product_size& size, const dims& shape,
                      const std::optional<tiling>& forced, f16_arithmetic arithmetic) {
  const dtype type = a->type;
  return make_anchor(std::make_shared<matmul_skeleton>(size, forced, arithmetic),
                     {std::move(a), std::move(b)}, type, shape);
}

}  // namespace claret::detail
