/* Loops with run-time counts, which the optimiser unrolls, and addresses, which it rebuilds. */
#include "api/fixture.h"

#include <stdio.h>

enum { ITEMS = 32, WORDS = 64 };

/* Each form is OpenCL C and host C at once. `a` and `b` differ between lanes. */
#define LOOP_FORMS(X)                                                    \
    X(0, for (int i = a; i < b; i++))                                    \
    X(1, for (int i = a; i <= b - 1; i++))                               \
    X(2, for (int i = b; i > a; i--))                                    \
    X(3, for (uint i = a; i != (uint)b; i++))                            \
    X(4, for (uint i = b; i != (uint)a; i--))                            \
    X(5, for (uint i = a; i < (uint)b && b - a < 20 && b != -1; i += 2)) \
    X(6, for (long i = a; i < b; i += step))                             \
    X(7, for (uint i = b - a; i > 0; i /= 2))                            \
    X(8, for (int i = b - a; i >= 0; i -= 3))
#define LOOP_BODY sum = sum * 31 + words[(uint)i % 64] + (uint)i;

static uint32_t host_loop(unsigned form, int a, int b, int step, const uint32_t *words)
{
    typedef uint32_t uint;
    uint sum = 1;
#define X(number, header) \
    if (form == number)   \
    header LOOP_BODY
    LOOP_FORMS(X)
#undef X
    return sum;
}

TEST(loops_run_every_count_at_the_ends_of_their_types)
{
#define TEXT(...) SOURCE(__VA_ARGS__)
#define X(number, header) SOURCE(header),
    static const char *const headers[] = {LOOP_FORMS(X)};
    static const int32_t starts[] = {0, -17, 1, INT32_MIN + 1, INT32_MAX - 15};
    uint32_t words[WORDS], sums[ITEMS];
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = (uint32_t)test_random();

    for (unsigned form = 0; form < COUNT(headers); form++) {
        char source[512];
        snprintf(source, sizeof source,
                 "kernel void k(global uint *sums, global const uint *words, int a, int step) {"
                 "int b = a + get_global_id(0) %% 16; uint sum = 1; %s %s sums[get_global_id(0)] = sum; }",
                 headers[form], TEXT(LOOP_BODY));
        cl_kernel kernel = build_kernel(source, NULL);
        cl_mem result = buffer_argument(kernel, 0, NULL, sizeof sums);
        buffer_argument(kernel, 1, words, sizeof words);
        for (unsigned i = 0; i < COUNT(starts); i++) {
            int step = 1 + (int)i % 3;
            SET_ARGUMENT(kernel, 2, starts[i]);
            SET_ARGUMENT(kernel, 3, step);
            launch(kernel, ITEMS, 0);
            read_buffer(result, sums, sizeof sums);
            for (int item = 0; item < ITEMS; item++)
                if (sums[item] != host_loop(form, starts[i], starts[i] + item % 16, step, words))
                    FAIL("%s from %d for %d", headers[form], starts[i], item % 16);
        }
    }
}

TEST(division_by_an_argument_is_exact)
{
    static const uint32_t divisors[] = {1, 2, 3, 7, 640, 65537, 0x7fffffff, 0x80000000, 0x80000001, 0xffffffff};
    uint32_t numbers[WORDS] = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff}, results[WORDS][2];
    for (unsigned i = 6; i < WORDS; i++)
        numbers[i] = (uint32_t)test_random() >> i % 32;
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint2 * results, global const uint *numbers, uint d) {
                                        uint x = numbers[get_global_id(0)];
                                        results[get_global_id(0)] = (uint2)(x / d, x % d);
                                    }),
                                    NULL);
    cl_mem result = buffer_argument(kernel, 0, NULL, sizeof results);
    buffer_argument(kernel, 1, numbers, sizeof numbers);
    for (unsigned i = 0; i < COUNT(divisors); i++) {
        SET_ARGUMENT(kernel, 2, divisors[i]);
        launch(kernel, WORDS, 0);
        read_buffer(result, results, sizeof results);
        for (unsigned j = 0; j < WORDS; j++) {
            CHECK_EQ(results[j][0], numbers[j] / divisors[i]);
            CHECK_EQ(results[j][1], numbers[j] % divisors[i]);
        }
    }
}

/* The first divisor of each pair is the same in all lanes, and the second in all trips. */
TEST(division_by_a_shared_number_is_exact)
{
    enum { EDGES = 8, COUNT = 40 };
    uint32_t numbers[COUNT] = {1, 2, 3, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffd, 0xffffffff};
    static uint32_t results[COUNT][COUNT][8];
    for (unsigned i = EDGES; i < COUNT; i++)
        numbers[i] = ((uint32_t)test_random() >> i % 32 | 1) * (i % 3 ? 1 : -1);
    cl_kernel kernel = build_kernel(SOURCE(
                                        uint4 divide(uint x, uint y) {
                                            return (uint4)(x / y, x % y, (int)x / (int)y, (int)x % (int)y);
                                        } kernel void k(global uint8 * results, global const uint *numbers) {
                                            uint own = numbers[get_global_id(0)];
                                            for (uint i = 0; i < get_global_size(0); i++)
                                                results[get_global_id(0) * get_global_size(0) + i] =
                                                    (uint8)(divide(own, numbers[i]), divide(numbers[i], own));
                                        }),
                                    NULL);
    cl_mem result = buffer_argument(kernel, 0, NULL, sizeof results);
    buffer_argument(kernel, 1, numbers, sizeof numbers);
    launch(kernel, COUNT, COUNT);
    read_buffer(result, results, sizeof results);
    for (unsigned i = 0; i < COUNT; i++)
        for (unsigned j = 0; j < COUNT; j++) {
            uint32_t x = numbers[i], y = numbers[j];
            bool overflows = x == 0x80000000 && y == 0xffffffff;
            uint32_t expected[] = {x / y, x % y, overflows ? 0 : (int)x / (int)y, overflows ? 0 : (int)x % (int)y};
            for (unsigned k = 0; k < (overflows ? 2 : 4); k++) {
                CHECK_EQ(results[i][j][k], expected[k]);
                CHECK_EQ(results[j][i][4 + k], expected[k]);
            }
        }
}

TEST(guarded_loads_may_point_anywhere_when_the_guard_fails)
{
    int32_t in[ITEMS], out[ITEMS], far = 1 << 27;
    for (int i = 0; i < ITEMS; i++)
        in[i] = i * i + 1;
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *out, global const int *in, global const int *absent, int far) {
                         int i = get_global_id(0), sum = in[i];
                         if (i > 0)
                             sum += in[i - 1];
                         if (i > far)
                             sum += in[i - far] + absent[i];
                         out[i] = sum;
                     }),
                     NULL);
    cl_mem result = buffer_argument(kernel, 0, NULL, sizeof out);
    buffer_argument(kernel, 1, in, sizeof in);
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
    SET_ARGUMENT(kernel, 3, far);
    launch(kernel, ITEMS, 0);
    read_buffer(result, out, sizeof out);
    for (int i = 0; i < ITEMS; i++)
        CHECK_EQ(out[i], in[i] + (i ? in[i - 1] : 0));
}

TEST(a_loop_obeys_each_of_its_flags)
{
    enum { LANES = 21, TRIPS = 7 };
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * data, int trips, int flags) {
                                        global uint *own = data + get_global_id(0) * (trips + 1);
                                        uint sum = 0;
                                        for (int i = 0; i < trips; i++) {
                                            if (flags & 1)
                                                own[i] += sum;
                                            sum += flags & 2 ? own[i] / (sum | 1) : own[i];
                                        }
                                        own[trips] = sum;
                                    }),
                                    NULL);
    SET_ARGUMENT(kernel, 1, (cl_int){TRIPS});
    for (cl_int flags = 0; flags < 4; flags++) {
        cl_uint data[LANES][TRIPS + 1], got[LANES][TRIPS + 1];
        for (size_t i = 0; i < LANES * (TRIPS + 1); i++)
            data[i % LANES][i / LANES] = (cl_uint)test_random();
        cl_mem buffer = buffer_argument(kernel, 0, data, sizeof data);
        SET_ARGUMENT(kernel, 2, flags);
        launch(kernel, LANES, LANES);
        read_buffer(buffer, got, sizeof got);
        for (size_t lane = 0; lane < LANES; lane++) {
            cl_uint sum = 0;
            for (size_t i = 0; i < TRIPS; i++) {
                CHECK_EQ(got[lane][i], data[lane][i] + (flags & 1 ? sum : 0));
                sum += flags & 2 ? got[lane][i] / (sum | 1) : got[lane][i];
            }
            CHECK_EQ(got[lane][TRIPS], sum);
        }
    }
}
