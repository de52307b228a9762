// Writes an operand as planes of 16-bit parts, in its own orientation, for the copy engine to read.
KERNEL {
  BEGIN();
  const index_t across = minors / WIDTH;
  const index_t item = get_global_id(0);
  if (item >= matrices * majors * across) return;
  const index_t matrix = item / across / majors;
  const index_t major = item / across % majors;
  const index_t minor = item % across * WIDTH;
  REALS(WIDTH) values = ALONG_DEPTH ? load(matrix, major, minor) : load(matrix, minor, major);
  const long plane_size = (long)majors * pitch;
  STORE_PARTS(__global, packed + matrix * PARTS * plane_size + (long)major * pitch + minor,
              plane_size, values, WIDTH);
}
