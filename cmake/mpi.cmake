# The library claret::mpi and `claret solve` under mpirun, if MPI is installed.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "MPI was not found: claret::mpi is left out")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS src/mpi/*.cpp)
add_library(claret_mpi SHARED ${mpi_sources})
add_library(claret::mpi ALIAS claret_mpi)
claret_configure(claret_mpi)
claret_join_folders(claret_mpi)
target_include_directories(claret_mpi PRIVATE src)
target_link_libraries(claret_mpi PUBLIC claret MPI::MPI_CXX PRIVATE fmt::fmt Eigen3::Eigen)
set_target_properties(claret_mpi PROPERTIES EXPORT_NAME mpi VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH "$ORIGIN"
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
install(TARGETS claret_mpi EXPORT claret)

target_sources(claret_cli PRIVATE src/cli/mpi/solve.cpp)
set_source_files_properties(src/cli/solve.cpp PROPERTIES COMPILE_DEFINITIONS CLARET_WITH_MPI)
target_link_libraries(claret_cli PRIVATE claret_mpi)
