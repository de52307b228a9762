#pragma once

#include "codegen/stage.hpp"

namespace claret::detail::fourier {

/// Writes the one launch for the chain of passes in `out`.
void emit_chain(stage& out);

}  // namespace claret::detail::fourier
