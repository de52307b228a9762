// The matrix units take an f64 whole.
#define PART_BYTES 8
#define PART_SCALE 1.0
typedef double part_t;

#define STORE_PARTS(space, target, plane_size, values, width) \
  *(space REALS(width)*)(target) = (values)
