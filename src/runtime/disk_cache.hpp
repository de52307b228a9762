#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/digest.hpp"

namespace claret::detail {

/// Program binaries on disk, shared between processes. It is only an accelerator: an entry that
/// cannot be read is a miss, and one that cannot be written is dropped.
class disk_cache {
 public:
  static constexpr std::uintmax_t default_limit = std::uintmax_t{512} << 20;

  /// `CLARET_CACHE_DIR`, or else claret's folder in the XDG cache home. Empty if there is none.
  static std::filesystem::path default_folder();

  explicit disk_cache(std::filesystem::path folder, std::uintmax_t limit = default_limit)
      : folder_(std::move(folder)), limit_(limit) {}

  bool enabled() const { return !folder_.empty(); }
  std::optional<std::string> load(const digest& key) const;
  void store(const digest& key, std::string_view binary) const;

 private:
  std::filesystem::path path_of(const digest& key) const;
  void evict() const;

  std::filesystem::path folder_;
  std::uintmax_t limit_;
};

}  // namespace claret::detail
