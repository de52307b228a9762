#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>

#include "claret/solve.hpp"
#include "cli/command.hpp"

// What `claret solve` does in the same way on one device and under MPI.
namespace claret::cli {

inline constexpr std::int64_t not_given = std::numeric_limits<std::int64_t>::min();

struct solve_arguments {
  std::string matrix;
  std::string right_side;
  std::string output;
  std::string start;
  std::string history;
  std::string method = "auto";
  std::string preconditioner = "auto";
  std::int64_t poisson = not_given;
  std::int64_t max_iterations = not_given;
  std::int64_t restart = solve_options{}.restart;
  std::int64_t coarse_size = not_given;
  double rtol = not_given;
  double atol = 0;
  bool mixed_precision = false;
};

/// Checks the arguments.
solve_options options_of(const solve_arguments& given);

/// Refuses an output file whose format cannot hold the solution for `b`.
void check_output_format(const solve_arguments& given, dtype matrix_type, const array& b);

/// Calls `solve` with options that show its progress, if there is a terminal.
solve_result with_progress(solve_options options,
                           const std::function<solve_result(const solve_options&)>& solve);

struct solve_report {
  dims shape;
  std::int64_t entries;
  solve_result result;
  nlohmann::ordered_json more_fields = nlohmann::ordered_json::object();
  std::string more_lines{};
};

/// Writes the history and prints the report.
void conclude(const solve_arguments& given, const common_options& common,
              const solve_report& report);

/// These two exist only in a build with MPI.
bool is_started_by_mpi();
exit_status solve_with_mpi(const solve_arguments& given, const common_options& common);

}  // namespace claret::cli
