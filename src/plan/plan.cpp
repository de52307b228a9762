#include "plan/plan.hpp"

#include <set>

#include "graph/number.hpp"
#include "runtime/kernel_signature.hpp"
#include "runtime/lru_cache.hpp"
#include "runtime/parallel_builds.hpp"
#include "runtime/stopwatch.hpp"

namespace claret::detail {
namespace {

using source = argument::source;
using plan_cache = lru_cache<plan, 1024>;

void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* bytes) {
  check(clSetKernelArg(kernel, index, size, bytes), "set a kernel's argument");
}

void set_memory(cl_kernel kernel, cl_uint index, cl_mem memory) {
  set_argument(kernel, index, sizeof(cl_mem), static_cast<const void*>(&memory));
}

owned_kernel make_kernel(const program_ptr& program, const step& launch) {
  owned_kernel kernel = create_kernel(program->handle.get(), launch.name);
  for (cl_uint index = 0; const argument& fixed : launch.arguments) {
    if (fixed.from == source::constant)
      set_argument(kernel.get(), index, fixed.bytes.size(), fixed.bytes.data());
    if (fixed.from == source::local) set_argument(kernel.get(), index, fixed.index, nullptr);
    ++index;
  }
  return kernel;
}

}  // namespace

plan::plan(lowered_graph lowered, std::size_t inputs)
    : lowered_(std::move(lowered)), prepared_(lowered_.steps.size()) {
  std::set<int> kept(lowered_.output_slots.begin(), lowered_.output_slots.end());
  for (std::size_t index = prepared_.size(); index-- > 0;) {
    for (const argument& used : lowered_.steps[index].arguments) {
      const bool is_ours = used.from == source::slot && std::cmp_greater_equal(used.index, inputs);
      if (is_ours && used.index != lowered_.arena && kept.insert(used.index).second)
        prepared_[index].releases.push_back(used.index);
    }
  }
}

frame plan::bind(std::span<const node* const> inputs) const {
  frame slots(lowered_.slots.size());
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    slots[index] = {inputs[index]->storage, inputs[index]->offset, inputs[index]->value};
  }
  return slots;
}

// All before the first launch, so that a kernel that does not build leaves every array as it was.
void plan::build(device_state& device) {
  std::vector<const program_source*> sources;
  for (const step& launch : lowered_.steps) {
    if (!launch.program && !launch.on_host) sources.push_back(&launch.source);
  }
  const std::vector<program_ptr> programs = programs_for(device, sources);
  auto next_program = programs.begin();
  for (std::size_t index = 0; index < prepared_.size(); ++index) {
    const step& launch = lowered_.steps[index];
    if (launch.on_host) continue;
    prepared_step& ready = prepared_[index];
    ready.program = launch.program ? launch.program : *next_program++;
    ready.kernel = make_kernel(ready.program, launch);
  }
  built_ = true;
}

void plan::provide(device_state& device, frame& slots, int slot, const image_shape& image) const {
  if (slots[slot].storage) return;
  const auto [type, size] = lowered_.slots[slot];
  slots[slot].storage = image ? device.allocate(image, type)
                              : device.allocate(size * static_cast<std::int64_t>(itemsize(type)));
}

void plan::launch(device_state& device, frame& slots, const step& next, cl_kernel kernel) const {
  bool can_fault = false;
  for (cl_uint index = 0; const argument& wanted : next.arguments) {
    if (wanted.from == source::slot) {
      provide(device, slots, wanted.index, wanted.image);
      if (next.on_host) return next.on_host(*slots[wanted.index].storage);
      set_memory(kernel, index, slots[wanted.index].storage->handle());
    } else if (wanted.from == source::offset) {
      set_argument(kernel, index, sizeof(std::int64_t), &slots[wanted.index].offset);
    } else if (wanted.from == source::scalar) {
      set_argument(kernel, index, itemsize(arithmetic_type(wanted.type)),
                   argument_bytes(slots[wanted.index].value, wanted.type).data());
    } else if (wanted.from == source::fault) {
      set_memory(kernel, index, device.fault_buffer());
      can_fault = true;
    }
    ++index;
  }
  device.launch(kernel, next.range, next.name);
  if (can_fault) device.expect_faults();
}

void plan::run(device_state& device, frame& slots) {
  const std::scoped_lock lock(mutex_);
  if (!built_) build(device);
  for (std::size_t index = 0; index < prepared_.size(); ++index) {
    launch(device, slots, lowered_.steps[index], prepared_[index].kernel.get());
    for (const int slot : prepared_[index].releases) slots[slot].storage.reset();
  }
  for (const int slot : lowered_.output_slots) provide(device, slots, slot);
}

std::vector<double> plan::time_steps(device_state& device, frame slots) {
  constexpr int repeats = 10;
  const std::scoped_lock lock(mutex_);
  if (!built_) build(device);
  std::vector<double> seconds;
  for (std::size_t index = 0; index < prepared_.size(); ++index) {
    const auto time_of = [&](int launches) {
      const stopwatch time;
      for (int count = 0; count < launches; ++count)
        launch(device, slots, lowered_.steps[index], prepared_[index].kernel.get());
      check(device.queue().call(clFinish), "wait for the device");
      return time.seconds();
    };
    time_of(1);
    seconds.push_back(time_of(repeats) / repeats);
    for (const int slot : prepared_[index].releases) slots[slot].storage.reset();
  }
  return seconds;
}

std::shared_ptr<plan> plan_for(device_state& device, traversal& graph,
                               std::span<const node_ptr> outputs, const plan_request& request) {
  std::vector<std::int64_t>& key = graph.key();
  const std::size_t graph_words = key.size();
  key.append_range(request.donors);
  key.insert(key.end(), {std::ssize(request.donors), request.status, device.fusion() ? 1 : 0});
  if (request.arena) {
    for (const node* input : graph.inputs()) key.push_back(input->traced ? 1 : 0);
  }
  const digest found_under = digest_of(key);
  key.resize(graph_words);
  return device.cache<plan_cache>().get(found_under, [&] {
    return std::make_shared<plan>(lower(device, graph, outputs, request), graph.inputs().size());
  });
}

}  // namespace claret::detail
