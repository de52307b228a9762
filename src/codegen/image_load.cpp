#include "codegen/image_load.hpp"

#include <fmt/core.h>

namespace claret::detail {
namespace {

constexpr std::int64_t pixel_lanes = 4;

struct pixel_position {
  position x, y, lane;
};

pixel_position locate_pixel(indexer& indices, const image_shape& image, const position& at) {
  const std::int64_t planes = std::int64_t{image.batches} * image.channels;
  auto [row, w] = indices.divide(at, planes * image.rows * image.columns, image.columns);
  auto [plane, h] = indices.divide(row, planes * image.rows, image.rows);
  const auto [n, c] = indices.divide(plane, planes, image.channels);
  auto [block, lane] = indices.divide(c, image.channels, pixel_lanes);
  return {w.add(block, image.columns), h.add(n, image.rows), std::move(lane)};
}

}  // namespace

value load_from_image(const kernel_parts& kernel, scope& body, const node& source, position at) {
  indexer& indices = body.indices();
  function_library& library = kernel.library;
  if (source.kind == node_kind::buffer) at = indices.through(source, at);
  const pixel_position place = locate_pixel(indices, source.image, at);
  const value x = indices.index(place.x);
  const value y = indices.index(place.y);
  const auto pixel = [&](int lane) {
    return body.code().bind({fmt::format("read_imagef({}, (int2)((int){}, (int){}))",
                                         kernel.parameters.image(source, false),
                                         library.lane(x, lane).text, library.lane(y, lane).text),
                             source.type, pixel_lanes});
  };
  if (x.width == 1 && y.width == 1 && body.width() == pixel_lanes &&
      indices.locate(place.lane).aligned) {
    return pixel(0);
  }

  const value which = indices.index(place.lane);
  const std::string pick = library.instantiate("pixel_lane",
                                               "INLINE T NAME(float4 p, int k) { return k < 2 ? (k "
                                               "== 0 ? p.x : p.y) : k == 2 ? p.z : p.w; }\n",
                                               dtype::f32);
  std::vector<value> lanes(std::max({x.width, y.width, which.width}));
  for (int lane = 0; lane < std::ssize(lanes); ++lane) {
    lanes[lane] = body.code().bind(
        {fmt::format("{}({}, {})", pick, pixel(lane).text, library.lane(which, lane).text),
         source.type});
  }
  return library.pack(lanes);
}

}  // namespace claret::detail
