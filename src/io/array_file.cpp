#include "claret/array_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ostream>

#include "claret/matrix_market.hpp"
#include "claret/npy.hpp"
#include "io/rows.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

bool has_extension(const std::filesystem::path& path, std::string_view lowercase) {
  return std::ranges::equal(path.extension().string(), lowercase,
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

template <class Number>
void write_lines(const std::filesystem::path& path, const row_source& source) {
  detail::write_atomically(path, [&](std::ostream& stream) {
    detail::for_each_piece(source, [&](const array& piece) {
      for (const double number : piece.to_host<Number>()) stream << fmt::format("{}\n", number);
    });
  });
}

bool is_plain_text(const std::filesystem::path& path) {
  return has_extension(path, ".csv") || has_extension(path, ".txt");
}

void write_plain_text(const std::filesystem::path& path, const row_source& source) {
  if (source.shape.size() != 1 || kind_of(source.type) != dtype_kind::floating) {
    detail::fail("{}: plain text is for vectors of floats; write {} {} as .npy or .mtx",
                 path.string(), name_of(source.type), to_string(source.shape));
  }
  if (source.type == dtype::f64) return write_lines<double>(path, source);
  write_lines<float>(path, source);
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
  write_plain_text(path, {held.shape(), held.dtype(), [&](const row_range& rows) -> array {
                            return held(slice{rows.first, rows.last});
                          }});
}

void write_array(const std::filesystem::path& path, const row_source& source) {
  if (source.shape.empty()) detail::fail("write_array: the shape () has no rows");
  if (is_npy(path)) return detail::write_npy_rows(path, source);
  if (is_plain_text(path)) return write_plain_text(path, source);
  detail::write_market_rows(path, source);
}

}  // namespace claret
