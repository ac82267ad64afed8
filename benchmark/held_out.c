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
typedef uint16_t ushort;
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
#define convert_int_rte(x) ((int)lrint(x))
#define convert_uchar_sat_rte(x) ((uchar)clamp((int)lrint(x), 0, 255))

/* GCC does not know OpenCL C's request to unroll a loop. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include "held_out/decode_boxes.cl"
#include "held_out/electric_field.cl"
#include "held_out/floyd_warshall.cl"
#include "held_out/image_to_columns.cl"
#include "held_out/n_queens.cl"
#include "held_out/orb_descriptors.cl"
#include "held_out/recover_highlights.cl"
#include "held_out/ripemd160.cl"
#include "held_out/siphash.cl"
#include "held_out/temporal_denoise.cl"
#include "held_out/triangular_solve.cl"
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

enum { ITEMS = 1 << 13 };

static void prepare_adaptive_sharpen(struct job *job)
{
    enum { COLUMNS = 480, ROWS = 270 };
    static const int cross[4][2] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    double strength = real(job, 0.6f);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int darkest = in[at], brightest = in[at], sum = 0;
        for (int i = 0; i < 4; i++) {
            int x = clamp(at / 4 % COLUMNS + cross[i][0], 0, COLUMNS - 1);
            int y = clamp(at / 4 / COLUMNS + cross[i][1], 0, ROWS - 1), value = in[4 * (y * COLUMNS + x) + at % 4];
            darkest = min(darkest, value);
            brightest = max(brightest, value);
            sum += value;
        }
        double weight = sqrt(min(darkest, 255 - brightest) / fmax(brightest, 0.255)) / (8 - 3 * strength);
        out[at] = at % 4 == 3 ? in[at] : convert_uchar_sat_rte((in[at] - weight * sum) / (1 - 4 * weight));
    }
}

static double *random_doubles(struct job *job, size_t count)
{
    double *data = job_add(job, ELEMENT_DOUBLE, count);
    for (size_t i = 0; i < count; i++)
        data[i] = random_word(job) * 0x1p-31 - 1;
    return data;
}

static void prepare_conjugate_product(struct job *job)
{
    enum { ROWS = 400, COLUMNS = 256, LANES = 64 };
    random_doubles(job, 2 * COLUMNS);
    double *out = changed_copy(job, 0, sizeof(double)), *matrix = random_doubles(job, 2 * ROWS * COLUMNS);
    double *vector = random_doubles(job, 2 * ROWS), alpha = 0.7, beta = -1.3;
    integer(job, ROWS);
    job_add_value(job, ELEMENT_DOUBLE, &alpha);
    job_add_value(job, ELEMENT_DOUBLE, &beta);
    launch(job, COLUMNS * LANES, 0, LANES, 0, 1e-12);
    for (int column = 0; column < COLUMNS; column++, out += 2) {
        double complex sum = 0;
        for (int row = 0; row < ROWS; row++, matrix += 2)
            sum += (matrix[0] - I * matrix[1]) * (vector[2 * row] + I * vector[2 * row + 1]);
        out[0] = alpha * creal(sum) + beta * out[0];
        out[1] = alpha * cimag(sum) + beta * out[1];
    }
}

static void prepare_decode_boxes(struct job *job)
{
    enum { SIDE = 76, CELLS = SIDE * SIDE, ANCHORS = 3, CLASSES = 20 };
    float *boxes = results(job, ELEMENT_FLOAT, 5 * ANCHORS * CELLS);
    int *labels = results(job, ELEMENT_U32, ANCHORS * CELLS);
    float *layer = floats(job, ANCHORS * (5 + CLASSES) * CELLS, -4, 2),
          *anchors = floats(job, 2 * ANCHORS, 0.02f, 0.1f);
    int side = integer(job, SIDE), classes = integer(job, CLASSES);
    float threshold = real(job, 0.5f);
    launch(job, round_up(CELLS, 64), ANCHORS, 0, 0, 1e-5);
    job->outliers = 1e-4; /* at the threshold */
    ON_HOST(job) decode_boxes(boxes, labels, layer, anchors, side, classes, threshold);
}

static void prepare_electric_field(struct job *job)
{
    enum { SIDE = 48, DEPTH = 32, CELLS = SIDE * SIDE * DEPTH, MATERIALS = 4 };
    floats(job, 3 * CELLS, -1, 1);
    float *electric = changed_copy(job, 0, sizeof(float)), *magnetic = floats(job, 3 * CELLS, -1, 1);
    uchar *materials = job_add(job, ELEMENT_U8, CELLS);
    float *decays = floats(job, MATERIALS, 0.9f, 1), *gains = floats(job, MATERIALS, 0.1f, 0.5f);
    int width = integer(job, SIDE), height = integer(job, SIDE), depth = integer(job, DEPTH);
    launch(job, SIDE, SIDE * DEPTH, 16, 8, 1e-6);
    for (int i = 0; i < CELLS; i++)
        materials[i] = scene(job, i % SIDE, i / SIDE % SIDE, i / (8 * SIDE * SIDE)) * MATERIALS / 256;
    ON_HOST(job) electric_field(electric, magnetic, materials, decays, gains, width, height, depth);
}

static double value_noise(double x, double y, uint seed)
{
    double sum = 0;
    for (uint j = (uint)y; j <= (uint)y + 1; j++)
        for (uint i = (uint)x; i <= (uint)x + 1; i++) {
            uint bits = i * 0x9e3779b1u + j * 0x7f4a7c15u + seed;
            bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
            double u = 1 - fabs(x - i), v = 1 - fabs(y - j);
            sum += (((bits ^ bits >> 13) & 0xffff) / 32768.0 - 1) * u * u * (3 - 2 * u) * v * v * (3 - 2 * v);
        }
    return sum;
}

static void prepare_film_grain(struct job *job)
{
    enum { COLUMNS = 300, ROWS = 200 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double coarseness = real(job, 5.5f), strength = real(job, 0.08f);
    int octaves = integer(job, 3), seed = integer(job, 1977);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 1e-4);
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        int x = at % COLUMNS, y = at / COLUMNS;
        double grain = 0, luminance = 0.2126 * in[0] + 0.7152 * in[1] + 0.0722 * in[2];
        for (int i = 0; i < octaves; i++)
            grain += strength * pow(0.6, i) * value_noise((x << i) / coarseness, (y << i) / coarseness, seed + i);
        for (int i = 0; i < 3; i++)
            out[i] = (float)(in[i] + 4 * luminance * (1 - luminance) * grain);
        out[3] = in[3];
    }
}

static void prepare_floyd_warshall(struct job *job)
{
    enum { VERTICES = 512 };
    uint *distances = words(job, VERTICES * VERTICES, 200), *waypoints = results(job, ELEMENT_U32, VERTICES * VERTICES);
    uint vertices = integer(job, VERTICES), via = integer(job, 41);
    launch(job, VERTICES, VERTICES, 16, 16, 0);
    for (int i = 0; i < VERTICES; i++)
        distances[i * VERTICES + i] = 0;
    distances = changed_copy(job, 0, sizeof(uint));
    ON_HOST(job) floyd_warshall(distances, waypoints, vertices, via);
}

static void prepare_fluid_density(struct job *job)
{
    enum { SIDE = 14, CELLS = SIDE * SIDE * SIDE };
    float *out = results(job, ELEMENT_FLOAT, 2 * ITEMS), *particles = floats(job, 4 * ITEMS, 0.01f, 0.99f);
    int *starts = job_add(job, ELEMENT_U32, CELLS + 1);
    integer(job, SIDE);
    double radius = real(job, 0.1f), rest_density = real(job, 1000), stiffness = real(job, 3);
    launch(job, ITEMS, 0, 128, 0, 1e-5);
    for (int i = 0; i < ITEMS; i++)
        starts[1 + random_word(job) % CELLS]++;
    for (int cell = 0; cell < CELLS; cell++) {
        starts[cell + 1] += starts[cell];
        for (int id = starts[cell]; id < starts[cell + 1]; id++) {
            for (int axis = 0, rest = cell; axis < 3; axis++, rest /= SIDE)
                particles[4 * id + axis] = (float)(radius * (particles[4 * id + axis] + (double)(rest % SIDE)));
            particles[4 * id + 3] = 0.25f;
        }
    }
    /* Particles are in the order of their cells, so those within reach lie in a band of cells around each one's own. */
    for (int cell = 0, band = SIDE * SIDE + SIDE + 1; cell < CELLS; cell++)
        for (int id = starts[cell]; id < starts[cell + 1]; id++) {
            double sum = 0;
            for (int other = starts[max(cell - band, 0)]; other < starts[min(cell + band + 1, CELLS)]; other++) {
                double slack = 1;
                for (int axis = 0; axis < 3; axis++) {
                    double apart = (particles[4 * other + axis] - particles[4 * id + axis]) / radius;
                    slack -= apart * apart;
                }
                sum += slack > 0 ? particles[4 * other + 3] * slack * slack * slack : 0;
            }
            double density = sum * 315 / (64 * acos(-1.0) * pow(radius, 3));
            out[2 * id] = (float)density;
            out[2 * id + 1] = (float)fmax(stiffness * (density - rest_density), 0);
        }
}

/* For normal numbers only. */
static double from_half(ushort bits)
{
    return ldexp(bits >> 15 ? -1.0 : 1.0, (bits >> 10 & 31) - 25) * (1024 + (bits & 1023));
}

static void prepare_gated_gelu(struct job *job)
{
    enum { COLUMNS = 6912, TOKENS = 24, VALUES = COLUMNS * TOKENS };
    float *out = results(job, ELEMENT_FLOAT, VALUES);
    ushort *in = job_add(job, ELEMENT_U8, sizeof(ushort[2 * VALUES]));
    integer(job, COLUMNS);
    launch(job, COLUMNS / 4, TOKENS, 64, 1, 1e-5);
    /* Either sign, and magnitudes from 1/16 to 4. */
    for (int i = 0; i < 2 * VALUES; i++) {
        uint bits = random_word(job);
        in[i] = (bits & 0x83ff) | (11 + (bits >> 16) % 6) << 10;
    }
    for (int at = 0; at < VALUES; at++) {
        const ushort *own = in + at / COLUMNS * 2 * COLUMNS + at % COLUMNS;
        double gate = from_half(own[0]), inner = sqrt(2 / acos(-1.0)) * (gate + 0.044715 * pow(gate, 3));
        out[at] = (float)(gate / (1 + exp(-2 * inner)) * from_half(own[COLUMNS]));
    }
}

static void prepare_image_to_columns(struct job *job)
{
    enum { SIDE = 56, CHANNELS = 32, FILTER = 3, STRIDE = 2, COUNT = CHANNELS * (SIDE / STRIDE) * (SIDE / STRIDE) };
    float *columns = results(job, ELEMENT_FLOAT, FILTER * FILTER * COUNT);
    float *in = floats(job, CHANNELS * SIDE * SIDE, -1, 1);
    int count = integer(job, COUNT), side = integer(job, SIDE), filter_side = integer(job, FILTER);
    int stride = integer(job, STRIDE), padding = integer(job, 1);
    launch(job, round_up(COUNT, 256), 0, 0, 0, 0);
    ON_HOST(job) image_to_columns(columns, in, count, side, filter_side, stride, padding);
}

static void prepare_integral_rows(struct job *job)
{
    enum { COLUMNS = 640, ROWS = 360, LANES = 64 };
    uint *sums = results(job, ELEMENT_U32, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    integer(job, COLUMNS);
    launch(job, LANES, ROWS, LANES, 1, 0);
    for (int at = 0; at < COLUMNS * ROWS; at++)
        sums[at] = in[at] + (at % COLUMNS ? sums[at - 1] : 0);
}

static void prepare_lens_correction(struct job *job)
{
    enum { COLUMNS = 450, ROWS = 300 };
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    double quadratic = real(job, -0.12f), quartic = real(job, 0.03f), scales[4] = {1, 1, 1, 1};
    scales[0] = real(job, 1.004f);
    scales[2] = real(job, 0.995f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 16, 16, one_level);
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int column = at / 4 % COLUMNS, row = at / 4 / COLUMNS;
        double x = column + 0.5 - 0.5 * COLUMNS, y = row + 0.5 - 0.5 * ROWS;
        double radius = 2 * hypot(x, y) / hypot(COLUMNS, ROWS);
        double scale = scales[at % 4] * (1 + quadratic * pow(radius, 2) + quartic * pow(radius, 4));
        out[at] = lrint(interpolate(in, COLUMNS, ROWS, 0.5 * COLUMNS + x * scale, 0.5 * ROWS + y * scale, at % 4));
    }
}

/* Places queens at random on the first rows, and starts again at a clash. Leaves the squares that they attack. */
static void random_opening(struct job *job, uint *masks, int side, int rows)
{
    for (int row = 0; row < rows;) {
        uint queen = 1u << random_word(job) % side;
        if (queen & (masks[0] | masks[1] | masks[2])) {
            memset(masks, 0, sizeof(uint[3]));
            row = 0;
            continue;
        }
        masks[0] |= queen;
        masks[1] = (masks[1] | queen) << 1;
        masks[2] = (masks[2] | queen) >> 1;
        row++;
    }
}

static void prepare_n_queens(struct job *job)
{
    enum { SIDE = 11, PLACED = 6 };
    uint *solutions = results(job, ELEMENT_U32, ITEMS), *openings = job_add(job, ELEMENT_U32, 3 * ITEMS);
    int side = integer(job, SIDE), rows_left = integer(job, SIDE - PLACED);
    launch(job, ITEMS, 0, 0, 0, 0);
    for (int i = 0; i < ITEMS; i++)
        random_opening(job, openings + 3 * i, SIDE, PLACED);
    ON_HOST(job) n_queens(solutions, openings, side, rows_left);
}

static void prepare_orb_descriptors(struct job *job)
{
    enum { COLUMNS = 640, ROWS = 480, POINTS = 500, OFFSETS = 4 * 256, REACH = 13, MARGIN = 20 };
    uchar *descriptors = results(job, ELEMENT_U8, 32 * POINTS);
    uchar *picture = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    key_point *points = job_add(job, ELEMENT_FLOAT, 3 * POINTS);
    int *pattern = job_add(job, ELEMENT_U32, OFFSETS);
    int pitch = integer(job, COLUMNS), count = integer(job, POINTS);
    launch(job, 32, round_up(POINTS, 8), 32, 8, 0);
    job->outliers = 5e-4; /* a turned offset half-way between two pixels may go to either */
    for (int i = 0; i < POINTS; i++) {
        points[i].x = MARGIN + (COLUMNS - 2 * MARGIN) * random_fraction(job);
        points[i].y = MARGIN + (ROWS - 2 * MARGIN) * random_fraction(job);
        points[i].angle = 6.28f * random_fraction(job);
    }
    for (int i = 0; i < OFFSETS; i++)
        pattern[i] = (int)(random_word(job) % (2 * REACH + 1)) - REACH;
    ON_HOST(job) orb_descriptors(descriptors, picture, points, pattern, pitch, count);
}

static void prepare_recover_highlights(struct job *job)
{
    enum { COLUMNS = 360, ROWS = 240, RGGB = 0 | 1 << 2 | 1 << 4 | 2 << 6, BLACK = 512, WHITE = 15000 };
    static const float gains[3] = {2.1f, 1, 1.5f};
    float *out = results(job, ELEMENT_FLOAT, COLUMNS * ROWS);
    ushort *raw = job_add(job, ELEMENT_U8, sizeof(ushort[COLUMNS * ROWS]));
    memcpy(job_add(job, ELEMENT_FLOAT, 3), gains, sizeof gains);
    int width = integer(job, COLUMNS), height = integer(job, ROWS), layout = integer(job, RGGB);
    int black = integer(job, BLACK), white = integer(job, WHITE);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 1e-5);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            float exposure = 90 / sqrt(gains[filter_colour(x, y, RGGB)]);
            raw[y * COLUMNS + x] = min(BLACK + (int)(exposure * (float)scene(job, x, y, 0)), WHITE);
        }
    ON_HOST(job) recover_highlights(out, raw, gains, width, height, layout, black, white);
}

static void prepare_ripemd160(struct job *job)
{
    uint *hashes = results(job, ELEMENT_U32, 5 * ITEMS), *digests = words(job, 8 * ITEMS, UINT32_MAX);
    launch(job, ITEMS, 0, 256, 0, 0);
    ON_HOST(job) ripemd160(hashes, digests);
}

static void prepare_siphash(struct job *job)
{
    enum { STRINGS = 12000, SHORTEST = 6, LONGEST = 48 };
    ulong *hashes = results(job, ELEMENT_U64, STRINGS), key_low = 0x0706050403020100, key_high = 0x0f0e0d0c0b0a0908;
    uchar *text = bytes(job, STRINGS * LONGEST, 128);
    uint *starts = job_add(job, ELEMENT_U32, STRINGS + 1), strings = integer(job, STRINGS);
    job_add_value(job, ELEMENT_U64, &key_low);
    job_add_value(job, ELEMENT_U64, &key_high);
    launch(job, round_up(STRINGS, 256), 0, 0, 0, 0);
    for (int i = 0; i < STRINGS; i++)
        starts[i + 1] = starts[i] + SHORTEST + random_word(job) % (LONGEST - SHORTEST + 1);
    ON_HOST(job) siphash(hashes, text, starts, strings, key_low, key_high);
}

static void prepare_temporal_denoise(struct job *job)
{
    enum { COLUMNS = 384, ROWS = 216, PLANE = COLUMNS * ROWS, REACH = 4, FRAMES = 2 * REACH + 1 };
    uchar *out = results(job, ELEMENT_U8, PLANE), *frames = job_add(job, ELEMENT_U8, FRAMES * PLANE);
    int width = integer(job, COLUMNS), height = integer(job, ROWS), reach = integer(job, REACH);
    int step_limit = integer(job, 6), total_limit = integer(job, 12);
    launch(job, COLUMNS, ROWS, 0, 0, 0);
    /* The camera pans by a pixel a frame. */
    for (int i = 0; i < FRAMES * PLANE; i++)
        frames[i] = scene(job, i % COLUMNS + i / PLANE, i / COLUMNS % ROWS, 0);
    ON_HOST(job) temporal_denoise(out, frames, width, height, reach, step_limit, total_limit);
}

static int slope_size(const int16_t *slopes, int x, int y, int width, int height)
{
    const int16_t *slope = slopes + 2 * (clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1));
    return abs(slope[0]) + abs(slope[1]);
}

static void prepare_thin_edges(struct job *job)
{
    enum { COLUMNS = 480, ROWS = 270 };
    static const int directions[4][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}};
    uchar *edges = results(job, ELEMENT_U8, COLUMNS * ROWS);
    int16_t *slopes = job_add(job, ELEMENT_U8, sizeof(int16_t[2 * COLUMNS * ROWS]));
    integer(job, COLUMNS);
    integer(job, ROWS);
    int weak = integer(job, 20), strong = integer(job, 60);
    launch(job, COLUMNS, round_up(ROWS, 16), 16, 16, 0);
    for (int i = 0; i < 2 * COLUMNS * ROWS; i++) {
        int x = i / 2 % COLUMNS, y = i / 2 / COLUMNS, behind = scene(job, x, y, 0);
        slopes[i] = (int16_t)((i % 2 ? scene(job, x, y + 2, 0) : scene(job, x + 2, y, 0)) - behind);
    }
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int x = at % COLUMNS, y = at / COLUMNS, size = slope_size(slopes, x, y, COLUMNS, ROWS);
        const int *step = directions[(lrint(atan2(slopes[2 * at + 1], slopes[2 * at]) / atan(1.0)) + 4) % 4];
        if (size > slope_size(slopes, x - step[0], y - step[1], COLUMNS, ROWS) &&
            size >= slope_size(slopes, x + step[0], y + step[1], COLUMNS, ROWS))
            edges[at] = (size > weak) + (size > strong);
    }
}

static void prepare_triangular_solve(struct job *job)
{
    enum { SIZE = 20, COLUMNS = 9000 };
    floats(job, SIZE * COLUMNS, -1, 1);
    float *sides = changed_copy(job, 0, sizeof(float)), *lower = floats(job, SIZE * SIZE, -0.5f, 0.5f);
    int size = integer(job, SIZE), columns = integer(job, COLUMNS);
    launch(job, round_up(COLUMNS, 64), 0, 0, 0, 1e-5);
    for (int i = 0; i < SIZE; i++)
        lower[i * SIZE + i] += 2;
    ON_HOST(job) triangular_solve(sides, lower, size, columns);
}

static void prepare_unpack_v210(struct job *job)
{
    enum { COLUMNS = 1920, ROWS = 180, PLANE = COLUMNS * ROWS, BLOCKS = COLUMNS / 6 };
    ushort *luma = results(job, ELEMENT_U8, sizeof(ushort[PLANE]));
    ushort *blue = results(job, ELEMENT_U8, sizeof(ushort[PLANE / 2]));
    ushort *red = results(job, ELEMENT_U8, sizeof(ushort[PLANE / 2]));
    uint *packed = words(job, 4 * BLOCKS * ROWS, 1 << 30);
    integer(job, COLUMNS);
    integer(job, BLOCKS);
    launch(job, BLOCKS, ROWS, 0, 0, 0);
    /* Samples come three to a word, in the order blue, luma, red, luma. */
    for (int i = 0; i < 2 * PLANE; i++) {
        ushort *chroma = i % 4 ? red : blue, *sample = i % 2 ? &luma[i / 2] : &chroma[i / 4];
        *sample = packed[i / 3] >> i % 3 * 10 & 1023;
    }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(adaptive_sharpen),
    {"conjugate_product", "cl_khr_fp64", prepare_conjugate_product},
    WORKLOAD(decode_boxes),
    WORKLOAD(electric_field),
    WORKLOAD(film_grain),
    WORKLOAD(floyd_warshall),
    WORKLOAD(fluid_density),
    WORKLOAD(gated_gelu),
    WORKLOAD(image_to_columns),
    WORKLOAD(integral_rows),
    WORKLOAD(lens_correction),
    WORKLOAD(n_queens),
    WORKLOAD(orb_descriptors),
    WORKLOAD(recover_highlights),
    WORKLOAD(ripemd160),
    WORKLOAD(siphash),
    WORKLOAD(temporal_denoise),
    WORKLOAD(thin_edges),
    WORKLOAD(triangular_solve),
    WORKLOAD(unpack_v210),
    {0},
};
