find_package(OpenCL REQUIRED)

add_executable(random-kernels evaluate.c generate.c main.c operations.c print.c reduce.c)
target_link_libraries(random-kernels PRIVATE OpenCL::OpenCL)
