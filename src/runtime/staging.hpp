#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <span>

#include "runtime/command_queue.hpp"

namespace claret::detail {

/// Page-locked host memory, which a discrete GPU reads and writes at the speed of its bus.
class pinned_memory {
 public:
  pinned_memory(cl_context context, const command_queue& queue, std::size_t bytes);
  pinned_memory(const pinned_memory&) = delete;
  pinned_memory& operator=(const pinned_memory&) = delete;
  ~pinned_memory();

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  const command_queue& queue_;
  owned_memory memory_;
  std::span<std::byte> bytes_;
};

/// Moves data through a ring of pinned memory, copying one chunk while the last one travels.
class staging_ring {
 public:
  static constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

  staging_ring(cl_context context, const command_queue& queue)
      : queue_(queue), memory_(context, queue, 4 * chunk_bytes) {}

  /// Returns once `source` has been copied, which can be before it reaches the device.
  void upload(cl_mem target, std::size_t offset, std::span<const std::byte> source);
  void download(cl_mem source, std::size_t offset, std::span<std::byte> target);

 private:
  struct transfer {
    std::span<std::byte> staged;
    std::byte* destination;  // Null for an upload.
    owned_event done;
  };

  std::span<std::byte> reserve(std::size_t bytes);
  void retire_oldest();

  const command_queue& queue_;
  pinned_memory memory_;
  std::mutex mutex_;
  std::deque<transfer> in_flight_;
  std::size_t head_ = 0;
};

/// One core copies far slower than the bus, so a large transfer is shared among threads that each
/// have a ring.
class staging_area {
 public:
  staging_area(cl_context context, const command_queue& queue) : context_(context), queue_(queue) {}

  void upload(cl_mem target, std::size_t offset, std::span<const std::byte> source);
  void download(cl_mem source, std::size_t offset, std::span<std::byte> target);

 private:
  using part_mover = std::function<void(staging_ring&, std::size_t start, std::size_t bytes)>;

  void move_in_parts(std::size_t bytes, const part_mover& move_part);
  staging_ring& ring(std::size_t index);

  cl_context context_;
  const command_queue& queue_;
  std::mutex mutex_;
  std::deque<staging_ring> rings_;
};

}  // namespace claret::detail
