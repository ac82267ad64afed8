/* What only kernels have: local memory, barriers, vectors, arguments, and variables that outlive a launch. */
#include "api/fixture.h"

#include <stdio.h>

enum { MAX_ITEMS = 512 };

/* Runs `k(global uint *out)` and returns its output. */
static const cl_uint *run(const char *source, const char *options, size_t items, size_t group)
{
    static cl_uint got[MAX_ITEMS];
    cl_kernel kernel = build_kernel(source, options);
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    launch(kernel, items, group);
    read_buffer(out, got, sizeof got);
    return got;
}

/* The quotient is unspecified (OpenCL C 3.0, 6.5.1), but nothing else may change. */
TEST(c_division_by_zero_harms_only_its_own_result)
{
    static const char source[] = SOURCE(kernel void k(global uint * out) {
        uint i = get_global_id(0), none = 0;
        int2 divisors = (int2)(3, none), quotients = (int)i / divisors;
        uint share = 60 / i, rest = 60 % (long)i;
        out[i] = (i == 0 ? 7 : share + rest) + (divisors != 0 ? quotients : 1).x;
        out[i + 8] = i ? 0 : 9;
        out[i + 16] = share + rest + i / none;
    });
    const cl_uint *got = run(source, "", 8, 8);
    for (unsigned i = 0; i < 8; i++) {
        CHECK_EQ(got[i], (i ? 60 / i + 60 % i : 7) + i / 3);
        CHECK_EQ(got[i + 8], i ? 0 : 9);
    }
}

TEST(c_built_ins_may_be_given_variables_that_some_work_items_never_set)
{
    static const char source[] = SOURCE(kernel void k(global uint * out) {
        uint i = get_global_id(0);
        float x;
        if (i < 3)
            x = atomic_inc(out + 8);
        float y = pow(x, 2.2f) + tgamma(x);
        out[i] = i < 3 ? y >= 0 : 5;
    });
    const cl_uint *got = run(source, "", 8, 8);
    for (unsigned i = 0; i < 8; i++)
        CHECK_EQ(got[i], i < 3 ? 1 : 5);
    CHECK_EQ(got[8], 3);
}

TEST(c_barriers_in_a_called_function_at_every_group_size)
{
    static const char source[] = SOURCE(
        __attribute__((noinline)) uint total(local uint *restrict part, uint own) {
            uint me = get_local_id(0);
            part[me] = own;
            for (uint step = 1; step < get_local_size(0); step *= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (me % (2 * step) == 0 && me + step < get_local_size(0))
                    part[me] += part[me + step];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            return part[0];
        } kernel void k(global uint * out) {
            local uint part[256];
            out[get_global_id(0)] = total(part, get_global_id(0));
        });
    static const unsigned sizes[] = {1, 3, 8, 17, 33, 100, 256};
    for (unsigned i = 0; i < COUNT(sizes); i++) {
        unsigned size = sizes[i];
        const cl_uint *got = run(source, NULL, 2 * size, size);
        for (unsigned item = 0; item < 2 * size; item++)
            CHECK_EQ(got[item], size * (size - 1) / 2 + item / size * size * size);
    }
}

TEST(c_restrict_does_not_hide_what_others_wrote)
{
    const cl_uint *got = run(SOURCE(kernel void k(global uint *restrict out) {
                                 size_t me = get_local_id(0);
                                 out[me] = 1;
                                 barrier(CLK_GLOBAL_MEM_FENCE);
                                 out[63 - me] = me;
                                 barrier(CLK_GLOBAL_MEM_FENCE);
                                 out[me] += 100;
                             }),
                             NULL, 64, 64);
    for (unsigned i = 0; i < 64; i++)
        CHECK_EQ(got[i], 163 - i);
}

TEST(c_first_local_variable_is_not_null)
{
    const cl_uint *got = run(SOURCE(kernel void k(global uint * out) {
                                 local uint first[4];
                                 local uint *volatile stored[2] = {first, 0};
                                 uint me = get_local_id(0);
                                 local uint *chosen = stored[me % 2];
                                 first[me] = me + 10;
                                 barrier(CLK_LOCAL_MEM_FENCE);
                                 out[me] = chosen ? chosen[3 - me] : (uint)(size_t)chosen;
                             }),
                             NULL, 4, 4);
    CHECK(!memcmp(got, (cl_uint[]){13, 0, 11, 0}, 4 * sizeof *got));
}

TEST(c_kernel_called_by_a_kernel)
{
    const cl_uint *got = run(SOURCE(
                                 typedef struct {
                                     char c;
                                     uint u[2];
                                 } pair;
                                 kernel void inner(global uint * out, pair p) {
                                     p.u[get_global_id(0)] += p.c;
                                     out[get_global_id(0)] = p.u[0] + p.u[1];
                                 } kernel void k(global uint * out) {
                                     pair p = {-3, {10, 20}};
                                     inner(out, p);
                                     out[2] = p.u[0] + p.u[1];
                                 }),
                             NULL, 2, 2);
    CHECK(!memcmp(got, (cl_uint[]){27, 27, 30}, 3 * sizeof *got));
}

TEST(c_struct_arguments_packed_and_aligned)
{
    struct __attribute__((packed)) {
        cl_char c;
        cl_ulong l;
        cl_short s[3];
    } tight = {-5, 0x1122334455667788, {1, -2, 3}};
    struct {
        cl_uchar tag;
        cl_float4 v;
    } roomy = {200, {{1, 2, 3, 4}}};
    cl_char3 small = {{-1, 2, -3}};
    cl_kernel kernel = build_kernel(SOURCE(
                                        typedef struct __attribute__((packed)) {
                                            char c;
                                            ulong l;
                                            short s[3];
                                        } tight;
                                        typedef struct {
                                            uchar tag;
                                            float4 v;
                                        } roomy;
                                        kernel void k(global long *out, tight t, char3 small, roomy r) {
                                            size_t i = get_global_id(0);
                                            out[i] = t.c + t.l + t.s[i] + r.tag + (int)r.v[i + 1] + small[i];
                                        }),
                                    NULL);
    cl_long got[3];
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    SET_ARGUMENT(kernel, 1, tight);
    SET_ARGUMENT(kernel, 2, small);
    SET_ARGUMENT(kernel, 3, roomy);
    launch(kernel, 3, 3);
    read_buffer(out, got, sizeof got);
    for (int i = 0; i < 3; i++)
        CHECK_EQ(got[i], tight.c + tight.l + tight.s[i] + roomy.tag + i + 2 + small.s[i]);
}

TEST(c_vector_elements_by_run_time_index)
{
    const cl_uint *got = run(SOURCE(kernel void k(global uint * out) {
                                 uint i = get_global_id(0);
                                 uchar16 bytes =
                                     (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * (uchar)(i + 1);
                                 long3 longs = (long3)(1, 2, 3) << 32;
                                 bytes[i] = 7;
                                 longs[i % 3] += (long)bytes[15 - i] << 32;
                                 out[i] = as_uint4(bytes)[i / 4] + (longs[i % 3] >> 32);
                             }),
                             NULL, 16, 16);
    for (unsigned i = 0; i < 16; i++) {
        uint8_t bytes[16];
        for (unsigned j = 0; j < 16; j++)
            bytes[j] = j == i ? 7 : j * (i + 1);
        cl_uint word;
        memcpy(&word, bytes + i / 4 * 4, sizeof word);
        CHECK_EQ(got[i], (cl_uint)(word + i % 3 + 1 + bytes[15 - i]));
    }
}

TEST(c_odd_integer_widths)
{
    static const unsigned widths[] = {2, 5, 12, 24, 33, 47, 63};
    for (unsigned w = 0; w < COUNT(widths); w++) {
        unsigned bits = widths[w];
        char options[32];
        snprintf(options, sizeof options, "-DBITS=%u", bits);
        const cl_uint *got = run(SOURCE(kernel void k(global ulong * out) {
                                     size_t i = get_global_id(0);
                                     unsigned _BitInt(BITS) u = (i + 1) * 0x9e3779b97f4a7c15UL, v = u * u + u;
                                     signed _BitInt(BITS) s = v;
                                     out[4 * i] = v >> 1;
                                     out[4 * i + 1] = s >> 1;
                                     out[4 * i + 2] = v / (u | (unsigned _BitInt(BITS))1);
                                     out[4 * i + 3] = (u < v) + 2 * (s < (signed _BitInt(BITS))u);
                                 }),
                                 options, 32, 32);
        for (uint64_t i = 0, mask = (UINT64_C(1) << bits) - 1, sign = mask / 2 + 1; i < 32; i++) {
            uint64_t u = (i + 1) * 0x9e3779b97f4a7c15 & mask, v = (u * u + u) & mask, words[4];
            int64_t s = (int64_t)((v ^ sign) - sign);
            memcpy(words, got + 8 * i, sizeof words);
            CHECK_EQ(words[0], v >> 1);
            CHECK_EQ(words[1], s >> 1);
            CHECK_EQ(words[2], v / (u | 1));
            CHECK_EQ(words[3], (u < v) + 2 * (s < (int64_t)((u ^ sign) - sign)));
        }
    }
}

TEST(c_work_item_functions_of_a_run_time_dimension)
{
    const cl_uint *got =
        run(SOURCE(kernel void k(global uint * out) {
                uint d = get_global_id(0);
                out[d] = get_global_size(d) * 1000 + get_local_size(d) * 100 + get_num_groups(d) * 10 + get_local_id(d);
            }),
            NULL, 6, 3);
    CHECK(!memcmp(got, (cl_uint[]){6320, 1110, 1110, 1110, 1110, 1110}, 6 * sizeof *got));
}

TEST(c_generic_pointers_know_their_space)
{
    skip_without("__opencl_c_generic_address_space");
    const cl_uint *got =
        run(SOURCE(
                __attribute__((noinline)) uint mark(uint * p) {
                    *p = 5;
                    return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL);
                } kernel void k(global uint * out) {
                    local uint shared[24];
                    uint own = 0, me = get_global_id(0);
                    shared[me] = 0;
                    uint *volatile places[3] = {&out[me], &shared[me], &own};
                    uint space = mark(places[me % 3]);
                    out[me] = space * 1000 + out[me] * 100 + shared[me] * 10 + own;
                }),
            "-cl-std=CL3.0", 24, 24);
    for (unsigned i = 0; i < 24; i++)
        CHECK_EQ(got[i], ((cl_uint[]){1500, 2050, 4005})[i % 3]);
}

TEST(c_program_scope_variables_last_between_launches)
{
    skip_without("__opencl_c_program_scope_global_variables");
    cl_kernel kernel = build_kernel(SOURCE(constant uint steps[2] = {3, 4}; global uint counters[2] = {10, 20};
                                           global uint *global second = &counters[1];
                                           constant uint *global stride = steps + 1; kernel void k(global uint * out) {
                                               static global uint launches;
                                               *second += *stride;
                                               out[0] = counters[0]++ * 10000 + counters[1] * 100 + ++launches;
                                           }),
                                    "-cl-std=CL3.0");
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof(cl_uint));
    for (cl_uint got, i = 1; i <= 3; i++) {
        launch(kernel, 1, 1);
        read_buffer(out, &got, sizeof got);
        CHECK_EQ(got, (9 + i) * 10000 + (20 + 4 * i) * 100 + i);
    }
}
