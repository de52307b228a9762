KERNEL {
  BEGIN();
  const index_t first = get_group_id(0) * share * WIDTH;
  const index_t end = min(first + share * WIDTH, rows);
  for (index_t row = first; row < end; row += WIDTH) {
    visit_rows(CONTEXT, row);
    if (row % (32 * WIDTH) == 0) settle();
  }
  END();
}
