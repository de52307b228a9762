__kernel void trial(__global int* answers) {
  answers[get_global_id(0)] = warp_max(get_global_id(0) ^ 5);
}
