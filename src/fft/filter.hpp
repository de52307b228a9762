#pragma once

#include <cstdint>
#include <vector>

#include "claret/array.hpp"

namespace claret::detail::fourier {

/// Along one axis: elements `first` to `first + count` of a cyclic convolution of `period` points.
struct window {
  std::int64_t period;
  std::int64_t first;
  std::int64_t count;

  /// With a period in which these elements equal those of the full convolution of two sequences.
  static window of_full(std::int64_t length, std::int64_t taps, std::int64_t first,
                        std::int64_t count);
};

/// The type of the convolution of `a` and `b`: what they promote to, and at least f32.
dtype convolution_type(const expr& a, const expr& b);

/// Convolves signals of `type` with fixed taps along their last axes, one for each window.
class filter {
 public:
  filter(expr taps, std::vector<window> windows, dtype type);

  /// Computes the spectrum of the taps now, and not with each use.
  void prepare() { spectrum_ = array(spectrum_); }

  dtype type() const { return type_; }
  expr operator()(expr signal) const;

 private:
  expr transformed(expr x, bool inverse) const;

  std::vector<window> windows_;
  dtype type_;
  expr spectrum_;
};

}  // namespace claret::detail::fourier
