#include "runtime/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <vector>

#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret {
namespace detail {
namespace {

constexpr std::string_view mark_prefix = "//claret:line ";
constexpr std::string_view digits = "0123456789";

// Removes the number from the front of `text`, and gives 0 if there is none.
int take_number(std::string_view& text) {
  int number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

struct logged_error {
  std::string_view file;
  int line = 0;
  int column = 0;
  std::string_view message;
};

// Clang writes "FILE:LINE:COLUMN: error: MESSAGE", and PoCL "error: FILE:LINE:COLUMN: MESSAGE" with
// perhaps a "<Spelling=...>" after the column.
std::optional<logged_error> parse_error(std::string_view entry) {
  const auto take = [](std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
  };
  const bool level_first = take(entry, "error: ");
  for (auto colon = entry.find(':'); colon != absent; colon = entry.find(':', colon + 1)) {
    std::string_view rest = entry.substr(colon + 1);
    const int line = take_number(rest);
    const int column = take(rest, ":") ? take_number(rest) : 0;
    if (line <= 0 || column <= 0) continue;
    if (take(rest, " <Spelling=")) rest.remove_prefix(rest.find(">: ") + 1);
    if (!take(rest, ": ")) continue;
    if (!level_first && !take(rest, "error: ") && !take(rest, "fatal error: ")) break;
    return logged_error{entry.substr(0, colon), line, column, rest};
  }
  return std::nullopt;
}

// For linkers and assemblers, which name no line.
std::string_view most_telling(const std::vector<std::string_view>& log) {
  for (const std::string_view word :
       {"not found", "Cannot find", "nresolved", "ndefined", "error", "fatal", "Error", " "}) {
    for (const std::string_view entry : log) {
      if (entry.contains(word)) return entry;
    }
  }
  return "the compiler gave no reason";
}

void locate(const logged_error& first, build_report& report) {
  const std::vector<std::string_view> lines = lines_of(report.source);
  report.line = first.line;
  report.column = first.column;
  report.file = first.file;
  if (first.file.ends_with(".h") || first.line > std::ssize(lines)) return;

  report.source_line = lines[first.line - 1];
  report.in_user_code = false;
  report.file = "<claret>";
  for (int above = first.line - 1; above-- > 0;) {
    if (!lines[above].starts_with(mark_prefix)) continue;
    std::string_view rest = lines[above].substr(mark_prefix.size());
    const int start = take_number(rest);
    if (start == 0 || rest.size() < 3) return;
    report.in_user_code = true;
    report.file = rest.substr(2, rest.size() - 3);
    report.line = start + (first.line - above - 2);
    return;
  }
}

// The value of each macro that the source or a -D option defines.
std::map<std::string, std::string> macros_of(std::string_view code, const std::string& options) {
  std::map<std::string, std::string> macros;
  for (const std::string_view line : lines_of(code)) {
    const std::vector<std::string_view> words = identifiers_in(line);
    if (words.size() < 2 || words[0] != "define") continue;
    macros.emplace(words[1], words.size() == 3 ? words[2] : "");
  }
  std::istringstream flags(replace_all(options, "-D", "-D "));
  for (std::string flag; flags >> flag;) {
    if (flag != "-D" || !(flags >> flag)) continue;
    const std::size_t equals = flag.find('=');
    macros.emplace(flag.substr(0, equals), equals == absent ? "" : flag.substr(equals + 1));
  }
  return macros;
}

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.find_last_not_of(digits) + 1);
}

std::string missing_definition_hint(const build_report& report, std::string_view code) {
  const std::string& message = report.message;
  const bool is_undeclared = message.contains("undeclared") || message.contains("unknown type") ||
                             message.contains("implicit declaration");
  const std::vector<std::string_view> quoted =
      identifiers_in(std::string_view(message).substr(message.find('\'') + 1));
  if (!is_undeclared || quoted.empty()) return "";
  const std::string_view name = quoted.front();
  const std::string_view stem = stem_of(name);

  std::vector<std::string> siblings;
  std::string guess = "...";
  for (const auto& [macro, value] : macros_of(code, report.options)) {
    if (stem_of(macro) != stem || macro == name) continue;
    siblings.push_back(macro);
    if (is_identifier(value)) guess = fmt::format("{}{}", stem_of(value), name.substr(stem.size()));
  }
  if (!siblings.empty()) {
    return fmt::format(
        "{0} {1} defined, but {2} is not. Add -D {2}={3}; a type parameter would bring every width",
        fmt::join(siblings, ", "), siblings.size() == 1 ? "is" : "are", name, guess);
  }
  const bool in_capitals = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return in_capitals ? fmt::format("{0} looks like a macro. Is a -D {0}=... missing?", name) : "";
}

std::string hint_for(const build_report& report) {
  // -cl-kernel-arg-info causes this, and without it no kernel's arguments could be checked.
  if (report.message.starts_with("ptxas") && report.message.contains("Parsing error near '}'")) {
    return "NVIDIA's compiler fails like this on a kernel without parameters. Give each kernel one";
  }
  const std::string code = without_comments(report.source);
  const bool has_both =
      (code + report.options).contains("half4") && (code + report.options).contains("_imagef");
  if (has_both && (report.message.contains("half4") || report.message.contains("_imagef"))) {
    return "read_imagef and write_imagef work in float4, also on images of half. Compute in "
           "float4, or use half4 with read_imageh and write_imageh, which need cl_khr_fp16";
  }
  return missing_definition_hint(report, code);
}

// The source line with a caret under it. Of a long line, only the part around the caret.
std::string excerpt(const build_report& report) {
  constexpr std::size_t reach = 100;
  if (report.source_line.empty()) return "";
  const std::size_t caret = std::min<std::size_t>(report.column - 1, report.source_line.size());
  const std::size_t start = caret - std::min(caret, reach);
  std::string blanks = report.source_line.substr(start, caret - start);
  std::erase_if(blanks, [](unsigned char byte) { return (byte & 0xC0U) == 0x80; });  // UTF-8
  std::ranges::replace_if(blanks, [](char c) { return c != '\t'; }, ' ');
  return fmt::format("\n{}\n{}^", report.source_line.substr(start, 2 * reach), blanks);
}

std::string summary(const build_report& report) {
  std::string text = report.in_user_code ? "your kernel does not build:\n"
                                         : "a kernel of claret's own does not build, which is a "
                                           "fault in claret or in the driver:\n";
  if (report.line > 0) {
    text += fmt::format("{}:{}:{}: error: ", report.file, report.line, report.column);
  }
  text += report.message + excerpt(report);
  if (!report.hint.empty()) text += "\nhint: " + report.hint;
  if (const int more = report.further_errors; more > 0) {
    text += fmt::format("\nand {} more error{}", more, more == 1 ? "" : "s");
  }
  return text;
}

}  // namespace

std::string origin_mark(std::string_view file, int line) {
  return fmt::format("{}{} \"{}\"\n", mark_prefix, line,
                     replace_all(replace_all(file, "\n", " "), "\r", " "));
}

std::string end_of_user_code() { return origin_mark("", 0); }

bool has_user_code(std::string_view source) { return source.contains(mark_prefix); }

build_report diagnose(std::string log, std::string source, std::string options) {
  build_report report{.in_user_code = source.empty() || has_user_code(source),
                      .log = std::move(log),
                      .source = std::move(source),
                      .options = std::move(options)};
  const std::vector<std::string_view> entries = lines_of(report.log);
  std::set<std::string_view> messages;
  for (const std::string_view entry : entries) {
    const std::optional<logged_error> found = parse_error(entry);
    if (!found) continue;
    if (messages.empty()) {
      // PoCL's messages use the names that it gives to built-in functions.
      report.message = replace_all(found->message, "'_cl_", "'");
      locate(*found, report);
    }
    messages.insert(found->message);
  }
  if (messages.empty()) report.message = most_telling(entries);
  report.further_errors = std::max(static_cast<int>(messages.size()) - 1, 0);
  if (report.in_user_code) report.hint = hint_for(report);
  return report;
}

}  // namespace detail

build_error::build_error(build_report report)
    : error(detail::summary(report)), report_(std::make_shared<build_report>(std::move(report))) {}

}  // namespace claret
