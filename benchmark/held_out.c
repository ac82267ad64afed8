/* Twenty kernels that the compiler is not tuned on. Once one has led to a change in the compiler, write another in its
 * place.
 *
 * Those that are also plain C are compiled for the host as well, which gives their expected results. */
#include "benchmark.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

typedef uint8_t uchar;
typedef uint32_t uint;
typedef uint64_t ulong;

static size_t host_ids[2];

static int min(int a, int b)
{
    return a < b ? a : b;
}

static int max(int a, int b)
{
    return a > b ? a : b;
}

#define kernel static
#define global
#define constant const
#define get_global_id(dimension) host_ids[dimension]
#define rotate(x, count) ((x) << (count) | (x) >> (8 * sizeof(x) - (count)))
#define clamp(x, low, high) min(max(x, low), high)
#define mad24(a, b, c) ((a) * (b) + (c))
#define atomic_or(word, bits) (*(word) |= (bits))
#define convert_uchar_sat_rte(x) ((uchar)clamp((int)lrint(x), 0, 255))

/* GCC does not know OpenCL C's pragmas. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include "held_out/blake2b.cl"
#include "held_out/bloom_insert.cl"
#include "held_out/deband.cl"
#include "held_out/equalise_tiles.cl"
#include "held_out/haar_cascade.cl"
#include "held_out/invert_matrices.cl"
#include "held_out/ising_sweep.cl"
#include "held_out/rank_2k_update.cl"
#include "held_out/region_align.cl"
#include "held_out/rotary_embedding.cl"
#include "held_out/shallow_water.cl"
#pragma GCC diagnostic pop

#define ON_HOST(job)                                                                          \
    for (host_ids[1] = 0; host_ids[1] < (job)->global_size[1] || !host_ids[1]; host_ids[1]++) \
        for (host_ids[0] = 0; host_ids[0] < (job)->global_size[0]; host_ids[0]++)

/* Knuth's MMIX generator. */
static uint random_word(struct job *job)
{
    job->random_state = job->random_state * 6364136223846793005u + 1442695040888963407u;
    return job->random_state >> 32;
}

/* A fraction from 0 to 1. */
static float random_fraction(struct job *job)
{
    return (float)(random_word(job) >> 8) * 0x1p-24f;
}

/* Like a photograph, it has gentle shading, sharp edges and a little noise, so that branches go as they would there. */
static uchar scene(struct job *job, int x, int y, int channel)
{
    uint patch = (uint)((x + y / 3) / 23 * 73 + (y + x / 5) / 17 * 151 + channel * 41) * 2654435761u;
    double shading = 40 * sin(0.031 * x + channel) * cos(0.043 * y);
    return (uchar)(48 + shading + (patch >> 24) * 0.6 + random_word(job) % 7);
}

/* These append an argument. */
static float *floats(struct job *job, size_t count, float low, float high)
{
    float *data = job_add(job, ELEMENT_FLOAT, count);
    for (size_t i = 0; i < count; i++)
        data[i] = low + (high - low) * random_fraction(job);
    return data;
}

static uchar *bytes(struct job *job, size_t count, uint limit)
{
    uchar *data = job_add(job, ELEMENT_U8, count);
    for (size_t i = 0; i < count; i++)
        data[i] = random_word(job) % limit;
    return data;
}

static uint *words(struct job *job, size_t count, uint limit)
{
    uint *data = job_add(job, ELEMENT_U32, count);
    for (size_t i = 0; i < count; i++)
        data[i] = random_word(job) % limit;
    return data;
}

static void *results(struct job *job, enum element element, size_t count)
{
    job_add(job, element, count);
    return job_expect(job, job->argument_count - 1);
}

static void *image_results(struct job *job, enum element element, size_t width, size_t height)
{
    job_add_image(job, element, width, height);
    return job_expect(job, job->argument_count - 1);
}

static int integer(struct job *job, int value)
{
    job_add_value(job, ELEMENT_U32, &value);
    return value;
}

static float real(struct job *job, float value)
{
    job_add_value(job, ELEMENT_FLOAT, &value);
    return value;
}

/* These fill an argument with the scene, and return it. Floats have four channels. */
static uchar *paint_bytes(struct job *job, uchar *data, int width, int height, int channels)
{
    for (int i = 0; i < width * height * channels; i++)
        data[i] = scene(job, i / channels % width, i / channels / width, i % channels);
    return data;
}

static float *paint_floats(struct job *job, float *data, int width, int height)
{
    for (int i = 0; i < width * height * 4; i++)
        data[i] = (float)scene(job, i / 4 % width, i / 4 / width, i % 4) / 255;
    return data;
}

static size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* A group of no columns leaves the choice to the driver. */
static void launch(struct job *job, size_t columns, size_t rows, size_t group_columns, size_t group_rows,
                   double tolerance)
{
    memcpy(job->global_size, (size_t[]){columns, rows}, 2 * sizeof(size_t));
    memcpy(job->local_size, (size_t[]){group_columns, group_rows}, 2 * sizeof(size_t));
    job->tolerance = tolerance;
}

/* The tolerance that lets a byte of a bright picture round the other way. */
static const double one_level = 1 / 200.0;

/* For an argument that the kernel changes in place: returns expected results that start as a copy of it. */
static void *changed_copy(struct job *job, unsigned argument, size_t element_size)
{
    const struct job_argument *original = &job->arguments[argument];
    return memcpy(job_expect(job, argument), original->data, original->count * element_size);
}

enum { ITEMS = 1 << 13 };

static void prepare_blake2b(struct job *job)
{
    ulong *digests = results(job, ELEMENT_U64, 4 * ITEMS), *messages = job_add(job, ELEMENT_U64, 16 * ITEMS);
    launch(job, ITEMS, 0, 64, 0, 0);
    for (int i = 0; i < 32 * ITEMS; i++)
        messages[i / 2] = messages[i / 2] << 32 | random_word(job);
    ON_HOST(job) blake2b(digests, messages);
}

static void prepare_bloom_insert(struct job *job)
{
    enum { STRINGS = 12000, SHORTEST = 6, LONGEST = 40, BITS = 10 * STRINGS + 11 };
    uint *filter = results(job, ELEMENT_U32, (BITS + 31) / 32);
    uchar *text = bytes(job, STRINGS * LONGEST, 128);
    uint *starts = job_add(job, ELEMENT_U32, STRINGS + 1);
    uint strings = integer(job, STRINGS), bits = integer(job, BITS), probes = integer(job, 5);
    launch(job, round_up(STRINGS, 256), 0, 0, 0, 0);
    for (int i = 0; i < STRINGS; i++)
        starts[i + 1] = starts[i] + SHORTEST + random_word(job) % (LONGEST - SHORTEST + 1);
    ON_HOST(job) bloom_insert(filter, text, starts, strings, bits, probes);
}

static void prepare_cheapest_path(struct job *job)
{
    enum { COLUMNS = 20000, ROWS = 16, GROUP = 256, STRIDE = GROUP - 2 * ROWS, GROUPS = (COLUMNS - 1) / STRIDE + 1 };
    int *totals = results(job, ELEMENT_U32, COLUMNS);
    uint *earlier_totals = words(job, COLUMNS, 100), *costs = words(job, ROWS * COLUMNS, 10);
    integer(job, COLUMNS);
    integer(job, ROWS);
    launch(job, GROUPS * GROUP, 0, GROUP, 0, 0);
    memcpy(totals, earlier_totals, sizeof(int[COLUMNS]));
    for (int row = 0; row < ROWS; row++)
        for (int x = 0, left = totals[0]; x < COLUMNS; x++) {
            int cheapest = min(min(left, totals[x]), totals[min(x + 1, COLUMNS - 1)]);
            left = totals[x];
            totals[x] = cheapest + (int)costs[row * COLUMNS + x];
        }
}

static void prepare_colour_balance(struct job *job)
{
    enum { COLUMNS = 300, ROWS = 200 };
    static const float grade[3][4] = {{0.02f, -0.01f, 0.04f, 0}, {1.1f, 1, 0.92f, 1}, {0.9f, 1.05f, 1.15f, 1}};
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    memcpy(job_add(job, ELEMENT_FLOAT, 12), grade, sizeof grade);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double saturation = real(job, 1.2f), contrast = real(job, 1.15f), grey = real(job, 0.18f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 1e-4);
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        double graded[3];
        for (int i = 0; i < 3; i++)
            graded[i] = pow(fmax(grade[1][i] * (in[i] + grade[0][i] * (1.0 - in[i])), 0), grade[2][i]);
        double luminance = 0.2126 * graded[0] + 0.7152 * graded[1] + 0.0722 * graded[2];
        for (int i = 0; i < 3; i++)
            out[i] = (float)(grey * pow(fmax(luminance + saturation * (graded[i] - luminance), 0) / grey, contrast));
        out[3] = in[3];
    }
}

static void prepare_colour_cube(struct job *job)
{
    enum { COLUMNS = 384, ROWS = 216, SIDE = 17, ENTRIES = SIDE * SIDE * SIDE };
    static const int strides[3] = {1, SIDE, SIDE * SIDE};
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    float *cube = floats(job, 4 * ENTRIES, 0, 0.1f);
    integer(job, SIDE);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    for (int i = 0; i < ENTRIES; i++)
        for (int axis = 0; axis < 3; axis++)
            cube[4 * i + axis] += 0.9f * sqrt((float)(i / strides[axis] % SIDE) / (SIDE - 1));
    /* Tetrahedral interpolation is the mean of the entries that rounding finds, over every rounding offset. */
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        double sums[3] = {0};
        for (int offset = 0; offset < 255; offset++) {
            int entry = 0;
            for (int axis = 0; axis < 3; axis++)
                entry += (in[axis] * (SIDE - 1) + offset) / 255 * strides[axis];
            for (int i = 0; i < 3; i++)
                sums[i] += cube[4 * entry + i];
        }
        for (int i = 0; i < 3; i++)
            out[i] = convert_uchar_sat_rte(sums[i]);
        out[3] = in[3];
    }
}

static void prepare_deband(struct job *job)
{
    enum { COLUMNS = 480, ROWS = 270, PLANE = COLUMNS * ROWS, REACH = 8 };
    uchar *out = results(job, ELEMENT_U8, PLANE);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, PLANE), COLUMNS, ROWS, 1);
    char *offsets = job_add(job, ELEMENT_U8, 2 * PLANE);
    int width = integer(job, COLUMNS), height = integer(job, ROWS), threshold = integer(job, 10);
    launch(job, COLUMNS, ROWS, 0, 0, 0);
    for (int i = 0; i < 2 * PLANE; i++)
        offsets[i] = (char)((int)(random_word(job) % (2 * REACH + 1)) - REACH);
    ON_HOST(job) deband(out, in, offsets, width, height, threshold);
}

static void prepare_equalise_tiles(struct job *job)
{
    enum { COLUMNS = 480, ROWS = 360, TILES = 8 };
    uchar *out = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    uchar *tables = job_add(job, ELEMENT_U8, TILES * TILES * 256);
    int width = integer(job, COLUMNS), height = integer(job, ROWS);
    int tile_width = integer(job, COLUMNS / TILES), tile_height = integer(job, ROWS / TILES);
    integer(job, TILES);
    launch(job, COLUMNS, ROWS, 32, 8, one_level);
    for (int tile = 0; tile < TILES * TILES; tile++) {
        double bend = 0.5 + random_fraction(job);
        for (int level = 0; level < 256; level++)
            tables[256 * tile + level] = convert_uchar_sat_rte(255 * pow(level / 255.0, bend));
    }
    ON_HOST(job) equalise_tiles(out, in, tables, width, height, tile_width, tile_height, TILES);
}

static void prepare_fuse_depth(struct job *job)
{
    enum { SIDE = 96, LAYERS = 24, VOXELS = SIDE * SIDE * LAYERS, COLUMNS = 160, ROWS = 120 };
    static const float projection[3][4] = {
        {135.3f, 3.1f, 73.7f, -22.9f}, {1.7f, 133.9f, 62.3f, -51.1f}, {0.05f, 0.02f, 0.998f, 1.3f}};
    float *before = floats(job, 2 * VOXELS, -1, 1), *depths = job_add(job, ELEMENT_FLOAT, COLUMNS * ROWS);
    memcpy(job_add(job, ELEMENT_FLOAT, 12), projection, sizeof projection);
    integer(job, COLUMNS);
    integer(job, ROWS);
    integer(job, LAYERS);
    double voxel_size = real(job, 0.02f), truncation = real(job, 0.08f);
    launch(job, SIDE, SIDE, 0, 0, 1e-5);
    job->outliers = 2e-4; /* a voxel that falls between two pixels may take either */
    for (int i = 0; i < VOXELS; i++)
        before[2 * i + 1] = (float)(random_word(job) % 8);
    for (int i = 0; i < COLUMNS * ROWS; i++)
        depths[i] = random_word(job) % 50 ? 1.4f + (float)scene(job, i % COLUMNS, i / COLUMNS, 0) / 500 : 0;
    float *voxel = changed_copy(job, 0, sizeof(float));
    for (int at = 0; at < VOXELS; at++, voxel += 2) {
        int x = at % SIDE, y = at / SIDE % SIDE, z = at / (SIDE * SIDE);
        double seen[3];
        for (int i = 0; i < 3; i++) {
            const float *row = projection[i];
            seen[i] = voxel_size * ((double)row[0] * x + (double)row[1] * y + (double)row[2] * z) + row[3];
        }
        long column = lrint(seen[0] / seen[2]), row = lrint(seen[1] / seen[2]);
        double depth = column >= 0 && column < COLUMNS && row >= 0 && row < ROWS ? depths[row * COLUMNS + column] : 0;
        if (depth > 0 && depth - seen[2] >= -truncation) {
            voxel[1]++;
            voxel[0] += (float)((fmin(1, (depth - seen[2]) / truncation) - voxel[0]) / voxel[1]);
        }
    }
}

/* The feature is the difference between the two halves of a box, which is cut one way or the other. */
static haar_stump random_stump(struct job *job, int window)
{
    haar_stump stump = {.part_weight = 2, .vote_below = -1, .vote_above = 1};
    stump.whole.width = 2 * (int)(2 + random_word(job) % 6);
    stump.whole.height = 2 * (int)(2 + random_word(job) % 6);
    stump.whole.left = (int)(random_word(job) % (window - stump.whole.width));
    stump.whole.top = (int)(random_word(job) % (window - stump.whole.height));
    stump.part = stump.whole;
    *(random_word(job) % 2 ? &stump.part.width : &stump.part.height) /= 2;
    stump.threshold = 8 * (random_fraction(job) - 0.5f);
    return stump;
}

static void prepare_haar_cascade(struct job *job)
{
    enum {
        COLUMNS = 136,
        ROWS = 96,
        WINDOW = 24,
        PITCH = COLUMNS + WINDOW,
        STAGES = 5,
        STUMPS = STAGES * (STAGES + 2)
    };
    uchar *passed = results(job, ELEMENT_U8, COLUMNS * ROWS);
    int *integral = job_add(job, ELEMENT_U32, PITCH * (ROWS + WINDOW));
    float *deviations = floats(job, COLUMNS * ROWS, 30, 40);
    haar_stage *stages = job_add(job, ELEMENT_U32, STAGES * sizeof(haar_stage) / sizeof(uint));
    haar_stump *stumps = job_add(job, ELEMENT_U32, STUMPS * sizeof(haar_stump) / sizeof(uint));
    int stage_count = integer(job, STAGES), pitch = integer(job, PITCH), columns = integer(job, COLUMNS);
    launch(job, COLUMNS, ROWS, 8, 8, 0);
    for (int y = 1; y < ROWS + WINDOW; y++)
        for (int x = 1, sum = 0; x < PITCH; x++) {
            sum += scene(job, x, y, 0);
            integral[y * PITCH + x] = integral[(y - 1) * PITCH + x] + sum;
        }
    for (int i = 0; i < STAGES; i++)
        stages[i] = (haar_stage){i * (i + 2), 2 * i + 3, 0};
    for (int i = 0; i < STUMPS; i++)
        stumps[i] = random_stump(job, WINDOW);
    ON_HOST(job) haar_cascade(passed, integral, deviations, stages, stumps, stage_count, pitch, columns);
}

static void prepare_halftone(struct job *job)
{
    enum { COLUMNS = 320, ROWS = 192 };
    static const double turns[4] = {0, 60, -15, 30};
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    double period = real(job, 7), softness = real(job, 0.1f), first_angle = real(job, 15);
    launch(job, COLUMNS, ROWS, 16, 16, one_level);
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        int x = at % COLUMNS, y = at / COLUMNS, brightest = max(in[0], max(in[1], in[2]));
        double bare[4];
        for (int ink = 0; ink < 4; ink++) {
            double angle = (first_angle + turns[ink]) * acos(-1.0) / 180;
            double from_dot = hypot(remainder((x * cos(angle) + y * sin(angle)) / period - 0.5, 1),
                                    remainder((y * cos(angle) - x * sin(angle)) / period - 0.5, 1));
            double radius = sqrt((ink < 3 ? brightest - in[ink] : 255 - brightest) / 510.0);
            double ramp = fmin(fmax((from_dot - radius + softness) / (2 * softness), 0), 1);
            bare[ink] = ramp * ramp * (3 - 2 * ramp);
        }
        for (int i = 0; i < 3; i++)
            out[i] = convert_uchar_sat_rte(255 * bare[i] * bare[3]);
        out[3] = in[3];
    }
}

static void prepare_integer_layer(struct job *job)
{
    enum { PLANE = 28 * 28, INPUTS = 64, OUTPUTS = 96 };
    int8_t *out = results(job, ELEMENT_U8, PLANE * OUTPUTS), *in = (int8_t *)bytes(job, PLANE * INPUTS, 256);
    int8_t *weights = (int8_t *)bytes(job, INPUTS * OUTPUTS, 256);
    uint *biases = words(job, OUTPUTS, 20000);
    float *scales = floats(job, OUTPUTS, 0.001f, 0.003f);
    integer(job, INPUTS);
    int in_zero = integer(job, -5), out_zero = integer(job, -128);
    launch(job, OUTPUTS / 4, PLANE, 0, 0, 0);
    for (int at = 0; at < PLANE * OUTPUTS; at++) {
        int channel = at % OUTPUTS, sum = (int)biases[channel];
        for (int i = 0; i < INPUTS; i++)
            sum += (in[at / OUTPUTS * INPUTS + i] - in_zero) * weights[4 * (channel / 4 * INPUTS + i) + channel % 4];
        out[at] = (int8_t)min((int)lrint((float)max(sum, 0) * scales[channel]) + out_zero, 127);
    }
}

static void prepare_invert_matrices(struct job *job)
{
    enum { COUNT = ITEMS };
    float *inverses = results(job, ELEMENT_FLOAT, COUNT * ORDER * ORDER);
    float *matrices = floats(job, COUNT * ORDER * ORDER, -1, 1);
    integer(job, COUNT);
    launch(job, COUNT, 0, 0, 0, 1e-5);
    /* A large value in each row and column keeps a matrix far from singular. They lie on any wrapped diagonal. */
    for (int id = 0; id < COUNT; id++) {
        uint shift = random_word(job) % ORDER;
        for (int row = 0; row < ORDER; row++)
            matrices[(id * ORDER + row) * ORDER + (row + shift) % ORDER] += 5;
    }
    ON_HOST(job) invert_matrices(inverses, matrices, COUNT);
}

static void prepare_ising_sweep(struct job *job)
{
    enum { SIDE = 480 };
    char *spins = job_add(job, ELEMENT_U8, SIDE * SIDE);
    words(job, SIDE * SIDE / 2, UINT32_MAX);
    int side = integer(job, SIDE), colour = integer(job, 1);
    float coldness = real(job, 0.42f), field = real(job, 0.05f);
    launch(job, SIDE / 2, SIDE, 0, 0, 0);
    job->outliers = 1e-5; /* where a draw all but equals its threshold */
    for (int i = 0; i < SIDE * SIDE; i++) {
        int domain = scene(job, i % SIDE, i / SIDE, 0) > 128 ? 1 : -1;
        spins[i] = (char)(random_word(job) % 8 ? domain : -domain);
    }
    spins = changed_copy(job, 0, 1);
    uint *seeds = changed_copy(job, 1, sizeof(uint));
    ON_HOST(job) ising_sweep(spins, seeds, side, colour, coldness, field);
}

static void prepare_rank_2k_update(struct job *job)
{
    enum { SIZE = 128, DEPTH = 40 };
    floats(job, SIZE * SIZE, -1, 1);
    float *c = changed_copy(job, 0, sizeof(float));
    float *a = floats(job, SIZE * DEPTH, -1, 1), *b = floats(job, SIZE * DEPTH, -1, 1);
    float alpha = real(job, 1.5f), beta = real(job, 1.2f);
    int size = integer(job, SIZE), depth = integer(job, DEPTH);
    launch(job, SIZE, SIZE, 32, 8, 1e-5);
    ON_HOST(job) rank_2k_update(c, a, b, alpha, beta, size, depth);
}

static double distance_to_shapes(double x, double y, double z)
{
    double ring = hypot(hypot(x + 0.9, z) - 0.7, y - 0.3) - 0.25;
    double across = fmax(fabs(x - 1) - 0.4, 0), up = fmax(fabs(y - 0.5) - 0.4, 0), deep = fmax(fabs(z - 0.3) - 0.4, 0);
    double box = sqrt(across * across + up * up + deep * deep) - 0.1;
    return fmin(y, fmin(ring, box));
}

static double sunlight(double x, double y, double z)
{
    double dx = distance_to_shapes(x + 0.01, y, z) - distance_to_shapes(x - 0.01, y, z);
    double dy = distance_to_shapes(x, y + 0.01, z) - distance_to_shapes(x, y - 0.01, z);
    double dz = distance_to_shapes(x, y, z + 0.01) - distance_to_shapes(x, y, z - 0.01);
    return 0.15 + 0.85 * fmax((0.48 * dx + 0.8 * dy - 0.36 * dz) / sqrt(dx * dx + dy * dy + dz * dz), 0);
}

static void prepare_ray_march(struct job *job)
{
    enum { COLUMNS = 160, ROWS = 96, STEPS = 64 };
    static const double sky[3] = {0.5, 0.7, 0.9}, paint[3] = {0.9, 0.6, 0.4};
    uchar *out = results(job, ELEMENT_U8, 4 * COLUMNS * ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    integer(job, STEPS);
    double farthest = real(job, 20);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    job->outliers = 1e-3; /* a ray that grazes a surface may hit it or miss it */
    for (int at = 0; at < COLUMNS * ROWS; at++, out += 4) {
        int column = at % COLUMNS, row = at / COLUMNS;
        double right = (column - 0.5 * COLUMNS) / ROWS, up = 0.15 - (double)row / ROWS;
        double norm = sqrt(right * right + up * up + 1), travelled = 0, light = 0, clearness = 0;
        for (int i = 0; i < STEPS && travelled < farthest; i++) {
            double z = travelled / norm, x = right * z, y = 1.5 + up * z, clearance = distance_to_shapes(x, y, z - 3);
            if (clearance < 0.002) {
                light = sunlight(x, y, z - 3);
                clearness = exp(-0.05 * travelled);
                break;
            }
            travelled += clearance;
        }
        for (int i = 0; i < 3; i++)
            out[i] = convert_uchar_sat_rte(255 * sqrt(sky[i] + (light * paint[i] - sky[i]) * clearness));
        out[3] = 255;
    }
}

static void prepare_recursive_gaussian(struct job *job)
{
    enum { COLUMNS = 8250, ROWS = 12, PITCH = 4 * COLUMNS };
    float *out = results(job, ELEMENT_FLOAT, PITCH * ROWS);
    float *in = paint_floats(job, job_add(job, ELEMENT_FLOAT, PITCH * ROWS), COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double near_feedback = real(job, 0.9f), far_feedback = real(job, -0.22f);
    launch(job, round_up(COLUMNS, 64), 0, 64, 0, 1e-5);
    for (int x = 0; x < PITCH; x++) {
        double column[ROWS];
        for (int y = 0; y < ROWS; y++)
            column[y] = in[y * PITCH + x];
        /* The filter leaves its first value as it is, so that value can stand for those beyond the edge. */
        for (int step = 1; step >= -1; step -= 2)
            for (int y = step > 0 ? 1 : ROWS - 2; y >= 0 && y < ROWS; y += step)
                column[y] += near_feedback * (column[y - step] - column[y]) +
                             far_feedback * (column[clamp(y - 2 * step, 0, ROWS - 1)] - column[y]);
        for (int y = 0; y < ROWS; y++)
            out[y * PITCH + x] = (float)fmin(fmax(column[y], 0), 1);
    }
}

static void prepare_region_align(struct job *job)
{
    enum { SIDE = 50, CHANNELS = 32, REGIONS = 16, BINS = 7, OUTPUTS = REGIONS * CHANNELS * BINS * BINS };
    float *out = results(job, ELEMENT_FLOAT, OUTPUTS), *features = floats(job, CHANNELS * SIDE * SIDE, 0, 4);
    float *regions = floats(job, 4 * REGIONS, 0, 500);
    int side = integer(job, SIDE), channels = integer(job, CHANNELS), bins = integer(job, BINS);
    int samples = integer(job, 2);
    float scale = real(job, 1 / 16.0f);
    launch(job, OUTPUTS, 0, 0, 0, 1e-4);
    for (int i = 0; i < 4 * REGIONS; i++)
        if (i % 4 >= 2)
            regions[i] = regions[i - 2] + 40 + regions[i] / 2;
    ON_HOST(job) region_align(out, features, regions, side, channels, bins, samples, scale);
}

static void prepare_rotary_embedding(struct job *job)
{
    enum { HEAD_SIZE = 128, HEADS = 32, TOKENS = 32, VALUES = HEAD_SIZE * HEADS * TOKENS };
    float *out = results(job, ELEMENT_FLOAT, VALUES), *in = floats(job, VALUES, -2, 2);
    int *positions = job_add(job, ELEMENT_U32, TOKENS);
    int head_size = integer(job, HEAD_SIZE), heads = integer(job, HEADS);
    float base = real(job, 10000), position_scale = real(job, 1);
    launch(job, HEAD_SIZE / 2, HEADS * TOKENS, 64, 1, 5e-4);
    for (int i = 0; i < TOKENS; i++)
        positions[i] = 150 + i;
    ON_HOST(job) rotary_embedding(out, in, positions, head_size, heads, base, position_scale);
}

static void prepare_shallow_water(struct job *job)
{
    enum { COLUMNS = 160, ROWS = 128, CELLS = COLUMNS * ROWS };
    double *next = results(job, ELEMENT_DOUBLE, 3 * CELLS), *state = job_add(job, ELEMENT_DOUBLE, 3 * CELLS);
    int width = integer(job, COLUMNS), height = integer(job, ROWS);
    double time_step = 0.01, spacing = 0.1;
    job_add_value(job, ELEMENT_DOUBLE, &time_step);
    job_add_value(job, ELEMENT_DOUBLE, &spacing);
    launch(job, COLUMNS, ROWS, 16, 16, 1e-12);
    for (int i = 0; i < 3 * CELLS; i++)
        state[i] = (i < CELLS) + (scene(job, i % COLUMNS, i / COLUMNS % ROWS, i / CELLS) - 128) / 400.0;
    ON_HOST(job) shallow_water(next, state, width, height, time_step, spacing);
}

static double window_similarity(const uchar *a, const uchar *b, int pitch)
{
    double mean_a = 0, mean_b = 0, variances = 0, covariance = 0;
    for (int i = 0; i < 64; i++) {
        int at = i / 8 * pitch + i % 8;
        mean_a += a[at] / 64.0;
        mean_b += b[at] / 64.0;
    }
    for (int i = 0; i < 64; i++) {
        int at = i / 8 * pitch + i % 8;
        variances += (pow(a[at] - mean_a, 2) + pow(b[at] - mean_b, 2)) / 64;
        covariance += (a[at] - mean_a) * (b[at] - mean_b) / 64;
    }
    return (2 * mean_a * mean_b + 6.5025) / (mean_a * mean_a + mean_b * mean_b + 6.5025) * (2 * covariance + 58.5225) /
           (variances + 58.5225);
}

static void prepare_ssim_windows(struct job *job)
{
    enum { ACROSS = 160, DOWN = 88, COLUMNS = 4 * ACROSS + 4, ROWS = 4 * DOWN + 4 };
    float *totals = results(job, ELEMENT_FLOAT, ACROSS / 16 * (DOWN / 8));
    uchar *original = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    uchar *coded = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    integer(job, COLUMNS);
    launch(job, ACROSS, DOWN, 16, 8, 1e-5);
    for (int y = 0; y < DOWN; y++)
        for (int x = 0; x < ACROSS; x++) {
            int corner = 4 * (y * COLUMNS + x);
            totals[y / 8 * (ACROSS / 16) + x / 16] +=
                (float)window_similarity(original + corner, coded + corner, COLUMNS);
        }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(blake2b),
    WORKLOAD(bloom_insert),
    WORKLOAD(cheapest_path),
    WORKLOAD(colour_balance),
    WORKLOAD(colour_cube),
    WORKLOAD(deband),
    WORKLOAD(equalise_tiles),
    WORKLOAD(fuse_depth),
    WORKLOAD(haar_cascade),
    WORKLOAD(halftone),
    WORKLOAD(integer_layer),
    WORKLOAD(invert_matrices),
    WORKLOAD(ising_sweep),
    WORKLOAD(rank_2k_update),
    WORKLOAD(ray_march),
    WORKLOAD(recursive_gaussian),
    WORKLOAD(region_align),
    WORKLOAD(rotary_embedding),
    {"shallow_water", "cl_khr_fp64", prepare_shallow_water},
    WORKLOAD(ssim_windows),
    {0},
};
