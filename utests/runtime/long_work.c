/* Work that would outlast the hang check many times over if it went to the GPU in one piece. Run it with the check
 * and the batches both scaled down a thousand times, so that a modelled millisecond stands for a second. */
#include "api/fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUP = 8, ROUNDS = 200 };

/* It asks for its group, so that the driver cannot make fewer and fuller ones. */
static const char spin[] = SOURCE(kernel void k(global uint *out, uint rounds) {
    uint value = out[get_group_id(0) * get_local_size(0) + get_local_id(0)];
    for (uint round = 0; round < rounds; round++)
        value = value * 5 + (value >> 30) + 1;
    out[get_global_id(0)] = value;
});

static double modelled_ms(cl_event first, cl_event last)
{
    cl_ulong start, end;
    OK(clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OK(clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    return (double)(end - start) / 1e6;
}

/* Returns the time of the last launch. */
static double check_spins(size_t groups, unsigned launches)
{
    size_t items = groups * GROUP;
    cl_kernel kernel = build_kernel(spin, NULL);
    cl_mem out = buffer_argument(kernel, 0, NULL, items * sizeof(cl_uint));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){ROUNDS}));
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event last;
    for (unsigned i = 1; i <= launches; i++)
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){GROUP}, 0, NULL,
                                  i == launches ? &last : NULL));
    OK(clFinish(queue));

    cl_uint expected = 0, *got = malloc(items * sizeof *got);
    for (unsigned round = 0; round < launches * ROUNDS; round++)
        expected = expected * 5 + (expected >> 30) + 1;
    read_buffer(out, got, items * sizeof *got);
    for (size_t i = 0; i < items; i++)
        CHECK_EQ(got[i], expected);
    free(got);
    return modelled_ms(last, last);
}

TEST(quick_long_launch)
{
    CHECK(check_spins(1 << 14, 1) > 3);
}

TEST(quick_queue_of_short_launches)
{
    CHECK(check_spins(64, 256) * 256 > 3);
}

TEST(launch_of_a_minute)
{
    double ms = check_spins(1 << 16, 1);
    fprintf(stderr, "%.1f modelled ms\n", ms);
    CHECK(ms > 60);
}

TEST(quick_endless_kernel_fails_only_its_context)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(volatile global int *flag) {
                                        while (!*flag) {
                                        }
                                    }),
                                    NULL);
    cl_mem flag = buffer_argument(kernel, 0, NULL, sizeof(cl_int));
    cl_event launched;
    cl_int value = 3;
    OK(clEnqueueNDRangeKernel(the_queue(), kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &launched));
    CHECK(clEnqueueReadBuffer(the_queue(), flag, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL) < 0);
    CHECK_EQ(clWaitForEvents(1, &launched), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK(clFinish(the_queue()) < 0);

    cl_device_id device = the_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, sizeof value, NULL, NULL);
    OK(clEnqueueFillBuffer(queue, buffer, &(cl_int){9}, sizeof value, 0, sizeof value, 0, NULL, NULL));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    CHECK_EQ(value, 9);
}

static char last_message[512];

static void CL_CALLBACK remember(const char *message, const void *data, size_t size, void *user_data)
{
    (void)data, (void)size, (void)user_data;
    strncpy(last_message, message, sizeof last_message - 1);
}

static cl_int hang_a_new_context(void)
{
    const char *endless = "kernel void k(volatile global int *flag) { while (!*flag) {} }";
    cl_device_id device = the_device();
    cl_context context = clCreateContext(NULL, 1, &device, remember, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &endless, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem flag = clCreateBuffer(context, 0, sizeof(cl_int), NULL, NULL);
    SET_ARGUMENT(kernel, 0, flag);
    last_message[0] = '\0';
    cl_int status = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    return status ? status : clFinish(queue);
}

TEST(quick_ban_is_reported_with_its_reason)
{
    CHECK_EQ(hang_a_new_context(), CL_OUT_OF_RESOURCES);
    CHECK_CONTAINS(last_message, "hung");
    for (unsigned i = 0; i < 8 && !strstr(last_message, "banned"); i++)
        CHECK_EQ(hang_a_new_context(), CL_OUT_OF_RESOURCES);
    CHECK_CONTAINS(last_message, "banned");
    CHECK_CONTAINS(last_message, "(errno 5)");
}
