// A work-group makes one row of A B. It marks the row's columns in a bitmap, and a column's place
// in the row is then the number of marks before it.
#if GROUP == 1
#define MEET()
#define MARK(word, bit) (word) |= (bit)
#else
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define MARK(word, bit) atomic_or(&(word), (bit))
#endif
#define RANK ((int)get_local_id(0))
#define TEAM (GROUP < 8 ? 1 : 8)

// Each work-item has a run of words. Its length is odd, so that they meet different banks.
#define FIRST_WORD(rank) min((rank) * ((words + GROUP - 1) / GROUP | 1), words)
#define EACH_OWN_WORD for (int word = FIRST_WORD(RANK); word < FIRST_WORD(RANK + 1); ++word)

// Leaves in `counts` how many marks each work-item's words have.
static inline __attribute__((always_inline)) void mark_row(
    __global const int* a_indices, __global const int* b_offsets, __global const int* b_indices,
    const int start, const int end, const int words, __local uint* marks, __local int* counts) {
  EACH_OWN_WORD marks[word] = 0;
  MEET();
  for (int k = start + RANK / TEAM; k < end; k += GROUP / TEAM) {
    const int last = b_offsets[a_indices[k] + 1];
    for (int entry = b_offsets[a_indices[k]] + RANK % TEAM; entry < last; entry += TEAM) {
      const uint column = b_indices[entry];
      MARK(marks[column / 32], 1u << column % 32);
    }
  }
  MEET();
  int count = 0;
  EACH_OWN_WORD count += popcount(marks[word]);
  counts[RANK] = count;
  MEET();
}

// Length number 0 is zero, so that the running sums are the offsets.
__kernel void count_marked(__global const int* a_offsets, __global const int* a_indices,
                           __global const int* b_offsets, __global const int* b_indices,
                           const int words, __global int* lengths) {
  __local uint marks[MOST_WORDS];
  __local int counts[GROUP];
  const int number = get_group_id(0);
  mark_row(a_indices, b_offsets, b_indices, a_offsets[max(number - 1, 0)], a_offsets[number], words,
           marks, counts);
  if (RANK != 0) return;
  int length = 0;
  for (int rank = 0; rank < GROUP; ++rank) length += counts[rank];
  lengths[number] = length;
}

__kernel void fill_marked(__global const int* a_offsets, __global const int* a_indices,
                          __global const T* a_values, __global const int* b_offsets,
                          __global const int* b_indices, __global const T* b_values,
                          const int words, __global const int* offsets, __global int* indices,
                          __global T* values) {
  __local uint marks[MOST_WORDS];
  __local int first_places[MOST_WORDS];
  __local int counts[GROUP];
  const int row = get_group_id(0), start = a_offsets[row], end = a_offsets[row + 1];
  mark_row(a_indices, b_offsets, b_indices, start, end, words, marks, counts);

  int place = offsets[row];
  for (int rank = 0; rank < RANK; ++rank) place += counts[rank];
  EACH_OWN_WORD {
    first_places[word] = place;
    for (uint rest = marks[word]; rest != 0; rest &= rest - 1)
      indices[place++] = 32 * word + popcount(~rest & (rest - 1));
  }
  for (int own = offsets[row] + RANK; own < offsets[row + 1]; own += GROUP) values[own] = (T)0;

  // One row of B at a time, which fixes the order of each sum.
  for (int k = start; k < end; ++k) {
    const T weight = a_values[k];
    const int first = b_offsets[a_indices[k]], last = b_offsets[a_indices[k] + 1];
    MEET();
    for (int entry = first + RANK; entry < last; entry += GROUP) {
      const uint column = b_indices[entry],
                 earlier = marks[column / 32] & ((1u << column % 32) - 1);
      values[first_places[column / 32] + popcount(earlier)] += multiply_T(weight, b_values[entry]);
    }
  }
}
