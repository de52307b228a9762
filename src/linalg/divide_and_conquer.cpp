// The tridiagonal eigenproblem by divide and conquer (Cuppen, 1981; Gu and Eisenstat, 1995). The
// host decides what deflates; the device solves the leaves, and finds the roots and the vectors.
// Padding gives all pieces of a level one size, so that they are one batch.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "claret/shape.hpp"
#include "linalg/eigh.hpp"
#include "linalg/elementary.hpp"
#include "linalg/secular.cl.hpp"
#include "linalg/small/small.hpp"
#include "linalg/team_sums.cl.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t largest_leaf = 16;

using indices = std::vector<std::int32_t>;

indices ascending_order(std::span<const double> values) {
  indices order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::int32_t index) { return values[index]; });
  return order;
}

// What is left of `diag(d) + z z^T` once all that is already an eigenpair is set aside.
struct deflation {
  indices kept;                   // In ascending order of `d`.
  indices rotated;                // Pairs of rows.
  std::vector<double> rotations;  // The cosine and the sine of each.
};

deflation deflate(std::span<double> d, std::span<double> z, double epsilon) {
  const double length = std::sqrt(std::inner_product(z.begin(), z.end(), z.begin(), 0.0));
  // The matrix is normalised, so its norm is at least 1. The padding, with no z, does not count.
  double size = std::max(length * length, 1.0);
  for (std::size_t k = 0; k < d.size(); ++k) size = std::max(size, z[k] == 0 ? 0 : std::abs(d[k]));
  const double tolerance = 2 * epsilon * size;

  deflation result;
  for (const std::int32_t next : ascending_order(d)) {
    if (std::abs(z[next]) * length <= tolerance) continue;
    if (!result.kept.empty()) {
      const std::int32_t last = result.kept.back();
      const double both = std::hypot(z[last], z[next]);
      const double cosine = z[next] / both;
      const double sine = z[last] / both;
      const double gap = d[next] - d[last];
      if (std::abs(gap * cosine * sine) <= tolerance) {
        d[last] += gap * sine * sine;
        d[next] -= gap * sine * sine;
        z[next] = both;
        result.kept.pop_back();
        result.rotated.insert(result.rotated.end(), {last, next});
        result.rotations.insert(result.rotations.end(), {cosine, sine});
      }
    }
    result.kept.push_back(next);
  }
  return result;
}

// Sorts the roots into `d`, and adds what `find_vectors` needs to know of it to the `table`.
void place_roots(const deflation& left, std::span<const double> roots, std::span<double> d,
                 indices& table) {
  // Each eigenvalue stands in the place of a row, and is a root or else deflated.
  indices root_in(d.size(), -1);
  for (std::int32_t root = 0; const std::int32_t row : left.kept) {
    d[row] = roots[root] + roots[d.size() + root];
    root_in[row] = root++;
  }
  const auto add = [&](indices part, std::size_t room) {
    part.resize(room);
    table.append_range(part);
  };
  add(ascending_order(d), d.size());
  add(root_in, d.size());
  add(left.kept, d.size());
  add(left.rotated, 2 * d.size());
  std::ranges::sort(d);
}

// Replaces `d` by the ascending eigenvalues of each `diag(d) + z z^T`. Each fills two matrices of
// `halves` with the upper and the lower half of its eigenvectors.
void solve_rank_one(std::span<double> d, std::span<double> z, const block& halves) {
  const std::int64_t size = halves.columns();
  const block roots =
      block::allocate(halves.device(), halves.dtype(), halves.batches() / 2, size, 2);
  std::vector<deflation> left;
  std::vector<double> numbers(4 * d.size());
  indices counts;
  for (std::int64_t start = 0; start < std::ssize(d); start += size) {
    const auto& [kept, rotated, rotations] =
        left.emplace_back(deflate(d.subspan(start, size), z.subspan(start, size), roots.epsilon()));
    const auto own = numbers.begin() + (4 * start);
    std::ranges::transform(kept, own, [&](std::int32_t row) { return d[start + row]; });
    std::ranges::transform(kept, own + size, [&](std::int32_t row) { return z[start + row]; });
    std::ranges::copy(rotations, own + (2 * size));
    counts.push_back(static_cast<std::int32_t>(kept.size()));
    counts.push_back(static_cast<std::int32_t>(rotated.size() / 2));
  }

  const block problem = roots.upload(numbers, size, 4);
  const array sizes = from_host(counts, roots.device());
  const auto launch = [&](std::string_view name, const auto&... arguments) {
    block_kernel(roots, {team_sums_cl, secular_cl}, name, {{"GROUP", team_for(roots, 1)}})(
        size, problem, sizes, roots, arguments...);
  };
  launch("find_roots");
  const std::vector<double> found = roots.download();
  const block weights = roots.similar(size, 1);
  launch("find_weights", weights);

  indices table;
  for (std::int64_t start = 0; start < std::ssize(d); start += size) {
    place_roots(left[start / size], std::span(found).subspan(2 * start), d.subspan(start, size),
                table);
  }
  launch("find_vectors", weights, from_host(table, roots.device()), halves);
}

// Tridiagonal matrices end to end, each padded to a power of two of leaves. The padding is diagonal
// and larger than any eigenvalue, so it stays at the end.
struct padded_bands {
  explicit padded_bands(const block& bands) : leaf(bands.rows()), size(leaf) {
    const std::int64_t n = bands.rows();
    for (std::int64_t leaves = 2; leaf > largest_leaf; leaves *= 2) {
      leaf = ceil_div(n, leaves);
      size = leaf * leaves;
    }
    const std::vector<double> given = bands.download();
    for (auto first = given.begin(); first != given.end(); first += 2 * n) {
      const auto by_size = [](double x) { return std::abs(x); };
      const double peak = by_size(*std::ranges::max_element(first, first + (2 * n), {}, by_size));
      d.insert(d.end(), first, first + n);
      e.insert(e.end(), first + n, first + (2 * n) - 1);
      d.insert(d.end(), size - n, 1 + (8 * peak));
      e.resize(d.size());
    }
  }

  std::int64_t leaf;
  std::int64_t size;
  std::vector<double> d;  ///< The diagonal, and later the eigenvalues of the pieces.
  std::vector<double> e;  ///< What lies below each of those.
};

// Cuts the matrices into leaves, and returns their eigenvectors. Each cut takes away `u u^T`, where
// `u` has two neighbouring elements.
block solve_leaves(padded_bands& matrix, const block& like) {
  auto& [leaf, size, d, e] = matrix;
  const std::int64_t rows = std::ssize(d);
  std::vector<double> elements(rows * leaf);
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t place = row % leaf;
    double* const diagonal = &elements[(row * leaf) + place];
    *diagonal = d[row] - (place == 0 && row > 0 ? std::abs(e[row - 1]) : 0);
    if (place + 1 < leaf) {
      diagonal[1] = e[row];
    } else {
      *diagonal -= std::abs(e[row]);
    }
  }
  const block vectors = block::allocate(like.device(), like.dtype(), rows / leaf, leaf, leaf);
  const block values = vectors.similar(leaf, 1);
  flaws none(vectors);
  small_eigh(vectors.upload(elements, leaf, leaf), none, values, vectors);
  d = values.download();
  return vectors;
}

// From the eigenvectors of the pieces of one level to those of the next.
block merge_pairs(padded_bands& matrix, const block& q) {
  const std::int64_t half = q.rows();
  const dims pieces{q.batches()};
  const std::vector<double> end_rows =
      block::reading(q.values(pieces)(slice{}, slice{0, {}, half - 1})).download();
  std::vector<double> z(matrix.d.size());
  for (std::int64_t start = 0; start < std::ssize(z); start += 2 * half) {
    const double link = matrix.e[start + half - 1];
    const double root = std::sqrt(std::abs(link));
    for (std::int64_t k = start; k < start + half; ++k) {
      z[k] = root * end_rows[(2 * k) + 1];
      z[k + half] = std::copysign(root, link) * end_rows[2 * (k + half)];
    }
  }
  const block halves = q.similar(half, 2 * half);
  solve_rank_one(matrix.d, z, halves);
  // In row-major order, two products are one matrix.
  const block products = product_of(halves.transposed(), q.transposed()).transposed();
  return block::reading(reshape(products.values(pieces), {-1, 2 * half, 2 * half}));
}

}  // namespace

eigensystem tridiagonal_eigensystem(const block& bands) {
  const std::int64_t n = bands.rows();
  padded_bands matrix(bands);
  block q = solve_leaves(matrix, bands);
  while (q.rows() < matrix.size) q = merge_pairs(matrix, q);
  std::vector<double> values;
  for (auto first = matrix.d.begin(); first != matrix.d.end(); first += matrix.size)
    values.insert(values.end(), first, first + n);
  return {std::move(values), q.part(0, 0, n, n)};
}

}  // namespace claret::detail
