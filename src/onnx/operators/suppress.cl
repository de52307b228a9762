// Greedy non-maximum suppression. Each work-group has the boxes of one class of one sample, as
// (low y, low x, high y, high x), and their order by falling score.
__kernel void suppress(__global const float4* boxes, __global const long* order,
                       __global uchar* alive, const long count, const long classes, const long most,
                       const float threshold) {
  boxes += get_group_id(0) / classes * count;
  order += get_group_id(0) * count;
  alive += get_group_id(0) * count;
  long kept = 0;
  for (long i = 0; i < count; ++i) {
    if (alive[i]) {
      ++kept;
      const float4 a = boxes[order[i]];
      for (long j = i + 1 + get_local_id(0); j < count; j += get_local_size(0)) {
        const float4 b = boxes[order[j]];
        const float2 common = fmax(fmin(a.hi, b.hi) - fmax(a.lo, b.lo), 0.0f);
        const float both = common.x * common.y;
        const float either = (a.z - a.x) * (a.w - a.y) + (b.z - b.x) * (b.w - b.y) - both;
        if (kept >= most || both > threshold * either) alive[j] = 0;
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
