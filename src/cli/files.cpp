#include "cli/files.hpp"

#include <fmt/core.h>

#include <cctype>
#include <set>
#include <system_error>

#include "claret/array_file.hpp"
#include "claret/error.hpp"

namespace claret::cli {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

array as_vectors(const array& values, const fs::path& path) {
  const bool is_column = !is_npy(path) && values.ndim() == 2 && values.shape()[1] == 1;
  return is_column ? array(values(slice{}, 0)) : values;
}

array as_matrix(array values, const fs::path& path) {
  if (values.ndim() == 2) return values;
  throw input_error(fmt::format("{} has the shape {}, which is not a matrix's", path.string(),
                                to_string(values.shape())));
}

void require_writable(std::initializer_list<fs::path> outputs) {
  std::set<fs::path> taken;
  std::error_code unknown;
  for (const fs::path& output : outputs) {
    const auto refuse = [&](std::string_view cause) {
      throw input_error(fmt::format("cannot write {}: {}", output.string(), cause));
    };
    if (output.empty() || fs::is_other(output, unknown)) continue;  // A pipe can take several.
    if (fs::is_directory(output, unknown)) refuse("it is a folder");
    const fs::path whole = fs::absolute(output);
    if (!fs::is_directory(whole.parent_path(), unknown)) refuse("its folder does not exist");
    if (!taken.insert(fs::weakly_canonical(whole, unknown)).second)
      refuse("two outputs name the same file");
  }
}

void refuse_plain_text(const fs::path& output, std::string_view what) {
  const std::string extension = extension_of(output);
  if (extension != ".csv" && extension != ".txt") return;
  throw input_error(
      fmt::format("cannot write {}: plain text is for one real vector; write {} as .npy or .mtx",
                  output.string(), what));
}

}  // namespace claret::cli
