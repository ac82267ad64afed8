/* Blocks that a whole sub-group reads and writes, in buffers and in images. */
#include "language/group_checks.h"

/* Each sub-group reads 8 rows from a buffer and from an image, and writes them to the other kind, as 4 + 2 + 1 + 1. */
static void check_blocks(const struct type *type, const char *suffix, size_t width, cl_image_format image_format,
                         size_t texel_size)
{
    enum { ROWS = 8, THREADS = 2, MOST = ROWS * THREADS * 32 * 8 };
    cl_kernel kernel = build_kernel(
        format("#define READ(n) intel_sub_group_block_read%s##n\n#define WRITE(n) intel_sub_group_block_write%s##n\n"
               "typedef %s T; typedef %s8 T8; enum { W = %zu };\n%s",
               suffix, suffix, type->name, type->name, width,
               SOURCE(__attribute__((intel_reqd_sub_group_size(W))) kernel void k(
                   global T * out, global const T *in, write_only image2d_t target, read_only image2d_t source) {
                   uint thread = get_sub_group_id();
                   int2 at = (int2)(thread * W * sizeof(T), 0);
                   T8 rows = READ(8)(in + thread * 8 * W);
                   WRITE(4)(target, at, rows.lo);
                   WRITE(2)(target, at + (int2)(0, 4), rows.s45);
                   WRITE()(target, at + (int2)(0, 6), rows.s6);
                   WRITE()(target, at + (int2)(0, 7), READ()(in + (thread * 8 + 7) * W));
                   rows = READ(8)(source, at);
                   out += thread * 8 * W;
                   WRITE(4)(out, rows.lo);
                   WRITE(2)(out + 4 * W, READ(2)(source, at + (int2)(0, 4)));
                   WRITE()(out + 6 * W, rows.s6);
                   WRITE()(out + 7 * W, READ()(source, at + (int2)(0, 7)));
               })),
        NULL);
    uint8_t in[MOST], out[MOST], written[MOST];
    for (size_t i = 0; i < MOST; i++)
        in[i] = test_random();
    size_t row = width * type->size, region[] = {THREADS * row / texel_size, ROWS, 1};
    cl_mem output = buffer_argument(kernel, 0, NULL, MOST), images[2];
    buffer_argument(kernel, 1, in, MOST);
    for (unsigned i = 0; i < 2; i++) {
        cl_int status;
        images[i] =
            clCreateImage2D(the_context(), CL_MEM_COPY_HOST_PTR, &image_format, region[0], ROWS, 0, in, &status);
        OK(status);
        SET_ARGUMENT(kernel, 2 + i, images[i]);
    }
    launch(kernel, THREADS * width, THREADS * width);
    read_buffer(output, out, MOST);
    OK(clEnqueueReadImage(the_queue(), images[0], CL_TRUE, (size_t[3]){0}, region, 0, 0, written, 0, NULL, NULL));
    for (size_t i = 0; i < THREADS * ROWS * row; i++) {
        size_t in_image = i / row % ROWS * THREADS * row + i / row / ROWS * row + i % row;
        CHECK_EQ(out[i], in[in_image]);
        CHECK_EQ(written[in_image], in[i]);
    }
}

TEST(sub_group_block_reads_and_writes)
{
    skip_without("cl_intel_subgroups_short");
    size_t widths[8];
    for (size_t i = list_widths(widths); i--;) {
        check_blocks(&types[UINT], "", widths[i], (cl_image_format){CL_R, CL_FLOAT}, 4);
        check_blocks(&types[UINT], "_ui", widths[i], (cl_image_format){CL_R, CL_UNORM_INT8}, 1);
        check_blocks(&types[USHORT], "_us", widths[i], (cl_image_format){CL_RGBA, CL_SNORM_INT8}, 4);
    }
}

TEST(sub_group_blocks_of_chars_and_longs)
{
    skip_without("cl_intel_subgroups_char");
    skip_without("cl_intel_subgroups_long");
    size_t widths[8];
    for (size_t i = list_widths(widths); i--;) {
        check_blocks(&types[UCHAR], "_uc", widths[i], (cl_image_format){CL_R, CL_UNORM_INT8}, 1);
        check_blocks(&types[ULONG], "_ul", widths[i], (cl_image_format){CL_R, CL_UNSIGNED_INT32}, 4);
    }
}

enum { IMAGE_BYTES = 64, IMAGE_ROWS = 72 };
typedef uint8_t image_bytes[IMAGE_ROWS][IMAGE_BYTES];

static cl_mem image_argument(cl_kernel kernel, cl_uint index, image_bytes bytes)
{
    for (size_t i = 0; i < sizeof(image_bytes); i++)
        bytes[i / IMAGE_BYTES][i % IMAGE_BYTES] = test_random();
    cl_int status;
    cl_mem image = clCreateImage2D(the_context(), CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNORM_INT8},
                                   IMAGE_BYTES, IMAGE_ROWS, 0, bytes, &status);
    OK(status);
    SET_ARGUMENT(kernel, index, image);
    return image;
}

/* A block whose width and height count elements, and of which each lane has `count`. */
struct shape {
    unsigned type, count, width, height;
};

/* One sub-group evaluates `read` of `source` and `write` of `data` to `target`, both at `at`. Rows are padded to a
 * power of two, and the lanes then take their elements in turn (SPV_INTEL_media_block_io). */
static void check_shape(struct shape shape, unsigned lanes, const char *read, const char *write, int x, int y)
{
    const struct type *type = &types[shape.type];
    cl_kernel kernel = build_kernel(
        format("typedef %s%s V; __attribute__((intel_reqd_sub_group_size(%u)))\n"
               "kernel void k(global V *vectors, write_only image2d_t target, read_only image2d_t source, int2 at) {\n"
               "V data = vectors[get_local_id(0)]; %s; vectors[get_local_id(0)] = %s; }",
               type->name, shape.count > 1 ? format("%u", shape.count) : "", lanes, write, read),
        NULL);
    uint8_t in[32 * 32], out[sizeof in];
    image_bytes source, expected, written;
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = test_random();
    cl_mem vectors = buffer_argument(kernel, 0, in, sizeof in), target = image_argument(kernel, 1, expected);
    image_argument(kernel, 2, source);
    cl_int2 at = {{x, y}};
    SET_ARGUMENT(kernel, 3, at);
    launch(kernel, lanes, lanes);
    read_buffer(vectors, out, sizeof out);
    OK(clEnqueueReadImage(the_queue(), target, CL_TRUE, (size_t[3]){0}, (size_t[]){IMAGE_BYTES, IMAGE_ROWS, 1}, 0, 0,
                          written, 0, NULL, NULL));

    unsigned pitch = 1;
    while (pitch < shape.width)
        pitch *= 2;
    for (int row = 0; row < (int)shape.height; row++) {
        for (int byte = 0; byte < (int)(shape.width * type->size); byte++) {
            unsigned element = row * pitch + byte / type->size;
            size_t place = (element % lanes * shape.count + element / lanes) * type->size + byte % type->size;
            int nearest_x = (int)fmin(fmax(x + byte, 0), IMAGE_BYTES - 1),
                nearest_y = (int)fmin(fmax(y + row, 0), IMAGE_ROWS - 1);
            if (out[place] != source[nearest_y][nearest_x])
                FAIL("%s at width %u: byte %d of row %d is wrong", read, lanes, byte, row);
            if (nearest_x == x + byte && nearest_y == y + row)
                expected[nearest_y][nearest_x] = in[place];
        }
    }
    if (memcmp(written, expected, sizeof written) != 0)
        FAIL("%s at width %u wrote other bytes", write, lanes);
}

static const char *suffix_of(struct shape shape)
{
    return format("_u%c%s", types[shape.type].name[1], shape.count > 1 ? format("%u", shape.count) : "");
}

static void check_sixteen_rows(unsigned type, unsigned lanes)
{
    struct shape shape = {type, 16, lanes, 16};
    const char *suffix = suffix_of(shape);
    check_shape(shape, lanes, format("intel_sub_group_block_read%s(source, at)", suffix),
                format("intel_sub_group_block_write%s(target, at, data)", suffix), 0, 3);

    cl_kernel kernel =
        build_kernel(format("__attribute__((intel_reqd_sub_group_size(%u))) kernel void k(global %s *p) {"
                            "intel_sub_group_block_write%s(p, intel_sub_group_block_read%s(p).s123456789abcdef0); }",
                            lanes, types[type].name, suffix, suffix),
                     NULL);
    uint8_t in[16 * 32 * 2], out[sizeof in];
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = test_random();
    cl_mem buffer = buffer_argument(kernel, 0, in, sizeof in);
    launch(kernel, lanes, lanes);
    read_buffer(buffer, out, sizeof out);
    size_t row = lanes * types[type].size;
    for (size_t i = 0; i < 16 * row; i++)
        CHECK_EQ(out[i], in[(i + row) % (16 * row)]);
}

TEST(sub_group_blocks_of_sixteen_rows)
{
    skip_without("cl_intel_subgroups_short");
    check_sixteen_rows(USHORT, 16);
    size_t widths[8];
    for (size_t i = list_widths(widths); i-- && device_has("cl_intel_subgroups_char");)
        check_sixteen_rows(UCHAR, widths[i]);
    if (device_has("cl_intel_subgroups_long"))
        check_sixteen_rows(ULONG, 8);
}

static void check_media_block(struct shape shape, unsigned lanes, int x, int y)
{
    const char *suffix = suffix_of(shape);
    check_shape(
        shape, lanes,
        format("intel_sub_group_media_block_read%s(at, %u, %u, source)", suffix, shape.width, shape.height),
        format("intel_sub_group_media_block_write%s(at, %u, %u, data, target)", suffix, shape.width, shape.height), x,
        y);
}

TEST(sub_group_media_blocks_of_any_shape)
{
    skip_without("cl_intel_media_block_io");
    /* Each fits eight lanes. */
    static const struct shape shapes[] = {{UCHAR, 1, 4, 2},    {UCHAR, 16, 12, 7}, {UCHAR, 8, 32, 2}, {USHORT, 2, 2, 5},
                                          {USHORT, 16, 10, 8}, {UINT, 8, 1, 64},   {UINT, 4, 8, 3}};
    size_t widths[8];
    for (size_t i = list_widths(widths); i--;)
        for (size_t j = 0; j < COUNT(shapes); j++)
            check_media_block(shapes[j], widths[i], 8, 3);
}

TEST(sub_group_media_blocks_repeat_the_edge)
{
    skip_without("cl_intel_media_block_io");
    check_media_block((struct shape){UCHAR, 4, 16, 4}, 16, -4, -2);
    check_media_block((struct shape){UINT, 2, 4, 8}, 16, IMAGE_BYTES - 8, IMAGE_ROWS - 3);
}

TEST(sub_group_media_blocks_that_cannot_be_are_refused)
{
    skip_unless_cruller();
    static const char *const cases[][2] = {{"n, 1", "must be constants"}, {"3, 1", "6 bytes wide"},
                                           {"18, 1", "36 bytes wide"},    {"-2, 1", "-4 bytes wide"},
                                           {"6, 17", "1 to 16 rows"},     {"2, 0", "1 to 64 rows"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(failed_build_log(format("kernel void k(global ushort *p, read_only image2d_t image, int n) {"
                                               "*p = intel_sub_group_media_block_read_us(0, %s, image); }",
                                               cases[i][0]),
                                        NULL),
                       cases[i][1]);
}
