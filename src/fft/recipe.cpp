#include "fft/recipe.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "fft/local_memory.hpp"
#include "fft/numbers.hpp"
#include "graph/layout.hpp"

namespace claret::detail::fourier {
namespace {

using factors = std::vector<std::int64_t>;

constexpr std::int64_t sector_bytes = 32;       // The least that a GPU moves to or from its memory.
constexpr std::int64_t cache_line_bytes = 128;  // Also one row of the banks of local memory.
constexpr std::int64_t warp = 32;
constexpr std::int64_t largest_group = 512;
constexpr std::int64_t largest_for_one_line = 640;  // It leaves the registers for a radix of 32.

std::int64_t point_bytes(dtype type) { return static_cast<std::int64_t>(itemsize(type)); }

std::int64_t power_of_two_in(std::int64_t n) {
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(n, 1)));
}

// Hooks handle at most eight complex lanes.
int width_for(dtype type, const device_info& device) {
  if (device.gpu_skeletons) return 1;
  return std::min(device.vector_bytes / static_cast<int>(itemsize(real_type(type))), 8);
}

// The fewest factors, and of those the most even ones. Only primes may exceed `largest`.
factors factorise(std::int64_t n, std::int64_t largest, std::int64_t previous) {
  const auto cost = [](const factors& all) {
    return std::pair(all.size(), std::reduce(all.begin(), all.end()));
  };
  factors best;
  for (std::int64_t radix = 2; radix <= std::min(n, previous); ++radix) {
    if (n % radix != 0 || (radix > largest && least_prime_factor(radix) < radix)) continue;
    factors all = factorise(n / radix, largest, radix);
    if (all.empty() && radix < n) continue;
    all.insert(all.begin(), radix);
    if (best.empty() || cost(all) < cost(best)) best = std::move(all);
  }
  return best;
}

factors choose_radices(std::int64_t n, dtype type, const device_info& device) {
  const auto up_to = [](std::int64_t length, std::int64_t largest) {
    return factorise(length, largest, std::max(largest, largest_direct_prime));
  };
  // A CPU's sixteen registers hold four points with room to spare, but stages cost more than
  // spills.
  if (!device.gpu_skeletons) return up_to(n, std::has_single_bit<std::uint64_t>(n) ? 4 : 10);

  // A GPU keeps up with its memory for three stages. After a first radix of 16, they meet no
  // conflicts in local memory.
  std::int64_t largest = 16;
  for (const std::int64_t stretched : {25, n > 8192 ? 32 : 25}) {
    if (type == dtype::c64 && up_to(n, largest).size() > 3 && up_to(n, stretched).size() <= 3)
      largest = stretched;
  }
  factors even = up_to(n, largest);
  if (even.size() < 3 || n % 16 != 0) return even;
  factors wide = up_to(n / 16, largest);
  wide.insert(wide.begin(), 16);
  return wide.size() == even.size() ? wide : even;
}

// Room for a tile. A little is left to the hooks, and a CPU's tile should stay in its own cache.
std::int64_t tile_limit(std::int64_t wanted, device_state& device) {
  constexpr std::int64_t for_hooks = 1024;
  constexpr std::int64_t most_on_cpu = 288 << 10;
  const std::int64_t usable = local_memory_for(wanted + for_hooks, device) - for_hooks;
  return device.info().gpu_skeletons ? usable : std::min(usable, most_on_cpu);
}

// Neighbouring work-items should meet different banks, also where they cross to the next line.
std::int64_t line_pitch_for(const recipe& plan, std::int64_t lines, bool interleaved) {
  const std::int64_t banks = cache_line_bytes / point_bytes(plan.line.type);
  const std::int64_t run = interleaved ? banks / lines : plan.stages.front().span;
  if (lines == 1 || run >= banks) return plan.cells();
  if (run <= 1) return plan.cells() | 1;
  return (ceil_div(plan.cells() - run, banks) * banks) + run;
}

// Short lines fill a modest tile. Interleaved ones should cover whole cache lines, which is worth a
// larger tile, and must cover whole sectors. Writing part of a sector costs as much as writing
// three or four, so ragged runs should be longer still.
std::int64_t wanted_lines(const recipe& plan, access memory, const device_info& device) {
  const std::int64_t point = point_bytes(plan.line.type);
  const std::int64_t line = plan.core * point * width_for(plan.line.type, device);
  const std::int64_t modest = power_of_two_in((16 << 10) / line);
  const std::int64_t large = power_of_two_in((64 << 10) / line);
  if (memory == access::along) return modest;
  if (!device.gpu_skeletons) return std::clamp<std::int64_t>(large, 4, 16);
  const std::int64_t sample = plan.line.real ? point / 2 : point;
  const std::int64_t per_cache_line = cache_line_bytes / sample;
  const std::int64_t least = sector_bytes / sample;
  if (memory == access::across) return std::clamp(large, least, std::max(per_cache_line, modest));
  return std::clamp(large < per_cache_line ? 2 * large : large, least,
                    std::max(2 * per_cache_line, modest));
}

}  // namespace

recipe::recipe(const line_kind& line, const device_info& device)
    : line(line), core(rough_part(line.length) == 1 ? line.length : line.length - 1) {
  std::int64_t span = core;
  std::int64_t roots = 0;
  for (const std::int64_t radix : choose_radices(core, line.type, device)) {
    span /= radix;
    stages.push_back({radix, span, roots});
    roots += (radix - 1) * span;
  }
  rader_spectrum = roots;
  fold_roots = roots + (uses_rader() ? core : 0);
}

bool fits_one_kernel(const line_kind& line, bool interleaved, device_state& device) {
  constexpr std::int64_t most_spare_cells = 64;
  constexpr std::int64_t longest = 1 << 15;
  const std::int64_t n = line.length;
  if (n < 2 || n > longest) return false;
  if (rough_part(n) > 1 && (rough_part(n - 1) > 1 || least_prime_factor(n) < n)) return false;
  const device_info& info = device.info();
  const std::int64_t cell = point_bytes(line.type) * width_for(line.type, info);
  const std::int64_t bytes =
      (n + most_spare_cells) * (interleaved ? std::max(cell, sector_bytes) : cell);
  return bytes <= tile_limit(bytes, device);
}

bool fills_sectors(std::int64_t count, dtype type) {
  return count * point_bytes(type) % sector_bytes == 0;
}

tile_shape::tile_shape(const recipe& plan, access memory, device_state& device)
    : width(width_for(plan.line.type, device.info())) {
  const device_info& info = device.info();
  for (lines = wanted_lines(plan, memory, info);; lines /= 2) {
    line_pitch = info.gpu_skeletons ? line_pitch_for(plan, lines, memory != access::along)
                                    : plan.cells() | 1;
    const std::int64_t bytes = lines * line_pitch * width * point_bytes(plan.line.type);
    if (lines == 1 || bytes <= tile_limit(bytes, device)) break;
  }
  // One butterfly of the largest radix for each work-item, or as few as the device allows.
  const std::int64_t radix = std::ranges::max(plan.stages, {}, &radix_stage::radix).radix;
  const std::int64_t butterflies = lines * plan.core / radix;
  const std::int64_t most =
      std::min(lines == 1 ? largest_for_one_line : largest_group, info.max_work_group_size);
  const std::int64_t share = ceil_div(butterflies, ceil_div(butterflies, most));
  group_size = info.gpu_skeletons ? std::min(ceil_div(share, warp) * warp, most) : 1;
}

}  // namespace claret::detail::fourier
