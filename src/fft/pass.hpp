#pragma once

#include <cstdint>
#include <optional>

#include "fft/recipe.hpp"
#include "graph/node.hpp"

namespace claret::detail::fourier {

/// A transform in two steps sees each line as a matrix of `rows` rows. Of real samples, half the
/// rows are enough, and the others are `mirrored`.
struct matrix_kind {
  std::int64_t rows = 0;
  bool mirrored = false;

  std::int64_t stored_rows() const { return mirrored ? (rows / 2) + 1 : rows; }
};

struct pass_kind {
  line_kind line;
  bool inverse;
  std::int64_t outer;  ///< The lines, before and after their axis.
  std::int64_t inner;
  bool gives_parts = false;
  matrix_kind matrix{};             ///< If the lines are rows of matrices.
  std::optional<layout> spacing{};  ///< Of its results in a flat buffer with gaps.

  /// Whether its samples, or its results, are whole matrices in the order of their frequencies.
  bool takes_matrices() const { return matrix.mirrored && inverse; }
  bool gives_matrices() const { return matrix.rows > 0 && !takes_matrices(); }
};

/// The skeleton that transforms, without scaling, along the middle of three axes. Its operands are
/// the samples, the table of roots, and with Rader's method the table of places.
class pass final : public skeleton {
 public:
  explicit pass(const pass_kind& kind) : kind_(kind) {}

  const pass_kind& kind() const { return kind_; }

  std::string_view name() const override { return "fft"; }
  void add_to_key(std::vector<std::int64_t>& key) const override;
  contract terms() const override;
  void emit(stage& out) const override;

 private:
  pass_kind kind_;
};

inline const pass_kind& kind_of_pass(const node& anchor) {
  return static_cast<const pass&>(*anchor.anchor).kind();
}

/// The first `kept` results of a transform that `fits_one_kernel`. `samples` has three axes and the
/// right type; where its middle axis is too short, zeros follow.
node_ptr make_pass(node_ptr samples, const line_kind& line, bool inverse, std::int64_t kept,
                   const device_ptr& device);

/// The second step of a transform in two, on a GPU: from the stored rows of matrices, which the
/// first axis counts, to `kept` results for each matrix. A mirrored inverse is the same step
/// undone.
node_ptr make_matrix_pass(node_ptr samples, const line_kind& line, bool inverse,
                          const matrix_kind& matrix, std::int64_t kept, const device_ptr& device);

/// The real and imaginary parts of `result` in turn, from the pass across lines that computes it.
/// Null if it does not come straight from one.
node_ptr parts_from_pass(const node& result);

/// `result` as a view of a buffer with gaps, which let the pass that computes it write whole
/// sectors of a GPU's memory. Null if it needs none, or does not come straight from a pass.
node_ptr spaced_from_pass(const node& result);

}  // namespace claret::detail::fourier
