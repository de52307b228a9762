#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/opencl.hpp"

namespace claret::detail {

class trace_file;

/// One device's track in the `CLARET_TRACE` file, which is in the Trace Event format.
class timeline {
 public:
  static bool requested();

  explicit timeline(const std::string& device_name);

  void record(std::string kernel_name, owned_event event);

  /// Writes out the kernels that have finished. The file is valid JSON afterwards.
  void flush();

 private:
  struct launch {
    std::string name;
    owned_event event;
    double enqueued_us;
  };

  struct moment {
    cl_ulong device_ns;
    double host_us;
  };

  trace_file& file_;
  int track_;
  std::mutex mutex_;
  std::deque<launch> pending_;
  std::optional<moment> origin_;  // Lines the device's clock up with the host's.
};

}  // namespace claret::detail
