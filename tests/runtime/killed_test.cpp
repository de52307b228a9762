#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <ostream>

#include "runtime/atomic_file.hpp"
#include "runtime/disk_cache.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
namespace fs = std::filesystem;

const std::string whole(100'000, 'w');

// Runs `work` in a process that is killed when a file reaches `bytes`. Returns whether it was.
bool is_killed_at(rlim_t bytes, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
    work();
    std::_Exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

class KilledWriter : public testing::Test {
 protected:
  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  void let_a_day_pass() const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
      fs::last_write_time(entry, entry.last_write_time() - std::chrono::days(1));
  }

  temporary_folder folder;
};

TEST_F(KilledWriter, LeavesTheOldOutputAndNoLastingLitter) {
  const fs::path output = folder.write("x.npy", "old");
  const fs::path other = folder.write(".claret-notes", "mine");
  const auto write = [&] {
    cr::detail::write_atomically(output, [](std::ostream& out) { out << whole; });
  };
  for (const rlim_t bytes : {0, 1, 50'000, 99'999}) {
    ASSERT_TRUE(is_killed_at(bytes, write));
    EXPECT_EQ(read_file(output), "old");
  }
  EXPECT_EQ(files(), 6) << "a fresh draft may be a living process's";

  let_a_day_pass();
  write();
  EXPECT_EQ(read_file(output), whole);
  EXPECT_EQ(read_file(other), "mine");
  EXPECT_EQ(files(), 2);
}

TEST_F(KilledWriter, LeavesACacheMissAndNoLastingLitter) {
  const cr::detail::disk_cache cache(folder.path());
  const auto store = [&] { cache.store({1, 2}, whole); };
  for (const rlim_t bytes : {0, 10, 64, 100'000}) {
    ASSERT_TRUE(is_killed_at(bytes, store));
    EXPECT_FALSE(cache.load({1, 2}));
  }
  let_a_day_pass();
  store();
  EXPECT_EQ(cache.load({1, 2}), whole);
  EXPECT_EQ(files(), 1);
}

}  // namespace
