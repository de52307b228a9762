#include "linalg/block_kernel.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>

#include "linalg/block_numbers.cl.hpp"
#include "linalg/block_prelude.cl.hpp"
#include "linalg/warp.cl.hpp"
#include "linalg/warp_trial.cl.hpp"
#include "runtime/trial.hpp"

namespace claret::detail {
namespace {

constexpr std::int32_t no_flaw = std::numeric_limits<std::int32_t>::max();

std::int64_t group_among(std::initializer_list<named<std::int64_t>> numbers) {
  return std::ranges::find(numbers, "GROUP", &named<std::int64_t>::name)->value;
}

bool compares_in_warps(const device& twin) {
  array answers;
  own_kernel(twin, std::string(warp_cl).append(warp_trial_cl), "trial")(
      {{64}, {64}}, out(answers, {64}, dtype::i32));
  const std::vector largest = answers.to_host<std::int32_t>();
  return largest.front() == 31 && largest.back() == 63;
}

std::string after_prelude(const block& like, std::initializer_list<std::string_view> texts,
                          std::int64_t group, bool is_crowded) {
  const bool has_warps = group % 32 == 0 && is_nvidia(like.info()) &&
                         passes_trial(*like.device().state(), "redux", compares_in_warps);
  std::string source = is_crowded ? "#define CROWDED 1\n" : "#define CROWDED 0\n";
  source.append(has_warps ? "#define WARP 32\n" : "#define WARP 1\n")
      .append(has_warps ? warp_cl : "");
  source.append(block_numbers_cl).append(block_prelude_cl);
  for (const std::string_view text : texts) source += text;
  return source;
}

}  // namespace

block_kernel::block_kernel(const block& like, std::initializer_list<std::string_view> texts,
                           std::string_view name,
                           std::initializer_list<named<std::int64_t>> numbers)
    : is_crowded_(is_crowd(like) && group_among(numbers) == 1),
      kernel_(own_kernel(like.device(),
                         after_prelude(like, texts, group_among(numbers), is_crowded_), name,
                         {{"T", like.dtype()}}, numbers)),
      batches_(like.batches()) {}

void block_kernel::append(std::vector<kernel_argument>& list, const block& given) {
  list.emplace_back(given.memory());
  list.push_back(by_value(given.where()));
}

void block_kernel::append(std::vector<kernel_argument>& list, const kernel_argument& given) {
  list.push_back(given);
}

void block_kernel::launch(std::int64_t groups, const std::vector<kernel_argument>& list) const {
  const std::int64_t count = batches_ * groups;
  if (!is_crowded_)
    return kernel_.launch({.global = {count * kernel_.limits().required_group_size[0]}}, list);
  constexpr std::int64_t together = 64;
  const std::int64_t rest = count % together;
  kernel_.launch({.global = {count - rest}, .local = {together}}, list);
  kernel_.launch({.global = {rest}, .local = {1}, .offset = {count - rest}}, list);
}

std::int64_t full_group(const device_info& device) {
  const auto most = static_cast<std::uint64_t>(device.max_work_group_size);
  return device.gpu_skeletons ? std::min<std::int64_t>(256, std::int64_t(std::bit_floor(most))) : 1;
}

bool is_crowd(const block& matrices) {
  const device_info& device = matrices.info();
  return full_group(device) >= 64 && matrices.batches() >= 64L * device.compute_units &&
         std::max(matrices.rows(), matrices.columns()) <= 8;
}

std::int64_t group_for(const block& matrices) {
  return is_crowd(matrices) ? 1 : full_group(matrices.info());
}

std::int64_t team_for(const block& matrices, std::int64_t length) {
  return std::min<std::int64_t>(group_for(matrices), length <= 128 ? 32 : 256);
}

std::int64_t most_team_sums(const block& like) {
  constexpr std::int64_t extra_for_each = 32;
  const auto bytes = static_cast<std::int64_t>(itemsize(like.dtype()));
  return like.info().local_memory / ((full_group(like.info()) + extra_for_each) * bytes);
}

flaws::flaws(const block& matrices)
    : firsts_(from_host({no_flaw, no_flaw}, matrices.device())), columns_(matrices.columns()) {}

flaws::found flaws::wait() const {
  const std::vector<std::int32_t> firsts = firsts_.to_host<std::int32_t>();
  const auto decoded = [&](std::int32_t number) -> std::optional<place> {
    if (number == no_flaw) return std::nullopt;
    return place{number / columns_, number % columns_};
  };
  return {decoded(firsts[0]), decoded(firsts[1])};
}

}  // namespace claret::detail
