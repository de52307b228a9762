#include "support/support.hpp"

namespace {

using support::all_close;
using support::doubles;

TEST(FileRows, SharesOfASymmetricFileAreItsRows) {
  const support::temporary_folder folder;
  const auto path = folder.write(
      "a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n3 1 5\n2 2 6\n2 1 7\n");
  const std::vector<doubles> values{{7, 5}, {7, 6}, {5}, {}};
  const std::vector<std::vector<int>> columns{{1, 2}, {0, 1}, {0}, {}};
  for (int index = 0; index < 4; ++index) {
    const cr::sparse_matrix a = cr::read_sparse(path, {index, 4}, {}, cr::default_device());
    EXPECT_EQ(a.shape(), cr::dims(index < 3 ? 1 : 0, 3));
    EXPECT_TRUE(all_close(a.values(), values[index]));
    EXPECT_EQ(a.indices().to_host<int>(), columns[index]);
  }
}

TEST(FileRows, ArraysAreWrittenInPiecesAndReadInShares) {
  constexpr std::int64_t rows = 140'000;
  const support::temporary_folder folder;
  const doubles values = support::random_values(2 * rows);
  const cr::array whole = support::upload(values, {rows, 2});
  for (const char* name : {"x.npy", "x.mtx"}) {
    const std::filesystem::path path = folder.path() / name;
    cr::write_array(path, {whole.shape(), whole.dtype(), [&](const cr::row_range& wanted) {
                             EXPECT_LT(wanted.size(), rows);
                             return cr::array(whole(cr::slice{wanted.first, wanted.last}));
                           }});
    EXPECT_TRUE(all_close(cr::read_array(path, {3, 4}, cr::default_device()),
                          doubles(values.end() - (rows / 2), values.end())));
  }
}

TEST(FileRows, SharesOfAFileInFortranOrder) {
  const support::temporary_folder folder;
  const std::string header = "{'descr': '|u1', 'fortran_order': True, 'shape': (3, 2)}";
  const auto path =
      folder.write("x.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) +
                                '\0' + header + "\1\2\3\4\5\6");
  EXPECT_THAT(cr::read_array(path, {0, 2}, cr::default_device()).to_host<std::uint8_t>(),
              testing::ElementsAre(1, 4, 2, 5));
}

}  // namespace
