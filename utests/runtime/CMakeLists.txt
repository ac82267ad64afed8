find_package(OpenCL REQUIRED)

add_executable(runtime-tests grid.c layout.c)
target_link_libraries(runtime-tests PRIVATE test-support cruller-runtime)
add_test(NAME runtime COMMAND runtime-tests)

add_executable(faulted faulted.c)
target_link_libraries(faulted PRIVATE OpenCL::OpenCL)
