#include "claret/nmf.hpp"

#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "claret/array_file.hpp"
#include "claret/matrix_market.hpp"
#include "cli/choice.hpp"
#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/stopwatch.hpp"
#include "cli/terminal.hpp"

namespace claret::cli {
namespace {

struct nmf_arguments {
  std::string matrix;
  std::int64_t rank = 0;
  std::string w;
  std::string h;
  std::string w0;
  std::string h0;
  std::string loss = "frobenius";
  std::string method = "auto";
  nmf_options options;
};

nmf_result factorise(const nmf_arguments& given, nmf_options options, const device& target) {
  progress_line progress;
  options.on_progress = [&](std::int64_t iterations) {
    progress.show(fmt::format("iteration {} of at most {}", iterations, options.max_iterations));
  };
  if (!given.w0.empty()) options.w0 = read_array(given.w0, target);
  if (!given.h0.empty()) options.h0 = read_array(given.h0, target);
  if (is_npy(given.matrix)) return nmf(read_array(given.matrix, target), given.rank, options);

  const sparse_matrix v = read_sparse(given.matrix, {}, target);
  const bool is_mostly_full = 2 * v.nnz() > v.shape().product();
  return is_mostly_full ? nmf(v.to_dense(), given.rank, options) : nmf(v, given.rank, options);
}

void report(const nmf_result& result, nmf_loss loss, double seconds, bool as_json) {
  const std::string device = result.w.device().name();
  const std::int64_t rows = result.w.shape()[0];
  const std::int64_t rank = result.w.shape()[1];
  const std::int64_t columns = result.h.shape()[1];
  const std::string_view status = result.converged ? "converged" : "max_iterations";
  if (as_json) {
    return print_json({{"device", device},
                       {"rows", rows},
                       {"columns", columns},
                       {"rank", rank},
                       {"dtype", name_of(result.w.dtype())},
                       {"loss", name_of(loss)},
                       {"method", name_of(result.method)},
                       {"status", status},
                       {"iterations", result.iterations},
                       {"error", result.error},
                       {"seconds", seconds},
                       {"history", result.history}});
  }
  fmt::print("{} x {} at rank {}, {} on {}\n", rows, columns, rank, name_of(result.w.dtype()),
             device);
  fmt::print("{}: {} after {} iterations and {:.3f} s, relative {} error {:.5g}\n",
             name_of(result.method), result.converged ? "converged" : "stopped at the limit",
             result.iterations, seconds, name_of(loss), result.error);
}

exit_status run_nmf(const nmf_arguments& given, const common_options& common) {
  nmf_options options = given.options;
  options.loss = choice_named<nmf_loss>("--loss", given.loss,
                                        {nmf_loss::frobenius, nmf_loss::kullback_leibler});
  options.method = choice_named<nmf_method>(
      "--method", given.method,
      {nmf_method::automatic, nmf_method::hals, nmf_method::multiplicative});
  require_writable({given.w, given.h});
  refuse_plain_text(given.w, "W");
  refuse_plain_text(given.h, "H");

  const device target = common.open();
  stopwatch watch;
  const nmf_result result = factorise(given, options, target);
  const double seconds = watch.lap();
  if (!given.w.empty()) write_array(given.w, result.w);
  if (!given.h.empty()) write_array(given.h, result.h);
  report(result, options.loss, seconds, common.json);
  return exit_status::success;
}

command nmf_command() {
  const auto given = std::make_shared<nmf_arguments>();
  nmf_options& options = given->options;
  return {"nmf",
          "Factorise a non-negative matrix V into non-negative W H",
          {{"V", "The matrix: a .npy, .mtx or .mtx.gz file", &given->matrix, true},
           {"--rank", "The columns of W and rows of H", &given->rank, true},
           {"--w", "Where to write W", &given->w},
           {"--h", "Where to write H", &given->h},
           {"--loss", "frobenius or kullback-leibler", &given->loss},
           {"--method", "auto, hals or multiplicative", &given->method},
           {"--tolerance", "Stop when ten iterations gain less than this share; 1e-4",
            &options.tolerance},
           {"--max-iterations", "1000 by default", &options.max_iterations},
           {"--seed", "For the random start", &options.seed},
           {"--w0", "A file with the start for W", &given->w0},
           {"--h0", "A file with the start for H", &given->h0}},
          [given](const common_options& common) { return run_nmf(*given, common); }};
}

const registration registered_nmf(nmf_command);

}  // namespace
}  // namespace claret::cli
