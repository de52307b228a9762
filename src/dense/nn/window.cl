// Windows that slide over a tensor, on CPUs and GPUs alike. The sums of PIXELS results by a block
// of VECTORS vectors of one group's channels stay in registers.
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
  index_t first_input;
  index_t output[VECTORS];  // Surplus channels move back over earlier ones.
} block_t;

#define WEIGHTS(k, block, v) AS_TERMS(WIDTH, load_weights(k, (block)->output[v]))

INLINE void add_tap(CONTEXT_PARAMETERS, const windows_t* windows, const uint number,
                    const bool meets_padding, sums_t* sums, const block_t* block) {
  tap_t taps[PIXELS];
  EACH(p, PIXELS) taps[p] = tap_at(CONTEXT, windows, p, number, meets_padding);
#if MIXES
  CHANNEL_LOOP for (index_t c = 0; c < INPUTS; ++c) {
    const index_t k = (index_t)number * INPUTS + c;
    TERMS(WIDTH) weights[VECTORS];
    EACH(v, VECTORS) weights[v] = WEIGHTS(k, block, v);
    EACH(p, PIXELS) {
      const term1 x = load_input(taps[p].pixel, block->first_input + c);
      EACH(v, VECTORS) sums->run[p][v] += (taps[p].is_inside ? x : (term1)0) * weights[v];
    }
    end_term(sums, k);
  }
#else
  EACH(v, VECTORS) {
    EACH(p, PIXELS) {
      const VECTOR loaded = load_input(taps[p].pixel, block->output[v]);
      const TERMS(WIDTH) x = AS_TERMS(WIDTH, taps[p].is_inside ? loaded : (VECTOR)(NEUTRAL));
      sums->run[p][v] = COMBINE(sums->run[p][v], x, WEIGHTS((index_t)number, block, v));
    }
  }
  end_term(sums, number);
#endif
}

// A CPU copies the windows' elements side by side first. All blocks share that work, and the inner
// loop is left with nothing but multiplications.
#if PATCH_SIZE > 0
typedef term1 patches_t[PIXELS][PATCH_SIZE];

INLINE void copy_tap(CONTEXT_PARAMETERS, const windows_t* windows, const uint number,
                     const bool meets_padding, patches_t patches, const index_t first_input) {
  EACH(p, PIXELS) {
    const tap_t tap = tap_at(CONTEXT, windows, p, number, meets_padding);
    COPY_LOOP for (index_t c = 0; c < INPUTS; c += COPY_WIDTH) {
      typedef TERMS(COPY_WIDTH) copy_t;
      const copy_t values = AS_TERMS(COPY_WIDTH, load_channels(tap.pixel, first_input + c));
      *(copy_t*)&patches[p][(index_t)number * INPUTS + c] = tap.is_inside ? values : (copy_t)0;
    }
  }
}

INLINE void add_patches(CONTEXT_PARAMETERS, patches_t patches, sums_t* sums, const block_t* block) {
  ROLLED for (index_t k = 0; k < TAPS * INPUTS; ++k) {
    TERMS(WIDTH) weights[VECTORS];
    EACH(v, VECTORS) weights[v] = WEIGHTS(k, block, v);
    EACH(p, PIXELS) EACH(v, VECTORS) sums->run[p][v] += patches[p][k] * weights[v];
    end_term(sums, k);
  }
}
#endif

#if AVERAGES
// The taps of a window that lie within the bounds.
INLINE REAL divisor(CONTEXT_PARAMETERS, const index_t* corner) {
  const index_t low[] = COUNTED_FROM, high[] = COUNTED_TO, window[] = WINDOW,
                dilations[] = DILATIONS;
  index_t count = 1;
  EACH(axis, RANK) {
    const index_t step = dilations[axis];
    const index_t skipped = (max(low[axis] - corner[axis], (index_t)0) + step - 1) / step;
    count *= min((high[axis] - corner[axis] + step - 1) / step, window[axis]) - skipped;
  }
  return (REAL)count;
}
#define FINISHED(sum, corner) ((sum) / divisor(CONTEXT, corner))
#else
#define FINISHED(sum, corner) (sum)
#endif

INLINE void store_block(CONTEXT_PARAMETERS, const windows_t* windows, const sums_t* sums,
                        const index_t first_pixel, const index_t group, const index_t first) {
  // A copy, since a rolled loop over the sums themselves would keep them out of registers.
  VECTOR results[PIXELS][VECTORS];
  EACH(p, PIXELS) EACH(v, VECTORS) results[p][v] = FINISHED(sum_at(sums, p, v), windows->corner[p]);
  STORE_LOOP for (int p = 0; p < PIXELS; ++p) {
    if (first_pixel + p >= pixels) break;
    EACH(v, VECTORS) {
      const index_t channel = first + v * WIDTH;
      if (channel + WIDTH <= outputs) {
        store_vector(first_pixel + p, group * outputs + channel, results[p][v]);
        continue;
      }
#if RAGGED
      ROLLED for (index_t c = channel; c < outputs; ++c) {
        const REAL sum = ((REAL*)&results[p][v])[c - (outputs - WIDTH)];
        store_one(first_pixel + p, group * outputs + c, sum);
      }
#endif
    }
  }
}

// The blocks from `from` up to `to`, of one group and one tile of pixels.
INLINE void run_blocks(CONTEXT_PARAMETERS, const index_t tile, const index_t group,
                       const index_t from, const index_t to) {
  const windows_t windows = windows_from(CONTEXT, tile * PIXELS);
  block_t block;
  block.first_input = group * INPUTS;
#if PATCH_SIZE > 0
  patches_t patches __attribute__((aligned(64)));  // Clang would ignore this on the typedef.
  FOR_EACH_TAP(copy_tap, &windows, patches, block.first_input)
#endif
  ROLLED for (index_t number = from; number < to; ++number) {
    const index_t first = number * (VECTORS * WIDTH);
    EACH(v, VECTORS) block.output[v] = group * outputs + min(first + v * WIDTH, outputs - WIDTH);
    sums_t sums;
    clear(&sums);
#if PATCH_SIZE > 0
    add_patches(CONTEXT, patches, &sums, &block);
#else
    FOR_EACH_TAP(add_tap, &windows, &sums, &block)
#endif
    store_block(CONTEXT, &windows, &sums, tile * PIXELS, group, first);
  }
}

KERNEL {
  BEGIN();
#if ON_GPU
  // Neighbouring work-items write neighbouring results.
  const index_t item = get_global_id(0);
  const index_t across = groups * blocks;
  if (item >= tiles * across) return;
  const index_t column = CHANNELS_LAST ? item % across : item / tiles;
  const index_t group = HAS_GROUPS ? column / blocks : 0;
  const index_t block = column - group * blocks;
  run_blocks(CONTEXT, CHANNELS_LAST ? item / across : item % tiles, group, block, block + 1);
#else
  const index_t end = min((index_t)(get_group_id(0) + 1) * share, tasks);
  ROLLED for (index_t task = get_group_id(0) * share; task < end; ++task) {
    run_blocks(CONTEXT, HAS_GROUPS ? task / groups : task, HAS_GROUPS ? task % groups : 0, 0,
               blocks);
  }
#endif
}
