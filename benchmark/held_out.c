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

static size_t host_ids[2], host_sizes[2];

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
#define get_global_size(dimension) host_sizes[dimension]
#define rotate(x, count) ((x) << (count) | (x) >> (-(count)&63))
#define clamp(x, low, high) min(max(x, low), high)
#define mad24(a, b, c) ((a) * (b) + (c))
#define atomic_inc(counter) ((*(counter))++)
#define convert_uchar_sat_rte(x) ((uchar)clamp((int)lrint(x), 0, 255))

/* GCC does not know OpenCL C's request to unroll a loop. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include "held_out/cholesky_solve.cl"
#include "held_out/collatz.cl"
#include "held_out/deinterlace.cl"
#include "held_out/depthwise_layer.cl"
#include "held_out/fast_corners.cl"
#include "held_out/game_of_life.cl"
#include "held_out/hough_lines.cl"
#include "held_out/keccak.cl"
#include "held_out/lanczos_scale.cl"
#include "held_out/lattice_boltzmann.cl"
#include "held_out/matrix_vector_sum.cl"
#include "held_out/packet_crc.cl"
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
    memcpy(host_sizes, job->global_size, sizeof host_sizes);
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

enum { WIDTH = 512, HEIGHT = 256, PIXELS = WIDTH * HEIGHT, ITEMS = 1 << 13 };

static void prepare_cholesky_solve(struct job *job)
{
    double *solutions = results(job, ELEMENT_DOUBLE, UNKNOWNS * ITEMS);
    double *matrices = job_add(job, ELEMENT_DOUBLE, UNKNOWNS * UNKNOWNS * ITEMS);
    double *right_sides = job_add(job, ELEMENT_DOUBLE, UNKNOWNS * ITEMS);
    integer(job, ITEMS);
    launch(job, ITEMS, 0, 64, 0, 1e-12);
    for (int id = 0; id < ITEMS; id++)
        for (int i = 0; i < UNKNOWNS; i++) {
            right_sides[i * ITEMS + id] = random_fraction(job);
            /* A dominant diagonal makes the matrix positive definite. */
            for (int j = 0; j <= i; j++)
                matrices[(i * UNKNOWNS + j) * ITEMS + id] = matrices[(j * UNKNOWNS + i) * ITEMS + id] =
                    random_word(job) * 0x1p-32 + (i == j ? UNKNOWNS : 0);
        }
    ON_HOST(job) cholesky_solve(solutions, matrices, right_sides, ITEMS);
}

static void prepare_collatz(struct job *job)
{
    uint *step_counts = results(job, ELEMENT_U32, ITEMS);
    ulong *peaks = results(job, ELEMENT_U64, ITEMS);
    uint first = integer(job, 100000);
    launch(job, ITEMS, 0, 0, 0, 0);
    ON_HOST(job) collatz(step_counts, peaks, first);
}

static void prepare_deinterlace(struct job *job)
{
    uchar *out = results(job, ELEMENT_U8, PIXELS), *frames[3];
    for (int frame = 0; frame < 3; frame++) {
        frames[frame] = job_add(job, ELEMENT_U8, PIXELS);
        for (int i = 0; i < PIXELS; i++)
            frames[frame][i] = scene(job, i % WIDTH + 4 * frame + 2 * (i / WIDTH % 2), i / WIDTH, 0);
    }
    int width = integer(job, WIDTH), height = integer(job, HEIGHT), kept_field = integer(job, 0);
    launch(job, WIDTH, HEIGHT, 0, 0, 0);
    ON_HOST(job) deinterlace(out, frames[0], frames[1], frames[2], width, height, kept_field);
}

static void prepare_depthwise_layer(struct job *job)
{
    enum { CHANNELS = 144, PLANE = PLANE_WIDTH * PLANE_HEIGHT };
    float *out = results(job, ELEMENT_FLOAT, CHANNELS * PLANE), *in = floats(job, CHANNELS * PLANE, 0, 6);
    float *filters = floats(job, CHANNELS * FILTER_SIDE * FILTER_SIDE, -0.5f, 0.6f);
    float *biases = floats(job, CHANNELS, -1, 1);
    launch(job, PLANE, CHANNELS, 0, 0, 1e-5);
    ON_HOST(job) depthwise_layer(out, in, filters, biases);
}

static void prepare_fast_corners(struct job *job)
{
    int *scores = results(job, ELEMENT_U32, PIXELS);
    uchar *picture = paint_bytes(job, job_add(job, ELEMENT_U8, PIXELS), WIDTH, HEIGHT, 1);
    int columns = integer(job, WIDTH), rows = integer(job, HEIGHT), threshold = integer(job, 20);
    launch(job, WIDTH, HEIGHT, 32, 8, 0);
    ON_HOST(job) fast_corners(scores, picture, columns, rows, threshold);
}

static void prepare_four_bit_layer(struct job *job)
{
    enum { ROWS = 512, COLUMNS = 1024, BLOCKS = COLUMNS / 32, BLOCK_BYTES = 18 };
    float *out = results(job, ELEMENT_FLOAT, ROWS);
    uchar *block = bytes(job, ROWS * BLOCKS * BLOCK_BYTES, 256);
    float *in = floats(job, COLUMNS, -1, 1);
    integer(job, COLUMNS);
    launch(job, ROWS * 32, 0, 32, 0, 1e-5);
    for (int b = 0; b < ROWS * BLOCKS; b++, block += BLOCK_BYTES) {
        /* The scale is a half from 1/64 to 1/32. */
        block[1] = (15 - 6) << 2 | (block[1] & 3);
        double scale = ldexp(1024 + 256 * (block[1] & 3) + block[0], -16), sum = 0;
        for (int i = 0; i < 32; i++)
            sum += ((block[2 + i % 16] >> (i / 16 * 4) & 15) - 8.0) * in[b % BLOCKS * 32 + i];
        out[b / BLOCKS] += (float)(scale * sum);
    }
}

static void prepare_game_of_life(struct job *job)
{
    int *next = results(job, ELEMENT_U32, PIXELS), *board = (int *)words(job, PIXELS, 2);
    int width = integer(job, WIDTH), height = integer(job, HEIGHT);
    launch(job, PIXELS, 0, 0, 0, 0);
    ON_HOST(job) game_of_life(next, board, width, height);
}

static void prepare_hough_lines(struct job *job)
{
    enum { POINTS = 1000, ANGLES = 180, RADII = 1161 };
    int *votes = results(job, ELEMENT_U32, ANGLES * RADII);
    uint *points = words(job, POINTS, WIDTH);
    int point_count = integer(job, POINTS), radii = integer(job, RADII);
    float angle_step = real(job, (float)(M_PI / ANGLES));
    launch(job, 64, ANGLES, 64, 1, 0);
    job->outliers = 1e-3; /* a vote half-way between two radii may go to either */
    for (uint i = 0; i < POINTS; i++)
        points[i] |= i * HEIGHT / POINTS << 16;
    ON_HOST(job) hough_lines(votes, points, point_count, radii, angle_step);
}

static void prepare_keccak(struct job *job)
{
    ulong *digests = results(job, ELEMENT_U64, 4 * ITEMS), *messages = job_add(job, ELEMENT_U64, 8 * ITEMS);
    launch(job, ITEMS, 0, 64, 0, 0);
    for (int i = 0; i < 16 * ITEMS; i++)
        messages[i / 2] = messages[i / 2] << 32 | random_word(job);
    ON_HOST(job) keccak(digests, messages);
}

static void prepare_kuwahara(struct job *job)
{
    enum { COLUMNS = 200, ROWS = 120, RADIUS = 3, COUNT = (RADIUS + 1) * (RADIUS + 1) };
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    integer(job, RADIUS);
    launch(job, 208, 128, 16, 16, one_level);
    job->outliers = 5e-3; /* where two squares are equally calm */
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int least = INT32_MAX;
        for (int square = 0; square < 4; square++) {
            int left = at % COLUMNS - (square & 1 ? 0 : RADIUS), top = at / COLUMNS - (square & 2 ? 0 : RADIUS);
            int sums[4] = {0}, spread = 0;
            for (int i = 0; i < 4 * COUNT; i++) {
                int x = clamp(left + i / 4 % (RADIUS + 1), 0, COLUMNS - 1);
                int y = clamp(top + i / 4 / (RADIUS + 1), 0, ROWS - 1), value = in[4 * (y * COLUMNS + x) + i % 4];
                sums[i % 4] += value;
                spread += i % 4 < 3 ? COUNT * value * value : 0;
            }
            spread -= sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2];
            if (spread < least)
                for (int channel = 0; channel < 4; channel++)
                    out[4 * at + channel] = (sums[channel] + COUNT / 2) / COUNT;
            least = min(least, spread);
        }
    }
}

static float *lanczos_weights(struct job *job, int count, double ratio)
{
    float *weights = job_add(job, ELEMENT_FLOAT, count * TAPS);
    for (int i = 0; i < count; i++) {
        double centre = (i + 0.5) * ratio - 0.5, raw[TAPS], sum = 0;
        for (int tap = 0; tap < TAPS; tap++) {
            double angle = M_PI * (floor(centre) - 2 + tap - centre);
            sum += raw[tap] = angle == 0 ? 1 : 3 * sin(angle) * sin(angle / 3) / (angle * angle);
        }
        for (int tap = 0; tap < TAPS; tap++)
            weights[i * TAPS + tap] = (float)(raw[tap] / sum);
    }
    return weights;
}

static void prepare_lanczos_scale(struct job *job)
{
    enum { COLUMNS = 256, ROWS = 144, IN_COLUMNS = COLUMNS * 3 / 4, IN_ROWS = ROWS * 3 / 4 };
    uchar *out = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, IN_COLUMNS * IN_ROWS), IN_COLUMNS, IN_ROWS, 1);
    float *column_weights = lanczos_weights(job, COLUMNS, 0.75), *row_weights = lanczos_weights(job, ROWS, 0.75);
    int in_width = integer(job, IN_COLUMNS), in_height = integer(job, IN_ROWS);
    float ratio = real(job, 0.75f);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    ON_HOST(job) lanczos_scale(out, in, column_weights, row_weights, in_width, in_height, ratio);
}

static void prepare_lattice_boltzmann(struct job *job)
{
    enum { COLUMNS = 256, ROWS = 128, CELLS = COLUMNS * ROWS };
    float *next = results(job, ELEMENT_FLOAT, 9 * CELLS), *now = floats(job, 9 * CELLS, 0.8f, 1.2f);
    uchar *is_solid = job_add(job, ELEMENT_U8, CELLS);
    int nx = integer(job, COLUMNS), ny = integer(job, ROWS);
    float relaxation = real(job, 1.7f);
    launch(job, COLUMNS, ROWS, 64, 2, 1e-5);
    for (int i = 0; i < 9 * CELLS; i++)
        now[i] *= rest_share[i / CELLS];
    /* A cylinder in a channel. */
    for (int cell = 0; cell < CELLS; cell++) {
        int y = cell / COLUMNS, dx = cell % COLUMNS - COLUMNS / 4, dy = y - ROWS / 2;
        is_solid[cell] = y == 0 || y == ROWS - 1 || dx * dx + dy * dy < 400;
    }
    ON_HOST(job) lattice_boltzmann(next, now, is_solid, nx, ny, relaxation);
}

static void prepare_lennard_jones(struct job *job)
{
    enum { SIDE = 24, ATOMS = SIDE * SIDE * SIDE, NEIGHBOURS = 26 };
    const float spacing = 1.2f;
    const int strides[3] = {1, SIDE, SIDE * SIDE};
    float *forces = results(job, ELEMENT_FLOAT, 4 * ATOMS), *positions = floats(job, 4 * ATOMS, -0.1f, 0.1f);
    int *neighbours = job_add(job, ELEMENT_U32, NEIGHBOURS * ATOMS);
    integer(job, NEIGHBOURS);
    integer(job, ATOMS);
    double box = real(job, SIDE * spacing), cutoff_squared = real(job, 4);
    launch(job, ATOMS, 0, 128, 0, 1e-4);
    job->outliers = 1e-3; /* pairs at the cutoff */
    for (int atom = 0; atom < ATOMS; atom++)
        for (int axis = 0; axis < 3; axis++)
            positions[4 * atom + axis] += spacing * (float)(atom / strides[axis] % SIDE);
    for (int i = 0; i < NEIGHBOURS * ATOMS; i++) {
        /* Of the 27 sites in a cube around the atom, the middle one is its own. */
        int atom = i % ATOMS, site = i / ATOMS + (i / ATOMS >= 13);
        double apart[3], squared = 0;
        for (int axis = 0; axis < 3; axis++, site /= 3)
            neighbours[i] += (atom / strides[axis] + site % 3 - 1 + SIDE) % SIDE * strides[axis];
        for (int axis = 0; axis < 3; axis++) {
            apart[axis] = remainder((double)positions[4 * atom + axis] - positions[4 * neighbours[i] + axis], box);
            squared += apart[axis] * apart[axis];
        }
        if (squared < cutoff_squared)
            for (int axis = 0; axis < 3; axis++)
                forces[4 * atom + axis] += (float)(apart[axis] * (48 * pow(squared, -7) - 24 * pow(squared, -4)));
    }
}

static void prepare_matrix_vector_sum(struct job *job)
{
    enum { COLUMNS = 20 };
    float *y = results(job, ELEMENT_FLOAT, ITEMS), *scratch = results(job, ELEMENT_FLOAT, ITEMS);
    float *matrices = floats(job, 2 * ITEMS * COLUMNS, 0, 1), *x = floats(job, COLUMNS, 0, 1);
    float alpha = real(job, 1.5f), beta = real(job, 1.2f);
    int rows = integer(job, ITEMS), columns = integer(job, COLUMNS);
    launch(job, ITEMS, 0, 256, 0, 1e-5);
    ON_HOST(job) matrix_vector_sum(y, scratch, matrices, x, alpha, beta, rows, columns);
}

static void prepare_packet_crc(struct job *job)
{
    enum { PACKETS = 10000, SHORTEST = 20, LENGTHS = 45 };
    uint *checksums = results(job, ELEMENT_U32, PACKETS);
    uchar *data = bytes(job, PACKETS * (SHORTEST + LENGTHS), 256);
    uint *starts = words(job, PACKETS + 1, LENGTHS), *table = job_add(job, ELEMENT_U32, 256);
    integer(job, PACKETS);
    launch(job, 79 * 128, 0, 128, 0, 0);
    for (int i = 0; i < PACKETS; i++)
        starts[i + 1] += starts[i] + SHORTEST;
    for (uint i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
    ON_HOST(job) packet_crc(checksums, data, starts, table, PACKETS);
}

static void prepare_panorama_view(struct job *job)
{
    enum { COLUMNS = 384, ROWS = 216 };
    uchar *view = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *panorama = paint_bytes(job, job_add_image(job, ELEMENT_U8, 2 * WIDTH, WIDTH), 2 * WIDTH, WIDTH, 4);
    /* The view stays clear of the panorama's edges, so the host need not wrap around. */
    double yaw = real(job, 0.7f), pitch = real(job, 0.3f), field_of_view = real(job, 1.7f);
    launch(job, COLUMNS, ROWS, 0, 0, 2 * one_level);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int column = at % COLUMNS, row = at / COLUMNS;
        double x = 2 * column + 1 - COLUMNS, y = 2 * row + 1 - ROWS, z = COLUMNS / tan(field_of_view / 2);
        double down = y * cos(pitch) - z * sin(pitch), ahead = y * sin(pitch) + z * cos(pitch);
        double u = (atan2(x, ahead) + yaw) / M_PI + 1, v = atan2(down, hypot(x, ahead)) / M_PI + 0.5;
        for (int channel = 0; channel < 4; channel++)
            view[4 * at + channel] = lrint(interpolate(panorama, 2 * WIDTH, WIDTH, u * WIDTH, v * WIDTH, channel));
    }
}

static int reflect(int place, int size)
{
    return size - 1 - abs(size - 1 - abs(place));
}

static void prepare_pyramid_down(struct job *job)
{
    enum { COLUMNS = WIDTH / 2, ROWS = HEIGHT / 2 };
    static const int taps[5] = {1, 4, 6, 4, 1};
    uchar *out = results(job, ELEMENT_U8, 4 * COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, 4 * PIXELS), WIDTH, HEIGHT, 4);
    integer(job, WIDTH);
    integer(job, HEIGHT);
    launch(job, COLUMNS, ROWS, 64, 1, one_level);
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int sum = 0;
        for (int i = 0; i < 25; i++) {
            int x = reflect(at / 4 % COLUMNS * 2 + i % 5 - 2, WIDTH);
            int y = reflect(at / 4 / COLUMNS * 2 + i / 5 - 2, HEIGHT);
            sum += taps[i % 5] * taps[i / 5] * in[4 * (y * WIDTH + x) + at % 4];
        }
        out[at] = lrint(sum / 256.0);
    }
}

static void prepare_softmax(struct job *job)
{
    enum { ROWS = 384, COLUMNS = 384, VISIBLE = 350 };
    float *out = results(job, ELEMENT_FLOAT, ROWS * COLUMNS), *scores = floats(job, ROWS * COLUMNS, -20, 20);
    float *mask = job_add(job, ELEMENT_FLOAT, COLUMNS);
    integer(job, COLUMNS);
    double scale = real(job, 0.125f);
    launch(job, ROWS * 64, 0, 64, 0, 1e-5);
    for (int i = VISIBLE; i < COLUMNS; i++)
        mask[i] = -INFINITY;
    for (int row = 0; row < ROWS; row++, scores += COLUMNS, out += COLUMNS) {
        double sum = 0;
        for (int i = 0; i < VISIBLE; i++)
            sum += exp(scores[i] * scale);
        for (int i = 0; i < VISIBLE; i++)
            out[i] = (float)(exp(scores[i] * scale) / sum);
    }
}

static void prepare_srgb_to_lab(struct job *job)
{
    enum { COLOURS = PIXELS / 2 };
    static const float to_xyz[9] = {0.4124f, 0.3576f, 0.1805f, 0.2126f, 0.7152f, 0.0722f, 0.0193f, 0.1192f, 0.9505f};
    static const double white[3] = {0.9505, 1, 1.089};
    float *out = results(job, ELEMENT_FLOAT, 4 * COLOURS);
    float *in = paint_floats(job, job_add(job, ELEMENT_FLOAT, 4 * COLOURS), WIDTH / 2, HEIGHT);
    memcpy(job_add(job, ELEMENT_FLOAT, 9), to_xyz, sizeof to_xyz);
    launch(job, COLOURS, 0, 0, 0, 2e-5);
    for (int pixel = 0; pixel < COLOURS; pixel++, in += 4, out += 4) {
        double xyz[3] = {0};
        for (int i = 0; i < 9; i++) {
            double value = in[i % 3], light = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
            xyz[i / 3] += to_xyz[i] * light / white[i / 3];
        }
        for (int i = 0; i < 3; i++)
            xyz[i] = xyz[i] > 216.0 / 24389 ? cbrt(xyz[i]) : (24389.0 / 27 * xyz[i] + 16) / 116;
        out[0] = (float)(116 * xyz[1] - 16);
        out[1] = (float)(500 * (xyz[0] - xyz[1]));
        out[2] = (float)(200 * (xyz[1] - xyz[2]));
        out[3] = in[3];
    }
}

static void prepare_vignette(struct job *job)
{
    enum { COLUMNS = 300, ROWS = 200 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double squareness = real(job, 2.6f), inner_radius = real(job, 0.6f);
    double darkening = real(job, 0.7f), draining = real(job, 0.5f);
    launch(job, 304, 208, 0, 0, 1e-4);
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        int column = at % COLUMNS, row = at / COLUMNS;
        double x = fabs((2 * column + 1.0) / COLUMNS - 1), y = fabs((2 * row + 1.0) / ROWS - 1);
        double radius = pow(pow(x, squareness) + pow(y, squareness), 1 / squareness);
        double ramp = fmin(fmax((radius - inner_radius) / (1.2 - inner_radius), 0), 1);
        double weight = ramp * ramp * (3 - 2 * ramp), grey = (in[0] + in[1] + in[2]) / 3.0;
        for (int i = 0; i < 3; i++)
            out[i] = (float)((in[i] + (grey - in[i]) * weight * draining) * (1 - weight * darkening));
        out[3] = in[3];
    }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    {"cholesky_solve", "cl_khr_fp64", prepare_cholesky_solve},
    WORKLOAD(collatz),
    WORKLOAD(deinterlace),
    WORKLOAD(depthwise_layer),
    WORKLOAD(fast_corners),
    WORKLOAD(four_bit_layer),
    WORKLOAD(game_of_life),
    WORKLOAD(hough_lines),
    WORKLOAD(keccak),
    WORKLOAD(kuwahara),
    WORKLOAD(lanczos_scale),
    WORKLOAD(lattice_boltzmann),
    WORKLOAD(lennard_jones),
    WORKLOAD(matrix_vector_sum),
    WORKLOAD(packet_crc),
    WORKLOAD(panorama_view),
    WORKLOAD(pyramid_down),
    WORKLOAD(softmax),
    WORKLOAD(srgb_to_lab),
    WORKLOAD(vignette),
    {0},
};
