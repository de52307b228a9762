#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

#include "claret/host_buffer.hpp"
#include "claret/onnx.hpp"
#include "harness/bench.hpp"

namespace {

namespace fs = std::filesystem;

// ONNX Runtime comes as a Python package, so it is timed in a process of its own.
std::vector<bench::peer_time> peers_for(const fs::path& folder) {
  if (bench::on_gpu()) return {};
  setenv("CLARET_PEER_SCRIPT", PEER_SCRIPT, 1);
  setenv("CLARET_PEER_MODEL", folder.c_str(), 1);
  const std::string command =
      fmt::format(R"(python3 "$CLARET_PEER_SCRIPT" "$CLARET_PEER_MODEL" {})",
                  cr::default_device().info().compute_units);
  // NOLINTNEXTLINE(bugprone-command-processor): the paths reach the shell as quoted variables.
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::array<char, 64> line{};
  if (!output || std::fgets(line.data(), line.size(), output.get()) == nullptr) return {};
  return {{"ONNX Runtime", std::strtod(line.data(), nullptr)}};
}

// From host memory to host memory, with a wait in each run.
void measure(const std::string& name, cr::precision mode = cr::precision::high) {
  const fs::path folder = bench::data_path(fs::path("models") / name);
  if (!fs::exists(folder))
    return bench::skip(name + " is missing; see bench/onnx/export_models.py");
  const cr::onnx::model net(folder / "model.onnx", {.precision = mode});
  const cr::array sample = cr::onnx::read_tensor(folder / "test_data_set_0/input_0.pb");
  cr::host_buffer input(sample.shape(), cr::dtype::f32);
  sample.to_host(input.values<float>());

  std::vector<std::vector<float>> outputs(net.outputs().size());
  const auto run = [&] {
    const cr::onnx::results results = net.run({{net.inputs()[0].name, input.upload()}});
    for (std::size_t index = 0; index < outputs.size(); ++index)
      outputs[index] = results[index].to_host<float>();
  };
  run();
  const bool is_high = mode == cr::precision::high;
  double worst = 0;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const auto expected =
        cr::onnx::read_tensor(folder / fmt::format("test_data_set_0/output_{}.pb", index));
    const cr::expr difference = cr::from_host(outputs[index], expected.shape()) - expected;
    const auto error = (cr::max(cr::abs(difference)) / cr::max(cr::abs(expected))).item<float>();
    bench::require(error <= (is_high ? 1e-4 : 2e-2), fmt::format("{} is off by {}", name, error));
    worst = std::max<double>(worst, error);
  }
  bench::report({.work = fmt::format("{}, {}, host to host", name, is_high ? "f32" : "f16"),
                 .seconds = bench::time_of(run),
                 .peers = is_high ? peers_for(folder) : std::vector<bench::peer_time>(),
                 .note = fmt::format("error {:.0e}", worst)});
}

const bench::suite mobilenet("N1", [] { measure("mobilenet_v2"); });

const bench::suite resnet("N2", [] {
  measure("resnet50");
  measure("resnet50", cr::precision::normal);
});

const bench::suite zoo("C5", [] {
  for (const char* name : {"mnist-8", "super_resolution", "ultraface_RFB_320"}) measure(name);
});

}  // namespace
