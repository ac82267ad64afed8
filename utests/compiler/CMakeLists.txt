# The C files here are part of the utests program. Each file in cases/ is a piglit test of one kind of fault.
add_test(NAME crullerc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/crullerc.sh $<TARGET_FILE:crullerc>)
add_driver_test(compiler-calls skl ${CMAKE_COMMAND} -E env CRULLER_DEBUG=calls,spill,validate $<TARGET_FILE:utests> c_*)

get_directory_property(ci_parts DIRECTORY ../api DEFINITION ci_parts)
foreach(part ${ci_parts} byt chv kbl glk cfl ehl)
  add_driver_test(cases-${part} ${part} ${CMAKE_CURRENT_SOURCE_DIR}/cases/run)
  if(NOT part IN_LIST ci_parts)
    set_tests_properties(cases-${part} PROPERTIES LABELS full)
  endif()
endforeach()

# The whole project again, compiled by Clang and on LLVM 22.
set(other ${CMAKE_CURRENT_BINARY_DIR}/llvm-22)
add_test(NAME clang-and-llvm-22
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR} ${other} --build-noclean
                 --build-generator ${CMAKE_GENERATOR}
                 --build-options -DCRULLER_LLVM_VERSION=22 -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
                                 -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
                 --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure
                                --tests-regex "^(backend|library|crullerc|utests-(ivb|skl))$")
set_tests_properties(clang-and-llvm-22 PROPERTIES LABELS full TIMEOUT 3600)
