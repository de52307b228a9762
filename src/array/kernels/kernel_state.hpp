#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claret/kernel.hpp"
#include "codegen/function_library.hpp"
#include "runtime/fail.hpp"
#include "runtime/program_cache.hpp"

namespace claret::detail {

/// A built-in scalar or vector type of OpenCL C.
struct builtin_type {
  dtype element;
  int lanes = 1;
};

std::optional<builtin_type> parse_builtin_type(std::string_view name);

/// Everything behind a `kernel`, except its device: a device's caches can hold it.
struct kernel_state {
  kernel_state(cl_device_id device, program_ptr built, std::string_view name);

  program_ptr program;
  const kernel_signature& signature;
  std::vector<std::optional<builtin_type>> types;  ///< For each parameter; none for other types.
  bool guarded;                                    ///< Its last parameter is `LOOP_STATUS`.
  owned_kernel handle;
  kernel_limits limits;
  std::mutex mutex;  ///< A kernel object holds the arguments of one launch at a time.

  /// The number of arguments that the caller gives.
  std::size_t arity() const { return types.size() - (guarded ? 1 : 0); }

  /// Throws an `input_error` that names parameter `index` and ends with `reason`.
  [[noreturn]] void refuse(std::size_t index, std::string_view reason) const;
};

}  // namespace claret::detail
