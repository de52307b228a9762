// A kernel with one work-item for each of `count` things starts with this.
#define ITEM(name)                       \
  if (get_global_id(0) >= count) return; \
  const int name = get_global_id(0)

// The first place from `low` up to `high` whose number is at least `wanted`, or else `high`.
int lower_bound(__global const int* sorted, int low, int high, const int wanted) {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (sorted[middle] < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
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
