/* Starting threads: their ids and arguments, the state that launches share, and the addresses that they are given. */
#include "tests/trial.h"

static const char step[] =
    SOURCE(kernel void k(global uint *words, uint number) { words[ID] = words[ID] * 3 + number + ID; });

static void test_launch(void)
{
    enum { NUMBER = 5 };
    const cl_uint *before = random_words(ITEMS);
    cl_mem buffer = new_buffer(before, ITEMS);
    LAUNCH(build(step), {buffer}, .number = NUMBER);
    const cl_uint *words = read_words(buffer);
    for (cl_uint i = 0; i < ITEMS; i++)
        expect(i, words[i], before[i] * 3 + NUMBER + i);
}

static const char number_by_group[] = SOURCE(kernel void k(global uint *words, uint number) {
    words[ID] = number + get_local_id(0) + get_group_id(0) * get_local_size(0);
});

/* No launch needs another, so each loads its arguments, and every third a new descriptor, while the threads of the one
 * before are still starting. */
static void test_overlap(void)
{
    enum { LAUNCHES = 12 };
    cl_kernel kernels[] = {build(step), build(number_by_group)};
    cl_mem buffers[LAUNCHES];
    hold_queue();
    for (cl_uint n = 0; n < LAUNCHES; n++) {
        buffers[n] = new_buffer(NULL, ITEMS);
        LAUNCH(kernels[n / 3 % 2], {buffers[n]}, .number = n * ITEMS, .group = GROUP >> n % 2);
    }
    release_queue();
    for (cl_uint n = 0; n < LAUNCHES; n++) {
        const cl_uint *words = read_words(buffers[n]);
        for (cl_uint i = 0; i < ITEMS; i++)
            expect(n * ITEMS + i, words[i], n * ITEMS + i);
    }
}

static void test_timestamps(void)
{
    enum { QUEUED, SUBMITTED, STARTED, ENDED, TIME_COUNT };
    profile_queue();
    cl_kernel kernel = build(step);
    cl_mem buffer = new_buffer(NULL, ITEMS);
    cl_event event;
    double start = seconds_now();
    LAUNCH(kernel, {buffer}, .event = &event);
    check("waiting for the GPU", clFinish(trial.queue));
    double host_ns = (seconds_now() - start) * 1e9;

    cl_ulong times[TIME_COUNT];
    for (cl_uint i = 0; i < TIME_COUNT; i++)
        check("profiling",
              clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof *times, &times[i], NULL));
    if (times[QUEUED] > times[SUBMITTED] || times[SUBMITTED] > times[STARTED] || times[STARTED] >= times[ENDED])
        fail("the times of a launch are out of order");
    double gpu_ns = (double)(times[ENDED] - times[STARTED]);
    if (gpu_ns > host_ns)
        fail("a launch took %.0f ns by the GPU's clock, but only %.0f ns by the host's", gpu_ns, host_ns);
}

static void test_no_local_ids(void)
{
    enum { NUMBER = 7 };
    cl_mem buffer = new_buffer(NULL, FEW_ITEMS);
    LAUNCH(
        build(SOURCE(kernel void k(global uint * words, uint number) { atomic_add(&words[get_group_id(0)], number); })),
        {buffer}, .number = NUMBER);
    const cl_uint *words = read_words(buffer);
    for (cl_uint i = 0; i < FEW_ITEMS; i++)
        expect(i, words[i], i < ITEMS / GROUP ? GROUP * NUMBER : 0);
}

/* Each work-item draws a ticket from its group, and then one from the launch. */
static void test_shared_atomics(void)
{
    cl_mem buffer = new_buffer(NULL, ITEMS + 1);
    LAUNCH(build(SOURCE(kernel void k(global uint * words) {
               local uint drawn;
               drawn = 0;
               barrier(CLK_LOCAL_MEM_FENCE);
               words[atomic_inc(words + get_global_size(0))] = atomic_inc(&drawn) < get_local_size(0);
               barrier(CLK_LOCAL_MEM_FENCE);
               if (drawn != get_local_size(0))
                   words[get_global_id(0)] = 2;
           })),
           {buffer});
    const cl_uint *words = read_words(buffer);
    for (cl_uint i = 0; i <= ITEMS; i++)
        expect(i, words[i], i < ITEMS ? 1 : ITEMS);
}

static const char count_visits[] = SOURCE(kernel void k(global uint *words) {
    atomic_add(&words[get_global_linear_id()], get_global_id(0) + (get_global_id(1) << 8) + (get_global_id(2) << 16));
});

/* Groups that leave the last thread part empty, in a range that leaves the last groups part empty. */
static void test_ragged_groups(void)
{
    enum { X = 23, Y = 10, Z = 5 };
    const size_t offset[] = {1, 2, 3}, range[] = {X, Y, Z}, group[] = {7, 3, 2};
    cl_kernel kernel = build(count_visits);
    cl_mem buffer = new_buffer(NULL, X * Y * Z);
    check("setting an argument", clSetKernelArg(kernel, 0, sizeof buffer, (void *)&buffer));
    check("a launch", clEnqueueNDRangeKernel(trial.queue, kernel, 3, offset, range, group, 0, NULL, NULL));
    const cl_uint *words = read_words(buffer);
    for (size_t i = 0; i < X * Y * Z; i++)
        expect(i, words[i], (i % X + offset[0]) + ((i / X % Y + offset[1]) << 8) + ((i / X / Y + offset[2]) << 16));
}

static const char weigh_arguments[] = SOURCE(kernel void k(global uint *words, struct table table) {
    uint sum = ID;
    _Pragma("unroll") for (uint i = 0; i < WORDS; i++) sum = sum * 3 ^ table.at[i];
    words[ID] = sum;
});

/* Before Gen7.5 each thread has its own copy of the arguments, so this is as large as a CURBE gets. */
static void test_many_arguments(void)
{
    enum { WORDS = 240 };
    const cl_uint *table = random_words(WORDS);
    cl_kernel kernel =
        build_printed("enum { WORDS = %d }; struct table { uint at[WORDS]; }; %s", WORDS, weigh_arguments);
    size_t group = largest_group(kernel), items = 2 * group;
    cl_mem buffer = new_buffer(NULL, items);
    check("setting an argument", clSetKernelArg(kernel, 0, sizeof buffer, (void *)&buffer));
    check("setting an argument", clSetKernelArg(kernel, 1, WORDS * sizeof *table, table));
    check("a launch", clEnqueueNDRangeKernel(trial.queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    const cl_uint *words = read_words(buffer);
    for (cl_uint item = 0; item < items; item++) {
        cl_uint sum = item;
        for (unsigned i = 0; i < WORDS; i++)
            sum = sum * 3 ^ table[i];
        expect(item, words[item], sum);
    }
}

static const char classify_pointers[] = SOURCE(kernel void k(global uint *words) {
    local uint shared[GROUP];
    uint own = 0, *volatile pointers[] = {words + ID, shared + get_local_id(0), &own, 0};
    uint *pointer = pointers[(ID + get_group_id(0)) % 4], kinds = !pointer;
    if (pointer) {
        *pointer = 1;
        kinds = *pointer * (2 * !!to_global(pointer) + 4 * !!to_local(pointer) + 8 * !!to_private(pointer));
    }
    words[ID] = kinds;
});

/* Linux places a context's first buffer as low as it can, where it could be taken for null or for another space. */
static void test_generic_pointers(void)
{
    static const cl_uint kinds[] = {2, 4, 8, 1};
    cl_mem buffer = new_buffer(NULL, FEW_ITEMS);
    LAUNCH(build(classify_pointers), {buffer}, .items = FEW_ITEMS);
    const cl_uint *words = read_words(buffer);
    for (cl_uint i = 0; i < FEW_ITEMS; i++)
        expect(i, words[i], kinds[(i + i / GROUP) % COUNT_OF(kinds)]);
}

static void test_shared_addresses(void)
{
    struct node {
        struct node *next;
        cl_ulong value;
    } *nodes = clSVMAlloc(trial.context, CL_MEM_READ_WRITE, FEW_ITEMS * sizeof *nodes, 0);
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(trial.device, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, NULL);
    if (!capabilities)
        skip("this GPU lacks shared virtual memory");
    if (!nodes)
        fail("shared virtual memory could not be allocated");
    check("a map",
          clEnqueueSVMMap(trial.queue, CL_TRUE, CL_MAP_WRITE, nodes, FEW_ITEMS * sizeof *nodes, 0, NULL, NULL));
    for (cl_uint i = 0; i < FEW_ITEMS; i++)
        nodes[i] = (struct node){&nodes[i / 2], i};
    check("an unmap", clEnqueueSVMUnmap(trial.queue, nodes, 0, NULL, NULL));

    cl_kernel kernel = build("struct node { global struct node *next; ulong value; };"
                             "kernel void k(global uint *words, global struct node *nodes) {"
                             "    words[ID] = nodes[ID].next->next->value;"
                             "}");
    cl_mem buffer = new_buffer(NULL, FEW_ITEMS);
    check("setting an argument", clSetKernelArg(kernel, 0, sizeof buffer, (void *)&buffer));
    check("setting an argument", clSetKernelArgSVMPointer(kernel, 1, nodes));
    check("a launch", clEnqueueNDRangeKernel(trial.queue, kernel, 1, NULL, &(size_t){FEW_ITEMS}, NULL, 0, NULL, NULL));
    const cl_uint *words = read_words(buffer);
    for (cl_uint i = 0; i < FEW_ITEMS; i++)
        expect(i, words[i], i / 2 / 2);
}

const struct test dispatch_tests[] = {
    {"launch", test_launch, IN_SELF_TEST, "Arguments, work-item ids, and a read back"},
    {"overlap", test_overlap, IN_SELF_TEST, "Launches that run at the same time, with different arguments and code"},
    {"timestamps", test_timestamps, IN_SELF_TEST, "Profiled times, against the host's clock"},
    {"no-local-ids", test_no_local_ids, AT_EACH_WIDTH, "Threads that need no inputs of their own"},
    {"shared-atomics", test_shared_atomics, AT_EACH_WIDTH, "One atomic for all lanes of a thread"},
    {"ragged-groups", test_ragged_groups, AT_EACH_WIDTH, "Execution masks and ids in three dimensions"},
    {"many-arguments", test_many_arguments, AT_EACH_WIDTH,
     "The largest CURBE: 1 KiB of arguments in the largest group"},
    {"generic-pointers", test_generic_pointers, AT_EACH_WIDTH,
     "Null and generic pointers, with a context's first buffer"},
    {"shared-addresses", test_shared_addresses, 0, "Pointers that the host stored in shared virtual memory"},
    {0},
};
