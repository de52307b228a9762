#include "claret/iterate.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "array/loop_memory.hpp"
#include "array/tracing.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/shape.hpp"
#include "plan/roots.hpp"
#include "runtime/fail.hpp"
#include "runtime/staging.hpp"

namespace claret::detail {
namespace {

using stop_test = std::function<expr(arrays)>;

// The status is the number of steps done, and once the loop has stopped, its complement.
expr status_after(const expr& steps, const stop_test& stop, arrays state) {
  const expr stops = stop(std::move(state));
  if (stops.size() != 1) {
    fail("iterate: stop must give one boolean, but gives the shape {}", to_string(stops.shape()));
  }
  return where(reshape(stops, {}), ~steps, steps);
}

arrays as_arrays(std::span<const node_ptr> nodes) {
  arrays result;
  result.reserve(nodes.size());
  for (const node_ptr& value : nodes) result.emplace_back(expr(value));
  return result;
}

struct traced_step : step_graph {
  traced_step(const arrays& start, const std::function<arrays(arrays)>& step,
              const stop_test& stop) {
    const device_ptr& device = start.front().node()->device;
    const auto add_placeholder = [&](dtype type, const dims& shape) {
      const node_ptr example = make_buffer(device, std::make_shared<buffer>(nullptr, 0, nullptr),
                                           type, layout::row_major(shape));
      placeholders.push_back(make_placeholder(*example, static_cast<int>(placeholders.size())));
    };
    for (const array& field : start) add_placeholder(field.dtype(), field.shape());
    const trace_scope tracing;
    arrays next = step(as_arrays(placeholders));
    if (next.size() != start.size())
      fail("iterate: the step turns {} arrays into {}", start.size(), next.size());
    add_placeholder(dtype::i64, {});
    next.emplace_back(status_after(expr(placeholders.back()) + 1, stop, next));
    if (const node_ptr& token = trace_scope::last_host_step())
      next.back() = where(expr(token), next.back(), next.back());
    for (int field = 0; field < std::ssize(next); ++field) add_output(field, next[field].node());
  }

  void add_output(int field, node_ptr value) {
    const node& before = *placeholders[field];
    if (value.get() == &before) return;
    if (value->shape != before.shape || value->type != before.type ||
        value->device != before.device) {
      fail(
          "iterate: the step must keep the form of array {} of the state, but turns {} {} into {} "
          "{}{}",
          field, name_of(before.type), to_string(before.shape), name_of(value->type),
          to_string(value->shape), value->device == before.device ? "" : " on another device");
    }
    if (&plain_source(*value) != value.get()) value = value->inputs.front();
    if (is_leaf(*value) || value->image || std::ranges::contains(outputs, value))
      value = make_copy(std::move(value));
    outputs.push_back(std::move(value));
    fields.push_back(field);
  }
};

// Pinned memory for the status, which arrives there in a third of the time. It is slow to get, so
// a device keeps what its loops have used.
class mailbox_pool {
 public:
  using lease = std::shared_ptr<pinned_memory>;

  lease take(const device_state& device) {
    const std::scoped_lock lock(mutex_);
    const auto idle = std::ranges::find(all_, 1, &lease::use_count);
    if (idle != all_.end()) return *idle;
    return all_.emplace_back(
        std::make_shared<pinned_memory>(device.context(), device.queue(), sizeof(std::int64_t)));
  }

 private:
  std::mutex mutex_;
  std::vector<lease> all_;
};

class loop {
 public:
  loop(device_state& device, loop_memory& memory) : device_(device), memory_(memory) {}

  // Returns the last status.
  std::int64_t run(const iterate_options& options) {
    // A kernel that cannot see the status must not run once the loop has stopped.
    const bool may_overrun = std::ranges::all_of(memory_.step_plan().steps(), &step::guarded);
    // Looking costs about as much as half a surplus step, and half a batch is surplus on average.
    constexpr std::int64_t least = 8;
    constexpr std::int64_t lookahead = 1;
    for (std::int64_t checkpoint = may_overrun ? least : 0;;) {
      checkpoint = std::min(checkpoint, options.max_steps);
      advance_to(checkpoint);
      const std::int64_t status =
          read_status(std::min(checkpoint + (may_overrun ? lookahead : 0), options.max_steps));
      if (status < 0 || checkpoint == options.max_steps) return status;
      if (options.on_progress) options.on_progress(status);
      checkpoint += may_overrun ? std::clamp<std::int64_t>(checkpoint / 6, least, 64) : 1;
    }
  }

 private:
  void advance_to(std::int64_t steps) {
    for (; enqueued_ < steps; ++enqueued_) memory_.enqueue_step(enqueued_);
  }

  // The status after the steps so far. Those up to `busy_until` keep the device busy meanwhile.
  std::int64_t read_status(std::int64_t busy_until) {
    const auto& [storage, offset] = memory_.status(enqueued_);
    const owned_event read = device_.download_later(*storage, offset, mailbox_->bytes());
    advance_to(busy_until);
    device_.wait(read);
    std::int64_t status = 0;
    std::memcpy(&status, mailbox_->bytes().data(), sizeof status);
    return status;
  }

  device_state& device_;
  loop_memory& memory_;
  mailbox_pool::lease mailbox_ = device_.cache<mailbox_pool>().take(device_);
  std::int64_t enqueued_ = 0;
};

// The start in buffers that the loop may write, followed by the first status.
arrays own_state(arrays start, const traced_step& traced, const stop_test& stop) {
  std::vector<expr> wanted;
  for (int field = 0; field < std::ssize(start); ++field) {
    const node_ptr& value = start[field].node();
    const bool is_written = std::ranges::contains(traced.fields, field);
    const bool is_shared =
        value.use_count() > 1 || value->storage.use_count() > 1 || value->storage->is_adopted();
    wanted.push_back(value->is_plain_buffer() && !(is_written && is_shared) ? expr(value)
                                                                            : copy(expr(value)));
  }
  const expr no_steps = zeros({}, dtype::i64, start.front().device());
  wanted.push_back(status_after(no_steps, stop, std::move(start)));
  return eval(std::move(wanted));
}

}  // namespace

iterated<arrays> run_loop(arrays start, const std::function<arrays(arrays)>& step,
                          const stop_test& stop, const iterate_options& options) {
  if (trace_scope::active()) fail("iterate cannot run inside compile or another iterate");
  if (start.empty()) fail("iterate: the state has no arrays");
  if (options.max_steps < 0)
    fail("iterate: max_steps is {}, and cannot be negative", options.max_steps);

  const traced_step traced(start, step, stop);
  const arrays state = own_state(std::move(start), traced, stop);
  loop_memory memory(traced, state, options.max_steps);
  const std::int64_t status = loop(*state.front().node()->device, memory).run(options);

  iterated<arrays> end{{}, status < 0 ? ~status : status, status < 0};
  for (int field = 0; field + 1 < std::ssize(state); ++field) {
    const node& form = *state[field].node();
    end.emplace_back(
        expr(make_buffer(form.device, memory.final_storage(field, end.steps), form.type, form)));
  }
  return end;
}

}  // namespace claret::detail
