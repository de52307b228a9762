#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "claret/device.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/lru_cache.hpp"
#include "runtime/opencl.hpp"

namespace claret::detail {

struct program_source {
  std::string text;
  std::string options;
};

using program_ptr = std::shared_ptr<std::remove_pointer_t<cl_program>>;

/// One device's built programs: in memory, then on disk, then from the compiler.
class program_cache {
 public:
  program_cache(cl_context context, cl_device_id device, const device_info& info);

  /// Throws `build_error` if the source does not build.
  program_ptr get(const program_source& source);
  std::int64_t builds() const { return builds_; }

 private:
  owned_program load(const digest& key, const program_source& source) const;
  owned_program build(const digest& key, const program_source& source);

  cl_context context_;
  cl_device_id device_;
  std::string toolchain_;  // Everything besides the source that a binary depends on.
  disk_cache disk_{disk_cache::default_folder()};
  lru_cache<program_ptr::element_type, 2048> memory_;
  std::atomic<std::int64_t> builds_ = 0;
};

}  // namespace claret::detail
