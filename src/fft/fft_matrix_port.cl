// A port for a transform in two steps, which sees its samples as a matrix of ROWS by LENGTH. The
// lines of the tile are those rows, and value `i` of row `r` is frequency r + i ROWS. Only the
// first FREQUENCIES pass through HOOK.
//
// If the samples are real, the port is MIRRORED. Only rows up to ROWS / 2 exist, and a frequency
// past the middle stands for its mirror image, whose conjugate it is. The first and the middle row
// hold their own images, and only the real part of their inverse is used. So half of their values
// pass, and count twice on the way in.
INLINE point_t PORT(CONTEXT_PARAMETERS, const line_t line, const index_t i, point_t z) {
  const line_t matrix = line_in(line.outer, MIRRORED ? ROWS / 2 + 1 : ROWS);
  const index_t row = matrix.inner;
  const bool is_image = MIRRORED && 2 * i >= LENGTH;
  const bool is_real =
      MIRRORED && (row == 0 ? i == 0 || 2 * i == LENGTH : 2 * row == ROWS && 2 * i + 1 == LENGTH);
  const bool holds_images = MIRRORED && (row == 0 || 2 * row == ROWS) && !is_real;
  const index_t sample = is_image ? (LENGTH - i) * ROWS - row : i * ROWS + row;
  const bool is_kept = !TRIMMED || sample < FREQUENCIES;
  const bool exists = is_kept && !(is_image && holds_images);
  z.im = is_real ? 0 : is_image || AFTER_INVERSE ? -z.im : z.im;
#if IS_FIRST
  z = HOOK(matrix.outer, is_kept ? sample : 0, line.inner);
#elif IS_LAST
  if (exists) HOOK(matrix.outer, sample, line.inner, z);
#else
  if (exists) z = HOOK(matrix.outer, sample, line.inner, z);
#endif
  // What follows is a real inverse, which takes conjugates.
  const real_t weight = !holds_images ? 1 : is_image ? 0 : 2;
  if (!is_kept) z.re = z.im = 0;
  return make_point(weight * z.re, is_real ? 0 : weight * (is_image ? z.im : -z.im));
}
