/* How fast kernels run. A time counts only once the launch's results have been checked. */
#include "benchmark.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct subject {
    struct workload workload;
    char *source;
    double amount; /* of operations or bytes; 0 asks for the time itself */
};

static double run(const struct driver *driver, const void *data)
{
    const struct subject *subject = data;
    if (!driver_has(driver, subject->workload.extension))
        return NAN;
    cl_kernel kernel = build_kernel(driver, subject->source, subject->workload.name);
    struct job job;
    cl_event event;
    job_init(&job, &subject->workload);
    REQUIRE(job_upload(&job, driver->context, kernel));
    REQUIRE(job_enqueue(&job, driver->profiled_queue, kernel, &event));
    double us = profiled_us(event);
    if (!job_verify(&job, driver->profiled_queue)) {
        fprintf(stderr, "benchmark: %s computes %s wrongly\n", driver->name, subject->workload.name);
        exit(EXIT_FAILURE);
    }
    job_finish(&job);
    REQUIRE(clReleaseKernel(kernel));
    return subject->amount ? subject->amount / us / 1e3 : us;
}

/* Frees the source. */
static void compare_kernel(struct subject subject, enum unit unit)
{
    require(subject.source ? CL_SUCCESS : CL_INVALID_VALUE, "reading a kernel's source");
    compare(subject.workload.name, unit, run, &subject);
    free(subject.source);
}

void compare_source(struct workload workload, char *source)
{
    compare_kernel((struct subject){workload, source, 0}, MICROSECONDS);
}

void compare_workloads(void)
{
    for (const struct workload *workload = workloads; workload->name; workload++)
        compare_source(*workload, workload_source(workload));
}

void compare_held_out(void)
{
    for (const struct workload *workload = held_out_workloads; workload->name; workload++)
        compare_kernel((struct subject){*workload, workload_source_in(KERNELS_FOLDER "/held_out", workload), 0},
                       MICROSECONDS);
}

static void compare_own_kernel(struct workload workload, enum unit unit, double amount)
{
    compare_kernel((struct subject){workload, workload_source_in(KERNELS_FOLDER "/benchmarks", &workload), amount},
                   unit);
}

/* The count of work-items is a multiple of what each of the usual parts runs at a time, so that no EU idles. */
enum { DENSE_ITEMS = 7 * 9 * 512, DENSE_ROUNDS = 16, DENSE_STEPS = 32 * DENSE_ROUNDS, DENSE_CHAINS = 4 };

/* Each step moves a chain by far more than the tolerance, so a kernel that skips one is caught. */
static void prepare_chains(struct job *job, float scale, double spread, double tolerance)
{
    enum { STARTS = 16 };
    const float shift = 1;
    float *values = job_add(job, ELEMENT_FLOAT, DENSE_ITEMS), *expected = job_expect(job, 0);
    job_add_value(job, ELEMENT_FLOAT, &scale);
    job_add_value(job, ELEMENT_FLOAT, &shift);
    job_add_value(job, ELEMENT_U32, &(cl_int){DENSE_ROUNDS});
    double sums[STARTS] = {0};
    for (int start = 0; start < STARTS; start++)
        for (int chain = 0; chain < DENSE_CHAINS; chain++) {
            double x = start + chain, factor = scale + x * spread;
            for (int step = 0; step < DENSE_STEPS; step++)
                x = x * factor + shift;
            sums[start] += x;
        }
    for (size_t i = 0; i < DENSE_ITEMS; i++) {
        values[i] = (float)(i % STARTS);
        expected[i] = (float)sums[i % STARTS];
    }
    job->global_size[0] = DENSE_ITEMS;
    job->tolerance = tolerance;
}

static void prepare_dense_mad(struct job *job)
{
    prepare_chains(job, 1 + 0x1p-9f, 0x1p-20, 1e-4);
}

/* A half's rounding would hide a step, unless the chains count in whole numbers. The kernel's spread rounds away. */
static void prepare_dense_half(struct job *job)
{
    prepare_chains(job, 1, 0, 0);
}

/* Each step adds 1, which stays exact in a half. */
static void prepare_half_chain(struct job *job)
{
    float *values = job_add(job, ELEMENT_FLOAT, DENSE_ITEMS), *expected = job_expect(job, 0);
    job_add_value(job, ELEMENT_FLOAT, &(float){1});
    job_add_value(job, ELEMENT_U32, &(cl_int){DENSE_ROUNDS});
    for (size_t i = 0; i < DENSE_ITEMS; i++) {
        values[i] = (float)(i % 100);
        expected[i] = values[i] + DENSE_STEPS;
    }
    job->global_size[0] = DENSE_ITEMS;
}

enum { GEMV_ROWS = 4096, GEMV_COLUMNS = 256 };

static void prepare_half_gemv(struct job *job)
{
    static const cl_half minus_two_to_two[] = {0xc000, 0xbc00, 0, 0x3c00, 0x4000};
    job_add(job, ELEMENT_FLOAT, GEMV_ROWS);
    cl_half *matrix = job_add(job, ELEMENT_U8, sizeof(cl_half[GEMV_ROWS][GEMV_COLUMNS]));
    cl_half *vector = job_add(job, ELEMENT_U8, sizeof(cl_half[GEMV_COLUMNS]));
    float *expected = job_expect(job, 0);
    job_add_value(job, ELEMENT_U32, &(cl_int){GEMV_COLUMNS});
    for (int at = 0; at < GEMV_ROWS * GEMV_COLUMNS; at++) {
        int column = at % GEMV_COLUMNS, weight = at % 23 % 5, input = column % 7 % 5;
        matrix[at] = minus_two_to_two[weight];
        vector[column] = minus_two_to_two[input];
        expected[at / GEMV_COLUMNS] += (float)((weight - 2) * (input - 2));
    }
    job->global_size[0] = GEMV_ROWS;
}

enum { STREAM_WORDS = 1 << 23 };

static void prepare_stream(struct job *job)
{
    job_add(job, ELEMENT_U32, STREAM_WORDS);
    cl_uint *source = job_add(job, ELEMENT_U32, STREAM_WORDS), *expected = job_expect(job, 0);
    for (cl_uint i = 0; i < STREAM_WORDS; i++)
        expected[i] = source[i] = i;
    job->global_size[0] = STREAM_WORDS / 4;
}

enum { GEMM_SIDE = 256, GEMM_LANES = 16, GEMM_ROWS = 8 };

static void prepare_gemm(struct job *job)
{
    enum { N = GEMM_SIDE };
    job_add(job, ELEMENT_FLOAT, N * N);
    float *a = job_add(job, ELEMENT_FLOAT, N * N), *b = job_add(job, ELEMENT_FLOAT, N * N), *c = job_expect(job, 0);
    job_add_value(job, ELEMENT_U32, &(cl_int){N});
    for (int i = 0; i < N * N; i++) {
        a[i] = (float)(i % 7 - 3);
        b[i] = (float)(i % 11 - 5);
    }
    for (int row = 0; row < N; row++)
        for (int k = 0; k < N; k++)
            for (int column = 0; column < N; column++)
                c[row * N + column] += a[row * N + k] * b[k * N + column];
    job->global_size[0] = N;
    job->global_size[1] = N / GEMM_ROWS;
    job->local_size[0] = GEMM_LANES;
    job->local_size[1] = 4;
}

static const double dense_operations = 2.0 * DENSE_ITEMS * DENSE_STEPS * DENSE_CHAINS;

void compare_peaks(void)
{
    compare_own_kernel((struct workload){"dense_mad", NULL, prepare_dense_mad}, GIGAFLOPS, dense_operations);
    compare_own_kernel((struct workload){"stream_copy", NULL, prepare_stream}, GIGABYTES_PER_SECOND,
                       2.0 * STREAM_WORDS * sizeof(cl_uint));
}

void compare_features(void)
{
    compare_own_kernel((struct workload){"gemm_sub_group", "cl_intel_subgroups", prepare_gemm}, GIGAFLOPS,
                       2.0 * GEMM_SIDE * GEMM_SIDE * GEMM_SIDE);
    compare_own_kernel((struct workload){"dense_half", "cl_khr_fp16", prepare_dense_half}, GIGAFLOPS, dense_operations);
    compare_own_kernel((struct workload){"half_chain", "cl_khr_fp16", prepare_half_chain}, GIGAFLOPS,
                       dense_operations / DENSE_CHAINS);
    compare_own_kernel((struct workload){"half_gemv", "cl_khr_fp16", prepare_half_gemv}, GIGAFLOPS,
                       2.0 * GEMV_ROWS * GEMV_COLUMNS);
}
