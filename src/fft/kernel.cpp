#include "fft/kernel.hpp"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "codegen/kernel_writer.hpp"
#include "fft/butterfly.hpp"
#include "fft/fft_fold.cl.hpp"
#include "fft/fft_kernel.cl.hpp"
#include "fft/fft_lanes.cl.hpp"
#include "fft/fft_matrix_port.cl.hpp"
#include "fft/fft_port.cl.hpp"
#include "fft/fft_samples.cl.hpp"
#include "fft/fft_stage.cl.hpp"
#include "fft/fft_sweep_cpu.cl.hpp"
#include "fft/fft_sweep_gpu.cl.hpp"
#include "fft/fft_tile.cl.hpp"
#include "fft/ports.hpp"
#include "fft/schedule.hpp"

namespace claret::detail::fourier {
namespace {

// A parameter of one copy of a skeleton's text.
struct macro {
  macro(std::string name, std::string text) : name(std::move(name)), text(std::move(text)) {}
  macro(std::string name, std::int64_t number) : macro(std::move(name), std::to_string(number)) {}

  std::string name;
  std::string text;
};

using macros = std::vector<macro>;

// What passes through a port at a time.
enum class carries : std::uint8_t { samples, pairs, vectors };

std::string numbered(std::string_view name, std::size_t number) {
  return fmt::format("{}_{}", name, number);
}

std::string place_function(order where) {
  if (where == order::rader) return "rader_place";
  return where == order::natural ? "natural_place" : "reversed_place";
}

class chain_writer {
 public:
  explicit chain_writer(stage& out)
      : out_(out),
        kernel_(out, "fft"),
        outer_(kind_of_pass(out.anchor()).outer),
        inner_(kind_of_pass(out.anchor()).inner),
        plan_(kind_of_pass(out.anchor()).line, out.device()),
        ports_(ports_of(out, plan_)),
        tile_(plan_, memory_access(out, ports_), out.draft().device) {}

  void launch() && {
    define_types();
    define_tile();
    text_ = fft_tile_cl;
    if (!on_gpu()) text_ += fft_lanes_cl;
    std::set<std::int64_t> radices;
    for (const radix_stage& stage : plan_.stages) radices.insert(stage.radix);
    for (const std::int64_t radix : radices) text_ += butterfly_source(radix, real_type(type()));

    const std::vector<phase> phases = schedule(plan_, ports_);
    std::string earlier;
    for (std::size_t number = 0; number < phases.size(); ++number) {
      const phase& next = phases[number];
      if (next.does == phase::kind::sweep) add_sweep(next, number);
      if (next.does == phase::kind::fold) add_fold(next, number);
      if (next.does == phase::kind::butterflies) add_stage(next, number);
      if (number + 1 < phases.size()) earlier += fmt::format("RUN(phase_{}); ", number);
    }
    kernel_.define("EARLIER_PHASES", earlier);
    kernel_.define("LAST_PHASE", numbered("phase", phases.size() - 1));
    const std::int64_t groups = ceil_div(outer_ * inner_, tile_.lines * tile_.width);
    kernel_.launch(text_.append(fft_kernel_cl), grid::linear(groups, tile_.group_size));
  }

 private:
  bool on_gpu() const { return out_.device().gpu_skeletons; }
  dtype type() const { return plan_.line.type; }

  void define_types() {
    function_library& library = kernel_.library();
    const dtype real = real_type(type());
    kernel_.define("real_t", library.type(real));
    kernel_.define("root_t", library.type(real, 2));
    kernel_.define("lanes_t", library.type(real, tile_.width));
    kernel_.define("scalar_point_t", library.type(type()));
    kernel_.define("point_t", library.type(type(), tile_.width));
    kernel_.define("make_point", "make_" + library.type(type(), tile_.width));
    kernel_.define("unsigned_index_t", out_.draft().wide_indices ? "ulong" : "uint");
  }

  void define_tile() {
    std::vector<std::string> digits;
    digits.reserve(plan_.stages.size());
    for (const auto& [radix, span, first_root] : plan_.stages) {
      digits.push_back(fmt::format("(i) / {} % {} * {}", plan_.core / (radix * span), radix,
                                   digits.empty() ? plan_.top_pitch() : span));
    }
    kernel_.define("REVERSE_DIGITS(i)", fmt::format("({})", fmt::join(digits, " + ")));
    kernel_.define("LENGTH", plan_.line.length);
    kernel_.define("CORE", plan_.core);
    kernel_.define("TOP_SPAN", plan_.stages.front().span);
    kernel_.define("TOP_PITCH", plan_.top_pitch());
    kernel_.define("SPARE", plan_.spare());
    kernel_.define("LINES", tile_.lines);
    kernel_.define("LINE_PITCH", tile_.line_pitch);
    kernel_.define("WIDTH", tile_.width);
    kernel_.define("INNER", inner_ == 1 ? "1" : "inner_extent");
    kernel_.size("lines", outer_ * inner_);
    if (inner_ > 1) kernel_.size("inner_extent", inner_);
    kernel_.pointer("ROOTS", out_.operand(1));
    if (plan_.uses_rader()) kernel_.pointer("RADER_PLACES", out_.operand(2));
  }

  void instantiate(std::string_view text, const macros& parameters) {
    for (const auto& [name, value] : parameters)
      text_ += fmt::format("#define {} {}\n", name, value);
    text_ += text;
    for (const macro& used : parameters) {
      text_ += fmt::format("#undef {}\n", used.name.substr(0, used.name.find('(')));
    }
  }

  // What the texts of a port and of its sweep both need to know.
  static macros describe(const port& at) {
    return {{"IS_FIRST", at.is_first()},
            {"IS_LAST", at.is_last},
            {"AFTER_INVERSE", at.after_inverse},
            {"BEFORE_INVERSE", at.before_inverse},
            {"SAMPLES", at.room},
            {"COUNT", at.count < at.room ? numbered("count", at.number) : "SAMPLES"}};
  }

  std::string parts_of_z(int lanes) {
    function_library& library = kernel_.library();
    std::vector<value> parts;
    for (int lane = 0; lane < lanes; ++lane) {
      for (const char* part : {"z.re", "z.im"})
        parts.push_back(library.lane({part, real_type(type()), lanes}, lane));
    }
    return library.pack(parts).text;
  }

  void add_hook(const std::string& name, const port& at, const hook_form& form) {
    if (at.is_first()) return kernel_.load_hook(name, *at.samples, form);
    if (!at.spacing) return kernel_.store_hook(name, form, at.number - 1);
    kernel_.store_hook("store_flat", {at.samples->shape}, at.number - 1);
    kernel_.size("stride", at.spacing->strides[0]);
    kernel_.size("pitch", at.spacing->strides[1]);
    kernel_.define(name + "(outer, i, inner, z)",
                   "store_flat(outer * stride + i * pitch + inner, z)");
  }

  std::string add_matrix_port(const port& at) {
    const dims& shape = at.samples->shape;
    std::string name = numbered("port", at.number);
    add_hook(name + "_pass", at, {shape});
    kernel_.size(numbered("rows", at.number), at.matrix.rows);
    kernel_.size(numbered("frequencies", at.number), shape[1]);
    const bool is_whole = shape[1] > at.matrix.rows * plan_.line.length / 2 && at.matrix.mirrored;
    macros parameters = describe(at);
    parameters.insert(parameters.end(), {{"PORT", name},
                                         {"HOOK", name + "_pass"},
                                         {"TRIMMED", !is_whole},
                                         {"MIRRORED", at.matrix.mirrored},
                                         {"ROWS", numbered("rows", at.number)},
                                         {"FREQUENCIES", numbered("frequencies", at.number)}});
    instantiate(fft_matrix_port_cl, parameters);
    return name;
  }

  // Returns the name of the port's function. Its hook handles `lanes` samples.
  std::string add_port(const port& at, carries what, int lanes) {
    if (at.matrix.rows > 0) return add_matrix_port(at);
    const bool paired = what == carries::pairs;
    std::string name = numbered(what == carries::vectors ? "vector_port" : "port", at.number);
    const int crossing_axis = inner_ > 1 ? 2 : 0;
    const int lane_axis = at.is_across && !paired ? crossing_axis : 1;
    const int parts = at.gives_parts ? 2 : 1;
    const hook_form form{{outer_, at.count, parts * inner_},
                         parts * lanes,
                         lane_axis,
                         lane_axis != 2 || inner_ % lanes == 0};
    add_hook(name + "_pass", at, form);

    // Vectors are only sent where samples exist.
    const bool trimmed = what != carries::vectors && at.count < at.room;
    if (trimmed) kernel_.size(numbered("count", at.number), at.count);
    const std::string value = kernel_.library().type(type(), paired ? 1 : lanes);
    using conversions = std::pair<std::string, std::string>;
    conversions convert{"z", "s"};
    if (at.is_real) convert = {"z.re", fmt::format("make_{}(s, 0)", value)};
    if (paired) convert = {"(root_t)(z.re, z.im)", "make_point(s.x, s.y)"};
    if (at.gives_parts) convert.first = parts_of_z(lanes);
    macros parameters = describe(at);
    parameters.insert(parameters.end(),
                      {{"PORT", name},
                       {"HOOK", name + "_pass"},
                       {"PARTS", parts},
                       {"TRIMMED", trimmed},
                       {"VALUE", value},
                       {"SAMPLE", kernel_.library().type(at.samples->type, lanes)},
                       {"SAMPLES_PER_VALUE", paired ? 2 : 1},
                       {"TO_SAMPLE(z)", convert.first},
                       {"FROM_SAMPLE(s)", convert.second}});
    instantiate(fft_port_cl, parameters);
    return name;
  }

  void add_sweep(const phase& sweep, std::size_t number) {
    const port& at = ports_[sweep.port];
    macros parameters = describe(at);
    parameters.insert(parameters.end(), {{"PHASE", numbered("phase", number)},
                                         {"GET", numbered("get", number)},
                                         {"PUT", numbered("put", number)},
                                         {"PLACE", place_function(sweep.order)},
                                         {"IS_REAL", at.is_real},
                                         {"ACROSS", at.is_across},
                                         {"PORT", add_port(at, carries::samples, 1)}});
    if (!on_gpu()) {
      const int lanes = at.is_across || at.is_real ? tile_.width : tile_.width / 2;
      parameters.insert(parameters.end(), {{"VECTOR_WIDTH", lanes},
                                           {"VECTOR", kernel_.library().type(type(), lanes)},
                                           {"VECTOR_PORT", add_port(at, carries::vectors, lanes)},
                                           {"BY_LANES", numbered("by_lanes", number)}});
    }
    instantiate(fmt::format("{}{}", fft_samples_cl, on_gpu() ? fft_sweep_gpu_cl : fft_sweep_cpu_cl),
                parameters);
  }

  // Adds the ports that a fold or a stage serves directly, and gives the macros that both have.
  macros prepare(const phase& work, std::size_t number) {
    const auto direct_port = [&](const port& at) {
      return at.is_real ? add_port(at, carries::pairs, 2) : add_port(at, carries::samples, 1);
    };
    const port& leading = work.loads   ? ports_.front()
                          : work.turns ? ports_[work.port]
                                       : ports_.back();
    macros parameters{{"PHASE", numbered("phase", number)},
                      {"ACROSS", on_gpu() && leading.is_across}};
    if (work.loads) parameters.emplace_back("LOAD", direct_port(ports_.front()));
    if (work.turns) parameters.emplace_back("TURN", direct_port(ports_[work.port]));
    if (work.stores) parameters.emplace_back("STORE", direct_port(ports_.back()));
    return parameters;
  }

  void add_fold(const phase& fold, std::size_t number) {
    macros parameters = prepare(fold, number);
    parameters.insert(parameters.end(), {{"PLACE", place_function(fold.order)},
                                         {"IS_INVERSE", fold.inverse},
                                         {"FOLD_ROOTS", plan_.fold_roots}});
    instantiate(fft_fold_cl, parameters);
  }

  void add_stage(const phase& work, std::size_t number) {
    const radix_stage& stage = plan_.stages[work.stage];
    // Where at most half of a line passes a port, as with Bluestein, the compiler can drop work.
    const auto points_at = [&](const port& at) {
      return 2 * at.count <= at.room ? ceil_div(stage.radix, 2) : stage.radix;
    };
    const bool is_across = std::ranges::any_of(ports_ | std::views::drop(1), &port::is_across);
    // Loads cost a GPU more than products do, the more so where large tiles leave it little cache.
    const int gpu_root_step = is_across ? 4 : 2;
    macros parameters = prepare(work, number);
    parameters.insert(parameters.end(), {{"TWIDDLE", numbered("twiddle", number)},
                                         {"BUTTERFLY", numbered("butterfly", stage.radix)},
                                         {"RADIX", stage.radix},
                                         {"SPAN", stage.span},
                                         {"STAGE_ROOTS", stage.first_root},
                                         {"ROOT_STEP", on_gpu() ? gpu_root_step : 1},
                                         {"LOADED_POINTS", points_at(ports_.front())},
                                         {"STORED_POINTS", points_at(ports_.back())},
                                         {"TWIDDLES_BEFORE", work.twiddles_before},
                                         {"TWIDDLES_AFTER", work.twiddles_after},
                                         {"IN_MEMORY_ORDER", !on_gpu() && !work.correlates}});
    if (work.correlates) parameters.emplace_back("RADER_SPECTRUM", plan_.rader_spectrum);
    instantiate(fft_stage_cl, parameters);
  }

  stage& out_;
  kernel_writer kernel_;
  std::int64_t outer_;
  std::int64_t inner_;
  recipe plan_;
  std::vector<port> ports_;
  tile_shape tile_;
  std::string text_;
};

}  // namespace

void emit_chain(stage& out) { chain_writer(out).launch(); }

}  // namespace claret::detail::fourier
