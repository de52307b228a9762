#include <cmath>

#include "claret/elementwise_function.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;

TEST(ElementwiseFunction, BroadcastsAndFusesWithItsNeighbours) {
  const cr::elementwise_function damped("damped", R"(
    // float damped(int) is not it.
    float damped(const float x, unsigned int times) { return x * exp(-0.5f * times); })");
  const doubles values = random_values(3L * 37);
  const cr::array x = upload(values, {3, 37});
  const cr::expr y = damped(x + 1, upload({0, 1, 2}, {3, 1}, dtype::u8)) * 2;
  doubles expected;
  for (int i = 0; i < 3 * 37; ++i)
    expected.push_back(2 * (values[i] + 1) * std::exp(-0.5 * std::floor(i / 37.0)));
  EXPECT_EQ(launches_for(y), 1);
  EXPECT_TRUE(all_close(y, expected, 1e-6));
}

TEST(ElementwiseFunction, TypesAndHelpersDoNotClashInOneKernel) {
  const cr::elementwise_function halved("halved",
                                        "#define TWO 2\r\n"
                                        "__constant int table[] = {1, TWO};\r\n"
                                        "T helper(T x) { return x / table[1]; }\r\n"
                                        "T halved(T x) { return helper(x); }");
  const cr::elementwise_function is_odd("is_odd", R"(
    #define TWO 2L
    long helper(long x) { return x % TWO; }
    bool is_odd(long x) { return helper(x); })");
  const cr::array n = upload({5, 8}, dtype::i32);
  const cr::array h = upload({5, 8}, dtype::f16);
  EXPECT_EQ(halved(h).dtype(), dtype::f16);
  EXPECT_EQ(is_odd(n).dtype(), dtype::boolean);
  const cr::expr mixed = cr::where(is_odd(n), halved(h) + cr::astype(halved(n), dtype::f16), 0);
  EXPECT_EQ(launches_for(mixed), 1);
  EXPECT_TRUE(all_close(mixed, {4.5, 0}));
}

TEST(ElementwiseFunction, ABuildErrorPointsIntoTheUsersText) {
  const cr::elementwise_function broken("broken", "float broken(float x) {\n  return x * GAIN;\n}");
  EXPECT_TRUE(fails_with([&] { cr::eval(broken(upload({1, 2}))); },
                         "your kernel does not build:\n<broken>:2:14: error: "));
}

TEST(ElementwiseFunction, RefusesWhatIsNoFunctionOfScalars) {
  const auto refused = [](const char* source, const char* words) {
    return fails_with([&] { cr::elementwise_function("f", source)(1.0, 2.0); }, words);
  };
  EXPECT_TRUE(refused("float g(float x) { return f(x); }", "no function named \"f\""));
  EXPECT_TRUE(refused("float4 f(float x) { return x; }", "not \"float4\""));
  EXPECT_TRUE(refused("float f(float* x) { return *x; }", "by value"));
  EXPECT_TRUE(refused("float f(float x) { return x; }", "takes 1 operands, but gets 2"));
}

}  // namespace
