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
#define rotate(x, count) ((x) << (count) | (x) >> (32 - (count)))
#define bitselect(a, b, mask) (((a) & ~(mask)) | ((b) & (mask)))
#define clamp(x, low, high) min(max(x, low), high)
#define mad24(a, b, c) ((a) * (b) + (c))
#define atomic_inc(counter) ((*(counter))++)
#define convert_uchar_sat_rte(x) ((uchar)clamp((int)lrint(x), 0, 255))

/* GCC does not know OpenCL C's request to unroll a loop. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include "held_out/aes_encrypt.cl"
#include "held_out/background_model.cl"
#include "held_out/count_primes.cl"
#include "held_out/deblock.cl"
#include "held_out/double_pendulum.cl"
#include "held_out/eliminate.cl"
#include "held_out/lstm_cell.cl"
#include "held_out/mri_voxels.cl"
#include "held_out/non_local_means.cl"
#include "held_out/sha256_nonces.cl"
#include "held_out/warp_perspective.cl"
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

/* What a linear sampler reads from an image of bytes, with its edges extended. Texels' centres lie at the halves. */
static double interpolate(const uchar *image, int width, int height, double x, double y, int channel)
{
    int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);
    double sum = 0;
    for (int j = top; j <= top + 1; j++)
        for (int i = left; i <= left + 1; i++)
            sum += image[4 * (clamp(j, 0, height - 1) * width + clamp(i, 0, width - 1)) + channel] *
                   (1 - fabs(i + 0.5 - x)) * (1 - fabs(j + 0.5 - y));
    return sum;
}

/* For an argument that the kernel changes in place: returns expected results that start as a copy of it. */
static void *changed_copy(struct job *job, unsigned argument, size_t element_size)
{
    const struct job_argument *original = &job->arguments[argument];
    return memcpy(job_expect(job, argument), original->data, original->count * element_size);
}

enum { WIDTH = 512, HEIGHT = 256, PIXELS = WIDTH * HEIGHT, ITEMS = 1 << 13 };

/* The powers of 3 run through the whole field, which gives each byte its inverse. */
static void fill_s_box(uchar *s_box)
{
    uchar powers[255] = {1};
    for (int i = 1; i < 255; i++)
        powers[i] = powers[i - 1] ^ times_two(powers[i - 1]);
    s_box[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        uint inverse = powers[(255 - i) % 255];
        uint smeared = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
        s_box[powers[i]] = smeared ^ smeared >> 8 ^ 0x63;
    }
}

static void prepare_aes_encrypt(struct job *job)
{
    enum { ROUNDS = 10 };
    uchar *cipher = results(job, ELEMENT_U8, 16 * ITEMS), *plain = bytes(job, 16 * ITEMS, 256);
    uchar *round_keys = bytes(job, 16 * (ROUNDS + 1), 256), *s_box = job_add(job, ELEMENT_U8, 256);
    integer(job, ROUNDS);
    launch(job, ITEMS, 0, 0, 0, 0);
    fill_s_box(s_box);
    ON_HOST(job) aes_encrypt(cipher, plain, round_keys, s_box, ROUNDS);
}

static void prepare_background_model(struct job *job)
{
    enum { COLUMNS = 240, ROWS = 135, PLANE = COLUMNS * ROWS };
    uchar *mask = results(job, ELEMENT_U8, PLANE);
    float *weights = floats(job, MODES * PLANE, 0.05f, 0.25f), *means = floats(job, MODES * PLANE, 0, 255);
    floats(job, MODES * PLANE, 8, 30);
    uchar *frame = paint_bytes(job, job_add(job, ELEMENT_U8, PLANE), COLUMNS, ROWS, 1);
    int columns = integer(job, COLUMNS), rows = integer(job, ROWS);
    float rate = real(job, 0.02f);
    launch(job, COLUMNS, ROWS, 0, 0, 1e-5);
    job->outliers = 1e-4; /* at the thresholds */
    /* The first mode has learnt the scene, but for a strip that something has moved into. */
    for (int i = 0; i < PLANE; i++) {
        weights[i] = 1 - weights[PLANE + i] - weights[2 * PLANE + i];
        means[i] = scene(job, i % COLUMNS, i / COLUMNS, i % COLUMNS > 90 && i % COLUMNS < 140);
    }
    weights = changed_copy(job, 1, sizeof(float));
    means = changed_copy(job, 2, sizeof(float));
    float *variances = changed_copy(job, 3, sizeof(float));
    ON_HOST(job) background_model(mask, weights, means, variances, frame, columns, rows, rate);
}

static void prepare_box_blur(struct job *job)
{
    enum { ROWS = 128, RADIUS = 5, STRETCH = 8 };
    float *out = results(job, ELEMENT_FLOAT, 4 * WIDTH * ROWS);
    float *in = paint_floats(job, job_add(job, ELEMENT_FLOAT, 4 * WIDTH * ROWS), WIDTH, ROWS);
    integer(job, WIDTH);
    integer(job, ROWS);
    integer(job, RADIUS);
    integer(job, STRETCH);
    launch(job, WIDTH, ROWS / STRETCH, 0, 0, 1e-5);
    for (int at = 0; at < 4 * WIDTH * ROWS; at++)
        for (int dy = -RADIUS; dy <= RADIUS; dy++)
            out[at] += in[clamp(at / (4 * WIDTH) + dy, 0, ROWS - 1) * 4 * WIDTH + at % (4 * WIDTH)] / (2 * RADIUS + 1);
}

static void prepare_chroma_key(struct job *job)
{
    uchar *out = image_results(job, ELEMENT_U8, WIDTH, HEIGHT);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, WIDTH, HEIGHT), WIDTH, HEIGHT, 4);
    double key_u = real(job, -0.15f), key_v = real(job, -0.2f), similarity = real(job, 0.15f);
    double softness = real(job, 0.2f);
    launch(job, WIDTH, HEIGHT, 0, 0, one_level);
    for (int at = 0; at < PIXELS; at++) {
        double gap = 0;
        for (int i = 0; i < 9; i++) {
            int x = clamp(at % WIDTH + i % 3 - 1, 0, WIDTH - 1), y = clamp(at / WIDTH + i / 3 - 1, 0, HEIGHT - 1);
            const uchar *rgb = in + 4 * (y * WIDTH + x);
            double u = (-0.169 * rgb[0] - 0.331 * rgb[1] + 0.5 * rgb[2]) / 255;
            double v = (0.5 * rgb[0] - 0.419 * rgb[1] - 0.081 * rgb[2]) / 255;
            gap += hypot(u - key_u, v - key_v) / 9;
        }
        memcpy(out + 4 * at, in + 4 * at, 3);
        out[4 * at + 1] = min(in[4 * at + 1], (in[4 * at] + in[4 * at + 2] + 52) / 2);
        out[4 * at + 3] = convert_uchar_sat_rte(255 * (gap - similarity) / softness);
    }
}

static void prepare_cloth(struct job *job)
{
    enum { COLUMNS = 192, ROWS = 128, KNOTS = COLUMNS * ROWS };
    float *next = results(job, ELEMENT_FLOAT, 4 * KNOTS), *now = floats(job, 4 * KNOTS, -0.002f, 0.002f);
    float *before = floats(job, 4 * KNOTS, -0.001f, 0.001f);
    double spacing = real(job, 0.01f), stiffness = real(job, 2000), damping = real(job, 0.02f);
    double time_step = real(job, 0.008f);
    launch(job, COLUMNS, ROWS, 16, 8, 2e-6);
    for (int i = 0; i < 4 * KNOTS; i++) {
        int x = i / 4 % COLUMNS, y = i / 4 / COLUMNS;
        now[i] = i % 4 == 3 ? 1 : now[i] + (float)(spacing * (i % 4 == 0 ? x : i % 4 == 2 ? y : 0));
        before[i] += now[i];
    }
    memcpy(next, now, sizeof(float[4 * KNOTS]));
    for (int id = COLUMNS; id < KNOTS; id++) {
        double acceleration[3] = {0, -9.81, 0};
        for (int i = 0; i < 25; i++) {
            int dx = i % 5 - 2, dy = i / 5 - 2, x = id % COLUMNS + dx, y = id / COLUMNS + dy;
            if (i == 12 || abs(dx) + abs(dy) > 2 || x < 0 || x >= COLUMNS || y < 0 || y >= ROWS)
                continue;
            double apart[3];
            for (int axis = 0; axis < 3; axis++)
                apart[axis] = now[4 * (y * COLUMNS + x) + axis] - now[4 * id + axis];
            double strain = 1 - spacing * hypot(dx, dy) / hypot(hypot(apart[0], apart[1]), apart[2]);
            for (int axis = 0; axis < 3; axis++)
                acceleration[axis] += stiffness * strain * apart[axis];
        }
        for (int axis = 0; axis < 3; axis++)
            next[4 * id + axis] += (float)((now[4 * id + axis] - before[4 * id + axis]) * (1 - damping) +
                                           acceleration[axis] * time_step * time_step);
    }
}

static void prepare_convolution_layer(struct job *job)
{
    enum { SIDE = 40, PLANE = SIDE * SIDE, IN_PACKS = 4, OUT_PACKS = 8 };
    float *out = results(job, ELEMENT_FLOAT, 4 * OUT_PACKS * PLANE), *in = floats(job, 4 * IN_PACKS * PLANE, -1, 1);
    float *filters = floats(job, OUT_PACKS * IN_PACKS * 9 * 16, -0.2f, 0.2f);
    float *biases = floats(job, 4 * OUT_PACKS, -1, 1);
    integer(job, SIDE);
    integer(job, SIDE);
    integer(job, IN_PACKS);
    launch(job, PLANE, OUT_PACKS, 64, 1, 1e-5);
    for (int at = 0; at < 4 * OUT_PACKS * PLANE; at++) {
        int out_pack = at / 4 / PLANE, pixel = at / 4 % PLANE;
        double sum = biases[4 * out_pack + at % 4];
        for (int i = 0; i < IN_PACKS * 9 * 4; i++) {
            int pack = i / 36, tap = i / 4 % 9, x = pixel % SIDE + tap % 3 - 1, y = pixel / SIDE + tap / 3 - 1;
            if (x >= 0 && x < SIDE && y >= 0 && y < SIDE)
                sum += in[4 * (pack * PLANE + y * SIDE + x) + i % 4] *
                       filters[4 * (out_pack * IN_PACKS * 36 + i) + at % 4];
        }
        out[at] = (float)fmax(sum, 0.1 * sum);
    }
}

static void prepare_count_primes(struct job *job)
{
    uchar *marks = results(job, ELEMENT_U8, ITEMS);
    int *count = results(job, ELEMENT_U32, 1);
    uint first = integer(job, 20001);
    launch(job, ITEMS, 0, 0, 0, 0);
    ON_HOST(job) count_primes(marks, count, first);
}

static void prepare_deblock(struct job *job)
{
    enum { COLUMNS = 960, ROWS = 540 };
    paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    uchar *plane = changed_copy(job, 0, 1), *quantisers = bytes(job, COLUMNS / 8 * ((ROWS + 7) / 8), 32);
    int width = integer(job, COLUMNS), height = integer(job, ROWS), flatness = integer(job, 6);
    launch(job, 128, 544, 16, 8, 0);
    ON_HOST(job) deblock(plane, quantisers, width, height, flatness);
}

static void prepare_dilate(struct job *job)
{
    enum { COLUMNS = 320, ROWS = 180 };
    uchar *out = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    uchar *shape = job_add(job, ELEMENT_U8, 25);
    integer(job, COLUMNS);
    integer(job, ROWS);
    launch(job, COLUMNS, 192, 16, 16, 0);
    for (int i = 0; i < 25; i++) {
        int dx = i % 5 - 2, dy = i / 5 - 2;
        shape[i] = dx * dx + dy * dy <= 5;
        for (int at = 0; shape[i] && at < COLUMNS * ROWS; at++) {
            int x = at % COLUMNS + dx, y = at / COLUMNS + dy;
            if (x >= 0 && x < COLUMNS && y >= 0 && y < ROWS)
                out[at] = max(out[at], in[y * COLUMNS + x]);
        }
    }
}

static void prepare_double_pendulum(struct job *job)
{
    double *starts = job_add(job, ELEMENT_DOUBLE, 4 * ITEMS), time_step = 0.01;
    int steps = integer(job, 2);
    job_add_value(job, ELEMENT_DOUBLE, &time_step);
    launch(job, ITEMS, 0, 0, 0, 1e-12);
    for (int i = 0; i < 4 * ITEMS; i++)
        starts[i] = 6 * (random_word(job) * 0x1p-32 - 0.5);
    pendulum *pendulums = changed_copy(job, 0, sizeof(double));
    ON_HOST(job) double_pendulum(pendulums, steps, time_step);
}

static void prepare_eliminate(struct job *job)
{
    enum { SIZE = 512, PIVOT = 37 };
    float *matrix = floats(job, SIZE * SIZE, -1, 1);
    floats(job, SIZE, -1, 1);
    float *multipliers = job_add(job, ELEMENT_FLOAT, SIZE);
    int size = integer(job, SIZE), pivot = integer(job, PIVOT);
    launch(job, 480, 480, 16, 16, 1e-6);
    matrix[PIVOT * SIZE + PIVOT] = 1.25f;
    for (int row = PIVOT + 1; row < SIZE; row++)
        multipliers[row] = matrix[row * SIZE + PIVOT] / matrix[PIVOT * SIZE + PIVOT];
    float *reduced = changed_copy(job, 0, sizeof(float)), *right_side = changed_copy(job, 1, sizeof(float));
    ON_HOST(job) eliminate(reduced, right_side, multipliers, size, pivot);
}

static void prepare_gram_schmidt(struct job *job)
{
    enum { VECTORS = 256, DIMENSIONS = 768, LANES = 128 };
    floats(job, VECTORS * DIMENSIONS, -1, 1);
    float *own = changed_copy(job, 0, sizeof(float)), *projections = results(job, ELEMENT_FLOAT, VECTORS);
    float *unit = floats(job, DIMENSIONS, -1, 1), norm = 0;
    integer(job, DIMENSIONS);
    launch(job, VECTORS * LANES, 0, LANES, 0, 1e-5);
    for (int i = 0; i < DIMENSIONS; i++)
        norm = hypot(norm, unit[i]);
    for (int i = 0; i < DIMENSIONS; i++)
        unit[i] /= norm;
    for (int vector = 0; vector < VECTORS; vector++, own += DIMENSIONS) {
        double sum = 0;
        for (int i = 0; i < DIMENSIONS; i++)
            sum += own[i] * unit[i];
        projections[vector] = (float)sum;
        for (int i = 0; i < DIMENSIONS; i++)
            own[i] -= projections[vector] * unit[i];
    }
}

static void prepare_hue_saturation(struct job *job)
{
    enum { COLUMNS = 300, ROWS = 200 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double turn = real(job, 0.08f), saturation = real(job, 1.3f), lightness = real(job, 1.1f);
    launch(job, 304, 208, 0, 0, 1e-4);
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        int top = in[0] >= fmax(in[1], in[2]) ? 0 : in[1] >= in[2] ? 1 : 2;
        double high = in[top], low = fmin(in[0], fmin(in[1], in[2])), range = high - low;
        double sixths = 6 * (1 + turn) + (range > 0 ? 2 * top + (in[(top + 1) % 3] - in[(top + 2) % 3]) / range : 0);
        double middle = fmin((high + low) / 2 * lightness, 1);
        double swing = fmin(range / (1 - fabs(high + low - 1)) * saturation, 1) * fmin(middle, 1 - middle);
        for (int i = 0; i < 3; i++) {
            double from_primary = fabs(remainder(sixths - 2 * i, 6));
            out[i] = (float)(middle + swing * fmin(fmax(3 - 2 * from_primary, -1), 1));
        }
        out[3] = in[3];
    }
}

static void prepare_lstm_cell(struct job *job)
{
    enum { UNITS = 768, BATCH = 64, CELLS = UNITS * BATCH };
    float *hidden = results(job, ELEMENT_FLOAT, CELLS), *new_cells = results(job, ELEMENT_FLOAT, CELLS);
    float *cells = floats(job, CELLS, -3, 3), *gates = floats(job, 4 * CELLS, -4, 4);
    float *biases = floats(job, 4 * UNITS, -1, 1);
    integer(job, UNITS);
    float clip = real(job, 3);
    launch(job, UNITS, BATCH, 0, 0, 1e-5);
    ON_HOST(job) lstm_cell(hidden, new_cells, cells, gates, biases, UNITS, clip);
}

static void prepare_mri_voxels(struct job *job)
{
    enum { SIDE = 32, SAMPLES = 48 };
    float *real_parts = results(job, ELEMENT_FLOAT, ITEMS), *imaginary_parts = results(job, ELEMENT_FLOAT, ITEMS);
    float *places[3];
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= SIDE) {
        places[axis] = job_add(job, ELEMENT_FLOAT, ITEMS);
        for (int i = 0; i < ITEMS; i++)
            places[axis][i] = (float)(i / stride % SIDE) / SIDE - 0.5f;
    }
    struct k_sample *samples = job_add(job, ELEMENT_FLOAT, 4 * SAMPLES);
    integer(job, SAMPLES);
    launch(job, ITEMS, 0, 256, 0, 1e-4);
    for (int k = 0; k < SAMPLES; k++) {
        samples[k].kx = SIDE * (random_fraction(job) - 0.5f);
        samples[k].ky = SIDE * (random_fraction(job) - 0.5f);
        samples[k].kz = SIDE * (random_fraction(job) - 0.5f);
        samples[k].magnitude = random_fraction(job);
    }
    ON_HOST(job) mri_voxels(real_parts, imaginary_parts, places[0], places[1], places[2], samples, SAMPLES);
}

static void prepare_non_local_means(struct job *job)
{
    enum { COLUMNS = 128, ROWS = 96 };
    uchar *out = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    int width = integer(job, COLUMNS), height = integer(job, ROWS), reach = integer(job, 2);
    float strength = real(job, 15);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    ON_HOST(job) non_local_means(out, in, width, height, reach, strength);
}

static void prepare_quantise_blocks(struct job *job)
{
    enum { VALUES = 32, BLOCK_BYTES = 2 + VALUES };
    uchar *block = results(job, ELEMENT_U8, ITEMS * BLOCK_BYTES);
    float *values = floats(job, ITEMS * VALUES, -4, 4);
    integer(job, ITEMS);
    launch(job, ITEMS, 0, 64, 0, 0);
    job->outliers = 2e-4; /* a value half-way between two levels may go to either */
    for (int id = 0; id < ITEMS; id++, block += BLOCK_BYTES, values += VALUES) {
        double scale = 0;
        for (int i = 0; i < VALUES; i++)
            scale = fmax(scale, fabs(values[i]) / 127.0);
        /* The scales are normal halves, and a fraction that rounds up carries into the exponent. */
        int exponent = ilogb(scale), bits = (exponent + 14) * 1024 + (int)lrint(ldexp(scale, 10 - exponent));
        block[0] = bits & 255;
        block[1] = bits >> 8;
        for (int i = 0; i < VALUES; i++)
            block[2 + i] = (uchar)lround(values[i] / scale);
    }
}

static void prepare_sha256_nonces(struct job *job)
{
    uint *last_words = results(job, ELEMENT_U32, ITEMS), *midstate = words(job, 8, UINT32_MAX);
    uint *tail = words(job, 3, UINT32_MAX), first_nonce = integer(job, 1 << 28);
    launch(job, ITEMS, 0, 256, 0, 0);
    ON_HOST(job) sha256_nonces(last_words, midstate, tail, first_nonce);
}

static void prepare_warp_perspective(struct job *job)
{
    enum { COLUMNS = 320, ROWS = 180, PITCH = 3 * COLUMNS };
    static const float homography[9] = {1.08f, 0.14f, -17, -0.09f, 1.12f, 6, 3e-4f, 5e-4f, 1};
    uchar *out = results(job, ELEMENT_U8, PITCH * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, PITCH * ROWS), COLUMNS, ROWS, 3);
    memcpy(job_add(job, ELEMENT_FLOAT, 9), homography, sizeof homography);
    int columns = integer(job, COLUMNS), rows = integer(job, ROWS), pitch = integer(job, PITCH);
    launch(job, COLUMNS, 184, 32, 8, one_level);
    ON_HOST(job) warp_perspective(out, in, homography, columns, rows, pitch);
}

static void prepare_zoom_blur(struct job *job)
{
    enum { COLUMNS = 320, ROWS = 192 };
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    double centre_x = real(job, 140), centre_y = real(job, 90), amount = real(job, 0.1f);
    launch(job, COLUMNS, ROWS, 16, 16, one_level);
    job->outliers = 1e-3; /* where a streak's length is nearly a whole number */
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int column = at / 4 % COLUMNS, row = at / 4 / COLUMNS;
        double x = column + 0.5, y = row + 0.5, dx = (centre_x - x) * amount, dy = (centre_y - y) * amount, sum = 0;
        int samples = clamp((int)ceil(hypot(dx, dy)) + 1, 3, 64);
        for (int i = 0; i < samples; i++)
            sum += interpolate(in, COLUMNS, ROWS, x + dx * i / samples, y + dy * i / samples, at % 4);
        out[at] = lrint(sum / samples);
    }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(aes_encrypt),
    WORKLOAD(background_model),
    WORKLOAD(box_blur),
    WORKLOAD(chroma_key),
    WORKLOAD(cloth),
    WORKLOAD(convolution_layer),
    WORKLOAD(count_primes),
    WORKLOAD(deblock),
    WORKLOAD(dilate),
    {"double_pendulum", "cl_khr_fp64", prepare_double_pendulum},
    WORKLOAD(eliminate),
    WORKLOAD(gram_schmidt),
    WORKLOAD(hue_saturation),
    WORKLOAD(lstm_cell),
    WORKLOAD(mri_voxels),
    WORKLOAD(non_local_means),
    WORKLOAD(quantise_blocks),
    WORKLOAD(sha256_nonces),
    WORKLOAD(warp_perspective),
    WORKLOAD(zoom_blur),
    {0},
};
