# Tests of single passes and of the encoder. They need no LLVM and no GPU.
file(GLOB sources CONFIGURE_DEPENDS *.c support/*.c)
add_executable(backend-tests ${sources})
target_link_libraries(backend-tests PRIVATE test-support cruller-passes)
add_test(NAME backend COMMAND backend-tests)
