// A work-item for each matrix.
KERNEL determinants(BLOCK(factors), BLOCK_OF(int, pivots), DETERMINANTS) {
  const long batch = BATCH(1);
  product p = {ONE, 0};
  for (int j = 0; j < factors.rows; ++j)
    include_pivot(&p, AT(factors, j, j), AT(pivots, j, 0) != j);
  WRITE_DETERMINANT(p);
}
