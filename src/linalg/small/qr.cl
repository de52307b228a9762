KERNEL small_qr(BLOCK(source), const int batches, FLAWS, BLOCK(q), BLOCK(r)) {
  MATRIX(a) ALIGNED;
  TALLY;
  SPACE reflector reflectors[ROOM];
  SPACE T_real divisors[ROOM];
  EACH_MATRIX {
    const int m = ROWS_OF(source), n = COLUMNS_OF(source), count = min(m, n);
    FILL(a, m, n, READ(source, i, c));
    normalise_columns(a, tally, divisors, m, n, batch, first_flaws);
    triangularise(a, reflectors, tally, m, count, n);
    STORE(r, min(r.rows, m), n, UPPER(a, i, c) * divisors[c]);
    MEET();
    expand_reflectors(a, reflectors, tally, m, count, q.columns, 0);
    STORE(q, m, min(q.columns, m), a[c][i]);
  }
}
