#include "codegen/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <ranges>
#include <utility>

namespace claret::detail {
namespace {

// The planner leaves this much of the smallest argument space of any device for sizes.
constexpr std::size_t most_size_parameters = 24;

bool is_pointer(const argument& binding) {
  return binding.from == argument::source::slot || binding.from == argument::source::fault;
}

}  // namespace

signature::parameter& signature::declare(std::string_view prefix, std::string type,
                                         const argument& binding) {
  int alike = 0;
  for (parameter& existing : parameters_) {
    if (existing.binding.from != binding.from) continue;
    if (existing.binding.index == binding.index) return existing;
    ++alike;
  }
  return parameters_.emplace_back(
      parameter{fmt::format("{}{}", prefix, alike), std::move(type), binding});
}

std::string signature::pointer(int slot, bool writable) {
  parameter& declared = declare("array", library_.memory_type(draft_.table.slots[slot].type),
                                {argument::source::slot, slot});
  declared.writable |= writable;
  return declared.name;
}

std::string signature::address_of(const node& stored) {
  std::string start = pointer(draft_.table.slot_of.at(&stored), false);
  if (stored.kind != node_kind::buffer || stored.offset == 0) return start;
  const argument offset{argument::source::offset, draft_.table.input_of.at(&stored)};
  return fmt::format("({} + {})", start, declare("offset", "long", offset).name);
}

std::string signature::image(const node& stored, bool writable) {
  const argument binding{.from = argument::source::slot,
                         .index = draft_.table.slot_of.at(&stored),
                         .image = stored.image};
  return declare("image", writable ? "__write_only image2d_t" : "__read_only image2d_t", binding)
      .name;
}

value signature::scalar(const node& number) {
  const bool paired = is_complex(number.type);
  const std::string name =
      declare("number", paired ? library_.memory_type(number.type) : library_.type(number.type),
              {argument::source::scalar, draft_.table.input_of.at(&number), number.type})
          .name;
  return {paired ? fmt::format("make_{0}({1}.x, {1}.y)", library_.type(number.type), name) : name,
          number.type};
}

std::string signature::size(std::int64_t number) {
  const auto known = std::ranges::find(sizes_, number, &decltype(sizes_)::value_type::first);
  if (known != sizes_.end()) return known->second;
  if (std::abs(number) <= 1 || sizes_.size() == most_size_parameters) {
    return fmt::format("(index_t){}", number);
  }
  std::string name = fmt::format("extent{}", sizes_.size());
  named_size(name, number);
  sizes_.emplace_back(number, name);
  return name;
}

void signature::named_size(const std::string& name, std::int64_t number) {
  parameters_.push_back({name, "index_t",
                         draft_.wide_indices
                             ? argument::constant(number)
                             : argument::constant(static_cast<std::int32_t>(number))});
}

void signature::separate_sizes(std::string& code) {
  constexpr std::size_t of_plain_matrices = 4;  // Their factors of 1 give constant offsets.
  std::map<std::size_t, std::pair<std::size_t, std::int64_t>> uses;  // Lengths and numbers.
  const auto find_uses = [&](const std::string& before, const std::string& name,
                             std::int64_t number) {
    const std::string text = before + name;
    for (std::size_t at = code.find(text); at != std::string::npos; at = code.find(text, at + 1)) {
      if (std::isdigit(static_cast<unsigned char>(code[at + text.size()])) == 0)
        uses[at + before.size()] = {name.size(), number};
    }
  };
  for (const auto& [number, name] : sizes_) find_uses("", name, number);
  if (sizes_.size() > of_plain_matrices) find_uses("* ", size(1), 1);
  constexpr std::int64_t largest_parameter = 16;
  const std::int64_t bytes = (largest_parameter * (std::ssize(parameters_) + 1)) +
                             ((draft_.wide_indices ? 8 : 4) * std::ssize(uses));
  if (bytes > draft_.device.info().max_argument_bytes) return;

  for (const auto& shared : std::exchange(sizes_, {}))
    std::erase_if(parameters_, [&](const parameter& each) { return each.name == shared.second; });
  for (std::size_t count = 0; const auto& [at, use] : uses | std::views::reverse) {
    const std::string name = fmt::format("extent{}", count++);
    named_size(name, use.second);
    code.replace(at, use.first, name);
  }
}

std::string signature::fault() {
  parameter& declared = declare("fault", "long", {argument::source::fault});
  declared.writable = true;
  return declared.name;
}

std::vector<std::string> signature::declarations(bool for_kernel) const {
  std::vector<std::string> result;
  result.reserve(parameters_.size());
  for (const auto& [name, type, binding, writable] : parameters_) {
    if (binding.image) {
      result.push_back(fmt::format("{} {}", type, name));
    } else if (is_pointer(binding)) {
      result.push_back(fmt::format("__global {}{}* {}{}", writable ? "" : "const ", type,
                                   for_kernel ? "restrict " : "", name));
    } else {
      result.push_back(fmt::format("const {} {}", type, name));
    }
  }
  return result;
}

std::vector<std::string> signature::names() const {
  std::vector<std::string> result(parameters_.size());
  std::ranges::transform(parameters_, result.begin(), &parameter::name);
  return result;
}

std::vector<argument> signature::arguments() const {
  std::vector<argument> result;
  result.reserve(parameters_.size());
  for (const parameter& declared : parameters_) result.push_back(declared.binding);
  return result;
}

}  // namespace claret::detail
