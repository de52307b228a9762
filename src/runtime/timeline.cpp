#include "runtime/timeline.hpp"

#include <atomic>
#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/environment.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {

// The events of all devices, as one JSON array.
class trace_file {
 public:
  static trace_file& instance() {
    static auto* const file = new trace_file;  // Never destroyed: devices flush at exit.
    return *file;
  }

  int new_track() { return ++tracks_; }

  void append(const std::vector<nlohmann::json>& events) {
    const std::scoped_lock lock(mutex_);
    for (const nlohmann::json& event : events) {
      stream_ << std::exchange(separator_, ",\n")
              << event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
    stream_ << "\n]" << std::flush;
    stream_.seekp(-2, std::ios::cur);
  }

 private:
  trace_file() : stream_(environment("CLARET_TRACE"), std::ios::binary) {
    if (!stream_) fail("CLARET_TRACE: cannot write {}", environment("CLARET_TRACE"));
  }

  std::mutex mutex_;
  std::ofstream stream_;
  const char* separator_ = "[\n";
  std::atomic<int> tracks_ = 0;
};

namespace {

double host_us() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(now).count();
}

cl_ulong device_ns(cl_event event, cl_profiling_info moment) {
  cl_ulong time = 0;
  clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr);
  return time;
}

bool finished(cl_event event) {
  cl_int status = CL_COMPLETE;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status <= CL_COMPLETE;
}

}  // namespace

bool timeline::requested() { return !environment("CLARET_TRACE").empty(); }

timeline::timeline(const std::string& device_name)
    : file_(trace_file::instance()), track_(file_.new_track()) {
  file_.append({nlohmann::json{
      {"name", "process_name"}, {"ph", "M"}, {"pid", track_}, {"args", {{"name", device_name}}}}});
}

void timeline::record(std::string kernel_name, owned_event event) {
  const std::scoped_lock lock(mutex_);
  pending_.push_back({std::move(kernel_name), std::move(event), host_us()});
}

void timeline::flush() {
  const std::scoped_lock lock(mutex_);
  std::vector<nlohmann::json> events;
  for (; !pending_.empty() && finished(pending_.front().event.get()); pending_.pop_front()) {
    const auto& [name, event, enqueued_us] = pending_.front();
    const cl_ulong start = device_ns(event.get(), CL_PROFILING_COMMAND_START);
    const cl_ulong end = device_ns(event.get(), CL_PROFILING_COMMAND_END);
    if (!origin_) origin_ = {device_ns(event.get(), CL_PROFILING_COMMAND_QUEUED), enqueued_us};
    events.push_back(
        {{"name", name},
         {"ph", "X"},
         {"pid", track_},
         {"tid", 0},
         {"ts", origin_->host_us + (static_cast<double>(start - origin_->device_ns) / 1e3)},
         {"dur", static_cast<double>(end - start) / 1e3}});
  }
  file_.append(events);
}

}  // namespace claret::detail
