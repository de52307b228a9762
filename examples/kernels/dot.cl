__kernel void dot_product(__global const float4* x, __global const float4* y,
                          __global float* dots) {
  const size_t i = get_global_id(0);
  dots[i] = dot(x[i], y[i]);
}
