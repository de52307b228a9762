// Visits the channels of a pixel together: a work-item for each pixel on a GPU, and whole rows for
// each thread on a CPU. With a TARGET, the hooks give the pixels of that image.
#ifdef TARGET
#define INTO(lanes) pixel.lanes =
#else
#define INTO(lanes)
#endif

KERNEL {
  BEGIN();
  for (index_t y = get_global_id(1); y < height; y += get_global_size(1)) {
    const index_t n = y / rows;
    const index_t h = y - n * rows;
    for (index_t x = get_global_id(0); x < width; x += get_global_size(0)) {
      const index_t c = x / columns * 4;
      const index_t w = x - c / 4 * columns;
      float4 pixel = 0;
#if HAS_WHOLE_PIXELS
      if (c + 4 <= channels) INTO(xyzw) four_channels(n, c, h, w);
#endif
#if SPARE_CHANNELS
      if (c + 4 > channels) {
        INTO(x) one_channel(n, c, h, w);
        if (SPARE_CHANNELS < 3) INTO(y) one_channel(n, c + 1, h, w);
        if (SPARE_CHANNELS < 2) INTO(z) one_channel(n, c + 2, h, w);
      }
#endif
#ifdef TARGET
      write_imagef(TARGET, (int2)((int)x, (int)y), pixel);
#endif
    }
  }
}
