#include "api/fixture.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char increment[] = SOURCE(kernel void k(global uchar *bytes) { bytes[get_global_id(0)]++; });

static void randomize(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)test_random();
}

static cl_mem create(cl_mem_flags flags, size_t size, void *host)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(the_context(), flags, size, host, &status);
    OK(status);
    return buffer;
}

static uint8_t *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    cl_int status;
    uint8_t *bytes = clEnqueueMapBuffer(the_queue(), buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL, &status);
    OK(status);
    return bytes;
}

static void check_contents(cl_mem buffer, const uint8_t *expected, size_t size)
{
    uint8_t *got = malloc(size);
    read_buffer(buffer, got, size);
    for (size_t i = 0; i < size; i++)
        if (got[i] != expected[i])
            FAIL("byte %zu is %d, expected %d", i, got[i], expected[i]);
    free(got);
}

TEST(buffer_never_shows_old_contents)
{
    static uint8_t ones[8192], zeros[sizeof ones];
    skip_unless_cruller();
    memset(ones, 1, sizeof ones);
    for (int i = 0; i < 4; i++) {
        OK(clReleaseMemObject(new_buffer(ones, sizeof ones)));
        cl_mem fresh = create(0, sizeof zeros, NULL);
        check_contents(fresh, zeros, sizeof zeros);
        OK(clReleaseMemObject(fresh));
    }
}

TEST(buffer_on_host_memory_of_any_alignment)
{
    static const size_t offsets[] = {0, 1, 4, 64, 4032}, sizes[] = {1, 63, 64, 4096, 4100};
    cl_kernel kernel = build_kernel(increment, NULL);
    uint8_t *pages = aligned_alloc(4096, 12288), before[12288];
    for (size_t i = 0; i < COUNT(offsets) * COUNT(sizes); i++) {
        size_t offset = offsets[i % COUNT(offsets)], size = sizes[i / COUNT(offsets)];
        randomize(pages, sizeof before);
        memcpy(before, pages, sizeof before);
        cl_mem buffer = create(CL_MEM_USE_HOST_PTR, size, pages + offset);
        SET_ARGUMENT(kernel, 0, buffer);
        launch(kernel, size, 0);

        uint8_t *mapped = map(buffer, CL_MAP_READ | CL_MAP_WRITE, 0, size);
        CHECK(mapped == pages + offset);
        for (size_t j = 0; j < sizeof before; j++)
            CHECK_EQ(pages[j], (uint8_t)(before[j] + (j >= offset && j < offset + size)));
        memset(mapped, 7, size);
        OK(clEnqueueUnmapMemObject(the_queue(), buffer, mapped, 0, NULL, NULL));
        launch(kernel, size, 0);
        memset(before, 8, size);
        check_contents(buffer, before, size);
        OK(clReleaseMemObject(buffer));
    }
    free(pages);
}

TEST(buffer_on_aligned_host_memory_is_not_copied)
{
    skip_unless_cruller();
    static _Alignas(64) uint8_t bytes[192];
    cl_kernel kernel = build_kernel(increment, NULL);
    cl_mem whole = create(CL_MEM_USE_HOST_PTR, 192, bytes), middle = create(CL_MEM_USE_HOST_PTR, 64, bytes + 64);
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    SET_ARGUMENT(kernel, 0, whole);
    OK(clEnqueueNDRangeKernel(the_queue(), kernel, 1, NULL, &(size_t){192}, NULL, 1, &gate, NULL));
    SET_ARGUMENT(kernel, 0, middle);
    launch(kernel, 64, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    /* The release alone must wait, as the application may free its memory next. */
    OK(clReleaseMemObject(middle));
    for (size_t i = 0; i < sizeof bytes; i++)
        CHECK_EQ(bytes[i], i / 64 == 1 ? 2 : 1);
}

TEST(buffer_on_read_only_pages)
{
    uint8_t *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    randomize(page, 4096);
    CHECK(!mprotect(page, 4096, PROT_READ));
    cl_mem source = create(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, 4096, page), target = new_buffer(NULL, 4096);
    OK(clEnqueueCopyBuffer(the_queue(), source, target, 0, 0, 4096, 0, NULL, NULL));
    check_contents(target, page, 4096);
}

TEST(buffer_and_its_sub_buffers_are_ordered)
{
    uint8_t expected[1024] = {0};
    cl_kernel kernel = build_kernel(increment, NULL);
    cl_mem whole = new_buffer(expected, sizeof expected);
    for (int i = 0; i < 20; i++) {
        cl_buffer_region region = {test_random() % 4 * 128, 1 + test_random() % 512};
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        SET_ARGUMENT(kernel, 0, part);
        launch(kernel, region.size, 0);
        OK(clReleaseMemObject(part));
        for (size_t j = 0; j < region.size; j++)
            expected[region.origin + j]++;
    }
    check_contents(whole, expected, sizeof expected);
}

TEST(buffer_copies_at_every_alignment)
{
    enum { SIZE = 2048 };
    uint8_t source[SIZE], expected[SIZE] = {0};
    randomize(source, SIZE);
    cl_mem from = new_buffer(source, SIZE), to = new_buffer(expected, SIZE);
    for (int i = 0; i < 60; i++) {
        size_t mask = (size_t)-1 << i % 5, from_offset = test_random() % 1024 & mask;
        size_t to_offset = test_random() % 1024 & mask, size = (16 + test_random() % 1000) & mask;
        OK(clEnqueueCopyBuffer(the_queue(), from, to, from_offset, to_offset, size, 0, NULL, NULL));
        memcpy(expected + to_offset, source + from_offset, size);
        if (i % 4 == 3)
            check_contents(to, expected, SIZE);
    }
}

TEST(buffer_fills_with_every_pattern_size)
{
    enum { SIZE = 4096 };
    uint8_t expected[SIZE] = {0}, pattern[128];
    cl_mem buffer = new_buffer(expected, SIZE);
    for (int i = 0; i < 48; i++) {
        size_t period = (size_t)1 << i % 8, step = i < 8 && period < 16 ? 16 : period;
        size_t offset = test_random() % 16 * step, size = (1 + test_random() % 16) * step;
        randomize(pattern, period);
        OK(clEnqueueFillBuffer(the_queue(), buffer, pattern, period, offset, size, 0, NULL, NULL));
        for (size_t j = 0; j < size; j++)
            expected[offset + j] = pattern[j % period];
        check_contents(buffer, expected, SIZE);
    }
}

TEST(buffer_rectangles_keep_their_pitches)
{
    enum { SIZE = 32768 };
    static uint8_t source[SIZE], expected[SIZE];
    randomize(source, SIZE);
    cl_mem from = new_buffer(source, SIZE), to = new_buffer(expected, SIZE);
    for (int i = 0; i < 24; i++) {
        size_t unit = (size_t)1 << i % 3 * 2, origins[2][3], rows[2], slices[2];
        size_t region[3] = {unit * (1 + test_random() % 5), 1 + test_random() % 5, 1 + test_random() % 3};
        for (int side = 0; side < 2; side++) {
            for (int d = 0; d < 3; d++)
                origins[side][d] = test_random() % 3 * (d ? 1 : unit);
            rows[side] = unit * (8 + test_random() % 4);
            slices[side] = rows[side] * (8 + test_random() % 4);
        }
        if (i % 2)
            OK(clEnqueueCopyBufferRect(the_queue(), from, to, origins[0], origins[1], region, rows[0], slices[0],
                                       rows[1], slices[1], 0, NULL, NULL));
        else
            OK(clEnqueueWriteBufferRect(the_queue(), to, CL_FALSE, origins[1], origins[0], region, rows[1], slices[1],
                                        rows[0], slices[0], source, 0, NULL, NULL));
        for (size_t row = 0; row < region[1] * region[2]; row++) {
            size_t at[2];
            for (int side = 0; side < 2; side++)
                at[side] = (origins[side][2] + row / region[1]) * slices[side] +
                           (origins[side][1] + row % region[1]) * rows[side] + origins[side][0];
            memcpy(expected + at[1], source + at[0], region[0]);
        }
    }
    check_contents(to, expected, SIZE);
}

TEST(buffers_beyond_the_memory_fail_the_launch_and_nothing_else)
{
    skip_unless_cruller();
    cl_ulong largest;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL));
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b, global int *c, global int *d,
                                                         global int *e) { *a = *b + *c + *d + *e + 1; }),
                                    NULL);
    for (cl_uint i = 0; i < 5; i++) {
        cl_mem untouched = create(0, largest, NULL);
        SET_ARGUMENT(kernel, i, untouched);
    }
    CHECK_EQ(clEnqueueNDRangeKernel(the_queue(), kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL),
             CL_MEM_OBJECT_ALLOCATION_FAILURE);

    cl_int value = 10;
    cl_mem small = new_buffer(&value, sizeof value);
    for (cl_uint i = 0; i < 5; i++)
        SET_ARGUMENT(kernel, i, small);
    launch(kernel, 1, 1);
    read_buffer(small, &value, sizeof value);
    CHECK_EQ(value, 41);
}

static atomic_int status_at_destruction = 1;

static void CL_CALLBACK note_status(cl_mem memory, void *event)
{
    (void)memory;
    cl_int status;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    status_at_destruction = status;
}

TEST(buffer_outlives_the_commands_that_use_it)
{
    cl_kernel kernel = build_kernel(increment, NULL);
    cl_mem buffer = buffer_argument(kernel, 0, NULL, 64);
    cl_event gate = clCreateUserEvent(the_context(), NULL), done;
    OK(clEnqueueNDRangeKernel(the_queue(), kernel, 1, NULL, &(size_t){64}, NULL, 1, &gate, &done));
    OK(clSetMemObjectDestructorCallback(buffer, note_status, done));
    OK(clReleaseMemObject(buffer));
    CHECK_EQ(status_at_destruction, 1);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(the_queue()));
    while (status_at_destruction == 1)
        usleep(100);
    CHECK_EQ(status_at_destruction, CL_COMPLETE);
}
