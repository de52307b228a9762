# Installs claret, builds the README's first program against it, and compares what it prints.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

file(READ ${SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```[^`]*```text\n([^`]*)```" found "${readme}")
set(expected "${CMAKE_MATCH_2}")
set(work ${BINARY_DIR}/package)
file(REMOVE_RECURSE ${work})
file(WRITE ${work}/example.cpp "${CMAKE_MATCH_1}")

run(${CMAKE_COMMAND} --install ${BINARY_DIR} --prefix ${work}/prefix)
run(${work}/prefix/bin/claret --version)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${work}/build -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${work}/prefix -DEXAMPLE=${work}/example.cpp)
run(${CMAKE_COMMAND} --build ${work}/build)
foreach(program by_cmake by_pkg_config)
  run(${work}/build/${program})
  if(NOT printed STREQUAL expected)
    message(FATAL_ERROR "The README's example prints\n${printed}but the README says\n${expected}")
  endif()
endforeach()
