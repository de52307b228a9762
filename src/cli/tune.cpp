#include "claret/tune.hpp"

#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/choice.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace claret::cli {
namespace {

struct tune_arguments {
  double seconds = tune_options{}.seconds;
  std::vector<std::string> types;
};

nlohmann::ordered_json as_json(const tuned_product& found) {
  return {{"dtype", name_of(found.type)},
          {"shapes", found.shapes},
          {"size", std::vector(found.size.begin(), found.size.end())},
          {"candidates", found.candidates},
          {"tried", found.tried},
          {"rejected", found.rejected},
          {"best", found.best},
          {"best_gflops", found.best_rate / 1e9},
          {"default_gflops", found.default_rate / 1e9}};
}

std::string as_text(const tuned_product& found) {
  return fmt::format("{} {:<6} {} of {} tried{}: {:.0f} GFLOP/s by default, {:.0f} with {}",
                     name_of(found.type), found.shapes, found.tried, found.candidates,
                     found.rejected > 0 ? fmt::format(", {} rejected", found.rejected) : "",
                     found.default_rate / 1e9, found.best_rate / 1e9,
                     found.best.empty() ? "none" : found.best);
}

tune_result tune_with_progress(tune_options options, const device& target) {
  progress_line progress;
  options.on_progress = [&](const tuned_product& now) { progress.show(as_text(now)); };
  return tune(options, target);
}

exit_status run_tune(const tune_arguments& given, const common_options& common) {
  tune_options options{.seconds = given.seconds};
  for (const std::string& name : given.types)
    options.types.push_back(
        choice_named<dtype>("--type", name, {dtype::f16, dtype::f32, dtype::f64}));
  const device target = common.open();
  const tune_result result = tune_with_progress(options, target);

  nlohmann::ordered_json products = nlohmann::ordered_json::array();
  bool all_work = true;
  if (!common.json) fmt::print("{}\n", target.name());
  for (const tuned_product& found : result.products) {
    products.push_back(as_json(found));
    all_work &= found.best_rate > 0;
    if (!common.json) fmt::print("{}\n", as_text(found));
  }
  if (common.json) {
    print_json({{"device", target.name()}, {"file", result.file.string()}, {"products", products}});
  } else if (std::filesystem::exists(result.file)) {
    fmt::print("The winners are in {}\n", result.file.string());
  } else {
    fmt::print("Nothing was stored: there was no time to compare candidates\n");
  }
  return all_work ? exit_status::success : exit_status::job_failed;
}

command tune_command() {
  const auto given = std::make_shared<tune_arguments>();
  return {"tune",
          "Search for faster tile sizes for matrix products on this device",
          {{"--seconds", "No candidate is started after this long; 60 by default", &given->seconds},
           {"--type", "f16, f32 or f64; may be repeated; all by default", &given->types}},
          [given](const common_options& common) { return run_tune(*given, common); }};
}

const registration registered_tune(tune_command);

}  // namespace
}  // namespace claret::cli
