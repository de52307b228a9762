#include "runtime/parallel_builds.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <string_view>
#include <thread>

namespace claret::detail {
namespace {

constexpr std::size_t most_threads = 16;

// PoCL and Oclgrind compile one program at a time, whatever the caller does.
bool gains_from_threads(const device_info& device) {
  return device.platform != "Portable Computing Language" && device.platform != "Oclgrind";
}

void build_side_by_side(program_cache& programs, std::span<const program_source* const> sources) {
  std::vector<const program_source*> distinct;
  std::set<std::string_view> seen;
  for (const program_source* source : sources) {
    if (seen.insert(source->text).second) distinct.push_back(source);
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < distinct.size(); index = next++) {
      programs.get(*distinct[index]);
    }
  };
  std::vector<std::future<void>> workers(
      std::min<std::size_t>({distinct.size(), std::thread::hardware_concurrency(), most_threads}));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace

std::vector<program_ptr> programs_for(device_state& device,
                                      std::span<const program_source* const> sources) {
  program_cache& programs = device.programs();
  const std::int64_t builds_before = programs.builds();
  bool may_start_threads = gains_from_threads(device.info());
  std::vector<program_ptr> found;
  found.reserve(sources.size());
  for (const program_source* source : sources) {
    // A short plan waits for a first miss, so that a warm cache costs it no threads.
    const auto rest = sources.subspan(found.size());
    const bool has_missed = programs.builds() > builds_before;
    if (may_start_threads && rest.size() > (has_missed ? 1 : most_threads)) {
      build_side_by_side(programs, rest);
      may_start_threads = false;
    }
    found.push_back(programs.get(*source));
  }
  return found;
}

}  // namespace claret::detail
