/* How fast the device copies and fills. Rates count each byte once. */
#include "benchmark.h"

enum { SIDE = 1024, TEXEL = 4, SIZE = SIDE * SIDE * TEXEL };

enum transfer { COPY, COPY_MISALIGNED, COPY_RECTANGLE, FILL, COPY_IMAGE, COPY_TO_IMAGE, FILL_IMAGE, TRANSFER_COUNT };

static cl_mem create_image(const struct driver *driver)
{
    cl_int status;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_mem image = clCreateImage(driver->context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, &status);
    require(status, "creating an image");
    return image;
}

static cl_int enqueue(cl_command_queue queue, enum transfer transfer, cl_mem to, cl_mem from, cl_event *event)
{
    const size_t origin[3] = {0}, texels[3] = {SIDE, SIDE, 1}, bytes[3] = {SIDE * TEXEL - 64, SIDE, 1};
    const cl_float4 colour = {{0.1f, 0.2f, 0.3f, 1}};
    switch (transfer) {
    case COPY: return clEnqueueCopyBuffer(queue, from, to, 0, 0, SIZE, 0, NULL, event);
    case COPY_MISALIGNED: return clEnqueueCopyBuffer(queue, from, to, 1, 2, SIZE - 5, 0, NULL, event);
    case COPY_RECTANGLE:
        return clEnqueueCopyBufferRect(queue, from, to, origin, origin, bytes, SIDE * TEXEL, 0, 0, 0, 0, NULL, event);
    case FILL: return clEnqueueFillBuffer(queue, to, &colour, sizeof(cl_float), 0, SIZE, 0, NULL, event);
    case COPY_IMAGE: return clEnqueueCopyImage(queue, from, to, origin, origin, texels, 0, NULL, event);
    case COPY_TO_IMAGE: return clEnqueueCopyBufferToImage(queue, from, to, 0, origin, texels, 0, NULL, event);
    default: return clEnqueueFillImage(queue, to, &colour, origin, texels, 0, NULL, event);
    }
}

static double measure(const struct driver *driver, const void *subject)
{
    enum transfer transfer = *(const enum transfer *)subject;
    cl_mem to = transfer >= COPY_IMAGE ? create_image(driver) : create_buffer(driver, SIZE);
    cl_mem from = transfer == COPY_IMAGE ? create_image(driver) : create_buffer(driver, SIZE);
    cl_event event;
    REQUIRE(enqueue(driver->profiled_queue, transfer, to, from, &event));
    double us = profiled_us(event);
    REQUIRE(clReleaseMemObject(to));
    REQUIRE(clReleaseMemObject(from));
    return SIZE / us / 1e3;
}

void compare_transfers(void)
{
    static const char *const names[] = {"copy",       "copy_misaligned", "copy_rectangle", "fill",
                                        "copy_image", "copy_to_image",   "fill_image"};
    for (enum transfer transfer = 0; transfer < TRANSFER_COUNT; transfer++)
        compare(names[transfer], GIGABYTES_PER_SECOND, measure, &transfer);
}
