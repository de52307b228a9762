// CSR times a dense matrix: WIDTH columns of the product, over every `step`th entry of a row.
INLINE value_t row_product(CONTEXT_PARAMETERS, const index_t start, const index_t end,
                           const index_t step, const index_t column) {
  value_t sum = ZERO;
#pragma unroll 4
  for (index_t entry = start; entry < end; entry += step) {
    sum = add(sum, multiply(load_value(entry), load_x(load_index(entry), column)));
  }
  return sum;
}
