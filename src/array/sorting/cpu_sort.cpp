#include <algorithm>
#include <bit>

#include "array/sorting/insertion.cl.hpp"
#include "array/sorting/network.cl.hpp"
#include "array/sorting/passes.hpp"
#include "array/sorting/radix_cpu.cl.hpp"
#include "array/sorting/ranking.cl.hpp"
#include "plan/map.hpp"

// For CPUs: a pass for each digit of the keys, least first; or just one, where rows fit the cache
// or few keys are kept.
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
  constexpr std::int64_t few = 8;
  const bool keeps_few = passes.request.keep <= few && passes.length > few;
  // Those few must fit the registers.
  const int lanes =
      (keeps_few || passes.length <= few) && passes.out.device().vector_bytes < 64 ? 8 : 16;
  kernel.define("FEW", few);
  kernel.define("KEEPS_FEW", keeps_few ? 1 : 0);
  kernel.define("LANES", lanes);
  kernel.define("PLACES", kernel.library().type(dtype::i32, lanes));
  sort_each_row(kernel, passes, ranking_cl, lanes);
}

void insert_keys(sort_passes& passes) {
  const node& keys = passes.out.operand(0);
  kernel_writer kernel(passes.out, "insert_keys");
  kernel.define("MOST_KEPT", most_inserted);
  kernel.load_hook("eight_keys_at", keys, {.extents = {keys.size}, .width = 8, .aligned = false});
  sort_each_row(kernel, passes, insertion_cl, 8);
}

// A key with its origin must fit one number, and narrow keys take few passes by digits.
dtype item_type(const sort_passes& passes) {
  return passes.request.with_order ? dtype::u64 : passes.key_type();
}
bool suits_network(const sort_passes& passes) {
  constexpr std::int64_t most_bytes = 1 << 16;
  return passes.request.bits > 16 &&
         (!passes.request.with_order || passes.key_type() == dtype::u32) && passes.length > 56 &&
         passes.length * std::int64_t(itemsize(item_type(passes))) <= most_bytes;
}

void sort_by_network(sort_passes& passes) {
  const int lanes = item_type(passes) == dtype::u32 ? 16 : 8;
  kernel_writer kernel(passes.out, "sort_by_network");
  kernel.define("LANES", lanes);
  kernel.define("LEVELS", std::bit_width(static_cast<std::uint64_t>((passes.length - 1) / lanes)));
  kernel.define("ITEM", kernel.library().type(item_type(passes)));
  kernel.define("ITEMS", kernel.library().type(item_type(passes), lanes));
  sort_each_row(kernel, passes, network_cl, lanes);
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

std::int64_t chunks_per_row(const sort_passes& passes) {
  return ceil_div(cpu_threads_for(passes.out.device(), passes.rows * passes.length), passes.rows);
}

// Longer digits save passes. The lines being filled must stay in the cache, and each chunk adds up
// the counts of all, which must cost less than its own keys.
std::int64_t number_of_passes(const sort_passes& passes) {
  constexpr int longest = 11;
  const std::int64_t chunks = chunks_per_row(passes);
  const bool fills_one_array = !passes.request.with_order || passes.key_type() == dtype::u32;
  const bool is_long = passes.length >= std::max<std::int64_t>(1 << 15, chunks * chunks << longest);
  return fills_one_array && is_long ? ceil_div(passes.request.bits, longest) : passes.digits();
}

void distribute_keys(sort_passes& passes, std::int64_t pass, std::int64_t count) {
  // Digits are never shorter than usual, so that more sorts share a program.
  const auto bits = std::max<std::int64_t>(digit_bits, ceil_div(passes.request.bits, count));
  const device_info& device = passes.out.device();
  const std::int64_t size = passes.rows * passes.length;
  const std::int64_t chunks = chunks_per_row(passes);
  const std::int64_t chunk = ceil_div(passes.length, chunks);
  const int counts = passes.out.scratch(dtype::i32, chunks > 1 ? passes.rows * chunks << bits : 1);
  const auto launch = [&](kernel_writer& kernel, bool counting) {
    kernel.pointer("counts", counts, true);
    kernel.define("MISSES_CACHE", passes.length > 1 << 17 ? 1 : 0);
    kernel.define("DIGITS", 1 << bits);
    kernel.define("ONLY_COUNTS", counting ? 1 : 0);
    kernel.size("shift", pass * bits);
    kernel.size("chunks", chunks);
    kernel.size("chunk", chunk);
    kernel.launch(radix_cpu_cl, share_among_threads(kernel, device, passes.rows * chunks, size));
  };
  if (chunks > 1) {
    kernel_writer counting(passes.out, "count_digits");
    passes.read(counting);
    launch(counting, true);
  }
  const bool last = pass + 1 == count;
  kernel_writer moving(passes.out, "sort_by_digit");
  passes.read_and_write(moving, last ? passes.request.keep : passes.length, last);
  launch(moving, false);
}

}  // namespace

void emit_cpu_sort(sort_passes& passes) {
  const std::int64_t keep = passes.request.keep;
  if (keep <= most_inserted && passes.length >= std::max<std::int64_t>(16 * keep, 128))
    return insert_keys(passes);
  if (suits_network(passes)) return sort_by_network(passes);
  if (passes.length <= short_row) return rank_keys(passes);
  store_keys(passes);
  const std::int64_t count = number_of_passes(passes);
  for (std::int64_t pass = 0; pass < count; ++pass) distribute_keys(passes, pass, count);
}

}  // namespace claret::detail
