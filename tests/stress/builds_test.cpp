#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>

#include "runtime/trial.hpp"
#include "support/support.hpp"

namespace {

std::atomic<int> builds_to_fail = 0;

TEST(Builds, ThatFailWithoutAReasonAreTriedAgainButNotForever) {
  const auto build_after = [](int failures) {
    builds_to_fail = failures;
    return cr::program::from_source("__kernel void after_" + std::to_string(failures) +
                                    "(int n) {}");
  };
  EXPECT_NO_THROW(build_after(2).kernel("after_2"));
  EXPECT_THROW(build_after(100), cr::build_error);
  builds_to_fail = 0;
}

TEST(Builds, OfAKernelWithoutParametersWorkOrNameTheCause) {
  const auto build = [] { return cr::program::from_source("__kernel void bare() {}"); };
  if (cr::detail::is_nvidia(cr::default_device().info())) {
    EXPECT_THROW(build(), cr::build_error);
    EXPECT_TRUE(support::fails_with(build, "a kernel without parameters"));
  } else {
    EXPECT_EQ(build().signatures().size(), 1U);
  }
}

}  // namespace

// The dynamic linker prefers this to the OpenCL loader's.
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  const auto build =
      reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  const cl_int status = build(program, count, devices, options, notify, data);
  if (builds_to_fail == 0) return status;
  --builds_to_fail;
  return CL_BUILD_PROGRAM_FAILURE;
}
