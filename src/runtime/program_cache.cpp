#include "runtime/program_cache.hpp"

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

std::string build_log(cl_program program, cl_device_id device) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  std::erase(log, '\0');
  return log;
}

// Empty if the driver keeps no binary.
std::string binary_of(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* target = binary.data();
  const cl_int status = clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target,
                                         static_cast<void*>(&target), nullptr);
  return status == CL_SUCCESS ? binary : "";
}

}  // namespace

program_cache::program_cache(cl_context context, cl_device_id device, const device_info& info)
    : context_(context),
      device_(device),
      toolchain_(fmt::format("claret {}\n{}\n{}\n{}\n{}", CLARET_VERSION, info.platform, info.name,
                             info.opencl_version, info.driver_version)) {}

program_ptr program_cache::get(const program_source& source) {
  const digest key = digest_of(toolchain_ + '\0' + source.options + '\0' + source.text);
  return memory_.get(key, [&] {
    owned_program program = load(key, source);
    return program_ptr(program ? std::move(program) : build(key, source));
  });
}

owned_program program_cache::load(const digest& key, const program_source& source) const {
  const std::optional<std::string> binary = disk_.load(key);
  if (!binary) return nullptr;
  const std::size_t size = binary->size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary->data());
  owned_program program(
      clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, nullptr));
  const bool usable = program && clBuildProgram(program.get(), 1, &device_, source.options.c_str(),
                                                nullptr, nullptr) == CL_SUCCESS;
  return usable ? std::move(program) : nullptr;
}

owned_program program_cache::build(const digest& key, const program_source& source) {
  cl_int status = CL_SUCCESS;
  const char* text = source.text.c_str();
  owned_program program(clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
  check(status, "create a program");
  ++builds_;
  status = clBuildProgram(program.get(), 1, &device_, source.options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail<build_error>("a kernel does not build:\n{}", build_log(program.get(), device_));
  }
  check(status, "build a program");
  if (disk_.enabled()) {
    if (const std::string binary = binary_of(program.get()); !binary.empty()) {
      disk_.store(key, binary);
    }
  }
  return program;
}

}  // namespace claret::detail
