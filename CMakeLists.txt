cmake_minimum_required(VERSION 3.22)
project(Cruller VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "OpenCL 3.1 driver for Intel Gen7 to Gen11 GPUs")
set(CRULLER_MONTH 26.12) # of this version

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/llvm.cmake)
include(cmake/spirv.cmake)
option(BUILD_TESTING "Build the tests and the benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_GNU_SOURCE CRULLER_VERSION="${PROJECT_VERSION}" CRULLER_MONTH="${CRULLER_MONTH}")
add_compile_options(-Wall -Wextra
                    "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes;-Wstrict-prototypes>"
                    # Tables leave their last fields zero. Clang, unlike GCC, warns of that in designated elements.
                    "$<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-missing-field-initializers>")

foreach(folder common backend tools kernels src sim examples packaging)
  add_subdirectory(${folder})
endforeach()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(benchmark)
  add_subdirectory(utests)
endif()
