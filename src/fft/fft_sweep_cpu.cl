// Takes every sample of the tile through a port: by VECTOR_PORT where all its lanes exist, and else
// one at a time by PORT.
INLINE void BY_LANES(CONTEXT_PARAMETERS, __local cell_t* line, const index_t number, const uint i) {
  split_point_t z = {IS_FIRST || i >= COUNT ? make_point(0, 0) : GET(CONTEXT, line, i)};
  const uint lanes = i < COUNT ? min(lines - number, (index_t)WIDTH) : 0;
#pragma unroll 1
  for (uint lane = 0; lane < lanes; ++lane) {
    const scalar_point_t given = {z.lane.re[lane], z.lane.im[lane]};
    const scalar_point_t taken = PORT(CONTEXT, line_in(number + lane, INNER), i, given);
    z.lane.re[lane] = taken.re;
    z.lane.im[lane] = taken.im;
  }
  if (!IS_LAST) PUT(CONTEXT, line, i, z.point);
}

#if ACROSS
INLINE void PHASE(TILE_PARAMETERS) {
  const uint vectors = min((lines - first_line + WIDTH - 1) / WIDTH, (index_t)LINES);
  line_t at[LINES];
  // Not just up to `vectors`: with one line, Intel's compiler then fills in the next one's place.
  for (uint k = 0; k < LINES; ++k) at[k] = line_in(first_line + k * WIDTH, INNER);
  for (uint i = 0; i < (IS_LAST ? COUNT : SAMPLES); ++i) {
#pragma unroll 1
    for (uint k = 0; k < vectors; ++k) {
      __local cell_t* const line = tile + k * LINE_PITCH;
      const bool whole = INNER == 1 ? at[k].outer + WIDTH <= lines : at[k].inner + WIDTH <= INNER;
      if (whole && i < COUNT) {
        point_t z = IS_FIRST ? make_point(0, 0) : GET(CONTEXT, line, i);
        z = VECTOR_PORT(CONTEXT, at[k], i, z);
        if (!IS_LAST) PUT(CONTEXT, line, i, z);
      } else {
        BY_LANES(CONTEXT, line, first_line + k * WIDTH, i);
      }
    }
  }
}
#else
// Squares of WIDTH lines by WIDTH real numbers are transposed on their way in or out, which also
// sorts real from imaginary parts.
INLINE void PHASE(TILE_PARAMETERS) {
#pragma unroll 1
  for (uint k = 0; k < LINES && first_line + k * WIDTH < lines; ++k) {
    __local cell_t* const line = tile + k * LINE_PITCH;
    const index_t number = first_line + k * WIDTH;
    line_t at[WIDTH];
    EACH_LANE at[lane] = line_in(number + lane, INNER);
    uint i = 0;
#pragma unroll 1
    for (; number + WIDTH <= lines && i + VECTOR_WIDTH <= COUNT; i += VECTOR_WIDTH) {
      lanes_t square[WIDTH];
#if IS_FIRST
      EACH_LANE {
        const VECTOR z = VECTOR_PORT(CONTEXT, at[lane], i, (VECTOR){0});
#if IS_REAL
        square[lane] = z.re;
#else
        square[lane].even = z.re;
        square[lane].odd = z.im;
#endif
      }
      transpose_square(square);
#pragma unroll
      for (uint m = 0; m < VECTOR_WIDTH; ++m) {
        PUT(CONTEXT, line, i + m,
            make_point(square[IS_REAL ? m : 2 * m], square[2 * m % WIDTH + 1]));
      }
#else
      EACH_LANE {
        const point_t z = GET(CONTEXT, line, i + (IS_REAL ? lane : lane / 2));
        square[lane] = IS_REAL || lane % 2 == 0 ? z.re : z.im;
      }
      transpose_square(square);
#if IS_REAL
      EACH_LANE VECTOR_PORT(CONTEXT, at[lane], i, make_point(square[lane], 0));
#else
      EACH_LANE VECTOR_PORT(CONTEXT, at[lane], i, (VECTOR){square[lane].even, square[lane].odd});
#endif
#endif
    }
#pragma unroll 1
    for (; i < (IS_LAST ? COUNT : SAMPLES); ++i) BY_LANES(CONTEXT, line, number, i);
  }
}
#endif
