#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <ranges>
#include <string>

namespace claret {

inline constexpr int max_rank = 12;

/// One integer per axis: a shape, strides or a list of axes.
class dims {
 public:
  using value_type = std::int64_t;
  using const_iterator = const std::int64_t*;

  dims() = default;

  template <std::integral... Integers>
  dims(Integers... values) {
    (push_back(static_cast<std::int64_t>(values)), ...);
  }

  template <std::ranges::input_range Range>
    requires(!std::same_as<Range, dims> && std::integral<std::ranges::range_value_t<Range>>)
  dims(const Range& values) {
    for (const auto value : values) push_back(static_cast<std::int64_t>(value));
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::int64_t* begin() { return values_.data(); }
  std::int64_t* end() { return values_.data() + size_; }
  const std::int64_t* begin() const { return values_.data(); }
  const std::int64_t* end() const { return values_.data() + size_; }
  std::int64_t& operator[](std::int64_t axis) { return begin()[axis]; }
  std::int64_t operator[](std::int64_t axis) const { return begin()[axis]; }
  std::int64_t back() const { return end()[-1]; }

  /// These throw `input_error` past `max_rank` entries.
  void insert(int axis, std::int64_t value);
  void push_back(std::int64_t value) { insert(size_, value); }
  void erase(int axis);

  /// The product of the entries from `first` up to, but without, `last`.
  std::int64_t product(int first = 0, int last = max_rank) const;

  friend bool operator==(const dims&, const dims&) = default;

 private:
  std::array<std::int64_t, max_rank> values_{};  // Unused entries stay zero.
  int size_ = 0;
};

/// As NumPy prints a shape: "(64, 32)", "(5,)" or "()".
std::string to_string(const dims& values);
std::ostream& operator<<(std::ostream& stream, const dims& values);

}  // namespace claret
