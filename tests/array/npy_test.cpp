#include "claret/npy.hpp"

#include "array/types.hpp"

namespace {

using namespace support;
using namespace std::string_literals;

std::string npy(const std::string& header, const std::string& data, char version = 1) {
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

std::string dictionary(const std::string& type, const std::string& shape) {
  return "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }";
}

cr::array read(const std::string& content) {
  return cr::read_npy(temporary_folder().write("a.npy", content));
}

TEST(Npy, WritesWhatNumPyWrites) {
  const temporary_folder folder;
  cr::write_npy(folder.path() / "a.npy", cr::from_host<std::int16_t>({1, 258}));
  const std::string header = dictionary("'<i2'", "(2,)");
  EXPECT_EQ(read_file(folder.path() / "a.npy"),
            npy(header + std::string(117 - header.size(), ' ') + '\n', "\1\0\2\1"s));
}

TEST(Npy, EveryTypeAndRankSurvivesARoundTrip) {
  const temporary_folder folder;
  for (const cr::dtype type : device_types()) {
    for (const cr::dims& shape : {cr::dims(), cr::dims(0, 2), cr::dims(2, 3, 5)}) {
      std::vector<std::byte> bytes(shape.product() * cr::itemsize(type));
      for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<std::byte>(type == cr::dtype::boolean ? i % 2 : i);
      cr::write_npy(folder.path() / "a.npy", cr::from_bytes(bytes, type, shape));
      const cr::array back = cr::read_npy(folder.path() / "a.npy");
      EXPECT_EQ(back.dtype(), type);
      EXPECT_EQ(back.shape(), shape);
      EXPECT_EQ(back.to_bytes(), bytes);
    }
  }
}

TEST(Npy, ReadsEveryVersionOrderAndSpelling) {
  for (const char version : {1, 2, 3}) {
    EXPECT_EQ(read(npy(dictionary("'>u2'", "()"), "\1\2", version)).item<int>(), 258);
  }
  EXPECT_EQ(
      read(npy(dictionary("'>c8'", "(1,)"), "\x3f\x80\0\0\xc0\0\0\0"s)).item<std::complex<float>>(),
      std::complex<float>(1, -2));
  EXPECT_EQ(read(npy(dictionary("'|b1'", "(1,)"), "\7")).to_bytes()[0], std::byte{1});
  const cr::array columns = read(
      npy("{\"shape\":(2L,\t3L),\"fortran_order\":True,\"descr\":\"u1\"}\r\n", "\1\2\3\4\5\6"));
  EXPECT_EQ(columns.shape(), cr::dims(2, 3));
  EXPECT_THAT(columns.to_host<std::uint8_t>(), testing::ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST(Npy, ReadsRealFiles) {
  DATA_OR_SKIP(tables, "tables");
  EXPECT_EQ(cr::read_npy(tables / "digits.npy").shape(), cr::dims(1797, 64));
  EXPECT_EQ(cr::read_npy(tables / "sunspots.npy")(1).item<float>(), 11);
}

TEST(Npy, RefusesByName) {
  const auto refused = [](const std::string& content, const std::string& words) {
    return fails_with([&] { read(content); }, "a.npy: " + words);
  };
  EXPECT_TRUE(refused(npy(dictionary("'|O'", "(1,)"), ""), "it holds an object array"));
  EXPECT_TRUE(
      refused(npy(dictionary("[('x', '<f4')]", "(1,)"), ""), "it holds a structured array"));
  EXPECT_TRUE(refused(npy(dictionary("'<U3'", "(1,)"), ""), "it holds elements of the type '<U3'"));
  EXPECT_TRUE(refused(npy(dictionary("'<f4'", "(2,)"), "abcde"),
                      "it is truncated: the data has 5 of 8 bytes"));
  EXPECT_TRUE(refused(npy(dictionary("'<f4'", "(1000000000000,)"), ""), "it is truncated"));
  EXPECT_TRUE(
      refused(npy(dictionary("'<f4'", "(-1,)"), ""), "the shape (-1,) has a negative extent"));
  EXPECT_TRUE(refused(npy(dictionary("'<f4'", "(x,)"), ""), "its header is malformed"));
  EXPECT_TRUE(refused(npy("{'descr': '<f4'}", ""), "its header lacks"));
  EXPECT_TRUE(refused(npy("{}", "", 4), "it has version 4"));
  EXPECT_TRUE(refused("PK\3\4", "it is a .npz archive"));
  EXPECT_TRUE(refused("", "it is not a .npy file"));
  const std::string whole = npy(dictionary("'<f4'", "(1,)"), "abcd");
  for (std::size_t length = 6; length < whole.size(); ++length)
    EXPECT_TRUE(refused(whole.substr(0, length), "it is truncated"));
  EXPECT_TRUE(fails_with([] { cr::read_npy("no/such.npy"); }, "cannot read no/such.npy"));
}

}  // namespace
