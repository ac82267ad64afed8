#include "selftest.h"

#include "machine.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Enough groups to reach every subslice of the largest part. */
enum { GROUP_SIZE = 64, ITEMS = 64 * GROUP_SIZE, LOCAL_WORDS = 64 * 1024 / 4, PRIVATE_WORDS = 128, PAGE_SIZE = 4096 };

__asm__(".pushsection .rodata\nkernel_source: .incbin \"" SELFTEST_SOURCE "\"\n.byte 0\n.popsection");
extern const char kernel_source[];

/* The first failure sticks, so that a test reads as its steps. */
struct trial {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem buffer, image;
    cl_event event; /* of the last launch */
    char failure[128];
    alignas(PAGE_SIZE) cl_uint words[ITEMS];
};

static void check(struct trial *trial, const char *step, cl_int status)
{
    if (status && !*trial->failure)
        snprintf(trial->failure, sizeof trial->failure, "%s gave OpenCL error %d", step, status);
}

static void expect(struct trial *trial, const cl_uint *words, unsigned index, cl_uint expected)
{
    if (!*trial->failure && words[index] != expected)
        snprintf(trial->failure, sizeof trial->failure, "word %u is %#x, not %#x", index, words[index], expected);
}

/* Word i starts as i. */
static void make_buffer(struct trial *trial, cl_mem_flags flags)
{
    cl_int status;
    for (unsigned i = 0; i < ITEMS; i++)
        trial->words[i] = i;
    trial->buffer = clCreateBuffer(trial->context, flags, sizeof trial->words, trial->words, &status);
    check(trial, "making a buffer", status);
}

static void launch(struct trial *trial, const char *name, cl_uint number)
{
    const size_t items = ITEMS, group_size = GROUP_SIZE;
    cl_int status;
    cl_kernel kernel = clCreateKernel(trial->program, name, &status);
    check(trial, "making a kernel", status);
    check(trial, "setting an argument", clSetKernelArg(kernel, 0, sizeof trial->buffer, (void *)&trial->buffer));
    check(trial, "setting an argument", clSetKernelArg(kernel, 1, sizeof number, &number));
    if (trial->image)
        check(trial, "setting an image", clSetKernelArg(kernel, 2, sizeof trial->image, (void *)&trial->image));
    clReleaseEvent(trial->event);
    trial->event = NULL;
    check(trial, "a launch",
          clEnqueueNDRangeKernel(trial->queue, kernel, 1, NULL, &items, &group_size, 0, NULL, &trial->event));
    clReleaseKernel(kernel);
}

static const cl_uint *results(struct trial *trial)
{
    check(
        trial, "waiting for the GPU",
        clEnqueueReadBuffer(trial->queue, trial->buffer, CL_TRUE, 0, sizeof trial->words, trial->words, 0, NULL, NULL));
    return trial->words;
}

static const cl_uint *run_once(struct trial *trial, const char *name, cl_uint number)
{
    make_buffer(trial, CL_MEM_COPY_HOST_PTR);
    launch(trial, name, number);
    return results(trial);
}

static void test_launch(struct trial *trial)
{
    const cl_uint *words = run_once(trial, "step_words", 5);
    for (unsigned i = 0; i < ITEMS; i++)
        expect(trial, words, i, 3 * i + 5);
}

static void test_local_memory(struct trial *trial)
{
    const cl_uint *words = run_once(trial, "sum_local", 7);
    for (unsigned item = 0; item < ITEMS; item++) {
        cl_uint sum = 0;
        for (unsigned i = GROUP_SIZE - 1 - item % GROUP_SIZE; i < LOCAL_WORDS; i += GROUP_SIZE)
            sum += i * 7 + item / GROUP_SIZE;
        expect(trial, words, item, sum);
    }
}

/* The CPU and two launches take turns at the same cache lines. */
static void take_turns(struct trial *trial, cl_mem_flags flags)
{
    make_buffer(trial, flags);
    for (cl_uint round = 0; round < 8 && !*trial->failure; round++) {
        launch(trial, "step_words", round);
        launch(trial, "mirror", ITEMS);
        cl_int status;
        cl_uint *words = clEnqueueMapBuffer(trial->queue, trial->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            sizeof trial->words, 0, NULL, NULL, &status);
        check(trial, "a map", status);
        for (unsigned i = 0; words && i < ITEMS; i++) {
            expect(trial, words, i, 3 * (ITEMS - 1 - i + round) + round);
            words[i] = i + round + 1;
        }
        check(trial, "an unmap", clEnqueueUnmapMemObject(trial->queue, trial->buffer, words, 0, NULL, NULL));
    }
}

static void test_coherence(struct trial *trial)
{
    take_turns(trial, CL_MEM_COPY_HOST_PTR);
}

static void test_host_memory(struct trial *trial)
{
    take_turns(trial, CL_MEM_USE_HOST_PTR);
}

static void test_scratch(struct trial *trial)
{
    const cl_uint *words = run_once(trial, "sum_private", 37);
    for (unsigned i = 0; i < ITEMS; i++)
        expect(trial, words, i, PRIVATE_WORDS * (PRIVATE_WORDS - 1) / 2 + PRIVATE_WORDS * i);
}

static void test_atomics(struct trial *trial)
{
    const cl_uint *words = run_once(trial, "count", 3);
    expect(trial, words, 0, ITEMS);
    expect(trial, words, 1, ITEMS - 1);
    expect(trial, words, 2, 2 + 3 * ITEMS);
}

static void test_images(struct trial *trial)
{
    enum { WIDTH = 128 };
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = ITEMS / WIDTH};
    cl_int status;
    trial->image = clCreateImage(trial->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
    check(trial, "making an image", status);
    make_buffer(trial, CL_MEM_COPY_HOST_PTR);
    for (int round = 0; round < 2; round++) {
        launch(trial, "paint", WIDTH);
        launch(trial, "sample", WIDTH);
    }
    const cl_uint *words = results(trial);
    for (unsigned i = 0; i < ITEMS; i++)
        expect(trial, words, i, i % WIDTH + 2 < WIDTH ? i + 2 : i | (WIDTH - 1));

    /* The CPU undoes the tiling, which on Gen7 depends on the memory modules. */
    check(trial, "reading an image",
          clEnqueueReadImage(trial->queue, trial->image, CL_TRUE, (size_t[3]){0}, (size_t[]){WIDTH, ITEMS / WIDTH, 1},
                             0, 0, trial->words, 0, NULL, NULL));
    for (unsigned i = 0; i < ITEMS; i++)
        expect(trial, words, i, i % WIDTH + 1 < WIDTH ? i + 1 : i);
}

static cl_ulong now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static void test_timestamps(struct trial *trial)
{
    cl_ulong times[4] = {0}, before = now_ns();
    run_once(trial, "sum_local", 1);
    cl_ulong elapsed = now_ns() - before;
    for (cl_uint i = 0; i < 4; i++)
        check(trial, "profiling",
              clGetEventProfilingInfo(trial->event, CL_PROFILING_COMMAND_QUEUED + i, sizeof *times, &times[i], NULL));
    bool are_in_order = times[0] <= times[1] && times[1] <= times[2] && times[2] < times[3];
    if (!*trial->failure && (!are_in_order || times[3] - times[2] > elapsed))
        snprintf(trial->failure, sizeof trial->failure,
                 "a launch of %lld ns is out of order, or longer than the host's %llu ns",
                 (long long)(times[3] - times[2]), (unsigned long long)elapsed);
}

static void print_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL))
        printf("\n%s", log);
    free(log);
}

/* Each test has a context of its own, so that a hang in one does not fail the next. */
static bool prepare(struct trial *trial, cl_device_id device)
{
    cl_int status;
    trial->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(trial, "making a context", status);
    trial->queue = clCreateCommandQueueWithProperties(
        trial->context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, &status);
    check(trial, "making a queue", status);
    trial->program = clCreateProgramWithSource(trial->context, 1, (const char *[]){kernel_source}, NULL, &status);
    check(trial, "making a program", status);
    status = clBuildProgram(trial->program, 0, NULL, NULL, NULL, NULL);
    check(trial, "the build", status);
    return status != CL_BUILD_PROGRAM_FAILURE;
}

static void finish(struct trial *trial)
{
    clFinish(trial->queue);
    clReleaseEvent(trial->event);
    clReleaseMemObject(trial->image);
    clReleaseMemObject(trial->buffer);
    clReleaseProgram(trial->program);
    clReleaseCommandQueue(trial->queue);
    clReleaseContext(trial->context);
}

bool self_test(cl_device_id device)
{
    static const struct {
        const char *name;
        void (*run)(struct trial *trial);
    } tests[] = {
        {"launch", test_launch},           {"local memory", test_local_memory}, {"cache coherence", test_coherence},
        {"host memory", test_host_memory}, {"scratch", test_scratch},           {"atomics", test_atomics},
        {"images", test_images},           {"timestamps", test_timestamps}};
    unsigned failures = 0;
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        struct trial trial = {0};
        if (!prepare(&trial, device)) {
            print_log(trial.program, device);
            report_problem("Install Cruller again, with its dependencies. `crullerc --help` must run.",
                           "The compiler is missing or does not work; its log is above.");
            finish(&trial);
            return false;
        }
        /* If the machine freezes, this says where. */
        printf("Test:       %-16s ", tests[i].name);
        fflush(stdout);
        if (!*trial.failure)
            tests[i].run(&trial);
        printf("%s%s\n", *trial.failure ? "FAILED: " : "ok", trial.failure);
        failures += *trial.failure != '\0';
        finish(&trial);
    }
    if (failures)
        report_problem("Paste this report into a bug, with `sudo dmesg | grep i915` and the report that "
                       "CRULLER_DEBUG=sync gives.",
                       "%u of the tests failed.", failures);
    return !failures;
}
