cmake_minimum_required(VERSION 4.4)
project(claret VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Fused array mathematics, linear algebra and FFT on any OpenCL device")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "claret needs GCC 16 or newer, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(CLARET_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(CLARET_BUILD_BENCHMARKS "Build the benchmarks, which need the peer libraries" OFF)
option(CLARET_UNITY_BUILD "Compile the files of each folder as one" ON)

include(GNUInstallDirs)
include(cmake/targets.cmake)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and looking would preprocess each file twice.

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

set(layers runtime graph codegen plan array dense sparse fft io linalg solve nmf)
list(TRANSFORM layers REPLACE ".+" "src/\\0/*.cpp" OUTPUT_VARIABLE source_patterns)
list(TRANSFORM layers REPLACE ".+" "src/\\0/*.cl" OUTPUT_VARIABLE kernel_patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source_patterns})
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${kernel_patterns})

add_library(claret SHARED ${sources})
add_library(claret::claret ALIAS claret)
claret_configure(claret)
claret_join_folders(claret)
claret_precompile(claret)
# GCC cannot compile Eigen's prefetches without optimisation after a precompiled header.
set_source_files_properties(src/solve/direct.cpp src/solve/eigen/host_eigen.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
claret_embed_kernels(claret ${kernels})
target_include_directories(claret PRIVATE src PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(claret PRIVATE CLARET_VERSION="${PROJECT_VERSION}")
target_link_libraries(claret PRIVATE OpenCL::OpenCL Threads::Threads fmt::fmt Eigen3::Eigen
  ZLIB::ZLIB nlohmann_json::nlohmann_json PkgConfig::xxhash)
set_target_properties(claret PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} WINDOWS_EXPORT_ALL_SYMBOLS ON)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(claret_cli ${cli_sources})
claret_configure(claret_cli)
claret_join_folders(claret_cli)
target_include_directories(claret_cli PRIVATE src)
target_compile_definitions(claret_cli PRIVATE CLARET_VERSION="${PROJECT_VERSION}")
target_link_libraries(claret_cli PRIVATE claret CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(claret_cli PROPERTIES OUTPUT_NAME claret)

include(cmake/onnx.cmake OPTIONAL)
include(cmake/mpi.cmake OPTIONAL)
include(cmake/install.cmake)

if(CLARET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CLARET_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
