#include "array/kernels/traced_launch.hpp"

#include <algorithm>

#include "array/image.hpp"
#include "codegen/stage.hpp"
#include "graph/elementwise.hpp"

namespace claret::detail {
namespace {

using source = argument::source;

// An argument whose slot is not known yet: its index counts the anchor's results or operands.
struct pending_argument {
  argument binding;
  bool is_result = false;
};

class launch_skeleton final : public skeleton {
 public:
  launch_skeleton(std::shared_ptr<kernel_state> kernel, const launch_range& range, contract terms,
                  std::vector<pending_argument> arguments)
      : kernel_(std::move(kernel)),
        range_(range),
        terms_(std::move(terms)),
        arguments_(std::move(arguments)) {}

  std::string_view name() const override { return kernel_->signature.name; }
  contract terms() const override { return terms_; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    const auto add = [&](auto... words) { (key.push_back(static_cast<std::int64_t>(words)), ...); };
    add(kernel_->program->key.high, kernel_->program->key.low, range_.dimensions);
    for (int axis = 0; axis < 3; ++axis) {
      add(range_.global[axis], range_.local[axis], range_.offset[axis]);
    }
    for (const auto& [binding, is_result] : arguments_) {
      const digest bytes = digest_of(binding.bytes);
      add(binding.from, binding.index, is_result, binding.image.width(), binding.image.height(),
          bytes.high, bytes.low);
    }
    for (const auto& [type, size] : terms_.extra_results) add(type, size);
    for (const int operand : terms_.overwrites) add(operand);
  }

  void emit(stage& out) const override {
    if (range_.empty()) return;
    step made{.name = kernel_->signature.name,
              .source = {"// Written by hand.\n", ""},
              .program = kernel_->program,
              .range = range_,
              .arguments = {},
              .guarded = kernel_->guarded};
    for (auto [binding, is_result] : arguments_) {
      if (binding.from == source::scalar) {
        binding.index = out.draft().table.input_of.at(&out.operand(binding.index));
      } else if (binding.from == source::slot) {
        binding.index =
            is_result ? out.result_slot(binding.index) : out.slot_of(out.operand(binding.index));
      }
      made.arguments.push_back(std::move(binding));
    }
    if (kernel_->guarded) {
      const std::optional<guard_slots>& guard = out.draft().guard;
      made.arguments.push_back(guard ? argument{source::slot, guard->before}
                                     : argument::constant(std::uintptr_t{0}));
    }
    out.add(std::move(made));
  }

 private:
  std::shared_ptr<kernel_state> kernel_;
  launch_range range_;
  contract terms_;
  std::vector<pending_argument> arguments_;
};

// Sorts the arguments of a launch into operands, results and constants.
struct launch_parts {
  std::vector<node_ptr> operands;
  std::vector<std::pair<const kernel_argument*, image_shape>> results;
  contract terms;

  int add_operand(node_ptr value, front form) {
    operands.push_back(std::move(value));
    terms.operands.push_back(form);
    return static_cast<int>(operands.size()) - 1;
  }

  pending_argument add_result(const kernel_argument& given, const image_shape& image) {
    const bool keeps = given.role == use::inout;
    terms.overwrites.push_back(keeps ? add_operand(given.target->node(), front::plain) : -1);
    if (!results.empty()) {
      terms.extra_results.push_back({written_type(given), checked_size(written_shape(given))});
    }
    results.emplace_back(&given, image);
    return {{.from = source::slot, .index = static_cast<int>(results.size()) - 1, .image = image},
            true};
  }

  pending_argument add(const kernel_state& kernel, std::size_t index, const kernel_argument& given,
                       const image_shape& image) {
    if (is_written(given)) return add_result(given, image);
    // As a plain operand, an image would be copied to a buffer.
    if (image) {
      return {
          {.from = source::slot, .index = add_operand(given.source, front::cheap), .image = image}};
    }
    if (given.role == use::local) return {{source::local, static_cast<int>(given.size)}};
    if (given.source && !is_host_number(kernel, index, given)) {
      return {{source::slot, add_operand(given.source, front::plain)}};
    }
    if (given.source && given.source->traced) {
      const dtype type = number_type(kernel, index, given.source->type);
      node_ptr number = make_cast(given.source, type);
      if (number->kind != node_kind::scalar || type == dtype::f16) {
        kernel.refuse(index, "cannot take this traced number; declare it as a pointer");
      }
      return {{source::scalar, add_operand(std::move(number), front::cheap), type}};
    }
    value_storage storage;
    const std::span<const std::byte> bytes = value_bytes(kernel, index, given, storage);
    return {{.from = source::constant, .bytes = {bytes.begin(), bytes.end()}}};
  }
};

}  // namespace

void record_launch(const std::shared_ptr<kernel_state>& kernel, const device_ptr& device,
                   const launch_range& range, std::span<const kernel_argument> arguments) {
  launch_parts parts;
  std::vector<pending_argument> pending;
  pending.reserve(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const kernel_argument& given = arguments[index];
    pending.push_back(
        parts.add(*kernel, index, given, image_of(*kernel, index, given, device->info())));
  }
  if (parts.results.empty()) {
    fail("kernel {}: inside compile or iterate, a launch needs an out or inout array",
         kernel->signature.name);
  }
  // The only traced operands may be numbers, which have no device.
  parts.add_operand(make_scalar(0, device), front::cheap);

  const auto [first, first_image] = parts.results.front();
  const node_ptr anchor = stored_in(
      first_image,
      make_anchor(std::make_shared<launch_skeleton>(kernel, range, std::move(parts.terms),
                                                    std::move(pending)),
                  std::move(parts.operands), written_type(*first), written_shape(*first)));
  for (int index = 0; const auto& [result, image] : parts.results) {
    *result->target = expr(
        index == 0 ? anchor : stored_in(image, make_result(anchor, index, written_shape(*result))));
    ++index;
  }
}

}  // namespace claret::detail
