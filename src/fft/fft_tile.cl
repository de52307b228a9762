// A work-group transforms LINES lines in a tile of local memory, in place. On a CPU the group is
// one thread, and each "line" of the tile is WIDTH lines in the lanes of vectors.
//
// A line is in one of two orders. Stages by decimation in frequency take it from the natural order
// to the digit-reversed one, and stages by decimation in time take it back, so nothing is sorted.
// In both, the blocks that the outermost stage makes lie TOP_PITCH apart, in different banks.
#define TILE_PARAMETERS CONTEXT_PARAMETERS, __local cell_t *tile, const index_t first_line
#define LAST_LINE (min((lines - first_line - 1) / WIDTH, (index_t)LINES - 1))

// A phase has `count` items for each line, which the work-items share in rounds. Neighbours take
// neighbouring lines if the phase runs ACROSS them.
#define RANK (GROUP_SIZE == 1 ? 0u : (uint)get_local_id(0))
#define ROUNDS(count) ((LINES * count + GROUP_SIZE - 1) / GROUP_SIZE)
#define LINE_OF(item, count) (ACROSS ? item % LINES : item / count)
#define INDEX_OF(item, count) (ACROSS ? item / LINES : item % count)

// A GPU fetches a batch of rounds before it uses any, so that the waits for memory overlap.
#define BATCHES(count) (WIDTH > 1 ? ROUNDS(count) : (ROUNDS(count) + 11) / 12)
#define BATCH(count) ((ROUNDS(count) + BATCHES(count) - 1) / BATCHES(count))
#define BATCH_ITEM(count) ((batch * BATCH(count) + slot) * GROUP_SIZE + RANK)
#define EACH_BATCH(count) ROLLED for (uint batch = 0; batch < BATCHES(count); ++batch)
#define EACH_IN_BATCH(count) UNROLLED for (uint slot = 0; slot < BATCH(count); ++slot)

// Points past those that the stages transform are kept from SPARE on.
INLINE uint natural_place(const uint i) { return i + i / TOP_SPAN * (TOP_PITCH - TOP_SPAN); }
INLINE uint reversed_place(const uint i) { return i == CORE ? SPARE : REVERSE_DIGITS(i); }
#define rader_place(i) RADER_PLACES[i]

// A GPU needs to see that a point is aligned as a whole, and a CPU that it is two registers.
#if WIDTH == 1
typedef root_t cell_t;
INLINE point_t read_cell(__local const cell_t* cell) {
  const cell_t both = *cell;
  return make_point(both.x, both.y);
}
INLINE void write_cell(__local cell_t* cell, const point_t z) { *cell = (cell_t)(z.re, z.im); }
#else
typedef point_t cell_t;
INLINE point_t read_cell(__local const cell_t* cell) { return make_point(cell->re, cell->im); }
INLINE void write_cell(__local cell_t* cell, const point_t z) { cell->re = z.re, cell->im = z.im; }
#endif

INLINE point_t times(const point_t z, const root_t w) {
  return make_point(z.re * w.x - z.im * w.y, z.re * w.y + z.im * w.x);
}

INLINE root_t root_product(const root_t a, const root_t b) {
  return (root_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Points k and LENGTH - k of a real fold.
INLINE void fold_pair(point_t* low, point_t* high, const root_t root, const bool inverse,
                      const uint k) {
  point_t a = *low, b = *high;
  if (inverse && k == 0) a.im = b.im = 0;
  const point_t even = make_point(a.re + b.re, a.im - b.im);
  const point_t odd = times(make_point(a.im + b.im, b.re - a.re), root);
  const real_t scale = inverse ? 1.0f : 0.5f;
  *low = make_point(scale * (even.re + odd.re), scale * (even.im + odd.im));
  *high = make_point(scale * (even.re - odd.re), scale * (odd.im - even.im));
}

// A line's indices before and after the axis of the transform.
typedef struct {
  index_t outer, inner;
} line_t;

INLINE line_t line_in(const index_t number, const index_t inner_extent) {
  const index_t outer = (unsigned_index_t)number / (unsigned_index_t)inner_extent;
  const line_t line = {outer, number - outer * inner_extent};
  return line;
}
