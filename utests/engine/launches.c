#include "api/fixture.h"

#include <stdlib.h>

static const char record_ids[] = SOURCE(kernel void k(global ulong *out) {
    size_t item = 0;
    for (int d = 2; d >= 0; d--)
        item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    for (int d = 0; d < 3; d++) {
        global ulong *facts = out + (item * 3 + d) * 5;
        facts[0] += get_global_id(d) + 1;
        facts[1] = get_local_id(d);
        facts[2] = get_group_id(d);
        facts[3] = get_local_size(d);
        facts[4] = get_num_groups(d);
    }
});

/* A null `local` is the driver's choice, which the first work-item then reveals. */
static void check_ids(cl_kernel kernel, const size_t offset[3], const size_t global[3], const size_t *local)
{
    size_t items = global[0] * global[1] * global[2];
    cl_ulong(*facts)[3][5] = malloc(items * sizeof *facts);
    cl_mem out = buffer_argument(kernel, 0, NULL, items * sizeof *facts);
    OK(clEnqueueNDRangeKernel(the_queue(), kernel, 3, offset, global, local, 0, NULL, NULL));
    read_buffer(out, facts, items * sizeof *facts);
    for (size_t item = 0; item < items; item++) {
        for (size_t d = 0, rest = item; d < 3; rest /= global[d++]) {
            size_t id = rest % global[d], size = local ? local[d] : facts[0][d][3], left = global[d] - id / size * size;
            CHECK_EQ(facts[item][d][0], offset[d] + id + 1);
            CHECK_EQ(facts[item][d][1], id % size);
            CHECK_EQ(facts[item][d][2], id / size);
            CHECK_EQ(facts[item][d][3], left < size ? left : size);
            CHECK_EQ(facts[item][d][4], (global[d] + size - 1) / size);
        }
    }
    OK(clReleaseMemObject(out));
    free(facts);
}

TEST(launch_gives_each_work_item_its_ids)
{
    cl_kernel kernel = build_kernel(record_ids, NULL);
    for (int i = 0; i < 16; i++) {
        size_t offset[3], global[3], local[3];
        for (int d = 0; d < 3; d++) {
            offset[d] = test_random() % 1000;
            local[d] = 1 + test_random() % 5;
            global[d] = local[d] * (1 + test_random() % 3);
        }
        check_ids(kernel, offset, global, i % 2 ? local : NULL);
    }
}

TEST(launch_with_ragged_edges)
{
    cl_kernel kernel = build_kernel(record_ids, "-cl-std=CL3.0");
    for (int i = 0; i < 16; i++) {
        size_t offset[3], global[3], local[3];
        for (int d = 0; d < 3; d++) {
            offset[d] = test_random() % 1000;
            local[d] = 1 + test_random() % 5;
            global[d] = 1 + test_random() % 11;
        }
        check_ids(kernel, offset, global, local);
    }
    check_ids(kernel, (size_t[3]){0}, (size_t[]){1009, 1, 1}, NULL);
}

TEST(launch_with_ids_beyond_32_bits)
{
    cl_uint bits;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
    size_t edge = bits == 64 ? (size_t)1 << 32 : (size_t)1 << 31;
    check_ids(build_kernel(record_ids, NULL), (size_t[]){edge - 40, edge - 1, edge + 5}, (size_t[]){96, 2, 1},
              (size_t[]){32, 1, 1});
}

TEST(launch_of_many_groups_is_cut_without_loss)
{
    skip_unless_cruller();
    enum { WIDTH = 171, HEIGHT = 31, DEPTH = 7, ITEMS = WIDTH * HEIGHT * DEPTH };
    static cl_uint got[ITEMS];
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global uint * out, uint rounds) {
            uint i = (get_group_id(2) * get_num_groups(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
            uint value = out[i] + i;
            for (uint round = 0; round < rounds; round++)
                value = value * value + 1;
            out[i] = value;
        }),
        NULL);
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1}));
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event done;
    OK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, (size_t[]){WIDTH, HEIGHT, DEPTH}, (size_t[]){1, 1, 1}, 0, NULL,
                              &done));
    OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    for (cl_uint i = 0; i < ITEMS; i++)
        CHECK_EQ(got[i], i * i + 1);
    cl_ulong start, end;
    OK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(start < end);
}

TEST(launches_fill_many_batches)
{
    enum { LAUNCHES = 3000 };
    static cl_int got[LAUNCHES];
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out, int i) { out[i] = out[i - 1] + i; }), NULL);
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    for (cl_int i = 1; i < LAUNCHES; i++) {
        SET_ARGUMENT(kernel, 1, i);
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 1, NULL, &(size_t){1}, NULL, 1, &gate, NULL));
        if (i == LAUNCHES / 2)
            OK(clSetUserEventStatus(gate, CL_COMPLETE));
        if (i > LAUNCHES - 100)
            OK(clFlush(the_queue()));
    }
    read_buffer(out, got, sizeof got);
    for (cl_int i = 0; i < LAUNCHES; i++)
        CHECK_EQ(got[i], i * (i + 1) / 2);
}

/* Later variants need more of the shared state than the first: local memory, and private memory. */
TEST(launches_in_one_batch_change_the_shared_state)
{
    enum { ITEMS = 384, GROUP = 128 };
    static const struct {
        const char *options;
        cl_uint local_words;
    } variants[] = {{"-DPRIVATE=1 -DSPACE=global", 0},    {"-DPRIVATE=1 -DSPACE=local", GROUP},
                    {"-DPRIVATE=200 -DSPACE=global", 0},  {"-DPRIVATE=2000 -DSPACE=global", 0},
                    {"-DPRIVATE=1 -DSPACE=local", 16384}, {"-DPRIVATE=100 -DSPACE=global", 0}};
    const char *source = "kernel void k(global uint *out, uint words, uint step, SPACE uint *shared) {\n"
                         "    uint own[PRIVATE], i = get_global_id(0), last = (PRIVATE - 1) / step * step;\n"
                         "    for (uint j = 0; j < PRIVATE; j += step) own[j] = i + j;\n"
                         "    uint value = own[last] - last + own[out[i]];\n"
                         "    if (words) {\n"
                         "        shared[words - 1 - get_local_id(0)] = value;\n"
                         "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "        value = shared[words - 1 - (get_local_id(0) ^ 127)] ^ 2 * 127;\n"
                         "    }\n"
                         "    out[i] = value;\n"
                         "}\n";
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    cl_mem results[COUNT(variants)];
    for (size_t i = 0; i < COUNT(variants); i++) {
        cl_kernel kernel = build_kernel(source, variants[i].options);
        cl_uint words = variants[i].local_words, step = 49;
        results[i] = buffer_argument(kernel, 0, NULL, ITEMS * sizeof(cl_uint));
        SET_ARGUMENT(kernel, 1, words);
        SET_ARGUMENT(kernel, 2, step);
        OK(clSetKernelArg(kernel, 3, words ? words * sizeof words : sizeof(cl_mem), NULL));
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 1, &gate, NULL));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < COUNT(variants); i++) {
        cl_uint got[ITEMS];
        read_buffer(results[i], got, sizeof got);
        for (cl_uint j = 0; j < ITEMS; j++)
            CHECK_EQ(got[j], 2 * j);
    }
}

TEST(launch_with_the_most_arguments_and_the_largest_group)
{
    size_t group;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL));
    cl_kernel plain = build_kernel(SOURCE(kernel void k(global uint * out) { out[get_global_id(0)] = 1; }), NULL);
    cl_kernel kernel =
        build_kernel(SOURCE(
                         typedef struct { uint words[250]; } table; kernel void k(global uint * out, table t) {
                             out[get_local_id(0)] += t.words[get_local_id(0) % 250];
                         }),
                     NULL);
    /* The smallest Gen7 GPUs, of up to six EUs, lack the room to give every thread its own copy of the arguments. */
    cl_uint units;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    if (units <= 6)
        OK(clGetKernelWorkGroupInfo(kernel, the_device(), CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL));
    CHECK(group >= 256);
    cl_uint words[250], got[1024];
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = (cl_uint)test_random();
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    SET_ARGUMENT(plain, 0, out);
    SET_ARGUMENT(kernel, 1, words);
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    OK(clEnqueueNDRangeKernel(the_queue(), plain, 1, NULL, &group, NULL, 1, &gate, NULL));
    launch(kernel, group, group);
    launch(kernel, group, group);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(out, got, sizeof got);
    for (size_t i = 0; i < group; i++)
        CHECK_EQ(got[i], (cl_uint)(1 + 2 * words[i % 250]));
}

TEST(launches_that_go_by_address_are_ordered)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * a, global uint * b, global uint * none) {
                                        global uint *volatile chosen[2] = {a, b};
                                        uint i = get_global_id(0);
                                        chosen[i % 2][i / 2] += none ? 100 : i;
                                    }),
                                    NULL);
    cl_uint got[2][32];
    cl_mem a = buffer_argument(kernel, 0, NULL, sizeof got[0]), b = buffer_argument(kernel, 1, NULL, sizeof got[1]);
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
    for (int i = 0; i < 9; i++) {
        launch(kernel, 64, 0);
        if (i % 3 == 2)
            OK(clFinish(the_queue()));
    }
    read_buffer(a, got[0], sizeof got[0]);
    read_buffer(b, got[1], sizeof got[1]);
    for (cl_uint i = 0; i < 64; i++)
        CHECK_EQ(got[i % 2][i / 2], 9 * i);
}

TEST(launch_of_a_prime_size_needs_no_local_size)
{
    enum { PRIME = 1009 };
    cl_uint got[PRIME + 64];
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global uint * out) { out[get_global_id(0)] += get_global_size(0) + get_global_id(0); }),
        "-cl-std=CL1.2");
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    launch(kernel, PRIME, 0);
    read_buffer(out, got, sizeof got);
    for (cl_uint i = 0; i < COUNT(got); i++)
        CHECK_EQ(got[i], i < PRIME ? PRIME + i : 0);

    /* A kernel that can tell gets groups of one size. */
    kernel = build_kernel(SOURCE(kernel void k(global uint * out) { out[get_global_id(0)] = get_local_size(0); }),
                          "-cl-std=CL1.2");
    SET_ARGUMENT(kernel, 0, out);
    launch(kernel, PRIME, 0);
    read_buffer(out, got, sizeof got);
    for (cl_uint i = 0; i < PRIME; i++)
        CHECK_EQ(PRIME % got[i], 0);
}

/* The first launch shares no buffer with the second, so only the change of state can put a stall between them. */
TEST(launch_that_spills_follows_one_that_does_not)
{
    enum { ITEMS = 64, VALUES = 160 };
    cl_kernel light = build_kernel(SOURCE(kernel void k(global uint * out) { out[get_global_id(0)] = 1; }), NULL);
    cl_kernel heavy = build_kernel("kernel void k(volatile global uint *out) {\n"
                                   "    uint values[160], i = get_global_id(0), sum = 0;\n"
                                   "#pragma unroll\n"
                                   "    for (int j = 0; j < 160; j++) values[j] = out[i] + i * j;\n"
                                   "#pragma unroll\n"
                                   "    for (int j = 159; j >= 0; j--) out[i] = sum = sum * 3 + values[j];\n"
                                   "}\n",
                                   NULL);
    cl_uint got[ITEMS];
    buffer_argument(light, 0, NULL, sizeof got);
    cl_mem out = buffer_argument(heavy, 0, NULL, sizeof got);
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    OK(clEnqueueNDRangeKernel(the_queue(), light, 1, NULL, &(size_t){ITEMS}, NULL, 1, &gate, NULL));
    launch(heavy, ITEMS, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(out, got, sizeof got);
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_uint sum = 0;
        for (cl_uint j = VALUES; j--;)
            sum = sum * 3 + i * j;
        CHECK_EQ(got[i], sum);
    }
}
