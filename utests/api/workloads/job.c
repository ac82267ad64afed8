#include "workloads/workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const size_t element_sizes[] = {
    [ELEMENT_U8] = 1, [ELEMENT_U32] = 4, [ELEMENT_U64] = 8, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8,
};

static size_t size_of(const struct job_argument *argument)
{
    return argument->count * element_sizes[argument->element];
}

static void *allocate(const struct job_argument *argument)
{
    void *data = calloc(size_of(argument), 1);
    if (!data)
        abort();
    return data;
}

void *job_add(struct job *job, enum element element, size_t count)
{
    struct job_argument *argument = &job->arguments[job->argument_count++];
    *argument = (struct job_argument){.kind = JOB_BUFFER, .element = element, .count = count};
    return argument->data = allocate(argument);
}

void *job_add_image(struct job *job, enum element element, size_t width, size_t height)
{
    struct job_argument *argument = &job->arguments[job->argument_count];
    job_add(job, element, 4 * width * height);
    argument->kind = JOB_IMAGE;
    argument->width = width;
    argument->height = height;
    return argument->data;
}

void job_add_value(struct job *job, enum element element, const void *value)
{
    memcpy(job_add(job, element, 1), value, element_sizes[element]);
    job->arguments[job->argument_count - 1].kind = JOB_VALUE;
}

void *job_expect(struct job *job, unsigned index)
{
    return job->arguments[index].expected = allocate(&job->arguments[index]);
}

char *workload_source(const struct workload *workload)
{
    return workload_source_in(WORKLOAD_FOLDER, workload);
}

char *workload_source_in(const char *folder, const struct workload *workload)
{
    char path[4096], *source = NULL;
    size_t capacity;
    snprintf(path, sizeof path, "%s/%s.cl", folder, workload->name);
    FILE *file = fopen(path, "r");
    if (!file)
        return NULL;
    if (getdelim(&source, &capacity, '\0', file) < 0) {
        free(source);
        source = NULL;
    }
    fclose(file);
    return source;
}

void job_init(struct job *job, const struct workload *workload)
{
    *job = (struct job){0};
    workload->prepare(job);
}

static cl_mem create_memory(const struct job_argument *argument, cl_context context, cl_int *status)
{
    if (argument->kind == JOB_BUFFER)
        return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size_of(argument), argument->data, status);
    cl_image_format format = {CL_RGBA, argument->element == ELEMENT_FLOAT ? CL_FLOAT : CL_UNORM_INT8};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = argument->width, .image_height = argument->height};
    cl_mem_flags access = argument->expected ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    return clCreateImage(context, access | CL_MEM_COPY_HOST_PTR, &format, &shape, argument->data, status);
}

cl_int job_upload(struct job *job, cl_context context, cl_kernel kernel)
{
    cl_int status = CL_SUCCESS;
    for (unsigned i = 0; !status && i < job->argument_count; i++) {
        struct job_argument *argument = &job->arguments[i];
        if (argument->kind == JOB_VALUE) {
            status = clSetKernelArg(kernel, i, size_of(argument), argument->data);
            continue;
        }
        if (argument->memory)
            clReleaseMemObject(argument->memory);
        argument->memory = create_memory(argument, context, &status);
        if (!status)
            status = clSetKernelArg(kernel, i, sizeof(cl_mem), &argument->memory);
    }
    return status;
}

cl_int job_enqueue(const struct job *job, cl_command_queue queue, cl_kernel kernel, cl_event *event)
{
    return clEnqueueNDRangeKernel(queue, kernel, job->global_size[1] ? 2 : 1, NULL, job->global_size,
                                  job->local_size[0] ? job->local_size : NULL, 0, NULL, event);
}

/* A long double holds every value of every element type exactly. */
static long double element_at(enum element element, const void *data, size_t i)
{
    switch (element) {
    case ELEMENT_U8: return ((const uint8_t *)data)[i];
    case ELEMENT_U32: return ((const uint32_t *)data)[i];
    case ELEMENT_U64: return ((const uint64_t *)data)[i];
    case ELEMENT_FLOAT: return ((const float *)data)[i];
    default: return ((const double *)data)[i];
    }
}

static bool matches(const struct job *job, const struct job_argument *argument, const void *results)
{
    long double largest = 0;
    for (size_t i = 0; i < argument->count; i++)
        largest = fmaxl(largest, fabsl(element_at(argument->element, argument->expected, i)));

    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < argument->count; i++) {
        long double error =
            element_at(argument->element, results, i) - element_at(argument->element, argument->expected, i);
        if (!(fabsl(error) <= job->tolerance * largest) && !wrong++)
            first = i;
    }
    if (wrong <= job->outliers * argument->count)
        return true;
    fprintf(stderr, "argument %td: %zu of %zu values are wrong; value %zu is %.20Lg, expected %.20Lg\n",
            argument - job->arguments, wrong, argument->count, first, element_at(argument->element, results, first),
            element_at(argument->element, argument->expected, first));
    return false;
}

static cl_int download(const struct job_argument *argument, cl_command_queue queue, void *results)
{
    size_t origin[3] = {0}, region[3] = {argument->width, argument->height, 1};
    if (argument->kind == JOB_IMAGE)
        return clEnqueueReadImage(queue, argument->memory, CL_TRUE, origin, region, 0, 0, results, 0, NULL, NULL);
    return clEnqueueReadBuffer(queue, argument->memory, CL_TRUE, 0, size_of(argument), results, 0, NULL, NULL);
}

bool job_verify(const struct job *job, cl_command_queue queue)
{
    bool is_right = true;
    for (unsigned i = 0; i < job->argument_count; i++) {
        const struct job_argument *argument = &job->arguments[i];
        if (!argument->expected)
            continue;
        void *results = allocate(argument);
        cl_int status = download(argument, queue, results);
        if (status)
            fprintf(stderr, "argument %u: reading it back gave error %d\n", i, status);
        is_right &= !status && matches(job, argument, results);
        free(results);
    }
    return is_right;
}

void job_finish(struct job *job)
{
    for (unsigned i = 0; i < job->argument_count; i++) {
        if (job->arguments[i].memory)
            clReleaseMemObject(job->arguments[i].memory);
        free(job->arguments[i].data);
        free(job->arguments[i].expected);
    }
}
