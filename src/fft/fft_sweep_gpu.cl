// Takes every sample of the tile through a port.
INLINE void PHASE(TILE_PARAMETERS) {
  const uint last_line = LAST_LINE;
  EACH_BATCH(SAMPLES) {
    point_t v[BATCH(SAMPLES)];
    EACH_IN_BATCH(SAMPLES) {
      const uint item = min(BATCH_ITEM(SAMPLES), (uint)(LINES * SAMPLES - 1));
      const uint line = min(LINE_OF(item, SAMPLES), last_line), i = INDEX_OF(item, SAMPLES);
      if (IS_FIRST) v[slot] = PORT(CONTEXT, line_in(first_line + line, INNER), i, make_point(0, 0));
      if (IS_LAST) v[slot] = GET(CONTEXT, tile + line * LINE_PITCH, i);
    }
    EACH_IN_BATCH(SAMPLES) {
      const uint item = BATCH_ITEM(SAMPLES);
      const uint line = LINE_OF(item, SAMPLES), i = INDEX_OF(item, SAMPLES);
      if (item >= LINES * SAMPLES || line > last_line) continue;
      __local cell_t* const cells = tile + line * LINE_PITCH;
      const line_t at = line_in(first_line + line, INNER);
      if (!IS_FIRST) v[slot] = PORT(CONTEXT, at, i, IS_LAST ? v[slot] : GET(CONTEXT, cells, i));
      if (!IS_LAST) PUT(CONTEXT, cells, i, v[slot]);
    }
  }
}
