// A convolution that mixes channels, on a CPU. A task is `stretch` neighbouring results along the
// last axis. It copies the strip of input under their windows, padding included, so that the inner
// loop is left with multiplications at fixed offsets.
//
// A strip has the axes (line of the window, cell of channels, place along the line).
#define LAST (RANK - 1)
#define LINES (TAPS / LINE_TAPS)

typedef TERMS(CELL_WIDTH) cell_t;

INLINE void copy_strip(CONTEXT_PARAMETERS, cell_t* strip, const index_t first_pixel,
                       const index_t group) {
  const index_t input[] = INPUT;
  // The first window, moved to the start of its lines.
  windows_t windows = windows_from(CONTEXT, first_pixel);
  const index_t left = windows.corner[0][LAST];
  windows.corner[0][LAST] -= left;
  windows.origin[0] -= left;

  const index_t first = clamp(-left, (index_t)0, places);
  ROLLED for (uint line = 0; line < LINES; ++line) {
    const tap_t start = tap_at(CONTEXT, &windows, 0, line * LINE_TAPS, true);
    const index_t last = start.is_inside ? clamp(input[LAST] - left, first, places) : first;
    ROLLED for (index_t c = 0; c < INPUTS; c += CELL_WIDTH, strip += places) {
      ROLLED for (index_t place = 0; place < places; ++place) {
        cell_t cell = 0;
        if (place >= first && place < last) {
          cell = AS_TERMS(CELL_WIDTH, load_cell(start.pixel + left + place, group * INPUTS + c));
        }
        strip[place] = cell;
      }
    }
  }
}

// `strip` is at the place of the first of the PIXELS windows.
INLINE void add_strip(CONTEXT_PARAMETERS, const cell_t* strip, sums_t* sums, const block_t* block) {
  const index_t dilations[] = DILATIONS;
  index_t term = 0;
  ROLLED for (index_t line = 0; line < LINES; ++line) {
    ROLLED for (index_t c = 0; c < INPUTS; c += CELL_WIDTH, strip += places) {
      LINE_LOOP for (index_t tap = 0; tap < LINE_TAPS; ++tap) {
        const term1* const x = (const term1*)(strip + tap * dilations[LAST]);
        const index_t k = (line * LINE_TAPS + tap) * INPUTS + c;
        _Pragma("unroll 2") for (int lane = 0; lane < CELL_WIDTH; ++lane) {
          TERMS(WIDTH) weights[VECTORS];
          EACH(v, VECTORS) weights[v] = WEIGHTS(k + lane, block, v);
          EACH(p, PIXELS) EACH(v, VECTORS) {
            sums->run[p][v] += x[p * STRIDE * CELL_WIDTH + lane] * weights[v];
          }
          end_term(sums, term++);
        }
      }
    }
  }
}

INLINE void run_task(CONTEXT_PARAMETERS, const index_t number, const index_t group) {
  const index_t output[] = OUTPUT;
  const index_t from = number % stretches * stretch;
  const index_t count = min(stretch, output[LAST] - from);
  const index_t first_pixel = number / stretches * output[LAST] + from;
  cell_t strip[STRIP_SIZE / CELL_WIDTH];
  copy_strip(CONTEXT, strip, first_pixel, group);
  ROLLED for (index_t column = 0; column < blocks; ++column) {
    const block_t block = block_at(CONTEXT, group, column);
    ROLLED for (index_t done = 0; done < count; done += PIXELS) {
      sums_t sums;
      clear(&sums);
      add_strip(CONTEXT, strip + done * STRIDE, &sums, &block);
      VECTOR results[PIXELS][VECTORS];
      EACH(p, PIXELS) EACH(v, VECTORS) results[p][v] = sum_at(&sums, p, v);
      store_block(CONTEXT, results, &block, first_pixel + done, first_pixel + count);
    }
  }
}

KERNEL {
  BEGIN();
  const index_t end = min((index_t)(get_group_id(0) + 1) * share, tasks);
  ROLLED for (index_t task = get_group_id(0) * share; task < end; ++task) {
    run_task(CONTEXT, HAS_GROUPS ? task / groups : task, HAS_GROUPS ? task % groups : 0);
  }
}
