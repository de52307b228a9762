#include "runtime/trial.hpp"

#include <future>

#include "claret/error.hpp"
#include "runtime/device_state.hpp"

namespace claret::detail {
namespace {

struct verdicts {
  std::mutex mutex;
  std::map<std::string, bool, std::less<>> known;
};

device twin_of(const device_state& original) {
  check(clRetainContext(original.context()), "share a context");
  owned_context context(original.context());
  cl_int status = CL_SUCCESS;
  owned_queue queue(clCreateCommandQueue(context.get(), original.id(), 0, &status));
  check(status, "create a queue");
  return device(
      device_state::create(std::move(context), original.id(), std::move(queue), original.info()));
}

}  // namespace

bool passes_trial(device_state& tried, std::string_view feature,
                  const std::function<bool(const device&)>& trial) {
  auto& [mutex, known] = tried.cache<verdicts>();
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(feature); found != known.end()) return found->second;
  const auto attempt = [&] {
    try {
      return trial(twin_of(tried));
    } catch (const error&) {
      return false;
    }
  };
  // This thread may be in the middle of planning, and of tracing.
  return known.emplace(feature, std::async(std::launch::async, attempt).get()).first->second;
}

}  // namespace claret::detail
