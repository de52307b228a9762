#include "io/rows.hpp"

#include <algorithm>

#include "runtime/fail.hpp"

namespace claret {

row_range row_share::of(std::int64_t rows) const {
  if (index < 0 || index >= count) detail::fail("there is no share {} of {}", index, count);
  const auto start = [&](std::int64_t part) {
    return (part * (rows / count)) + std::min(part, rows % count);
  };
  return {start(index), start(index + 1)};
}

void detail::for_each_piece(const row_source& source,
                            const std::function<void(const array&)>& use) {
  constexpr std::int64_t most_elements = 1 << 18;
  const std::int64_t step =
      std::max<std::int64_t>(most_elements / std::max<std::int64_t>(source.shape.product(1), 1), 1);
  for (std::int64_t first = 0; first < source.shape[0]; first += step) {
    dims wanted = source.shape;
    wanted[0] = std::min(step, source.shape[0] - first);
    const array piece = source.rows({first, first + wanted[0]});
    if (piece.shape() != wanted || piece.dtype() != source.type) {
      fail("write_array: the source gives {} {} in place of {} {}", name_of(piece.dtype()),
           to_string(piece.shape()), name_of(source.type), to_string(wanted));
    }
    use(piece);
  }
}

}  // namespace claret
