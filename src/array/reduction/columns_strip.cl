// The reduction, or if SCANS the scan, of `count` vectors of neighbouring columns.
typedef struct {
  index_t left;
  int count;
  lanes_FORM runs[STRIP / WIDTH_vector + 16], totals[STRIP / WIDTH_vector + 16];
} strip_FORM;

#define EACH_VECTOR ROLLED for (int k = 0; k < strip->count; ++k)
#define COLUMN_FORM (strip->left + k * WIDTH_FORM)

INLINE void start_FORM(CONTEXT_PARAMETERS, strip_FORM* strip, const index_t plane,
                       const index_t part) {
  EACH_VECTOR {
    strip->runs[k] = strip->totals[k] = IDENTITY_FORM;
#if SCANS
    if (part > 0) strip->totals[k] = total_until_FORM(plane, part - 1, COLUMN_FORM);
#endif
  }
}

INLINE void advance_FORM(CONTEXT_PARAMETERS, strip_FORM* strip, const index_t plane,
                         const index_t top, const index_t bottom) {
  EACH_VECTOR {
    lanes_FORM run = strip->runs[k];
#pragma unroll 1
    for (index_t row = top; row < bottom; ++row) {
      run = COMBINE_FORM(run, load_FORM(plane, row, COLUMN_FORM));
#if SCANS
      store_FORM(plane, row, COLUMN_FORM, COMBINE_FORM(strip->totals[k], run));
#endif
    }
    strip->runs[k] = run;
  }
  if (bottom % 32 != 0) return;
  EACH_VECTOR { SETTLE_FORM(strip->totals[k], strip->runs[k]); }
}

INLINE void finish_FORM(CONTEXT_PARAMETERS, strip_FORM* strip, const index_t piece) {
#if !SCANS
  EACH_VECTOR store_FORM(piece, COLUMN_FORM, COMBINE_FORM(strip->totals[k], strip->runs[k]));
#endif
}
