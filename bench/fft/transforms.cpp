#include <fmt/core.h>

#include <cmath>

#include "claret/fft.hpp"
#include "fft/peers.hpp"
#include "graph/node.hpp"
#include "harness/bench.hpp"

namespace bench {
namespace {

using complexes = std::vector<std::complex<float>>;

std::int64_t points() { return std::int64_t{1} << (on_gpu() ? 25 : 21); }

// Rows share one random array, which takes longer to make than they do to measure.
cr::array samples(std::int64_t rows, std::int64_t length) {
  static const cr::array all = random_array({points()}, cr::dtype::c64);
  return cr::reshape(all(cr::slice{0, rows * length}), {rows, length});
}

complexes on_host(const cr::expr& values) { return values.to_host<std::complex<float>>(); }

bool agree(const complexes& actual, const complexes& expected) {
  double off = 0;
  double whole = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    off += std::norm(actual[i] - expected[i]);
    whole += std::norm(expected[i]);
  }
  return std::sqrt(off / whole) < 1e-5;
}

double traffic(const cr::array& x, const cr::array& y) {
  return static_cast<double>(x.node()->bytes() + y.node()->bytes());
}

void report_transform(const fft_problem& problem, bool with_peers) {
  const auto [rows, length, both_axes] = problem;
  const cr::array x = samples(rows, length);
  cr::array y;
  row measured{.work = both_axes ? fmt::format("2-D FFT, {} x {} c64", rows, length)
                                 : fmt::format("FFT, {} rows of {} c64", rows, length),
               .seconds = time_of([&] { y = problem.both_axes ? cr::fft2(x) : cr::fft(x); }),
               .bytes = traffic(x, y)};

  const cr::slice checked{both_axes ? 0 : rows - 1};
  complexes expected = on_host(x(checked));
  fftw_transform({both_axes ? rows : 1, length, both_axes}, expected);
  require(agree(on_host(y(checked)), expected), measured.work);

  for (const auto& [name, peer] :
       {std::pair("VkFFT", &vkfft_seconds), std::pair("clFFT", &clfft_seconds)}) {
    if (!with_peers) break;
    const cr::array z = cr::zeros_like(x);
    const auto seconds = peer(problem, x.node()->storage->handle(), z.node()->storage->handle());
    if (seconds && agree(on_host(z(checked)), expected)) {
      measured.peers.push_back({name, *seconds});
    } else {
      measured.note += fmt::format("{} {}  ", name, seconds ? "is wrong" : "refuses it");
    }
  }
  if (with_peers && !on_gpu()) {
    complexes input = on_host(x);
    measured.peers.push_back({"FFTW", fftw_seconds(problem, input)});
  }
  report(measured);
}

void report_rows(std::initializer_list<std::int64_t> lengths, bool with_peers = true) {
  for (const std::int64_t length : lengths)
    report_transform({points() / length, length}, with_peers);
}

const suite short_rows("F1", [] {
  if (on_gpu()) report_rows({256, 1000, 4096});
});
const suite prime_rows("F2", [] {
  if (on_gpu()) report_rows({1009});
});
const suite long_rows("F3", [] {
  if (on_gpu()) report_rows({1 << 16, 1 << 20});
});
const suite cpu_rows("C4", [] {
  if (!on_gpu()) report_rows({256, 1000, 4096, 1009, 1 << 16, 1 << 20});
});

const suite matrix("F4", [] {
  const std::int64_t side = on_gpu() ? 4096 : 1024;
  report_transform({side, side, true}, true);
});

void report_filter(std::int64_t length) {
  const cr::array x = samples(points() / length, length);
  const cr::array h = random_array({length}, cr::dtype::c64, 2);
  cr::array y;
  const double seconds = time_of([&] { y = cr::ifft(cr::fft(x) * h); });

  complexes expected = on_host(x(-1));
  fftw_transform({1, length}, expected);
  for (std::size_t k = 0; const std::complex<float> gain : on_host(h))
    expected[k++] *= gain / static_cast<float>(length);
  fftw_transform({1, length}, expected, true);
  require(agree(on_host(y(-1)), expected), "the filtered row");
  report({.work = fmt::format("ifft(fft(x) * h), {} rows of {} c64", x.shape()[0], length),
          .seconds = seconds,
          .bytes = traffic(x, y)});
}

const suite filter("F5", [] { report_filter(4096); });

const suite nearby("Fnear", [] {
  report_rows({243, 273, 1001, 1024, 4000, 4095, 65520, 1000000}, false);
  if (on_gpu()) report_transform({4000, 4095, true}, false);
  report_filter(4000);
});

// Each direction has the complex transform of the same shape as its peer.
void report_real(const fft_problem& problem) {
  const auto [rows, length, both_axes] = problem;
  const cr::dims lengths = both_axes ? cr::dims{rows, length} : cr::dims{length};
  const cr::array z = samples(rows, length);
  const cr::array x = cr::real(z);
  cr::array spectrum;
  cr::array back;
  const auto measured = [&](std::string_view name, const auto& real, const auto& twin) {
    const double seconds = time_of(real);
    return row{.work = fmt::format("{}{}, {} x {} f32", name, problem.both_axes ? "2" : "",
                                   problem.rows, problem.length),
               .seconds = seconds,
               .bytes = traffic(x, spectrum),
               .peers = {{"complex", time_of([&] { cr::eval(twin()); })}}};
  };
  const row forward = measured(
      "rfft", [&] { spectrum = cr::rfftn(x, lengths); }, [&] { return cr::fftn(z, lengths); });
  const row inverse = measured(
      "irfft", [&] { back = cr::irfftn(spectrum, lengths); },
      [&] { return cr::ifftn(z, lengths); });

  const cr::slice checked{both_axes ? 0 : rows - 1};
  complexes expected = on_host(x(checked));
  require(agree(on_host(back(checked)), expected), inverse.work);
  fftw_transform({both_axes ? rows : 1, length, both_axes}, expected);
  const cr::array whole = cr::reshape(cr::from_host(expected), {-1, length});
  require(agree(on_host(spectrum(checked)),
                on_host(whole(cr::slice{}, cr::slice{0, (length / 2) + 1}))),
          forward.work);
  report(forward);
  report(inverse);
}

const suite real_rows("Freal", [] {
  const std::int64_t side = on_gpu() ? 4096 : 1024;
  for (const std::int64_t length : cr::dims{4096, 4095, 100'000, 59'049, 1 << 20})
    report_real({points() / length, length});
  report_real({1, points() / 2});
  report_real({side, side, true});
});

}  // namespace
}  // namespace bench
