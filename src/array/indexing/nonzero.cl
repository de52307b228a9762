// `counts` has the number of chosen elements up to and with each one.
__kernel void list_chosen(__global const long* counts, const long size, __global long* places) {
  const long i = get_global_id(0);
  if (i >= size) return;
  const long before = i == 0 ? 0 : counts[i - 1];
  if (counts[i] != before) places[before] = i;
}
