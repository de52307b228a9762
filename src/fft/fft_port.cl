// A port hands value `i` of a line from one transform of a chain to the next through HOOK. The
// first port has nothing to take, and the last nothing to give. Only COUNT samples pass; the rest
// become zeros. A real sample travels in `re`, unless a value is a pair of them. The last hook may
// take a complex sample as two PARTS. An inverse is a forward transform between conjugates.
INLINE VALUE PORT(CONTEXT_PARAMETERS, const line_t line, const index_t i, VALUE z) {
  const index_t sample = SAMPLES_PER_VALUE * i;
  const bool exists = !TRIMMED || sample < COUNT;
  if (AFTER_INVERSE) z.im = -z.im;
#if IS_FIRST
  // Without a branch, a work-item's loads can all be under way at once.
  const SAMPLE given = HOOK(line.outer, exists ? sample : 0, line.inner);
  z = FROM_SAMPLE(given);
#elif IS_LAST
  if (exists) HOOK(line.outer, sample, PARTS * line.inner, TO_SAMPLE(z));
#else
  if (exists) {
    const SAMPLE given = HOOK(line.outer, sample, line.inner, TO_SAMPLE(z));
    z = FROM_SAMPLE(given);
  }
#endif
  if (!exists) z.re = z.im = 0;
  if (BEFORE_INVERSE) z.im = -z.im;
  return z;
}
