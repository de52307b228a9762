#include "runtime/staging.hpp"

#include <algorithm>
#include <future>
#include <vector>

namespace claret::detail {

pinned_memory::pinned_memory(cl_context context, const command_queue& queue, std::size_t bytes)
    : queue_(queue) {
  cl_int status = CL_SUCCESS;
  memory_.reset(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status));
  check(status, "allocate pinned memory");
  void* mapped = queue.call(clEnqueueMapBuffer, memory_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                            0, bytes, 0, nullptr, nullptr, &status);
  check(status, "map pinned memory");
  bytes_ = {static_cast<std::byte*>(mapped), bytes};
}

pinned_memory::~pinned_memory() {
  queue_.call(clEnqueueUnmapMemObject, memory_.get(), bytes_.data(), 0, nullptr, nullptr);
  queue_.call(clFinish);
}

void staging_ring::upload(cl_mem target, std::size_t offset, std::span<const std::byte> source) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t done = 0; done < source.size(); done += chunk_bytes) {
    const std::span staged = reserve(std::min(chunk_bytes, source.size() - done));
    std::ranges::copy(source.subspan(done, staged.size()), staged.begin());
    cl_event event = nullptr;
    check(queue_.call(clEnqueueWriteBuffer, target, CL_FALSE, offset + done, staged.size(),
                      staged.data(), 0, nullptr, &event),
          "write to the device");
    in_flight_.push_back({staged, nullptr, owned_event(event)});
    queue_.call(clFlush);
  }
}

void staging_ring::download(cl_mem source, std::size_t offset, std::span<std::byte> target) {
  const std::scoped_lock lock(mutex_);
  try {
    for (std::size_t done = 0; done < target.size(); done += chunk_bytes) {
      const std::span staged = reserve(std::min(chunk_bytes, target.size() - done));
      cl_event event = nullptr;
      check(queue_.call(clEnqueueReadBuffer, source, CL_FALSE, offset + done, staged.size(),
                        staged.data(), 0, nullptr, &event),
            "read from the device");
      in_flight_.push_back({staged, &target[done], owned_event(event)});
      queue_.call(clFlush);
    }
    while (!in_flight_.empty()) retire_oldest();
  } catch (...) {
    in_flight_.clear();  // They point into `target`, which the caller may now free.
    throw;
  }
}

std::span<std::byte> staging_ring::reserve(std::size_t bytes) {
  constexpr std::size_t alignment = 1024;  // Also bounds the number of transfers in flight.
  if (head_ + bytes > memory_.bytes().size()) head_ = 0;
  const std::span wanted = memory_.bytes().subspan(head_, bytes);
  const auto overlaps = [&](const transfer& other) {
    return other.staged.data() < wanted.data() + bytes &&
           wanted.data() < other.staged.data() + other.staged.size();
  };
  while (std::ranges::any_of(in_flight_, overlaps)) retire_oldest();
  head_ += (bytes + alignment - 1) / alignment * alignment;
  return wanted;
}

void staging_ring::retire_oldest() {
  const transfer oldest = std::move(in_flight_.front());
  in_flight_.pop_front();
  wait_for(oldest.done);
  if (oldest.destination != nullptr) std::ranges::copy(oldest.staged, oldest.destination);
}

void staging_area::upload(cl_mem target, std::size_t offset, std::span<const std::byte> source) {
  move_in_parts(source.size(), [&](staging_ring& via, std::size_t start, std::size_t bytes) {
    via.upload(target, offset + start, source.subspan(start, bytes));
  });
}

void staging_area::download(cl_mem source, std::size_t offset, std::span<std::byte> target) {
  move_in_parts(target.size(), [&](staging_ring& via, std::size_t start, std::size_t bytes) {
    via.download(source, offset + start, target.subspan(start, bytes));
  });
}

void staging_area::move_in_parts(std::size_t bytes, const part_mover& move_part) {
  constexpr std::size_t least_chunks = 4;  // Fewer are not worth starting a thread for.
  constexpr std::size_t most_parts = 4;
  const std::size_t chunks = bytes / staging_ring::chunk_bytes;
  const std::size_t parts = std::clamp<std::size_t>(chunks / least_chunks, 1, most_parts);
  const std::size_t share = chunks / parts * staging_ring::chunk_bytes;
  std::vector<std::future<void>> helpers;
  std::size_t start = 0;
  for (std::size_t part = 1; part < parts; ++part, start += share) {
    helpers.push_back(
        std::async(std::launch::async, move_part, std::ref(ring(part)), start, share));
  }
  move_part(ring(0), start, bytes - start);
  for (std::future<void>& helper : helpers) helper.get();
}

staging_ring& staging_area::ring(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  while (rings_.size() <= index) rings_.emplace_back(context_, queue_);
  return rings_[index];
}

}  // namespace claret::detail
