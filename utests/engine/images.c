#include "api/fixture.h"

#include <stdio.h>
#include <stdlib.h>

/* An image with a packed copy of what it should hold. `size` is as regions count: a 1D array has its layers in y. */
struct model {
    cl_mem image;
    cl_mem_object_type type;
    size_t element, size[3];
    uint8_t *bytes;
};

static const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D,
                                           CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};

static const struct {
    cl_image_format format;
    size_t element;
} formats[] = {{{CL_R, CL_UNSIGNED_INT8}, 1},
               {{CL_RG, CL_UNSIGNED_INT8}, 2},
               {{CL_R, CL_UNSIGNED_INT32}, 4},
               {{CL_RG, CL_UNSIGNED_INT32}, 8},
               {{CL_RGBA, CL_UNSIGNED_INT32}, 16}};

enum { FORMAT_UINT = 2 };

static size_t volume(const size_t size[3])
{
    return size[0] * size[1] * size[2];
}

static uint8_t *random_bytes(size_t size)
{
    uint8_t *bytes = aligned_alloc(4096, (size + 4095) / 4096 * 4096);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)test_random();
    return bytes;
}

static cl_mem create_image(cl_mem_flags flags, cl_image_format format, cl_image_desc shape, void *host)
{
    cl_int status;
    cl_mem image = clCreateImage(the_context(), flags, &format, &shape, host, &status);
    OK(status);
    return image;
}

static struct model create_model(cl_mem_object_type type, size_t format, cl_mem_flags flags, size_t width)
{
    bool has_slices = type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    size_t rows = type == CL_MEM_OBJECT_IMAGE1D ? 1 : 34 + test_random() % 3;
    struct model model = {.type = type, .element = formats[format].element, .size = {width, rows, has_slices ? 3 : 1}};
    size_t size = volume(model.size) * model.element;
    uint8_t *host = random_bytes(size);
    model.bytes = memcpy(malloc(size), host, size);
    cl_image_desc shape = {.image_type = type, .image_width = width, .image_height = rows, .image_depth = 3};
    shape.image_array_size = has_slices ? 3 : rows;
    model.image = create_image(flags, formats[format].format, shape, host);
    return model;
}

static uint8_t *model_row(const struct model *model, const size_t origin[3], const size_t region[3], size_t row)
{
    size_t y = origin[1] + row % region[1], z = origin[2] + row / region[1];
    return model->bytes + ((z * model->size[1] + y) * model->size[0] + origin[0]) * model->element;
}

static void check_model(const struct model *model, const char *action)
{
    size_t size = volume(model->size) * model->element;
    uint8_t *got = malloc(size);
    OK(clEnqueueReadImage(the_queue(), model->image, CL_TRUE, (size_t[3]){0}, model->size, 0, 0, got, 0, NULL, NULL));
    for (size_t i = 0; i < size; i++)
        if (got[i] != model->bytes[i])
            FAIL("after %s, type %#x with %zu bytes an element differs at byte %zu", action, model->type,
                 model->element, i);
    free(got);
}

static void choose_box(const struct model *model, size_t origin[3], size_t region[3])
{
    for (int d = 0; d < 3; d++) {
        origin[d] = test_random() % model->size[d];
        region[d] = 1 + test_random() % (model->size[d] - origin[d]);
    }
}

static void write_box(struct model *model, bool through_buffer)
{
    size_t origin[3], region[3];
    choose_box(model, origin, region);
    size_t row_size = region[0] * model->element, pitch = row_size + (through_buffer ? 0 : 3 * model->element);
    uint8_t *data = random_bytes(pitch * region[1] * region[2] + 3);
    if (through_buffer)
        OK(clEnqueueCopyBufferToImage(the_queue(), new_buffer(data, pitch * region[1] * region[2] + 3), model->image, 3,
                                      origin, region, 0, NULL, NULL));
    else
        OK(clEnqueueWriteImage(the_queue(), model->image, CL_TRUE, origin, region, pitch, 0, data + 3, 0, NULL, NULL));
    for (size_t row = 0; row < region[1] * region[2]; row++)
        memcpy(model_row(model, origin, region, row), data + 3 + row * pitch, row_size);
    check_model(model, through_buffer ? "a copy from a buffer" : "a write");
    free(data);
}

static void fill_box(struct model *model)
{
    size_t origin[3], region[3];
    choose_box(model, origin, region);
    const cl_uint colour[4] = {11, 222, 3333, 44444};
    const uint8_t narrow[2] = {11, 222};
    OK(clEnqueueFillImage(the_queue(), model->image, colour, origin, region, 0, NULL, NULL));
    for (size_t row = 0; row < region[1] * region[2]; row++)
        for (size_t x = 0; x < region[0]; x++)
            memcpy(model_row(model, origin, region, row) + x * model->element,
                   model->element > 2 ? (const void *)colour : narrow, model->element);
    check_model(model, "a fill");
}

static void invert_mapped_box(struct model *model)
{
    size_t origin[3], region[3], row_pitch, slice_pitch;
    choose_box(model, origin, region);
    cl_int status;
    uint8_t *mapped = clEnqueueMapImage(the_queue(), model->image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin, region,
                                        &row_pitch, &slice_pitch, 0, NULL, NULL, &status);
    OK(status);
    if (model->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        row_pitch = slice_pitch;
    for (size_t row = 0; row < region[1] * region[2]; row++) {
        uint8_t *got = mapped + row / region[1] * slice_pitch + row % region[1] * row_pitch;
        uint8_t *expected = model_row(model, origin, region, row);
        for (size_t x = 0; x < region[0] * model->element; x++) {
            CHECK_EQ(got[x], expected[x]);
            got[x] = expected[x] = (uint8_t)~got[x];
        }
    }
    OK(clEnqueueUnmapMemObject(the_queue(), model->image, mapped, 0, NULL, NULL));
    check_model(model, "a map");
}

static void copy_box(struct model *target, const struct model *source)
{
    size_t to[3], from[3], region[3];
    choose_box(target, to, region);
    for (int d = 0; d < 3; d++) {
        region[d] = region[d] < source->size[d] ? region[d] : source->size[d];
        from[d] = test_random() % (source->size[d] - region[d] + 1);
    }
    OK(clEnqueueCopyImage(the_queue(), source->image, target->image, from, to, region, 0, NULL, NULL));
    for (size_t row = 0; row < region[1] * region[2]; row++)
        memcpy(model_row(target, to, region, row), model_row(source, from, region, row), region[0] * target->element);
    check_model(target, "a copy");
}

static const cl_mem_flags placements[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR,
                                          CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR};

TEST(image_transfers_of_every_type_and_element_size)
{
    for (size_t i = 0; i < COUNT(types) * COUNT(formats); i++) {
        cl_mem_object_type type = types[i % COUNT(types)];
        size_t format = i / COUNT(types), width = (i % 2 ? 192 : 176) / formats[format].element + (i % 4 == 0);
        struct model model = create_model(type, format, placements[i % COUNT(placements)], width);
        struct model other = create_model(type, format, CL_MEM_COPY_HOST_PTR, width + 5);
        check_model(&model, "creation");
        write_box(&model, false);
        write_box(&model, true);
        fill_box(&model);
        invert_mapped_box(&model);
        copy_box(&model, &other);
    }
}

/* The CPU lays images out by its own arithmetic, so only the sampler and the data port can tell whether that is right.
 */
TEST(image_layouts_are_what_kernels_see)
{
    static const char *const options[] = {"-DT=image1d_t -DAT=x", "-DT=image1d_array_t -DAT=(int2)(x,y)",
                                          "-DT=image2d_t -DAT=(int2)(x,y)", "-DT=image2d_array_t -DAT=(int4)(x,y,z,0)",
                                          "-DT=image3d_t -DAT=(int4)(x,y,z,0)"};
    for (size_t t = 0; t < COUNT(types); t++) {
        cl_kernel kernel =
            build_kernel("#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n" SOURCE(
                             kernel void k(write_only T target, read_only T source) {
                                 int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
                                 write_imageui(target, AT, read_imageui(source, AT) + x + 64 * y + 4096 * z);
                             }),
                         options[t]);
        for (size_t p = 0; p < COUNT(placements); p++) {
            struct model source = create_model(types[t], FORMAT_UINT, placements[p], 48);
            struct model target = create_model(types[t], FORMAT_UINT, placements[(p + 1) % COUNT(placements)], 48);
            size_t size[3] = {48, source.size[1] < 34 ? 1 : 34, source.size[2]}, origin[3] = {0};
            SET_ARGUMENT(kernel, 0, target.image);
            SET_ARGUMENT(kernel, 1, source.image);
            OK(clEnqueueNDRangeKernel(the_queue(), kernel, 3, NULL, size, NULL, 0, NULL, NULL));
            for (size_t row = 0; row < size[1] * size[2]; row++)
                for (size_t x = 0; x < size[0]; x++)
                    ((cl_uint *)model_row(&target, origin, size, row))[x] =
                        ((cl_uint *)model_row(&source, origin, size, row))[x] + x + 64 * (row % size[1]) +
                        4096 * (row / size[1]);
            check_model(&target, "a kernel");
        }
    }
}

static const cl_image_desc square = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};

static const char add_one[] = SOURCE(kernel void k(write_only image2d_t target, read_only image2d_t source) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(target, at, read_imageui(source, at) + 1);
});

TEST(image_that_one_launch_wrote_is_sampled_by_the_next)
{
    cl_uint texels[256] = {0};
    cl_kernel kernel = build_kernel(add_one, NULL);
    cl_mem images[2];
    for (int i = 0; i < 2; i++)
        images[i] = create_image(CL_MEM_COPY_HOST_PTR, formats[FORMAT_UINT].format, square, texels);
    /* Behind a gate, the launches share one batch. */
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    for (int i = 0; i < 6; i++) {
        SET_ARGUMENT(kernel, 0, images[!(i % 2)]);
        SET_ARGUMENT(kernel, 1, images[i % 2]);
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 2, NULL, (size_t[]){16, 16}, NULL, 1, &gate, NULL));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clEnqueueReadImage(the_queue(), images[0], CL_TRUE, (size_t[3]){0}, (size_t[]){16, 16, 1}, 0, 0, texels, 0, NULL,
                          NULL));
    for (size_t i = 0; i < COUNT(texels); i++)
        CHECK_EQ(texels[i], 6);
}

TEST(images_on_one_buffer_are_sampled_in_their_own_formats)
{
    skip_without("cl_khr_image2d_from_buffer");
    static const cl_image_format views[] = {{CL_R, CL_UNSIGNED_INT32}, {CL_RGBA, CL_UNSIGNED_INT8}};
    cl_uint *words = (cl_uint *)random_bytes(16 * 256), got[256];
    cl_image_desc shape = square;
    shape.buffer = new_buffer(words, 16 * 256);
    shape.image_row_pitch = 256;
    cl_kernel kernel = build_kernel(add_one, NULL);
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    cl_mem results[2];
    for (int i = 0; i < 2; i++) {
        cl_mem view = create_image(0, views[i], shape, NULL);
        results[i] = create_image(0, views[0], square, NULL);
        SET_ARGUMENT(kernel, 0, results[i]);
        SET_ARGUMENT(kernel, 1, view);
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 2, NULL, (size_t[]){16, 16}, NULL, 1, &gate, NULL));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < 2; i++) {
        OK(clEnqueueReadImage(the_queue(), results[i], CL_TRUE, (size_t[3]){0}, (size_t[]){16, 16, 1}, 0, 0, got, 0,
                              NULL, NULL));
        for (size_t j = 0; j < COUNT(got); j++)
            CHECK_EQ(got[j], (cl_uint)((words[j / 16 * 64 + j % 16] & (i ? 0xff : ~0u)) + 1));
    }
}

TEST(image_buffer_shares_its_buffer)
{
    enum { WIDTH = 20000 };
    cl_uint *words = (cl_uint *)random_bytes(WIDTH * 4), got[2];
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH};
    shape.buffer = new_buffer(words, WIDTH * 4);
    cl_mem image = create_image(0, formats[FORMAT_UINT].format, shape, NULL);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * out, read_only image1d_buffer_t image) {
                                        out[0] = read_imageui(image, 1).x;
                                        out[1] = read_imageui(image, get_image_width(image) - 1).x;
                                    }),
                                    NULL);
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    SET_ARGUMENT(kernel, 1, image);
    OK(clEnqueueFillBuffer(the_queue(), shape.buffer, &(cl_uint){77}, 4, 4, 4, 0, NULL, NULL));
    launch(kernel, 1, 1);
    read_buffer(out, got, sizeof got);
    CHECK_EQ(got[0], 77);
    CHECK_EQ(got[1], words[WIDTH - 1]);
}

TEST(sampler_addresses_beyond_the_edge)
{
    /* For the texels 1 to 4, sampled at the centres of places -2 to 5. */
    static const struct {
        cl_addressing_mode mode;
        float red[8];
    } cases[] = {{CL_ADDRESS_CLAMP_TO_EDGE, {1, 1, 1, 2, 3, 4, 4, 4}},
                 {CL_ADDRESS_CLAMP, {0, 0, 1, 2, 3, 4, 0, 0}},
                 {CL_ADDRESS_REPEAT, {3, 4, 1, 2, 3, 4, 1, 2}},
                 {CL_ADDRESS_MIRRORED_REPEAT, {2, 1, 1, 2, 3, 4, 4, 3}}};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 1};
    cl_mem image = create_image(CL_MEM_COPY_HOST_PTR, (cl_image_format){CL_R, CL_FLOAT}, shape, (float[]){1, 2, 3, 4});
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float4 * out, read_only image2d_t image, sampler_t s) {
                                        int i = get_global_id(0);
                                        out[i] = read_imagef(image, s, (float2)((i - 1.5f) / 4, 0.5f));
                                    }),
                                    NULL);
    float got[8][4];
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    SET_ARGUMENT(kernel, 1, image);
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        cl_filter_mode filter = i % 2 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
        cl_sampler sampler = clCreateSampler(the_context(), CL_TRUE, cases[i / 2].mode, filter, NULL);
        SET_ARGUMENT(kernel, 2, sampler);
        launch(kernel, 8, 0);
        read_buffer(out, got, sizeof got);
        for (int x = 0; x < 8; x++)
            if (got[x][0] != cases[i / 2].red[x] || got[x][1] != 0 || got[x][2] != 0 || got[x][3] != 1)
                FAIL("case %zu, place %d: %g %g %g %g", i, x - 2, got[x][0], got[x][1], got[x][2], got[x][3]);
    }
}

TEST(image_fill_converts_its_colour)
{
    static const struct {
        cl_image_format format;
        cl_float4 colour;
        uint8_t bytes[4];
    } cases[] = {
        {{CL_BGRA, CL_UNORM_INT8}, {{2, 0.5f, -1, 0.2f}}, {0, 128, 255, 51}},
        {{CL_RGBA, CL_SNORM_INT8}, {{-2, 1, 0.25f, 0}}, {0x81, 127, 32, 0}},
        {{CL_RG, CL_HALF_FLOAT}, {{1, -2.5f, 0, 0}}, {0x00, 0x3c, 0x00, 0xc1}},
        {{CL_RG, CL_UNORM_INT16}, {{1, 0.25f, 0, 0}}, {0xff, 0xff, 0x00, 0x40}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint8_t got[4];
        size_t origin[3] = {3, 9, 0}, region[3] = {1, 1, 1};
        cl_mem image = create_image(0, cases[i].format, square, NULL);
        OK(clEnqueueFillImage(the_queue(), image, &cases[i].colour, origin, region, 0, NULL, NULL));
        OK(clEnqueueReadImage(the_queue(), image, CL_TRUE, origin, region, 0, 0, got, 0, NULL, NULL));
        for (int j = 0; j < 4; j++)
            CHECK_EQ(got[j], cases[i].bytes[j]);
    }
}
