#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include "claret/array.hpp"

// For sharing OpenCL objects with other code. claret retains those that it adopts. Those that it
// hands out are valid while their device or array is, and an array's only until it is assigned.
namespace claret {

/// A device that works in the context and on the caller's `queue`, which must be in order.
device adopt_queue(cl_command_queue queue, const device_options& options = {});

/// A device that works in the caller's context, on a new queue.
device adopt_context(cl_context context, cl_device_id id, const device_options& options = {});

/// The row-major elements at the front of a buffer, without a copy. Assignments that keep the
/// array's shape and type, `set` and kernels all write to that buffer.
array adopt_buffer(cl_mem memory, const dims& shape, dtype type, const device& home);

/// The NCHW tensor in an RGBA image of float or half, as `to_image` lays it out, without a copy.
/// Kernels write to that image; an assignment lets go of it.
array adopt_image(cl_mem memory, const dims& shape, const device& home);

cl_context context_of(const device& home);
cl_device_id device_id_of(const device& home);
cl_command_queue queue_of(const device& home);

/// The buffer or image of an array, for reading. A view has none of its own: `copy` it first.
cl_mem memory_of(const array& values);

/// The same for writing. First gives the array row-major storage that no other array shares.
cl_mem writable_memory_of(array& values);

}  // namespace claret
