#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace claret::detail {

/// The name of an OpenCL status, such as "CL_OUT_OF_RESOURCES".
std::string status_name(cl_int status);

[[noreturn]] void throw_status(cl_int status, std::string_view action);

/// Throws unless `status` is success. `action` completes "OpenCL failed to ...".
inline void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS) throw_status(status, action);
}

template <auto Release>
struct releaser {
  void operator()(auto* object) const { Release(object); }
};

// Owning handles that cost their includers less than the Khronos C++ bindings would.
template <class Handle, auto Release>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser<Release>>;

using owned_context = owned<cl_context, clReleaseContext>;
using owned_queue = owned<cl_command_queue, clReleaseCommandQueue>;
using owned_memory = owned<cl_mem, clReleaseMemObject>;
using owned_program = owned<cl_program, clReleaseProgram>;
using owned_kernel = owned<cl_kernel, clReleaseKernel>;
using owned_event = owned<cl_event, clReleaseEvent>;

inline void wait_for(const owned_event& event) {
  cl_event handle = event.get();
  check(clWaitForEvents(1, &handle), "finish the queued work");
}

}  // namespace claret::detail
