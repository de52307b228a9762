#include <algorithm>
#include <cmath>

#include "claret/elementwise.hpp"
#include "claret/nn.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

// What happens to one axis.
struct stretch {
  int axis;
  double from;  // The extents. `exact` is the new one before it is rounded.
  double to;
  double exact;
  double roi_start = 0;
  double roi_end = 1;

  double scale() const { return exact / from; }
};

// Upsample, and Resize before opset 11, have two inputs and fixed rules.
bool is_legacy(const node& op) { return op.opset < 11; }

std::string transformation_of(const node& op) {
  return is_legacy(op) ? "asymmetric" : op.text("coordinate_transformation_mode", "half_pixel");
}

void keep_aspect_ratio(const std::string& policy, std::vector<stretch>& all) {
  if (policy == "stretch" || all.empty()) return;
  const auto [least, most] = std::ranges::minmax(all, {}, &stretch::scale);
  const double scale = (policy == "not_larger" ? least : most).scale();
  for (stretch& each : all) {
    each.exact = each.from * scale;
    each.to = std::round(each.exact);
  }
}

std::vector<stretch> stretches_of(const call& c) {
  const int rank = c[0].ndim();
  const dims axes = c.op.has("axes") ? dims(c.op.integers("axes")) : axes_between(0, rank);
  const bool by_size = c.has(3) && c[3].size() > 0;
  const std::vector<double> given = c.op.has("scales") ? c.op.reals("scales")
                                                       : c.reals_of(by_size           ? 3
                                                                    : is_legacy(c.op) ? 1
                                                                                      : 2);
  const bool crops = transformation_of(c.op) == "tf_crop_and_resize";
  const std::vector<double> roi = crops ? c.reals_of(1) : std::vector<double>();
  if (std::ssize(given) != axes.size() || (crops && roi.size() != 2 * given.size()))
    reject("the scales, sizes or roi do not suit {} axes", axes.size());

  std::vector<stretch> all;
  for (int k = 0; k < axes.size(); ++k) {
    const int axis = axis_in(axes[k], rank);
    const auto from = static_cast<double>(c[0].shape()[axis]);
    const double exact = by_size ? given[k] : from * given[k];
    // In f32, as other runtimes do: 10 times the float nearest to 0.7 is then 7.
    all.push_back({axis, from, by_size ? exact : std::floor(static_cast<float>(exact)), exact,
                   crops ? roi[k] : 0, crops ? roi[k + axes.size()] : 1});
  }
  if (by_size)
    keep_aspect_ratio(
        choice_of(c.op, "keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"}), all);
  return all;
}

double source_place(const std::string& rule, const stretch& s, double index) {
  const double centre = (index + 0.5) * s.from / s.exact;
  if (rule == "half_pixel") return centre - 0.5;
  if (rule == "pytorch_half_pixel") return s.to > 1 ? centre - 0.5 : 0;
  if (rule == "tf_half_pixel_for_nn") return centre;
  if (rule == "half_pixel_symmetric") return (s.from / 2 * (1 - (s.to / s.exact))) + centre - 0.5;
  if (rule == "asymmetric") return index * s.from / s.exact;
  if (rule != "align_corners" && rule != "tf_crop_and_resize")
    reject("there is no coordinate transformation '{}'", rule);
  const double length = (s.roi_end - s.roi_start) * (s.from - 1);
  const double lone = rule == "align_corners" ? 0 : length / 2;
  return (s.roi_start * (s.from - 1)) + (s.to > 1 ? index * length / (s.to - 1) : lone);
}

double nearest(const node& op, const stretch& s, double place) {
  const std::string fixed = s.scale() < 1 ? "ceil" : "floor";
  const std::string rule =
      is_legacy(op) ? fixed
                    : choice_of(op, "nearest_mode",
                                {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  if (rule == "floor") return std::floor(place);
  if (rule == "ceil") return std::ceil(place);
  return rule == "round_prefer_ceil" ? std::floor(place + 0.5) : std::ceil(place - 0.5);
}

interpolation interpolation_of(const node& op) {
  const std::string mode = choice_of(op, "mode", {"nearest", "linear", "bilinear", "cubic"});
  if (mode == "nearest") return interpolation::nearest;
  return mode == "cubic" ? interpolation::cubic : interpolation::linear;
}

expr resize_axis(const node& op, const expr& x, int axis, const stretch& s) {
  constexpr double most = 1 << 24;
  if (std::isnan(s.to) || s.to < 1 || s.to > most)
    reject("an extent of {} is not between 1 and {}", s.to, most);
  const bool antialiases = op.integer("antialias", 0) != 0;
  const resample_options options{interpolation_of(op), op.real("cubic_coeff_a", -0.75),
                                 antialiases ? std::max(1 / s.scale(), 1.0) : 1,
                                 op.integer("exclude_outside", 0) != 0};
  const std::string rule = transformation_of(op);
  std::vector<double> places;
  std::vector<std::uint8_t> is_inside;
  for (int index = 0; index < s.to; ++index) {
    const double place = source_place(rule, s, index);
    places.push_back(options.mode == interpolation::nearest ? nearest(op, s, place) : place);
    is_inside.push_back(place >= 0 && place <= s.from - 1 ? 1 : 0);
  }
  expr y = resample(x, axis, places, options);
  if (rule != "tf_crop_and_resize") return y;
  const expr inside = per_channel(from_host(is_inside, x.device()), x.ndim() - axis + 1);
  return where(inside, y, astype(op.real("extrapolation_value", 0), x.dtype()));
}

value resize_operator(const call& c) {
  const std::vector<stretch> all = stretches_of(c);
  const bool is_last = c.input(0).channels_last;
  const int rank = c[0].ndim();
  expr x = is_last ? to_channels_last(c[0], rank) : c[0];
  for (const stretch& s : all) {
    if (s.exact == s.from && s.roi_start == 0 && s.roi_end == 1) continue;
    x = resize_axis(c.op, x, is_last ? place_with_channels_last(s.axis, rank) : s.axis, s);
  }
  return is_last ? value::from_channels_last(x) : x;
}

}  // namespace

operator_rows resize_operators() {
  return {{"Resize", resize_operator}, {"Upsample", resize_operator}};
}

}  // namespace claret::onnx
