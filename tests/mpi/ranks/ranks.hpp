#pragma once

#include <functional>

#include "claret/mpi.hpp"
#include "support/sparse_reference.hpp"

// Every rank runs every test. A test must not leave early on some ranks only, as `ASSERT` can.
namespace ranks {

namespace mpi = cr::mpi;
using support::complexes;
using support::host_sparse;

/// Runs `work` on the first `count` ranks, while the others wait.
void on_first(int count, const std::function<void(const mpi::communicator&)>& work);

/// The rows of `a` from this rank's place in `starts` up to the next.
mpi::matrix spread(const mpi::communicator& team, const host_sparse& a,
                   const std::vector<int>& starts, cr::dtype type = cr::dtype::f64);

cr::array part_of(const complexes& whole, const cr::row_range& rows,
                  cr::dtype type = cr::dtype::f64);

/// The whole vector, which is put together without claret's help.
complexes whole_of(const cr::expr& own, const cr::row_range& rows, std::int64_t size);

/// The true relative residual, from the host's own product.
double residual_of(const host_sparse& whole, const mpi::matrix& a, const cr::expr& x,
                   const complexes& b);

}  // namespace ranks
