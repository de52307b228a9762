#include "linalg/tridiagonalise.hpp"

#include <algorithm>

#include "claret/creation.hpp"
#include "linalg/elementary.hpp"
#include "linalg/reflector.cl.hpp"
#include "linalg/team_sums.cl.hpp"
#include "linalg/tridiagonalise.cl.hpp"
#include "linalg/tridiagonalise_held.cl.hpp"
#include "runtime/trial.hpp"

namespace claret::detail {
namespace {

// How the last `rows` of the matrices fit into the registers of the whole device.
struct holding {
  explicit holding(const block& a) {
    const device_info& device = a.info();
    // A CPU that stands in for a GPU may run its work-groups in turn, so it gets one.
    const bool stands_in = device.type == device_type::cpu;
    if (full_group(device) < group || !(is_nvidia(device) || stands_in)) return;
    constexpr std::int64_t register_bytes = 576;
    const auto fits = [&](std::int64_t count) {
      return 2 * count * count * std::int64_t(itemsize(a.dtype())) <= register_bytes &&
             2 * count + 2 <= most_team_sums(a);
    };
    const std::int64_t groups = stands_in ? 1 : device.compute_units / a.batches();
    while (rows < a.rows() && groups > 0 && fits(item_rows + 2)) {
      item_rows += 2;
      rows = std::min({a.rows(), item_rows * group, (share() * groups) + 1});
    }
  }

  std::int64_t share() const { return 2 * item_rows; }

  static constexpr std::int64_t group = 256;
  std::int64_t item_rows = 0;
  std::int64_t rows = 0;
};

class reduction {
 public:
  reduction(const block& a, const block& vectors, const block& inverse_taus)
      : a_(a), vectors_(vectors), inverse_taus_(inverse_taus) {
    assign(inverse_taus.row_range(0, 1), a, {.factor = 0, .diagonal = 1});
  }

  const block& bands() const { return bands_; }

  // A step is one launch, and one pass over the rest of the matrix.
  void take_steps(std::int64_t first, std::int64_t end) const {
    if (first == end) return;
    const std::int64_t share = std::min<std::int64_t>(8, most_team_sums(a_) - 2);
    const block_kernel step(a_, {team_sums_cl, reflector_cl, tridiagonalise_cl}, "tridiagonalise",
                            {{"GROUP", team_for(a_, n_)}, {"SHARE", share}});
    for (std::int64_t j = first; j < end; ++j) {
      const std::int64_t groups = std::max<std::int64_t>(ceil_div(n_ - j - 1, share), 1);
      step(groups, a_, vectors_, inverse_taus_, images_, bands_, j, groups);
    }
  }

  // Returns whether that worked. If not, the steps can still be taken.
  bool finish_at_once(const holding& held) const {
    const std::int64_t first = n_ - held.rows;
    const std::int64_t groups = ceil_div(held.rows - 1, held.share());
    array mail = full({a_.batches(), held.rows, is_complex(a_.dtype()) ? 4 : 2, held.rows}, -1,
                      real_type(a_.dtype()) == dtype::f64 ? dtype::i64 : dtype::i32, a_.device());
    flaws met(a_);
    const block_kernel finish(
        a_, {team_sums_cl, reflector_cl, tridiagonalise_cl, tridiagonalise_held_cl},
        "tridiagonalise_held",
        {{"GROUP", holding::group}, {"ITEM_ROWS", held.item_rows}, {"SHARE", held.share()}});
    finish(groups, a_.from(first, first), vectors_.from(first, first), inverse_taus_.from(first, 0),
           images_.from(first, first % 2), bands_.from(first, 0), groups, inout(mail),
           met.argument());
    return !met.wait().singular;
  }

 private:
  block a_;
  block vectors_;
  block inverse_taus_;
  std::int64_t n_ = a_.rows();
  block bands_ = a_.similar(n_, 2, real_type(a_.dtype()));
  block images_ = diagonal_like(a_, n_, 2, 0);
};

}  // namespace

block tridiagonalise(const block& a, const reflectors& q, const block& inverse_taus) {
  const reduction work(a, q.vectors, inverse_taus);
  const holding held(a);
  const std::int64_t first_held = a.rows() - held.rows;
  work.take_steps(0, first_held);
  if (held.rows < 2 || !work.finish_at_once(held)) work.take_steps(first_held, a.rows());
  return work.bands();
}

}  // namespace claret::detail
