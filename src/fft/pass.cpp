#include "fft/pass.hpp"

#include "fft/kernel.hpp"
#include "fft/numbers.hpp"
#include "fft/tables.hpp"

namespace claret::detail::fourier {

void pass::add_to_key(std::vector<std::int64_t>& key) const {
  key.insert(key.end(), {line_.length, line_.real, inverse_, gives_parts_});
}

// Passes chain where they agree on the tile, and on what a sample in it is.
contract pass::terms() const {
  const auto tile_of = [&](bool real_samples) {
    return std::vector<std::int64_t>{outer_,       inner_,
                                     line_.length, static_cast<std::int64_t>(line_.type),
                                     line_.real,   real_samples};
  };
  return {.operands = {front::anything, front::plain, front::plain},
          .tail = true,
          .chain = tile_of(line_.real && !inverse_),
          .next_chain = tile_of((line_.real && inverse_) || gives_parts_)};
}

void pass::emit(stage& out) const { emit_chain(out); }

node_ptr make_pass(node_ptr samples, const line_kind& line, bool inverse, std::int64_t kept,
                   const device_ptr& device) {
  const dims shape{samples->shape[0], kept, samples->shape[2]};
  std::vector<node_ptr> operands{std::move(samples), roots_table(line, device)};
  if (rough_part(line.length) > 1) operands.push_back(rader_places(line, device));
  return make_anchor(std::make_shared<pass>(line, inverse, shape[0], shape[2], false),
                     std::move(operands), line.real && inverse ? real_type(line.type) : line.type,
                     shape);
}

node_ptr parts_from_pass(const node& result) {
  const node& source = result.is_reshape() ? result.input() : result;
  const auto* const last = dynamic_cast<const pass*>(source.anchor.get());
  if (last == nullptr || source.shape[2] == 1) return nullptr;
  dims shape = source.shape;
  shape.push_back(2);
  return make_anchor(
      std::make_shared<pass>(last->line(), last->inverse(), shape[0], shape[2], true),
      source.inputs, real_type(source.type), shape);
}

}  // namespace claret::detail::fourier
