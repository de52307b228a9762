#pragma once

#include <mutex>
#include <utility>

#include "runtime/opencl.hpp"

namespace claret::detail {

/// An in-order queue that takes one call at a time. OpenCL allows calls from several threads at
/// once, but NVIDIA's driver crashes on them.
class command_queue {
 public:
  explicit command_queue(owned_queue queue) : queue_(std::move(queue)) {}

  /// Calls an OpenCL function whose first parameter is the queue.
  template <class Function, class... Arguments>
  auto call(Function* function, Arguments... arguments) const {
    const std::scoped_lock lock(mutex_);
    return function(queue_.get(), arguments...);
  }

  cl_command_queue handle() const { return queue_.get(); }

 private:
  owned_queue queue_;
  mutable std::mutex mutex_;
};

}  // namespace claret::detail
