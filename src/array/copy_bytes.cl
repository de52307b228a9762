// Both places are aligned to 16 bytes, and each work-item takes that many.
__kernel void copy_bytes(__global const uchar* from, const long from_offset, __global uchar* to,
                         const long to_offset, const long bytes) {
  const long first = 16 * get_global_id(0);
  from += from_offset + first;
  to += to_offset + first;
  if (first + 16 <= bytes) {
    *(__global uint4*)to = *(__global const uint4*)from;
  } else {
    for (int i = 0; first + i < bytes; ++i) to[i] = from[i];
  }
}
