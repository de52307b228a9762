#include "fuzz_reader.hpp"
#include "io/market_parser.hpp"

namespace {

// Kernels trust these properties of whatever the parser accepts.
template <class Value>
bool is_canonical(const claret::detail::host_csr<Value>& csr, std::int64_t rows,
                  std::int64_t columns) {
  bool holds = std::ssize(csr.offsets) == rows + 1 && csr.offsets.front() == 0 &&
               csr.offsets.back() == std::ssize(csr.indices) &&
               csr.indices.size() == csr.values.size();
  for (std::int64_t row = 0; holds && row < rows; ++row) {
    holds = csr.offsets[row] <= csr.offsets[row + 1];
    std::int32_t previous = -1;
    for (std::int32_t entry = csr.offsets[row]; holds && entry < csr.offsets[row + 1]; ++entry) {
      holds = csr.indices[entry] > previous && csr.indices[entry] < columns;
      previous = csr.indices[entry];
    }
  }
  return holds;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return fuzz_reader(bytes, size, [&](const std::filesystem::path& path) {
    const auto file =
        claret::detail::parse_matrix_market(path, {.dense = size % 2 == 0, .most_bytes = 1 << 16});
    const auto check = [&](const auto& csr) { return is_canonical(csr, file.rows, file.columns); };
    if (!std::visit(check, file.entries)) std::abort();
  });
}
