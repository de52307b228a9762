#include "linalg/tiny_systems.hpp"

#include <algorithm>

#include "linalg/block_kernel.hpp"
#include "linalg/tiny_systems.cl.hpp"

namespace claret::detail {
namespace {

std::optional<block> eliminate(const block& a, const block& b, bool inverts) {
  const std::int64_t group = std::min<std::int64_t>(full_group(a.info()), 64);
  constexpr std::int64_t share = 64;
  const block_kernel solve(a.matrix(0), {tiny_systems_cl}, "solve_tiny",
                           {{"GROUP", group}, {"SHARE", share}, {"N", a.rows()}});
  const block x = b.similar(b.rows(), b.columns());
  flaws met(a);
  solve(ceil_div(a.batches(), share), a, b, inverts ? 1 : 0, x, a.batches(), met.argument());
  return met.wait().singular ? std::nullopt : std::optional(x);
}

}  // namespace

// Each size is a program of its own, which only a batch repays.
bool suits_tiny_solve(const block& b) {
  constexpr std::int64_t least_batches = 16;
  constexpr std::int64_t most_rows = 8;
  constexpr std::int64_t most_sides = 32;
  constexpr std::int64_t most_bytes = 512;
  const auto bytes = b.rows() * b.rows() * static_cast<std::int64_t>(itemsize(b.dtype()));
  return !b.empty() && b.batches() >= least_batches && b.rows() <= most_rows &&
         bytes <= most_bytes && b.columns() <= most_sides;
}

std::optional<block> solve_tiny(const block& a, const block& b) { return eliminate(a, b, false); }
std::optional<block> invert_tiny(const block& a) { return eliminate(a, a, true); }

}  // namespace claret::detail
