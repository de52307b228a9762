#include "mpi/failure.hpp"

#include <fmt/core.h>

#include <new>

#include "claret/error.hpp"

namespace claret::mpi::detail {
namespace {

enum kind : char { input = 'i', memory = 'm', device = 'd', other = 'o' };

std::string described(kind letter, const char* message) {
  return std::string(1, letter).append(message);
}

}  // namespace

std::string describe_failure(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const input_error& problem) {
    return described(input, problem.what());
  } catch (const out_of_memory& problem) {
    return described(memory, problem.what());
  } catch (const device_error& problem) {
    return described(device, problem.what());
  } catch (const std::bad_alloc&) {
    return described(other, "the host is out of memory");
  } catch (const std::exception& problem) {
    return described(other, problem.what());
  } catch (...) {
    return described(other, "an unknown exception was thrown");
  }
}

std::exception_ptr failure_like(std::string_view description, int rank) {
  const std::string message = fmt::format("rank {}: {}", rank, description.substr(1));
  switch (description.front()) {
    case input: return std::make_exception_ptr(input_error(message));
    case memory: return std::make_exception_ptr(out_of_memory(message));
    case device: return std::make_exception_ptr(device_error(message));
    default: return std::make_exception_ptr(error(message));
  }
}

}  // namespace claret::mpi::detail
