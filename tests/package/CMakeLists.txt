# A user's project: the README's example against the installed package, found in both ways.
cmake_minimum_required(VERSION 3.24)
project(readme CXX)

find_package(claret REQUIRED)
add_executable(by_cmake ${EXAMPLE})
target_link_libraries(by_cmake PRIVATE claret::claret)

find_package(PkgConfig REQUIRED)
pkg_check_modules(found REQUIRED IMPORTED_TARGET claret)
add_executable(by_pkg_config ${EXAMPLE})
target_compile_features(by_pkg_config PRIVATE cxx_std_20)
target_link_libraries(by_pkg_config PRIVATE PkgConfig::found)
