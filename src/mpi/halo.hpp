#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "claret/host_step.hpp"
#include "mpi/channel.hpp"

namespace claret::mpi::detail {

/// Which elements of a vector go where. A rank's ghosts are those of others that its rows refer to.
struct halo_routes {
  /// `ghosts` are ascending columns. Each rank's own columns begin at its place in `starts`.
  halo_routes(std::shared_ptr<channel> ranks, std::span<const std::int64_t> starts,
              std::span<const std::int64_t> ghosts);

  /// The ghosts of a vector on the host.
  std::vector<std::int32_t> ghosts_of(std::span<const std::int32_t> own) const;

  std::shared_ptr<channel> ranks;
  std::vector<route> from;
  std::vector<route> to;
  std::vector<std::int32_t> sent;  ///< Own columns, counted from the first, in the order of `to`.
  std::int64_t ghost_count;
};

/// The exchange around a product with `[interior boundary]`, whose columns are a rank's own and its
/// ghosts. The device multiplies by `interior` while the messages travel.
class halo {
 public:
  halo(halo_routes routes, const sparse_matrix& interior, const sparse_matrix& boundary);

  const halo_routes& routes() const { return *routes_; }
  const sparse_matrix& boundary() const { return *boundary_.matrix(); }

  expr product(const expr& x) const;
  expr adjoint_product(const expr& y) const;

 private:
  std::shared_ptr<const halo_routes> routes_;
  linear_operator interior_;
  linear_operator boundary_;
  linear_operator pack_;  // Picks what is sent. Its adjoint adds up what comes back.
  host_step forwards_;
  host_step backwards_;
};

}  // namespace claret::mpi::detail
