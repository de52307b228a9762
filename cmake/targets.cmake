# Settings that all of claret's own targets share.
function(claret_configure target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=120
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
  endif()
endfunction()

# Compiles the files of each folder as one, in half the time. Their private names must differ.
function(claret_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLARET_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Parsing these takes a third of the time that a typical file needs.
function(claret_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <complex>
    <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional> <ranges> <set> <span>
    <string> <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

# Makes each src/FOLDER/NAME.cl available as the string NAME_cl in "FOLDER/NAME.cl.hpp".
function(claret_embed_kernels target)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR}/src ${source})
    get_filename_component(name ${source} NAME_WE)
    add_custom_command(OUTPUT ${generated}/${relative}.hpp
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DHEADER=${generated}/${relative}.hpp
              -DNAME=${name}_cl -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      DEPENDS ${source} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      COMMENT "Embedding ${relative}" VERBATIM)
    list(APPEND headers ${generated}/${relative}.hpp)
  endforeach()
  add_custom_target(${target}_embedded DEPENDS ${headers})
  add_dependencies(${target} ${target}_embedded)
  target_include_directories(${target} SYSTEM PRIVATE ${generated})
endfunction()
