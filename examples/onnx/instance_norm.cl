#if HALF_ARITHMETIC
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// One work-group of GROUP work-items normalises one channel of one sample.
float group_sum(__local float* sums, const float own) {
  const uint rank = get_local_id(0);
  sums[rank] = own;
  for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < reach) sums[rank] += sums[rank + reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return sums[0];
}

__kernel void instance_norm(__global const T* x, __global const T* scale, __global const T* shift,
                            __global T* y, const int channels, const int plane,
                            const float epsilon) {
  __local float sums[GROUP], squares[GROUP];
  const int channel = get_group_id(0) % channels;
  x += get_group_id(0) * plane;
  y += get_group_id(0) * plane;

  float own = 0;
  for (int i = get_local_id(0); i < plane; i += GROUP) own += load_T(i, x);
  const float mean = group_sum(sums, own) / plane;

  own = 0;
  for (int i = get_local_id(0); i < plane; i += GROUP) {
    const float deviation = load_T(i, x) - mean;
    own += deviation * deviation;
  }
  const float factor = load_T(channel, scale) * rsqrt(group_sum(squares, own) / plane + epsilon);

  for (int i = get_local_id(0); i < plane; i += GROUP) {
#if HALF_ARITHMETIC
    y[i] = (x[i] - (half)mean) * (half)factor + shift[channel];
#else
    store_T((load_T(i, x) - mean) * factor + load_T(channel, shift), i, y);
#endif
  }
}
