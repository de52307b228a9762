#include "claret/array_file.hpp"

#include "claret/matrix_market.hpp"
#include "claret/npy.hpp"
#include "io/paths.hpp"
#include "io/rows.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::has_extension;

bool is_plain_text(const std::filesystem::path& path) {
  return has_extension(path, ".csv") || has_extension(path, ".txt");
}

}  // namespace

bool is_npy(const std::filesystem::path& path) { return has_extension(path, ".npy"); }

array read_array(const std::filesystem::path& path, const device& target) {
  return read_array(path, {}, target);
}

array read_array(const std::filesystem::path& path, const row_share& share, const device& target) {
  if (is_plain_text(path)) return detail::read_plain_rows(path, share, target);
  return (is_npy(path) ? detail::read_npy_rows : detail::read_market_rows)(path, share, target);
}

void write_array(const std::filesystem::path& path, const expr& values) {
  if (is_npy(path)) return write_npy(path, values);
  if (!is_plain_text(path)) return write_matrix_market(path, values);
  const array held = values;
  detail::write_plain_rows(path, {held.shape(), held.dtype(), [&](const row_range& rows) -> array {
                                    return held(slice{rows.first, rows.last});
                                  }});
}

void write_array(const std::filesystem::path& path, const row_source& source) {
  if (source.shape.empty()) detail::fail("write_array: the shape () has no rows");
  if (is_npy(path)) return detail::write_npy_rows(path, source);
  if (is_plain_text(path)) return detail::write_plain_rows(path, source);
  detail::write_market_rows(path, source);
}

}  // namespace claret
