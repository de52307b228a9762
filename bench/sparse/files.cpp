#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "claret/matrix_market.hpp"
#include "sparse/problems.hpp"

namespace bench {
namespace {

// A figure of this process from Linux, in bytes.
double status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field) continue;
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

void report_reading(const std::string& work, const cr::sparse_matrix& a, cr::symmetry kind) {
  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     fmt::format("claret-bench-{}.mtx", std::random_device()());
  cr::write_matrix_market(path, a, {.symmetry = kind});
  const auto bytes = static_cast<double>(std::filesystem::file_size(path));

  // A device of its own, whose pool has nothing to give.
  const cr::device fresh = cr::open_device(std::to_string(a.device().info().index));
  std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
  const double before = status_bytes("VmRSS:");
  const cr::sparse_matrix back = cr::read_sparse(path, {}, fresh);
  fresh.wait();
  const double peak = status_bytes("VmHWM:") - before;
  const double seconds = time_of([&] { cr::read_sparse(path); });
  std::filesystem::remove(path);

  require(back.values().to_host<double>() == a.values().to_host<double>(), work);
  const auto csr_bytes = static_cast<double>((12 * a.nnz()) + (4 * a.rows()));
  report({.work = fmt::format("reading {}, {:.0f} MB", work, bytes / 1e6),
          .seconds = seconds,
          .note = fmt::format("{:.0f} MB/s on one core; peak memory {:.1f} x the CSR",
                              bytes / seconds / 1e6, peak / csr_bytes)});
}

const suite reading("E2", [] {
  report_reading("power-law rows", power_law(1 << 18).on_device(), cr::symmetry::general);
  report_reading("symmetric Poisson 100^3", cr::poisson({100, 100, 100}), cr::symmetry::symmetric);
});

}  // namespace
}  // namespace bench
