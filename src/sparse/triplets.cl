// `counts` starts with a zero, so that its running sums are the offsets. After the rows' counts it
// has two flags. One gives up, for a row that is too long or a triplet that is outside the shape.
// The other tells that a place has several triplets.
#define GIVES_UP counts[height + 1]
#define HAS_REPEATS counts[height + 2]
#define COUNTS const uint height, __global int *counts

#define COUNTING                                                        \
  const int count, COUNTS, const int entries, __global const int *rows, \
      __global const int *columns, const uint width, const int longest, __global ushort *arrivals
#define COUNT(entry, next)                                                           \
  const uint row = rows[entry];                                                      \
  const int arrival = row < height && (uint)columns[entry] < width ? next : longest; \
  if (arrival == longest) GIVES_UP = 1;                                              \
  arrivals[entry] = arrival

// The order of arrival is left to chance, and no result depends on it.
__kernel void count_at_once(COUNTING) {
  ITEM(entry);
  COUNT(entry, atomic_inc(&counts[row + 1]));
}

// On a CPU, one thread is faster than several with atomics.
__kernel void count_in_turn(COUNTING) {
  ITEM(only);
  for (int entry = 0; entry < entries; ++entry) {
    COUNT(entry, counts[row + 1]++);
  }
}

// For triplets that arrived in order and without repeats.
__kernel void put_in_place(const int count, COUNTS, __global const int* rows,
                           __global const int* offsets, __global const int* columns,
                           __global const ushort* arrivals, __global int* indices,
                           __global int* order, __global uchar* is_first) {
  ITEM(entry);
  if (GIVES_UP) return;
  const int place = offsets[rows[entry]] + arrivals[entry];
  indices[place] = columns[entry];
  order[place] = entry;
  is_first[entry] = true;
}

__kernel void put_into_rows(const int count, COUNTS, __global const int* rows,
                            __global const int* columns, __global const ushort* arrivals,
                            __global const int* offsets, __global ulong* keys) {
  ITEM(entry);
  if (GIVES_UP) return;
  keys[offsets[rows[entry]] + arrivals[entry]] = (ulong)columns[entry] << 32 | entry;
}

__kernel void rank_in_rows(const int count, COUNTS, __global const int* rows,
                           __global const int* offsets, __global const ulong* keys,
                           __global int* indices, __global int* order, __global uchar* is_first) {
  ITEM(slot);
  if (GIVES_UP) return;
  const ulong key = keys[slot];
  const int column = key >> 32, entry = key, row = rows[entry];
  const int start = offsets[row], end = offsets[row + 1];
  int place = start, first_place = start;
  for (int other = start; other < end; ++other) {
    place += keys[other] < key;
    first_place += (int)(keys[other] >> 32) < column;
  }
  indices[place] = column;
  order[place] = entry;
  is_first[place] = place == first_place;
  if (place != first_place) HAS_REPEATS = 1;
}

#ifdef K
// A key has the row above `shift` bits of column. Item `i` serves entry `i` and offset `i`.
__kernel void read_sorted_keys(const int count, const int entries, __global const K* keys,
                               const int shift, __global const int* order,
                               __global const int* columns, const int height, __global int* offsets,
                               __global int* indices, __global uchar* is_first) {
  ITEM(i);
  if (i <= height) {
    int low = 0, high = entries;
    BISECT(low, high, middle, keys[middle] >> shift < i);
    offsets[i] = low;
  }
  if (i >= entries) return;
  indices[i] = shift == 0 ? columns[order[i]] : keys[i] & (((K)1 << shift) - 1);
  is_first[i] = shift == 0 || i == 0 || keys[i] != keys[i - 1];
}
#endif

#ifdef T
// The first triplet in each place gets the sum of them all.
__kernel void sum_repeats(const int count, __global const int* order,
                          __global const uchar* is_first, __global const T* terms,
                          __global T* sums) {
  ITEM(i);
  if (!is_first[i]) return;
  T sum = terms[order[i]];
  for (int next = i + 1; next < count && !is_first[next]; ++next) sum += terms[order[next]];
  sums[i] = sum;
}
#endif
