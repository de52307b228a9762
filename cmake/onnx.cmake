# The library claret::onnx and the command `claret run`, if ONNX and protobuf are installed.
find_package(Protobuf QUIET)
if(Protobuf_FOUND)
  find_package(ONNX CONFIG QUIET)
endif()
if(NOT TARGET onnx_proto)
  message(STATUS "ONNX was not found: claret::onnx and `claret run` are left out")
  return()
endif()

file(GLOB_RECURSE onnx_sources CONFIGURE_DEPENDS src/onnx/*.cpp)
file(GLOB_RECURSE onnx_kernels CONFIGURE_DEPENDS src/onnx/*.cl)
add_library(claret_onnx SHARED ${onnx_sources})
add_library(claret::onnx ALIAS claret_onnx)
claret_configure(claret_onnx)
claret_join_folders(claret_onnx)
claret_precompile(claret_onnx)
claret_embed_kernels(claret_onnx ${onnx_kernels})
target_include_directories(claret_onnx PRIVATE src)
target_link_libraries(claret_onnx PUBLIC claret PRIVATE onnx_proto fmt::fmt)
set_target_properties(claret_onnx PROPERTIES EXPORT_NAME onnx VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH "$ORIGIN"
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
install(TARGETS claret_onnx EXPORT claret)

file(GLOB run_sources CONFIGURE_DEPENDS src/cli/run/*.cpp)
target_sources(claret_cli PRIVATE ${run_sources})
target_link_libraries(claret_cli PRIVATE claret_onnx ${CMAKE_DL_LIBS})
