#include "runtime/portable_binary.hpp"

#include <CL/cl_ext.h>

#include <cstring>

#include "runtime/discovery.hpp"
#include "runtime/fail.hpp"
#include "runtime/kernel_signature.hpp"

namespace claret::detail {
namespace {

constexpr std::uint32_t spirv_magic = 0x07230203;
constexpr std::uint32_t bitcode_magic = 0xDEC04342;
constexpr std::uint32_t wrapped_bitcode_magic = 0x0B17C0DE;

// Zero past the end.
std::uint32_t word_at(std::string_view bytes, std::size_t index) {
  std::uint32_t word = 0;
  if (4 * index + 4 <= bytes.size()) std::memcpy(&word, bytes.data() + (4 * index), sizeof word);
  return word;
}

// Drivers abort on a module that ends early. A whole one ends with the end of a function.
bool is_whole_spirv(std::string_view bytes) {
  constexpr std::size_t header_words = 5;
  constexpr std::uint32_t function_end = (1U << 16U) | 56U;
  std::size_t index = header_words;
  std::uint32_t last = 0;
  while (4 * index < bytes.size()) {
    last = word_at(bytes, index);
    if (last >> 16U == 0) return false;
    index += last >> 16U;
  }
  return 4 * index == bytes.size() && last == function_end;
}

// As CL_DEVICE_IL_VERSION spells it.
std::string spirv_version(std::string_view bytes) {
  const std::uint32_t word = word_at(bytes, 1);
  return fmt::format("SPIR-V_{}.{}", (word >> 16U) & 0xFFU, (word >> 8U) & 0xFFU);
}

void require_loadable(cl_device_id device, const program_source& source) {
  const device_info info = describe(device);
  const bool has_spir = info.has_extension("cl_khr_spir");
  const std::string versions = info.has_extension("cl_khr_il_program")
                                   ? queried_text(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION_KHR)
                                   : "";
  const bool is_spir = source.format == program_format::spir;
  const std::string wanted = is_spir ? "SPIR" : spirv_version(source.text);
  // Each version of SPIR-V includes the earlier ones, though drivers may list only their last.
  const auto is_listed = [&] {
    for (std::string later = wanted; later.back() <= '9'; ++later.back()) {
      if (versions.contains(later)) return true;
    }
    return false;
  };
  if (is_spir ? has_spir : is_listed()) return;
  fail<device_error>("\"{}\" cannot load {}. It can load: OpenCL C source{}{}{}", info.name, wanted,
                     has_spir ? ", SPIR" : "", versions.empty() ? "" : ", ", versions);
}

cl_program create_from_spirv(cl_context context, cl_device_id device, std::string_view bytes,
                             cl_int* status) {
  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), static_cast<void*>(&platform),
                  nullptr);
  const auto create = reinterpret_cast<clCreateProgramWithILKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR"));
  if (create == nullptr) fail<device_error>("the driver lacks clCreateProgramWithILKHR");
  return create(context, bytes.data(), bytes.size(), status);
}

}  // namespace

program_format format_of(std::string_view bytes) {
  const std::uint32_t magic = word_at(bytes, 0);
  if (magic == bitcode_magic || magic == wrapped_bitcode_magic) return program_format::spir;
  return magic == spirv_magic ? program_format::spirv : program_format::opencl_c;
}

owned_program create_from_portable_binary(cl_context context, cl_device_id device,
                                          const program_source& source) {
  const bool is_spir = source.format == program_format::spir;
  if (is_spir ? source.text.size() % 4 != 0 : !is_whole_spirv(source.text)) {
    fail("the {} is cut short or damaged", is_spir ? "SPIR binary" : "SPIR-V module");
  }
  require_loadable(device, source);
  cl_int status = CL_SUCCESS;
  const std::size_t size = source.text.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(source.text.data());
  owned_program program(
      is_spir ? clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &status)
              : create_from_spirv(context, device, source.text, &status));
  if (status == CL_INVALID_BINARY || status == CL_INVALID_VALUE) {
    fail("the driver cannot read the binary: it is damaged, or from too new a compiler");
  }
  check(status, is_spir ? "load a SPIR binary" : "load a SPIR-V module");
  return program;
}

}  // namespace claret::detail
