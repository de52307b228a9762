#include "stress/device_memory.hpp"

#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <memory>

namespace {

std::atomic<std::int64_t> held = 0;

template <class Function, class... Arguments>
cl_mem create_counted(const char* name, Arguments... arguments) {
  cl_mem memory = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name))(arguments...);
  if (memory == nullptr) return memory;
  auto size = std::make_unique<std::size_t>();
  clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof *size, size.get(), nullptr);
  held += static_cast<std::int64_t>(*size);
  const auto forget = [](cl_mem, void* data) {
    held -=
        static_cast<std::int64_t>(*std::unique_ptr<std::size_t>(static_cast<std::size_t*>(data)));
  };
  clSetMemObjectDestructorCallback(memory, forget, size.release());
  return memory;
}

}  // namespace

std::int64_t support::device_bytes() { return held; }

// The dynamic linker prefers these to the OpenCL loader's.
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                      cl_int* status) {
  return create_counted<decltype(clCreateBuffer)>("clCreateBuffer", context, flags, size, host,
                                                  status);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host, cl_int* status) {
  return create_counted<decltype(clCreateImage)>("clCreateImage", context, flags, format,
                                                 description, host, status);
}
