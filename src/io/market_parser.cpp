#include "io/market_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "claret/host_memory.hpp"
#include "io/market_tokens.hpp"

namespace claret::detail {
namespace {

enum class field : std::uint8_t { real, integer, complex, pattern };

struct header {
  bool is_vector = false;
  bool coordinate = false;
  detail::field field = field::real;
  claret::symmetry symmetry = symmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::int64_t entries = 0;  // Lines of data.
};

// The entries that touch some rows of a file, in its own order. They lie in blocks, so that growing
// never copies.
template <class Value>
class entry_list {
 public:
  entry_list(symmetry kind, const row_range& rows) : symmetry_(kind), rows_(rows) {}

  /// With the mirror images.
  std::int64_t size() const { return size_; }
  bool has_both_triangles() const { return symmetry_ != symmetry::general && lower_ && upper_; }

  void add(std::int64_t row, std::int64_t column, Value value) {
    const int places = (rows_.contains(row) ? 1 : 0) + (has_mirror_image(row, column) ? 1 : 0);
    if (places == 0) return;
    if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity())
      make_room(blocks_.emplace_back(), std::clamp<std::int64_t>(size_, 1 << 12, 1 << 20));
    blocks_.back().push_back(
        {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), value});
    size_ += places;
    lower_ |= row > column;
    upper_ |= row < column;
  }

  // A counting sort, which keeps the order within each row.
  host_csr<Value> into_rows() && {
    host_csr<Value> csr;
    csr.offsets = host_zeros<std::int32_t>(rows_.size() + 2);
    for_each([&](std::int32_t row, std::int32_t, Value) { ++csr.offsets[row + 2]; });
    std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
    csr.indices = host_zeros<std::int32_t>(size_);
    csr.values = host_zeros<Value>(size_);
    for_each([&](std::int32_t row, std::int32_t column, Value value) {
      const std::int32_t place = csr.offsets[row + 1]++;
      csr.indices[place] = column;
      csr.values[place] = value;
    });
    csr.offsets.pop_back();
    blocks_.clear();
    return csr;
  }

 private:
  struct entry {
    std::int32_t row;
    std::int32_t column;
    Value value;
  };

  bool has_mirror_image(std::int64_t row, std::int64_t column) const {
    return symmetry_ != symmetry::general && row != column && rows_.contains(column);
  }

  // Rows count from the first that is kept.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const std::vector<entry>& block : blocks_) {
      for (const auto& [row, column, value] : block) {
        if (rows_.contains(row)) visit(row - rows_.first, column, value);
        if (has_mirror_image(row, column))
          visit(column - rows_.first, row, mirrored(value, symmetry_));
      }
    }
  }

  symmetry symmetry_;
  row_range rows_;
  std::vector<std::vector<entry>> blocks_;
  std::int64_t size_ = 0;
  bool lower_ = false;
  bool upper_ = false;
};

template <class Value>
Value sum_of(Value a, Value b) {
  if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  } else {
    return a + b;
  }
}

template <class Value>
void sort_and_sum_rows(host_csr<Value>& csr) {
  using entry = std::pair<std::int32_t, Value>;
  std::vector<entry> row;
  std::int32_t start = 0;
  std::int32_t kept = 0;
  for (std::int32_t& end : std::span(csr.offsets).subspan(1)) {
    const auto columns = std::span(csr.indices).subspan(start, end - start);
    if (kept == start &&
        std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end()) {
      start = kept = end;
      continue;
    }
    row.clear();
    for (; start < end; ++start) row.emplace_back(csr.indices[start], csr.values[start]);
    const auto by_column = [](const entry& a, const entry& b) { return a.first < b.first; };
    std::sort(row.begin(), row.end(), by_column);
    for (std::int32_t previous = -1; const auto& [column, value] : row) {
      if (std::exchange(previous, column) == column) {
        csr.values[kept - 1] = sum_of(csr.values[kept - 1], value);
      } else {
        csr.indices[kept] = column;
        csr.values[kept++] = value;
      }
    }
    end = kept;
  }
  csr.indices.resize(kept);
  csr.values.resize(kept);
}

class parser {
 public:
  parser(const std::filesystem::path& path, const market_request& request)
      : lines_(path), request_(request) {}

  market_matrix parse() {
    read_banner();
    read_sizes();
    market_matrix result{kept_.size(), head_.columns, head_.is_vector, {}};
    if (head_.field == field::complex) {
      result.entries = read_body<std::complex<double>>();
    } else if (head_.field == field::integer) {
      result.entries = read_body<std::int64_t>();
    } else {
      result.entries = read_body<double>();
    }
    return result;
  }

 private:
  std::size_t choose(std::string_view what, std::span<const std::string_view> choices) {
    const std::string word = tokens_.lowercase_word(what);
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end()) {
      lines_.refuse("{} is {}, and not one of {}", what, quoted_excerpt(word),
                    fmt::join(choices, ", "));
    }
    return found - choices.begin();
  }

  void read_banner() {
    using namespace std::string_view_literals;
    do {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) lines_.refuse("the file is empty");
      tokens_.start(*line);
    } while (tokens_.at_end());
    const std::string banner = tokens_.lowercase_word("the banner");
    if (banner != "%%matrixmarket" && banner != "%matrixmarket") {
      lines_.refuse("a Matrix Market file starts with %%MatrixMarket, not with {}",
                    quoted_excerpt(banner));
    }
    head_.is_vector = choose("the object", std::array{"matrix"sv, "vector"sv}) == 1;
    head_.coordinate = choose("the format", std::array{"array"sv, "coordinate"sv}) == 1;
    // "double" comes round to "real".
    constexpr std::array fields{"real"sv, "integer"sv, "complex"sv, "pattern"sv, "double"sv};
    head_.field = static_cast<field>(choose("the field", fields) % 4);
    head_.symmetry = static_cast<symmetry>(choose("the symmetry", symmetry_names));
    tokens_.finish_line();
    if (head_.is_vector && head_.symmetry != symmetry::general)
      lines_.refuse("a vector has no symmetry but general");
    if (head_.field == field::pattern && !head_.coordinate)
      lines_.refuse("a pattern needs the coordinate format");
  }

  void read_sizes() {
    if (!tokens_.next_line()) lines_.refuse("the file ends before the line with its sizes");
    head_.rows = tokens_.integer("the number of rows", 0, max_sparse_size);
    if (!head_.is_vector)
      head_.columns = tokens_.integer("the number of columns", 0, max_sparse_size);
    const std::int64_t elements = head_.rows * head_.columns;
    if (head_.coordinate) {
      head_.entries =
          tokens_.integer("the number of entries", 0, max_sparse_size * request_.share.count);
    } else if (head_.symmetry == symmetry::general) {
      head_.entries = elements;
    } else {
      head_.entries =
          (elements + (head_.rows * (1 - (2 * first_listed_row(0, head_.symmetry))))) / 2;
    }
    tokens_.finish_line();
    if (head_.symmetry != symmetry::general && head_.rows != head_.columns) {
      lines_.refuse("a matrix with a symmetry must be square, not {} x {}", head_.rows,
                    head_.columns);
    }
    const std::int64_t element_bytes = head_.field == field::complex ? 16 : 8;
    kept_ = request_.share.of(head_.rows);
    if (kept_.size() >= request_.most_bytes / 4 ||
        (request_.dense && kept_.size() * head_.columns > request_.most_bytes / element_bytes)) {
      lines_.refuse("{} x {} is too large for the device, whose buffers hold {} bytes", head_.rows,
                    head_.columns, request_.most_bytes);
    }
  }

  template <class Value>
  Value read_value() {
    if constexpr (std::is_arithmetic_v<Value>) {
      return head_.field == field::pattern ? 1 : tokens_.number<Value>("the value");
    } else {
      const auto real_part = tokens_.number<double>("the real part");
      return {real_part, tokens_.number<double>("the imaginary part")};
    }
  }

  // Flattened, so that a line takes few calls and `from_chars` sees that the base is ten.
  template <class Value>
  [[gnu::flatten]] entry_list<Value> read_entries() {
    entry_list<Value> entries(head_.symmetry, kept_);
    std::int64_t column = 0;
    std::int64_t row = first_listed_row(column, head_.symmetry) - 1;
    for (std::int64_t count = 0; count < head_.entries; ++count) {
      if (!tokens_.next_line())
        lines_.refuse("the file ends after {} of its {} entries", count, head_.entries);
      if (head_.coordinate) {
        row = tokens_.integer("the row", 1, head_.rows) - 1;
        if (!head_.is_vector) column = tokens_.integer("the column", 1, head_.columns) - 1;
      } else if (++row == head_.rows) {
        row = first_listed_row(++column, head_.symmetry);
      }
      const auto value = read_value<Value>();
      tokens_.finish_line();
      if (head_.symmetry == symmetry::skew_symmetric && row == column && value != Value{})
        lines_.refuse("the diagonal of a skew-symmetric matrix must be zero");
      if (head_.coordinate || request_.dense || value != Value{}) entries.add(row, column, value);
      if (entries.size() > max_sparse_size)
        lines_.refuse("a matrix can have at most {} entries", max_sparse_size);
    }
    if (tokens_.next_line())
      lines_.refuse("there are more entries than the {} that the header gives", head_.entries);
    return entries;
  }

  template <class Value>
  host_csr<Value> read_body() {
    entry_list<Value> entries = read_entries<Value>();
    const std::int64_t listed = entries.size();
    const bool may_double = entries.has_both_triangles();
    host_csr<Value> csr = std::move(entries).into_rows();
    sort_and_sum_rows(csr);
    if (may_double && std::ssize(csr.values) < listed) {
      lines_.refuse(
          "the file declares a symmetry but repeats entries across the diagonal; "
          "keep one triangle, or declare it general");
    }
    return csr;
  }

  line_reader lines_;
  market_tokens tokens_{lines_};
  market_request request_;
  header head_;
  row_range kept_;
};

}  // namespace

market_matrix parse_matrix_market(const std::filesystem::path& path,
                                  const market_request& request) {
  return parser(path, request).parse();
}

}  // namespace claret::detail
