#include "runtime/disk_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "runtime/atomic_file.hpp"
#include "runtime/environment.hpp"

namespace claret::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_extension = ".claret-kernel";

std::string hex(const digest& value) {
  return fmt::format("{:016x}{:016x}", value.high, value.low);
}

// Drivers can crash on a damaged binary, so each entry starts with its key and a checksum.
std::string header(const digest& key, std::string_view binary) {
  return hex(key) + hex(digest_of(binary));
}

}  // namespace

fs::path disk_cache::default_folder() {
  if (const auto chosen = environment("CLARET_CACHE_DIR"); !chosen.empty()) {
    return chosen == "off" ? fs::path() : fs::path(chosen);
  }
  if (const fs::path xdg = environment("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "claret";
  const fs::path home = environment("HOME");
  return home.empty() ? home : home / ".cache" / "claret";
}

fs::path disk_cache::path_of(const digest& key) const {
  return folder_ / hex(key).append(entry_extension);
}

std::optional<std::string> disk_cache::load(const digest& key) const {
  if (!enabled()) return std::nullopt;
  std::ostringstream contents;
  contents << std::ifstream(path_of(key), std::ios::binary).rdbuf();
  const std::string_view entry = contents.view();
  const std::string_view binary = entry.substr(std::min(entry.size(), 4 * sizeof(digest)));
  if (!entry.starts_with(header(key, binary))) return std::nullopt;

  std::error_code ignored;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
  return std::string(binary);
}

void disk_cache::store(const digest& key, std::string_view binary) const {
  try {
    fs::create_directories(folder_);
    write_atomically(path_of(key),
                     [&](std::ostream& out) { out << header(key, binary) << binary; });
    evict();
  } catch (const std::runtime_error&) {
    return;  // A read-only or full disk costs the next process a build, and nothing more.
  }
}

// Removes the entries that were used longest ago, and never a file that is not an entry.
void disk_cache::evict() const {
  std::vector<fs::directory_entry> entries;
  std::uintmax_t total = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() != entry_extension) continue;
    total += entry.file_size();
    entries.push_back(entry);
  }
  if (total <= limit_) return;

  std::vector<std::pair<fs::file_time_type, fs::path>> by_age;
  by_age.reserve(entries.size());
  for (const auto& entry : entries) by_age.emplace_back(entry.last_write_time(), entry.path());
  std::ranges::sort(by_age);
  for (const auto& [time, path] : by_age) {
    if (total <= limit_ / 4 * 3) break;
    total -= fs::file_size(path);
    fs::remove(path);
  }
}

}  // namespace claret::detail
