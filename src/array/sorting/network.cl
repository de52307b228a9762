// Sorts each row by a bitonic network (Batcher, 1968), in which whole vectors meet. Place p of the
// padded row is in lane p / VECTORS of vector p % VECTORS, so that few steps cross the lanes. A key
// that has an origin carries it in its lower half.
#define VECTORS (1 << LEVELS)
#define EACH_OF(k, count) UNROLLED for (int k = 0; k < (count); ++k)
// A loop is unrolled before the constant arguments of its function are known.
#define EACH_HELD(k) EACH_OF(k, 8) if (k < count)

INLINE void order(ITEMS* low, ITEMS* high) {
  const ITEMS least = min(*low, *high);
  *high = max(*low, *high);
  *low = least;
}

// Takes `steps` steps at once, of which the last compares vectors that are `stride` apart. The
// first step of a merge `mirrors` the upper half.
INLINE void take_steps(ITEMS* row, const int steps, const int stride, const bool mirrors) {
  const int count = 1 << steps, half_count = count / 2;
  for (int number = 0; number < VECTORS >> steps; ++number) {
    const int offset = number & (stride - 1), low = (number - offset) * count + offset;
    const int high = mirrors ? low ^ (stride - 1) : low;
    ITEMS some[8];
    EACH_HELD(k) some[k] = row[(k < half_count ? low : high) + k * stride];
    EACH_OF(step, 3) EACH_HELD(k) {
      const int distance = half_count >> step;
      const int partner = k ^ (mirrors && step == 0 ? count - 1 : distance);
      if (step < steps && (k & distance) == 0) order(some + k, some + partner);
    }
    EACH_HELD(k) row[(k < half_count ? low : high) + k * stride] = some[k];
  }
}

// The last steps of a merge, as many as `level` says.
INLINE void merge_vectors(ITEMS* row, int level, const bool mirrors) {
  const int steps = (level + 2) % 3 + 1;
  level -= steps;
  if (steps == 1) take_steps(row, 1, 1 << level, mirrors);
  if (steps == 2) take_steps(row, 2, 1 << level, mirrors);
  if (steps == 3) take_steps(row, 3, 1 << level, mirrors);
  for (; level > 0; level -= 3) take_steps(row, 3, 1 << (level - 3), false);
}

// Each lane gets the one whose number differs in these bits.
INLINE ITEMS exchanged(const ITEMS items, const int bits) {
  ITEMS result = 0;
  EACH_OF(lane, LANES) result[lane] = items[lane ^ bits];
  return result;
}

// The lesser in the lanes whose number lacks `bit`, and the greater in the others.
INLINE ITEMS lesser_first(const ITEMS a, const ITEMS b, const int bit) {
  const ITEMS least = min(a, b), greatest = max(a, b);
  ITEMS result = 0;
  EACH_OF(lane, LANES) result[lane] = lane & bit ? greatest[lane] : least[lane];
  return result;
}

// The first steps of a merge of two runs of `bit` lanes each.
INLINE void merge_lanes(ITEMS* row, const int bit) {
  for (int k = 0; k < VECTORS / 2; ++k) {
    const ITEMS pair[2] = {row[k], row[VECTORS - 1 - k]};
    EACH_OF(side, 2) {
      ITEMS own = lesser_first(pair[side], exchanged(pair[1 - side], 2 * bit - 1), bit);
      EACH_OF(step, 3) {
        const int distance = bit >> (step + 1);
        if (distance > 0) own = lesser_first(own, exchanged(own, distance), distance);
      }
      row[side == 0 ? k : VECTORS - 1 - k] = own;
    }
  }
}

KERNEL {
  BEGIN();
  ITEMS row[VECTORS];
  ITEM* const items = (ITEM*)row;
  const index_t first_row = get_group_id(0) * share;
  for (index_t number = first_row; number < min(first_row + share, tasks); ++number) {
    for (int i = 0; i < row_length; ++i) {
      const ITEM key = key_at(number * row_length + i);
      items[i] = WITH_ORDER ? (ulong)key << 32 | i : key;
    }
    for (int i = row_length; i < VECTORS * LANES; ++i) items[i] = ~(ITEM)0;

    ROLLED for (int level = 1; level <= LEVELS; ++level) merge_vectors(row, level, true);
    EACH_OF(level, 4) if (1 << level < LANES) {
      merge_lanes(row, 1 << level);
      merge_vectors(row, LEVELS, false);
    }
    SCALAR_LOOP for (uint place = 0; place < kept_length; ++place) {
      const ITEM item = items[place % VECTORS * LANES + place / VECTORS];
      put(number * kept_length + place, (KEY)(WITH_ORDER ? (ulong)item >> 32 : item), (int)item);
    }
  }
}
