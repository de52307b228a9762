#include "claret/program.hpp"
#include "runtime/builtin_declarations.hpp"
#include "support/support.hpp"

namespace {

using cr::detail::builtin_declarations;
using testing::HasSubstr;
using testing::Not;

TEST(BuiltinDeclarations, CoverOnlyWhatTheCodeNames) {
  const std::string text = builtin_declarations("x = exp(y); // sin(y)").value();
  EXPECT_THAT(text, HasSubstr("double8 __attribute__((overloadable)) exp(double8);"));
  EXPECT_THAT(text, Not(HasSubstr("sin")));
}

TEST(BuiltinDeclarations, GiveWayToTheDriversForOtherFunctions) {
  EXPECT_FALSE(builtin_declarations("atom_add(p, 1)"));
  EXPECT_FALSE(builtin_declarations("#define LOAD(n) vload##n"));
  EXPECT_TRUE(builtin_declarations("#define convert_T convert_float"));
}

TEST(BuiltinDeclarations, SufficeForGeneratedKernels) {
  const cr::array x = cr::from_host(std::vector(100, 1.0F));
  EXPECT_TRUE(builtin_declarations(cr::explain(cr::sum(cr::where(x > 0, cr::exp(x), x)))));
}

// A result type is no part of a mangled name, so only the compiler can find a wrong one.
TEST(BuiltinDeclarations, AgreeWithThoseOfPocl) {
  if (cr::default_device().info().platform != "Portable Computing Language") GTEST_SKIP();
  const auto one_of_each_family = builtin_declarations(
      "get_group_id get_work_dim barrier exp native_exp native_divide pow fmax step fma mix ldexp "
      "pown ilogb nan frexp sincos isnan isless dot min clamp select bitselect abs abs_diff clz "
      "mul_hi mad_hi mul24 mad24 any shuffle shuffle2 prefetch atomic_add atomic_xchg atomic_inc "
      "atomic_cmpxchg read_imagef write_imagef vload3 vstore16 vload_half vstore_half4_rtz "
      "convert_uchar8_sat_rte convert_double");
  EXPECT_NO_THROW(cr::program::from_source(one_of_each_family.value() + "__kernel void k() {}"));
}

}  // namespace
