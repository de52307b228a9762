// PoCL would turn neighbouring work-items into masked gathers and scatters, which are slower. An
// empty `asm` would prevent that too, but crashes PoCL 5.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define STAY_SCALAR() volatile int unvectorisable = 0
#else
#define STAY_SCALAR()
#endif

// A kernel with one work-item for each of `count` things starts with this.
#define ITEM(name)                       \
  if (get_global_id(0) >= count) return; \
  STAY_SCALAR();                         \
  const int name = get_global_id(0)

// Moves `low` to the first place up to `high` that, as `middle`, does not meet the condition.
#define BISECT(low, high, middle, is_before)   \
  while (low < high) {                         \
    const int middle = low + (high - low) / 2; \
    if (is_before) {                           \
      low = middle + 1;                        \
    } else {                                   \
      high = middle;                           \
    }                                          \
  }

// The first place from `low` up to `high` whose number is at least `wanted`, or else `high`.
int lower_bound(__global const int* sorted, int low, int high, const int wanted) {
  BISECT(low, high, middle, sorted[middle] < wanted);
  return low;
}

// The place of an entry in a CSR matrix, or -1.
int find_entry(__global const int* offsets, __global const int* indices, const int row,
               const int column) {
  const int end = offsets[row + 1];
  const int place = lower_bound(indices, offsets[row], end, column);
  return place < end && indices[place] == column ? place : -1;
}

int row_of_entry(__global const int* offsets, const int rows, const int entry) {
  return lower_bound(offsets, 0, rows, entry + 1) - 1;
}

// The same for an entry past `row`, most likely in the next one.
int later_row(__global const int* offsets, const int rows, const int row, const int entry) {
  return offsets[row + 2] > entry ? row + 1 : row_of_entry(offsets, rows, entry);
}

int sum_before(__global const int* running_sums, const int i) {
  return i == 0 ? 0 : running_sums[i - 1];
}
