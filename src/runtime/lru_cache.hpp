#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/digest.hpp"

namespace claret::detail {

/// A thread-safe map that forgets its least recently used entry past `Capacity` entries.
template <class Value, std::size_t Capacity>
class lru_cache {
 public:
  /// The entry for `key`. On a miss, `make` returns it as a `shared_ptr`, with no lock held.
  template <class Make>
  std::shared_ptr<Value> get(const digest& key, const Make& make) {
    std::unique_lock lock(mutex_);
    auto found = entries_.find(key);
    if (found == entries_.end()) {
      lock.unlock();
      std::shared_ptr<Value> made = make();
      lock.lock();
      if (entries_.size() >= Capacity) {
        entries_.erase(std::ranges::min_element(
            entries_, {}, [](const auto& pair) { return pair.second.last_use; }));
      }
      found = entries_.try_emplace(key, entry{std::move(made), 0}).first;
    }
    found->second.last_use = ++clock_;
    return found->second.value;
  }

 private:
  struct entry {
    std::shared_ptr<Value> value;
    std::uint64_t last_use;
  };

  std::mutex mutex_;
  std::map<digest, entry> entries_;
  std::uint64_t clock_ = 0;
};

}  // namespace claret::detail
