# The manual's C++ is compiled, as one file, and never linked. Errors name the page and the line.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
add_library(manual OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
claret_configure(manual)
target_include_directories(manual PRIVATE .)
target_compile_options(manual PRIVATE -Wno-unused -Wno-unused-parameter -Wno-pedantic)
target_link_libraries(manual PRIVATE claret OpenCL::OpenCL)

if(NOT CLBlast_FOUND)
  list(FILTER pages EXCLUDE REGEX "interop.md$")
endif()
if(TARGET claret::mpi)
  target_link_libraries(manual PRIVATE claret::mpi)
else()
  list(FILTER pages EXCLUDE REGEX "mpi.md$")
endif()

add_custom_command(OUTPUT manual.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=manual.cpp
          -P ${CMAKE_CURRENT_LIST_DIR}/extract.cmake
  DEPENDS ${pages} ${CMAKE_CURRENT_LIST_DIR}/extract.cmake
  COMMENT "Extracting the manual's code" VERBATIM)
add_test(NAME manual COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target manual)
