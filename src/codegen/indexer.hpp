#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codegen/function_library.hpp"
#include "codegen/position.hpp"
#include "codegen/signature.hpp"

namespace claret::detail {

/// The statements of one generated function.
class statements {
 public:
  explicit statements(function_library& library) : library_(library) {}

  const std::string& text() const { return text_; }
  void add(std::string_view line);
  std::string new_name();

  /// Gives `expression` a name, or returns the one it has in this block or an enclosing one.
  value bind(const value& expression);

  void open_block(std::string_view heading);
  void close_block();

 private:
  function_library& library_;
  std::string text_;
  std::vector<std::map<std::string, std::string>> bound_{1};
  int names_ = 0;
};

/// How the lanes of a vector lie in memory.
struct lane_address {
  value index;            ///< Of the first lane, or of every lane if it is a vector.
  bool adjacent = false;  ///< The other lanes follow the first. If not, a scalar index serves all.
  bool aligned = false;   ///< And the first is at a multiple of the width.
};

/// Lanes whose distances from the first are known when the kernel is written.
struct spaced_lanes {
  value first;
  std::vector<std::int64_t> distances;
};

/// Turns positions into index arithmetic, for a function that handles `width` elements at a time.
class indexer {
 public:
  indexer(statements& code, signature& parameters, function_library& library, dtype index_type,
          int width);

  int width() const { return width_; }
  dtype index_type() const { return index_type_; }

  /// The position that the index `name`, which is below `extent`, stands for.
  position variable(const value& name, std::int64_t extent);

  /// The same for the lanes from `name` on, where `name` is a multiple of the width.
  position lanes_from(const std::string& name, std::int64_t extent);

  /// The same where `name` can be any index that leaves room for the lanes.
  position unaligned_lanes_from(const std::string& name, std::int64_t extent);

  /// The first lane of `at` is at a multiple of the width, although its digits do not show it.
  void assume_aligned(position at) { known_aligned_ = std::move(at); }

  /// Whether the lanes are at different places.
  bool varies(const position& at) const;

  /// Divides a position below `extent`, in the kernel if it cannot be done here.
  quotient_and_remainder divide(const position& at, std::int64_t extent, std::int64_t divisor);

  /// Where the element at `at` lies, among the elements that `where` views.
  position through(const layout& where, position at);

  value index(const position& at);
  lane_address locate(const position& at);

  /// If the lanes differ and are not adjacent, but none is further than `reach` from the first.
  std::optional<spaced_lanes> locate_spaced(const position& at, std::int64_t reach);

 private:
  struct named_index {
    value name;
    std::int64_t unit;  // The variable is the name divided by this.
  };

  static constexpr int lane_variable = 0;

  value digit_value(const digit& part);
  value quotient(const value& dividend, std::int64_t divisor);
  value remainder(const value& dividend, std::int64_t divisor);

  statements& code_;
  signature& parameters_;
  function_library& library_;
  dtype index_type_;
  int width_;
  std::vector<named_index> variables_{1};
  position known_aligned_;
};

}  // namespace claret::detail
