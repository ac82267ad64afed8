/* Kernels that meet the limits and errata of code generation. A strict simulator stops at those that are not kept. */
#include "api/fixture.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 40 };

static void run_in_place(const char *source, void *data, size_t size)
{
    cl_kernel kernel = build_kernel(source, "");
    cl_mem buffer = buffer_argument(kernel, 0, data, size);
    launch(kernel, ITEMS, ITEMS);
    read_buffer(buffer, data, size);
}

/* More than the 12 KiB of scratch that Gen7 has, with lanes asleep and private variables beside them. */
TEST(code_that_spills_past_scratch)
{
    enum { VALUES = 640 };
    static uint32_t data[VALUES][ITEMS], before[VALUES][ITEMS];
    for (unsigned v = 0; v < VALUES; v++)
        for (unsigned i = 0; i < ITEMS; i++)
            data[v][i] = before[v][i] = (uint32_t)test_random();
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    fputs("kernel void k(global volatile uint *p) { p += get_global_id(0); volatile uint own[9]; own[*p % 9] = 7;",
          out);
    for (unsigned v = 0; v < VALUES; v++)
        fprintf(out, "uint v%u = p[%u];", v, v * ITEMS);
    fputs("if (v0 & 1) {", out);
    for (unsigned v = 1; v < VALUES; v++)
        fprintf(out, "v%u += p[0];", v);
    fputs("}", out);
    for (unsigned v = 0; v < VALUES; v++)
        fprintf(out, "p[%u] = v%u + own[v0 %% 9];", v * ITEMS, VALUES - 1 - v);
    fputs("}", out);
    fclose(out);

    run_in_place(source, data, sizeof data);
    for (unsigned v = 0; v < VALUES; v++)
        for (unsigned i = 0; i < ITEMS; i++)
            CHECK_EQ(data[VALUES - 1 - v][i], before[v][i] + 7 + (v && before[0][i] & 1 ? before[0][i] : 0));
    free(source);
}

/* The loop's body is longer than the 256 KiB that Gen7's branches reach. */
TEST(code_that_branches_far)
{
    enum { STEPS = 6000 };
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    fputs("kernel void k(global uint *p) { uint i = get_global_id(0), x = i; for (uint n = 0; n < i % 4; n++) {"
          "if (i % 5 == n) break;",
          out);
    for (unsigned step = 0; step < STEPS; step++)
        fprintf(out, "x = (x ^ x >> 7 ^ %uu) + 70000;", 100000 + step);
    fputs("} p[i] = x; }", out);
    fclose(out);

    uint32_t data[ITEMS] = {0};
    run_in_place(source, data, sizeof data);
    for (uint32_t i = 0; i < ITEMS; i++) {
        uint32_t x = i;
        for (unsigned n = 0; n < i % 4 && i % 5 != n; n++)
            for (unsigned step = 0; step < STEPS; step++)
                x = (x ^ x >> 7 ^ (100000 + step)) + 70000;
        CHECK_EQ(data[i], x);
    }
    free(source);
}

TEST(code_around_errata_of_single_instructions)
{
    int32_t data[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        data[i] = i * 50000017;
    run_in_place(SOURCE(kernel void k(global int *p) {
                     local int shared[40];
                     int i = get_global_id(0), x = p[i];
                     shared[i] = mul_hi(x, x - 9);
                     barrier(CLK_LOCAL_MEM_FENCE);
                     float power = native_powr(2.0f, (float)(i % 8));
                     int whole = (int)copysign(fma(power, power, 0.75f), (float)x);
                     p[i] = x > 99 ? shared[39 - i] + whole - (x < i * i * 2000000) : 0;
                 }),
                 data, sizeof data);
    for (int64_t i = 1; i < ITEMS; i++) {
        int64_t other = (39 - i) * 50000017, is_less = i * 50000017 < (int32_t)(uint32_t)(i * i * 2000000);
        CHECK_EQ(data[i], (other * (other - 9) >> 32) + (1 << 2 * (i % 8)) - is_less);
    }
}

TEST(code_that_narrows_doubles_rounds_to_nearest_even)
{
    static const double edges[] = {1 + 0x1p-24, 1 + 0x3p-24, 1 + 0x1p-24 + 0x1p-52, 2 - 0x1p-25,
                                   0,           FLT_MAX,     0x1.fffffefp127,       0x1.ffffffp127,
                                   DBL_MAX,     INFINITY,    0x1.ffffffp-126,       1e-300};
    skip_without("cl_khr_fp64");
    double data[ITEMS], before[ITEMS];
    for (unsigned i = 0; i < ITEMS; i++)
        data[i] = before[i] = (i / 2 < COUNT(edges) ? edges[i / 2] : (double)test_random()) * (i % 2 ? -1 : 1);
    run_in_place("kernel void k(global double *p) { p[get_global_id(0)] = (float)p[get_global_id(0)]; }", data,
                 sizeof data);
    for (unsigned i = 0; i < ITEMS; i++)
        if (data[i] != (float)before[i] || !signbit(data[i]) != !signbit(before[i]))
            FAIL("%a became %a", before[i], data[i]);
}

/* Packed halves through divergence, calls, comparisons and more of them than there are registers. Every number is a
 * small whole one, so nothing rounds. */
TEST(code_on_packed_halves)
{
    enum { VALUES = 160 };
    skip_without("cl_khr_fp16");
    static int32_t data[VALUES][ITEMS], before[VALUES][ITEMS];
    for (unsigned v = 0; v < VALUES; v++)
        for (unsigned i = 0; i < ITEMS; i++)
            data[v][i] = before[v][i] = (int32_t)(test_random() % 9) - 4;
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
          "__attribute__((noinline)) half grow(half a, half b) { return fma(a, b, a < b ? a : 3.0h); }"
          "kernel void k(global volatile int *p) { p += get_global_id(0);",
          out);
    for (unsigned v = 0; v < VALUES; v++)
        fprintf(out, "half v%u = p[%u];", v, v * ITEMS);
    fputs("for (int n = 0; n < *p; n++) {", out);
    for (unsigned v = 2; v < VALUES; v++)
        fprintf(out, "v%u = fma(v0, v1, -v%u) + (half)get_work_dim();", v, v);
    fputs("half t = v0; v0 = v1; v1 = t; } v0 = grow(v0, v1);", out);
    for (unsigned v = 0; v < VALUES; v++)
        fprintf(out, "p[%u] = v%u;", v * ITEMS, v);
    fputs("}", out);
    fclose(out);

    run_in_place(source, data, sizeof data);
    for (unsigned i = 0; i < ITEMS; i++) {
        bool is_odd = before[0][i] > 0 && before[0][i] % 2;
        int32_t a = before[is_odd][i], b = before[!is_odd][i];
        CHECK_EQ(data[0][i], a * b + (a < b ? a : 3));
        CHECK_EQ(data[1][i], b);
        for (unsigned v = 2; v < VALUES; v++)
            CHECK_EQ(data[v][i], is_odd ? a * b - before[v][i] + 1 : before[v][i]);
    }
    free(source);
}

TEST(code_that_multiplies_and_adds_uniform_halves)
{
    skip_without("cl_khr_fp16");
    static int32_t data[5][ITEMS];
    for (int i = 0; i < ITEMS; i++)
        data[0][i] = i % 7;
    run_in_place("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                 "kernel void k(global int *p) {"
                 "    half a = p[2], b = p[3], c = p[5];"
                 "    size_t n = get_global_size(0);"
                 "    p += get_global_id(0);"
                 "    half x = *p;"
                 "    p[n] = fma(a, x, x); p[2 * n] = fma(x, -b, c); p[3 * n] = fma(a, b, x); p[4 * n] = fma(a, b, -c);"
                 "}",
                 data, sizeof data);
    for (int i = 0; i < ITEMS; i++) {
        CHECK_EQ(data[1][i], 3 * (i % 7));
        CHECK_EQ(data[2][i], 5 - 3 * (i % 7));
        CHECK_EQ(data[3][i], 6 + i % 7);
        CHECK_EQ(data[4][i], 1);
    }
}

TEST(code_that_reads_single_lanes_in_place)
{
    skip_without("cl_intel_subgroups");
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global float *p, global uint *sizes, uint trips) {
                         float x = p[get_global_id(0)];
                         for (uint i = 0; i < trips; i++)
                             x = fma(intel_sub_group_shuffle(x, 2), 2.0f, -intel_sub_group_shuffle(x + 1, 7)) + x;
                         p[get_global_id(0)] = intel_sub_group_shuffle(x, 1) + get_global_id(0);
                         sizes[0] = get_max_sub_group_size();
                     }),
                     "");
    float data[64], x[64];
    uint32_t width = 0, trips = 3;
    for (unsigned i = 0; i < COUNT(data); i++)
        data[i] = x[i] = (float)(test_random() % 100);
    cl_mem buffer = buffer_argument(kernel, 0, data, sizeof data),
           widths = buffer_argument(kernel, 1, NULL, sizeof width);
    SET_ARGUMENT(kernel, 2, trips);
    launch(kernel, COUNT(data), COUNT(data));
    read_buffer(buffer, data, sizeof data);
    read_buffer(widths, &width, sizeof width);
    for (unsigned i = 0; i < COUNT(data); i++) {
        const float *lanes = &x[i - i % width];
        float shift = 0;
        for (unsigned trip = 0; trip < trips; trip++)
            shift += 2 * (lanes[2] + shift) - (lanes[7] + shift + 1);
        CHECK_EQ(data[i], lanes[1] + shift + (float)i);
    }
}
