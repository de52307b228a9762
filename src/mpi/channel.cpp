#include "mpi/channel.hpp"

#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>
#include <numeric>
#include <string>
#include <thread>

#include "mpi/failure.hpp"

namespace claret::mpi::detail {
namespace {

constexpr int data_tag = 0;

bool is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

// A failure of MPI itself leaves no way to tell the others, so it ends the job.
MPI_Comm duplicate(MPI_Comm ranks) {
  MPI_Comm copy = MPI_COMM_NULL;
  if (MPI_Comm_dup(ranks, &copy) != MPI_SUCCESS) throw error("mpi: MPI_Comm_dup failed");
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

}  // namespace

channel::channel(MPI_Comm ranks) {
  if (!is_running()) reject("mpi: a communicator must be made between MPI_Init and MPI_Finalize");
  if (ranks == MPI_COMM_NULL) reject("mpi: the communicator is MPI_COMM_NULL");
  data_ = duplicate(ranks);
  control_ = duplicate(ranks);
  MPI_Comm_rank(data_, &rank_);
  MPI_Comm_size(data_, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(control_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank_on_machine_);
  MPI_Comm_free(&machine);
  // Nothing may throw while a request is under way.
  requests_.reserve(3 * static_cast<std::size_t>(size_));
  sources_.reserve(size_);
  sent_.resize(size_);
  received_.resize(size_);
}

channel::~channel() {
  if (!is_running()) return;
  MPI_Comm_free(&data_);
  MPI_Comm_free(&control_);
}

void channel::send(int rank, int tag, std::span<const std::byte> bytes) {
  MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, tag, data_,
            &requests_.emplace_back());
  ++sent_[rank];
}

void channel::exchange(std::size_t item_bytes, std::span<const route> to,
                       std::span<const std::byte> sent, std::span<const route> from,
                       std::span<std::byte> received) {
  throw_if_failed();
  const auto is_too_long = [&](const route& way) { return way.count * item_bytes > INT_MAX; };
  if (std::ranges::any_of(to, is_too_long) || std::ranges::any_of(from, is_too_long))
    reject("mpi: two ranks would exchange more than {} bytes at once", INT_MAX);
  traffic_.messages += std::ssize(to);
  traffic_.bytes += std::ssize(sent);
  for (const auto [rank, count] : from) {
    MPI_Irecv(received.data(), static_cast<int>(count * item_bytes), MPI_BYTE, rank, data_tag,
              data_, &requests_.emplace_back());
    sources_.push_back(rank);
    ++received_[rank];
    received = received.subspan(count * item_bytes);
  }
  for (const auto [rank, count] : to) {
    send(rank, data_tag, sent.first(count * item_bytes));
    sent = sent.subspan(count * item_bytes);
  }
  wait();
}

void channel::sum(std::span<double> values) {
  if (size_ == 1 || values.empty()) return;
  throw_if_failed();
  if (values.size() > INT_MAX) reject("mpi: {} values are too many for one sum", values.size());
  summing_ = static_cast<int>(values.size());
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), summing_, MPI_DOUBLE, MPI_SUM, data_,
                 &requests_.emplace_back());
  wait();
  ++traffic_.all_reduces;
  traffic_.reduced_bytes += static_cast<std::int64_t>(values.size_bytes());
}

std::int64_t channel::total(std::int64_t count) {
  auto value = static_cast<double>(count);
  sum({&value, 1});
  return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> channel::starts(std::int64_t count) {
  std::vector<double> counts(size_ + 1);
  counts[rank_ + 1] = static_cast<double>(count);
  sum(counts);
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return {counts.begin(), counts.end()};
}

std::vector<double> channel::broadcast(std::vector<double> values) {
  if (rank_ != 0) std::ranges::fill(values, 0);
  sum(values);
  return values;
}

void channel::require_same(std::string_view what, const std::vector<double>& values) {
  const auto agree = [](double a, double b) { return !std::islessgreater(a, b); };
  if (!std::ranges::equal(values, broadcast(values), agree))
    reject("{} must be the same as on rank 0", what);
  total(0);  // Nobody is to go on with other values.
}

std::vector<route> channel::reverse(std::span<const route> theirs) {
  std::vector<std::int64_t> counts(size_);
  for (const auto [rank, count] : theirs) counts[rank] = count;
  total(0);  // Now no rank can fail before the blocking call.
  MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, counts.data(), 1, MPI_INT64_T, control_);
  std::vector<route> routes;
  for (int rank = 0; rank < size_; ++rank) {
    if (counts[rank] > 0) routes.push_back({rank, counts[rank]});
  }
  return routes;
}

void channel::together(const std::function<void()>& work) {
  if (size_ == 1) return work();
  ++depth_;
  try {
    work();
    total(0);  // No rank returns while another can still fail.
  } catch (...) {
    if (!failure_) {
      for (int rank = 0; rank < size_; ++rank) {
        if (rank != rank_) send(rank, alarm_tag(), {});
      }
      share_failure(std::current_exception());
    }
    --depth_;
    if (depth_ < failed_depth_ || depth_ == 0) failure_ = nullptr;
    throw;
  }
  --depth_;
}

void channel::throw_if_failed() {
  if (failure_) std::rethrow_exception(depth_ > 0 ? failure_ : std::exchange(failure_, nullptr));
}

// A rank can be one sum ahead of the others, who must not hear its alarm until they have caught up.
int channel::alarm_tag() const { return data_tag + 1 + static_cast<int>(traffic_.all_reduces % 2); }

void channel::wait() {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int flag = 0;;) {
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &flag, MPI_STATUSES_IGNORE);
    if (flag != 0) break;
    MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag(), data_, &flag, MPI_STATUS_IGNORE);
    if (flag != 0) share_failure(nullptr);
    throw_if_failed();
    // A CPU device, or a rank that is building kernels, may need this core.
    if (std::chrono::steady_clock::now() - start < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(100us);
    }
  }
  requests_.clear();
  sources_.clear();
  summing_ = 0;
}

// A sum cannot be cancelled, so if any rank has begun one, the others join it.
void channel::finish_sum() {
  int size = summing_;
  MPI_Allreduce(MPI_IN_PLACE, &size, 1, MPI_INT, MPI_MAX, control_);
  if (size == 0) return;
  std::vector<double> ignored(summing_ == 0 ? size : 0);
  if (summing_ == 0) {
    MPI_Iallreduce(MPI_IN_PLACE, ignored.data(), size, MPI_DOUBLE, MPI_SUM, data_,
                   &requests_.emplace_back());
  }
  MPI_Wait(&requests_.back(), MPI_STATUS_IGNORE);
  summing_ = 0;
}

// Nor can a send, so each rank takes in all that was meant for it.
void channel::finish_messages() {
  MPI_Status status;
  for (std::size_t index = 0; index < sources_.size(); ++index) {
    int cancelled = 0;
    MPI_Cancel(&requests_[index]);
    MPI_Wait(&requests_[index], &status);
    MPI_Test_cancelled(&status, &cancelled);
    if (cancelled != 0) --received_[sources_[index]];
  }
  std::vector<std::int64_t> due(size_);
  MPI_Alltoall(sent_.data(), 1, MPI_INT64_T, due.data(), 1, MPI_INT64_T, control_);
  for (int rank = 0; rank < size_; ++rank) {
    for (int bytes = 0; received_[rank] < due[rank]; ++received_[rank]) {
      MPI_Probe(rank, MPI_ANY_TAG, data_, &status);
      MPI_Get_count(&status, MPI_BYTE, &bytes);
      std::vector<std::byte> ignored(bytes);
      MPI_Recv(ignored.data(), bytes, MPI_BYTE, rank, status.MPI_TAG, data_, MPI_STATUS_IGNORE);
    }
  }
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  sources_.clear();
}

void channel::share_failure(const std::exception_ptr& own) {
  finish_sum();
  finish_messages();
  int first = own ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, control_);
  std::string text = rank_ == first ? describe_failure(own) : "";
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, first, control_);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, first, control_);
  MPI_Allreduce(&depth_, &failed_depth_, 1, MPI_INT, MPI_MIN, control_);
  failure_ = own ? own : failure_like(text, first);
}

}  // namespace claret::mpi::detail
