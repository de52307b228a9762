#include "runtime/program_cache.hpp"

#include <functional>

#include "runtime/builtin_declarations.hpp"
#include "runtime/diagnosis.hpp"
#include "runtime/fail.hpp"
#include "runtime/kernel_signature.hpp"
#include "runtime/portable_binary.hpp"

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
  return source.options + (source.with_signatures ? " -cl-kernel-arg-info" : "") +
         (source.format == program_format::spir ? " -x spir -spir-std=1.2" : "");
}

owned_program create_from_text(cl_context context, const std::string& text) {
  cl_int status = CL_SUCCESS;
  const char* start = text.c_str();
  owned_program program(clCreateProgramWithSource(context, 1, &start, nullptr, &status));
  check(status, "create a program");
  return program;
}

// Processes that build the same source at once can collide in PoCL's own cache. Such a build fails
// without naming an error, and is tried again.
struct build_outcome {
  build_outcome(const std::function<owned_program()>& create, cl_device_id device,
                const std::string& options) {
    constexpr int most_tries = 4;
    for (int tries = 0; tries < most_tries && !log.contains("error"); ++tries) {
      program = create();
      status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
      if (status != CL_BUILD_PROGRAM_FAILURE) return;
      log = queried_text(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
    }
  }

  owned_program program;
  cl_int status = CL_SUCCESS;
  std::string log;
};

owned_program compile(cl_context context, cl_device_id device, const program_source& source) {
  const bool is_text = source.format == program_format::opencl_c;
  const auto create = [&] {
    return is_text ? create_from_text(context, source.text)
                   : create_from_portable_binary(context, device, source);
  };
  const std::string options = options_of(source);
  auto [program, status, log] = build_outcome(create, device, options);
  if (status == CL_INVALID_BUILD_OPTIONS) {
    fail("the OpenCL compiler refuses the options \"{}\"", source.options);
  }
  if (status == CL_BUILD_PROGRAM_FAILURE)
    throw build_error(diagnose(log, is_text ? source.text : "", options));
  check(status, "build a program");
  return std::move(program);
}

// PoCL's shortcut for claret's own kernels. Null where it does not apply or does not work.
owned_program compile_with_few_builtins(cl_context context, cl_device_id device,
                                        const program_source& source) {
  // PoCL prints a line for each failure, so there is no second try.
  static std::atomic<bool> has_failed = false;
  if (has_failed || source.format != program_format::opencl_c || has_user_code(source.text)) {
    return nullptr;
  }
  const std::optional<std::string> declarations = builtin_declarations(source.text);
  if (!declarations) return nullptr;
  build_outcome built([&] { return create_from_text(context, *declarations + source.text); },
                      device, options_of(source).append(without_builtins_option));
  if (built.status == CL_SUCCESS) return std::move(built.program);
  has_failed = true;
  return nullptr;
}

}  // namespace

program_cache::program_cache(cl_context context, cl_device_id device, const device_info& info)
    : context_(context),
      device_(device),
      toolchain_(fmt::format("claret {} with signatures\n{}\n{}\n{}\n{}", CLARET_VERSION,
                             info.platform, info.name, info.opencl_version, info.driver_version)) {}

program_ptr program_cache::get(const program_source& source) {
  const digest key = digest_of(toolchain_ + '\0' + options_of(source) + '\0' + source.text);
  const std::scoped_lock turn(turns_[key.low % turns_.size()]);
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
  ++builds_;
  const bool is_pocl = toolchain_.contains("Portable Computing Language");
  owned_program program = is_pocl ? compile_with_few_builtins(context_, device_, source) : nullptr;
  if (!program) program = compile(context_, device_, source);
  cl_program handle = program.get();
  auto built = std::make_shared<built_program>(built_program{std::move(program), key});
  if (source.with_signatures) {
    const bool is_text = source.format == program_format::opencl_c;
    built->signatures = signatures_of(handle, is_text ? source.text : "");
  }
  if (disk_.enabled()) {
    if (const std::string binary = binary_of(handle); !binary.empty()) {
      disk_.store(key, to_text(built->signatures) + '\0' + binary);
    }
  }
  return built;
}

}  // namespace claret::detail
