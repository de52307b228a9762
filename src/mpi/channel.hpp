#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "claret/mpi.hpp"

namespace claret::mpi::detail {

template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw input_error(fmt::format(format, std::forward<Args>(args)...));
}

/// One message: the next `count` items of a buffer go to, or come from, `rank`.
struct route {
  int rank;
  std::int64_t count;
};

/// All of the communication. A rank that fails raises an alarm, for which every wait listens. The
/// ranks then finish what is under way, and throw.
class channel {
 public:
  explicit channel(MPI_Comm ranks);
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;
  ~channel();

  int rank() const { return rank_; }
  int size() const { return size_; }
  row_share share() const { return {rank_, size_}; }
  int rank_on_machine() const { return rank_on_machine_; }
  const traffic& own_traffic() const { return traffic_; }

  void exchange(std::size_t item_bytes, std::span<const route> to, std::span<const std::byte> sent,
                std::span<const route> from, std::span<std::byte> received);

  /// Replaces each value by its sum over the ranks.
  void sum(std::span<double> values);
  std::int64_t total(std::int64_t count);

  /// Where the items of each rank start, if they follow each other, and last where they end.
  std::vector<std::int64_t> starts(std::int64_t count);

  /// Those of rank 0.
  std::vector<double> broadcast(std::vector<double> values);
  void require_same(std::string_view what, const std::vector<double>& values);

  /// The routes of the ranks that have this one among `theirs`.
  std::vector<route> reverse(std::span<const route> theirs);

  void together(const std::function<void()>& work);

 private:
  int alarm_tag() const;
  void send(int rank, int tag, std::span<const std::byte> bytes);
  void wait();
  void finish_sum();
  void finish_messages();
  void share_failure(const std::exception_ptr& own);
  void throw_if_failed();

  MPI_Comm data_ = MPI_COMM_NULL;
  MPI_Comm control_ = MPI_COMM_NULL;  // For blocking calls, which all ranks are known to make.
  int rank_ = 0;
  int size_ = 0;
  int rank_on_machine_ = 0;
  traffic traffic_;

  // Under way. The receives come first, one for each source.
  std::vector<MPI_Request> requests_;
  std::vector<int> sources_;
  int summing_ = 0;

  std::vector<std::int64_t> sent_;  // The number of messages, for each rank.
  std::vector<std::int64_t> received_;

  // A failure ends the innermost `together` that all ranks were in. Until a rank has left that one,
  // it throws in place of communicating, even if it has caught the error further in.
  std::exception_ptr failure_;
  int failed_depth_ = 0;
  int depth_ = 0;
};

/// What `make` returns, if it does on all ranks.
template <class Make>
auto made_together(const communicator& ranks, const Make& make) {
  std::optional<decltype(make())> made;
  ranks.together([&] { made.emplace(make()); });
  return *std::move(made);
}

}  // namespace claret::mpi::detail
