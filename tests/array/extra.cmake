# The random programs compute their references on the host, element by element.
set_source_files_properties(array/random_program.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
