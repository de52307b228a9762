#include <cmath>
#include <cstdlib>
#include <iostream>
#include <set>

#include "models.hpp"

namespace {

namespace fs = std::filesystem;
using cr::precision;
using cr::storage;

void expect_match(const fs::path& folder, precision mode = precision::high,
                  storage where = storage::buffer) {
  SCOPED_TRACE(testing::Message() << folder << ", precision " << int(mode) << ", storage "
                                  << int(where));
  const cr::onnx::model net(folder / "model.onnx", {mode, where});
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_directory()) continue;
    const support::test_set set(net, entry.path());
    const cr::onnx::results outputs = net.run(set.inputs);
    for (std::size_t index = 0; index < outputs.size(); ++index)
      EXPECT_LE(support::relative_error(outputs[index], set.outputs[index]),
                mode == precision::high ? 1e-4 : 2e-2);
  }
}

TEST(Models, MnistMatchesItsTestSets) {
  DATA_OR_SKIP(folder, "models/mnist-8");
  expect_match(folder);
  expect_match(folder, precision::normal, storage::image);
}

TEST(Models, SweepOverAllInEveryMode) {
  SKIP_UNLESS_SWEEP();
  DATA_OR_SKIP(models, "models");
  for (const storage where : {storage::buffer, storage::image}) {
    for (const precision mode : {precision::high, precision::normal, precision::low}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(models))
        expect_match(entry.path(), mode, where);
    }
  }
}

// At the tolerances of ONNX's own runner.
testing::AssertionResult agrees(const cr::array& actual, const cr::array& expected) {
  if (actual.shape() != expected.shape() || actual.dtype() != expected.dtype())
    return testing::AssertionFailure() << actual.dtype() << actual.shape() << " is not "
                                       << expected.dtype() << expected.shape();
  const support::doubles found = support::download(actual);
  const support::doubles wanted = support::download(expected);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const double a = found[index];
    const double b = wanted[index];
    if (a == b || (std::isnan(a) && std::isnan(b))) continue;
    if (std::isfinite(b) && std::abs(a - b) <= 1e-7 + (1e-3 * std::abs(b))) continue;
    return testing::AssertionFailure() << "element " << index << " is " << a << ", not " << b;
  }
  return testing::AssertionSuccess();
}

bool passes(const fs::path& folder) {
  const cr::onnx::model net(folder / "model.onnx");
  const support::test_set set(net, folder / "test_data_set_0");
  const cr::onnx::results outputs = net.run(set.inputs);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const testing::AssertionResult verdict = agrees(outputs[index], set.outputs[index]);
    EXPECT_TRUE(verdict) << folder.filename() << ", output " << index;
    if (!verdict) return false;
  }
  return true;
}

// Cases whose expected values go against the specification. ONNX Runtime sides with claret on them.
bool is_mistaken(const fs::path& folder, bool is_debians) {
  const std::string name = folder.filename();
  // ONNX 1.12 takes the new length before it is rounded; later releases have corrected that.
  if (name.starts_with("test_resize_downsample_scales_") && name.ends_with("_align_corners"))
    return is_debians;
  // Its divisor counts taps that lie beyond the padding.
  return name == "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True";
}

// Each other case must pass or be refused. CLARET_ONNX_CASES names another folder of them.
TEST(Operators, SweepOverTheNodeTests) {
  const char* const other = std::getenv("CLARET_ONNX_CASES");
  const fs::path cases = other != nullptr ? other : "/usr/share/libonnx-testdata/data/node";
  SKIP_UNLESS_SWEEP();
  if (!fs::exists(cases)) GTEST_SKIP() << "install " << cases;
  int passed = 0;
  int refused = 0;
  const std::set<fs::path> folders{fs::directory_iterator(cases), fs::directory_iterator()};
  for (const fs::path& folder : folders) {
    if (is_mistaken(folder, other == nullptr)) continue;
    try {
      passed += passes(folder) ? 1 : 0;
    } catch (const cr::onnx::unsupported&) {
      ++refused;
    } catch (const cr::error& problem) {
      ADD_FAILURE() << folder.filename() << ": " << problem.what();
    }
  }
  std::cout << passed << " of " << folders.size() << " passed, and " << refused
            << " were refused\n";
  EXPECT_GE(passed, other != nullptr ? 1 : 670);
}

}  // namespace
