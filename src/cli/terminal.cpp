#include "cli/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace claret::cli {
namespace {

constexpr const char* erase_line = "\r\x1B[K";

}  // namespace

bool has_terminal() { return isatty(fileno(stderr)) != 0; }

progress_line::~progress_line() {
  if (is_visible_) static_cast<void>(std::fputs(erase_line, stderr));
}

void progress_line::show(std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at_ < std::chrono::milliseconds(100) || !has_terminal()) return;
  fmt::print(stderr, "{}{}", erase_line, text);
  shown_at_ = now;
  is_visible_ = true;
}

std::string log_plot(std::span<const double> values) {
  constexpr std::size_t height = 9;
  constexpr std::size_t most_width = 64;
  std::vector<double> powers;
  for (const double value : values) {
    if (value > 0 && std::isfinite(value)) powers.push_back(std::log10(value));
  }
  if (powers.size() < 2) return "";
  const double top = std::ceil(std::ranges::max(powers));
  const double bottom = std::min(std::floor(std::ranges::min(powers)), top - 1);
  const std::size_t width = std::min(powers.size(), most_width);

  std::vector lines(height, std::string(width, ' '));
  for (std::size_t column = 0; column < width; ++column) {
    const double power = powers[column * (powers.size() - 1) / (width - 1)];
    lines[std::lround((top - power) / (top - bottom) * (height - 1))][column] = '*';
  }
  std::string text;
  for (std::size_t line = 0; line < height; ++line) {
    const bool has_label = line == 0 || line == height - 1;
    const std::string label = fmt::format("1e{}", std::lround(line == 0 ? top : bottom));
    text += fmt::format("{:>6} |{}\n", has_label ? label : "", lines[line]);
  }
  return text + fmt::format("{:>6} +{:-<{}} {}\n", "", "", width, values.size());
}

}  // namespace claret::cli
