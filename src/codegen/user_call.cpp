#include "codegen/user_call.hpp"

#include <fmt/format.h>

namespace claret::detail {

value call_user_function(function_library& library, const operation& op,
                         const std::vector<value>& operands, dtype result, int width) {
  library.include(op.name, op.definition);
  std::vector<value> lanes(width);
  for (int lane = 0; lane < width; ++lane) {
    std::vector<std::string> arguments;
    arguments.reserve(operands.size());
    for (const value& operand : operands) arguments.push_back(library.lane(operand, lane).text);
    lanes[lane] = {
        fmt::format("({}){}({})", library.type(result), op.name, fmt::join(arguments, ", ")),
        result};
  }
  return library.pack(lanes);
}

}  // namespace claret::detail
