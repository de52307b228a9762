#include "fft/tables.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <map>
#include <mutex>
#include <unsupported/Eigen/FFT>
#include <vector>

#include "fft/numbers.hpp"

namespace claret::detail::fourier {
namespace {

using complexes = std::vector<std::complex<double>>;

enum table_name : std::uint8_t { roots, places, twiddles, chirps, chirp_spectra, weights };

// Holds at most `most_tables` tables in an eighth of the device's memory. It holds buffers, as
// arrays would keep the device alive.
class table_cache {
 public:
  using key = std::array<std::int64_t, 7>;

  struct table {
    buffer_ptr storage;
    std::int64_t size;
    std::uint64_t last_use = 0;
  };

  template <class Make>
  table get(const key& name, std::int64_t budget, const Make& make) {
    const std::scoped_lock lock(mutex_);
    auto found = tables_.find(name);
    if (found == tables_.end()) {
      found = tables_.emplace(name, make()).first;
      bytes_ += found->second.storage->capacity();
    }
    found->second.last_use = ++clock_;
    table wanted = found->second;
    while (tables_.size() > most_tables || bytes_ > budget) forget_oldest();
    return wanted;
  }

 private:
  static constexpr std::size_t most_tables = 256;

  void forget_oldest() {
    const auto oldest = std::ranges::min_element(
        tables_, {}, [](const auto& entry) { return entry.second.last_use; });
    bytes_ -= oldest->second.storage->capacity();
    tables_.erase(oldest);
  }

  std::mutex mutex_;
  std::map<key, table> tables_;
  std::int64_t bytes_ = 0;
  std::uint64_t clock_ = 0;
};

template <class T>
table_cache::table upload(const std::vector<T>& values, device_state& device) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  buffer_ptr storage = device.allocate(std::ssize(bytes));
  device.upload(*storage, 0, bytes);
  return {std::move(storage), std::ssize(values)};
}

// `key` leaves its last entry to the type.
template <class Make>
node_ptr cached(table_cache::key key, dtype type, const device_ptr& device, const Make& make) {
  key.back() = static_cast<std::int64_t>(type);
  auto [storage, size, last_use] =
      device->cache<table_cache>().get(key, device->info().global_memory / 8, [&] {
        const auto values = make();
        if (type != dtype::c64) return upload(values, *device);
        return upload(std::vector<std::complex<float>>(values.begin(), values.end()), *device);
      });
  return make_buffer(device, std::move(storage), type, layout::row_major({size}));
}

std::complex<double> conjugate_if(bool condition, std::complex<double> z) {
  return condition ? std::conj(z) : z;
}

// The inverse transform, divided by the length.
complexes host_inverse(const complexes& values) {
  complexes result;
  Eigen::FFT<double>().inv(result, values);
  return result;
}

complexes chirp_values(std::int64_t n, bool inverse) {
  complexes values(n);
  for (std::int64_t k = 0, square = 0; k < n; square = (square + (2 * k) + 1) % (2 * n), ++k) {
    values[k] = conjugate_if(inverse, unit_root(square, 2 * n));
  }
  return values;
}

}  // namespace

node_ptr roots_table(const line_kind& line, const device_ptr& device) {
  return cached({roots, line.length, line.real}, line.type, device, [&] {
    const recipe plan(line, device->info());
    complexes values;
    for (const auto& [radix, span, first_root] : plan.stages) {
      for (std::int64_t m = 1; m < radix; ++m) {
        for (std::int64_t j = 0; j < span; ++j) values.push_back(unit_root(m * j, radix * span));
      }
    }
    if (plan.uses_rader()) {
      complexes permuted;
      for (const std::int64_t power : generator_powers(line.length)) {
        permuted.push_back(unit_root(power, line.length));
      }
      std::ranges::copy(host_inverse(permuted), std::back_inserter(values));
    }
    for (std::int64_t k = 0; line.real && k <= line.length / 2; ++k) {
      values.push_back(unit_root(k, 2 * line.length));
    }
    return values;
  });
}

node_ptr rader_places(const line_kind& line, const device_ptr& device) {
  const auto type = static_cast<std::int64_t>(line.type);
  return cached({places, line.length, type}, dtype::u16, device, [&] {
    const recipe plan(line, device->info());
    const std::int64_t span = plan.stages.front().span;
    std::vector<std::uint16_t> cells(line.length + 1);
    cells.front() = plan.spare();
    cells.back() = plan.spare() + 1;
    for (std::int64_t q = 0; const std::int64_t power : generator_powers(line.length)) {
      cells[power] = (q / span * plan.top_pitch()) + (q % span);
      ++q;
    }
    return cells;
  });
}

node_ptr twiddle_table(std::int64_t n, std::int64_t step, const dims& shape, bool inverse,
                       dtype type, const device_ptr& device) {
  return cached({twiddles, n, step, shape[0], shape[1], inverse}, type, device, [&] {
    complexes values;
    values.reserve(shape.product());
    for (std::int64_t r = 0; r < shape[0]; ++r) {
      for (std::int64_t c = 0; c < shape[1]; ++c) {
        values.push_back(conjugate_if(inverse, unit_root(step * r * c, n)));
      }
    }
    return values;
  });
}

node_ptr chirp(std::int64_t n, bool inverse, dtype type, const device_ptr& device) {
  return cached({chirps, n, inverse}, type, device, [&] { return chirp_values(n, inverse); });
}

node_ptr chirp_spectrum(std::int64_t n, std::int64_t padded, bool inverse, dtype type,
                        const device_ptr& device) {
  return cached({chirp_spectra, n, padded, inverse}, type, device, [&] {
    complexes values = chirp_values(n, !inverse);
    values.resize(padded);
    for (std::int64_t k = 1; k < n; ++k) values[padded - k] = values[k];
    return host_inverse(values);  // Of an even sequence, both directions give the same.
  });
}

node_ptr fold_weights(std::int64_t n, bool inverse, dtype type, const device_ptr& device) {
  return cached({weights, n, inverse}, type, device, [&] {
    complexes values((n / 2) + 1);
    for (std::int64_t k = 0; k <= n / 2; ++k) {
      const std::complex<double> root = unit_root(k, n);
      values[k] = conjugate_if(inverse, {(1 + root.imag()) / 2, -root.real() / 2});
    }
    return values;
  });
}

}  // namespace claret::detail::fourier
