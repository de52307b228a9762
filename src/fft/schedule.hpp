#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fft/ports.hpp"
#include "fft/recipe.hpp"

namespace claret::detail::fourier {

/// Where the points of a line are in the tile.
enum class order : std::uint8_t { natural, reversed, rader };

/// What a work-group does between two barriers. Port `k` comes before transform `k` of a chain.
struct phase {
  enum class kind : std::uint8_t { sweep, fold, butterflies };

  kind does;
  fourier::order order = order::natural;
  std::size_t port = 0;  ///< Of a sweep, or of a turn.
  bool inverse = false;  ///< Of a fold.

  std::size_t stage = 0;
  bool twiddles_before = false;
  bool twiddles_after = false;
  bool correlates = false;  ///< Rader's spectrum and the same stage again follow the butterflies.

  bool loads = false;   ///< From the first port.
  bool turns = false;   ///< Through `port`, and on into the like phase of the next transform.
  bool stores = false;  ///< To the last port.
};

/// The phases for the chain of transforms between `ports`. A direct port is served from the
/// registers of the phases around it where that can be done, and not by a sweep.
std::vector<phase> schedule(const recipe& plan, const std::vector<port>& ports);

}  // namespace claret::detail::fourier
