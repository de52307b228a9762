#pragma once

#include "claret/array.hpp"

// Every real type is sorted as unsigned keys in the same order, with NaN last.
namespace claret::detail {

/// How many of the low bits of a key can be set. Keys are u32 where that holds them, and else u64.
int key_bits(dtype type);

expr keys_of(const expr& a);
expr values_of(expr keys, dtype type);

/// Keys that are the same for the two zeros, and that can run the other way.
expr ranking_keys(const expr& a, bool descending);

}  // namespace claret::detail
