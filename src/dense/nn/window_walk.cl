// Where the windows of PIXELS neighbouring results lie in the input.
#define EACH(index, count) UNROLLED for (int index = 0; index < (count); ++index)

typedef struct {
  index_t corner[PIXELS][RANK];  // Where each starts, which may be outside the tensor.
  index_t origin[PIXELS];        // The same as the number of a pixel.
  bool are_interior;             // Whether none touches the padding.
} windows_t;

// Past the last result, the last window repeats.
INLINE windows_t windows_from(CONTEXT_PARAMETERS, const index_t first_pixel) {
  const index_t input[] = INPUT, output[] = OUTPUT, before[] = BEFORE;
  const index_t window[] = WINDOW, strides[] = STRIDES, dilations[] = DILATIONS;
  index_t place[RANK];
  index_t sample = first_pixel;
  UNROLLED for (int axis = RANK - 1; axis >= 0; --axis) {
    place[axis] = sample % output[axis];
    sample /= output[axis];
  }
  windows_t all;
  all.are_interior = true;
  EACH(p, PIXELS) {
    all.origin[p] = sample;
    EACH(axis, RANK) {
      const index_t corner = place[axis] * strides[axis] - before[axis];
      all.corner[p][axis] = corner;
      all.origin[p] = all.origin[p] * input[axis] + corner;
      all.are_interior &= corner >= 0 & corner + (window[axis] - 1) * dilations[axis] < input[axis];
    }
    bool carries = first_pixel + p + 1 < pixels;
    UNROLLED for (int axis = RANK - 1; axis >= 0; --axis) {
      place[axis] += carries;
      carries = place[axis] == output[axis];
      if (carries) place[axis] = 0;
    }
    sample += carries;
  }
  return all;
}

typedef struct {
  index_t pixel;  // One that exists, even for a tap in the padding.
  bool is_inside;
} tap_t;

INLINE tap_t tap_at(CONTEXT_PARAMETERS, const windows_t* windows, const int p, const uint number,
                    const bool meets_padding) {
  const index_t input[] = INPUT, window[] = WINDOW, dilations[] = DILATIONS;
  index_t distance = 0;
  uint later_taps = TAPS;
  tap_t tap = {0, true};
  EACH(axis, RANK) {
    later_taps /= (uint)window[axis];
    const index_t step = (index_t)(number / later_taps % (uint)window[axis]) * dilations[axis];
    const index_t place = windows->corner[p][axis] + step;
    if (meets_padding) tap.is_inside &= place >= 0 & place < input[axis];
    distance = distance * input[axis] + step;
  }
  if (tap.is_inside) tap.pixel = windows->origin[p] + distance;
  return tap;
}

#if AVERAGES
// The taps of a window that lie within the bounds.
INLINE REAL divisor(CONTEXT_PARAMETERS, const index_t* corner) {
  if (!IS_PADDED) return TAPS;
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
