#include "runtime/atomic_file.hpp"

#include <cerrno>
#include <chrono>
#include <fstream>
#include <iostream>
#include <random>
#include <system_error>

#include "runtime/fail.hpp"
#include "runtime/lru_cache.hpp"

namespace claret::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_extension = ".claret-draft";

// A pipe, a device or an open descriptor must be written to, not replaced. The last may lead to a
// file that the shell has opened, with earlier contents.
bool is_stream(const fs::path& path) {
  return fs::is_other(path) || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         path.parent_path() == "/proc/self/fd";
}

void append_to(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(path, std::ios::binary | std::ios::app);
  stream.imbue(std::locale::classic());
  if (stream) write(stream);
  stream.close();
  if (!stream) throw std::system_error(errno, std::generic_category());
}

// A process that is killed leaves its draft behind. One that lives keeps its draft's time fresh.
void remove_abandoned_drafts(const fs::path& folder) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem); entry != end(entry);
       entry.increment(problem)) {
    if (entry->path().extension() != draft_extension) continue;
    const auto written = entry->last_write_time(problem);
    if (!problem && written < long_ago) fs::remove(*entry, problem);
  }
}

// Once for each folder, or else filling one would take quadratic time.
void tidy_once(const fs::path& folder) {
  static auto& tidied = *new lru_cache<void, 64>;  // Static destructors may still write files.
  tidied.get(digest_of(folder.string()), [&] {
    remove_abandoned_drafts(folder);
    return nullptr;
  });
}

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  tidy_once(path.parent_path());
  std::random_device random;
  const fs::path draft =
      path.parent_path() / fmt::format(".{:08x}{:08x}{}", random(), random(), draft_extension);
  try {
    append_to(draft, write);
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
    if (path == "/dev/stdout") {
      write(std::cout);  // Opened anew, it would not share its place with what is printed.
      if (!std::cout.flush()) throw std::system_error(errno, std::generic_category());
    } else if (is_stream(path)) {
      append_to(path, write);
    } else {
      replace_file(fs::weakly_canonical(fs::absolute(path)), write);
    }
  } catch (const std::system_error& cause) {
    fail("cannot write {}: {}", path.string(), cause.code().message());
  }
}

}  // namespace claret::detail
