# Everything after the import. It needs no LLVM, so the tests of a pass link it alone.
file(GLOB pass_sources CONFIGURE_DEPENDS ir/*.c opt/*.c opt/*/*.c legalize/*.c select/*.c emit/*.c machine/*.c ra/*.c sched/*.c isa/*.c
     driver/pipeline*.c driver/prospects*.c)
add_library(cruller-passes STATIC ${pass_sources})
target_include_directories(cruller-passes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cruller-passes PUBLIC cruller-common m)

add_subdirectory(builtins)

set(clang_base_header ${clang_headers}/opencl-c-base.h)
set(prelude_header ${CMAKE_CURRENT_SOURCE_DIR}/builtins/prelude.h)
set(extension_header ${CMAKE_CURRENT_SOURCE_DIR}/builtins/extensions.h)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/driver/exports.map)

file(GLOB frontend_sources CONFIGURE_DEPENDS llvm/*.c llvm/*.cpp llvm/import/*.c llvm/spirv/*.c driver/*.c)
list(REMOVE_ITEM frontend_sources ${pass_sources})
add_library(cruller-backend SHARED ${frontend_sources})
target_link_libraries(cruller-backend PRIVATE cruller-passes cruller-builtins LLVM::Clang Threads::Threads)
target_link_options(cruller-backend PRIVATE -Wl,--no-undefined -Wl,--version-script=${exports})
set_target_properties(cruller-backend PROPERTIES LINK_DEPENDS ${exports})
set_source_files_properties(llvm/clang.cpp PROPERTIES COMPILE_OPTIONS "-std=gnu++17;-O1;-fno-rtti;-fno-exceptions")
set_source_files_properties(
  llvm/source.c
  PROPERTIES COMPILE_DEFINITIONS
             "CLANG_BASE_HEADER=\"${clang_base_header}\";PRELUDE_HEADER=\"${prelude_header}\";EXTENSION_HEADER=\"${extension_header}\""
             OBJECT_DEPENDS "${clang_base_header};${prelude_header};${extension_header}")

# All of it again with ASan and UBSan, for the test that asks for that. Lint sees these sources through the above.
add_library(cruller-sanitized STATIC EXCLUDE_FROM_ALL ${pass_sources} ${frontend_sources})
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_include_directories(cruller-sanitized PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(cruller-sanitized PRIVATE -O1 -g1 "$<$<COMPILE_LANGUAGE:C>:${sanitizers}>")
target_link_options(cruller-sanitized INTERFACE ${sanitizers})
target_link_libraries(cruller-sanitized PRIVATE cruller-builtins LLVM::Clang Threads::Threads PUBLIC cruller-common m)
set_target_properties(cruller-sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
