// Packs those operands that the copy engine cannot read in place. The first work-groups take A.
KERNEL {
  BEGIN();
  const index_t group = get_group_id(0);
#ifdef A_RUN
  if (group < A_groups) pack_A(CONTEXT, group * GROUP_SIZE + LOCAL_RANK);
#endif
#ifdef B_RUN
  const index_t of_B = group - ((index_t)get_num_groups(0) - B_groups);
  if (of_B >= 0) pack_B(CONTEXT, of_B * GROUP_SIZE + LOCAL_RANK);
#endif
}
