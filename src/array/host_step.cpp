#include "claret/host_step.hpp"

#include <atomic>
#include <optional>
#include <vector>

#include "array/tracing.hpp"
#include "claret/eval.hpp"
#include "codegen/stage.hpp"
#include "runtime/fail.hpp"
#include "runtime/staging.hpp"

// A call is two anchors: one starts the download, and one waits for it, runs the function and
// uploads the result. What is planned between them overlaps with the function. The first result of
// each is a token without contents, which only fixes their order.
namespace claret {
namespace detail {

class host_step_state {
 public:
  host_step_state(host_step::function work, device_ptr device)
      : work_(std::move(work)), device_(std::move(device)) {}

  const device_ptr& device() const { return device_; }
  std::int64_t identity() const { return identity_; }

  void download(const buffer& source, std::size_t bytes) {
    values_ = {};
    if (bytes == 0) return;
    if (!inbox_ || inbox_->bytes().size() < bytes)
      inbox_.emplace(device_->context(), device_->queue(), bytes);
    values_ = inbox_->bytes().first(bytes);
    arrival_ = device_->download_later(source, 0, values_);
  }

  void run(dtype type, const buffer& target, std::size_t bytes) {
    // Even if there is nothing to wait for, the device is to work while the host does.
    check(device_->queue().call(clFlush), "start the queued work");
    if (const owned_event pending = std::move(arrival_)) device_->wait(pending);
    result_.resize(bytes);
    work_(type, values_, result_);
    device_->upload(target, 0, result_);
  }

 private:
  static inline std::atomic<std::int64_t> made = 0;

  std::int64_t identity_ = made++;
  host_step::function work_;
  device_ptr device_;
  std::optional<pinned_memory> inbox_;
  std::span<std::byte> values_;
  owned_event arrival_;
  std::vector<std::byte> result_;
};

namespace {

class host_skeleton : public skeleton {
 public:
  explicit host_skeleton(std::shared_ptr<host_step_state> state) : state_(std::move(state)) {}

  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.push_back(state_->identity());
  }

 protected:
  // A cached plan must not own the device. It runs only while a graph with this skeleton lives.
  host_step_state* state() const { return state_.get(); }

  void add_step(stage& out, int slot, std::function<void(const buffer&)> action) const {
    out.add({.name = std::string(name()),
             .source = {"// On the host.\n", ""},
             .range = {},
             .arguments = {{argument::source::slot, slot}},
             .on_host = std::move(action)});
  }

 private:
  std::shared_ptr<host_step_state> state_;
};

class download_skeleton final : public host_skeleton {
 public:
  enum operand : std::uint8_t { token, values };
  using host_skeleton::host_skeleton;

  std::string_view name() const override { return "download"; }
  contract terms() const override { return {.operands = {front::cheap, front::plain}}; }

  void emit(stage& out) const override {
    add_step(out, out.slot_of(out.operand(values)),
             [state = state(), bytes = out.operand(values).bytes()](const buffer& source) {
               state->download(source, bytes);
             });
  }
};

// An operand after the token is handed on untouched, so that its readers come after the function.
class function_skeleton final : public host_skeleton {
 public:
  function_skeleton(std::shared_ptr<host_step_state> state, result_spec result,
                    const node_ptr& meanwhile)
      : host_skeleton(std::move(state)),
        terms_{.operands = {front::cheap}, .extra_results = {result}} {
    if (!meanwhile) return;
    terms_.operands.push_back(front::plain);
    terms_.extra_results.push_back({meanwhile->type, meanwhile->size});
    terms_.overwrites = {-1, -1, 1};
  }

  std::string_view name() const override { return "host_step"; }
  contract terms() const override { return terms_; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    host_skeleton::add_to_key(key);
    key.push_back(terms_.extra_results.front().size);
  }

  void emit(stage& out) const override {
    add_step(out, out.result_slot(1),
             [state = state(), result = terms_.extra_results.front()](const buffer& target) {
               state->run(result.type, target, result.size * itemsize(result.type));
             });
  }

 private:
  contract terms_;
};

// The result, and after it `meanwhile` if that is not null.
std::vector<array> call(const std::shared_ptr<host_step_state>& state, const node_ptr& values,
                        const dims& shape, const node_ptr& meanwhile) {
  node_ptr& last = trace_scope::last_host_step();
  const auto download = std::make_shared<node>(*make_anchor(
      std::make_shared<download_skeleton>(state),
      {last ? last : make_scalar(false, state->device()), values}, dtype::boolean, {}));
  if (download->device != state->device())
    fail("host_step: it was made for another device than that of the steps before");
  // Even constant values are sent in each replay, since other processes may count on them.
  download->traced |= trace_scope::active();

  std::vector<node_ptr> operands{download};
  if (meanwhile) operands.push_back(meanwhile);
  const result_spec result{values->type, checked_size(shape)};
  const node_ptr token = make_anchor(std::make_shared<function_skeleton>(state, result, meanwhile),
                                     std::move(operands), dtype::boolean, {});
  if (trace_scope::active()) last = token;
  std::vector<expr> results{expr(make_result(token, 1, shape))};
  if (meanwhile) results.emplace_back(make_result(token, 2, meanwhile->shape));
  return eval(std::move(results));
}

}  // namespace
}  // namespace detail

host_step::host_step(function work, const device& home) {
  if (!work) detail::fail("host_step: the function is empty");
  state_ = std::make_shared<detail::host_step_state>(std::move(work), home.state());
}

expr host_step::operator()(const expr& values, const dims& shape) const {
  return detail::call(state_, values.node(), shape, nullptr).front();
}

std::pair<expr, expr> host_step::operator()(const expr& values, const dims& shape,
                                            const expr& meanwhile) const {
  const std::vector<array> both = detail::call(state_, values.node(), shape, meanwhile.node());
  return {both.front(), both.back()};
}

}  // namespace claret
