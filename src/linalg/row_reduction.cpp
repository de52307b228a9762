#include "linalg/row_reduction.hpp"

#include <algorithm>
#include <ranges>

#include "linalg/panel.hpp"

namespace claret::detail {
namespace {

// Room for all the matrices of a batch, one below the other.
block pile_like(const block& like, std::int64_t rows) {
  return block::allocate(like.device(), like.dtype(), 1, like.batches() * rows, like.columns());
}

// A copy of the first rows of each matrix, as `count` matrices of this `height`.
block split(const block& whole, std::int64_t count, std::int64_t height) {
  const block pile = pile_like(whole, count * height);
  assign(pile.in_pieces(count * height), whole.row_range(0, count * height));
  return pile.in_pieces(height);
}

// Each `count` of the pieces on top of their matrix of the `rest`.
block joined(const block& pieces, std::int64_t count, const block& rest) {
  const std::int64_t rows = count * pieces.rows();
  const block pile = pile_like(pieces, pieces.rows());
  assign(pile.in_pieces(pieces.rows()), pieces);
  const block whole = rest.similar(rows + rest.rows(), rest.columns());
  assign(whole.row_range(0, rows), pile.in_pieces(rows));
  assign(whole.from(rows, 0), rest);
  return whole;
}

}  // namespace

block row_reduction::shorten(block a) {
  // A piece's triangle must be much smaller than the piece, or the next round would cost as much.
  const std::int64_t height =
      std::max<std::int64_t>(1024, (a.info().gpu_skeletons ? 4 : 8) * a.columns());
  while (!a.empty() && a.rows() >= 2 * height && !method_for(a).in_registers()) {
    const std::int64_t count = a.rows() / height;
    const auto [q, r] = householder_qr(split(a, count, height));
    rounds_.push_back({q, count});
    a = joined(r, count, a.from(count * height, 0));
  }
  return rounds_.empty() ? copy_of(a) : a;
}

block row_reduction::reduce(block b) const {
  for (const auto& [q, count] : rounds_) {
    const block pieces = split(b, count, q.vectors.rows());
    q.apply_adjoint(pieces);
    b = joined(pieces.row_range(0, q.vectors.columns()), count, b.from(count * pieces.rows(), 0));
  }
  return b;
}

block row_reduction::expand(block s) const {
  for (const auto& [q, count] : std::views::reverse(rounds_)) {
    const block pieces = padded(split(s, count, q.vectors.columns()), q.vectors.rows());
    q.apply(pieces);
    s = joined(pieces, count, s.from(count * q.vectors.columns(), 0));
  }
  return s;
}

row_reduction row_reduction::matching(const right_sides& sides) const {
  row_reduction result = *this;
  for (auto& [q, count] : result.rounds_)
    q = {sides.matching(q.vectors, count), sides.matching(q.triangles, count), q.band};
  return result;
}

}  // namespace claret::detail
