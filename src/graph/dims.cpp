#include "claret/dims.hpp"

#include <algorithm>
#include <ostream>

#include "runtime/fail.hpp"

namespace claret {

void dims::insert(int axis, std::int64_t value) {
  if (size_ == max_rank) detail::fail("an array can have at most {} axes", max_rank);
  for (int moved = size_++; moved > axis; --moved) (*this)[moved] = (*this)[moved - 1];
  (*this)[axis] = value;
}

void dims::erase(int axis) {
  std::copy(begin() + axis + 1, end(), begin() + axis);
  (*this)[--size_] = 0;
}

std::int64_t dims::product(int first, int last) const {
  std::int64_t result = 1;
  for (int axis = first; axis < std::min(last, size_); ++axis) result *= (*this)[axis];
  return result;
}

std::string to_string(const dims& values) {
  std::string text = "(";
  for (const std::int64_t value : values) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(value);
  }
  return text + (values.size() == 1 ? ",)" : ")");
}

std::ostream& operator<<(std::ostream& stream, const dims& values) {
  return stream << to_string(values);
}

}  // namespace claret
