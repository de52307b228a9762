// A work-item's share of the lead and, in place OWN, of its group's own column; see panel.hpp.
// Registers need constant indices, so each step moves the rest of the lead one place to the left.
#define OWN STEPS
#define LEADS BLOCK(panel), BLOCK(lead), BLOCK(next_lead), const int first
#define FOR_EACH_ROW(r, row) UNROLLED for (int r = 0, row = RANK; r < ITEM_ROWS; ++r, row += GROUP)
#define FOR_EACH_PLACE(k) UNROLLED for (int k = 0; k <= OWN; ++k)

typedef T share_t[ITEM_ROWS][STEPS + 1];

static inline void load_share(share_t share, LEADS, const long batch, const int column) {
  FOR_EACH_PLACE(k) {
    __global const T* source = (k == OWN ? COLUMN(panel, column) : COLUMN(lead, k)) + RANK;
    const int rows = k == OWN || first + k < panel.columns ? panel.rows : 0;
    FOR_EACH_ROW(r, row) share[r][k] = row < rows ? source[r * GROUP] : ZERO;
  }
}

static inline void store_own(share_t share, __global T* target, const int rows) {
  target += RANK;
  FOR_EACH_ROW(r, row) if (row < rows) target[r * GROUP] = share[r][OWN];
}

static inline void store_share(share_t share, LEADS, const long batch, const int column) {
  store_own(share, COLUMN(panel, column), panel.rows);
  const int place = column - (first + STEPS);
  if (place >= 0 && place < STEPS) store_own(share, COLUMN(next_lead, place), panel.rows);
}

#define LOAD_SHARE(share, column)                                                               \
  load_share(share, panel_memory, panel, lead_memory, lead, next_lead_memory, next_lead, first, \
             batch, column)
#define STORE_SHARE(share, column)                                                               \
  store_share(share, panel_memory, panel, lead_memory, lead, next_lead_memory, next_lead, first, \
              batch, column)
