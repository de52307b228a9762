// The tridiagonal eigenproblem by divide and conquer (Cuppen, 1981; Gu and Eisenstat, 1995). The
// host solves the leaves and decides what deflates; the device finds the roots and the vectors.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "linalg/eigh.hpp"
#include "linalg/elementary.hpp"
#include "linalg/host_eigen.hpp"
#include "linalg/secular.cl.hpp"
#include "linalg/team_sums.cl.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t leaf_size = 32;

using indices = std::vector<std::int32_t>;

indices ascending_order(std::span<const double> values) {
  indices order(values.size());
  std::iota(order.begin(), order.end(), 0);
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
  // The matrix is normalised, so its norm is at least 1.
  double size = std::max(length * length, 1.0);
  for (const double value : d) size = std::max(size, std::abs(value));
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

// Returns the eigenvectors of `diag(d) + z z^T`, and replaces `d` by its ascending eigenvalues.
block rank_one_eigenvectors(const block& like, std::span<double> d, std::span<double> z) {
  const std::int64_t size = std::ssize(d);
  const deflation left = deflate(d, z, like.epsilon());
  const std::int64_t count = std::ssize(left.kept);
  const auto secular = [&](std::string_view name) {
    return block_kernel(like, {team_sums_cl, secular_cl}, name,
                        {{"GROUP", team_for(like.info(), 1)}});
  };

  std::vector<double> numbers;
  for (const std::span<double> source : {d, z}) {
    for (const std::int32_t row : left.kept) numbers.push_back(source[row]);
  }
  const block problem = like.upload(numbers, count, 2);
  const block roots = like.similar(count, 2);
  const block weights = like.similar(count, 1);
  secular("find_roots")(count, problem, roots);
  secular("find_weights")(count, problem, roots, weights);

  // Each eigenvalue stands in the place of a row, and is a root or else deflated.
  indices root_in(size, -1);
  const std::vector<double> found = roots.download();
  for (std::int32_t root = 0; root < count; ++root) {
    d[left.kept[root]] = found[root] + found[count + root];
    root_in[left.kept[root]] = root;
  }
  indices table = ascending_order(d);
  std::ranges::sort(d);
  for (const indices& part : {root_in, left.kept, left.rotated}) {
    table.insert(table.end(), part.begin(), part.end());
  }
  const block vectors = like.similar(size, size);
  secular("find_vectors")(size, problem, roots, weights, from_host(table, like.device()),
                          like.upload(left.rotations, 2, std::ssize(left.rotations) / 2), vectors);
  return vectors;
}

// Replaces `d` by the eigenvalues, and fills `q`, which is zero, with the vectors.
void solve(std::span<double> d, std::span<const double> e, const block& q) {
  const std::int64_t size = q.rows();
  if (size <= leaf_size) {
    const host_eigensystem leaf = host_tridiagonal_eigensystem(d, e.first(size - 1));
    std::ranges::copy(leaf.values, d.begin());
    return assign(q, q.upload(leaf.vectors, size, size));
  }
  // The matrix is two tridiagonal ones, plus `u u^T` with two neighbouring elements in `u`.
  const std::int64_t half = split_point(size, leaf_size);
  const double link = e[half - 1];
  d[half - 1] -= std::abs(link);
  d[half] -= std::abs(link);
  const block first = q.part(0, 0, half, half);
  const block second = q.from(half, half);
  solve(d.first(half), e, first);
  solve(d.subspan(half), e.subspan(half), second);

  const std::vector<double> rows = q.row_range(half - 1, 2).download();
  const double root = std::sqrt(std::abs(link));
  std::vector<double> z(size);
  for (std::int64_t k = 0; k < size; ++k) {
    z[k] = k < half ? root * rows[2 * k] : std::copysign(root, link) * rows[(2 * k) + 1];
  }
  const block mixing = rank_one_eigenvectors(q, d, z);
  assign(q.row_range(0, half), product_of(first, mixing.row_range(0, half)));
  assign(q.from(half, 0), product_of(second, mixing.from(half, 0)));
}

}  // namespace

eigensystem tridiagonal_eigensystem(const block& bands) {
  const std::int64_t n = bands.rows();
  std::vector<double> elements = bands.download();
  const block q = diagonal_like(bands, n, n, 0);
  std::vector<double> values;
  for (std::int64_t batch = 0; batch < bands.batches(); ++batch) {
    const std::span<double> d = std::span(elements).subspan(2 * n * batch, n);
    const std::span<const double> e = std::span(elements).subspan((2 * n * batch) + n, n - 1);
    solve(d, e, q.matrix(batch));
    values.insert(values.end(), d.begin(), d.end());
  }
  return {std::move(values), q};
}

}  // namespace claret::detail
