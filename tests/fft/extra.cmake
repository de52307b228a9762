pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3l)
target_link_libraries(fft_test PRIVATE PkgConfig::fftw)

# Convolutions and structured matrices add no skeleton of their own, so one run of them is enough.
set_property(TEST fft.phone APPEND PROPERTY ENVIRONMENT GTEST_FILTER=Fft.*)
