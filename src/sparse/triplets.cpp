#include "sparse/triplets.hpp"

#include <bit>

#include "array/sorting/key_sort.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
#include "runtime/fail.hpp"
#include "sparse/items.hpp"
#include "sparse/lengths.hpp"
#include "sparse/triplets.cl.hpp"

namespace claret::detail {
namespace {

// The triplets in row-major order, with repeats.
struct arrangement {
  array offsets;
  array indices;
  array order;     // The number of each triplet.
  array is_first;  // Among those in its place.
  bool may_repeat = false;
};

// Puts the triplets into their rows, where each finds its place by counting the smaller ones,
// unless it arrived in order. There is no result if a row is too long for that, or a triplet is
// outside the shape.
std::optional<arrangement> by_counting(const triplets& given) {
  const device home = given.values.device();
  const bool on_gpu = home.info().gpu_skeletons;
  const dims entries{given.values.size()};
  const std::int64_t height = given.shape[0];
  const bool arrive_in_order = !on_gpu && given.columns_ascend;
  const std::int64_t longest_ranked = on_gpu ? 1024 : 256;
  const std::int64_t longest = arrive_in_order ? UINT16_MAX : longest_ranked;
  if (4 * entries[0] > height * longest) return std::nullopt;

  array counts = zeros({height + 3}, dtype::i32, home);
  const auto launch = [&](std::string_view name, std::int64_t items, const auto&... arguments) {
    item_kernel(home, triplets_cl, name)(items, height, inout(counts), arguments...);
  };
  array arrivals;
  launch(on_gpu ? "count_at_once" : "count_in_turn", on_gpu ? entries[0] : 1, entries[0],
         given.rows, given.columns, given.shape[1], longest, out(arrivals, entries, dtype::u16));

  arrangement made{.offsets = running_sums(counts(slice{0, -2}))};
  const auto finish = [&](std::string_view name, const auto&... arguments) {
    launch(name, entries[0], given.rows, made.offsets, arguments...,
           out(made.indices, entries, dtype::i32), out(made.order, entries, dtype::i32),
           out(made.is_first, entries, dtype::boolean));
  };
  if (arrive_in_order) {
    finish("put_in_place", given.columns, arrivals);
  } else {
    array keys;
    launch("put_into_rows", entries[0], given.rows, given.columns, arrivals, made.offsets,
           out(keys, entries, dtype::u64));
    finish("rank_in_rows", keys);
  }
  const std::vector flags = counts(slice{-2}).to_host<std::int32_t>();
  made.may_repeat = flags[1] != 0;
  return flags[0] == 0 ? std::optional(made) : std::nullopt;
}

void require_inside(const triplets& given) {
  const auto& [shape, i, j, values, columns_ascend] = given;
  const expr is_outside = i < 0 || i >= shape[0] || j < 0 || j >= shape[1];
  if (!any(is_outside).item<bool>()) return;
  fail("from_coo: triplet {} lies outside the shape {}", argmax(is_outside).item<std::int64_t>(),
       to_string(shape));
}

// The sort is stable, so columns that ascend need not be part of the keys.
arrangement by_sorting(const triplets& given) {
  const auto bits_of = [&](int axis) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(given.shape[axis])));
  };
  const int shift = given.columns_ascend ? 0 : bits_of(1);
  const int bits = bits_of(0) + shift;
  const dtype type = bits <= 32 ? dtype::u32 : dtype::u64;
  expr places = astype(given.rows, type);
  if (!given.columns_ascend) {
    require_inside(given);
    places = (places << shift) | astype(given.columns, type);
  }
  const dims entries{places.size()};
  const dims bounds{given.shape[0] + 1};
  const sorted_keys sorted = make_key_sort(places.node(), {bits, entries[0], true});
  const auto [keys, order] = eval(expr(sorted.keys), expr(sorted.order));
  arrangement made{.order = order, .may_repeat = !given.columns_ascend};
  item_kernel(keys.device(), triplets_cl, "read_sorted_keys", {{"K", type}})(
      std::max(entries[0], bounds[0]), entries[0], keys, shift, order, given.columns,
      given.shape[0], out(made.offsets, bounds, dtype::i32), out(made.indices, entries, dtype::i32),
      out(made.is_first, entries, dtype::boolean));
  return made;
}

}  // namespace

sparse_matrix compressed(const triplets& given) {
  // A short sort takes less time than the wait that it saves.
  const bool is_short = given.columns_ascend && given.values.size() <= 16384;
  const std::optional counted = is_short ? std::nullopt : by_counting(given);
  const auto [offsets, indices, order, is_first, may_repeat] =
      counted ? *counted : by_sorting(given);
  const array& terms = given.values;
  array sums;
  item_kernel(terms.device(), triplets_cl, "sum_repeats", {{"T", terms.dtype()}})(
      terms.size(), order, is_first, terms, out(sums, terms.shape(), terms.dtype()));
  const auto all = sparse_matrix::from_canonical_csr(given.shape, offsets, indices, sums);
  return may_repeat ? kept_entries(all, is_first) : all;
}

}  // namespace claret::detail
