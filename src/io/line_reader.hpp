#pragma once

#include <fmt/core.h>

#include <algorithm>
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
  std::optional<std::string_view> next() {
    std::size_t length = unread_.find('\n');
    if (length == std::string_view::npos) {
      length = read_to_line_end();
      if (unread_.empty()) return std::nullopt;
    }
    const std::string_view line = unread_.substr(0, length);
    unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
    return ++line_ == 1 ? checked_first_line(line) : line;
  }

  /// Throws an `input_error` that names the file and the current line.
  template <class... Args>
  [[noreturn, gnu::noinline]] void refuse(fmt::format_string<Args...> format,
                                          Args&&... args) const {
    refuse_with(fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  [[noreturn]] void refuse_with(std::string_view cause) const;
  bool refill();
  std::size_t read_to_line_end();
  std::string_view checked_first_line(std::string_view line) const;

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::int64_t line_ = 0;
};

}  // namespace claret::detail
