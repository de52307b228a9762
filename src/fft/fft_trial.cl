// Fills a large array of local memory, and reads its end from another work-item.
__kernel void trial(__global int* answer) {
  __local int words[WORDS];
  for (int i = get_local_id(0); i < WORDS; i += get_local_size(0)) words[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) *answer = words[WORDS - get_num_groups(0)];
}
