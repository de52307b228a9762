__kernel void trial(__global uint* answers) {
  TEAM_BARRIER();
  answers[get_global_id(0)] = voting_alike(get_global_id(0) & 2);
}
