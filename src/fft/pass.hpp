#pragma once

#include <cstdint>

#include "fft/recipe.hpp"
#include "graph/node.hpp"

namespace claret::detail::fourier {

/// The skeleton that transforms, without scaling, along the middle of three axes. Its operands are
/// the samples, the table of roots, and with Rader's method the table of places.
class pass final : public skeleton {
 public:
  pass(const line_kind& line, bool inverse, std::int64_t outer, std::int64_t inner,
       bool gives_parts)
      : line_(line), inverse_(inverse), outer_(outer), inner_(inner), gives_parts_(gives_parts) {}

  const line_kind& line() const { return line_; }
  bool inverse() const { return inverse_; }
  bool gives_parts() const { return gives_parts_; }

  std::string_view name() const override { return "fft"; }
  void add_to_key(std::vector<std::int64_t>& key) const override;
  contract terms() const override;
  void emit(stage& out) const override;

 private:
  line_kind line_;
  bool inverse_;
  std::int64_t outer_;
  std::int64_t inner_;
  bool gives_parts_;
};

/// The first `kept` results of a transform that `fits_one_kernel`. `samples` has three axes and the
/// right type; where its middle axis is too short, zeros follow.
node_ptr make_pass(node_ptr samples, const line_kind& line, bool inverse, std::int64_t kept,
                   const device_ptr& device);

/// The real and imaginary parts of `result` in turn, from the pass across lines that computes it.
/// Null if it does not come straight from one.
node_ptr parts_from_pass(const node& result);

}  // namespace claret::detail::fourier
