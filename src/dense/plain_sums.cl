// The definition of the product, for STORE_WIDTH adjacent results.
INLINE REALS(STORE_WIDTH)
    plain_sums(CONTEXT_PARAMETERS, const index_t batch, const index_t row, const index_t column,
               const index_t first, const index_t last) {
  REALS(STORE_WIDTH) sums = 0;
  PLAIN_LOOP for (index_t k = first; k < last; ++k) {
    sums += one_of_A(batch, row, k) * run_of_B(batch, column, k);
  }
  return sums;
}
