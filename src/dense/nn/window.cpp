#include "dense/nn/window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "dense/nn/strips.hpp"
#include "dense/nn/window.cl.hpp"
#include "dense/nn/window_column.cl.hpp"
#include "dense/nn/window_planes.cl.hpp"
#include "dense/nn/window_strips.cl.hpp"
#include "dense/nn/window_sums.cl.hpp"
#include "dense/nn/window_walk.cl.hpp"
#include "dense/terms.hpp"
#include "graph/number.hpp"
#include "plan/map.hpp"

namespace claret::detail {
namespace {

// The results that one work-item holds.
struct item_shape {
  int width;
  int vectors;
  int pixels;
};

// Whether window_planes.cl can do the job. It unrolls over all the rows that its windows span.
bool suits_planes(const window_geometry& walk) {
  return !walk.channels_last && walk.rank() <= 2 && walk.dilations.product() == 1 &&
         walk.window.product() <= 128 && walk.strides.product() <= 16;
}

class window_writer {
 public:
  window_writer(stage& out, window_job job, const window_geometry& geometry, std::int64_t groups,
                f16_arithmetic arithmetic)
      : out_(out),
        job_(job),
        geometry_(geometry),
        in_half_(computes_in_half(arithmetic, out.anchor().type, out.device())),
        by_planes_(job != window_job::mix && !in_half_ && suits_planes(geometry)),
        walk_(by_planes_ ? as_plane(geometry) : straightened(geometry)),
        groups_(groups),
        on_gpu_(out.device().gpu_skeletons),
        sum_(arithmetic_type(out.anchor().type)),
        pixels_(geometry.batch * geometry.output.product()),
        outputs_(out.anchor().size / pixels_ / groups),
        item_(by_planes_ ? choose_column() : choose_item()),
        kernel_(out, job <= window_job::weigh ? "conv" : "pool") {
    include_terms(kernel_.library(), sum_, in_half_);
  }

  void launch() {
    const std::optional<strip_plan> strips =
        mixes() && !on_gpu_ ? plan_strips(walk_, inputs(), item_.pixels) : std::nullopt;
    if (strips) item_.pixels = strips->pixels;
    define_walk();
    define_job();
    define_item();
    if (by_planes_) return launch_planes();
    define_combination("COMBINE", item_.width);
    write_loads();
    write_store("store_vector", item_.width);
    if (is_ragged()) write_store("store_one", 1);

    const std::int64_t blocks = ceil_div(outputs_, std::int64_t{item_.vectors} * item_.width);
    kernel_.size("blocks", blocks);
    if (strips) return launch_strips(*strips);
    const std::int64_t tiles = ceil_div(pixels_, item_.pixels);
    if (!on_gpu_) return launch_on_cpu(window_cl, tiles);
    kernel_.size("tiles", tiles);
    launch_on_gpu(window_cl, tiles * groups_ * blocks);
  }

 private:
  bool mixes() const { return job_ == window_job::mix; }
  bool is_ragged() const { return outputs_ % item_.width != 0; }
  std::int64_t inputs() const { return mixes() ? geometry_.channels / groups_ : 1; }
  std::int64_t depth() const { return geometry_.window.product() * inputs(); }

  item_shape choose_item() const {
    const device_info& device = out_.device();
    const auto size = static_cast<std::int64_t>(std::max<std::size_t>(itemsize(sum_), 4));
    const std::int64_t lanes = (on_gpu_ ? 16 : device.vector_bytes) / size;
    const auto width = static_cast<int>(
        std::bit_floor(static_cast<std::uint64_t>(std::clamp<std::int64_t>(lanes, 1, outputs_))));
    if (!on_gpu_) {
      const int vectors = outputs_ > width ? 2 : 1;
      const bool has_registers = vectors == 1 || device.vector_bytes == 64;
      return {width, vectors, !mixes() ? 4 : has_registers ? 8 : 6};
    }
    if (!mixes()) return {geometry_.channels_last ? width : 1, 1, 1};
    const bool is_large = out_.anchor().size >= 2048L * device.compute_units;
    return {width, 1, is_large ? 4 : 1};
  }

  // Lanes run along a row of the plane, and pixels down a column.
  item_shape choose_column() const {
    const std::int64_t unpadded = ((walk_.input[1] - walk_.window[1]) / walk_.strides[1]) + 1;
    const int width = on_gpu_ || unpadded < 8 ? 1 : 8;
    const bool is_tall = !on_gpu_ && walk_.strides[0] == 1 && walk_.output[0] >= 16;
    return {width, 1, is_tall ? 8 : walk_.output[0] >= 4 ? 4 : 1};
  }

  void define_flag(std::string_view name, bool holds) { kernel_.define(name, holds ? 1 : 0); }
  void define_loop(std::string_view name, bool unrolled) {
    kernel_.define(name, unrolled ? "UNROLLED" : "ROLLED");
  }
  void define_constants(std::string_view name, const dims& list) {
    kernel_.define(name, fmt::format("{{{}}}", fmt::join(list, ", ")));
  }
  void define_arguments(std::string_view name, const dims& list) {
    std::vector<std::string> names;
    for (const std::int64_t number : list)
      kernel_.size(names.emplace_back(fmt::format("{}_{}", name, names.size())), number);
    kernel_.define(name, fmt::format("{{{}}}", fmt::join(names, ", ")));
  }

  void define_walk() {
    const window_geometry& walk = walk_;
    bool is_padded = false;
    for (int axis = 0; axis < walk.rank(); ++axis) {
      const std::int64_t end = ((walk.output[axis] - 1) * walk.strides[axis]) + walk.span(axis);
      is_padded |= walk.before[axis] > 0 || end > walk.input[axis];
    }
    define_flag("IS_PADDED", is_padded);
    define_flag("HAS_GROUPS", groups_ > 1);
    kernel_.define("RANK", walk.rank());
    kernel_.define("TAPS", walk.window.product());
    define_constants("WINDOW", walk.window);
    const auto define_steps =
        by_planes_ ? &window_writer::define_constants : &window_writer::define_arguments;
    (this->*define_steps)("STRIDES", walk.strides);
    (this->*define_steps)("DILATIONS", walk.dilations);
    define_arguments("INPUT", walk.input);
    define_arguments("OUTPUT", walk.output);
    define_arguments("BEFORE", walk.before);
    kernel_.size("pixels", pixels_);
    kernel_.size("groups", groups_);
    kernel_.size("outputs", outputs_);
  }

  std::string lowest() {
    if (is_inexact(sum_)) return "-INFINITY";
    if (kind_of(sum_) != dtype_kind::signed_integer) return "0";
    return fmt::format("({})(1UL << {})", kernel_.library().type(sum_), (8 * itemsize(sum_)) - 1);
  }

  void define_combination(std::string_view name, int width) {
    std::string combined = job_ > window_job::weigh ? "((sum) + (x))" : "((sum) + (x) * (weight))";
    if (job_ == window_job::maximum)
      combined = kernel_.library().function("maximum", sum_, width) + "(sum, x)";
    kernel_.define(fmt::format("{}(sum, x, weight)", name), combined);
  }

  void define_job() {
    const bool averages = job_ >= window_job::average;
    kernel_.define("NEUTRAL", job_ == window_job::maximum ? lowest() : "0");
    define_flag("MIXES", mixes());
    define_flag("AVERAGES", averages);
    if (!averages) return;
    dims from = walk_.before;
    dims to = walk_.input;
    const bool counts_padding = job_ == window_job::padded_average;
    for (int axis = 0; axis < walk_.rank(); ++axis) {
      from[axis] *= counts_padding ? -1 : 0;
      to[axis] += counts_padding ? walk_.after[axis] : 0;
    }
    define_arguments("COUNTED_FROM", from);
    define_arguments("COUNTED_TO", to);
  }

  void define_item() {
    kernel_.define("REAL", kernel_.library().type(sum_));
    kernel_.define("VECTOR", kernel_.library().type(sum_, item_.width));
    kernel_.define("WIDTH", item_.width);
    kernel_.define("VECTORS", item_.vectors);
    kernel_.define("PIXELS", item_.pixels);
    define_flag("RAGGED", is_ragged());
    define_flag("CHANNELS_LAST", geometry_.channels_last);
    define_flag("ON_GPU", on_gpu_);

    // A real GPU wants many loads in flight. Other compilers would take long over that much code.
    const bool unrolls = out_.device().type != device_type::cpu;
    const bool has_few_inputs = inputs() <= 4;
    if (!has_few_inputs) kernel_.size("inputs", inputs());
    kernel_.define("INPUTS", has_few_inputs ? std::to_string(inputs()) : "inputs");
    kernel_.define("CHANNEL_LOOP", has_few_inputs ? "UNROLLED" : "_Pragma(\"unroll 2\")");
    define_loop("TAP_LOOP", unrolls && depth() <= 32);
    define_loop("STORE_LOOP", unrolls);
  }

  dims input_extents() const {
    return {out_.operand(0).size / geometry_.channels, geometry_.channels};
  }

  void write_loads() {
    kernel_.load_hook("load_input", out_.operand(0),
                      {input_extents(), mixes() ? 1 : item_.width, 1, !is_ragged()}, sum_);
    if (job_ > window_job::weigh) return;
    const node& weights = out_.operand(1);
    kernel_.load_hook("load_weights", weights, {weights.shape, item_.width, 1, !is_ragged()}, sum_);
  }

  std::string with_shared_parts(std::string_view text) const {
    return fmt::format("{}{}{}", window_walk_cl, by_planes_ ? "" : window_sums_cl, text);
  }

  void launch_on_gpu(std::string_view text, std::int64_t items) {
    const std::int64_t group_size = std::min<std::int64_t>(128, out_.device().max_work_group_size);
    kernel_.launch(with_shared_parts(text), grid::linear(ceil_div(items, group_size), group_size));
  }

  void launch_on_cpu(std::string_view text, std::int64_t tasks_per_group) {
    // A term that mixes channels is little more than one multiplication.
    const std::int64_t effort = out_.anchor().size / item_.width * depth() / (mixes() ? 4 : 1);
    const grid range =
        share_among_threads(kernel_, out_.device(), tasks_per_group * groups_, effort);
    kernel_.launch(with_shared_parts(text), range);
  }

  void launch_strips(const strip_plan& strips) {
    const std::int64_t lanes =
        out_.device().vector_bytes / std::max<std::int64_t>(std::int64_t(itemsize(sum_)), 4);
    const auto width = static_cast<int>(std::gcd(inputs(), lanes));
    const std::int64_t length = walk_.output.back();
    const std::int64_t stretches = ceil_div(length, strips.stretch);
    kernel_.load_hook("load_cell", out_.operand(0), {input_extents(), width}, sum_);
    kernel_.define("CELL_WIDTH", width);
    kernel_.define("STRIP_SIZE", strip_plan::capacity);
    kernel_.define("STRIDE", walk_.strides.back());
    kernel_.define("LINE_TAPS", walk_.window.back());
    define_loop("LINE_LOOP", width * walk_.window.back() <= 8);
    kernel_.size("stretch", strips.stretch);
    kernel_.size("stretches", stretches);
    kernel_.size("places", strips.places);
    launch_on_cpu(window_strips_cl, pixels_ / length * stretches);
  }

  // The hooks and the text of a function for `lanes` columns of a plane.
  std::string write_column(int lanes) {
    const auto named = [&](std::string_view name) { return fmt::format("{}_{}", name, lanes); };
    const std::int64_t planes = walk_.batch * outputs_;
    const std::int64_t height = walk_.input[0];
    const std::int64_t starts = walk_.input[1] - ((lanes - 1) * walk_.strides[1]);
    const std::int64_t row = walk_.input[1] * outputs_;
    const layout where{{walk_.batch, outputs_, height, starts, lanes},
                       {height * row, 1, row, outputs_, outputs_ * walk_.strides[1]}};
    kernel_.hook(named("load"), {{planes, height, starts, lanes}, lanes, 3, false}, {},
                 [&](scope& body, const position& at) {
                   const position place = body.indices().through(where, at);
                   return kernel_.library().cast(body.evaluate_lanes(out_.operand(0), place), sum_);
                 });
    kernel_.store_hook(named("finish"),
                       {{planes, walk_.output[0], walk_.output[1]}, lanes, 2, false});
    kernel_.define(named("store") + "(plane, y, x, sums)",
                   fmt::format("{}(plane, y, x, {})", named("finish"), result_of_sums(lanes)));
    define_combination(named("COMBINE"), lanes);
    return fmt::format("#define LANES {}\n{}#undef LANES\n", lanes, window_column_cl);
  }

  void launch_planes() {
    if (job_ == window_job::weigh)
      kernel_.load_hook("load_weight", out_.operand(1), {out_.operand(1).shape}, sum_);
    std::string text = write_column(1);
    if (item_.width > 1) text += write_column(item_.width);
    text += window_planes_cl;
    const std::int64_t bands = ceil_div(walk_.output[0], item_.pixels);
    const std::int64_t all_bands = walk_.batch * outputs_ * bands;
    kernel_.define("ROWS", item_.pixels);
    kernel_.define("LINES", ((item_.pixels - 1) * walk_.strides[0]) + walk_.window[0]);
    kernel_.define("LINE_TAPS", walk_.window[1]);
    kernel_.size("bands", bands);
    if (!on_gpu_) return launch_on_cpu(text, all_bands);
    kernel_.size("tasks", all_bands * walk_.output[1]);
    launch_on_gpu(text, all_bands * walk_.output[1]);
  }

  std::string result_of_sums(int width) {
    return kernel_.library().cast({"(sums)", sum_, width}, out_.anchor().type).text;
  }

  void write_store(std::string_view name, int width) {
    const std::int64_t channels = groups_ * outputs_;
    const std::int64_t plane = geometry_.output.product();
    const bool is_last = geometry_.channels_last;
    const dims extents = is_last ? dims{pixels_, channels} : dims{geometry_.batch, channels, plane};
    const std::string hook = fmt::format("{}_in_order", name);
    const std::string plane_name = fmt::format("{}_plane", name);
    kernel_.store_hook(hook, {extents, width, 1, !is_ragged()});
    if (!is_last) kernel_.size(plane_name, plane);
    const std::string indices =
        is_last ? "pixel, channel"
                : fmt::format("(pixel) / {0}, channel, (pixel) % {0}", plane_name);
    kernel_.define(fmt::format("{}(pixel, channel, sums)", name),
                   fmt::format("{}({}, {})", hook, indices, result_of_sums(width)));
  }

  stage& out_;
  window_job job_;
  const window_geometry& geometry_;
  bool in_half_;
  bool by_planes_;
  window_geometry walk_;
  std::int64_t groups_;
  bool on_gpu_;
  dtype sum_;
  std::int64_t pixels_;   // Of the result, in all samples.
  std::int64_t outputs_;  // The result's channels in one group.
  item_shape item_;
  kernel_writer kernel_;
};

class window_skeleton final : public skeleton {
 public:
  window_skeleton(window_job job, const window_geometry& geometry, std::int64_t groups,
                  f16_arithmetic arithmetic, front of_weights)
      : job_(job),
        geometry_(geometry),
        groups_(groups),
        arithmetic_(arithmetic),
        of_weights_(of_weights) {}

  std::string_view name() const override { return geometry_.operation; }

  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), {static_cast<int>(job_), groups_, static_cast<int>(arithmetic_),
                           geometry_.channels_last ? 1 : 0});
    for (const dims* list : {&geometry_.window, &geometry_.strides, &geometry_.dilations,
                             &geometry_.before, &geometry_.after}) {
      key.append_range(*list);
    }
  }

  contract terms() const override {
    contract made{.operands = {front::cheap}, .tail = true};
    if (job_ <= window_job::weigh) made.operands.push_back(of_weights_);
    return made;
  }

  void emit(stage& out) const override {
    window_writer(out, job_, geometry_, groups_, arithmetic_).launch();
  }

 private:
  window_job job_;
  window_geometry geometry_;
  std::int64_t groups_;
  f16_arithmetic arithmetic_;
  front of_weights_;
};

// A CPU reads vectors of weights anew for every few pixels, which repays putting them in order.
front front_of_weights(window_job job, const window_geometry& geometry, const device_info& device) {
  const bool repays = geometry.batch * geometry.output.product() >= 256;
  return job == window_job::mix && !device.gpu_skeletons && repays ? front::plain : front::cheap;
}

}  // namespace

expr slide_window(window_job job, const window_geometry& geometry, expr x,
                  const std::optional<window_weights>& weights) {
  const dtype type = x.dtype();
  const dims shape =
      geometry.result_shape(weights ? weights->matrix.shape().back() : geometry.channels);
  const front of_weights = front_of_weights(job, geometry, x.device().info());
  std::vector<node_ptr> operands{std::move(x).node()};
  if (weights) operands.push_back(weights->matrix.node());
  const auto slider = std::make_shared<window_skeleton>(
      job, geometry, weights ? weights->groups : 1,
      weights ? weights->arithmetic : f16_arithmetic::widened, of_weights);
  return expr(make_anchor(slider, std::move(operands), type, shape));
}

}  // namespace claret::detail
