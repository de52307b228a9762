#include "io/line_reader.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

constexpr std::size_t longest_line = std::size_t{1} << 18;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// How files start that people take for text.
constexpr auto other_formats = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\xFF\xFE", "the text is in UTF-16; save it as UTF-8"},
     {"\xFE\xFF", "the text is in UTF-16; save it as UTF-8"},
     {"PK\x03\x04", "this is a zip archive, such as .npz or .xlsx, and not text"},
     {"\x93NUMPY", "this is a .npy file and not text"}});

}  // namespace

line_reader::line_reader(const std::filesystem::path& path)
    : name_(path.string()), file_(nullptr, gzclose), buffer_(longest_line) {
  file_.reset(gzopen(name_.c_str(), "rb"));
  if (!file_) fail("{}: cannot open it: {}", name_, std::generic_category().message(errno));
}

void line_reader::refuse_with(std::string_view cause) const {
  fail("{}: line {}: {}", name_, std::max<std::int64_t>(line_, 1), cause);
}

bool line_reader::refill() {
  const std::size_t kept = unread_.size();
  if (kept == buffer_.size()) refuse("the line is longer than {} bytes", longest_line);
  if (unread_.data() != buffer_.data()) std::ranges::copy(unread_, buffer_.begin());
  const int count =
      gzread(file_.get(), buffer_.data() + kept, static_cast<unsigned>(buffer_.size() - kept));
  int status = Z_OK;
  const std::string_view message = gzerror(file_.get(), &status);
  // zlib puts the file's name in front of the cause.
  if (status != Z_OK) refuse("cannot read it:{}", message.substr(message.rfind(':') + 1));
  unread_ = {buffer_.data(), kept + count};
  return count > 0;
}

// The place of the next line feed, or `npos` if the file has no more.
[[gnu::noinline]] std::size_t line_reader::read_to_line_end() {
  ++line_;  // Errors name the line that is being read.
  std::size_t length = std::string_view::npos;
  while (length == std::string_view::npos && refill()) length = unread_.find('\n');
  --line_;
  return length;
}

[[gnu::noinline]] std::string_view line_reader::checked_first_line(std::string_view line) const {
  for (const auto& [start, cause] : other_formats) {
    if (line.starts_with(start)) refuse_with(cause);
  }
  if (line.substr(0, line.find_last_not_of(" \t\r") + 1).contains('\r'))
    refuse("lines must end in a line feed, not in a carriage return alone");
  return line.substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

}  // namespace claret::detail
