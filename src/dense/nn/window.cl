// Windows that slide over a tensor, on CPUs and GPUs alike. An item is PIXELS neighbouring results
// by VECTORS vectors of one group's channels, and its sums stay in registers.
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define EACH(index, count) UNROLLED for (int index = 0; index < (count); ++index)

typedef struct {
  index_t group;
  index_t channel[VECTORS];
  index_t corner[PIXELS][RANK];  // Where each window starts, which may be outside the tensor.
  index_t origin[PIXELS];        // The same as the number of a pixel.
  bool is_interior;              // Whether no window touches the padding.
} item_t;

// Surplus pixels repeat the last one, and surplus channels move back over earlier ones.
INLINE item_t item_at(CONTEXT_PARAMETERS, const index_t first_pixel, const index_t group,
                      const index_t first_channel) {
  const index_t input[] = INPUT, output[] = OUTPUT, before[] = BEFORE;
  const index_t window[] = WINDOW, strides[] = STRIDES, dilations[] = DILATIONS;
  item_t item;
  item.group = group;
  item.is_interior = true;
  EACH(v, VECTORS) {
    item.channel[v] = group * outputs + min(first_channel + v * WIDTH, outputs - WIDTH);
  }
  index_t place[RANK];
  index_t sample = first_pixel;
  UNROLLED for (int axis = RANK - 1; axis >= 0; --axis) {
    place[axis] = sample % output[axis];
    sample /= output[axis];
  }
  EACH(p, PIXELS) {
    item.origin[p] = sample;
    EACH(axis, RANK) {
      const index_t corner = place[axis] * strides[axis] - before[axis];
      item.corner[p][axis] = corner;
      item.origin[p] = item.origin[p] * input[axis] + corner;
      item.is_interior &= corner >= 0 & corner + (window[axis] - 1) * dilations[axis] < input[axis];
    }
    bool carries = first_pixel + p + 1 < pixels;
    UNROLLED for (int axis = RANK - 1; axis >= 0; --axis) {
      place[axis] += carries;
      carries = place[axis] == output[axis];
      if (carries) place[axis] = 0;
    }
    sample += carries;
  }
  return item;
}

INLINE void add_tap(CONTEXT_PARAMETERS, VECTOR sums[PIXELS][VECTORS], const item_t* item,
                    const uint tap, const bool meets_padding) {
  const index_t input[] = INPUT, window[] = WINDOW, dilations[] = DILATIONS;
  index_t source[PIXELS];
  bool inside[PIXELS];
  EACH(p, PIXELS) {
    index_t distance = 0;
    uint later_taps = TAPS;
    inside[p] = true;
    EACH(axis, RANK) {
      later_taps /= (uint)window[axis];
      const index_t step = (index_t)(tap / later_taps % (uint)window[axis]) * dilations[axis];
      const index_t place = item->corner[p][axis] + step;
      if (meets_padding) inside[p] &= place >= 0 & place < input[axis];
      distance = distance * input[axis] + step;
    }
    source[p] = inside[p] ? item->origin[p] + distance : 0;
  }
#if MIXES
  CHANNEL_LOOP for (index_t c = 0; c < INPUTS; ++c) {
    VECTOR weights[VECTORS];
    EACH(v, VECTORS) weights[v] = load_weights((index_t)tap * INPUTS + c, item->channel[v]);
    EACH(p, PIXELS) {
      const REAL x = load_input(source[p], item->group * INPUTS + c);
      EACH(v, VECTORS) sums[p][v] += (inside[p] ? x : (REAL)0) * weights[v];
    }
  }
#else
  EACH(v, VECTORS) {
    EACH(p, PIXELS) {
      const VECTOR loaded = load_input(source[p], item->channel[v]);
      const VECTOR x = inside[p] ? loaded : (VECTOR)(NEUTRAL);
      sums[p][v] = COMBINE(sums[p][v], x, load_weights((index_t)tap, item->channel[v]));
    }
  }
#endif
}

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

INLINE void run_item(CONTEXT_PARAMETERS, const index_t number) {
  const index_t all_blocks = groups * blocks;
  const index_t tiles = (pixels + PIXELS - 1) / PIXELS;
  const index_t block = CHANNELS_FASTEST ? number % all_blocks : number / tiles;
  const index_t first_pixel = (CHANNELS_FASTEST ? number / all_blocks : number % tiles) * PIXELS;
  const index_t group = HAS_GROUPS ? block / blocks : 0;
  const index_t first_channel = (block - group * blocks) * (VECTORS * WIDTH);
  const item_t item = item_at(CONTEXT, first_pixel, group, first_channel);

  VECTOR sums[PIXELS][VECTORS];
  EACH(p, PIXELS) EACH(v, VECTORS) sums[p][v] = (VECTOR)(NEUTRAL);
  if (!IS_PADDED || (GROUP_SIZE == 1 && item.is_interior)) {
    TAP_LOOP for (uint tap = 0; tap < TAPS; ++tap) add_tap(CONTEXT, sums, &item, tap, false);
  } else {
    TAP_LOOP for (uint tap = 0; tap < TAPS; ++tap) add_tap(CONTEXT, sums, &item, tap, true);
  }

  // A copy, since a rolled loop over the sums themselves would keep them out of registers.
  VECTOR results[PIXELS * VECTORS];
  EACH(p, PIXELS) EACH(v, VECTORS) results[p * VECTORS + v] = FINISHED(sums[p][v], item.corner[p]);
  STORE_LOOP for (uint k = 0; k < PIXELS * VECTORS; ++k) {
    const index_t pixel = first_pixel + (index_t)(k / VECTORS);
    const index_t channel = first_channel + (index_t)(k % VECTORS) * WIDTH;
    if (pixel >= pixels) break;
    if (channel + WIDTH <= outputs) {
      store_vector(pixel, group * outputs + channel, results[k]);
      continue;
    }
#if RAGGED
    ROLLED for (index_t c = channel; c < outputs; ++c) {
      store_one(pixel, group * outputs + c, ((REAL*)&results[k])[c - (outputs - WIDTH)]);
    }
#endif
  }
}

KERNEL {
  BEGIN();
#if GROUP_SIZE == 1
  const index_t end = min((index_t)(get_group_id(0) + 1) * share, tasks);
  ROLLED for (index_t task = get_group_id(0) * share; task < end; ++task) run_item(CONTEXT, task);
#else
  if (get_global_id(0) < tasks) run_item(CONTEXT, get_global_id(0));
#endif
}
