// The sums of PIXELS results by a block of VECTORS vectors of one group's channels, in registers.
typedef struct {
  TERMS(WIDTH) run[PIXELS][VECTORS];
  VECTOR before_run[PIXELS][VECTORS];
} sums_t;

INLINE void clear(sums_t* sums) {
  EACH(p, PIXELS) EACH(v, VECTORS) {
    sums->before_run[p][v] = (VECTOR)(NEUTRAL);
    sums->run[p][v] = START_OF_RUN(sums->before_run[p][v]);
  }
}

INLINE VECTOR sum_at(const sums_t* sums, const int p, const int v) {
  return AFTER_RUN(WIDTH, sums->before_run[p][v], sums->run[p][v]);
}

// Starts a new run after term number `k`, if this one is full.
INLINE void end_term(sums_t* sums, const index_t k) {
#if IN_HALF
  if (k % RUN_LENGTH != RUN_LENGTH - 1) return;
  EACH(p, PIXELS) EACH(v, VECTORS) {
    sums->before_run[p][v] = sum_at(sums, p, v);
    sums->run[p][v] = 0;
  }
#endif
}

typedef struct {
  index_t group;
  index_t first;            // Of the block's channels within the group.
  index_t output[VECTORS];  // Surplus channels move back over earlier ones.
} block_t;

INLINE block_t block_at(CONTEXT_PARAMETERS, const index_t group, const index_t number) {
  block_t block;
  block.group = group;
  block.first = number * (VECTORS * WIDTH);
  EACH(v, VECTORS)
  block.output[v] = group * outputs + min(block.first + v * WIDTH, outputs - WIDTH);
  return block;
}

#define WEIGHTS(k, block, v) AS_TERMS(WIDTH, load_weights(k, (block)->output[v]))

// `results` is a copy, since a rolled loop over the sums themselves would keep them out of
// registers.
INLINE void store_block(CONTEXT_PARAMETERS, VECTOR results[PIXELS][VECTORS], const block_t* block,
                        const index_t first_pixel, const index_t end) {
  STORE_LOOP for (int p = 0; p < PIXELS; ++p) {
    if (first_pixel + p >= end) break;
    EACH(v, VECTORS) {
      const index_t channel = block->first + v * WIDTH;
      if (channel + WIDTH <= outputs) {
        store_vector(first_pixel + p, block->group * outputs + channel, results[p][v]);
        continue;
      }
#if RAGGED
      ROLLED for (index_t c = channel; c < outputs; ++c) {
        const REAL sum = ((REAL*)&results[p][v])[c - (outputs - WIDTH)];
        store_one(first_pixel + p, block->group * outputs + c, sum);
      }
#endif
    }
  }
}
