KERNEL {
  BEGIN();
  const index_t stride = get_global_size(0) * WIDTH;
  int round = 0;
  for (index_t row = get_global_id(0) * WIDTH; row < rows; row += stride) {
    visit_rows(CONTEXT, row);
    if (++round % 32 == 0) settle();
  }
  END();
}
