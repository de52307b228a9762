pkg_check_modules(fft_peers REQUIRED IMPORTED_TARGET clFFT fftw3f)
find_library(fftw_threads fftw3f_threads REQUIRED)
target_link_libraries(bench_fft_rows PUBLIC ${fftw_threads} PkgConfig::fft_peers)

# VkFFT is a header of 32,000 lines that only writes kernels, so optimising it would gain nothing.
set_source_files_properties(fft/vkfft.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
