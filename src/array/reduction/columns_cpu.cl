// A thread takes a strip of columns down one chunk, a few rows at a time so that memory is read in
// order. Whole vectors and the single columns beside them go down together.
#define BAND 8

KERNEL {
  BEGIN();
  const index_t strips = (inner + STRIP - 1) / STRIP;
  const index_t first_task = get_group_id(0) * share;
  for (index_t task = first_task; task < min(first_task + share, tasks); ++task) {
    const index_t piece = task / strips, plane = piece / parts, part = piece % parts;
    const index_t last = min((part + 1) * chunk, extent);
    strip_vector wide;
    strip_single rest;
    wide.left = task % strips * STRIP;
    const int columns = min(inner - wide.left, (index_t)STRIP);
    wide.count = columns / WIDTH_vector;
    rest.left = wide.left + wide.count * WIDTH_vector;
    rest.count = columns % WIDTH_vector;

    start_vector(CONTEXT, &wide, plane, part);
    start_single(CONTEXT, &rest, plane, part);
    for (index_t top = part * chunk; top < last; top += BAND) {
      advance_vector(CONTEXT, &wide, plane, top, min(top + BAND, last));
      advance_single(CONTEXT, &rest, plane, top, min(top + BAND, last));
    }
    finish_vector(CONTEXT, &wide, piece);
    finish_single(CONTEXT, &rest, piece);
  }
}
