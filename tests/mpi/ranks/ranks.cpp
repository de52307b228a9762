#include "ranks.hpp"

namespace ranks {
namespace {

MPI_Comm current_team = MPI_COMM_NULL;

}  // namespace

void on_first(int count, const std::function<void(const mpi::communicator&)>& work) {
  static const mpi::communicator world(MPI_COMM_WORLD);
  MPI_Comm_split(MPI_COMM_WORLD, world.rank() < count ? 0 : MPI_UNDEFINED, 0, &current_team);
  world.together([&] {
    if (current_team == MPI_COMM_NULL) return;
    SCOPED_TRACE(testing::Message() << "rank " << world.rank() << " of " << count);
    work(mpi::communicator(current_team));
    MPI_Comm_free(&current_team);
  });
}

mpi::matrix spread(const mpi::communicator& team, const host_sparse& a,
                   const std::vector<int>& starts, cr::dtype type) {
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> indices;
  complexes values;
  auto entry = a.entries.lower_bound({starts[team.rank()], 0});
  for (int row = starts[team.rank()]; row < starts[team.rank() + 1]; ++row) {
    for (; entry != a.entries.end() && entry->first.first == row; ++entry) {
      indices.push_back(entry->first.second);
      values.push_back(entry->second);
    }
    offsets.push_back(std::ssize(indices));
  }
  return mpi::matrix::from_csr(team, a.columns, offsets, indices,
                               host_sparse::array_of(values, type));
}

cr::array part_of(const complexes& whole, const cr::row_range& rows, cr::dtype type) {
  return host_sparse::array_of({whole.begin() + rows.first, whole.begin() + rows.last}, type);
}

complexes whole_of(const cr::expr& own, const cr::row_range& rows, std::int64_t size) {
  complexes whole(size);
  std::ranges::copy(host_sparse::numbers_of(own), whole.begin() + rows.first);
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(2 * size), MPI_DOUBLE, MPI_SUM,
                current_team);
  return whole;
}

double residual_of(const host_sparse& whole, const mpi::matrix& a, const cr::expr& x,
                   const complexes& b) {
  return whole.residual(cr::from_host(whole_of(x, a.own_columns(), whole.columns)), b);
}

}  // namespace ranks

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  GTEST_FLAG_SET(brief, rank != 0);
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
