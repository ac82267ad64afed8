#include "api/fixture.h"
#include "workloads/workload.h"

#include <stdlib.h>

static void run(const char *name)
{
    const struct workload *workload = workloads;
    while (strcmp(workload->name, name) != 0)
        workload++;
    if (workload->extension)
        skip_without(workload->extension);

    char *source = workload_source(workload);
    CHECK(source);
    cl_kernel kernel = clCreateKernel(build_program(source, NULL), name, NULL);
    free(source);

    struct job job;
    job_init(&job, workload);
    OK(job_upload(&job, the_context(), kernel));
    OK(job_enqueue(&job, the_queue(), kernel, NULL));
    CHECK(job_verify(&job, the_queue()));
    job_finish(&job);
}

#define WORKLOAD(name)    \
    TEST(workload_##name) \
    {                     \
        run(#name);       \
    }

WORKLOAD(bitonic)
WORKLOAD(black_scholes)
WORKLOAD(compact)
WORKLOAD(convolve)
WORKLOAD(fft)
WORKLOAD(gemm_naive)
WORKLOAD(gemm_tiled)
WORKLOAD(hash64)
WORKLOAD(histogram)
WORKLOAD(jacobi_fp64)
WORKLOAD(knn)
WORKLOAD(mandelbrot)
WORKLOAD(md5)
WORKLOAD(nbody)
WORKLOAD(reduce)
WORKLOAD(saxpy)
WORKLOAD(sobel)
WORKLOAD(spmv)
WORKLOAD(tonemap)
WORKLOAD(transpose)
