#include <fmt/compile.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <ostream>
#include <span>
#include <utility>

#include "claret/matrix_market.hpp"
#include "io/market_parser.hpp"
#include "io/paths.hpp"
#include "io/rows.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;

// Lines of text, sent to a stream in large pieces and compressed on request.
class text_sink {
 public:
  text_sink(std::ostream& stream, bool compressed) : stream_(stream), compressed_(compressed) {
    constexpr int gzip_window = 16 + MAX_WBITS;
    if (compressed && deflateInit2(&zlib_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window,
                                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
      fail<error>("zlib cannot start to compress");
    }
  }
  text_sink(const text_sink&) = delete;
  text_sink& operator=(const text_sink&) = delete;
  ~text_sink() { deflateEnd(&zlib_); }

  auto out() { return std::back_inserter(text_); }

  void end_line() {
    text_.push_back('\n');
    if (text_.size() >= piece) send(Z_NO_FLUSH);
  }

  void finish() { send(Z_FINISH); }

 private:
  static constexpr std::size_t piece = 65536;

  void send(int flush) {
    if (compressed_) {
      std::vector<char> packed(piece);
      zlib_.next_in = reinterpret_cast<Bytef*>(text_.data());
      zlib_.avail_in = static_cast<uInt>(text_.size());
      do {
        zlib_.next_out = reinterpret_cast<Bytef*>(packed.data());
        zlib_.avail_out = piece;
        deflate(&zlib_, flush);
        stream_.write(packed.data(), static_cast<std::streamsize>(piece - zlib_.avail_out));
      } while (zlib_.avail_out == 0);
    } else {
      stream_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
    }
    text_.clear();
  }

  std::ostream& stream_;
  bool compressed_;
  fmt::memory_buffer text_;
  z_stream zlib_{};
};

// Floats go out as the shortest text of the equal double, which any reader gets back exactly.
template <class Value>
void put_value(text_sink& sink, Value value) {
  if constexpr (std::is_integral_v<Value>) {
    fmt::format_to(sink.out(), FMT_COMPILE("{}"), value);
  } else if constexpr (std::is_floating_point_v<Value>) {
    fmt::format_to(sink.out(), FMT_COMPILE("{}"), static_cast<double>(value));
  } else {
    const std::complex<double> wide = value;
    fmt::format_to(sink.out(), FMT_COMPILE("{} {}"), wide.real(), wide.imag());
  }
}

// Calls `use` with the elements on the host, in a type that holds them.
template <class Use>
void with_host_values(const expr& values, const Use& use) {
  switch (values.dtype()) {
    case dtype::c128: return use(values.to_host<std::complex<double>>());
    case dtype::c64: return use(values.to_host<std::complex<float>>());
    case dtype::f64: return use(values.to_host<double>());
    case dtype::f32:
    case dtype::f16: return use(values.to_host<float>());
    case dtype::u64: return use(values.to_host<std::uint64_t>());
    default: return use(values.to_host<std::int64_t>());
  }
}

// `sizes` is the line after the banner.
void write_file(const std::filesystem::path& path, std::string_view format, dtype type,
                const market_options& options, std::string_view sizes,
                const std::function<void(text_sink&)>& write_entries) {
  std::string_view field = is_inexact(type) ? "real" : "integer";
  if (is_complex(type)) field = "complex";
  detail::write_atomically(path, [&](std::ostream& stream) {
    text_sink sink(stream, detail::has_extension(path, ".gz"));
    fmt::format_to(sink.out(), "%%MatrixMarket matrix {} {} {}\n{}\n", format,
                   options.pattern ? "pattern" : field,
                   detail::symmetry_names.at(static_cast<std::size_t>(options.symmetry)), sizes);
    write_entries(sink);
    sink.finish();
  });
}

// `element(row, column)` gives the matrix.
template <class Element>
void require_mirror(const Element& element, std::int64_t row, std::int64_t column, symmetry kind) {
  if (kind == symmetry::general) return;
  if (element(column, row) == detail::mirrored(element(row, column), kind)) return;
  fail("write_matrix_market: the matrix is not {} at row {}, column {}",
       detail::symmetry_names.at(std::to_underlying(kind)), row, column);
}

void require_square(const dims& shape, symmetry kind) {
  if (kind != symmetry::general && shape[0] != shape[1])
    fail("write_matrix_market: the shape {} has no symmetry", to_string(shape));
}

std::int64_t dense_columns(const dims& shape) {
  if (shape.size() != 1 && shape.size() != 2)
    fail("write_matrix_market: the shape {} is neither a vector nor a matrix", to_string(shape));
  return shape.product(1);
}

}  // namespace

void write_matrix_market(const std::filesystem::path& path, const sparse_matrix& a,
                         const market_options& options) {
  require_square(a.shape(), options.symmetry);
  const std::vector offsets = a.offsets().to_host<std::int32_t>();
  const std::vector indices = a.indices().to_host<std::int32_t>();
  const auto for_each_entry = [&](const auto& visit) {
    for (std::int64_t row = 0; row < a.rows(); ++row) {
      for (std::int32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
        visit(row, entry, row >= detail::first_listed_row(indices[entry], options.symmetry));
      }
    }
  };
  with_host_values(a.values(), [&]<class Value>(const std::vector<Value>& values) {
    const auto element = [&](std::int64_t row, std::int64_t column) {
      const auto end = indices.begin() + offsets[row + 1];
      const auto found = std::lower_bound(indices.begin() + offsets[row], end, column);
      if (found == end || *found != column) return Value{};
      return options.pattern ? Value{1} : values[found - indices.begin()];
    };
    std::int64_t count = 0;
    for_each_entry([&](std::int64_t row, std::int32_t entry, bool is_listed) {
      require_mirror(element, row, indices[entry], options.symmetry);
      count += is_listed ? 1 : 0;
    });
    const std::string sizes = fmt::format("{} {} {}", a.rows(), a.columns(), count);
    write_file(path, "coordinate", a.dtype(), options, sizes, [&](text_sink& sink) {
      for_each_entry([&](std::int64_t row, std::int32_t entry, bool is_listed) {
        if (!is_listed) return;
        fmt::format_to(sink.out(), FMT_COMPILE("{} {}{}"), row + 1, indices[entry] + 1,
                       options.pattern ? "" : " ");
        if (!options.pattern) put_value(sink, values[entry]);
        sink.end_line();
      });
    });
  });
}

void write_matrix_market(const std::filesystem::path& path, const expr& a,
                         const market_options& options) {
  const std::int64_t columns = dense_columns(a.shape());
  const std::int64_t rows = a.shape()[0];
  if (options.pattern) fail("write_matrix_market: a dense array has no pattern");
  require_square({rows, columns}, options.symmetry);
  with_host_values(a, [&](const auto& values) {
    const auto element = [&](std::int64_t row, std::int64_t column) {
      return values[(row * columns) + column];
    };
    const std::string sizes = fmt::format("{} {}", rows, columns);
    write_file(path, "array", a.dtype(), options, sizes, [&](text_sink& sink) {
      for (std::int64_t column = 0; column < columns; ++column) {
        for (std::int64_t row = 0; row < rows; ++row) {
          require_mirror(element, row, column, options.symmetry);
          if (row < detail::first_listed_row(column, options.symmetry)) continue;
          put_value(sink, element(row, column));
          sink.end_line();
        }
      }
    });
  });
}

void detail::write_market_rows(const std::filesystem::path& path, const row_source& source) {
  const std::int64_t columns = dense_columns(source.shape);
  const std::string sizes = fmt::format("{} {}", source.shape[0], columns);
  write_file(path, "array", source.type, {}, sizes, [&](text_sink& sink) {
    for (std::int64_t column = 0; column < columns; ++column) {
      for_each_piece(source, [&](const array& piece) {
        with_host_values(piece, [&](const auto& values) {
          for (std::int64_t place = column; place < piece.size(); place += columns) {
            put_value(sink, values[place]);
            sink.end_line();
          }
        });
      });
    }
  });
}

}  // namespace claret
