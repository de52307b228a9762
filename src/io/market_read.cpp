#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/matrix_market.hpp"
#include "io/market_parser.hpp"
#include "io/rows.hpp"
#include "io/upload.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::upload;

expr converted(const array& values, std::optional<dtype> type, const std::filesystem::path& path) {
  if (!type) return values;
  if (is_complex(values.dtype()) && !is_complex(*type)) {
    detail::fail("{}: the values are complex, and {} would lose their imaginary parts",
                 path.string(), name_of(*type));
  }
  return astype(values, *type);
}

template <class Value>
std::vector<Value> elements_of(detail::host_csr<Value> csr, std::int64_t rows,
                               std::int64_t columns) {
  std::vector elements = detail::host_zeros<Value>(rows * columns);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int32_t entry = csr.offsets[row]; entry < csr.offsets[row + 1]; ++entry) {
      elements[(row * columns) + csr.indices[entry]] = csr.values[entry];
    }
  }
  return elements;
}

}  // namespace

sparse_matrix read_sparse(const std::filesystem::path& path, std::optional<dtype> type,
                          const device& target) {
  return read_sparse(path, {}, type, target);
}

sparse_matrix read_sparse(const std::filesystem::path& path, const row_share& share,
                          std::optional<dtype> type, const device& target) {
  detail::market_matrix file = detail::parse_matrix_market(
      path, {.most_bytes = target.info().max_allocation, .share = share});
  return std::visit(
      [&](auto& csr) {
        const dims entries{csr.values.size()};
        const array offsets = upload(std::move(csr.offsets), {file.rows + 1}, target);
        const array indices = upload(std::move(csr.indices), entries, target);
        const array values = upload(std::move(csr.values), entries, target);
        return sparse_matrix::from_canonical_csr({file.rows, file.columns}, offsets, indices,
                                                 converted(values, type, path));
      },
      file.entries);
}

array read_dense(const std::filesystem::path& path, std::optional<dtype> type,
                 const device& target) {
  return converted(detail::read_market_rows(path, {}, target), type, path);
}

array detail::read_market_rows(const std::filesystem::path& path, const row_share& share,
                               const device& target) {
  market_matrix file = parse_matrix_market(
      path, {.dense = true, .most_bytes = target.info().max_allocation, .share = share});
  const dims shape = file.is_vector ? dims{file.rows} : dims{file.rows, file.columns};
  const auto uploaded = [&](auto& csr) {
    auto elements = elements_of(std::move(csr), file.rows, file.columns);
    return upload(std::move(elements), shape, target);
  };
  return std::visit(uploaded, file.entries);
}

}  // namespace claret
