#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

namespace claret::cli {

/// Whether standard error is a terminal.
bool has_terminal();

/// One line on the terminal that is written over as a job goes on, and erased at the end.
class progress_line {
 public:
  progress_line() = default;
  progress_line(const progress_line&) = delete;
  progress_line& operator=(const progress_line&) = delete;
  ~progress_line();

  /// It does nothing without a terminal, or if the last text has only just been shown.
  void show(std::string_view text);

 private:
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  bool is_visible_ = false;
};

/// A few lines of text that plot positive `values` on a logarithmic scale.
std::string log_plot(std::span<const double> values);

}  // namespace claret::cli
