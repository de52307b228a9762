#include "codegen/indexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace claret::detail {

void statements::add(std::string_view line) {
  text_.append(2 * bound_.size(), ' ').append(line).append("\n");
}

std::string statements::new_name() { return fmt::format("v{}", names_++); }

value statements::bind(const value& expression) {
  const auto named = [&](const std::string& name) {
    return value{name, expression.type, expression.width};
  };
  if (expression.text.find_first_of(" (*") == std::string::npos) return expression;
  for (const auto& block : bound_) {
    if (const auto found = block.find(expression.text); found != block.end()) {
      return named(found->second);
    }
  }
  const std::string name = new_name();
  add(fmt::format("const {} {} = {};", library_.type(expression.type, expression.width), name,
                  expression.text));
  bound_.back().emplace(expression.text, name);
  return named(name);
}

void statements::open_block(std::string_view heading) {
  add(fmt::format("{} {{", heading));
  bound_.emplace_back();
}

void statements::close_block() {
  bound_.pop_back();
  add("}");
}

indexer::indexer(statements& code, signature& parameters, function_library& library,
                 dtype index_type, int width)
    : code_(code),
      parameters_(parameters),
      library_(library),
      index_type_(index_type),
      width_(width) {}

position indexer::variable(const value& name, std::int64_t extent) {
  auto known = std::ranges::find_if(variables_, [&](const named_index& other) {
    return other.name.text == name.text && other.unit == 1;
  });
  if (known == variables_.end()) known = variables_.insert(known, {name, 1});
  return position().add({{{static_cast<int>(known - variables_.begin()), 1, extent}}});
}

position indexer::lanes_from(const std::string& name, std::int64_t extent) {
  if (width_ == 1) return variable({name, index_type_}, extent);
  variables_.push_back({{name, index_type_}, width_});
  const int vector = static_cast<int>(variables_.size()) - 1;
  // At least two vectors, so that short arrays share the programs of long ones.
  const std::int64_t vectors = std::max<std::int64_t>(extent / width_, 2);
  return position().add({{{lane_variable, 1, width_, 1}, {vector, 1, vectors, width_}}});
}

position indexer::unaligned_lanes_from(const std::string& name, std::int64_t extent) {
  return variable({name, index_type_}, std::max<std::int64_t>(extent - width_ + 1, 1))
      .add({{{lane_variable, 1, width_, 1}}});
}

bool indexer::varies(const position& at) const {
  return std::ranges::any_of(at.digits, [&](const digit& part) {
    return part.variable == lane_variable || variables_[part.variable].name.width > 1;
  });
}

quotient_and_remainder indexer::divide(const position& at, std::int64_t extent,
                                       std::int64_t divisor) {
  if (divisor >= extent) return {{}, at};
  if (auto exact = try_divide(at, divisor)) return *std::move(exact);

  // Lanes that cannot straddle a multiple of the divisor stay out of the division.
  const lane_address address = locate(at);
  const position whole = address.aligned && divisor % width_ == 0
                             ? lanes_from(address.index.text, extent)
                             : variable(index(at), extent);
  return try_divide(whole, divisor).value();
}

position indexer::through(const layout& where, position at) {
  const layout runs = where.collapsed();
  position result{{}, runs.offset};
  for (int axis = runs.shape.size() - 1; axis >= 0; --axis) {
    auto [outer, coordinate] = divide(at, runs.shape.product(0, axis + 1), runs.shape[axis]);
    result.add(coordinate, runs.strides[axis]);
    at = std::move(outer);
  }
  return result;
}

// By multiplication where indices have 31 bits (Granlund and Montgomery, 1994).
value indexer::quotient(const value& dividend, std::int64_t divisor) {
  if (divisor == 1) return dividend;
  const auto magnitude = static_cast<std::uint64_t>(divisor);
  const auto bind = [&](std::string text) {
    return code_.bind({std::move(text), index_type_, dividend.width});
  };
  if (std::has_single_bit(magnitude)) {
    return bind(
        fmt::format("{} >> {}", dividend.text, parameters_.size(std::countr_zero(magnitude))));
  }
  if (index_type_ == dtype::i64) {
    return bind(fmt::format("{} / {}", dividend.text, parameters_.size(divisor)));
  }
  const int shift = static_cast<int>(std::bit_width(magnitude)) - 1;
  const auto factor =
      static_cast<std::uint32_t>((std::uint64_t{1} << (32 + shift)) / magnitude + 1);
  const value high{fmt::format("{} * (ulong)(uint){} >> 32",
                               library_.cast(library_.cast(dividend, dtype::u32), dtype::u64).text,
                               parameters_.size(std::bit_cast<std::int32_t>(factor))),
                   dtype::u64, dividend.width};
  return bind(
      fmt::format("{} >> {}", library_.cast(high, index_type_).text, parameters_.size(shift)));
}

value indexer::remainder(const value& dividend, std::int64_t divisor) {
  return code_.bind({fmt::format("{} - {} * {}", dividend.text, quotient(dividend, divisor).text,
                                 parameters_.size(divisor)),
                     index_type_, dividend.width});
}

value indexer::digit_value(const digit& part) {
  if (part.variable == lane_variable) {
    std::vector<value> lanes;
    lanes.reserve(width_);
    for (int lane = 0; lane < width_; ++lane) {
      lanes.push_back({std::to_string(lane / part.divisor % part.extent), index_type_});
    }
    return library_.pack(lanes);
  }
  const auto [name, unit] = variables_[part.variable];
  const value high = quotient(name, unit * part.divisor);
  return part.leading ? high : remainder(high, part.extent);
}

value indexer::index(const position& at) {
  std::vector<std::string> terms;
  int width = 1;
  for (const digit& part : at.digits) {
    const auto [name, unit] = variables_[part.variable];
    // A name that counts in vectors is used as it is, and not divided just to be multiplied again.
    const bool as_named =
        part.variable != lane_variable && part.divisor == 1 && part.stride % unit == 0;
    value factor = as_named ? name : digit_value(part);
    if (as_named && !part.leading) factor = remainder(name, unit * part.extent);
    const std::int64_t stride = as_named ? part.stride / unit : part.stride;
    // Other shapes may have another factor in place of a 1; see `signature::separate_sizes`.
    const bool is_bare = stride == 1 && ((as_named && unit > 1) || at.digits.size() == 1);
    terms.push_back(is_bare ? factor.text
                            : fmt::format("{} * {}", factor.text, parameters_.size(stride)));
    width = std::max(width, factor.width);
  }
  if (at.offset != 0 || terms.empty()) terms.push_back(parameters_.size(at.offset));
  return code_.bind({fmt::format("{}", fmt::join(terms, " + ")), index_type_, width});
}

lane_address indexer::locate(const position& at) {
  const digit all_lanes{lane_variable, 1, width_, 1};
  position first = at;
  if (std::erase(first.digits, all_lanes) == 0 || varies(first)) return {index(at)};
  const bool aligned =
      first.offset % width_ == 0 && std::ranges::all_of(first.digits, [&](const digit& part) {
        return part.stride % width_ == 0;
      });
  return {index(first), true, aligned || at == known_aligned_};
}

std::optional<spaced_lanes> indexer::locate_spaced(const position& at, std::int64_t reach) {
  position first{{}, at.offset};
  std::vector<std::int64_t> distances(width_);
  for (const digit& part : at.digits) {
    if (part.variable != lane_variable) first.digits.push_back(part);
    for (int lane = 0; part.variable == lane_variable && lane < width_; ++lane)
      distances[lane] += lane / part.divisor % part.extent * part.stride;
  }
  const auto is_near = [&](std::int64_t distance) { return std::abs(distance) <= reach; };
  if (first == at || varies(first) || !std::ranges::all_of(distances, is_near) ||
      locate(at).adjacent)
    return std::nullopt;
  return spaced_lanes{index(first), std::move(distances)};
}

}  // namespace claret::detail
