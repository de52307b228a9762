// One stage of butterflies, each over RADIX points that are SPAN apart. The outermost and innermost
// stages hold the points j + m * BUTTERFLIES of a line, so they can use a port in place of the
// tile, and can turn round into the next transform without leaving their registers.
#define BUTTERFLIES (CORE / RADIX)
#define BLOCKS (BUTTERFLIES / SPAN)
#define STEP (BLOCKS == 1 ? TOP_PITCH : SPAN)
#define EACH_POINT UNROLLED for (uint m = 0; m < RADIX; ++m)

// Past the first ROOT_STEP twiddles, only every ROOT_STEP-th is loaded. The others are products.
INLINE void TWIDDLE(__global const root_t* roots, point_t* v) {
  root_t w[RADIX];
  EACH_POINT {
    if (m == 0) continue;
    const uint low = m % ROOT_STEP;
    w[m] = low == 0 || low == m ? roots[(m - 1) * SPAN] : root_product(w[low], w[m - low]);
    v[m] = times(v[m], w[m]);
  }
}

INLINE void PHASE(TILE_PARAMETERS) {
#pragma unroll 1
  for (uint round = 0; round < ROUNDS(BUTTERFLIES); ++round) {
    const uint item = round * GROUP_SIZE + RANK;
    const uint line = LINE_OF(item, BUTTERFLIES), j = INDEX_OF(item, BUTTERFLIES);
    if (LINES * BUTTERFLIES % GROUP_SIZE != 0 && item >= LINES * BUTTERFLIES) break;
    if (first_line + line * WIDTH >= lines) continue;

    const uint offset = IN_MEMORY_ORDER ? j % SPAN : j / BLOCKS;
    const uint block =
        IN_MEMORY_ORDER ? natural_place((j - offset) * RADIX) : REVERSE_DIGITS(j % BLOCKS);
    __local cell_t* const cells = tile + line * LINE_PITCH + block + offset;
    const line_t at = line_in(first_line + line, INNER);
    point_t v[RADIX];
#ifdef LOAD
    EACH_POINT {
      v[m] = make_point(0, 0);
      if (m < LOADED_POINTS) v[m] = LOAD(CONTEXT, at, j + m * BUTTERFLIES, v[m]);
    }
#else
    EACH_POINT v[m] = read_cell(cells + m * STEP);
#endif

    if (TWIDDLES_BEFORE) TWIDDLE(ROOTS + STAGE_ROOTS + offset, v);
    BUTTERFLY(v);
#if defined(TURN)
    EACH_POINT v[m] = TURN(CONTEXT, at, j + m * BUTTERFLIES, v[m]);
    BUTTERFLY(v);
#elif defined(RADER_SPECTRUM)
    // Rader's cyclic correlation. Sample 0 takes no part in it: it is added to every result through
    // frequency 0, and its own result is the sum of all samples.
    const point_t sum = v[0];
    EACH_POINT v[m] = times(v[m], ROOTS[RADER_SPECTRUM + j + m * BUTTERFLIES]);
    if (j == 0) {
      const point_t x0 = read_cell(cells + SPARE);
      write_cell(cells + SPARE, make_point(x0.re + sum.re, x0.im + sum.im));
      v[0] = make_point(x0.re + v[0].re, x0.im + v[0].im);
    }
    BUTTERFLY(v);
#endif
    if (TWIDDLES_AFTER) TWIDDLE(ROOTS + STAGE_ROOTS + offset, v);

#ifdef STORE
    EACH_POINT {
      if (m < STORED_POINTS) STORE(CONTEXT, at, j + m * BUTTERFLIES, v[m]);
    }
#else
    EACH_POINT write_cell(cells + m * STEP, v[m]);
#endif
  }
}
