#include "runtime/device_state.hpp"

#include <utility>
#include <vector>

#include "runtime/environment.hpp"
#include "runtime/fail.hpp"
#include "runtime/program_cache.hpp"
#include "runtime/staging.hpp"
#include "runtime/timeline.hpp"

namespace claret::detail {
namespace {

// Drivers keep a record of each waiting launch, so the host may run only so far ahead.
constexpr std::int64_t launches_per_checkpoint = 4096;

// A driver's threads crash if they still work while its static objects are destroyed. Thread-local
// objects are destroyed before any static one, so this finishes the queues in time.
struct exit_guard {
  std::vector<std::weak_ptr<device_state>> devices;

  exit_guard() = default;
  exit_guard(const exit_guard&) = delete;
  exit_guard& operator=(const exit_guard&) = delete;
  ~exit_guard() {
    for (const auto& weak : devices) {
      if (const device_ptr device = weak.lock()) device->drain();
    }
  }
};

}  // namespace

device_ptr device_state::create(owned_context context, cl_device_id id, owned_queue queue,
                                device_info info) {
  device_ptr device(new device_state(std::move(context), id, std::move(queue), std::move(info)));
  thread_local exit_guard guard;
  std::erase_if(guard.devices, [](const auto& weak) { return weak.expired(); });
  guard.devices.push_back(device);
  return device;
}

device_state::device_state(owned_context context, cl_device_id id, owned_queue queue,
                           device_info info)
    : context_(std::move(context)),
      id_(id),
      queue_(std::move(queue)),
      info_(std::move(info)),
      pool_(std::make_shared<memory_pool>(context_.get(), queue_, info_)),
      programs_(std::make_unique<program_cache>(context_.get(), id_, info_)),
      timeline_(timeline::requested() ? std::make_unique<timeline>(info_.name) : nullptr),
      fusion_(environment("CLARET_FUSION") != "0") {}

device_state::~device_state() { drain(); }

program_cache& device_state::programs() { return *programs_; }

counters device_state::counters() const {
  return {launches_, programs_->builds(), waits_, pool_->allocations()};
}

staging_area& device_state::staging() {
  const std::scoped_lock lock(mutex_);
  if (!staging_) staging_ = std::make_unique<staging_area>(context(), queue());
  return *staging_;
}

void device_state::upload(const buffer& target, std::size_t offset,
                          std::span<const std::byte> source) {
  if (info_.shares_host_memory && source.size() > staging_ring::chunk_bytes) {
    check(queue().call(clEnqueueWriteBuffer, target.handle(), CL_TRUE, offset, source.size(),
                       source.data(), 0, nullptr, nullptr),
          "write to the device");
  } else {
    staging().upload(target.handle(), offset, source);
  }
}

void device_state::download(const buffer& source, std::size_t offset, std::span<std::byte> target) {
  if (!info_.shares_host_memory && target.size() > staging_ring::chunk_bytes) {
    staging().download(source.handle(), offset, target);
  } else if (!target.empty()) {
    check(queue().call(clEnqueueReadBuffer, source.handle(), CL_TRUE, offset, target.size(),
                       target.data(), 0, nullptr, nullptr),
          "read from the device");
  }
  after_wait();
}

owned_event device_state::download_later(const buffer& source, std::size_t offset,
                                         std::span<std::byte> target) const {
  cl_event event = nullptr;
  check(queue().call(clEnqueueReadBuffer, source.handle(), CL_FALSE, offset, target.size(),
                     target.data(), 0, nullptr, &event),
        "read from the device");
  return owned_event(event);
}

void device_state::launch(cl_kernel kernel, const launch_range& range, const std::string& name) {
  cl_event event = nullptr;
  const cl_int status = queue().call(
      clEnqueueNDRangeKernel, kernel, range.dimensions, range.offset.data(), range.global.data(),
      range.local[0] == 0 ? nullptr : range.local.data(), 0, nullptr, timeline_ ? &event : nullptr);
  if (status != CL_SUCCESS) throw_status(status, "launch " + name);
  if (timeline_) timeline_->record(name, owned_event(event));
  if (++launches_ % launches_per_checkpoint == 0) limit_queue_depth();
}

void device_state::limit_queue_depth() {
  cl_event marker = nullptr;
  check(queue().call(clEnqueueMarkerWithWaitList, 0, nullptr, &marker), "mark the queue");
  owned_event previous(marker);
  {
    const std::scoped_lock lock(mutex_);
    std::swap(previous, checkpoint_);
  }
  if (previous) wait_for(previous);
  if (timeline_) timeline_->flush();
}

void device_state::wait() {
  check(queue().call(clFinish), "finish the queued work");
  after_wait();
}

void device_state::wait(const owned_event& event) {
  check(queue().call(clFlush), "start the queued work");
  wait_for(event);
  after_wait();
}

void device_state::after_wait() {
  ++waits_;
  if (timeline_) timeline_->flush();
  if (!may_have_fault_.exchange(false)) return;

  index_fault fault;
  check(queue().call(clEnqueueReadBuffer, fault_buffer(), CL_TRUE, 0, sizeof fault, &fault, 0,
                     nullptr, nullptr),
        "read from the device");
  if (fault.raised == 0) return;
  clear_fault();
  fail("index {} is out of range for an axis of size {}", fault.index, fault.extent);
}

cl_mem device_state::fault_buffer() {
  const std::scoped_lock lock(mutex_);
  if (!fault_) {
    cl_int status = CL_SUCCESS;
    index_fault none;
    fault_.reset(clCreateBuffer(context(), CL_MEM_COPY_HOST_PTR, sizeof none, &none, &status));
    check(status, "create a buffer");
  }
  return fault_.get();
}

void device_state::clear_fault() {
  const index_fault none;
  check(queue().call(clEnqueueWriteBuffer, fault_buffer(), CL_TRUE, 0, sizeof none, &none, 0,
                     nullptr, nullptr),
        "write to the device");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON library checks the type before it indexes.
void device_state::drain() noexcept {
  queue().call(clFinish);
  if (timeline_) timeline_->flush();
}

}  // namespace claret::detail
