#include <algorithm>
#include <set>

#include "claret/array.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "plan/map.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

struct selection {
  std::int64_t start;
  std::int64_t count;
};

selection resolve(const slice& range, std::int64_t extent) {
  if (range.step == 0) fail("a slice cannot have a step of 0");
  const bool forward = range.step > 0;
  const std::int64_t least = forward ? 0 : -1;
  const std::int64_t most = forward ? extent : extent - 1;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
    return given ? std::clamp(*given < 0 ? *given + extent : *given, least, most) : otherwise;
  };
  const std::int64_t start = bound(range.start, forward ? least : most);
  const std::int64_t distance = bound(range.stop, forward ? most : least) - start;
  if (distance == 0 || (distance > 0) != forward) return {0, 0};
  return {start, ((distance - (forward ? 1 : -1)) / range.step) + 1};
}

layout select(const layout& whole, const std::vector<subscript>& subscripts) {
  if (std::ssize(subscripts) > whole.shape.size()) {
    fail("{} subscripts are too many for the shape {}", subscripts.size(), to_string(whole.shape));
  }
  static const subscript whole_axis = slice{};
  layout part{{}, {}, whole.offset};
  for (int axis = 0; axis < whole.shape.size(); ++axis) {
    const std::int64_t extent = whole.shape[axis];
    const subscript& chosen = axis < std::ssize(subscripts) ? subscripts[axis] : whole_axis;
    if (const auto* const index = std::get_if<std::int64_t>(&chosen.choice)) {
      if (*index < -extent || *index >= extent) {
        fail("index {} is out of range for axis {} of the shape {}", *index, axis,
             to_string(whole.shape));
      }
      part.offset += (*index < 0 ? *index + extent : *index) * whole.strides[axis];
      continue;
    }
    const auto& range = std::get<slice>(chosen.choice);
    const auto [start, count] = resolve(range, extent);
    part.offset += start * whole.strides[axis];
    part.shape.push_back(count);
    part.strides.push_back(whole.strides[axis] * (count > 1 ? range.step : 1));
  }
  return part;
}

// Its first operand, with the elements at `target` replaced by those of the second.
class slice_update final : public skeleton {
 public:
  explicit slice_update(const layout& target) : target_(target) {}

  std::string_view name() const override { return "update"; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), target_.strides.begin(), target_.strides.end());
    key.push_back(target_.offset);
  }

  contract terms() const override {
    return {.operands = {front::plain, front::anything}, .overwrites = {0}};
  }

  void emit(stage& out) const override {
    const node& values = out.operand(1);
    emit_visits(out, "update", values.size,
                [&](kernel_writer& kernel, std::string_view name, const hook_form& form) {
                  kernel.hook(name, form, {}, [&](scope& body, const position& at) {
                    const value lanes = body.evaluate_lanes(values, at);
                    body.store(out.result_slot(), lanes, body.indices().through(target_, at));
                    return std::nullopt;
                  });
                });
  }

 private:
  layout target_;
};

// Whether the kernel that computes `value` would itself read `base`.
bool reads_directly(const node& value, const node& base) {
  std::vector<const node*> pending{&value};
  std::set<const node*> seen;
  while (!pending.empty()) {
    const node& next = *pending.back();
    pending.pop_back();
    if (&next == &base || (next.storage && next.storage == base.storage)) return true;
    if (next.kind >= node_kind::partials || !seen.insert(&next).second) continue;
    for (const node_ptr& input : next.inputs) pending.push_back(input.get());
  }
  return false;
}

node_ptr make_update(const node_ptr& base, const layout& target, expr values) {
  while (values.ndim() > target.shape.size() && values.shape()[0] == 1) values = values(0);
  if (broadcast_shapes("set", values.shape(), target.shape) != target.shape) {
    fail("set: the shape {} does not broadcast to {}", to_string(values.shape()),
         to_string(target.shape));
  }
  if (target.shape.product() == 0) return base;
  node_ptr source = make_cast(std::move(values).node(), base->type);
  // Setting the new values aside costs less than the copy of the whole array that it saves.
  if (reads_directly(*source, *base)) source = make_barrier(std::move(source));
  return make_anchor(std::make_shared<slice_update>(target),
                     {base, make_broadcast(std::move(source), target.shape)}, base->type,
                     base->shape);
}

}  // namespace
}  // namespace detail

expr expr::at(const std::vector<subscript>& subscripts) const {
  return expr(with_layout(node(), detail::select(layout_of(*node()), subscripts)));
}

void array::set(const std::vector<subscript>& subscripts, expr value) {
  const detail::layout target = detail::select(detail::layout::row_major(shape()), subscripts);
  expr updated(detail::make_update(node(), target, std::move(value)));
  *this = std::move(updated);
}

}  // namespace claret
