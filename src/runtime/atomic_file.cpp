#include "runtime/atomic_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(path, std::ios::binary);
  stream.imbue(std::locale::classic());
  if (stream) write(stream);
  stream.close();
  if (!stream) throw std::system_error(errno, std::generic_category());
}

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::random_device random;
  const fs::path draft =
      path.parent_path() / fmt::format(".claret-{:08x}{:08x}", random(), random());
  try {
    write_file(draft, write);
    if (fs::exists(path)) fs::permissions(draft, fs::status(path).permissions());
    fs::rename(draft, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace

void write_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  try {
    // A pipe or a device such as /dev/stdout must be written to, not replaced.
    if (fs::is_other(path)) {
      write_file(path, write);
    } else {
      replace_file(fs::weakly_canonical(path), write);
    }
  } catch (const std::system_error& cause) {
    fail("cannot write {}: {}", path.string(), cause.code().message());
  }
}

}  // namespace claret::detail
