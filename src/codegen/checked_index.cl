// An index out of range becomes 0, and the first one is left in `fault` for the host.
INLINE index_t NAME(const T index, const index_t extent, __global long* fault) {
  const T wrapped = index < (T)0 ? index + extent : index;
  if ((ulong)wrapped < (ulong)extent) return (index_t)wrapped;
  if (atomic_cmpxchg((volatile __global int*)fault, 0, 1) == 0) {
    fault[1] = index;
    fault[2] = extent;
  }
  return 0;
}
