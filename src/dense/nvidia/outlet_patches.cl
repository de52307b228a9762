// The outlet for sums of 32 or 64 bits, which the multipliers store themselves.
typedef struct {
  real patches[MULTIPLIERS][PATCH_SIZE];
} outlet_t;

#define open_outlet(outlet)
#define pass_on(...) false

INLINE void put_sums(CONTEXT_PARAMETERS, __local outlet_t* outlet, const real* sums,
                     const task_t task, const uint handed_over) {
  store_patches(CONTEXT, sums, outlet->patches[WARP], task);
}
