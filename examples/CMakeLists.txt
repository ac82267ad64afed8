find_package(OpenCL REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

add_library(example-support STATIC example.c)
target_link_libraries(example-support PUBLIC OpenCL::OpenCL m)

# Each program carries its kernels, from kernels/examples, as the string kernel_source.
foreach(name gather highpass image_copy md5 nbody vout)
  set(kernels ${PROJECT_SOURCE_DIR}/kernels/examples/${name}.cl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
  file(READ ${kernels} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(GENERATE OUTPUT ${name}_source.c CONTENT "const char kernel_source[] = \"${bytes}\";\n")

  add_executable(example-${name} ${name}.c ${name}_source.c)
  target_link_libraries(example-${name} PRIVATE example-support)
  set_target_properties(example-${name} PROPERTIES OUTPUT_NAME ${name}
                                                   RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/examples)
endforeach()
target_link_libraries(example-highpass PRIVATE PkgConfig::STB)

pkg_check_modules(MD REQUIRED IMPORTED_TARGET libmd)
target_link_libraries(example-md5 PRIVATE PkgConfig::MD)
