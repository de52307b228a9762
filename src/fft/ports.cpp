#include "fft/ports.hpp"

#include <algorithm>
#include <cstdlib>

namespace claret::detail::fourier {
namespace {

// Whether neighbours in memory belong to different lines of `samples`. The first of its inputs that
// is not broadcast decides.
bool runs_across_lines(const node& samples) {
  const node* source = &samples;
  while (source->kind == node_kind::elementwise || source->is_reshape()) {
    const auto whole = std::ranges::find(source->inputs, samples.size, &node::size);
    if (whole == source->inputs.end()) break;
    source = whole->get();
  }
  const layout runs = layout_of(*source).collapsed();
  const std::int64_t inner = samples.shape[2];
  for (int axis = 0; axis < runs.shape.size(); ++axis) {
    const std::int64_t step = runs.shape.product(axis + 1);  // In `samples`, along this run.
    if (std::abs(runs.strides[axis]) == 1) return step < inner || step >= inner * samples.shape[1];
  }
  return inner > 1;
}

port entry_of(const node& anchor) {
  const pass_kind& kind = kind_of_pass(anchor);
  return {.number = 0,
          .samples = &anchor.input(),
          .matrix = kind.takes_matrices() ? kind.matrix : matrix_kind{},
          .is_across = kind.takes_matrices() || runs_across_lines(anchor.input())};
}

port exit_of(const node& anchor, std::size_t number) {
  const pass_kind& kind = kind_of_pass(anchor);
  return {.number = number,
          .samples = &anchor,
          .after_inverse = kind.inverse,
          .gives_parts = kind.gives_parts,
          .matrix = kind.gives_matrices() ? kind.matrix : matrix_kind{},
          .spacing = kind.spacing,
          .is_across = kind.inner > 1 || kind.gives_matrices()};
}

std::int64_t room_at(const port& at, const line_kind& line) {
  if (!line.real) return line.length;
  return at.is_real ? 2 * line.length : line.length + 1;
}

std::int64_t count_at(const port& at) {
  if (at.matrix.mirrored) return at.room;
  const std::int64_t count = (at.spacing ? at.spacing->shape : at.samples->shape)[1];
  return at.matrix.rows > 0 ? ceil_div(count, at.matrix.rows) : count;
}

// A stage's accesses along a line come in runs, which must not be much shorter than a cache line.
bool is_direct_on_gpu(const port& at, const recipe& plan) {
  constexpr std::int64_t shortest_run = 8;
  if (plan.line.real && !at.is_real) return true;  // Beside a fold.
  if (plan.uses_rader() || (at.is_real && at.count % 2 != 0)) return false;
  const bool is_end = at.is_first() || at.is_last;
  return !is_end || at.is_across || plan.stages.front().span >= shortest_run;
}

}  // namespace

std::vector<port> ports_of(const stage& out, const recipe& plan) {
  const bool on_gpu = out.device().gpu_skeletons;
  std::vector<port> ports{entry_of(out.anchor())};
  for (const node* anchor : out.anchors()) {
    ports.back().before_inverse = kind_of_pass(*anchor).inverse;
    ports.push_back(exit_of(*anchor, ports.size()));
  }
  ports.back().is_last = true;
  for (port& at : ports) {
    at.is_real = !is_complex(at.samples->type) && !at.gives_parts;
    at.room = room_at(at, plan.line);
    at.count = count_at(at);
    // Between two transforms, hooks mostly read what all lines share, which suits a CPU's lanes.
    at.is_across |= !on_gpu && !at.is_first() && !at.is_last;
    at.is_direct = on_gpu && is_direct_on_gpu(at, plan);
  }
  return ports;
}

access memory_access(const stage& out, const std::vector<port>& ports) {
  const pass_kind& kind = kind_of_pass(out.anchor());
  const port& last = ports.back();
  if (!out.device().gpu_skeletons)
    return ports.front().is_across || last.is_across ? access::across : access::along;
  const bool is_ragged = kind.inner == 1
                             ? last.matrix.rows > 0
                             : !last.spacing && !fills_sectors(kind.inner, last.samples->type);
  constexpr std::int64_t cached_bytes = 32 << 20;  // Below this, many small tiles matter more.
  if (is_ragged && last.samples->bytes() > cached_bytes) return access::ragged;
  return std::ranges::any_of(ports, &port::is_across) ? access::across : access::along;
}

}  // namespace claret::detail::fourier
