# mpi_test starts `claret solve` through the launcher. mpi_ranks is itself started on four ranks.
if(NOT TARGET claret_mpi)
  set_target_properties(mpi_test PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(mpi mpi.phone PROPERTIES DISABLED ON)
  return()
endif()
target_compile_definitions(mpi_test PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")

file(GLOB rank_sources CONFIGURE_DEPENDS mpi/ranks/*.cpp)
add_executable(mpi_ranks ${rank_sources})
claret_configure(mpi_ranks)
claret_join_folders(mpi_ranks)
target_link_libraries(mpi_ranks PRIVATE test_support claret::mpi)
target_precompile_headers(mpi_ranks REUSE_FROM test_support)
add_test(NAME mpi.ranks COMMAND ${MPIEXEC_EXECUTABLE} -n 4 $<TARGET_FILE:mpi_ranks>)

# More ranks than cores, perhaps as root in a container, which talk through shared memory alone.
set_property(TEST mpi mpi.phone mpi.ranks APPEND PROPERTY ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo
  POCL_MAX_PTHREAD_COUNT=1)
set_property(TEST mpi.ranks APPEND PROPERTY ENVIRONMENT "POCL_DEVICES=pthread pthread")
set_tests_properties(mpi mpi.phone mpi.ranks PROPERTIES TIMEOUT 300)
