#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "claret/dims.hpp"

namespace claret {

enum class parameter_kind : std::uint8_t {
  unknown,  ///< The driver does not say, as some do not for binaries.
  value,
  global_pointer,
  constant_pointer,
  local_pointer,
  image
};

struct kernel_parameter {
  parameter_kind kind = parameter_kind::unknown;
  bool read_only = false;
  std::string type;  ///< For a pointer, that of its elements.
  std::string name;
};

struct kernel_signature {
  std::string name;
  std::vector<kernel_parameter> parameters;
};

/// What a kernel allows and needs on its device. Sizes of memory are in bytes.
struct kernel_limits {
  std::int64_t max_work_group_size = 0;
  std::int64_t preferred_group_multiple = 0;
  dims required_group_size;  ///< Empty without `reqd_work_group_size`.
  std::int64_t local_memory = 0;
  std::int64_t private_memory = 0;
};

/// These give the declaration in OpenCL C.
std::string to_string(const kernel_parameter& parameter);
std::string to_string(const kernel_signature& signature);

}  // namespace claret
