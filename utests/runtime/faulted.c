/* faulted KIND: a representative program, for running under each chance of an injected fault.
 *
 * It succeeds if every result that the driver vouches for is right, and if what the fault should leave working does:
 * everything after `eintr`; the same objects after `enomem`; a bystander and a new context after `hang`. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, WORDS = SIDE * SIDE, ROUNDS = 3 };

static const char *source =
    "kernel void k(global uint *words, read_only image2d_t image) {"
    "    local uint shared[16];"
    "    uint i = get_global_id(0), own[256];"
    "    for (uint j = 0; j < 256; j += 255) own[j] = words[i];"
    "    shared[i % 16] = own[words[i] ? 255 : 0] + read_imageui(image, (int2)(i % 16, i / 16)).x;"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    words[i] = shared[i % 16];"
    "}";

static const char *fault;
static cl_device_id device;
static unsigned errors;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "faulted: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static bool is_fault(const char *kind)
{
    return !strcmp(fault, kind);
}

/* Whether to make a call again. One failed allocation may cost one call, with one of the codes for that. */
static bool is_worth_retrying(cl_int status)
{
    if (!status || !is_fault("enomem"))
        return false;
    require(status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY ||
                status == CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "a failed allocation gave another error");
    require(!errors++, "one failed allocation broke two calls");
    return true;
}

/* `call` sets `status`, and does nothing once that holds an error. */
#define TRY(call) \
    if (!status)  \
        do        \
            call; \
    while (is_worth_retrying(status))

struct client {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem words, copy, image;
    _Alignas(64) cl_uint host[WORDS];
};

static cl_int open_client(struct client *c)
{
    cl_int status = CL_SUCCESS;
    cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    for (cl_uint i = 0; i < WORDS; i++)
        c->host[i] = i;
    TRY(c->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status));
    TRY(c->queue = clCreateCommandQueue(c->context, device, CL_QUEUE_PROFILING_ENABLE, &status));
    TRY(c->program = clCreateProgramWithSource(c->context, 1, &source, NULL, &status));
    TRY(status = clBuildProgram(c->program, 0, NULL, NULL, NULL, NULL));
    TRY(c->kernel = clCreateKernel(c->program, "k", &status));
    TRY(c->image = clCreateImage(c->context, CL_MEM_COPY_HOST_PTR, &format, &shape, c->host, &status));
    TRY(c->words = clCreateBuffer(c->context, 0, sizeof c->host, NULL, &status));
    TRY(c->copy = clCreateBuffer(c->context, CL_MEM_USE_HOST_PTR, sizeof c->host, c->host, &status));
    TRY(status = clSetKernelArg(c->kernel, 0, sizeof c->words, &c->words));
    TRY(status = clSetKernelArg(c->kernel, 1, sizeof c->image, &c->image));
    return status;
}

static void close_client(const struct client *c)
{
    clReleaseMemObject(c->words);
    clReleaseMemObject(c->copy);
    clReleaseMemObject(c->image);
    clReleaseKernel(c->kernel);
    clReleaseProgram(c->program);
    clReleaseCommandQueue(c->queue);
    clReleaseContext(c->context);
}

static cl_int poll_until_over(cl_event event)
{
    cl_int status;
    do
        require(!clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL), "no status");
    while (status > CL_COMPLETE);
    return status;
}

/* Each round learns of the end in another way. */
static cl_int run_round(const struct client *c, cl_uint round)
{
    cl_int status = CL_SUCCESS;
    cl_uint got[WORDS];
    cl_event launched = NULL;
    size_t global = WORDS, local = SIDE;
    TRY(status = clEnqueueFillBuffer(c->queue, c->words, &round, sizeof round, 0, sizeof got, 0, NULL, NULL));
    TRY(status = clFlush(c->queue));
    TRY(status = clEnqueueNDRangeKernel(c->queue, c->kernel, 1, NULL, &global, &local, 0, NULL, &launched));
    if (!status && round < 2) {
        status = round ? poll_until_over(launched) : clWaitForEvents(1, &launched);
        require(!status == !poll_until_over(launched), "a wait and the event's status disagree");
    }
    TRY(status = clEnqueueCopyBuffer(c->queue, c->words, c->copy, 0, 0, sizeof got, 0, NULL, NULL));
    TRY(status = clEnqueueReadBuffer(c->queue, c->copy, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    for (cl_uint i = 0; i < WORDS && !status; i++)
        require(got[i] == round + i, "a wrong result was passed off as right");
    if (launched)
        clReleaseEvent(launched);
    return status;
}

static cl_int run_rounds(const struct client *c)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint round = 0; round < ROUNDS && !status; round++)
        status = run_round(c, round);
    return status;
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage: faulted hang|enomem|eintr|wedged");
    fault = argv[1];
    cl_platform_id platform;
    require(!clGetPlatformIDs(1, &platform, NULL), "no platform");
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    if (status && is_fault("enomem"))
        status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    require(!status, "no device");

    static struct client first, bystander, later;
    require(!open_client(&first) && !open_client(&bystander), "the objects could not be made");
    if (run_rounds(&first)) {
        require(is_fault("hang") || is_fault("wedged"), "the fault should have been survived");
        cl_uint word;
        require(clEnqueueReadBuffer(first.queue, first.words, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL) < 0,
                "a read succeeded after the work before it was lost");
        require(!open_client(&later), "no new context can be made");
        require(!run_rounds(&bystander) == is_fault("hang"), "another context fared wrongly");
        require(!run_rounds(&later) == is_fault("hang"), "a new context fared wrongly");
        close_client(&later);
        puts("failed cleanly");
    }
    close_client(&first);
    close_client(&bystander);
    return EXIT_SUCCESS;
}
