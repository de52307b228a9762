#include "mpi/halo.hpp"

#include <algorithm>

#include "claret/elementwise.hpp"
#include "mpi/selection.hpp"

namespace claret::mpi::detail {

halo_routes::halo_routes(std::shared_ptr<channel> all, std::span<const std::int64_t> starts,
                         std::span<const std::int64_t> ghosts)
    : ranks(std::move(all)), ghost_count(std::ssize(ghosts)) {
  std::vector<std::int32_t> wanted;
  wanted.reserve(ghosts.size());
  for (int owner = 0; const std::int64_t column : ghosts) {
    while (column >= starts[owner + 1]) ++owner;
    if (from.empty() || from.back().rank != owner) from.push_back({owner, 0});
    ++from.back().count;
    wanted.push_back(static_cast<std::int32_t>(column - starts[owner]));
  }
  to = ranks->reverse(from);
  for (const route& way : to) sent.resize(sent.size() + way.count);
  ranks->exchange(sizeof(std::int32_t), from, std::as_bytes(std::span(wanted)), to,
                  std::as_writable_bytes(std::span(sent)));
}

std::vector<std::int32_t> halo_routes::ghosts_of(std::span<const std::int32_t> own) const {
  std::vector<std::int32_t> packed(sent.size());
  std::ranges::transform(sent, packed.begin(), [&](std::int32_t column) { return own[column]; });
  std::vector<std::int32_t> ghosts(ghost_count);
  ranks->exchange(sizeof(std::int32_t), to, std::as_bytes(std::span(packed)), from,
                  std::as_writable_bytes(std::span(ghosts)));
  return ghosts;
}

halo::halo(halo_routes routes, const sparse_matrix& interior, const sparse_matrix& boundary)
    : routes_(std::make_shared<halo_routes>(std::move(routes))),
      interior_(interior),
      boundary_(boundary),
      pack_(selection(routes_->sent, interior.columns(), interior.device())),
      forwards_(
          [ways = routes_](dtype type, std::span<const std::byte> own,
                           std::span<std::byte> ghosts) {
            ways->ranks->exchange(itemsize(type), ways->to, own, ways->from, ghosts);
          },
          interior.device()),
      backwards_(
          [ways = routes_](dtype type, std::span<const std::byte> ghosts,
                           std::span<std::byte> own) {
            ways->ranks->exchange(itemsize(type), ways->from, ghosts, ways->to, own);
          },
          interior.device()) {}

expr halo::product(const expr& x) const {
  const expr floats = is_inexact(x.dtype()) ? x : astype(x, boundary().dtype());
  const auto [ghosts, inner] = forwards_(pack_(floats), {routes_->ghost_count}, interior_(floats));
  return inner + boundary_(ghosts);
}

expr halo::adjoint_product(const expr& y) const {
  const auto [returned, inner] =
      backwards_(boundary_.adjoint()(y), {routes_->sent.size()}, interior_.adjoint()(y));
  return inner + pack_.adjoint()(returned);
}

}  // namespace claret::mpi::detail
