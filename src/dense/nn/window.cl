// Windows that slide over a tensor and read it in place, on CPUs and GPUs alike.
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
      const term1 x = load_input(taps[p].pixel, block->group * INPUTS + c);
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

// The blocks from `from` up to `to`, of one group and one tile of pixels.
INLINE void run_blocks(CONTEXT_PARAMETERS, const index_t tile, const index_t group,
                       const index_t from, const index_t to) {
  const windows_t windows = windows_from(CONTEXT, tile * PIXELS);
  ROLLED for (index_t number = from; number < to; ++number) {
    const block_t block = block_at(CONTEXT, group, number);
    sums_t sums;
    clear(&sums);
    // A GPU would only diverge over a path for the interior.
    if (!IS_PADDED || (!ON_GPU && windows.are_interior)) {
      TAP_LOOP for (uint k = 0; k < TAPS; ++k) add_tap(CONTEXT, &windows, k, false, &sums, &block);
    } else {
      TAP_LOOP for (uint k = 0; k < TAPS; ++k) add_tap(CONTEXT, &windows, k, true, &sums, &block);
    }
    VECTOR results[PIXELS][VECTORS];
    EACH(p, PIXELS)
    EACH(v, VECTORS) results[p][v] = FINISHED(sum_at(&sums, p, v), windows.corner[p]);
    store_block(CONTEXT, results, &block, tile * PIXELS, pixels);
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
