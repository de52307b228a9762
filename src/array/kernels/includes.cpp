#include "array/kernels/includes.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <optional>
#include <sstream>
#include <vector>

#include "runtime/diagnosis.hpp"
#include "runtime/digest.hpp"
#include "runtime/fail.hpp"
#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{64} << 20;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// What follows `#keyword` in a line without comments.
std::optional<std::string_view> directive(std::string_view code, std::string_view keyword) {
  code = trimmed(code);
  if (!code.starts_with('#')) return std::nullopt;
  code = trimmed(code.substr(1));
  if (!code.starts_with(keyword)) return std::nullopt;
  return trimmed(code.substr(keyword.size()));
}

fs::path identity_of(const fs::path& file) {
  std::error_code problem;
  const fs::path whole = fs::canonical(file, problem);
  return problem ? file : whole;
}

class includer {
 public:
  explicit includer(const program_options& options)
      : definitions_(options.definitions), folders_(options.include_paths) {
    std::istringstream flags(options.flags);
    for (std::string flag; flags >> flag;) {
      if (flag == "-I" && flags >> std::quoted(flag)) flag.insert(0, "-I");
      if (flag.starts_with("-I")) folders_.emplace_back(flag.substr(2));
    }
  }

  std::string result() && { return std::move(result_); }

  void add(std::string_view raw, const fs::path& file) {
    if (raw.contains('\0')) {
      fail("{} is not text in UTF-8, nor a SPIR or SPIR-V binary", file.string());
    }
    const std::string text = as_unix_text(raw);
    const std::string blanked = without_comments(text);
    const std::vector<std::string_view> lines = lines_of(text);
    const std::vector<std::string_view> codes = lines_of(blanked);
    const auto is_once = [](std::string_view code) { return directive(code, "pragma") == "once"; };
    const bool once = std::ranges::any_of(codes, is_once);
    open_.push_back(identity_of(file));
    if (once) {
      result_ += fmt::format("#ifndef CLARET_ONCE_{0:x}\n#define CLARET_ONCE_{0:x}\n",
                             digest_of(open_.back().string()).low);
    }
    place here{file.string()};
    result_ += origin_mark(here.file, here.line);
    for (std::size_t index = 0; index < lines.size(); ++index, ++here.line) {
      const std::string_view code = codes[index];
      if (!is_once(code) && !directive(code, "include") && !directive(code, "line")) {
        result_.append(lines[index]) += '\n';
        continue;
      }
      // The comments around the directive stay, since they may span other lines.
      result_.append(lines[index].substr(0, code.find('#'))) += '\n';
      obey(code, file, here);
      result_.append(lines[index].substr(code.find_last_not_of(" \t") + 1)) += '\n';
      result_ += origin_mark(here.file, here.line + 1);
    }
    if (result_.ends_with("\\\n")) result_ += '\n';
    if (once) result_ += "#endif\n";
    open_.pop_back();
    if (result_.size() > most_bytes) {
      fail("{} and the files that it includes have more than {} MiB", file.string(),
           most_bytes >> 20);
    }
  }

 private:
  struct place {
    std::string file;
    int line = 1;
  };

  void obey(std::string_view code, const fs::path& file, place& here) {
    if (const auto operand = directive(code, "include")) include(*operand, file, here);
    if (const auto operand = directive(code, "line")) {
      std::istringstream words{std::string(*operand)};
      if (int next = 0; words >> next) here.line = next - 1;
      if (std::string name; words >> std::quoted(name)) here.file = name;
    }
  }

  // Whatever is wrong becomes an #error, since the line may be in a branch that is not taken.
  void include(std::string_view operand, const fs::path& from, const place& here) {
    const auto refuse = [&](std::string_view reason) {
      result_ +=
          fmt::format("{}#error {} {}\n", origin_mark(here.file, here.line), operand, reason);
    };
    const auto macro = std::ranges::find(definitions_, operand, &definition::name);
    if (macro != definitions_.end()) operand = macro->value;
    const bool is_local = operand.starts_with('"') && operand.ends_with('"');
    if (operand.size() < 3 || !(is_local || (operand.starts_with('<') && operand.ends_with('>')))) {
      return refuse("is not the name of a file, nor a definition that gives one");
    }
    std::vector<fs::path> folders = folders_;
    if (is_local) folders.insert(folders.begin(), from.parent_path());
    for (const fs::path& folder : folders) {
      const fs::path file = folder / operand.substr(1, operand.size() - 2);
      if (std::error_code ignored; !fs::is_regular_file(file, ignored)) continue;
      // A second level lets a file include itself once, behind a condition.
      if (std::ranges::count(open_, identity_of(file)) == 2) return refuse("includes itself");
      return add(read_program_file(file), file);
    }
    refuse("is not found, beside the file or in the include paths");
  }

  const std::vector<definition>& definitions_;
  std::vector<fs::path> folders_;
  std::vector<fs::path> open_;
  std::string result_;
};

}  // namespace

std::string read_program_file(const fs::path& path) {
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(path, problem);
  if (problem) fail("cannot read {}: {}", path.string(), problem.message());
  if (size > most_bytes) fail("{} has more than {} MiB", path.string(), most_bytes >> 20);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    fail("cannot read {}", path.string());
  }
  return bytes;
}

std::string with_includes(std::string_view text, const fs::path& file,
                          const program_options& options) {
  includer whole(options);
  whole.add(text, file);
  return std::move(whole).result();
}

}  // namespace claret::detail
