#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "codegen/stage.hpp"
#include "fft/pass.hpp"

namespace claret::detail::fourier {

/// Where samples enter a chain of passes, go from one to the next, or leave it.
struct port {
  std::size_t number;  ///< Of the pass that follows.
  const node* samples;
  bool is_last = false;
  bool after_inverse = false;
  bool before_inverse = false;

  bool is_real = false;
  bool gives_parts = false;
  matrix_kind matrix{};  ///< It has rows if whole matrices pass in place of lines.
  std::optional<layout> spacing{};

  std::int64_t room = 0;   ///< The samples that a line of the tile has here.
  std::int64_t count = 0;  ///< Those of them that pass.

  bool is_across = false;  ///< Neighbouring work-items or lanes take neighbouring lines.
  bool is_direct = false;  ///< It can be served from registers, without a sweep over the tile.

  bool is_first() const { return number == 0; }
};

/// The ports of the chain in `out`: one more than it has passes.
std::vector<port> ports_of(const stage& out, const recipe& plan);

access memory_access(const stage& out, const std::vector<port>& ports);

}  // namespace claret::detail::fourier
