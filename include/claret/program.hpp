#pragma once

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "claret/kernel.hpp"

namespace claret {

namespace detail {
struct built_program;
}

/// A macro, as `-D name=value` would define it.
struct definition {
  definition(std::string macro, std::string text = "1")
      : name(std::move(macro)), value(std::move(text)) {}
  template <std::integral Integer>
  definition(std::string macro, Integer number)
      : definition(std::move(macro), std::to_string(+number)) {}

  std::string name;
  std::string value;
};

/// The element type that a generic kernel knows as `name`.
struct type_parameter {
  std::string name;
  dtype type;
};

struct program_options {
  std::vector<type_parameter> types{};
  std::vector<definition> definitions{};
  std::vector<std::filesystem::path> include_paths{};
  std::string flags{};  ///< For the OpenCL compiler, such as "-cl-std=CL2.0".
};

/// Hand-written kernels, built for one device. These throw `build_error` if they do not build.
class program {
 public:
  static program from_source(std::string_view text, const program_options& options = {},
                             const claret::device& target = default_device());

  /// OpenCL C source, a SPIR binary or a SPIR-V module; the content tells which.
  static program from_file(const std::filesystem::path& path, const program_options& options = {},
                           const claret::device& target = default_device());

  /// SPIR or SPIR-V. If the device cannot load it, a `device_error` says what it can load.
  static program from_binary(std::span<const std::byte> bytes, const program_options& options = {},
                             const claret::device& target = default_device());

  const claret::device& device() const { return device_; }
  const std::vector<kernel_signature>& signatures() const;
  claret::kernel kernel(std::string_view name) const;

 private:
  program(claret::device home, std::shared_ptr<const detail::built_program> built)
      : device_(std::move(home)), built_(std::move(built)) {}

  claret::device device_;
  std::shared_ptr<const detail::built_program> built_;
};

}  // namespace claret
