#pragma once

#include <exception>
#include <string>
#include <string_view>

// Exceptions on their way to other ranks.
namespace claret::mpi::detail {

/// A letter for the kind of error, and then the message.
std::string describe_failure(const std::exception_ptr& thrown);

/// An error of that kind, whose message also names the rank.
std::exception_ptr failure_like(std::string_view description, int rank);

}  // namespace claret::mpi::detail
