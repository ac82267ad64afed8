add_executable(benchmark benchmark.c host.c kernels.c transfers.c)
target_compile_definitions(benchmark PRIVATE BENCHMARK_FOLDER="${PROJECT_SOURCE_DIR}/kernels/benchmarks")
target_link_libraries(benchmark PRIVATE workloads)
