#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "harness/bench.hpp"

namespace bench {
namespace {

struct table {
  std::multimap<std::string, void (*)()> suites;
  std::string running;
  std::regex only{""};
  std::multimap<double, std::string, std::greater<>> by_gap;
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
};

table& the_table() {
  static table instance;
  return instance;
}

std::string duration(double seconds) {
  if (seconds < 2e-3) return fmt::format("{:.1f} us", seconds * 1e6);
  return seconds < 2 ? fmt::format("{:.2f} ms", seconds * 1e3) : fmt::format("{:.2f} s", seconds);
}

std::string rate(const row& measured) {
  if (measured.operations > 0)
    return fmt::format("{:.0f} GFLOP/s", measured.operations / measured.seconds / 1e9);
  if (measured.bytes == 0) return "";
  const double bandwidth = measured.bytes / measured.seconds;
  return fmt::format("{:.0f} GB/s {:3.0f}%", bandwidth / 1e9, 100 * bandwidth / peak_bandwidth());
}

void save_rows(const std::string& path) {
  std::ofstream file(path);
  file << nlohmann::ordered_json{{"device", cr::default_device().name()},
                                 {"rows", the_table().rows}}
              .dump(1);
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

// Runs the suites whose names start with one of `prefixes`, or all. False if one of them failed.
// The JSON file, if one is named, is kept up to date, since a whole run takes minutes.
bool run_suites(const std::vector<std::string>& prefixes, const std::string& json) {
  fmt::print("{}\n{:<8} {:<52} {:>10} {:>16}  peers, and their time over claret's\n",
             cr::default_device().name(), "row", "work", "claret", "rate, of peak");
  bool all_ran = true;
  for (const auto& entry : the_table().suites) {
    const auto selects = [&](const std::string& prefix) { return entry.first.starts_with(prefix); };
    if (!prefixes.empty() && std::ranges::none_of(prefixes, selects)) continue;
    the_table().running = entry.first;
    if (!on_gpu()) std::this_thread::sleep_for(std::chrono::duration<double>(outlasting_openblas));
    try {
      entry.second();
    } catch (const std::exception& problem) {
      fmt::print("{:<8} failed: {}\n", entry.first, problem.what());
      all_ran = false;
    }
    if (!json.empty()) save_rows(json);
  }
  return all_ran;
}

void print_largest_gaps() {
  constexpr std::size_t most_shown = 40;
  if (!the_table().by_gap.empty()) fmt::print("\nThe furthest from their floors:\n");
  for (const auto& [gap, work] : the_table().by_gap | std::views::take(most_shown))
    fmt::print("{:8.1f}x  {}\n", gap, work);
}

}  // namespace

suite::suite(const char* name, void (*measure)()) { the_table().suites.emplace(name, measure); }

bool is_wanted(const std::string& work) { return std::regex_search(work, the_table().only); }

void skip(const std::string& reason) {
  fmt::print("{:<8} skipped: {}\n", the_table().running, reason);
}

void report(const row& measured) {
  std::string peers;
  if (measured.floor > 0) {
    the_table().by_gap.emplace(measured.seconds / measured.floor, measured.work);
    peers = fmt::format("{:.1f}x the floor  ", measured.seconds / measured.floor);
  }
  nlohmann::ordered_json peer_seconds = nlohmann::ordered_json::object();
  for (const auto& [name, seconds] : measured.peers) {
    peers += fmt::format("{} {} ({:.2f}x)  ", name, duration(seconds), seconds / measured.seconds);
    peer_seconds[name] = seconds;
  }
  std::cout << fmt::format("{:<8} {:<52} {:>10} {:>16}  {}{}\n", the_table().running, measured.work,
                           duration(measured.seconds), rate(measured), peers, measured.note)
            << std::flush;
  the_table().rows.push_back({{"row", the_table().running},
                              {"work", measured.work},
                              {"seconds", measured.seconds},
                              {"bytes", measured.bytes},
                              {"operations", measured.operations},
                              {"floor", measured.floor},
                              {"peers", peer_seconds},
                              {"note", measured.note}});
}

}  // namespace bench

// claret_bench [--only REGEX] [ROW-PREFIX]... [FILE.json]
int main(int argc, char** argv) try {
  std::vector<std::string> prefixes(argv + 1, argv + argc);
  if (prefixes.size() >= 2 && prefixes.front() == "--only") {
    bench::the_table().only = prefixes[1];
    prefixes.erase(prefixes.begin(), prefixes.begin() + 2);
  }
  std::string json;
  if (!prefixes.empty() && prefixes.back().ends_with(".json")) {
    json = prefixes.back();
    prefixes.pop_back();
  }
  const bool all_ran = bench::run_suites(prefixes, json);
  bench::print_largest_gaps();
  return all_ran ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
