/* The workloads of kernels/workloads: for each, one launch with its inputs and the results that the host computes. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <stdbool.h>

enum element { ELEMENT_U8, ELEMENT_U32, ELEMENT_U64, ELEMENT_FLOAT, ELEMENT_DOUBLE };

struct job_argument {
    enum { JOB_VALUE, JOB_BUFFER, JOB_IMAGE } kind;
    enum element element;
    size_t count;         /* elements */
    size_t width, height; /* of an RGBA image, whose elements are floats or normalised bytes */
    void *data;
    void *expected; /* what a launch leaves in it, or NULL if that is not checked */
    cl_mem memory;
};

enum { JOB_MAX_ARGUMENTS = 8 };

struct job {
    struct job_argument arguments[JOB_MAX_ARGUMENTS];
    unsigned argument_count;
    size_t global_size[2]; /* the second is 0 in one dimension */
    size_t local_size[2];  /* zeros leave the choice to the driver */
    double tolerance;      /* relative to the largest expected magnitude; 0 asks for equality */
    double outliers;       /* the share of values allowed past the tolerance, for chaotic kernels */
    uint64_t random_state;
};

struct workload {
    const char *name;      /* of its file and its kernel */
    const char *extension; /* that it needs, or NULL */
    void (*prepare)(struct job *job);
};

/* Ends with a null name. */
extern const struct workload workloads[];

/* The caller frees it. NULL if the file cannot be read. */
char *workload_source(const struct workload *workload);
char *workload_source_in(const char *folder, const struct workload *workload);

/* Makes the inputs and computes the expected results, the same on every run. */
void job_init(struct job *job, const struct workload *workload);
/* Creates the memory objects from the inputs, replacing any earlier ones, and sets every argument. */
cl_int job_upload(struct job *job, cl_context context, cl_kernel kernel);
cl_int job_enqueue(const struct job *job, cl_command_queue queue, cl_kernel kernel, cl_event *event);
/* Checks the results of one launch since the upload, and describes a mismatch on standard error. */
bool job_verify(const struct job *job, cl_command_queue queue);
void job_finish(struct job *job);

/* For the `prepare` functions: each appends an argument and returns its zeroed elements. */
void *job_add(struct job *job, enum element element, size_t count);
void *job_add_image(struct job *job, enum element element, size_t width, size_t height);
void job_add_value(struct job *job, enum element element, const void *value);
/* Returns the zeroed expected results of argument `index`. */
void *job_expect(struct job *job, unsigned index);

#endif
