#include "fft/kernel.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "codegen/kernel_writer.hpp"
#include "fft/butterfly.hpp"
#include "fft/fft_fold.cl.hpp"
#include "fft/fft_kernel.cl.hpp"
#include "fft/fft_lanes.cl.hpp"
#include "fft/fft_port.cl.hpp"
#include "fft/fft_samples.cl.hpp"
#include "fft/fft_stage.cl.hpp"
#include "fft/fft_sweep_cpu.cl.hpp"
#include "fft/fft_sweep_gpu.cl.hpp"
#include "fft/fft_tile.cl.hpp"
#include "fft/pass.hpp"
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

const pass& pass_of(const node& anchor) { return static_cast<const pass&>(*anchor.anchor); }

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

class chain_writer {
 public:
  explicit chain_writer(stage& out)
      : out_(out),
        kernel_(out, "fft"),
        outer_(out.anchor().shape[0]),
        inner_(out.anchor().shape[2]),
        loads_across_(runs_across_lines(out.operand(0))),
        plan_(pass_of(out.anchor()).line(), out.device()),
        tile_(plan_, loads_across_ || inner_ > 1, out.draft().device) {
    for (const node* anchor : out.anchors()) inverses_.push_back(pass_of(*anchor).inverse());
  }

  void launch() && {
    define_types();
    define_tile();
    text_ = fft_tile_cl;
    if (!on_gpu()) text_ += fft_lanes_cl;
    std::set<std::int64_t> radices;
    for (const radix_stage& stage : plan_.stages) radices.insert(stage.radix);
    for (const std::int64_t radix : radices) text_ += butterfly_source(radix, real_type(type()));

    std::vector<bool> direct;
    for (std::size_t port = 0; port <= last_port(); ++port) direct.push_back(is_direct(port));
    const std::vector<phase> phases = schedule(plan_, inverses_, direct);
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
  std::size_t last_port() const { return inverses_.size(); }
  bool after_inverse(std::size_t port) const { return port > 0 && inverses_[port - 1]; }
  bool before_inverse(std::size_t port) const { return port < last_port() && inverses_[port]; }

  // Between two transforms, hooks mostly read what all lines share, which suits a CPU's lanes.
  bool is_across(std::size_t port) const {
    if (port == 0) return loads_across_;
    return inner_ > 1 || (port < last_port() && !on_gpu());
  }

  // A stage's accesses along a line come in runs, which must not be much shorter than a cache line.
  bool is_direct(std::size_t port) const {
    constexpr std::int64_t shortest_run = 8;
    if (!on_gpu()) return false;
    if (plan_.line.real && !is_real(port)) return true;  // Beside a fold.
    if (plan_.uses_rader()) return false;
    if (is_real(port) && (is_across(port) || inner_ > 1 || count_at(port) % 2 != 0)) return false;
    const bool is_end = port == 0 || port == last_port();
    return !is_end || is_across(port) || plan_.stages.front().span >= shortest_run;
  }

  bool gives_parts(std::size_t port) const {
    return port > 0 && pass_of(samples_at(port)).gives_parts();
  }
  bool is_real(std::size_t port) const {
    return !is_complex(samples_at(port).type) && !gives_parts(port);
  }
  std::int64_t count_at(std::size_t port) const { return samples_at(port).shape[1]; }

  const node& samples_at(std::size_t port) const {
    return port == 0 ? out_.operand(0) : *out_.anchors()[port - 1];
  }

  // The samples that a line of the tile has at a port, which may be more than pass through it.
  std::int64_t room_at(std::size_t port) const {
    const std::int64_t length = plan_.line.length;
    if (!plan_.line.real) return length;
    return is_real(port) ? 2 * length : length + 1;
  }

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
  macros describe_port(std::size_t port) const {
    return {{"IS_FIRST", port == 0},
            {"IS_LAST", port == last_port()},
            {"AFTER_INVERSE", after_inverse(port)},
            {"BEFORE_INVERSE", before_inverse(port)},
            {"SAMPLES", room_at(port)},
            {"COUNT", count_at(port) < room_at(port) ? numbered("count", port) : "SAMPLES"}};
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

  // Returns the name of the port's function. Its hook handles `lanes` samples.
  std::string add_port(std::size_t port, carries what, int lanes) {
    const node& samples = samples_at(port);
    std::string name = numbered(what == carries::vectors ? "vector_port" : "port", port);
    const int crossing_axis = inner_ > 1 ? 2 : 0;
    const int lane_axis = is_across(port) ? crossing_axis : 1;
    const int parts = gives_parts(port) ? 2 : 1;
    const hook_form form{{outer_, count_at(port), parts * inner_},
                         parts * lanes,
                         lane_axis,
                         lane_axis != 2 || inner_ % lanes == 0};
    if (port == 0) {
      kernel_.load_hook(name + "_pass", samples, form);
    } else {
      kernel_.store_hook(name + "_pass", form, port - 1);
    }

    // Vectors are only sent where samples exist.
    const bool trimmed = what != carries::vectors && count_at(port) < room_at(port);
    if (trimmed) kernel_.size(numbered("count", port), count_at(port));
    const bool paired = what == carries::pairs;
    const std::string value = kernel_.library().type(type(), paired ? 1 : lanes);
    using conversions = std::pair<std::string, std::string>;
    conversions convert{"z", "s"};
    if (is_real(port)) convert = {"z.re", fmt::format("make_{}(s, 0)", value)};
    if (paired) convert = {"(root_t)(z.re, z.im)", "make_point(s.x, s.y)"};
    if (gives_parts(port)) convert.first = parts_of_z(lanes);
    macros parameters = describe_port(port);
    parameters.insert(parameters.end(), {{"PORT", name},
                                         {"HOOK", name + "_pass"},
                                         {"PARTS", parts},
                                         {"TRIMMED", trimmed},
                                         {"VALUE", value},
                                         {"SAMPLE", kernel_.library().type(samples.type, lanes)},
                                         {"SAMPLES_PER_VALUE", paired ? 2 : 1},
                                         {"TO_SAMPLE(z)", convert.first},
                                         {"FROM_SAMPLE(s)", convert.second}});
    instantiate(fft_port_cl, parameters);
    return name;
  }

  void add_sweep(const phase& sweep, std::size_t number) {
    const std::size_t port = sweep.port;
    macros parameters = describe_port(port);
    parameters.insert(parameters.end(), {{"PHASE", numbered("phase", number)},
                                         {"GET", numbered("get", number)},
                                         {"PUT", numbered("put", number)},
                                         {"PLACE", place_function(sweep.order)},
                                         {"IS_REAL", is_real(port)},
                                         {"ACROSS", is_across(port)},
                                         {"PORT", add_port(port, carries::samples, 1)}});
    if (!on_gpu()) {
      const int lanes = is_across(port) || is_real(port) ? tile_.width : tile_.width / 2;
      parameters.insert(parameters.end(), {{"VECTOR_WIDTH", lanes},
                                           {"VECTOR", kernel_.library().type(type(), lanes)},
                                           {"VECTOR_PORT", add_port(port, carries::vectors, lanes)},
                                           {"BY_LANES", numbered("by_lanes", number)}});
    }
    instantiate(fmt::format("{}{}", fft_samples_cl, on_gpu() ? fft_sweep_gpu_cl : fft_sweep_cpu_cl),
                parameters);
  }

  // Adds the ports that a fold or a stage serves directly, and gives the macros that both have.
  macros prepare(const phase& work, std::size_t number) {
    const auto direct_port = [&](std::size_t port) {
      return is_real(port) ? add_port(port, carries::pairs, 2)
                           : add_port(port, carries::samples, 1);
    };
    macros parameters{{"PHASE", numbered("phase", number)},
                      {"ACROSS", work.loads ? loads_across_ : on_gpu() && inner_ > 1}};
    if (work.loads) parameters.emplace_back("LOAD", direct_port(0));
    if (work.turns) parameters.emplace_back("TURN", direct_port(work.port));
    if (work.stores) parameters.emplace_back("STORE", direct_port(last_port()));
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
    const auto points_at = [&](std::size_t port) {
      return 2 * count_at(port) <= room_at(port) ? ceil_div(stage.radix, 2) : stage.radix;
    };
    // Loads cost a GPU more than products do, the more so where large tiles leave it little cache.
    const int gpu_root_step = inner_ > 1 ? 4 : 2;
    macros parameters = prepare(work, number);
    parameters.insert(parameters.end(), {{"TWIDDLE", numbered("twiddle", number)},
                                         {"BUTTERFLY", numbered("butterfly", stage.radix)},
                                         {"RADIX", stage.radix},
                                         {"SPAN", stage.span},
                                         {"STAGE_ROOTS", stage.first_root},
                                         {"ROOT_STEP", on_gpu() ? gpu_root_step : 1},
                                         {"LOADED_POINTS", points_at(0)},
                                         {"STORED_POINTS", points_at(last_port())},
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
  bool loads_across_;
  recipe plan_;
  tile_shape tile_;
  std::vector<bool> inverses_;
  std::string text_;
};

}  // namespace

void emit_chain(stage& out) { chain_writer(out).launch(); }

}  // namespace claret::detail::fourier
