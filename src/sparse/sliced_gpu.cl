KERNEL {
  BEGIN();
  int round = 0;
  for (index_t row = get_global_id(0); row < rows; row += get_global_size(0)) {
    visit_rows(CONTEXT, row);
    if (++round % 32 == 0) settle();
  }
  END();
}
