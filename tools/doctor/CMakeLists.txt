find_package(OpenCL REQUIRED)
pkg_check_modules(DRM_INTEL REQUIRED IMPORTED_TARGET libdrm_intel)

add_executable(cruller-doctor main.c machine.c selftest.c)
target_link_libraries(cruller-doctor PRIVATE cruller-common OpenCL::OpenCL PkgConfig::DRM_INTEL ${CMAKE_DL_LIBS})
set_source_files_properties(selftest.c PROPERTIES
                            COMPILE_DEFINITIONS SELFTEST_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/selftest.cl"
                            OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/selftest.cl)
