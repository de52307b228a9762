#include "dense/terms.hpp"

#include <fmt/core.h>

#include "dense/half_terms.cl.hpp"
#include "dense/terms.cl.hpp"

namespace claret::detail {

bool computes_in_half(f16_arithmetic wanted, dtype type, const device_info& device) {
  return wanted == f16_arithmetic::native && type == dtype::f16 &&
         device.has_extension("cl_khr_fp16");
}

void include_terms(function_library& library, dtype sum, bool in_half) {
  const std::string choice =
      in_half ? fmt::format("#define RUN_LENGTH {}\n{}", half_run_length, half_terms_cl)
              : fmt::format("#define TERM {}\n", library.type(sum));
  library.include("terms", fmt::format("{}{}", choice, terms_cl));
}

}  // namespace claret::detail
