#include "claret/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <optional>
#include <system_error>

#include "claret/host_memory.hpp"
#include "claret/shape.hpp"
#include "graph/layout.hpp"
#include "io/rows.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = 1 << 20;

// NumPy's name for a type, without the byte order: "f4".
std::string type_code(dtype type) {
  return fmt::format("{}{}", "buifc"[static_cast<int>(kind_of(type))], itemsize(type));
}

struct header {
  dtype type;
  bool big_endian;
  bool fortran_order;
  dims shape;
};

// Reads the Python dictionary at the head of a file.
class header_parser {
 public:
  explicit header_parser(std::string_view text) : rest_(text) {}

  header parse() {
    std::optional<std::string_view> description;
    std::optional<bool> fortran_order;
    std::optional<dims> shape;
    items("{", "}", [&] {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        if (accept("[")) fail("it holds a structured array, and only numbers can be read");
        description = quoted();
      } else if (key == "fortran_order") {
        fortran_order = accept("True");
        if (!*fortran_order) expect("False");
      } else if (key == "shape") {
        shape.emplace();
        items("(", ")", [&] { shape->push_back(integer()); });
      } else {
        fail("its header has the unknown key '{}'", key);
      }
    });
    if (!description || !fortran_order || !shape)
      fail("its header lacks descr, fortran_order or shape");
    return {type_of(*description), description->starts_with('>'), *fortran_order, *shape};
  }

 private:
  static dtype type_of(std::string_view description) {
    const std::string_view code =
        description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
    for (int number = 0; number <= static_cast<int>(dtype::c128); ++number) {
      if (code == type_code(static_cast<dtype>(number))) return static_cast<dtype>(number);
    }
    if (code.starts_with('O')) fail("it holds an object array, and only numbers can be read");
    fail("it holds elements of the type '{}', which claret does not have", description);
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail("its header is malformed: '{}' is missing", token);
  }

  template <class Item>
  void items(std::string_view opening, std::string_view closing, const Item& item) {
    expect(opening);
    while (!accept(closing)) {
      item();
      if (!accept(",")) return expect(closing);
    }
  }

  std::string_view quoted() {
    const std::string_view quote = accept("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect(quote);
    return text;
  }

  std::int64_t integer() {
    std::int64_t number = 0;
    const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (problem != std::errc()) fail("its header is malformed: an extent is no 64-bit integer");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // From Python 2.
    return number;
  }

  std::string_view rest_;
};

// Memory grows with what the file holds, not with what its header claims.
std::string read_exactly(std::istream& file, std::size_t count, std::string_view part) {
  std::string bytes;
  while (bytes.size() < count) {
    const std::size_t held = bytes.size();
    const auto available =
        static_cast<std::size_t>(std::max<std::streamsize>(file.rdbuf()->in_avail(), 0));
    const std::size_t wanted = std::min(count, held + std::max({held, available, longest_header}));
    detail::make_room(bytes, wanted);
    bytes.resize(wanted);
    if (!file.read(&bytes[held], static_cast<std::streamsize>(bytes.size() - held))) {
      fail("it is truncated: {} has {} of {} bytes", part, held + file.gcount(), count);
    }
  }
  return bytes;
}

header read_header(std::istream& file) {
  std::string start(magic.size(), '\0');
  file.read(start.data(), magic.size());
  if (start.starts_with("PK")) fail("it is a .npz archive; unzip it and read a .npy file inside");
  if (start != magic) fail("it is not a .npy file");
  const int version = static_cast<unsigned char>(read_exactly(file, 2, "the version")[0]);
  if (version < 1 || version > 3) fail("it has version {} of the format, not 1, 2 or 3", version);
  const std::string field = read_exactly(file, version == 1 ? 2 : 4, "the header's length");
  std::uint32_t length = 0;
  std::memcpy(&length, field.data(), field.size());
  if (length > longest_header)
    fail("its header of {} bytes is longer than {}", length, longest_header);
  return header_parser(read_exactly(file, length, "the header")).parse();
}

void round_to_single(std::string& data) {
  const std::size_t count = data.size() / sizeof(double);
  for (std::size_t index = 0; index < count; ++index) {
    double wide = 0;
    std::memcpy(&wide, &data[index * sizeof wide], sizeof wide);
    const auto narrow = static_cast<float>(wide);
    std::memcpy(&data[index * sizeof narrow], &narrow, sizeof narrow);
  }
  data.resize(count * sizeof(float));
}

// The bytes of the share's rows, which `form` then describes.
std::string read_rows(std::istream& file, header& form, const row_share& share) {
  const auto item = static_cast<std::int64_t>(itemsize(form.type));
  const std::int64_t size = detail::checked_size(form.shape);
  if (share.count == 1) return read_exactly(file, size * item, "the data");
  if (form.shape.empty()) fail("it holds one number, and no rows to share");
  const std::int64_t all_rows = form.shape[0];
  const row_range rows = share.of(all_rows);
  form.shape[0] = rows.size();
  if (rows.size() == 0) return {};

  // In Fortran's order, each column has a run of them.
  const std::int64_t runs = form.fortran_order ? size / all_rows : 1;
  const std::int64_t row_bytes = form.fortran_order ? item : size / all_rows * item;
  const std::streamoff start = file.tellg();
  std::string data;
  for (std::int64_t run = 0; run < runs; ++run) {
    file.seekg(start + (((run * all_rows) + rows.first) * row_bytes));
    data += read_exactly(file, rows.size() * row_bytes, "a share of the data");
  }
  return data;
}

array read_share(std::istream& file, const row_share& share, const device& target) {
  header form = read_header(file);
  std::string data = read_rows(file, form, share);
  auto [type, big_endian, fortran_order, shape] = form;
  const auto part = static_cast<std::ptrdiff_t>(itemsize(real_type(type)));
  for (auto at = data.begin(); big_endian && at != data.end(); at += part)
    std::reverse(at, at + part);
  if (type == dtype::boolean) std::ranges::replace_if(data, [](char flag) { return flag != 0; }, 1);
  if (real_type(type) == dtype::f64 && !target.info().f64) {
    round_to_single(data);
    type = is_complex(type) ? dtype::c64 : dtype::f32;
  }
  if (fortran_order) std::ranges::reverse(shape);
  const array values = from_bytes(std::as_bytes(std::span(data)), type, shape, target);
  return fortran_order ? array(transpose(values)) : values;
}

void write_header(std::ostream& file, dtype type, const dims& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble = magic.size() + 4;
  std::string text =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                  itemsize(type) == 1 ? '|' : '<', type_code(type), to_string(shape));
  text.append(alignment - 1 - ((preamble + text.size()) % alignment), ' ').append("\n");
  file << magic << '\1' << '\0' << static_cast<char>(text.size() % 256)
       << static_cast<char>(text.size() / 256) << text;
}

void write_data(std::ostream& file, const std::vector<std::byte>& data) {
  file.write(reinterpret_cast<const char*>(data.data()), std::ssize(data));
}

}  // namespace

array read_npy(const std::filesystem::path& path, const device& target) {
  return detail::read_npy_rows(path, {}, target);
}

array detail::read_npy_rows(const std::filesystem::path& path, const row_share& share,
                            const device& target) {
  try {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail("it is a folder");
    std::ifstream file(path, std::ios::binary);
    if (!file) fail("{}", std::generic_category().message(errno));
    return read_share(file, share, target);
  } catch (const input_error& problem) {
    fail("cannot read {}: {}", path.string(), problem.what());
  }
}

void write_npy(const std::filesystem::path& path, const expr& values) {
  const std::vector<std::byte> data = values.to_bytes();
  detail::write_atomically(path, [&](std::ostream& file) {
    write_header(file, values.dtype(), values.shape());
    write_data(file, data);
  });
}

void detail::write_npy_rows(const std::filesystem::path& path, const row_source& source) {
  write_atomically(path, [&](std::ostream& file) {
    write_header(file, source.type, source.shape);
    for_each_piece(source, [&](const array& piece) { write_data(file, piece.to_bytes()); });
  });
}

}  // namespace claret
