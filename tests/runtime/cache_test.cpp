#include <cstdlib>
#include <thread>

#include "runtime/disk_cache.hpp"
#include "runtime/environment.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
namespace fs = std::filesystem;

class KernelCache : public testing::Test {
 protected:
  void SetUp() override { setenv("CLARET_CACHE_DIR", folder.path().c_str(), 1); }
  void TearDown() override { setenv("CLARET_CACHE_DIR", usual.c_str(), 1); }

  static std::int64_t builds_in_a_new_context() {
    const cr::device device = cr::open_device(cr::detail::environment("CLARET_DEVICE"));
    EXPECT_TRUE(all_close(cr::from_host({1.0F, 2.0F}, device) + 1, doubles{2, 3}));
    return device.counters().builds;
  }

  temporary_folder folder;
  std::string usual = cr::detail::environment("CLARET_CACHE_DIR");
};

TEST_F(KernelCache, ServesLaterContextsAndRebuildsABadEntry) {
  EXPECT_EQ(builds_in_a_new_context(), 1);
  EXPECT_EQ(builds_in_a_new_context(), 0);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() / 2);
  }
  EXPECT_EQ(builds_in_a_new_context(), 1);
  EXPECT_EQ(builds_in_a_new_context(), 0);
}

TEST_F(KernelCache, StaysWithinItsLimitAndSparesOtherFiles) {
  const fs::path other = folder.write("notes.txt", std::string(5000, 'n'));
  const cr::detail::disk_cache cache(folder.path(), 10'000);
  for (std::uint64_t key = 0; key < 300; ++key) cache.store({key, key}, std::string(1000, 'x'));
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file() && entry != other) bytes += entry.file_size();
  }
  EXPECT_LE(bytes, 10'000);
  EXPECT_TRUE(fs::exists(other));
}

TEST_F(KernelCache, ConcurrentWritersLeaveOnlyWholeEntries) {
  std::vector<std::jthread> writers;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    writers.emplace_back([&, letter] {
      const cr::detail::disk_cache cache(folder.path());
      for (int round = 0; round < 50; ++round) {
        cache.store({1, 2}, std::string(50'000, letter));
        const std::string found = cache.load({1, 2}).value_or("missing");
        EXPECT_TRUE(found == std::string(50'000, found.front()));
      }
    });
  }
}

}  // namespace
