__kernel void add(__global const float* x, __global const float* y, __global float* sum) {
  const size_t i = get_global_id(0);
  sum[i] = x[i] + y[i];
}
