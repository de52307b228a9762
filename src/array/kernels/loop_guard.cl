#define LOOP_STATUS __global const long* claret_loop_status
#define RETURN_IF_LOOP_ENDED() \
  if (claret_loop_status != 0 && *claret_loop_status < 0) return
