#include "claret/program.hpp"

#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;

int answer_of(const cr::program& program) {
  cr::array result;
  program.kernel("answer")({.global = {1}}, cr::out(result, {}, dtype::i32));
  return result.item<int>();
}

TEST(Program, IncludedFilesArePartOfTheKey) {
  const temporary_folder folder;
  const std::filesystem::path headers = folder.path() / "my \"headers\"";
  std::filesystem::create_directory(headers);
  folder.write("near.h", "#pragma once\n#include \"near.h\"\nint near(void) { return 1; }");
  const auto file =
      folder.write("answer.cl",
                   "\xEF\xBB\xBF#include \"near.h\" /* a comment\r\n"
                   "#include \"in a comment.h\" */\r\n"
                   "\t#  include <far.h>\r\n#include \"near.h\"\r\n"
                   "#ifdef NEVER\r\n#include \"absent.h\"\r\n#endif\r\n"
                   "__kernel void answer(__global int* x) { *x = near() + FAR + D; }");
  const cr::program_options options{.definitions = {{"D", 300}}, .include_paths = {headers}};
  folder.write("my \"headers\"/far.h", "#define FAR 20");
  EXPECT_EQ(answer_of(cr::program::from_file(file, options)), 321);
  EXPECT_EQ(counted([&] { cr::program::from_file(file, options); }).builds, 0);
  folder.write("my \"headers\"/far.h", "#define FAR 50");
  EXPECT_EQ(answer_of(cr::program::from_file(file, options)), 351);
}

TEST(Program, KeepsItsSignaturesInTheDiskCache) {
  const char* source = "__kernel void k(__constant uint4* a, __local half* b, const long n) {}";
  cr::program::from_source(source);
  const cr::device fresh = cr::open_device(std::to_string(cr::default_device().info().index));
  EXPECT_EQ(to_string(cr::program::from_source(source, {}, fresh).signatures().at(0)),
            "k(__constant uint4* a, __local half* b, long n)");
}

TEST(Program, RefusesBadOptionsFilesAndNames) {
  const auto refused = [](const cr::program_options& options, const char* words) {
    return fails_with([&] { cr::program::from_source("", options); }, words);
  };
  EXPECT_TRUE(refused({.definitions = {{"A B"}}}, "not the name of a macro"));
  EXPECT_TRUE(refused({.definitions = {{"A", "1\n#error"}}}, "must be one line"));
  EXPECT_TRUE(refused({.types = {{"T2", dtype::f32}}}, "does not end in a digit"));
  EXPECT_TRUE(fails_with([] { cr::program::from_file("absent.cl"); }, "cannot read absent.cl"));
  EXPECT_TRUE(fails_with([] { cr::program::from_binary({}); }, "neither SPIR nor SPIR-V"));
}

TEST(Program, SaysWhichBinariesTheDeviceLoads) {
  // The header of SPIR-V 9.0, which no device has, and the end of a function.
  const std::array<std::uint32_t, 6> words{0x07230203, 0x00090000, 0, 1, 0, 0x00010038};
  const auto bytes = std::as_bytes(std::span(words));
  EXPECT_TRUE(fails_with([&] { cr::program::from_binary(bytes); },
                         "cannot load SPIR-V_9.0. It can load: OpenCL C source"));
  EXPECT_TRUE(fails_with([&] { cr::program::from_binary(bytes.first(22)); }, "cut short"));
}

TEST(Program, GenericKernelsHaveEveryWidthOfEveryType) {
  const char* source = R"(
    #define COPY(n, at) store_To##n(convert_To##n##_sat(load_Ti##n(0, x + at)), 0, y + at)
    __kernel void widths(__global const Ti* x, __global To* y) {
      const To1 first = convert_To(load_Ti(0, x));
      store_To(first, 0, y);
      COPY(2, 1); COPY(3, 3); COPY(4, 6); COPY(8, 10); COPY(16, 18);
    })";
  doubles values(34);
  for (int index = 0; index < 34; ++index) values[index] = 3 * index;
  std::vector pairs{
      std::pair(dtype::f16, dtype::f32), {dtype::i8, dtype::f16}, {dtype::f32, dtype::u16}};
  if (has_f64()) pairs.emplace_back(dtype::f64, dtype::i64);
  for (const auto& [from, to] : pairs) {
    cr::array y;
    cr::program::from_source(source, {.types = {{"Ti", from}, {"To", to}}})
        .kernel("widths")({.global = {1}}, upload(values, from), cr::out(y, {34}, to));
    EXPECT_TRUE(all_close(y, values)) << from << " to " << to;
  }
}

class Arguments : public testing::Test {
 public:
  cr::program program = cr::program::from_source(R"(
    typedef struct { int low, high; } range;
    typedef T small;
    __kernel void mix_all(__global const float* x, small n, float3 v, range r, __local int* scratch,
                          __global const int* optional, __global float* y) {
      y[0] = x[0] + n + v.z + r.high + (optional == 0 ? 0.5f : 0);
    })",
                                                 {.types = {{"T", dtype::i16}}});
  cr::kernel kernel = program.kernel("mix_all");
  cr::array x = upload({1});
  cr::array y = upload({0});
  std::array<float, 3> v{0, 0, 300};
  std::array<int, 2> range{0, 4000};
  std::vector<cr::kernel_argument> arguments{
      x, 20, v, cr::by_value(range), cr::local_memory<int>(4), nullptr, cr::out(y)};

  testing::AssertionResult refuses(int index, const cr::kernel_argument& other, const char* words) {
    std::vector<cr::kernel_argument> changed = arguments;
    changed[index] = other;
    return fails_with([&] { kernel.launch({.global = {1}}, changed); }, words);
  }
  testing::AssertionResult refuses(const cr::ndrange& items, const char* words) {
    return fails_with([&] { kernel.launch(items, arguments); }, words);
  }
};

TEST_F(Arguments, OfEveryKindArrive) {
  kernel.launch({.global = {1}}, arguments);
  EXPECT_TRUE(all_close(y, {4321.5}));
  EXPECT_EQ(counted([&] { kernel.launch({.global = {0}}, arguments); }).launches, 0);
}

TEST_F(Arguments, AMismatchNamesTheParameter) {
  EXPECT_TRUE(refuses(0, upload({1}, dtype::i32),
                      "parameter 1, __global const float* x, cannot take an array of i32"));
  EXPECT_TRUE(refuses(0, cr::inout(x), "float* x, cannot take an array of f32 to write"));
  EXPECT_TRUE(refuses(1, 2.5, "short n, cannot take a number of type f64"));
  EXPECT_TRUE(refuses(1, 40000, "short n, cannot hold 40000"));
  EXPECT_TRUE(refuses(1, x, "short n, cannot take an array"));
  EXPECT_TRUE(refuses(2, cr::float4{}, "float3 v, cannot take a float4"));
  EXPECT_TRUE(refuses(3, 1, "range r, cannot take a number of type i32; claret does not know"));
  EXPECT_TRUE(refuses(4, x, "__local int* scratch, cannot take an array"));
  EXPECT_TRUE(refuses(4, cr::local_memory<int>(1 << 28), "scratch, brings its local memory to"));
  EXPECT_TRUE(refuses(6, cr::local_memory<float>(1), "float* y, cannot take local memory"));
  EXPECT_TRUE(fails_with([&] { kernel({.global = {1}}, x); }, "short n, has no argument"));
  arguments.emplace_back(1);
  EXPECT_TRUE(refuses({.global = {1}}, "takes 7 arguments, but gets 8"));
  EXPECT_TRUE(
      fails_with([&] { program.kernel("mix"); }, "no kernel named \"mix\"; it has mix_all"));
}

TEST_F(Arguments, OnAnotherDeviceAreRefused) {
  const cr::device other = cr::open_device(std::to_string(x.device().info().index));
  EXPECT_TRUE(refuses(0, x.to(other), "the program is on another device"));
}

TEST_F(Arguments, ABadRangeIsRefused) {
  EXPECT_TRUE(refuses({}, "one to three dimensions"));
  EXPECT_TRUE(refuses({.global = {5}, .local = {2}}, "must be a multiple"));
  EXPECT_TRUE(refuses({.global = {4, 4}, .local = {2}}, "the same dimensions"));
  EXPECT_TRUE(refuses({.global = {-1}}, "cannot be negative"));
  EXPECT_TRUE(refuses({.global = {1 << 20}, .local = {1 << 20}}, "holds at most"));
}

}  // namespace
