__kernel void trial(__global const uint* words, __global ulong* answer) {
  *answer = stream8(words) + stream4(words + 2);
}
