#include "codegen/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "codegen/checked_index.cl.hpp"
#include "codegen/image_load.hpp"
#include "codegen/prologue.hpp"
#include "codegen/user_call.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

// On a CPU, short distances between lanes become part of the program. It loads the vectors that
// cover the lanes and shuffles them, which is several times quicker than a load for each lane.
std::optional<spaced_lanes> near_lanes(const stage& out, indexer& indices, const position& at) {
  if (out.device().gpu_skeletons) return std::nullopt;
  return indices.locate_spaced(at, 8L * (indices.width() - 1));
}

value load_spaced(function_library& library, statements& code, std::string_view start,
                  const spaced_lanes& from, dtype type) {
  const auto [lowest, highest] = std::ranges::minmax(from.distances);
  const auto width = static_cast<int>(
      std::min(from.distances.size(), std::bit_floor<std::size_t>(highest - lowest + 1)));
  std::vector<value> lanes;
  for (const std::int64_t distance : from.distances) {
    // The last vector ends at the highest lane, so nothing is read from outside the array.
    const std::int64_t cover =
        std::min(distance - ((distance - lowest) % width), highest + 1 - width);
    const std::string address = fmt::format("{} + {} + {}", start, from.first.text, cover);
    const value vector = code.bind(library.load(address, type, width, false));
    lanes.push_back(library.lane(vector, static_cast<int>(distance - cover)));
  }
  return library.pack(lanes);
}

}  // namespace

scope::scope(const kernel_parts& kernel, int width)
    : kernel_(kernel),
      code_(kernel.library),
      indices_(code_, kernel.parameters, kernel.library,
               kernel.out.draft().wide_indices ? dtype::i64 : dtype::i32, width) {}

value scope::evaluate(const node& source, const position& at) {
  if (const auto found = given_.find(&source); found != given_.end()) return found->second;
  if (source.kind == node_kind::scalar) return code_.bind(kernel_.parameters.scalar(source));
  if (kernel_.once.takes(source, *this)) return kernel_.once.hoist(source);

  const std::pair key(&source, source.size == 1 ? position{} : at);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  return known_[key] = code_.bind(compute(source, key.second));
}

value scope::evaluate_lanes(const node& source, const position& at) {
  return code_.bind(kernel_.library.splat(evaluate(source, at), width()));
}

value scope::compute(const node& source, const position& at) {
  if (kernel_.out.is_loaded(source)) {
    return source.kind == node_kind::partials ? kernel_.once.fold(source) : load(source, at);
  }
  switch (source.kind) {
    case node_kind::iota: return kernel_.library.cast(indices_.index(at), source.type);
    case node_kind::elementwise: return apply(source, at);
    case node_kind::view: return evaluate(source.input(), indices_.through(source, at));
    case node_kind::concat: return concat(source, at);
    case node_kind::gather: return gather(source, at);
    case node_kind::barrier: return evaluate(source.input(), at);
    default: fail<error>("a kernel reads a result that is not there yet; this is a bug in claret");
  }
}

value scope::load(const node& source, const position& at) {
  if (source.image) return load_from_image(kernel_, *this, source, at);
  const memory_view view = kernel_.out.in_memory(source).value();
  const position place = indices_.through(view.where, at);
  const std::string start = kernel_.parameters.address_of(source);
  if (const auto spaced = near_lanes(kernel_.out, indices_, place))
    return load_spaced(kernel_.library, code_, start, *spaced, source.type);
  const auto [index, adjacent, aligned] = indices_.locate(place);
  function_library& library = kernel_.library;
  const auto address = [&](const value& offset) {
    return fmt::format("{} + {}", start, offset.text);
  };
  if (adjacent) {
    return library.load(address(index), source.type, width(), aligned && view.alignment >= width());
  }
  std::vector<value> lanes;
  lanes.reserve(index.width);
  for (int lane = 0; lane < index.width; ++lane) {
    lanes.push_back(
        code_.bind(library.load(address(library.lane(index, lane)), source.type, 1, true)));
  }
  return library.pack(lanes);
}

void scope::store(int slot, const value& lanes, const position& at) {
  const std::string start = kernel_.parameters.pointer(slot, true);
  function_library& library = kernel_.library;
  const auto put = [&](const std::string& offset, const value& part, bool aligned) {
    code_.add(library.store(fmt::format("{} + {}", start, offset), part, aligned,
                            kernel_.out.bypasses_caches_for(slot)));
  };
  if (const auto spaced = near_lanes(kernel_.out, indices_, at)) {
    for (int lane = 0; const std::int64_t distance : spaced->distances)
      put(fmt::format("{} + {}", spaced->first.text, distance), library.lane(lanes, lane++), true);
    return;
  }
  const auto [index, adjacent, aligned] = indices_.locate(at);
  if (adjacent) return put(index.text, lanes, aligned);
  for (int lane = 0; lane < index.width; ++lane)
    put(library.lane(index, lane).text, library.lane(lanes, lane), true);
}

void scope::store_members(const std::vector<const member*>& members, const position& at) {
  std::vector<std::pair<int, value>> pending;
  for (const member* part : members) {
    if (part->stored)
      pending.emplace_back(kernel_.out.slot_of(*part), evaluate_lanes(*part->value, at));
  }
  for (const auto& [slot, lanes] : pending) store(slot, lanes, at);
}

value scope::broadcast_input(const node& consumer, const node& input, const position& at) {
  if (input.size == consumer.size || input.size == 1) return evaluate(input, at);
  const layout repeated = layout::row_major(input.shape).broadcast_to(consumer.shape);
  return evaluate(input, indices_.through(repeated, at));
}

value scope::apply(const node& source, const position& at) {
  std::vector<value> operands;
  int lanes = 1;
  for (const node_ptr& input : source.inputs) {
    operands.push_back(broadcast_input(source, *input, at));
    lanes = std::max(lanes, operands.back().width);
  }
  function_library& library = kernel_.library;
  if (source.op->rule == typing::cast) return library.cast(operands.front(), source.type);
  if (!source.op->definition.empty()) {
    return call_user_function(library, *source.op, operands, source.type, lanes);
  }

  std::vector<std::string> texts;
  texts.reserve(operands.size());
  for (const value& operand : operands) texts.push_back(library.splat(operand, lanes).text);
  const std::string function = library.function(*source.op, source.inputs.back()->type, lanes);
  return {fmt::format("{}({})", function, fmt::join(texts, ", ")), source.type, lanes};
}

position scope::around_axis::with(const position& coordinate, std::int64_t extent) const {
  return position(inner).add(coordinate, inner_size).add(outer, extent * inner_size);
}

scope::around_axis scope::split(const node& source, const position& at) {
  const std::int64_t inner_size = source.shape.product(source.axis + 1);
  auto [rest, inner] = indices_.divide(at, source.size, inner_size);
  auto [outer, along] = indices_.divide(rest, source.size / inner_size, source.shape[source.axis]);
  return {std::move(outer), std::move(along), std::move(inner), inner_size};
}

position scope::checked_coordinate(const value& index, std::int64_t extent) {
  function_library& library = kernel_.library;
  const dtype wide = index.type == dtype::u64 ? dtype::u64 : dtype::i64;
  const std::string check = library.instantiate("checked_index", checked_index_cl, wide);
  std::vector<value> lanes;
  lanes.reserve(index.width);
  for (int lane = 0; lane < index.width; ++lane) {
    lanes.push_back({fmt::format("{}({}, {}, {})", check, library.lane(index, lane).text,
                                 kernel_.parameters.size(extent), kernel_.parameters.fault()),
                     indices_.index_type()});
  }
  if (index.width == 1) return indices_.variable(code_.bind(lanes.front()), extent);

  // One test clears most vectors.
  const value checked{code_.new_name(), indices_.index_type(), index.width};
  code_.add(fmt::format("{} {} = {};", library.type(checked.type, checked.width), checked.text,
                        library.cast(index, checked.type).text));
  code_.add(fmt::format("if (any({} >= (ulong){})) {} = {};", library.cast(index, dtype::u64).text,
                        kernel_.parameters.size(extent), checked.text, library.pack(lanes).text));
  return indices_.variable(checked, extent);
}

value scope::gather(const node& source, const position& at) {
  const std::int64_t extent = source.input().shape[source.axis];
  const position chosen = checked_coordinate(broadcast_input(source, source.input(1), at), extent);
  return evaluate(source.input(), split(source, at).with(chosen, extent));
}

value scope::concat(const node& source, const position& at) {
  const around_axis parts = split(source, at);
  const lane_address along = indices_.locate(parts.along);
  const bool whole_vectors =
      along.aligned && std::ranges::all_of(source.inputs, [&](const node_ptr& input) {
        return input->shape[source.axis] % width() == 0;
      });
  if (whole_vectors || !indices_.varies(parts.along))
    return concat_by_branch(source, parts, along, false);
  // Most vectors of a long input lie wholly within it. Lanes can run on into the later axes.
  const auto has_long_input = [&](std::int64_t inner_size) {
    return std::ranges::any_of(source.inputs, [&](const node_ptr& input) {
      return input->shape[source.axis] * inner_size >= 4 * std::int64_t{width()};
    });
  };
  if (along.adjacent && has_long_input(1)) return concat_by_branch(source, parts, along, true);
  if (parts.inner_size > 1 && has_long_input(parts.inner_size)) {
    const auto [outer, run] = indices_.divide(at, source.size, source.shape.product(source.axis));
    const lane_address in_run = indices_.locate(run);
    if (in_run.adjacent) return concat_by_branch(source, {outer, run, {}, 1}, in_run, true);
  }
  return concat_by_select(source, parts);
}

// A branch for each input that can hold all the lanes, and if need be one for the other vectors.
value scope::concat_by_branch(const node& source, const around_axis& at, const lane_address& along,
                              bool can_straddle) {
  const bool varies = along.adjacent || indices_.varies(at.outer) || indices_.varies(at.inner);
  value result{code_.new_name(), source.type, varies ? width() : 1};
  code_.add(fmt::format("{} {};", kernel_.library.type(result.type, result.width), result.text));
  const auto outside = known_;
  std::string_view keyword = "if";
  const auto branch = [&](const std::string& condition, const auto& compute_part) {
    code_.open_block(condition.empty() ? "else" : fmt::format("{} ({})", keyword, condition));
    const value part = kernel_.library.splat(compute_part(), result.width);
    code_.add(fmt::format("{} = {};", result.text, part.text));
    code_.close_block();
    known_ = outside;
    keyword = "else if";
  };
  const std::string& first_lane = along.index.text;
  const auto size = [&](std::int64_t number) { return kernel_.parameters.size(number); };

  std::int64_t end = 0;
  for (const node_ptr& input : source.inputs) {
    const std::int64_t extent = input->shape.product(source.axis) / at.inner_size;
    const std::int64_t start = std::exchange(end, end + extent);
    if (can_straddle && extent < width()) continue;
    std::string condition;
    if (can_straddle) {
      condition = fmt::format("{0} >= {1} && {0} + {2} <= {3}", first_lane, size(start), width(),
                              size(end));
    } else if (end < source.shape[source.axis]) {
      condition = fmt::format("{} < {}", first_lane, size(end));
    }
    branch(condition, [&] {
      const value within =
          code_.bind({fmt::format("{} - {}", first_lane, size(start)), along.index.type});
      const bool is_aligned = along.aligned && start % width() == 0;
      const position coordinate = !along.adjacent ? indices_.variable(within, extent)
                                  : is_aligned ? indices_.lanes_from(within.text, extent)
                                               : indices_.unaligned_lanes_from(within.text, extent);
      return evaluate(*input, at.with(coordinate, extent));
    });
  }
  if (can_straddle) branch("", [&] { return concat_by_select(source, at); });
  return result;
}

// Lanes may lie in different inputs, so each input is read at the nearest place that it has.
value scope::concat_by_select(const node& source, const around_axis& at) {
  function_library& library = kernel_.library;
  const value along = indices_.index(at.along);
  const auto bound = [&](std::int64_t number) {
    return library.splat({kernel_.parameters.size(number), along.type}, width()).text;
  };
  value result;
  std::int64_t start = 0;
  for (const node_ptr& input : source.inputs) {
    const std::int64_t extent = input->shape.product(source.axis) / at.inner_size;
    const value within = code_.bind({fmt::format("clamp({} - {}, {}, {})", along.text, bound(start),
                                                 bound(0), bound(extent - 1)),
                                     along.type, width()});
    const value part = evaluate_lanes(*input, at.with(indices_.variable(within, extent), extent));
    result = start == 0 ? part
                        : code_.bind({fmt::format("{}({}({}, {}), {}, {})",
                                                  library.function("where", source.type, width()),
                                                  library.function("less", along.type, width()),
                                                  along.text, bound(start), result.text, part.text),
                                      source.type, width()});
    start += extent;
  }
  return result;
}

}  // namespace claret::detail
