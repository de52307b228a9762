// A sum of products is taken in runs of terms, which may be narrower than the sum.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
typedef TERM term1;
typedef JOIN(TERM, 2) term2;
typedef JOIN(TERM, 4) term4;
typedef JOIN(TERM, 8) term8;
typedef JOIN(TERM, 16) term16;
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
