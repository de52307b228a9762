// A work-group reduces HEIGHT rows of a least-squares problem to as many as it has unknowns. The
// result has the matrix and `b` side by side.
KERNEL shorten(BLOCK(source), FLAWS, BLOCK(b), BLOCK(shorter)) {
  MATRIX(a) ALIGNED;
  TALLY;
  SPACE reflector reflectors[ROOM];
  SPACE T_real divisors[ROOM];
  const int n = source.columns, pieces = shorter.rows / n;
  EACH_PIECE(pieces) {
    const int top = PART(pieces) * HEIGHT, given = min(HEIGHT, source.rows - top),
              m = max(given, n);
    FILL(a, m, shorter.columns,
         i >= given ? ZERO
         : c < n    ? READ(source, top + i, c)
                    : READ(b, top + i, c - n));
    normalise_columns(a, tally, divisors, m, shorter.columns, batch, first_flaws);
    triangularise(a, reflectors, tally, m, n, shorter.columns);
    OWN_COLUMNS(i, 0, n)
    OWN_ROWS(c, 0, shorter.columns)
    AT(shorter, PART(pieces) * n + i, c) = UPPER(a, i, c) * divisors[c];
  }
}
