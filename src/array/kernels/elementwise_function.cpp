#include "claret/elementwise_function.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "array/kernels/kernel_state.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/diagnosis.hpp"
#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret {
namespace detail {

// What a source declares outside its functions.
struct outline {
  std::set<std::string> names;
  std::set<std::string> macros;
  std::string code;  // Without comments and directives.
};

namespace {

constexpr std::size_t most_operands = 16;

// Nothing stands for the type parameter T.
using declared_type = std::optional<dtype>;

std::string without_directives(std::string_view code, std::set<std::string>& macros) {
  std::string rest;
  bool continued = false;
  for (const std::string_view line : lines_of(code)) {
    const std::size_t first = line.find_first_not_of(" \t");
    const bool opens = !continued && first != absent && line[first] == '#';
    const std::vector<std::string_view> words = identifiers_in(line);
    if (opens && words.size() >= 2 && words[0] == "define") macros.emplace(words[1]);
    if (!opens && !continued) rest.append(line) += '\n';
    continued = (opens || continued) && line.ends_with('\\');
  }
  return rest;
}

// Calls `visit(name, rest)` for each name outside all brackets and initialisers.
template <class Visit>
void for_each_outer_name(std::string_view code, const Visit& visit) {
  int depth = 0;
  bool in_initialiser = false;
  std::size_t seen = 0;
  for (const std::string_view word : identifiers_in(code)) {
    const std::size_t start = word.data() - code.data();
    for (const char sign : code.substr(seen, start - seen)) {
      if (sign == '(' || sign == '[' || sign == '{') ++depth;
      if (sign == ')' || sign == ']' || sign == '}') --depth;
      if (depth == 0 && (sign == '=' || sign == ';' || sign == ',')) in_initialiser = sign == '=';
    }
    seen = start + word.size();
    const std::size_t next = code.find_first_not_of(" \t\n", seen);
    if (depth == 0 && !in_initialiser && next != absent) visit(word, code.substr(next));
  }
}

outline outline_of(std::string_view source) {
  outline found;
  found.code = without_directives(without_comments(source), found.macros);
  for_each_outer_name(found.code, [&](std::string_view word, std::string_view rest) {
    const bool is_keyword =
        word.starts_with("__") || word == "struct" || word == "union" || word == "enum";
    if (!is_keyword && rest.find_first_of("([{=;,") == 0) found.names.emplace(word);
  });
  return found;
}

// `words` end with the name of the parameter or function.
declared_type type_in(std::vector<std::string_view> words, std::string_view function) {
  std::erase(words, "const");
  std::string type(words.size() < 2 ? "" : words[words.size() - 2]);
  if (std::ranges::contains(words, "unsigned")) type = type == "unsigned" ? "uint" : 'u' + type;
  if (type == "T") return std::nullopt;
  if (type == "bool") return dtype::boolean;
  const std::optional<builtin_type> known = parse_builtin_type(type);
  if (!known || known->lanes != 1 || known->element == dtype::f16) {
    fail("{}: its parameters and result must be T, bool, or scalars other than half, not \"{}\"",
         function, type);
  }
  return known->element;
}

// Plans are cached under the addresses of their operations, so these are never destroyed.
const operation& interned(std::string symbol, const std::string& definition) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::string, std::pair<std::string, operation>>;
  const std::scoped_lock lock(mutex);
  auto& [name, entry] = *known.try_emplace(std::move(symbol), definition, operation{}).first;
  if (entry.second.name.empty())
    entry.second = {.name = name, .cost = 10, .definition = entry.first};
  return entry.second;
}

}  // namespace
}  // namespace detail

class elementwise_function::state {
 public:
  state(std::string_view name, std::string_view source)
      : name_(name), source_(detail::as_unix_text(source)), outline_(detail::outline_of(source_)) {
    std::vector<std::string_view> declaration;
    detail::for_each_outer_name(outline_.code, [&](std::string_view word, std::string_view rest) {
      declaration.push_back(word);
      if (detail::is_identifier(rest.substr(0, 1))) return;
      if (word == name && rest.starts_with('(')) read_signature(declaration, rest);
      declaration.clear();
    });
    if (parameters_.empty()) detail::fail("the source defines no function named \"{}\"", name);
  }

  detail::node_ptr apply(std::vector<detail::node_ptr> operands) {
    if (operands.size() != parameters_.size()) {
      detail::fail("{} takes {} operands, but gets {}", name_, parameters_.size(), operands.size());
    }
    dims shape;
    std::vector<detail::node_ptr> generic;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (is_complex(operands[index]->type)) detail::fail("{} takes no complex numbers", name_);
      shape = detail::broadcast_shapes(name_, shape, operands[index]->shape);
      if (!parameters_[index]) generic.push_back(operands[index]);
    }
    const dtype common = detail::common_type(generic.empty() ? operands : generic);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      operands[index] = make_cast(std::move(operands[index]), parameters_[index].value_or(common));
    }
    auto made = std::make_shared<detail::node>(detail::node_kind::elementwise,
                                               result_.value_or(common), shape);
    made->op = &operation_for(detail::arithmetic_type(common));
    return link(name_, std::move(made), std::move(operands));
  }

 private:
  void read_signature(const std::vector<std::string_view>& declaration, std::string_view rest) {
    result_ = detail::type_in(declaration, name_);
    const std::string_view list = rest.substr(0, rest.find(')'));
    const auto count = static_cast<std::size_t>(std::ranges::count(list, ',')) + 1;
    if (list.find_first_of("*[") != detail::absent || count > detail::most_operands) {
      detail::fail("{} must take from 1 to {} numbers, by value", name_, detail::most_operands);
    }
    parameters_.clear();
    for (const auto one : std::views::split(list, ',')) {
      parameters_.push_back(
          detail::type_in(detail::identifiers_in({one.begin(), one.end()}), name_));
    }
  }

  // Its names get a suffix, so that one kernel can hold several functions and types.
  const detail::operation& operation_for(dtype type) {
    const std::scoped_lock lock(mutex_);
    const detail::operation*& known = operations_[type];
    if (known != nullptr) return *known;
    const std::string suffix =
        fmt::format("_{}_{:x}", name_of(type), detail::digest_of(source_).low);
    std::string before =
        fmt::format("{}#define T {}\n", detail::require_declarations, detail::opencl_name(type));
    std::string after = "#undef T\n";
    for (const std::string& name : outline_.names) {
      before += fmt::format("#define {0} {0}{1}\n", name, suffix);
      after += fmt::format("#undef {}\n", name);
    }
    for (const std::string& name : outline_.macros) after += fmt::format("#undef {}\n", name);
    known = &detail::interned(name_ + suffix, before + detail::origin_mark('<' + name_ + '>', 1) +
                                                  source_ + "\n\n" + detail::end_of_user_code() +
                                                  after);
    return *known;
  }

  std::string name_;
  std::string source_;
  detail::outline outline_;
  detail::declared_type result_;
  std::vector<detail::declared_type> parameters_;
  std::mutex mutex_;
  std::map<dtype, const detail::operation*> operations_;
};

elementwise_function::elementwise_function(std::string_view name, std::string_view source)
    : state_(std::make_shared<state>(name, source)) {}

expr elementwise_function::apply(std::vector<expr> operands) const {
  std::vector<detail::node_ptr> nodes(operands.size());
  std::ranges::transform(operands, nodes.begin(), [](expr& one) { return std::move(one).node(); });
  return expr(state_->apply(std::move(nodes)));
}

}  // namespace claret
