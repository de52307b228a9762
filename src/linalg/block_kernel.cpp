#include "linalg/block_kernel.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>

#include "linalg/block_prelude.cl.hpp"

namespace claret::detail {
namespace {

constexpr std::int32_t no_flaw = std::numeric_limits<std::int32_t>::max();

std::string after_prelude(std::initializer_list<std::string_view> texts, bool is_crowded) {
  std::string source = is_crowded ? "#define CROWDED 1\n" : "#define CROWDED 0\n";
  source += block_prelude_cl;
  for (const std::string_view text : texts) source += text;
  return source;
}

bool is_group_of_one(const named<std::int64_t>& number) {
  return number.name == "GROUP" && number.value == 1;
}

}  // namespace

block_kernel::block_kernel(const block& like, std::initializer_list<std::string_view> texts,
                           std::string_view name,
                           std::initializer_list<named<std::int64_t>> numbers)
    : is_crowded_(is_crowd(like) && std::ranges::any_of(numbers, is_group_of_one)),
      kernel_(own_kernel(like.device(), after_prelude(texts, is_crowded_), name,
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
