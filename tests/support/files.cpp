#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>

#include "runtime/environment.hpp"
#include "runtime/text.hpp"
#include "support/support.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const std::string& text) {
  return " '" + cr::detail::replace_all(text, "'", "'\\''") + "'";
}

}  // namespace

std::optional<fs::path> data_path(const fs::path& relative) {
  const std::string chosen = cr::detail::environment("CLARET_TEST_DATA");
  const fs::path path =
      (chosen.empty() ? fs::path(CLARET_SOURCE_DIR) / "../shared/data" : fs::path(chosen)) /
      relative;
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

temporary_folder::temporary_folder()
    : path_(fs::temp_directory_path() / ("claret-test-" + std::to_string(std::random_device()()))) {
  fs::create_directories(path_);
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path temporary_folder::write(const std::string& name, const std::string& content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

process_result run_cli(const std::vector<std::string>& arguments,
                       const std::vector<std::string>& environment) {
  const temporary_folder captured;
  std::string line = "env";
  for (const std::string& setting : environment) line += shell_word(setting);
  line += shell_word(fs::read_symlink("/proc/self/exe").parent_path().parent_path() / CLARET_CLI);
  for (const std::string& argument : arguments) line += shell_word(argument);
  line += " >" + shell_word(captured.path() / "out") + " 2>" + shell_word(captured.path() / "err");
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(captured.path() / "out"),
          read_file(captured.path() / "err")};
}

}  // namespace support
