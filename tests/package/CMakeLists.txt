# A user's project: one EXAMPLE against the installed package, or against the sources at CLARET_URL.
cmake_minimum_required(VERSION 4.4)
project(user CXX)

if(CLARET_URL)
  include(FetchContent)
  FetchContent_Declare(claret GIT_REPOSITORY ${CLARET_URL} GIT_TAG ${CLARET_COMMIT})
  FetchContent_MakeAvailable(claret)
else()
  find_package(claret 0.1 REQUIRED)

  find_package(PkgConfig REQUIRED)
  pkg_check_modules(found REQUIRED IMPORTED_TARGET claret)
  add_executable(by_pkg_config ${EXAMPLE})
  target_compile_features(by_pkg_config PRIVATE cxx_std_23)
  target_link_libraries(by_pkg_config PRIVATE PkgConfig::found)
endif()

add_executable(by_cmake ${EXAMPLE})
target_link_libraries(by_cmake PRIVATE claret::claret)
