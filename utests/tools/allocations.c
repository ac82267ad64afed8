/* Fails each of the runtime's own allocations in turn, in a program that uses every kind of object. The call that is
 * hit must give an error for memory, work when it is made again, and leak nothing. */
#include "api/fixture.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void __libc_free(void *pointer);

static struct dl_find_object runtime;
static atomic_long chances, doomed_chance;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *live[4096];
static size_t live_count;

static bool is_in_runtime(const void *code)
{
    return code >= runtime.dlfo_map_start && code < runtime.dlfo_map_end;
}

static bool is_doomed(const void *caller)
{
    if (!is_in_runtime(caller) || ++chances != doomed_chance)
        return false;
    errno = ENOMEM;
    return true;
}

static void *remember(const void *caller, void *pointer)
{
    if (pointer && is_in_runtime(caller)) {
        pthread_mutex_lock(&lock);
        CHECK(live_count < COUNT(live));
        live[live_count++] = pointer;
        pthread_mutex_unlock(&lock);
    }
    return pointer;
}

static void forget(const void *pointer)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < live_count; i++)
        if (live[i] == pointer)
            live[i] = live[--live_count];
    pthread_mutex_unlock(&lock);
}

#define INTERPOSED __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)
#define ALLOCATE(call) (is_doomed(CALLER) ? NULL : remember(CALLER, call))

INTERPOSED void *malloc(size_t size)
{
    return ALLOCATE(__libc_malloc(size));
}

INTERPOSED void *calloc(size_t nmemb, size_t size)
{
    return ALLOCATE(__libc_calloc(nmemb, size));
}

INTERPOSED void *realloc(void *ptr, size_t size)
{
    return ALLOCATE((forget(ptr), __libc_realloc(ptr, size)));
}

INTERPOSED void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
    return ALLOCATE((forget(ptr), __libc_realloc(ptr, nmemb * size)));
}

INTERPOSED char *strdup(const char *s)
{
    return ALLOCATE(memcpy(__libc_malloc(strlen(s) + 1), s, strlen(s) + 1));
}

INTERPOSED void free(void *ptr)
{
    forget(ptr);
    __libc_free(ptr);
}

static cl_int status;

static bool should_retry(int line, int attempt)
{
    bool is_for_memory =
        status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES;
    if (status && (attempt || !is_for_memory))
        test_fail(__FILE__, line, "error %d at attempt %d, with allocation %ld failing", status, attempt + 1,
                  (long)doomed_chance);
    return status;
}

/* The statement leaves its error in `status`. */
#define PERSIST(...) for (int attempt = 0; (__VA_ARGS__), should_retry(__LINE__, attempt); attempt++)

static void CL_CALLBACK post_context(cl_context context, void *semaphore)
{
    (void)context;
    sem_post(semaphore);
}

static void CL_CALLBACK post_event(cl_event event, cl_int outcome, void *semaphore)
{
    (void)event;
    CHECK_EQ(outcome, CL_COMPLETE);
    sem_post(semaphore);
}

static cl_kernel make_kernel(cl_context context)
{
    const char *source = SOURCE(constant int steps[] = {1, 2, 3, 4};
                                kernel void k(global int *words, read_only image2d_t image, sampler_t sampler) {
                                    int i = get_global_id(0);
                                    words[i] += steps[i] + read_imagei(image, sampler, (int2)(i, 0)).x;
                                });
    cl_program object, program;
    cl_kernel kernel, clone;
    PERSIST(object = clCreateProgramWithSource(context, 1, &source, NULL, &status));
    PERSIST(status = clCompileProgram(object, 0, NULL, "-w", 0, NULL, NULL, NULL, NULL));
    PERSIST(program = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, &status));
    PERSIST(status = clCreateKernelsInProgram(program, 1, &kernel, NULL));
    PERSIST(clone = clCloneKernel(kernel, &status));
    OK(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseProgram(object));
    return clone;
}

static void compute(cl_context context, cl_command_queue queue, cl_kernel kernel)
{
    enum { WORDS = 4 };
    static sem_t called;
    const size_t items = WORDS;
    int texels[WORDS] = {10, 20, 30, 40}, hundred = 100, words[WORDS], *mapped;
    cl_mem whole, part, copy, image;
    cl_sampler sampler;
    cl_event gate, done;
    sem_init(&called, 0, 0);
    PERSIST(whole = clCreateBuffer(context, 0, 4096, NULL, &status));
    PERSIST(part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, sizeof words},
                                     &status));
    PERSIST(copy = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof words, words, &status));
    PERSIST(image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_SIGNED_INT32}, WORDS, 1,
                                    0, texels, &status));
    PERSIST(sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &status));
    PERSIST(gate = clCreateUserEvent(context, &status));
    SET_ARGUMENT(kernel, 0, part);
    SET_ARGUMENT(kernel, 1, image);
    SET_ARGUMENT(kernel, 2, sampler);

    PERSIST(status = clEnqueueFillBuffer(queue, part, &hundred, sizeof hundred, 0, sizeof words, 0, NULL, NULL));
    PERSIST(status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    PERSIST(status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 1, &gate, &done));
    PERSIST(status = clSetEventCallback(done, CL_COMPLETE, post_event, &called));
    PERSIST(status = clEnqueueCopyBuffer(queue, part, copy, 0, 0, sizeof words, 0, NULL, NULL));
    PERSIST(status = clSetUserEventStatus(gate, CL_COMPLETE));
    PERSIST(mapped = clEnqueueMapBuffer(queue, copy, CL_TRUE, CL_MAP_READ, 0, sizeof words, 0, NULL, NULL, &status));
    for (int i = 0; i < WORDS; i++)
        CHECK_EQ(mapped[i], hundred + 2 * (i + 1 + texels[i]));
    PERSIST(status = clEnqueueUnmapMemObject(queue, copy, mapped, 0, NULL, NULL));
    PERSIST(status = clFinish(queue));
    CHECK(!sem_wait(&called));
    OK(clReleaseEvent(gate) | clReleaseEvent(done) | clReleaseSampler(sampler));
    OK(clReleaseMemObject(whole) | clReleaseMemObject(part) | clReleaseMemObject(copy) | clReleaseMemObject(image));
}

/* The context's memory goes just after its destructors have run, perhaps on another thread. */
static void wait_until_live(size_t count)
{
    for (int waited_ms = 0;; waited_ms++) {
        pthread_mutex_lock(&lock);
        size_t now = live_count;
        pthread_mutex_unlock(&lock);
        if (now == count)
            return;
        if (waited_ms > 10000)
            FAIL("%zu allocations live, not %zu, with allocation %ld failing", now, count, (long)doomed_chance);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

static void run_program(void)
{
    static sem_t destroyed;
    cl_device_id device = the_device();
    cl_context context;
    cl_command_queue queue;
    sem_init(&destroyed, 0, 0);
    PERSIST(context = clCreateContext(NULL, 1, &device, NULL, NULL, &status));
    PERSIST(status = clSetContextDestructorCallback(context, post_context, &destroyed));
    PERSIST(queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status));
    cl_kernel kernel = make_kernel(context);
    compute(context, queue, kernel);
    OK(clReleaseKernel(kernel) | clReleaseCommandQueue(queue) | clReleaseContext(context));
    CHECK(!sem_wait(&destroyed));
}

static void sweep(void)
{
    the_device();
    CHECK(!_dl_find_object(*(void **)the_platform(), &runtime));
    do {
        doomed_chance++;
        chances = 0;
        run_program();
        wait_until_live(0);
    } while (chances >= doomed_chance);
    CHECK(chances > 20);
}

TEST(allocations_fail_with_the_compiler)
{
    setenv("CRULLER_CACHE", "0", true);
    sweep();
}

TEST(allocations_fail_with_the_cache)
{
    unsetenv("CRULLER_CACHE");
    setenv("XDG_CACHE_HOME", scratch_folder(), true);
    run_program();
    sweep();
}
