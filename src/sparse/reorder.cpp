#include <algorithm>
#include <span>
#include <vector>

#include "claret/creation.hpp"
#include "claret/sparse.hpp"
#include "runtime/fail.hpp"
#include "sparse/arguments.hpp"

namespace claret {
namespace {

void require_square(std::string_view who, const sparse_matrix& a) {
  if (a.rows() != a.columns())
    detail::fail("{}: the shape {} is not square", who, to_string(a.shape()));
}

// Cuthill and McKee (1969), from a start that George and Liu's (1979) search finds far out.
class cuthill_mckee {
 public:
  explicit cuthill_mckee(const sparse_matrix& graph)
      : offsets_(graph.offsets().to_host<std::int32_t>()),
        neighbours_(graph.indices().to_host<std::int32_t>()),
        level_(graph.rows(), unvisited) {}

  std::vector<std::int32_t> order() && {
    for (std::int32_t vertex = 0; vertex < std::ssize(level_); ++vertex) {
      if (level_[vertex] == unvisited) add_component(vertex);
    }
    return std::move(order_);
  }

 private:
  static constexpr std::int32_t unvisited = -1;

  auto by_degree() const {
    return [this](std::int32_t vertex) {
      return std::pair(offsets_[vertex + 1] - offsets_[vertex], vertex);
    };
  }

  // Appends the component of `root` breadth first, and returns its depth.
  std::int32_t search_from(std::int32_t root) {
    level_[root] = 0;
    order_.push_back(root);
    for (std::size_t next = order_.size() - 1; next < order_.size(); ++next) {
      const std::int32_t vertex = order_[next];
      const std::size_t first_new = order_.size();
      for (std::int32_t entry = offsets_[vertex]; entry < offsets_[vertex + 1]; ++entry) {
        if (level_[neighbours_[entry]] != unvisited) continue;
        level_[neighbours_[entry]] = level_[vertex] + 1;
        order_.push_back(neighbours_[entry]);
      }
      std::ranges::sort(std::span(order_).subspan(first_new), {}, by_degree());
    }
    return level_[order_.back()];
  }

  void add_component(std::int32_t vertex) {
    const std::size_t start = order_.size();
    for (std::int32_t depth = search_from(vertex), before = -1; depth > before;) {
      const std::span component = std::span(order_).subspan(start);
      const auto is_nearer = [&](std::int32_t member) { return level_[member] < depth; };
      const auto last_level = std::ranges::partition_point(component, is_nearer);
      const std::int32_t root =
          *std::ranges::min_element(last_level, component.end(), {}, by_degree());
      for (const std::int32_t member : component) level_[member] = unvisited;
      order_.resize(start);
      before = std::exchange(depth, search_from(root));
    }
  }

  std::vector<std::int32_t> offsets_;
  std::vector<std::int32_t> neighbours_;
  std::vector<std::int32_t> level_;
  std::vector<std::int32_t> order_;
};

}  // namespace

sparse_matrix permute(const sparse_matrix& a, const expr& order) {
  require_square("permute", a);
  const device home = a.device();
  detail::require_list("permute", "places", order, a.rows(), home);
  const auto picks = sparse_matrix::from_csr(a.shape(), arange(a.rows() + 1, dtype::i32, home),
                                             order, ones({a.rows()}, a.dtype(), home));
  return matmul(matmul(picks, a), transpose(picks));
}

array reverse_cuthill_mckee(const sparse_matrix& a) {
  require_square("reverse_cuthill_mckee", a);
  // A copy, so that `a` is not left holding its transpose.
  const sparse_matrix edges = a.with_values(a.values());
  std::vector order = cuthill_mckee(edges + transpose(edges)).order();
  std::ranges::reverse(order);
  return from_host(order, a.device());
}

}  // namespace claret
