#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codegen/function_library.hpp"
#include "codegen/stage.hpp"

namespace claret::detail {

/// A kernel's parameters with their arguments. Asking for a name is what declares and binds it, so
/// the two cannot disagree.
class signature {
 public:
  signature(const plan_draft& draft, function_library& library)
      : draft_(draft), library_(library) {}

  /// A slot has one pointer, also when it is both read and written.
  std::string pointer(int slot, bool writable);

  /// The address of the first element of a buffer node or a stored node.
  std::string address_of(const node& stored);

  /// The image that `stored` lies in. A kernel can read it or write it, but not both.
  std::string image(const node& stored, bool writable);

  value scalar(const node& number);

  /// A size, stride or offset as an `index_t`. It is an argument so that one program serves all
  /// sizes, unless it is trivial or the device has no room for more.
  std::string size(std::int64_t number);

  /// An `index_t` that always is an argument, under the given name.
  void named_size(const std::string& name, std::int64_t number);

  /// Rewrites `code`, which must hold every use of `size`, so that each use is a parameter of its
  /// own, as is each factor of 1 in intricate indexing. The text then no longer shows which sizes
  /// happen to be equal. Nothing changes if the device has no room for that many arguments.
  void separate_sizes(std::string& code);

  std::string fault();

  /// For the kernel, or without `restrict` for the functions that it calls.
  std::vector<std::string> declarations(bool for_kernel) const;
  std::vector<std::string> names() const;
  std::vector<argument> arguments() const;

 private:
  struct parameter {
    std::string name;
    std::string type;  // Of the elements, for a pointer.
    argument binding;
    bool writable = false;
  };

  parameter& declare(std::string_view prefix, std::string type, const argument& binding);

  const plan_draft& draft_;
  function_library& library_;
  std::vector<parameter> parameters_;
  std::vector<std::pair<std::int64_t, std::string>> sizes_;
};

}  // namespace claret::detail
