# The driver's own kernels, compiled for every part and linked into it as an array.
set(parts ivb byt hsw bdw chv skl bxt kbl glk cfl icl ehl)

foreach(part ${parts})
  add_custom_command(OUTPUT ${part}.bin
                     COMMAND crullerc --device ${part} ${CMAKE_CURRENT_SOURCE_DIR}/transfers.cl -o ${part}.bin
                             -- -cl-std=CL3.0
                     DEPENDS crullerc cruller-backend transfers.cl VERBATIM)
  list(APPEND binaries ${part}.bin)
endforeach()

add_custom_command(OUTPUT transfer_binaries.c
                   COMMAND ${CMAKE_COMMAND} "-DBINARIES=${binaries}" -DOUTPUT=transfer_binaries.c
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
                   DEPENDS ${binaries} embed.cmake VERBATIM)
add_library(cruller-kernels STATIC transfer_binaries.c)
target_include_directories(cruller-kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cruller-kernels PRIVATE cruller-common)
