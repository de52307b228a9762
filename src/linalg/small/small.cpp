#include "linalg/small/small.hpp"

#include <algorithm>

#include "linalg/panel.hpp"
#include "linalg/reflector.cl.hpp"
#include "linalg/small/cholesky.cl.hpp"
#include "linalg/small/jacobi.cl.hpp"
#include "linalg/small/lu.cl.hpp"
#include "linalg/small/qr.cl.hpp"
#include "linalg/small/runs.cl.hpp"
#include "linalg/small/scaling.cl.hpp"
#include "linalg/small/spectra.cl.hpp"
#include "linalg/small/team.cl.hpp"
#include "linalg/small/tiny_solve.cl.hpp"

namespace claret::detail {
namespace {

using texts = std::initializer_list<std::string_view>;

std::int64_t bytes_of(const block& a) { return static_cast<std::int64_t>(itemsize(a.dtype())); }
std::int64_t longer_side(const block& a) { return std::max(a.rows(), a.columns()); }

// Few sizes, so few programs. Less room lets a GPU hold more matrices at once.
std::int64_t room_for(const block& a) { return 16 * ceil_div(longer_side(a), 16); }

// A member for each column.
std::int64_t plain_team(const block& a) { return std::min(full_group(a.info()), room_for(a)); }

// Some members for each pair of columns.
std::int64_t rotating_team(const block& a) {
  const std::int64_t pairs = room_for(a) / 2;
  const std::int64_t most = full_group(a.info());
  return most < pairs ? 1 : pairs * std::min(most / pairs, pairs / 2);
}

template <class... Arguments>
void by_groups(texts source, std::string_view name, std::int64_t team, const block& a, flaws& met,
               const Arguments&... arguments) {
  const block_kernel work(
      a, source, name,
      {{"GROUP", team}, {"EXACT", 0}, {"ROOM", room_for(a)}, {"WIDTH", team == 1 ? 8 : 4}});
  work(1, a, a.batches(), met.argument(), arguments...);
}

template <class... Arguments>
void launch(texts source, std::string_view name, std::int64_t team, const block& a, flaws& met,
            const Arguments&... arguments) {
  if (!is_tiny(a)) return by_groups(source, name, team, a, met, arguments...);
  constexpr std::int64_t pack = 64;
  const block_kernel work(a.matrix(0), source, name,
                          {{"GROUP", std::min(full_group(a.info()), pack)},
                           {"EXACT", 1},
                           {"ROOM", longer_side(a)},
                           {"ROWS", a.rows()},
                           {"COLUMNS", a.columns()},
                           {"PACK", pack}});
  work(ceil_div(a.batches(), pack), a, a.batches(), met.argument(), arguments...);
}

template <class... Arguments>
void rotate(std::string_view name, const block& a, flaws& met, const Arguments&... arguments) {
  const texts source{team_cl, runs_cl, scaling_cl, reflector_cl, qr_cl, jacobi_cl, spectra_cl};
  // From here on, a CPU gains more from vectors than from unrolling.
  if (!a.info().gpu_skeletons && longer_side(a) > 6)
    return by_groups(source, name, 1, a, met, arguments...);
  launch(source, name, rotating_team(a), a, met, arguments...);
}

std::optional<block> eliminate(const block& a, const block& b, bool inverts) {
  const std::int64_t most_sides = is_tiny(a) ? 32 : room_for(a);
  if (!outruns_panels(a) || b.empty() || b.columns() > most_sides) return std::nullopt;
  const block x = b.similar(b.rows(), b.columns());
  flaws met(a);
  launch({team_cl, runs_cl, is_tiny(a) ? tiny_solve_cl : lu_cl}, "small_solve", plain_team(a), a,
         met, b, inverts ? 1 : 0, x);
  const flaws::found first = met.wait();
  return first.singular || first.not_finite ? std::nullopt : std::optional(x);
}

}  // namespace

bool is_small(const block& a) {
  const std::int64_t room = room_for(a);
  if (a.empty() || room > 64) return false;
  const std::int64_t padding = a.info().gpu_skeletons ? 1 : 8;
  const std::int64_t notes = (10 * room) + (3 * std::max(rotating_team(a), room));
  return (2 * room * (room + padding) + notes) * bytes_of(a) <= a.info().local_memory;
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
         a.rows() * a.columns() * bytes_of(a) <= most_bytes;
}

void small_lu(const block& a, flaws& met, const block& factors, const block& pivots) {
  by_groups({team_cl, runs_cl, lu_cl}, "small_lu", plain_team(a), a, met, factors, pivots);
}

std::optional<block> small_solve(const block& a, const block& b) { return eliminate(a, b, false); }
std::optional<block> small_inverse(const block& a) { return eliminate(a, a, true); }

void small_cholesky(const block& a, flaws& met, const block& lower, std::int64_t origin,
                    std::int64_t whole) {
  launch({team_cl, runs_cl, cholesky_cl}, "small_cholesky", plain_team(a), a, met, origin, whole,
         lower);
}

void small_qr(const block& a, flaws& met, const block& q, const block& r) {
  launch({team_cl, runs_cl, scaling_cl, reflector_cl, qr_cl}, "small_qr", plain_team(a), a, met, q,
         r);
}

void small_eigh(const block& a, flaws& met, const block& values, const block& vectors) {
  rotate("small_eigh", a, met, values, vectors);
}

void small_svd(const block& a, flaws& met, const block& u, const block& values, const block& v) {
  rotate("small_svd", a, met, u, values, v);
}

}  // namespace claret::detail
