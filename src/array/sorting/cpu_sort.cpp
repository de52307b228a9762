#include <algorithm>

#include "array/sorting/insertion.cl.hpp"
#include "array/sorting/passes.hpp"
#include "array/sorting/radix_cpu.cl.hpp"
#include "array/sorting/ranking.cl.hpp"
#include "plan/map.hpp"

// For CPUs: a pass for each byte of the keys, least first; or just one, where rows are short or few
// keys are kept.
namespace claret::detail {
namespace {

constexpr std::int64_t short_row = 192;
constexpr std::int64_t most_inserted = 256;

void sort_each_row(kernel_writer& kernel, sort_passes& passes, std::string_view text, int width) {
  const std::int64_t size = passes.rows * passes.length;
  passes.read_and_write(kernel, passes.request.keep, true);
  kernel.define("KEYS", kernel.library().type(passes.key_type(), width));
  kernel.launch(text, share_among_threads(kernel, passes.out.device(), passes.rows, size));
}

void rank_keys(sort_passes& passes) {
  kernel_writer kernel(passes.out, "rank_keys");
  kernel.define("LONGEST", short_row);
  sort_each_row(kernel, passes, ranking_cl, 16);
}

void insert_keys(sort_passes& passes) {
  const node& keys = passes.out.operand(0);
  kernel_writer kernel(passes.out, "insert_keys");
  kernel.define("MOST_KEPT", most_inserted);
  kernel.load_hook("eight_keys_at", keys, {.extents = {keys.size}, .width = 8, .aligned = false});
  sort_each_row(kernel, passes, insertion_cl, 8);
}

// A pass by digits reads the keys twice.
void store_keys(sort_passes& passes) {
  stage& out = passes.out;
  const node& keys = out.operand(0);
  if (out.in_memory(keys)) return;
  const int slot = passes.place_keys();
  emit_visits(out, "make_keys", keys.size,
              [&](kernel_writer& kernel, std::string_view name, const hook_form& form) {
                kernel.hook(name, form, {}, [&](scope& body, const position& at) {
                  body.store(slot, body.evaluate_lanes(keys, at), at);
                  return std::nullopt;
                });
              });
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
    kernel.launch(radix_cpu_cl, share_among_threads(kernel, device, passes.rows * chunks, size));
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
  if (keep <= most_inserted && passes.length >= std::max<std::int64_t>(16 * keep, 128))
    return insert_keys(passes);
  if (passes.length <= short_row) return rank_keys(passes);
  store_keys(passes);
  for (int shift = 0; shift < passes.request.bits; shift += digit_bits)
    distribute_keys(passes, shift);
}

}  // namespace claret::detail
