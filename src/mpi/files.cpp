#include <algorithm>

#include "mpi/channel.hpp"

namespace claret::mpi {
namespace {

using detail::made_together;
using detail::route;

// Brings rows of all ranks to rank 0, whenever that asks for them.
class row_server {
 public:
  row_server(detail::channel& ranks, const array& own)
      : ranks_(ranks), own_(own), starts_(ranks.starts(own.shape()[0])) {}

  dims shape(std::int64_t rows) const {
    dims result = own_.shape();
    result[0] = rows;
    return result;
  }
  std::int64_t rows() const { return starts_.back(); }

  // For rank 0. An empty range ends the service.
  array fetch(const row_range& wanted) {
    ranks_.broadcast({static_cast<double>(wanted.first), static_cast<double>(wanted.last)});
    std::vector<route> from;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      if (part(wanted, rank).size() > 0) from.push_back({rank, part(wanted, rank).size()});
    }
    std::vector<std::byte> bytes(wanted.size() * row_bytes());
    exchange(wanted, from, bytes);
    return from_bytes(bytes, own_.dtype(), shape(wanted.size()), own_.device());
  }

  // For the others.
  void serve() {
    while (true) {
      const std::vector ends = ranks_.broadcast({0, 0});
      if (ends[0] == ends[1]) return;
      exchange({static_cast<std::int64_t>(ends[0]), static_cast<std::int64_t>(ends[1])}, {}, {});
    }
  }

 private:
  std::size_t row_bytes() const { return own_.shape().product(1) * itemsize(own_.dtype()); }

  // Those of the wanted rows that a rank has, counted from its first.
  row_range part(const row_range& wanted, int rank) const {
    const auto local = [&](std::int64_t row) {
      return std::clamp(row, starts_[rank], starts_[rank + 1]) - starts_[rank];
    };
    return {local(wanted.first), local(wanted.last)};
  }

  void exchange(const row_range& wanted, std::span<const route> from, std::span<std::byte> bytes) {
    const row_range mine = part(wanted, ranks_.rank());
    std::vector<route> to;
    if (mine.size() > 0) to.push_back({0, mine.size()});
    ranks_.exchange(row_bytes(), to, own_(slice{mine.first, mine.last}).to_bytes(), from, bytes);
  }

  detail::channel& ranks_;
  array own_;
  std::vector<std::int64_t> starts_;
};

}  // namespace

matrix read_sparse(const communicator& ranks, const std::filesystem::path& path,
                   std::optional<dtype> type, const device& target) {
  return made_together(ranks, [&] {
    return matrix::from_rows(ranks,
                             claret::read_sparse(path, ranks.channel()->share(), type, target));
  });
}

array read_array(const communicator& ranks, const std::filesystem::path& path,
                 const device& target) {
  return made_together(ranks,
                       [&] { return claret::read_array(path, ranks.channel()->share(), target); });
}

void write_array(const communicator& ranks, const std::filesystem::path& path, const expr& rows) {
  ranks.together([&] {
    if (rows.ndim() == 0) detail::reject("write_array: the shape () has no rows");
    ranks.channel()->require_same(
        "write_array: the type and the size of a row",
        {static_cast<double>(rows.dtype()), static_cast<double>(rows.shape().product(1))});
    row_server server(*ranks.channel(), rows);
    if (ranks.rank() != 0) return server.serve();
    claret::write_array(path, {server.shape(server.rows()), rows.dtype(),
                               [&](const row_range& wanted) { return server.fetch(wanted); }});
    server.fetch({});
  });
}

}  // namespace claret::mpi
