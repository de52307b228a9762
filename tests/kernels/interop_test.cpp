#include "claret/image.hpp"
#include "claret/opencl.hpp"
#include "claret/program.hpp"
#include "runtime/opencl.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;
using floats = std::vector<float>;

cr::detail::owned_memory buffer_of(floats values, cl_context context) {
  return cr::detail::owned_memory(clCreateBuffer(
      context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data(), nullptr));
}

floats content(cl_mem memory, const cr::device& home = cr::default_device()) {
  floats values(4);
  clEnqueueReadBuffer(cr::queue_of(home), memory, CL_TRUE, 0, 4 * sizeof(float), values.data(), 0,
                      nullptr, nullptr);
  return values;
}

class Interop : public testing::Test {
 public:
  cr::device home = cr::default_device();
  cr::detail::owned_memory memory = buffer_of({1, 2, 3, 4}, cr::context_of(home));
  cr::array adopted = cr::adopt_buffer(memory.get(), {2, 2}, dtype::f32, home);
};

TEST_F(Interop, AdoptedMemoryIsAlwaysWrittenInPlace) {
  const cr::expr other_holder = adopted(0);
  adopted += 1;
  EXPECT_EQ(content(memory.get()), (floats{2, 3, 4, 5}));
  adopted = cr::transpose(adopted);
  EXPECT_EQ(content(memory.get()), (floats{2, 4, 3, 5}));
  adopted.set({1}, 0);
  EXPECT_EQ(content(memory.get()), (floats{2, 4, 0, 0}));
  cr::program::from_source("__kernel void mark(__global float* x) { x[3] = 9; }")
      .kernel("mark")({.global = {1}}, cr::inout(adopted));
  EXPECT_EQ(content(memory.get()), (floats{2, 4, 0, 9}));
  EXPECT_EQ(cr::writable_memory_of(adopted), memory.get());
}

TEST_F(Interop, ArraysMadeFromItLeaveTheMemoryAlone) {
  cr::array working = cr::expr(std::move(adopted));
  working += 1;
  EXPECT_TRUE(all_close(working, {2, 3, 4, 5}));
  EXPECT_EQ(content(memory.get()), (floats{1, 2, 3, 4}));
}

TEST_F(Interop, AWritableExportUnsharesFirst) {
  const cr::array original = upload({1, 2, 3, 4});
  cr::array shared = original;
  EXPECT_EQ(cr::memory_of(shared), cr::memory_of(original));
  const float seven = 7;
  clEnqueueFillBuffer(cr::queue_of(home), cr::writable_memory_of(shared), &seven, sizeof seven, 0,
                      2 * sizeof seven, 0, nullptr, nullptr);
  EXPECT_TRUE(all_close(shared, {7, 7, 3, 4}));
  EXPECT_TRUE(all_close(original, {1, 2, 3, 4}));
}

TEST_F(Interop, KeepsTheCallersContextAndQueueAlive) {
  cl_device_id id = cr::device_id_of(home);
  cr::detail::owned_context context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
  cr::detail::owned_queue queue(clCreateCommandQueue(context.get(), id, 0, nullptr));
  const cr::device theirs = cr::adopt_queue(queue.get());
  EXPECT_EQ(cr::queue_of(theirs), queue.get());
  EXPECT_EQ(cr::context_of(cr::adopt_context(context.get(), id)), context.get());
  cr::array x =
      cr::adopt_buffer(buffer_of({1, 2, 3, 4}, context.get()).get(), {2, 2}, dtype::f32, theirs);
  queue.reset();
  context.reset();
  x += 1;
  EXPECT_EQ(content(cr::memory_of(x), theirs), (floats{2, 3, 4, 5}));
  EXPECT_TRUE(fails_with([&] { cr::adopt_buffer(memory.get(), {4}, dtype::f32, theirs); },
                         "another context"));
}

TEST_F(Interop, AdoptsImages) {
  const cr::array image = cr::to_image(upload({1, 2, 3, 4}, {1, 2, 1, 2}));
  cl_mem pixels = cr::memory_of(image);
  EXPECT_TRUE(all_close(cr::adopt_image(pixels, {1, 2, 1, 2}, home), {1, 2, 3, 4}));
  EXPECT_TRUE(fails_with([&] { cr::adopt_image(pixels, {1, 5, 1, 2}, home); }, "there are 2 by 1"));
  EXPECT_TRUE(fails_with([&] { cr::adopt_buffer(pixels, {4}, dtype::f32, home); }, "not a buffer"));
}

TEST_F(Interop, RefusesShortBuffersAndViews) {
  EXPECT_TRUE(fails_with([&] { cr::adopt_buffer(memory.get(), {5}, dtype::f32, home); },
                         "takes 20 bytes, but the buffer has 16"));
  EXPECT_TRUE(fails_with([&] { cr::memory_of(adopted(1)); }, "a view"));
}

}  // namespace
