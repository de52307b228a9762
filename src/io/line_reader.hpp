#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct gzFile_s;

namespace claret::detail {

/// The lines of a plain or gzip file, through a buffer of fixed size.
class line_reader {
 public:
  explicit line_reader(const std::filesystem::path& path);

  /// Without its line feed. It is valid until the next call.
  std::optional<std::string_view> next();

  /// Throws an `input_error` that names the file and the current line.
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    refuse_with(fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  [[noreturn]] void refuse_with(std::string_view cause) const;
  bool refill();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::int64_t line_ = 0;
};

}  // namespace claret::detail
