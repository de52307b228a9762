#include "linalg/small/small.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "linalg/determinant.cl.hpp"
#include "linalg/panel.hpp"
#include "linalg/reflector.cl.hpp"
#include "linalg/small/cholesky.cl.hpp"
#include "linalg/small/jacobi.cl.hpp"
#include "linalg/small/least_squares.cl.hpp"
#include "linalg/small/lu.cl.hpp"
#include "linalg/small/qr.cl.hpp"
#include "linalg/small/reflections.cl.hpp"
#include "linalg/small/runs.cl.hpp"
#include "linalg/small/scaling.cl.hpp"
#include "linalg/small/shorten.cl.hpp"
#include "linalg/small/spectra.cl.hpp"
#include "linalg/small/team.cl.hpp"
#include "linalg/small/triangular.cl.hpp"
#include "linalg/small/tridiagonal.cl.hpp"
#include "linalg/team_largest.cl.hpp"

namespace claret::detail {
namespace {

using texts = std::initializer_list<std::string_view>;

constexpr std::int64_t most_room = 64;

std::int64_t longer_side(const block& a) { return std::max(a.rows(), a.columns()); }
std::int64_t round_up(std::int64_t count, std::int64_t step) {
  return step * ceil_div(count, step);
}

std::int64_t power_of_two_below(std::int64_t count) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count)));
}

// The work-group for matrices of up to `height` rows and `room` columns.
struct team {
  // Few sizes, so few programs. Less room lets a GPU hold more matrices at once.
  explicit team(const block& a)
      : team(a, round_up(longer_side(a), 16), round_up(longer_side(a), 16)) {}

  team(const block& like, std::int64_t height, std::int64_t room)
      : like(like),
        height(height),
        room(room),
        size(std::max<std::int64_t>(
            room * power_of_two_below(std::min(full_group(like.info()) / room, height / 8)), 1)) {}

  bool holds(std::int64_t matrices) const {
    const std::int64_t padding = size > 1 ? 1 : 8;
    const std::int64_t notes = (10 * room) + ((matrices + 1) * std::max(size, 2 * room));
    const std::int64_t elements = (matrices * room * (height + padding)) + notes;
    return elements * std::int64_t(itemsize(like.dtype())) <= like.info().local_memory;
  }

  block_kernel kernel(texts source, std::string_view name) const {
    return {like,
            source,
            name,
            {{"GROUP", size},
             {"EXACT", 0},
             {"HEIGHT", height},
             {"ROOM", room},
             {"WIDTH", size == 1 ? 8 : 4}}};
  }

  const block& like;
  std::int64_t height;
  std::int64_t room;
  std::int64_t size;
};

bool go_abreast(const block& a) { return !a.info().gpu_skeletons && !is_complex(a.dtype()); }

template <class... Arguments>
void launch(texts source, std::string_view name, const block& a, flaws& met,
            const Arguments&... arguments) {
  if (!is_tiny(a))
    return team(a).kernel(source, name)(1, a, a.batches(), met.argument(), arguments...);
  constexpr std::int64_t pack = 64;
  const block_kernel work(a.matrix(0), source, name,
                          {{"GROUP", std::min(full_group(a.info()), pack)},
                           {"EXACT", 1},
                           {"SPILLS", !a.info().gpu_skeletons && longer_side(a) > 4 ? 1 : 0},
                           {"ABREAST", go_abreast(a) ? 8 : 1},
                           {"ROOM", longer_side(a)},
                           {"ROWS", a.rows()},
                           {"COLUMNS", a.columns()},
                           {"PACK", pack}});
  work(ceil_div(a.batches(), pack), a, a.batches(), met.argument(), arguments...);
}

template <class... Arguments>
void eliminate(std::string_view name, const block& a, flaws& met, const Arguments&... arguments) {
  launch({team_cl, runs_cl, is_tiny(a) ? "" : team_largest_cl, determinant_cl, lu_cl}, name, a, met,
         arguments...);
}

template <class... Arguments>
void reflect(std::string_view text, std::string_view name, const block& a, flaws& met,
             const Arguments&... arguments) {
  launch({team_cl, runs_cl, scaling_cl, reflector_cl, reflections_cl, text}, name, a, met,
         arguments...);
}

template <class... Arguments>
void rotate(std::string_view name, const block& a, flaws& met, const Arguments&... arguments) {
  reflect(std::string(is_tiny(a) ? "" : tridiagonal_cl).append(jacobi_cl).append(spectra_cl), name,
          a, met, arguments...);
}

std::optional<block> unless_flawed(const block& x, const flaws& met) {
  const flaws::found first = met.wait();
  return first.singular || first.not_finite ? std::nullopt : std::optional(x);
}

// Past these, the general methods spread the sides over more work-groups.
bool has_few_sides(const block& a, const block& b) {
  return !b.empty() && b.columns() <= std::max<std::int64_t>(team(a).room, 32);
}

std::optional<block> by_elimination(const block& a, const block& b, bool inverts) {
  if (!outruns_panels(a) || !has_few_sides(a, b)) return std::nullopt;
  const block x = b.similar(b.rows(), b.columns());
  flaws met(a);
  eliminate("small_solve", a, met, b, inverts ? 1 : 0, x);
  return unless_flawed(x, met);
}

// The team that takes a piece of a tall `a` with `columns` in all, if it shortens it enough.
std::optional<team> team_for_pieces(const block& a, std::int64_t columns) {
  constexpr std::int64_t most_elements = 6144;
  const std::int64_t room = round_up(columns, 8);
  if (room > most_room) return std::nullopt;
  const auto rows = 2 * power_of_two_below(a.rows() - 1);
  const std::int64_t least = std::min(4 * a.columns(), a.rows());
  const std::int64_t most = std::max(round_up(most_elements / room, 16), 4 * room);
  for (std::int64_t height = std::min(rows, most); height >= least; height -= 16) {
    if (const team found(a, height, room); found.holds(1)) return found;
  }
  return std::nullopt;
}

// The kernel scales all columns alike, so it cannot tell a condition beyond the precision.
std::optional<block> by_reflection(const block& a, const block& b, bool inverts, double rtol,
                                   flaws& met) {
  const block x = a.similar(a.columns(), inverts ? a.rows() : b.columns());
  reflect(least_squares_cl, "small_lstsq", a, met, b, inverts ? 1 : 0, std::max(rtol, a.epsilon()),
          x);
  return unless_flawed(x, met);
}

}  // namespace

bool is_small(const block& a) {
  return !a.empty() && longer_side(a) <= most_room && team(a).holds(2);
}

// The panels of a few matrices spread over the compute units of a GPU.
bool outruns_panels(const block& a) {
  return is_small(a) && (longer_side(a) <= 48 || !method_for(a).in_registers());
}

// Each shape is a program of its own, which only a batch repays.
bool is_tiny(const block& a) {
  constexpr std::int64_t least_batches = 16;
  constexpr std::int64_t most_bytes = 512;
  return !a.empty() && a.batches() >= least_batches && longer_side(a) <= 8 &&
         a.rows() * a.columns() * std::int64_t(itemsize(a.dtype())) <= most_bytes;
}

void small_lu(const block& a, flaws& met, const block& factors, const block& pivots) {
  eliminate("small_lu", a, met, factors, pivots);
}

void small_determinants(const block& a, flaws& met, const block& values, const block& logarithms) {
  eliminate("small_determinants", a, met, values, logarithms);
}

std::optional<block> small_solve(const block& a, const block& b) {
  return by_elimination(a, b, false);
}
std::optional<block> small_inverse(const block& a) { return by_elimination(a, a, true); }

std::optional<block> tiny_substitution(const block& triangle, bool is_lower, bool unit_diagonal,
                                       const block& b) {
  if (!is_tiny(triangle) || !has_few_sides(triangle, b)) return std::nullopt;
  const auto in_order = [&](const block& rows) { return is_lower ? rows : rows.upside_down(); };
  const block x = b.similar(b.rows(), b.columns());
  flaws met(triangle);
  launch({team_cl, triangular_cl}, "tiny_substitute",
         is_lower ? triangle : triangle.upside_down().mirrored(), met, in_order(b),
         unit_diagonal ? 1 : 0, in_order(x));
  return unless_flawed(x, met);
}

std::optional<block> small_least_squares(block a, block b, double rtol) {
  const std::int64_t n = a.columns();
  if (a.rows() < n || !is_small(a.row_range(0, n)) || !has_few_sides(a.row_range(0, n), b))
    return std::nullopt;
  flaws met(a);
  while (!is_small(a)) {
    const std::optional<team> pieces = team_for_pieces(a, n + b.columns());
    if (!pieces) return std::nullopt;
    const std::int64_t count = ceil_div(a.rows(), pieces->height);
    const block shorter = a.similar(count * n, n + b.columns());
    pieces->kernel({team_cl, runs_cl, scaling_cl, reflector_cl, reflections_cl, shorten_cl},
                   "shorten")(count, a, met.argument(), b, shorter);
    a = shorter.column_range(0, n);
    b = shorter.from(0, n);
  }
  return by_reflection(a, b, false, rtol, met);
}

std::optional<block> small_pseudo_inverse(const block& a, double rtol) {
  if (!is_small(a)) return std::nullopt;
  flaws met(a);
  if (a.rows() >= a.columns()) return by_reflection(a, a, true, rtol, met);
  return by_reflection(a.transposed(), a, true, rtol, met).transform(&block::transposed);
}

void small_cholesky(const block& a, flaws& met, const block& lower, std::int64_t origin,
                    std::int64_t columns) {
  launch({team_cl, runs_cl, cholesky_cl}, "small_cholesky", a, met, origin, columns, lower);
}

void small_qr(const block& a, flaws& met, const block& q, const block& r) {
  reflect(qr_cl, "small_qr", a, met, q, r);
}

void small_eigh(const block& a, flaws& met, const block& values, const block& vectors) {
  rotate("small_eigh", a, met, values, vectors);
}

void small_svd(const block& a, flaws& met, const block& u, const block& values, const block& v) {
  rotate("small_svd", a, met, u, values, v);
}

}  // namespace claret::detail
