// Terms in f16. Each run of at most RUN_LENGTH starts from zero, and is then added to a sum in f32.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define IN_HALF 1
#define TERM half
#define convert_half1 convert_half
#define convert_float1 convert_float
#define CONVERTED(type, width, values) convert_##type##width(values)
#define AS_TERMS(width, values) CONVERTED(half, width, values)
#define AS_SUMS(width, terms) CONVERTED(float, width, terms)
#define START_OF_RUN(sums) 0
#define AFTER_RUN(width, sums, run) ((sums) + AS_SUMS(width, run))
