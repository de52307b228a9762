KERNEL {
  BEGIN();
  const index_t strips = (inner + STRIP - 1) / STRIP;
  const index_t start = get_group_id(0) * share;
  for (index_t task = start; task < min(start + share, tasks); ++task) {
    const index_t left = task % strips * STRIP;
    const int columns = min(inner - left, (index_t)STRIP);
    const int rest = columns % WIDTH_vector;
    strip_vector(CONTEXT, task / strips, left, columns / WIDTH_vector);
    strip_single(CONTEXT, task / strips, left + columns - rest, rest);
  }
}
