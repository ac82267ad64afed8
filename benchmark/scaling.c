/* How the first OpenCL device's driver scales: the host's CPU time and memory for a job, and for ten times that job. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { USUAL = 10000, LARGE = 10 * USUAL, REPEATS = 5 };

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static size_t heap_at_peak;

static void require(cl_int status)
{
    if (status) {
        fprintf(stderr, "scaling: OpenCL error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void finish_behind(cl_event gate)
{
    heap_at_peak = heap_in_use();
    require(clSetUserEventStatus(gate, CL_COMPLETE));
    require(clFinish(queue));
    require(clReleaseEvent(gate));
}

static void deep_queue(unsigned count)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    for (unsigned i = 0; i < count; i++)
        require(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    finish_behind(gate);
}

static void long_wait_list(unsigned count)
{
    static cl_event events[LARGE];
    for (unsigned i = 0; i < count; i++)
        events[i] = clCreateUserEvent(context, NULL);
    require(clEnqueueTask(queue, kernel, count, events, NULL));
    for (unsigned i = 1; i < count; i++)
        require(clSetUserEventStatus(events[i], CL_COMPLETE));
    finish_behind(events[0]);
    for (unsigned i = 1; i < count; i++)
        require(clReleaseEvent(events[i]));
}

static void many_buffers(unsigned count)
{
    static cl_mem buffers[LARGE];
    for (unsigned i = 0; i < count; i++) {
        buffers[i] = clCreateBuffer(context, 0, sizeof(cl_int), NULL, NULL);
        require(clSetKernelArg(kernel, 0, sizeof *buffers, (void *)&buffers[i]));
        require(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    }
    finish_behind(clCreateUserEvent(context, NULL));
    for (unsigned i = 0; i < count; i++)
        require(clReleaseMemObject(buffers[i]));
}

static void measure(const char *name, void (*job)(unsigned count), unsigned usual)
{
    printf("%-18s", name);
    for (unsigned count = usual; count <= 10 * usual; count *= 10) {
        clock_t least = 0;
        size_t heap_before = heap_in_use();
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            clock_t start = clock();
            job(count);
            clock_t spent = clock() - start;
            least = repeat && least < spent ? least : spent;
        }
        printf("%8u: %7.1f ms %7zd KiB", count, 1e3 * least / CLOCKS_PER_SEC,
               (ssize_t)(heap_at_peak - heap_before) / 1024);
    }
    putchar('\n');
}

int main(void)
{
    const char *source = "kernel void k(global int *count) { ++*count; }";
    cl_platform_id platform;
    cl_device_id device;
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, 0, sizeof(cl_int), NULL, NULL);
    require(clSetKernelArg(kernel, 0, sizeof buffer, (void *)&buffer));

    measure("queue depth", deep_queue, USUAL);
    measure("wait-list length", long_wait_list, USUAL);
    measure("buffers", many_buffers, USUAL / 10);
    return EXIT_SUCCESS;
}
