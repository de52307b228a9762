pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3l)
target_link_libraries(fft_test PRIVATE PkgConfig::fftw)
