#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "claret/device.hpp"
#include "claret/kernel_info.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/lru_cache.hpp"
#include "runtime/opencl.hpp"

namespace claret::detail {

enum class program_format : std::uint8_t { opencl_c, spir, spirv };

struct program_source {
  std::string text;  ///< Or the bytes of a binary.
  std::string options;
  program_format format = program_format::opencl_c;
  bool with_signatures = false;
};

struct built_program {
  owned_program handle;
  digest key;
  std::vector<kernel_signature> signatures{};  ///< If the source asked for them.
};

using program_ptr = std::shared_ptr<const built_program>;

/// One device's built programs: in memory, then on disk, then from the compiler.
class program_cache {
 public:
  program_cache(cl_context context, cl_device_id device, const device_info& info);

  /// Throws `build_error` if the source does not build.
  program_ptr get(const program_source& source);
  std::int64_t builds() const { return builds_; }

 private:
  program_ptr load(const digest& key, const program_source& source) const;
  program_ptr build(const digest& key, const program_source& source);

  cl_context context_;
  cl_device_id device_;
  std::string toolchain_;  // Everything besides the source that a binary depends on.
  disk_cache disk_{disk_cache::default_folder()};
  lru_cache<const built_program, 2048> memory_;
  std::array<std::mutex, 256> turns_;  // Threads that want the same program wait for one build.
  std::atomic<std::int64_t> builds_ = 0;
};

}  // namespace claret::detail
