#include "claret/array_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ostream>

#include "claret/matrix_market.hpp"
#include "claret/npy.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

bool has_extension(const std::filesystem::path& path, std::string_view lowercase) {
  return std::ranges::equal(path.extension().string(), lowercase,
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

template <class Number>
void write_lines(const std::filesystem::path& path, const std::vector<Number>& numbers) {
  detail::write_atomically(path, [&](std::ostream& stream) {
    for (const double number : numbers) stream << fmt::format("{}\n", number);
  });
}

}  // namespace

bool is_npy(const std::filesystem::path& path) { return has_extension(path, ".npy"); }

array read_array(const std::filesystem::path& path, const device& target) {
  return is_npy(path) ? read_npy(path, target) : read_dense(path, {}, target);
}

void write_array(const std::filesystem::path& path, const expr& values) {
  if (is_npy(path)) return write_npy(path, values);
  if (!has_extension(path, ".csv") && !has_extension(path, ".txt"))
    return write_matrix_market(path, values);
  if (values.ndim() != 1 || kind_of(values.dtype()) != dtype_kind::floating) {
    detail::fail("{}: plain text is for vectors of floats; write {} {} as .npy or .mtx",
                 path.string(), name_of(values.dtype()), to_string(values.shape()));
  }
  if (values.dtype() == dtype::f64) return write_lines(path, values.to_host<double>());
  write_lines(path, values.to_host<float>());
}

}  // namespace claret
