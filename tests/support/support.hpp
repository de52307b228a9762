#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "claret/claret.hpp"

namespace cr = claret;

namespace support {

using doubles = std::vector<double>;
using complexes = std::vector<std::complex<double>>;

/// Seeded numbers from `low` to `high` that f32 holds exactly.
doubles random_values(std::int64_t count, unsigned seed = 1, double low = -1, double high = 1);

/// `values` on the default device as `type`. These also work on a device without f64.
cr::array upload(const doubles& values, const cr::dims& shape, cr::dtype type = cr::dtype::f32);
cr::array upload(const doubles& values, cr::dtype type = cr::dtype::f32);
doubles download(const cr::expr& values);
complexes download_complex(const cr::expr& values);

/// Whether every element is within `tolerance * (1 + |expected|)`. NaN equals NaN.
testing::AssertionResult all_close(const cr::expr& actual, const doubles& expected,
                                   double tolerance = 0);
testing::AssertionResult all_close(const cr::expr& actual, const complexes& expected,
                                   double tolerance);

/// How the default device's counters move while `work` runs.
cr::counters counted(const std::function<void()>& work);

/// The launches that it takes to evaluate `value`.
std::int64_t launches_for(const cr::expr& value);

/// Whether `work` throws a `cr::error` whose message contains `words`.
testing::AssertionResult fails_with(const std::function<void()>& work, const std::string& words);

bool has_f64();
inline cr::dtype widest_float() { return has_f64() ? cr::dtype::f64 : cr::dtype::f32; }

/// What a solve in `widest_float` reaches by default.
inline double default_rtol() { return has_f64() ? 1e-8 : 1e-5; }

/// Whether the long tests are to run too.
inline bool is_sweep() { return std::getenv("CLARET_SWEEP") != nullptr; }

/// Whether the default device is Oclgrind, on which only small sizes finish.
bool is_simulator();

/// A path under `CLARET_TEST_DATA`, or nothing if the data is absent.
std::optional<std::filesystem::path> data_path(const std::filesystem::path& relative);

/// A new empty folder, removed with the object.
class temporary_folder {
 public:
  temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

struct process_result {
  int status;
  std::string out;
  std::string err;
};

/// Runs the `claret` program. `environment` holds NAME=VALUE entries.
process_result run_cli(const std::vector<std::string>& arguments,
                       const std::vector<std::string>& environment = {});

}  // namespace support

#define SKIP_WITHOUT_F64() \
  if (!support::has_f64()) GTEST_SKIP() << "the device has no f64"

#define SKIP_UNLESS_SWEEP() \
  if (!support::is_sweep()) GTEST_SKIP() << "set CLARET_SWEEP=1"

/// Declares `name` as a path under the test data, or skips the test.
#define DATA_OR_SKIP(name, relative)                         \
  const auto name##_found = support::data_path(relative);    \
  if (!name##_found) GTEST_SKIP() << "test data is missing"; \
  const std::filesystem::path& name = *name##_found
