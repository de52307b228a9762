#pragma once

#include <string_view>

#include "runtime/program_cache.hpp"

namespace claret::detail {

/// By the magic number. Whatever has none counts as OpenCL C.
program_format format_of(std::string_view bytes);

/// A program, not yet built, from SPIR or SPIR-V. If the device cannot load it, throws a
/// `device_error` that says what it can load.
owned_program create_from_portable_binary(cl_context context, cl_device_id device,
                                          const program_source& source);

}  // namespace claret::detail
