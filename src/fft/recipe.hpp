#pragma once

#include <cstdint>
#include <vector>

#include "claret/dtype.hpp"
#include "runtime/device_state.hpp"

namespace claret::detail::fourier {

/// A transform of `length` points of the complex `type`. If it is `real`, each point in time is a
/// pair of real samples.
struct line_kind {
  std::int64_t length;
  dtype type;
  bool real = false;
};

struct radix_stage {
  std::int64_t radix;
  std::int64_t span;        ///< The product of the radices further in.
  std::int64_t first_root;  ///< Of its twiddles in the table of roots.
};

/// How one kernel transforms a line, and where the parts of its table of roots begin.
struct recipe {
  recipe(const line_kind& line, const device_info& device);

  line_kind line;
  std::int64_t core;                ///< The stages' length: one less than the line's with Rader.
  std::vector<radix_stage> stages;  ///< From the outermost.
  std::int64_t rader_spectrum;
  std::int64_t fold_roots;

  bool uses_rader() const { return core != line.length; }

  /// Cells of the tile: between the outermost stage's points, up to the first spare one, in all.
  std::int64_t top_pitch() const { return stages.front().span | 1; }
  std::int64_t spare() const { return stages.front().radix * top_pitch(); }
  std::int64_t cells() const { return spare() + (uses_rader() ? 1 : 0) + (line.real ? 1 : 0); }
};

/// Whether a recipe exists, with a tile that holds enough lines to use memory well. Lines are
/// `interleaved` if they run along any axis but the last.
bool fits_one_kernel(const line_kind& line, bool interleaved, device_state& device);

/// Whether a GPU can write `count` elements in a row without sharing a sector of its memory.
bool fills_sectors(std::int64_t count, dtype type);

/// How a kernel meets memory: only along its lines, also across them, or even with writes across
/// them that start within sectors.
enum class access : std::uint8_t { along, across, ragged };

/// How a kernel's work is shared out.
struct tile_shape {
  tile_shape(const recipe& plan, access memory, device_state& device);

  int width;           ///< Lines in the lanes of one cell.
  std::int64_t lines;  ///< Lines of cells.
  std::int64_t line_pitch;
  std::int64_t group_size;
};

}  // namespace claret::detail::fourier
