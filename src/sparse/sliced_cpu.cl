KERNEL {
  BEGIN();
  const index_t first = get_group_id(0) * chunk;
  const index_t end = min(first + chunk, rows);
  for (index_t row = first; row < end; row += WIDTH) {
    visit_rows(CONTEXT, row);
    if (row % (32 * WIDTH) == 0) settle();
  }
  END();
}
