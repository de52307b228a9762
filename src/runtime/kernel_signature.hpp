#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claret/kernel_info.hpp"
#include "runtime/opencl.hpp"

namespace claret::detail {

/// The string that an OpenCL `get_info` function gives for `query`. Empty if it gives none.
template <class Function, class... Query>
std::string queried_text(Function get_info, Query... query) {
  std::size_t size = 0;
  if (get_info(query..., 0, nullptr, &size) != CL_SUCCESS) return "";
  std::string text(size, '\0');
  get_info(query..., size, text.data(), nullptr);
  std::erase(text, '\0');
  return text;
}

owned_kernel create_kernel(cl_program program, const std::string& name);

/// What the driver says of the kernels of a built program. A typedef is replaced by its type if
/// `source` gives it just one.
std::vector<kernel_signature> signatures_of(cl_program program, std::string_view source);

/// Drivers need not describe a program that they load from a binary, so the disk cache keeps the
/// signatures as text.
std::string to_text(const std::vector<kernel_signature>& signatures);
std::vector<kernel_signature> signatures_from_text(std::string_view text);

}  // namespace claret::detail
