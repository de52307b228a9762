# One Debian package with the libraries, the headers and the program: `make deb`.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The claret authors")
set(CPACK_PACKAGE_DESCRIPTION "claret generates, fuses and caches OpenCL kernels for NumPy-style C++.
This package has the libraries, their headers and the command-line tool.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Only recommended, since vendors also install their drivers without apt.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libeigen3-dev, libopenmpi-dev, ocl-icd-opencl-dev")
include(CPack)
