#include <algorithm>

#include "array/sorting/insertion.cl.hpp"
#include "array/sorting/key_sort.hpp"
#include "array/sorting/radix_pass.cl.hpp"
#include "array/sorting/ranking.cl.hpp"
#include "plan/map.hpp"

// For CPUs: a pass for each byte of the keys, least first; or just one, where rows are short or few
// keys are kept.
namespace claret::detail {
namespace {

constexpr int digit_bits = 8;
constexpr std::int64_t short_row = 128;

void sort_each_row(sort_passes& passes, std::string_view text) {
  const std::int64_t size = passes.rows * passes.length;
  kernel_writer kernel(passes.out, "sort_rows");
  passes.read_and_write(kernel, passes.request.keep, true);
  kernel.define("LONGEST", short_row);
  kernel.define("KEYS", kernel.library().type(passes.out.anchor().type, 16));
  kernel.launch(text, share_among_threads(kernel, passes.out.device(), passes.rows, size));
}

void distribute_keys(sort_passes& passes, int shift) {
  const device_info& device = passes.out.device();
  const std::int64_t size = passes.rows * passes.length;
  const std::int64_t chunks = ceil_div(cpu_threads_for(device, size), passes.rows);
  const std::int64_t chunk = ceil_div(passes.length, chunks);
  const int counts =
      passes.out.scratch(dtype::i32, chunks > 1 ? passes.rows * chunks << digit_bits : 1);
  const auto launch = [&](kernel_writer& kernel, bool counting) {
    kernel.pointer("counts", counts, true);
    kernel.define("DIGITS", 1 << digit_bits);
    kernel.define("ONLY_COUNTS", counting ? 1 : 0);
    kernel.size("shift", shift);
    kernel.size("chunks", chunks);
    kernel.size("chunk", chunk);
    kernel.launch(radix_pass_cl, share_among_threads(kernel, device, passes.rows * chunks, size));
  };
  if (chunks > 1) {
    kernel_writer counting(passes.out, "count_digits");
    passes.read(counting);
    launch(counting, true);
  }
  const bool last = shift + digit_bits >= passes.request.bits;
  kernel_writer moving(passes.out, "sort_by_digit");
  passes.read_and_write(moving, last ? passes.request.keep : passes.length, last);
  launch(moving, false);
}

}  // namespace

void emit_cpu_sort(sort_passes& passes) {
  const std::int64_t keep = passes.request.keep;
  if (passes.length <= short_row) return sort_each_row(passes, ranking_cl);
  if (keep <= 256 && passes.length >= 32 * keep) return sort_each_row(passes, insertion_cl);
  for (int shift = 0; shift < passes.request.bits; shift += digit_bits)
    distribute_keys(passes, shift);
}

}  // namespace claret::detail
