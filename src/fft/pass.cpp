#include "fft/pass.hpp"

#include "fft/kernel.hpp"
#include "fft/numbers.hpp"
#include "fft/tables.hpp"

namespace claret::detail::fourier {
namespace {

const node& without_reshape(const node& value) {
  return value.is_reshape() ? value.input() : value;
}

}  // namespace

void pass::add_to_key(std::vector<std::int64_t>& key) const {
  key.insert(key.end(), {kind_.line.length, kind_.line.real, kind_.inverse, kind_.gives_parts,
                         kind_.matrix.rows, kind_.matrix.mirrored, kind_.spacing.has_value()});
}

// Passes chain where they agree on the tile, and on what a sample in it is.
contract pass::terms() const {
  const auto tile_of = [&](bool real_samples, bool matrices) {
    const auto [rows, mirrored] = matrices ? kind_.matrix : matrix_kind{};
    const auto [length, type, real] = kind_.line;
    return std::vector<std::int64_t>{
        kind_.outer, kind_.inner,  length, static_cast<std::int64_t>(type),
        real,        real_samples, rows,   mirrored};
  };
  const bool real = kind_.line.real;
  return {
      .operands = {front::anything, front::plain, front::plain},
      .tail = true,
      .chain = tile_of(real && !kind_.inverse, kind_.takes_matrices()),
      .next_chain = tile_of((real && kind_.inverse) || kind_.gives_parts, kind_.gives_matrices())};
}

void pass::emit(stage& out) const { emit_chain(out); }

node_ptr make_pass(node_ptr samples, const line_kind& line, bool inverse, std::int64_t kept,
                   const device_ptr& device) {
  const dims shape{samples->shape[0], kept, samples->shape[2]};
  std::vector<node_ptr> operands{std::move(samples), roots_table(line, device)};
  if (rough_part(line.length) > 1) operands.push_back(rader_places(line, device));
  return make_anchor(std::make_shared<pass>(pass_kind{line, inverse, shape[0], shape[2]}),
                     std::move(operands), line.real && inverse ? real_type(line.type) : line.type,
                     shape);
}

node_ptr make_matrix_pass(node_ptr samples, const line_kind& line, bool inverse,
                          const matrix_kind& matrix, std::int64_t kept, const device_ptr& device) {
  pass_kind kind{line, inverse, samples->shape[0], samples->shape[2], false, matrix};
  if (kind.takes_matrices()) kind.outer *= matrix.stored_rows();
  const dims shape{kind.outer / (kind.gives_matrices() ? matrix.stored_rows() : 1), kept,
                   kind.inner};
  return make_anchor(std::make_shared<pass>(kind), {std::move(samples), roots_table(line, device)},
                     line.type, shape);
}

node_ptr parts_from_pass(const node& result) {
  const node& source = without_reshape(result);
  const auto* const last = dynamic_cast<const pass*>(source.anchor.get());
  if (last == nullptr || source.shape[2] == 1) return nullptr;
  dims shape = source.shape;
  shape.push_back(2);
  pass_kind kind = last->kind();
  kind.gives_parts = true;
  return make_anchor(std::make_shared<pass>(kind), source.inputs, real_type(source.type), shape);
}

node_ptr spaced_from_pass(const node& result) {
  constexpr std::int64_t unit = 16;  // The points of a cache line, or of two.
  const node& source = without_reshape(result);
  const auto* const last = dynamic_cast<const pass*>(source.anchor.get());
  if (last == nullptr || !source.device->info().gpu_skeletons || !is_complex(source.type))
    return nullptr;
  pass_kind kind = last->kind();
  if (kind.gives_matrices() || kind.inner < 8 * unit || fills_sectors(kind.inner, source.type))
    return nullptr;
  // A tile starts at an aligned address because its first line has an aligned number.
  const std::int64_t pitch = ceil_div(kind.inner, unit) * unit;
  const std::int64_t stride = (source.shape[1] * pitch) + (kind.inner % unit);
  const layout spacing{source.shape, {stride, pitch, 1}};
  kind.spacing = spacing;
  return make_view(
      make_anchor(std::make_shared<pass>(kind), source.inputs, source.type, {kind.outer * stride}),
      spacing);
}

}  // namespace claret::detail::fourier
