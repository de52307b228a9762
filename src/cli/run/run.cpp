#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "claret/array_file.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/npy.hpp"
#include "claret/onnx.hpp"
#include "claret/reduce.hpp"
#include "cli/choice.hpp"
#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/stopwatch.hpp"

namespace claret::cli {
namespace {

namespace fs = std::filesystem;
using json = nlohmann::ordered_json;

struct run_request {
  std::string model;
  std::vector<std::string> inputs;
  std::string folder;
  std::string precision = "high";
  std::string storage = "buffer";
  std::vector<std::string> plugins;
  bool explain = false;
  bool profile = false;
};

// The library stays loaded, since the operators' code lies in it.
void load_plugin(const fs::path& path, onnx::operator_set& operators) {
  void* const library = dlopen(fs::absolute(path).c_str(), RTLD_NOW);
  void* const entry = library != nullptr ? dlsym(library, "claret_register_operators") : nullptr;
  if (entry == nullptr) throw input_error(fmt::format("cannot load the plugin: {}", dlerror()));
  reinterpret_cast<decltype(&claret_register_operators)>(entry)(operators);
}

onnx::options options_of(const run_request& request) {
  onnx::options options{
      static_cast<precision>(
          place_among("--precision", request.precision, {"high", "normal", "low"})),
      static_cast<storage>(place_among("--storage", request.storage, {"buffer", "image"}))};
  for (const std::string& plugin : request.plugins) load_plugin(plugin, options.operators);
  return options;
}

// Text has no precision, and Matrix Market no vectors, so such a file takes what the model
// declares.
array read_input(const fs::path& path, const onnx::port& wanted, const device& target) {
  if (extension_of(path) == ".pb") return onnx::read_tensor(path, target);
  array values = read_array(path, target);
  if (is_npy(path)) return values;
  if (wanted.shape && wanted.shape->size() == 1) values = as_vectors(values, path);
  if (!wanted.type || is_complex(values.dtype())) return values;
  array converted = astype(values, *wanted.type);
  if (is_inexact(*wanted.type) || all(converted == values).item<bool>()) return converted;
  throw input_error(fmt::format("{} has values that the input '{}' of {} cannot hold",
                                path.string(), wanted.name, name_of(*wanted.type)));
}

// Files without a name go to the remaining inputs in order.
onnx::named_inputs read_inputs(const onnx::model& net, std::vector<std::string> entries) {
  std::ranges::stable_partition(entries,
                                [](const std::string& entry) { return entry.contains('='); });
  const std::vector<onnx::port>& ports = net.inputs();
  onnx::named_inputs inputs;
  const auto add = [&](const onnx::port& wanted, const fs::path& path) {
    if (!inputs.emplace(wanted.name, read_input(path, wanted, net.device())).second)
      throw input_error(fmt::format("the input '{}' is given twice", wanted.name));
  };
  for (const std::string& entry : entries) {
    if (const std::size_t equals = entry.find('='); equals != std::string::npos) {
      const std::string name = entry.substr(0, equals);
      const auto named = std::ranges::find(ports, name, &onnx::port::name);
      // The model refuses an unknown name, and lists its own.
      add(named != ports.end() ? *named : onnx::port{name}, entry.substr(equals + 1));
      continue;
    }
    const auto next = std::ranges::find_if(
        ports, [&](const onnx::port& each) { return !inputs.contains(each.name); });
    if (next == ports.end())
      throw input_error(fmt::format("the model has no input left for {}", entry));
    add(*next, entry);
  }
  return inputs;
}

// To look at a model's kernels, any values will do.
onnx::named_inputs zero_inputs(const onnx::model& net) {
  onnx::named_inputs inputs;
  for (const auto& [name, type, axes] : net.inputs()) {
    if (!type || !axes) continue;
    dims shape;
    for (const onnx::port::axis& axis : *axes) shape.push_back(axis.extent.value_or(1));
    inputs.emplace(name, array(zeros(shape, type, net.device())));
  }
  return inputs;
}

void write_outputs(const fs::path& folder, const onnx::results& outputs) {
  std::error_code problem;
  fs::create_directories(folder, problem);
  if (problem)
    throw input_error(fmt::format("cannot make {}: {}", folder.string(), problem.message()));
  for (std::size_t index = 0; index < outputs.size(); ++index)
    write_npy(folder / fmt::format("output_{}.npy", index), outputs[index]);
}

json report_kernels(const std::vector<kernel_report>& kernels, bool timed, bool prints) {
  json list = json::array();
  for (const kernel_report& kernel : kernels) {
    list.push_back({{"name", kernel.name}, {"nodes", kernel.labels}});
    if (timed) list.back()["seconds"] = kernel.seconds;
    if (!prints) continue;
    fmt::print("{:4}. {}{:<14} {}\n", list.size(),
               timed ? fmt::format("{:9.1f} us  ", kernel.seconds * 1e6) : "", kernel.name,
               fmt::join(kernel.labels, ", "));
  }
  return list;
}

exit_status run_model(const run_request& request, const common_options& common) {
  const onnx::options options = options_of(request);
  const device target = common.open();
  stopwatch watch;
  const onnx::model net(request.model, options, target);
  const double load_seconds = watch.lap();
  const bool inspects = request.explain || request.profile;
  const onnx::named_inputs inputs =
      inspects && request.inputs.empty() ? zero_inputs(net) : read_inputs(net, request.inputs);
  watch.lap();
  const onnx::results outputs = net.run(inputs);
  target.wait();
  const double run_seconds = watch.lap();
  if (!request.folder.empty()) write_outputs(request.folder, outputs);

  json report{{"device", target.name()},    {"precision", request.precision},
              {"storage", request.storage}, {"load_seconds", load_seconds},
              {"run_seconds", run_seconds}, {"outputs", json::array()}};
  if (!common.json)
    fmt::print("{}: loaded in {:.3f} s, first run in {:.3f} s\n", target.name(), load_seconds,
               run_seconds);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::string& name = net.outputs()[index].name;
    const array& values = outputs[index];
    const std::vector<std::int64_t> shape(values.shape().begin(), values.shape().end());
    report["outputs"].push_back(
        {{"name", name}, {"type", name_of(values.dtype())}, {"shape", shape}});
    if (common.json) continue;
    fmt::print("{}: {} {}\n", name, name_of(values.dtype()), to_string(values.shape()));
    if (request.folder.empty() && !inspects) fmt::print("{}\n", to_string(values));
  }
  if (inspects)
    report["kernels"] =
        report_kernels(net.inspect(inputs, request.profile), request.profile, !common.json);
  if (common.json) print_json(report);
  return exit_status::success;
}

command run_command() {
  const auto request = std::make_shared<run_request>();
  return {"run",
          "Run an ONNX model",
          {{"model", "The .onnx file", &request->model, true},
           {"-i,--input", "NAME=FILE, a .npy, .pb or .mtx file for one input", &request->inputs},
           {"-o,--output", "A folder for output_0.npy, output_1.npy, ...", &request->folder},
           {"--precision", "high (f32), normal (f16 storage) or low", &request->precision},
           {"--storage", "buffer or image", &request->storage},
           {"--plugin", "A shared library with custom operators", &request->plugins},
           {"--explain", "List each kernel with the nodes in it", &request->explain},
           {"--profile", "List them with their times", &request->profile}},
          [request](const common_options& common) { return run_model(*request, common); }};
}

const registration registered_run(run_command);

}  // namespace
}  // namespace claret::cli
