// A sum of products is taken in runs of terms, which may be narrower than the sum.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define NAME_VECTORS(type, name) \
  typedef type name##1;          \
  typedef JOIN(type, 2) name##2; \
  typedef JOIN(type, 4) name##4; \
  typedef JOIN(type, 8) name##8; \
  typedef JOIN(type, 16) name##16
NAME_VECTORS(TERM, term);
#define TERMS(width) JOIN(term, width)
#define TERM_LANE(vector, lane) (((term1*)&(vector))[lane])

// Unless half_terms.cl says otherwise, terms have the type of the sum, and a run carries that on.
#ifndef IN_HALF
#define IN_HALF 0
#define AS_TERMS(width, values) (values)
#define AS_SUMS(width, terms) (terms)
#define START_OF_RUN(sums) (sums)
#define AFTER_RUN(width, sums, run) (run)
#endif
