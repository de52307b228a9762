include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/claret)
install(TARGETS claret EXPORT claret)
install(DIRECTORY include/claret TYPE INCLUDE)
install(EXPORT claret NAMESPACE claret:: FILE claretTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/claretConfig.cmake.in claretConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(claretConfigVersion.cmake COMPATIBILITY SameMinorVersion)

file(RELATIVE_PATH pkgconfig_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/claret.pc.in claret.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/claretConfig.cmake ${PROJECT_BINARY_DIR}/claretConfigVersion.cmake
  DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/claret.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(claret_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS claret_cli)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/deb.cmake)
endif()
