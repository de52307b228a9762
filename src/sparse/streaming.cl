// For NVIDIA GPUs: loads of data that is read once, which leave the caches to the vector.
static inline uint stream4(__global const void* from) {
  uint bits;
  asm("ld.global.cs.nc.b32 %0, [%1];" : "=r"(bits) : "l"((ulong)from));
  return bits;
}

static inline ulong stream8(__global const void* from) {
  ulong bits;
  asm("ld.global.cs.nc.b64 %0, [%1];" : "=l"(bits) : "l"((ulong)from));
  return bits;
}

#define load_column(entry) as_int(stream4(column_data + (entry)))
#if VALUE_BYTES == 8
#define load_value(entry) as_double(stream8(value_data + (entry)))
#else
#define load_value(entry) as_float(stream4(value_data + (entry)))
#endif
