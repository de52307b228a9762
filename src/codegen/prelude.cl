#define INLINE static inline __attribute__((always_inline))
#define LOCAL_RANK \
  ((uint)(get_local_id(0) + GROUP_X * (get_local_id(1) + GROUP_Y * get_local_id(2))))
#define GROUP_RANK \
  (get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))
#define IS_FIRST_WORK_ITEM ((get_global_id(0) | get_global_id(1) | get_global_id(2)) == 0)
#define FOLD_LANES 32

// Other threads see such a store once the driver has locked to end the launch.
#ifdef __clang__
#define STORE_PAST_CACHES(value, pointer) __builtin_nontemporal_store(value, pointer)
#else
#define STORE_PAST_CACHES(value, pointer) (*(pointer) = (value))
#endif

// A barrier that is needed only under a condition known when the kernel is built. PoCL splits a
// kernel at its barriers before it folds constants, and hangs or miscompiles where they branch.
#if GROUP_SIZE == 1
#define BARRIER_IF(condition)
#elif defined(POCL_DEVICE_ADDRESS_BITS)
#define BARRIER_IF(condition) barrier(CLK_LOCAL_MEM_FENCE)
#else
#define BARRIER_IF(condition) \
  if (condition) barrier(CLK_LOCAL_MEM_FENCE)
#endif
