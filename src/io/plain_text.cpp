#include <fmt/format.h>

#include <ostream>

#include "io/market_tokens.hpp"
#include "io/rows.hpp"
#include "io/upload.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/fail.hpp"

// Real vectors, with one number on each line.
namespace claret::detail {
namespace {

template <class Number>
void write_lines(const std::filesystem::path& path, const row_source& source) {
  write_atomically(path, [&](std::ostream& stream) {
    for_each_piece(source, [&](const array& piece) {
      for (const double number : piece.to_host<Number>()) stream << fmt::format("{}\n", number);
    });
  });
}

// Without the quotes and the trailing separators that spreadsheets may add.
std::string_view bare_cell(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t\r,;") + 1);
  const bool is_quoted = line.size() >= 2 && line.starts_with('"') && line.ends_with('"');
  return is_quoted ? line.substr(1, line.size() - 2) : line;
}

}  // namespace

array read_plain_rows(const std::filesystem::path& path, const row_share& share,
                      const device& target) {
  line_reader lines(path);
  market_tokens tokens(lines);
  std::vector<double> values;
  while (const auto line = lines.next()) {
    // A Matrix Market file may have any name.
    if (values.empty() && line->starts_with('%')) return read_market_rows(path, share, target);
    tokens.start(*line);
    // NumPy's header, but not a spreadsheet's "#N/A".
    if (tokens.at_end() || (values.empty() && line->starts_with("# "))) continue;
    tokens.start(bare_cell(*line));
    values.push_back(tokens.number<double>("the value"));
    if (!tokens.at_end()) lines.refuse("plain text is for vectors, with one number on each line");
  }
  const row_range rows = share.of(std::ssize(values));
  return upload(std::vector(values.begin() + rows.first, values.begin() + rows.last), {rows.size()},
                target);
}

void write_plain_rows(const std::filesystem::path& path, const row_source& source) {
  if (source.shape.size() != 1 || kind_of(source.type) != dtype_kind::floating) {
    fail("{}: plain text is for vectors of floats; write {} {} as .npy or .mtx", path.string(),
         name_of(source.type), to_string(source.shape));
  }
  if (source.type == dtype::f64) return write_lines<double>(path, source);
  write_lines<float>(path, source);
}

}  // namespace claret::detail
