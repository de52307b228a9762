#include "solve/preconditioners/aggregation.hpp"

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "solve/preconditioners/aggregation.cl.hpp"
#include "solve/preconditioners/rows.hpp"

namespace claret::detail {
namespace {

template <class... Arguments>
void walk_graph(const sparse_matrix& graph, std::string_view name, const Arguments&... arguments) {
  row_kernel(graph, aggregation_cl, name)(graph.rows(), graph.offsets(), graph.indices(),
                                          arguments...);
}

// The keys, once as many roots are elected as can be three or more steps apart (Bell, Dalton and
// Olson, 2012).
array elect_roots(const sparse_matrix& graph) {
  constexpr int rounds_between_waits = 4;
  const dims rows{graph.rows()};
  array keys;
  array nearby;
  array unfinished;
  walk_graph(graph, "nominate", out(keys, rows, dtype::u32), out(nearby, rows, dtype::u32));
  for (bool goes_on = true; goes_on; goes_on = unfinished.item<int>() != 0) {
    for (int round = 0; round < rounds_between_waits; ++round) {
      walk_graph(graph, "spread_keys", keys, inout(nearby), out(unfinished, {1}, dtype::i32));
      walk_graph(graph, "decide_keys", nearby, inout(keys), inout(unfinished));
    }
  }
  return keys;
}

}  // namespace

sparse_matrix filtered_jacobi(const sparse_matrix& a, const array& diagonal, double weight) {
  const array scales = sqrt(abs(safe_reciprocal(diagonal)));
  array strongest;
  walk_graph(a, "find_strongest", a.values(), scales, out(strongest, {a.rows()}, scales.dtype()));
  array keeps;
  array jacobi;
  walk_graph(a, "filter_rows", a.values(), diagonal, scales, strongest, weight,
             out(keeps, {a.nnz()}, dtype::boolean), out(jacobi, {a.nnz()}, a.dtype()));
  return kept_entries(a.with_values(jacobi), keeps);
}

sparse_matrix aggregates_of(const sparse_matrix& graph) {
  const dims rows{graph.rows()};
  const device home = graph.device();
  array owners;
  array is_root;
  walk_graph(graph, "claim_neighbours", elect_roots(graph), out(owners, rows, dtype::i32),
             out(is_root, rows, dtype::boolean));
  const array roots = cumsum(is_root);
  array aggregates;
  array belongs;
  walk_graph(graph, "number_aggregates", graph.values(), owners, roots,
             out(aggregates, rows, dtype::i32), out(belongs, rows, dtype::boolean));
  return kept_entries(
      sparse_matrix::from_canonical_csr({graph.rows(), roots(-1).item<std::int64_t>()},
                                        arange(graph.rows() + 1, dtype::i32, home), aggregates,
                                        ones(rows, graph.dtype(), home)),
      belongs);
}

}  // namespace claret::detail
