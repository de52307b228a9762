#include <algorithm>

#include "array/own_kernel.hpp"
#include "array/reduction/group_scan.cl.hpp"
#include "array/sorting/passes.hpp"
#include "array/sorting/radix_common.cl.hpp"
#include "array/sorting/radix_count.cl.hpp"
#include "array/sorting/radix_move.cl.hpp"
#include "array/sorting/radix_sum.cl.hpp"
#include "array/sorting/votes.cl.hpp"
#include "array/sorting/votes_trial.cl.hpp"
#include "runtime/trial.hpp"

// For long rows on GPUs: one launch for each digit of the keys, least first, in which a tile learns
// its places from the tiles before it (Onesweep; Adinets and Merrill, 2022).
namespace claret::detail {
namespace {

constexpr std::int64_t digits = 1 << digit_bits;  // Also the size of a work-group.

bool votes_rightly(const device& twin) {
  array answers;
  own_kernel(twin, std::string(votes_cl).append(votes_trial_cl), "trial")(
      {{32}, {32}}, out(answers, {32}, dtype::u32));
  const std::vector alike = answers.to_host<std::uint32_t>();
  return alike.front() == 0x3333'3333U && alike.back() == 0xCCCC'CCCCU;
}

// The keys of each work-item. A CPU that stands in for a GPU takes long to build for many.
std::int64_t items_for(const sort_passes& passes) {
  if (!is_nvidia(passes.out.device())) return 2;
  return passes.key_type() == dtype::u32 && !passes.request.with_order ? 32 : 16;
}

class radix_sort {
 public:
  explicit radix_sort(sort_passes& passes) : passes_(passes) {}

  void emit() {
    count_digits();
    for (std::int64_t pass = 0; pass < passes_.digits(); ++pass) move_keys(pass);
  }

 private:
  void count_digits() {
    const std::int64_t counters =
        std::min(tiles_, ceil_div(4L * passes_.out.device().compute_units, passes_.rows));
    const int counts = passes_.out.scratch(dtype::i32, counters * tallies_);

    kernel_writer counting(passes_.out, "count_digits");
    passes_.read(counting);
    counting.pointer("keys_out", passes_.place_keys(), true);
    counting.pointer("counts", counts, true);
    counting.size("counters", counters);
    share_notices(counting);
    launch(counting, radix_count_cl, passes_.rows * counters);

    kernel_writer summing(passes_.out, "sum_counts");
    summing.pointer("counts", counts, false);
    summing.pointer("totals", totals_, true);
    summing.size("counters", counters);
    launch(summing, radix_sum_cl, tallies_ / 16);
  }

  void move_keys(std::int64_t pass) {
    const bool last = pass + 1 == passes_.digits();
    kernel_writer kernel(passes_.out, "sort_by_digit");
    passes_.read_and_write(kernel, last ? passes_.request.keep : passes_.length, last);
    kernel.pointer("totals", totals_, false);
    kernel.size("pass", pass);
    const bool can_vote = is_nvidia(passes_.out.device()) &&
                          passes_trial(passes_.out.draft().device, "votes", votes_rightly);
    kernel.define("CAN_VOTE", can_vote ? 1 : 0);
    kernel.define("COUNTS", "int2");
    share_notices(kernel);
    launch(kernel,
           std::string(can_vote ? votes_cl : "").append(group_scan_cl).append(radix_move_cl),
           passes_.rows * tiles_);
  }

  void share_notices(kernel_writer& kernel) const {
    kernel.pointer("notices", notices_, true);
    kernel.pointer("tickets", tickets_, true);
    kernel.size("rows", passes_.rows);
    kernel.size("tiles", tiles_);
  }

  void launch(kernel_writer& kernel, std::string_view text, std::int64_t groups) const {
    kernel.define("PASSES", passes_.digits());
    kernel.define("ITEMS", items_for(passes_));
    kernel.launch(std::string(radix_common_cl).append(text), grid::linear(groups, digits));
  }

  sort_passes& passes_;
  std::int64_t tiles_ = ceil_div(passes_.length, items_for(passes_) * digits);
  std::int64_t tallies_ = passes_.rows * passes_.digits() * digits;
  int totals_ = passes_.out.scratch(dtype::i32, tallies_);
  int notices_ = passes_.out.scratch(dtype::u32, (tiles_ * tallies_));
  int tickets_ = passes_.out.scratch(dtype::u32, passes_.digits());
};

}  // namespace

bool prefers_radix_sort(const sort_passes& passes) {
  const device_info& device = passes.out.device();
  // OpenCL does not promise that a work-group goes on while another waits for it. These devices do.
  if (!is_nvidia(device) && device.type != device_type::cpu) return false;
  const std::int64_t tile = digits * items_for(passes);
  const std::int64_t bytes = (tile * static_cast<std::int64_t>(itemsize(passes.key_type()))) + 8192;
  constexpr std::int64_t most_in_notice = (1 << 30) - 1;
  if (device.local_memory < std::max<std::int64_t>(bytes, 32768) ||
      passes.length + tile > most_in_notice)
    return false;
  // A digit costs about as much as a round of merges, which doubles the sorted length.
  return passes.request.keep >= tile << passes.digits();
}

void emit_radix_sort(sort_passes& passes) { radix_sort(passes).emit(); }

}  // namespace claret::detail
