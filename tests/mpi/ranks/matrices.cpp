#include "ranks.hpp"

namespace ranks {
namespace {

TEST(Matrices, ProductsWithAnyShapeAndARankWithoutRows) {
  on_first(3, [](const mpi::communicator& team) {
    const host_sparse whole = host_sparse::random(std::vector(101, 5), 67);
    const mpi::matrix a = spread(team, whole, {0, 40, 40, 101});
    const complexes x = support::small_integers(67);
    const complexes y = support::small_integers(101);
    EXPECT_EQ(whole_of(mpi::matmul(a, part_of(x, a.own_columns())), a.own_rows(), 101),
              whole.times(x));
    const cr::array back = a.as_operator().adjoint()(part_of(y, a.own_rows()));
    EXPECT_EQ(whole_of(back, a.own_columns(), 67), whole.transposed().times(y));
  });
}

TEST(Matrices, ColumnsBeyondThirtyTwoBits) {
  on_first(3, [](const mpi::communicator& team) {
    constexpr std::int64_t columns = 5'000'000'000;
    const std::vector<std::int64_t> offsets{0, 2};
    const std::vector<std::int64_t> indices{team.rank(), columns - 1};
    const mpi::matrix a =
        mpi::matrix::from_csr(team, columns, offsets, indices, cr::from_host({2.0, 1.0}));
    // A view that repeats one element takes no memory.
    const cr::expr x =
        cr::broadcast_to(cr::from_host({team.rank() + 1.0}), {a.own_columns().size()});
    EXPECT_EQ(mpi::matmul(a, x).item<double>(), 5);
  });
}

TEST(Matrices, AsymmetryBetweenRanksIsSeen) {
  on_first(2, [](const mpi::communicator& team) {
    host_sparse whole = host_sparse::of(cr::poisson({12, 10, 10}));
    EXPECT_TRUE(spread(team, whole, {0, 600, 1200}).as_operator().block()->is_hermitian);
    whole.entries[{650, 550}] *= 1.000001;
    EXPECT_FALSE(spread(team, whole, {0, 600, 1200}).as_operator().block()->is_hermitian);
  });
}

TEST(Matrices, OneFileFromAllRanks) {
  on_first(4, [](const mpi::communicator& team) {
    const support::temporary_folder folder;
    const std::filesystem::path path = folder.path() / "x.npy";
    const std::vector<std::int64_t> starts{0, 5, 300'000, 300'000, 300'007};
    const complexes whole = support::small_integers(starts.back());
    mpi::write_array(team, path, part_of(whole, {starts[team.rank()], starts[team.rank() + 1]}));
    if (team.rank() == 0) {
      EXPECT_TRUE(host_sparse::numbers_of(cr::read_array(path)) == whole);
    }
  });
}

TEST(Devices, RanksTakeTurnsOverThoseOfOneModel) {
  on_first(4, [](const mpi::communicator& team) {
    const auto alike =
        std::ranges::count(cr::devices(), cr::default_device().name(), &cr::device_info::name);
    EXPECT_EQ(mpi::open_device(team).info().index,
              cr::default_device().info().index + (team.rank() % alike));
    EXPECT_EQ(mpi::open_device(team, "0").info().index, 0);
  });
}

}  // namespace
}  // namespace ranks
