// Turns the spectrum of real samples that were paired into LENGTH points into their own spectrum,
// which has LENGTH + 1 points. On conjugates the same formula leads back. As a stage can, it may
// use a port in place of the tile, or turn round into the next transform.
#define PAIRS (LENGTH / 2 + 1)

INLINE void PHASE(TILE_PARAMETERS) {
  const uint last_line = LAST_LINE;
  EACH_BATCH(PAIRS) {
#ifdef LOAD
    point_t low[BATCH(PAIRS)], high[BATCH(PAIRS)];
    EACH_IN_BATCH(PAIRS) {
      const uint item = min(BATCH_ITEM(PAIRS), (uint)(LINES * PAIRS - 1));
      const uint line = min(LINE_OF(item, PAIRS), last_line), k = INDEX_OF(item, PAIRS);
      const line_t at = line_in(first_line + line, INNER);
      low[slot] = LOAD(CONTEXT, at, k, make_point(0, 0));
      high[slot] = LOAD(CONTEXT, at, LENGTH - k, make_point(0, 0));
    }
#endif
    EACH_IN_BATCH(PAIRS) {
      const uint item = BATCH_ITEM(PAIRS);
      const uint line = LINE_OF(item, PAIRS), k = INDEX_OF(item, PAIRS);
      if (item >= LINES * PAIRS || line > last_line) continue;
      const line_t at = line_in(first_line + line, INNER);
      __local cell_t* const cells = tile + line * LINE_PITCH;
      const root_t root = ROOTS[FOLD_ROOTS + k];
#ifdef LOAD
      point_t a = low[slot], b = high[slot];
#else
      point_t a = read_cell(cells + PLACE(k));
      point_t b = read_cell(cells + PLACE(k == 0 && !IS_INVERSE ? 0 : LENGTH - k));
#endif
      fold_pair(&a, &b, root, IS_INVERSE, k);
#ifdef TURN
      a = TURN(CONTEXT, at, k, a);
      b = 2 * k == LENGTH ? a : TURN(CONTEXT, at, LENGTH - k, b);
      fold_pair(&a, &b, root, true, k);
#endif
#ifdef STORE
      STORE(CONTEXT, at, k, a);
      if (2 * k != LENGTH) STORE(CONTEXT, at, LENGTH - k, b);
#else
      write_cell(cells + PLACE(k), a);
      write_cell(cells + PLACE(LENGTH - k), b);
#endif
    }
  }
}
