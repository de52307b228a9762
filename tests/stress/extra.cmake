target_link_libraries(stress_test PRIVATE ${CMAKE_DL_LIBS})
