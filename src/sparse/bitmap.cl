// A work-group makes one row of A B. It marks the row's columns in a bitmap, and a column's place
// in the row is then the number of marks before it.
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define RANK ((int)get_local_id(0))
#define TEAM (GROUP < 8 ? 1 : 8)

// Loads come in batches, so that several are in flight.
#define BATCH 4
#define EACH_OF_BATCH UNROLLED for (int j = 0; j < BATCH; ++j)

// Each work-item has a run of words. Its length is odd, so that they meet different banks.
#define FIRST_WORD(rank) min((rank) * ((words + GROUP - 1) / GROUP | 1), words)
#define EACH_OWN_WORD for (int word = FIRST_WORD(RANK); word < FIRST_WORD(RANK + 1); ++word)

#define INLINE static inline __attribute__((always_inline))
#define EACH_WORD for (int word = RANK; word < words; word += GROUP)

INLINE void mark_row(__global const int* a_indices, __global const int* b_offsets,
                     __global const int* b_indices, const int start, const int end, const int words,
                     __local uint* marks) {
  EACH_OWN_WORD marks[word] = 0;
  MEET();
  for (int k = start + RANK / TEAM; k < end; k += GROUP / TEAM) {
    const int last = b_offsets[a_indices[k] + 1];
    for (int entry = b_offsets[a_indices[k]] + RANK % TEAM; entry < last; entry += BATCH * TEAM) {
      uint columns[BATCH];
      EACH_OF_BATCH columns[j] = b_indices[min(entry + j * TEAM, last - 1)];
      EACH_OF_BATCH {
        if (entry + j * TEAM < last) atomic_or(&marks[columns[j] / 32], 1u << columns[j] % 32);
      }
    }
  }
}

// Leaves in `counts` how many marks each work-item's words have.
INLINE void count_marks(const int words, __local const uint* marks, __local int* counts) {
  MEET();
  int count = 0;
  EACH_OWN_WORD count += popcount(marks[word]);
  counts[RANK] = count;
  MEET();
}

// Length number 0 is zero, so that the running sums are the offsets. If it KEEPS the bitmaps, the
// rows need not be marked again.
__kernel void count_marked(__global const int* a_offsets, __global const int* a_indices,
                           __global const int* b_offsets, __global const int* b_indices,
                           const int words, __local uint* marks, __global uint* kept,
                           __global int* lengths) {
  __local int counts[GROUP];
  const int number = get_group_id(0);
  mark_row(a_indices, b_offsets, b_indices, a_offsets[max(number - 1, 0)], a_offsets[number], words,
           marks);
  count_marks(words, marks, counts);
  if (KEEPS) EACH_WORD kept[(long)number * words + word] = marks[word];
  if (RANK != 0) return;
  int length = 0;
  for (int rank = 0; rank < GROUP; ++rank) length += counts[rank];
  lengths[number] = length;
}

// The first `room` places of the row are made in local memory, and any others where they belong.
#define ADD_TERM(column, term)                                                                  \
  {                                                                                             \
    const int place =                                                                           \
        first_places[(column) / 32] + popcount(marks[(column) / 32] & ~(~0u << (column) % 32)); \
    if (place < room) {                                                                         \
      sums[place] += term;                                                                      \
    } else {                                                                                    \
      values[place] += term;                                                                    \
    }                                                                                           \
  }
#define EACH_PLACE(from, to) for (int place = (from) + RANK; place < (to); place += GROUP)

__kernel void fill_marked(__global const int* a_offsets, __global const int* a_indices,
                          __global const int* b_offsets, __global const int* b_indices,
                          const int words, __local uint* marks, __global const uint* kept,
                          __local int* first_places, const int room, __local T* sums,
                          __global const T* a_values, __global const T* b_values,
                          __global const int* offsets, __global int* indices, __global T* values) {
  __local int counts[GROUP];
  const int row = get_group_id(0), start = a_offsets[row], end = a_offsets[row + 1];
  const int length = offsets[row + 1] - offsets[row], held = min(length, room);
  indices += offsets[row];
  values += offsets[row];
#if KEEPS
  EACH_WORD marks[word] = kept[(row + 1L) * words + word];
#else
  mark_row(a_indices, b_offsets, b_indices, start, end, words, marks);
#endif
  count_marks(words, marks, counts);

  __local int* const listed = (__local int*)sums;
  int next = 0;
  for (int rank = 0; rank < RANK; ++rank) next += counts[rank];
  EACH_OWN_WORD {
    first_places[word] = next;
    for (uint rest = marks[word]; rest != 0; rest &= rest - 1, ++next) {
      const int column = 32 * word + 31 - clz(rest & -rest);
      if (next < room) {
        listed[next] = column;
      } else {
        indices[next] = column;
      }
    }
  }
  MEET();
  EACH_PLACE(0, held) indices[place] = listed[place];
  MEET();
  EACH_PLACE(0, held) sums[place] = (T)0;
  EACH_PLACE(held, length) values[place] = (T)0;

  // One row of B at a time, which fixes the order of each sum.
  for (int k = start; k < end; k += BATCH) {
    int entries[BATCH], lasts[BATCH];
    uint columns[BATCH];
    T weights[BATCH], factors[BATCH];
    EACH_OF_BATCH {
      const int own = min(k + j, end - 1);
      weights[j] = a_values[own];
      entries[j] = b_offsets[a_indices[own]] + RANK;
      lasts[j] = k + j < end ? b_offsets[a_indices[own] + 1] : 0;
      const int entry = max(min(entries[j], lasts[j] - 1), 0);
      columns[j] = b_indices[entry];
      factors[j] = b_values[entry];
    }
    EACH_OF_BATCH {
      MEET();
      if (entries[j] < lasts[j]) ADD_TERM(columns[j], multiply_T(weights[j], factors[j]));
#pragma unroll 1
      for (int entry = entries[j] + GROUP; entry < lasts[j]; entry += GROUP) {
        const uint column = b_indices[entry];
        ADD_TERM(column, multiply_T(weights[j], b_values[entry]));
      }
    }
  }
  MEET();
  EACH_PLACE(0, held) values[place] = sums[place];
}
