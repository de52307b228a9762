#include "claret/program.hpp"

#include "array/kernels/includes.hpp"
#include "array/kernels/kernel_state.hpp"
#include "array/kernels/preamble.hpp"
#include "runtime/device_state.hpp"
#include "runtime/diagnosis.hpp"
#include "runtime/portable_binary.hpp"

namespace claret {
namespace {

using detail::program_format;
using detail::program_ptr;

program_ptr build(std::string_view content, const std::filesystem::path& file,
                  const program_options& options, const device& target) {
  // Some drivers print their warnings, so there are none unless the flags ask for them.
  const bool wants_warnings = options.flags.contains("-W");
  detail::program_source source{.text = std::string(content),
                                .options = options.flags + (wants_warnings ? "" : " -w"),
                                .format = detail::format_of(content),
                                .with_signatures = true};
  if (source.format == program_format::opencl_c) {
    const std::string text = detail::with_includes(content, file, options);
    source.text = std::string(detail::require_declarations) +
                  detail::origin_mark("<definitions>", 1) +
                  detail::preamble(text, options, target.info()) + text;
  } else if (!options.types.empty() || !options.definitions.empty()) {
    detail::fail("{} is compiled already, so it takes no types or definitions", file.string());
  }
  return target.state()->programs().get(source);
}

}  // namespace

program program::from_source(std::string_view text, const program_options& options,
                             const claret::device& target) {
  return {target, build(text, "<source>", options, target)};
}

program program::from_file(const std::filesystem::path& path, const program_options& options,
                           const claret::device& target) {
  return {target, build(detail::read_program_file(path), path, options, target)};
}

program program::from_binary(std::span<const std::byte> bytes, const program_options& options,
                             const claret::device& target) {
  const std::string_view content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (detail::format_of(content) == program_format::opencl_c) {
    detail::fail("from_binary: the bytes are neither SPIR nor SPIR-V");
  }
  return {target, build(content, "the binary", options, target)};
}

const std::vector<kernel_signature>& program::signatures() const { return built_->signatures; }

kernel program::kernel(std::string_view name) const {
  return {device_, std::make_shared<detail::kernel_state>(device_.state()->id(), built_, name)};
}

}  // namespace claret
