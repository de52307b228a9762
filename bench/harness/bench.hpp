#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "claret/claret.hpp"

namespace cr = claret;

namespace bench {

/// In seconds. OpenBLAS's threads spin for less than this after loading and after each call, and
/// halve the rate of a CPU device meanwhile.
inline constexpr double outlasting_openblas = 0.15;

struct peer_time {
  std::string name;
  double seconds;
};

/// One line of the table.
struct row {
  std::string work;
  double seconds = 0;
  double bytes = 0;       ///< The least memory traffic, if that is what bounds the work.
  double operations = 0;  ///< Floating-point operations, if they are.
  std::vector<peer_time> peers{};
  std::string note{};
  double floor = 0;  ///< The least seconds that the device allows. Rows with one are ranked.
};

/// A static object of this type adds rows to the table, under a name that the command line selects.
struct suite {
  suite(const char* name, void (*measure)());
};

void report(const row& measured);

/// Tells why a row whose input is absent was not measured.
void skip(const std::string& reason);

/// Whether the command line's `--only` leaves this work in, for suites with many rows.
bool is_wanted(const std::string& work);

/// Seconds for one warm call of `work`: the median of five batches, each ended by a device wait.
double time_of(const std::function<void()>& work, double batch_length = 0.015,
               const cr::device& device = cr::default_device());

/// Ends the suite unless its answer is right.
void require(bool holds, const std::string& what);
void require_near(double actual, double expected, double relative, const std::string& what);

/// GPUs get the large sizes, and other devices those that they finish in seconds.
bool on_gpu();

/// Seeded numbers from -1 to 1, on the host or on the default device.
std::vector<float> random_floats(std::int64_t count, unsigned seed = 1);
cr::array random_array(const cr::dims& shape, cr::dtype type = cr::dtype::f32, unsigned seed = 1);

std::filesystem::path data_path(const std::filesystem::path& relative);

/// The default device's OpenCL objects, so that peers run on the same queue.
struct opencl_handles {
  cl_context context;
  cl_device_id device;
  cl_command_queue queue;
};
opencl_handles handles();

/// A hand-written `z = x + 2 y` launched through OpenCL itself, in seconds for `count` floats.
double raw_triad_seconds(std::int64_t count);

/// The bandwidth of that triad on large arrays, in bytes per second.
double peak_bandwidth();

}  // namespace bench
