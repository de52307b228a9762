#define INLINE static inline __attribute__((always_inline))
#define LOCAL_RANK \
  ((uint)(get_local_id(0) + GROUP_X * (get_local_id(1) + GROUP_Y * get_local_id(2))))
#define GROUP_RANK \
  (get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))
#define IS_FIRST_WORK_ITEM ((get_global_id(0) | get_global_id(1) | get_global_id(2)) == 0)
#define FOLD_LANES 32
