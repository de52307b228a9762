// The units take f64 from registers only, so each warp loads its own blocks of a stage.

// A box has rows of 16 numbers, in which the engine permutes the pairs by the row's number. So the
// place of an exclusive or of lines or terms is the exclusive or of their places.
INLINE uint place_in_box(const bool along_depth, const uint line, const uint k) {
  const uint major = along_depth ? line : k;
  const uint minor = along_depth ? k : line;
  return PART_BYTES * (16 * major + (minor ^ major % 8 * 2));
}

// A lane's first number of the warp's lines. Any order of the terms will do if both operands share
// it, and with this one no load has a bank conflict in either orientation.
INLINE uint start_in(const uint tile, const bool along_depth, const uint first_line) {
  const uint k = WARP_LANE % 2 * 3 + WARP_LANE / 2 % 2 * 12;
  return tile + first_line * TILE_DEPTH * PART_BYTES + place_in_box(along_depth, WARP_LANE / 4, k);
}

INLINE double term_at(const uint start, const bool along_depth, const uint line, const uint k) {
  const uint across = along_depth ? 0 : line % 16;
  const uint address = start ^ place_in_box(along_depth, across, k);
  return ((__local const double*)(size_t)address)[(line - across) * TILE_DEPTH];
}

// The lanes start at the terms 0, 3, 12 and 15, so the steps 0, 1, 4 and 5 reach all sixteen.
INLINE block_t block_at(const uint start, const bool along_depth, const uint line, const uint k) {
#define TERM_AT(lines, terms) term_at(start, along_depth, line + lines, k / 2 + terms)
  return (block_t)(TERM_AT(0, 0), TERM_AT(8, 0), TERM_AT(0, 1), TERM_AT(8, 1));
}

INLINE cursor_t sum_task(double* sums, __local ring_t* ring, cursor_t at, const task_t task) {
  ROLLED for (index_t first = task.first; first < task.last; first += TILE_DEPTH, at = next(at)) {
    const uint a = start_in(IN_RING(stages, at), A_ALONG_DEPTH, WARP_TOP);
    const uint b = start_in(IN_RING(stages, at) + A_BYTES, B_ALONG_DEPTH, WARP_LEFT);
    wait_at(IN_RING(filled, at), at.lap);
    UNROLLED for (uint k = 0; k < TILE_DEPTH; k += BLOCK_DEPTH) {
      block_t left[ITEM_ROWS / 16];
      UNROLLED for (uint i = 0; i < ITEM_ROWS; i += 16) {
        left[i / 16] = block_at(a, A_ALONG_DEPTH, i, k);
      }
      UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j += 8) {
        const block_t right = block_at(b, B_ALONG_DEPTH, j / 16 * 16, k);
        UNROLLED for (uint i = 0; i < ITEM_ROWS / 16; ++i) {
          double4* const block = (double4*)sums + (i * ITEM_COLUMNS + j) / 8;
          *block = multiply_add(left[i], right, j % 16, *block);
        }
      }
    }
    finish_before_engine();
    arrive(IN_RING(emptied, at));
  }
  return at;
}
