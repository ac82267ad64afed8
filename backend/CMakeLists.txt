# Everything after the import. It needs no LLVM, so the tests of a pass link it alone.
file(GLOB pass_sources CONFIGURE_DEPENDS ir/*.c opt/*.c lower/*.c ra/*.c sched/*.c isa/*.c driver/pipeline*.c)
add_library(cruller-passes STATIC ${pass_sources})
target_include_directories(cruller-passes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cruller-passes PUBLIC cruller-common m)

set(CRULLER_LLVM_VERSION 19 CACHE STRING "Major version of the LLVM and Clang to build with")
find_program(LLVM_CONFIG_${CRULLER_LLVM_VERSION} llvm-config-${CRULLER_LLVM_VERSION} REQUIRED)
foreach(folder bindir libdir includedir)
  execute_process(COMMAND ${LLVM_CONFIG_${CRULLER_LLVM_VERSION}} --${folder}
                  OUTPUT_VARIABLE llvm_${folder} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/builtins/CMakeLists.txt)
  add_subdirectory(builtins)
endif()
