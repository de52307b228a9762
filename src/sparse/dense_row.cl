// A thread of a CPU makes rows of A B in a dense row of its own (Gustavson, 1978). A column's stamp
// is the last row that had it. The threads take blocks of rows in turn.
#define OWN(scratch, length) scratch += get_group_id(0) * (long)(length)
#define EACH_OWN_ROW(row)                                                                \
  for (long top = get_group_id(0) * block; top < rows; top += get_num_groups(0) * block) \
    for (int row = top, end_row = min(top + block, (long)rows); row < end_row; ++row)
#define EACH_ENTRY(entry, offsets, row) \
  for (int entry = offsets[row], entry##_end = offsets[row + 1]; entry < entry##_end; ++entry)

// Length number 0 is zero, so that the running sums are the offsets.
__kernel void count_stamped(const int rows, const long block, __global const int* a_offsets,
                            __global const int* a_indices, __global const int* b_offsets,
                            __global const int* b_indices, const int width,
                            __global int* restrict stamps, const int columns,
                            __global int* restrict lengths) {
  OWN(stamps, width);
  for (int column = 0; column < width; ++column) stamps[column] = -1;
  if (get_group_id(0) == 0) lengths[0] = 0;
  EACH_OWN_ROW(row) {
    int length = 0;
    EACH_ENTRY(k, a_offsets, row) {
      if (length == columns) break;
      EACH_ENTRY(entry, b_offsets, a_indices[k]) {
        length += stamps[b_indices[entry]] != row;
        stamps[b_indices[entry]] = row;
      }
    }
    lengths[row + 1] = length;
  }
}

// Each column's place is the number of smaller ones.
static void sort_few(__global const int* found, const int length, __global int* restrict sorted) {
  for (int first = 0; first < length; first += 32) {
    const int16 left = vload16(0, found + first), right = vload16(1, found + first);
    int16 smaller[2] = {0, 0};
    for (int i = 0; i < length; ++i) {
      smaller[0] = select(smaller[0], smaller[0] + 1, found[i] < left);
      smaller[1] = select(smaller[1], smaller[1] + 1, found[i] < right);
    }
    int places[32];
    vstore16(smaller[0], 0, places);
    vstore16(smaller[1], 1, places);
    SCALAR_LOOP for (int i = first; i < min(first + 32, length); ++i) sorted[places[i - first]] =
        found[i];
  }
}

// Through a bitmap, which is clear before and after.
static void sort_many(__global const int* found, const int length, __global ulong* restrict marks,
                      __global int* restrict sorted) {
  uint word = UINT_MAX;
  for (int i = 0; i < length; ++i) {
    const uint column = found[i];
    marks[column / 64] |= 1ul << column % 64;
    word = min(word, column / 64);
  }
  for (int place = 0; place < length; ++word) {
    for (ulong rest = marks[word]; rest != 0; rest &= rest - 1)
      sorted[place++] = 64 * word + 63 - clz(rest & -rest);
    marks[word] = 0;
  }
}

#define IN_FOURS _Pragma("unroll 4")
#define ADD_PRODUCTS(note_column)                          \
  EACH_ENTRY(k, a_offsets, row) {                          \
    const T weight = a_values[k];                          \
    IN_FOURS EACH_ENTRY(entry, b_offsets, a_indices[k]) {  \
      const int column = b_indices[entry];                 \
      sums[column] += multiply_T(weight, b_values[entry]); \
      note_column;                                         \
    }                                                      \
  }

#define LIST_COLUMNS(is_present)                                     \
  count = 0;                                                         \
  for (int column = 0; column < width && count < length; ++column) { \
    sorted[count] = column;                                          \
    count += is_present;                                             \
  }

#if T_IS_COMPLEX
#define IS_NONZERO(z) any(z != 0)
#else
#define IS_NONZERO(z) (z != 0)
#endif

// A row with many of the columns is read off its sums or, if some are zero, off the stamps. Another
// is listed and sorted. `width` is a multiple of 64, and at least 32 more than the number of
// columns.
__kernel void fill_stamped(const int rows, const long block, __global const int* a_offsets,
                           __global const int* a_indices, __global const int* b_offsets,
                           __global const int* b_indices, const int width,
                           __global int* restrict stamps, __global int* restrict found,
                           __global ulong* restrict marks, __global T* restrict sums,
                           __global const T* a_values, __global const T* b_values,
                           __global const int* offsets, __global int* restrict indices,
                           __global T* restrict values) {
  OWN(stamps, width), OWN(found, width), OWN(marks, width / 64), OWN(sums, width);
  for (int column = 0; column < width; ++column) stamps[column] = -1, sums[column] = (T)0;
  for (int word = 0; word < width / 64; ++word) marks[word] = 0;
  EACH_OWN_ROW(row) {
    const int length = offsets[row + 1] - offsets[row];
    __global int* sorted = indices + offsets[row];
    int count = 0;
    if (8L * length >= width) {
      ADD_PRODUCTS();
      LIST_COLUMNS(IS_NONZERO(sums[column]));
      if (count < length) {
        EACH_ENTRY(k, a_offsets, row)
        EACH_ENTRY(entry, b_offsets, a_indices[k]) stamps[b_indices[entry]] = row;
        LIST_COLUMNS(stamps[column] == row);
      }
    } else {
      ADD_PRODUCTS((found[count] = column, count += stamps[column] != row, stamps[column] = row));
      if (length <= 64 || 4L * length * length < width) {
        sort_few(found, length, sorted);
      } else {
        sort_many(found, length, marks, sorted);
      }
    }
    SCALAR_LOOP EACH_ENTRY(entry, offsets, row) {
      values[entry] = sums[indices[entry]];
      sums[indices[entry]] = (T)0;
    }
  }
}
