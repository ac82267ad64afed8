/* Kernels that get variants, launched so that each guard holds and so that it fails. */
#include "api/fixture.h"

#include <limits.h>

static void launch_2d(cl_kernel kernel, const size_t *offset, size_t width, size_t height, size_t columns, size_t rows)
{
    OK(clEnqueueNDRangeKernel(the_queue(), kernel, 2, offset, (size_t[]){width, height},
                              columns ? (size_t[]){columns, rows} : NULL, 0, NULL, NULL));
}

static void fill_randomly(void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)data)[i] = (uint8_t)test_random();
}

static cl_mem sub_buffer(cl_mem buffer, size_t origin, size_t size)
{
    cl_int status;
    cl_mem part =
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, &status);
    OK(status);
    return part;
}

/* The second text walks its matrices the other way, so its lanes turn. The third can see its groups. */
TEST(variants_agree_for_every_shape_of_group)
{
    enum { MOST = 96, DEPTH = 5 };
    static const char *const options[] = {"-DR=1 -DC=0 -DID=get_global_id", "-DR=0 -DC=1 -DID=get_global_id",
                                          "-DR=0 -DC=1 -DID(d)=get_group_id(d)*get_local_size(d)+get_local_id(d)"};
    static const size_t shapes[][4] = {{64, 32, 32, 2}, {32, 64, 2, 32}, {32, 32, 16, 16}, {24, 24, 8, 8},
                                       {35, 6, 35, 1},  {6, 35, 1, 35},  {15, 14, 5, 7},   {40, 12, 1, 1},
                                       {90, 3, 0, 0},   {3, 90, 0, 0}};
    static cl_uint a[MOST * DEPTH], b[DEPTH * MOST], got[MOST * MOST];
    fill_randomly(a, sizeof a);
    fill_randomly(b, sizeof b);
    for (unsigned text = 0; text < COUNT(options); text++) {
        cl_kernel kernel = build_kernel(
            "kernel void k(global uint *c, global const uint *a, global const uint *b, int n, int depth) {"
            "    int row = ID(R), column = ID(C);"
            "    for (int i = 0; i < depth; i++) c[row * n + column] += a[row * depth + i] * b[i * n + column];"
            "}",
            options[text]);
        buffer_argument(kernel, 1, a, sizeof a);
        buffer_argument(kernel, 2, b, sizeof b);
        SET_ARGUMENT(kernel, 3, (cl_int){MOST});
        SET_ARGUMENT(kernel, 4, (cl_int){DEPTH});
        for (const size_t *shape = shapes[0]; shape < shapes[COUNT(shapes) - 1] + 4; shape += 4) {
            cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
            launch_2d(kernel, NULL, shape[0], shape[1], shape[2], shape[3]);
            read_buffer(out, got, sizeof got);
            for (size_t i = 0; i < COUNT(got); i++) {
                size_t row = i / MOST, column = i % MOST;
                cl_uint sum = 0;
                for (size_t j = 0; j < DEPTH && row < shape[!text] && column < shape[!!text]; j++)
                    sum += a[row * DEPTH + j] * b[j * MOST + column];
                CHECK_EQ(got[i], sum);
            }
        }
    }
}

TEST(variants_see_writes_through_another_argument)
{
    enum { ITEMS = 16, TRIPS = 6, HALF = 1024 };
    cl_kernel kernel = build_kernel("kernel void k(global uint *out, global const uint *in, int trips) {"
                                    "    for (int i = 0; i < trips; i++) out[get_global_id(0)] += in[get_global_id(0)];"
                                    "}",
                                    "");
    cl_uint data[2 * HALF], got[ITEMS];
    SET_ARGUMENT(kernel, 2, (cl_int){TRIPS});
    for (unsigned is_same = 0; is_same < 2; is_same++) {
        fill_randomly(data, sizeof data);
        cl_mem whole = buffer_argument(kernel, 0, data, sizeof data);
        cl_mem out = sub_buffer(whole, 0, sizeof got), in = sub_buffer(whole, is_same ? 0 : 4 * HALF, sizeof got);
        SET_ARGUMENT(kernel, 0, out);
        SET_ARGUMENT(kernel, 1, in);
        launch(kernel, ITEMS, ITEMS);
        read_buffer(out, got, sizeof got);
        for (unsigned i = 0; i < ITEMS; i++)
            CHECK_EQ(got[i], is_same ? data[i] << TRIPS : data[i] + TRIPS * data[HALF + i]);
    }
}

TEST(variants_count_from_any_offset)
{
    enum { ITEMS = 32 };
    cl_kernel kernel =
        build_kernel("kernel void k(global int *out) {"
                     "    size_t i = get_global_id(0); out[i % 32] = (int)i / 8 + (int)i % 5 + ((ulong)i >> 30);"
                     "}",
                     "");
    static const size_t offsets[] = {0, (1 << 28) - ITEMS - 1, (1 << 28) - 16, (1u << 31) - 16, UINT32_MAX - ITEMS};
    cl_int got[ITEMS];
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    for (const size_t *offset = offsets; offset < offsets + COUNT(offsets); offset++) {
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 1, offset, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
        read_buffer(out, got, sizeof got);
        for (size_t i = *offset; i < *offset + ITEMS; i++)
            CHECK_EQ(got[i % ITEMS], (int)i / 8 + (int)i % 5 + (int)(i >> 30));
    }
}

static int clamped(int x, int size)
{
    if (x < 0)
        return 0;
    return x < size ? x : size - 1;
}

/* A radius of -1 gives the loops nothing to do, and the largest leaves no thread inside. */
TEST(variants_of_a_stencil_meet_at_its_edges)
{
    enum { WIDTH = 131, HEIGHT = 9, ROUNDED_WIDTH = 160 };
    cl_kernel kernel = build_kernel(
        "kernel void k(global uint *out, global const uchar *in, int w, int h, int radius) {"
        "    int x = get_global_id(0), y = get_global_id(1); uint sum = 0;"
        "    if (x >= w) return;"
        "    for (int j = -1; j <= 1; j++)"
        "        for (int i = -2; i <= 2; i++)"
        "            if ((uint)(x + i) < w && y + j >= 0 && y + j != h) sum = 3 * sum + in[(y + j) * w + x + i];"
        "    for (int i = -radius; i <= radius; i++) sum = 5 * sum + in[y * w + clamp(x + i, 0, w - 1)];"
        "    out[y * w + x] = sum;"
        "}",
        "");
    static const cl_int radii[] = {-1, 0, 3, 29, 30, 31, 32, 33, 34, 35, 36, 70};
    cl_uchar in[HEIGHT][WIDTH];
    cl_uint got[HEIGHT][WIDTH];
    fill_randomly(in, sizeof in);
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    buffer_argument(kernel, 1, in, sizeof in);
    SET_ARGUMENT(kernel, 2, (cl_int){WIDTH});
    SET_ARGUMENT(kernel, 3, (cl_int){HEIGHT});
    for (const cl_int *radius = radii; radius < radii + COUNT(radii); radius++) {
        SET_ARGUMENT(kernel, 4, *radius);
        launch_2d(kernel, NULL, ROUNDED_WIDTH, HEIGHT, 0, 0);
        read_buffer(out, got, sizeof got);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                cl_uint sum = 0;
                for (int j = -1; j <= 1; j++)
                    for (int i = -2; i <= 2; i++)
                        if (clamped(x + i, WIDTH) == x + i && clamped(y + j, HEIGHT) == y + j)
                            sum = 3 * sum + in[y + j][x + i];
                for (int i = -*radius; i <= *radius; i++)
                    sum = 5 * sum + in[y][clamped(x + i, WIDTH)];
                CHECK_EQ(got[y][x], sum);
            }
    }
}

/* The table is written between launches, so a stale texel would show. Its place and size decide whether the sampler can
 * have it: the last two start within a cache line, and end too near their parent's end. */
TEST(variants_gather_from_tables_of_any_size_and_place)
{
    enum { ITEMS = 64, TRIPS = 8, PARENT_SIZE = 3 * 4096 };
    static const struct {
        const char *options;
        size_t size;
    } types[] = {{"-DT=uchar -DFOLD(x)=x", 1},
                 {"-DT=ushort -DFOLD(x)=x", 2},
                 {"-DT=uint -DFOLD(x)=x", 4},
                 {"-DT=uint2 -DFOLD(v)=(v.x^v.y)", 8},
                 {"-DT=uint4 -DFOLD(v)=(v.x^v.y^v.z^v.w)", 16}};
    static const cl_buffer_region places[] = {
        {0, PARENT_SIZE}, {4096, 4112}, {128, 48}, {16, 8192}, {4096 + 128, 8000}};
    static cl_uchar bytes[PARENT_SIZE];
    cl_uint got[ITEMS];
    cl_mem parent = new_buffer(NULL, sizeof bytes);
    for (unsigned t = 0; t < COUNT(types); t++) {
        cl_kernel kernel =
            build_kernel("kernel void k(global uint *out, global const T *table, uint n, uint trips, uint stride) {"
                         "    uint sum = 0, at = get_global_id(0) * stride;"
                         "    for (uint i = 0; i < trips; i++) sum += FOLD(table[min(at + i * 7, n - 1)]);"
                         "    out[get_global_id(0)] = sum;"
                         "}",
                         types[t].options);
        cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
        for (const cl_buffer_region *place = places; place < places + COUNT(places); place++) {
            size_t size = types[t].size, element = size < 4 ? size : 4;
            cl_uint count = (cl_uint)(place->size / size), stride = count / ITEMS + 1;
            cl_mem table = sub_buffer(parent, place->origin, place->size);
            SET_ARGUMENT(kernel, 1, table);
            SET_ARGUMENT(kernel, 2, count);
            SET_ARGUMENT(kernel, 3, (cl_uint){TRIPS});
            SET_ARGUMENT(kernel, 4, stride);
            launch(kernel, ITEMS, 0);
            fill_randomly(bytes, sizeof bytes);
            OK(clEnqueueCopyBuffer(the_queue(), new_buffer(bytes, sizeof bytes), parent, 0, 0, sizeof bytes, 0, NULL,
                                   NULL));
            launch(kernel, ITEMS, 0);
            read_buffer(out, got, sizeof got);
            for (cl_uint item = 0; item < ITEMS; item++) {
                cl_uint sum = 0;
                for (cl_uint i = 0; i < TRIPS; i++) {
                    cl_uint folded = 0, at = item * stride + i * 7 < count ? item * stride + i * 7 : count - 1;
                    for (size_t offset = 0; offset < size; offset += element) {
                        cl_uint piece = 0;
                        memcpy(&piece, bytes + place->origin + at * size + offset, element);
                        folded ^= piece;
                    }
                    sum += folded;
                }
                CHECK_EQ(got[item], sum);
            }
        }
    }
}

TEST(division_by_an_argument_of_either_sign)
{
    enum { ITEMS = 64 };
    cl_kernel kernel =
        build_kernel("kernel void k(global int4 *out, global const int *in, int d) {"
                     "    int x = in[get_global_id(0)]; uint small = x & INT_MAX;"
                     "    out[get_global_id(0)] = (int4)(x / d, ~x % d, small / (uint)d, (int)small % d);"
                     "}",
                     "");
    static const cl_int divisors[] = {1, 2, 3, -2, -7, 64, 641, 65537, (1 << 30) + 1, INT_MAX, INT_MIN, INT_MIN + 1};
    cl_int in[ITEMS], got[ITEMS][4];
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    for (const cl_int *d = divisors; d < divisors + COUNT(divisors); d++) {
        const cl_uint edges[] = {0, INT_MAX, *d, INT_MAX / *d * *d};
        fill_randomly(in, sizeof in);
        for (unsigned i = 0; i < 6 * COUNT(edges); i++)
            in[i] = (cl_int)((edges[i / 6] + i % 3 - 1) * (i % 2 ? 1 : UINT_MAX));
        buffer_argument(kernel, 1, in, sizeof in);
        SET_ARGUMENT(kernel, 2, *d);
        launch(kernel, ITEMS, 0);
        read_buffer(out, got, sizeof got);
        for (unsigned i = 0; i < ITEMS; i++) {
            CHECK_EQ(got[i][0], in[i] / *d);
            CHECK_EQ(got[i][1], ~in[i] % *d);
            CHECK_EQ((cl_uint)got[i][2], (cl_uint)(in[i] & INT_MAX) / (cl_uint)*d);
            CHECK_EQ(got[i][3], (in[i] & INT_MAX) % *d);
        }
    }
}

/* The largest products, for more trips than floats can sum exactly. */
TEST(sums_of_products_of_bytes_stay_exact)
{
    enum { ITEMS = 16, MOST_TRIPS = 700 };
    cl_kernel kernel =
        build_kernel("kernel void k(global int4 *out, global const char4 *in, int trips) {"
                     "    int4 sum = out[get_global_id(0)];"
                     "    for (int i = 0; i < trips; i++) {"
                     "        int4 v = convert_int4(in[i * 16 + get_global_id(0)]); sum += v * v.x + v * v.y;"
                     "    }"
                     "    out[get_global_id(0)] = sum;"
                     "}",
                     "");
    static cl_char in[MOST_TRIPS][ITEMS][4];
    for (size_t i = 0; i < sizeof in; i++)
        ((cl_char *)in)[i] =
            (cl_char)(i % 64 < 32 ? -128 + (int)(test_random() % 16 == 0) : (int)(test_random() % 256) - 128);
    buffer_argument(kernel, 1, in, sizeof in);
    static const cl_int counts[] = {0, 1, 5, 511, 512, 513, MOST_TRIPS};
    for (const cl_int *trips = counts; trips < counts + COUNT(counts); trips++) {
        cl_int start[ITEMS * 4], got[ITEMS * 4];
        for (unsigned i = 0; i < COUNT(start); i++)
            start[i] = (cl_int)(test_random() % (1 << 30));
        cl_mem out = buffer_argument(kernel, 0, start, sizeof start);
        SET_ARGUMENT(kernel, 2, *trips);
        launch(kernel, ITEMS, 0);
        read_buffer(out, got, sizeof got);
        for (unsigned i = 0; i < COUNT(got); i++) {
            for (cl_int j = 0; j < *trips; j++)
                start[i] += in[j][i / 4][i % 4] * (in[j][i / 4][0] + in[j][i / 4][1]);
            CHECK_EQ(got[i], start[i]);
        }
    }
}
