// The samples of a line in the tile. Two real ones make a point.
INLINE point_t GET(CONTEXT_PARAMETERS, __local const cell_t* line, const uint i) {
  if (!IS_REAL) return read_cell(line + PLACE(i));
  const lanes_t part = ((__local const lanes_t*)(line + PLACE(i / 2)))[i % 2];
  return make_point(AFTER_INVERSE && i % 2 == 1 ? -part : part, 0);
}

INLINE void PUT(CONTEXT_PARAMETERS, __local cell_t* line, const uint i, const point_t z) {
  if (IS_REAL) {
    ((__local lanes_t*)(line + PLACE(i / 2)))[i % 2] = z.re;
  } else {
    write_cell(line + PLACE(i), z);
  }
}
