// EARLIER_PHASES is a list of RUNs.
#define RUN(phase)                  \
  phase(CONTEXT, tile, first_line); \
  BARRIER_IF(true)

KERNEL {
  BEGIN();
  __local cell_t tile[LINES * LINE_PITCH] __attribute__((aligned(64)));
  const index_t first_line = get_group_id(0) * (LINES * WIDTH);
  EARLIER_PHASES;
  LAST_PHASE(CONTEXT, tile, first_line);
}
