#include "runtime/program_cache.hpp"

#include "runtime/fail.hpp"
#include "runtime/kernel_signature.hpp"

namespace claret::detail {
namespace {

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

std::string options_of(const program_source& source) {
  return source.with_signatures ? source.options + " -cl-kernel-arg-info" : source.options;
}

}  // namespace

program_cache::program_cache(cl_context context, cl_device_id device, const device_info& info)
    : context_(context),
      device_(device),
      toolchain_(fmt::format("claret {} with signatures\n{}\n{}\n{}\n{}", CLARET_VERSION,
                             info.platform, info.name, info.opencl_version, info.driver_version)) {}

program_ptr program_cache::get(const program_source& source) {
  const digest key = digest_of(toolchain_ + '\0' + options_of(source) + '\0' + source.text);
  return memory_.get(key, [&] {
    const program_ptr loaded = load(key, source);
    return loaded ? loaded : build(key, source);
  });
}

// An entry on disk is the signatures, a zero byte, and the driver's binary.
program_ptr program_cache::load(const digest& key, const program_source& source) const {
  const std::optional<std::string> entry = disk_.load(key);
  if (!entry) return nullptr;
  const std::string_view signatures = entry->c_str();
  if (signatures.size() == entry->size()) return nullptr;
  const std::size_t size = entry->size() - signatures.size() - 1;
  const auto* bytes = reinterpret_cast<const unsigned char*>(entry->data() + signatures.size() + 1);
  owned_program program(
      clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, nullptr));
  if (!program || clBuildProgram(program.get(), 1, &device_, source.options.c_str(), nullptr,
                                 nullptr) != CL_SUCCESS) {
    return nullptr;
  }
  return std::make_shared<built_program>(
      built_program{std::move(program), key, signatures_from_text(signatures)});
}

program_ptr program_cache::build(const digest& key, const program_source& source) {
  cl_int status = CL_SUCCESS;
  const char* text = source.text.c_str();
  owned_program program(clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
  check(status, "create a program");
  ++builds_;
  cl_program handle = program.get();
  status = clBuildProgram(handle, 1, &device_, options_of(source).c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw build_error(
        {.log = queried_text(clGetProgramBuildInfo, handle, device_, CL_PROGRAM_BUILD_LOG),
         .source = source.text,
         .options = source.options});
  }
  check(status, "build a program");
  auto built = std::make_shared<built_program>(built_program{std::move(program), key});
  if (source.with_signatures) built->signatures = signatures_of(handle);
  if (disk_.enabled()) {
    if (const std::string binary = binary_of(handle); !binary.empty()) {
      disk_.store(key, to_text(built->signatures) + '\0' + binary);
    }
  }
  return built;
}

}  // namespace claret::detail

claret::build_error::build_error(build_report report)
    : error("a kernel does not build:\n" + report.log),
      report_(std::make_shared<build_report>(std::move(report))) {}
