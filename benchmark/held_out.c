/* Twenty kernels that the compiler is not tuned on. Once one has led to a change in the compiler, write another in its
 * place.
 *
 * Those that are also plain C are compiled for the host as well, which gives their expected results. */
#include "benchmark.h"

#include <stdint.h>
#include <stdio.h>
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

static uint rotate(uint word, uint count)
{
    return word << count % 32 | word >> -count % 32;
}

#define kernel static
#define global
#define get_global_id(dimension) host_ids[dimension]
#define clamp(x, low, high) min(max(x, low), high)

#include "held_out/rc4_keystream.cl"
#include "held_out/sm3.cl"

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

/* A float4, passed by value. */
static const float *four_reals(struct job *job, float x, float y, float z, float w)
{
    float *data = job_add(job, ELEMENT_FLOAT, 4);
    job->arguments[job->argument_count - 1].kind = JOB_VALUE;
    return memcpy(data, (float[]){x, y, z, w}, sizeof(float[4]));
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

/* The index of a pixel in a picture with its edges extended. */
static int pixel_at(int width, int height, int x, int y)
{
    return clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1);
}

/* What a linear sampler reads from an image of bytes, with its edges extended. Texels' centres lie at the halves. */
static double interpolate(const uchar *image, int width, int height, double x, double y, int channel)
{
    int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);
    double sum = 0;
    for (int j = top; j <= top + 1; j++)
        for (int i = left; i <= left + 1; i++)
            sum +=
                image[4 * pixel_at(width, height, i, j) + channel] * (1 - fabs(i + 0.5 - x)) * (1 - fabs(j + 0.5 - y));
    return sum;
}

/* For an argument that the kernel changes in place: returns expected results that start as a copy of it. */
static void *changed_copy(struct job *job, unsigned argument, size_t element_size)
{
    const struct job_argument *original = &job->arguments[argument];
    return memcpy(job_expect(job, argument), original->data, original->count * element_size);
}

/* Zeroed memory, which the caller frees. */
static void *scratch(size_t size)
{
    void *memory = calloc(size, 1);
    require(memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocating memory");
    return memory;
}

/* Sturm's theorem: the signs of the leading minors change once for each eigenvalue below the shift. */
static int sign_changes(const float *diagonal, const float *beside, int order, double shift)
{
    double earlier = 1, minor = diagonal[0] - shift;
    int changes = minor < 0;
    for (int i = 1; i < order; i++) {
        double next = (diagonal[i] - shift) * minor - (double)beside[i - 1] * beside[i - 1] * earlier;
        changes += (next < 0) != (minor < 0);
        earlier = minor;
        minor = next;
    }
    return changes;
}

static void prepare_bisect_eigenvalues(struct job *job)
{
    enum { ORDER = 24, MATRICES = 80, COUNT = ORDER * MATRICES };
    float *eigenvalues = results(job, ELEMENT_FLOAT, COUNT);
    float *diagonals = floats(job, COUNT, -2, 2), *off_diagonals = floats(job, COUNT, 0.2f, 1);
    integer(job, ORDER);
    double bound = real(job, 4);
    real(job, 5e-7f);
    launch(job, ORDER, MATRICES, 0, 0, 4e-7);
    for (int id = 0; id < COUNT; id++) {
        int rank = id % ORDER, first = id - rank;
        double estimate = 0;
        for (int bit = 1; bit < 40; bit++) {
            bool is_above = sign_changes(diagonals + first, off_diagonals + first, ORDER, estimate) > rank;
            estimate += ldexp(is_above ? -bound : bound, -bit);
        }
        eigenvalues[id] = (float)estimate;
    }
}

static double scalar_product(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Interpolates a field on a periodic grid, whose nodes have four floats each. */
static void field_at(double value[3], const float *field, int side, const float *position)
{
    value[0] = value[1] = value[2] = 0;
    for (int corner = 0; corner < 8; corner++) {
        int node = 0;
        double weight = 1;
        for (int axis = 2; axis >= 0; axis--) {
            int line = (int)position[axis] + (corner >> axis & 1);
            node = node * side + line % side;
            weight *= 1 - fabs((double)position[axis] - line);
        }
        for (int axis = 0; axis < 3; axis++)
            value[axis] += weight * field[4 * node + axis];
    }
}

static void prepare_boris_push(struct job *job)
{
    enum { SIDE = 12, NODES = SIDE * SIDE * SIDE, COUNT = 16000 };
    floats(job, 4 * COUNT, 0, SIDE);
    floats(job, 4 * COUNT, -0.8f, 0.8f);
    float *position = changed_copy(job, 0, sizeof(float)), *momentum = changed_copy(job, 1, sizeof(float));
    float *electric = floats(job, 4 * NODES, -0.2f, 0.2f), *magnetic = floats(job, 4 * NODES, 0.3f, 0.9f);
    integer(job, SIDE);
    integer(job, COUNT);
    double charge_per_mass = real(job, -1), interval = real(job, 0.5f), half_kick = charge_per_mass * interval / 2;
    launch(job, round_up(COUNT, 128), 0, 128, 0, 5e-7);
    for (int id = 0; id < COUNT; id++, position += 4, momentum += 4) {
        double e[3], b[3], before[3], after[3];
        field_at(e, electric, SIDE, position);
        field_at(b, magnetic, SIDE, position);
        for (int i = 0; i < 3; i++)
            before[i] = momentum[i] + half_kick * e[i];
        /* Rodrigues's formula turns the momentum about the magnetic field. */
        double strength = sqrt(scalar_product(b, b)), along = scalar_product(before, b) / (strength * strength);
        double angle = 2 * atan(half_kick * strength / sqrt(1 + scalar_product(before, before)));
        for (int i = 0; i < 3; i++) {
            double sideways = (before[(i + 1) % 3] * b[(i + 2) % 3] - before[(i + 2) % 3] * b[(i + 1) % 3]) / strength;
            after[i] =
                along * b[i] + (before[i] - along * b[i]) * cos(angle) + sideways * sin(angle) + half_kick * e[i];
        }
        for (int i = 0; i < 3; i++) {
            double moved = position[i] + interval * after[i] / sqrt(1 + scalar_product(after, after));
            position[i] = (float)fmod(moved + SIDE, SIDE);
            momentum[i] = (float)after[i];
        }
    }
}

static void prepare_brush_mask(struct job *job)
{
    enum { COLUMNS = 210, ROWS = 140, POINTS = 16 };
    float *mask = results(job, ELEMENT_FLOAT, COLUMNS * ROWS);
    struct stroke_point {
        float x, y, radius, opacity;
    } *points = job_add(job, ELEMENT_FLOAT, 4 * POINTS);
    integer(job, POINTS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double hardness = real(job, 0.4f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 5e-6);
    for (int i = 0; i < POINTS; i++) {
        float step = (float)i, pressure = 0.5f + 0.4f * sin(0.2f * step) + 0.1f * random_fraction(job);
        points[i] = (struct stroke_point){22 + 11 * step, 70 + 40 * sin(0.45f * step), 24 * pressure, pressure};
    }
    for (int at = 0; at < COLUMNS * ROWS; at++)
        for (const struct stroke_point *from = points, *to = from + 1; to < points + POINTS; from++, to++) {
            int column = at % COLUMNS, row = at / COLUMNS;
            double complex start = from->x + from->y * I, segment = to->x + to->y * I - start;
            double complex relative = (column + (double)row * I - start) / segment;
            double along = fmin(fmax(creal(relative), 0), 1),
                   radius = from->radius + along * (to->radius - from->radius);
            double falloff = fmin(fmax(1 - cabs((relative - along) * segment) / radius, 0) / (1 - hardness), 1);
            mask[at] =
                (float)fmax(mask[at], falloff * falloff * (from->opacity + along * (to->opacity - from->opacity)));
        }
}

/* Returns how many vertices are still without a colour. */
static uint colouring_round(int *out, const int *in, const uint *priorities, const int *first_edges,
                            const int *neighbours, int count)
{
    uint remaining = 0;
    for (int vertex = 0; vertex < count; vertex++) {
        bool is_taken[64] = {false}, is_due = in[vertex] < 0;
        for (int edge = first_edges[vertex]; edge < first_edges[vertex + 1]; edge++) {
            int other = neighbours[edge];
            if (in[other] >= 0)
                is_taken[in[other]] = true;
            else
                is_due &= ((ulong)priorities[vertex] << 32 | vertex) > ((ulong)priorities[other] << 32 | other);
        }
        out[vertex] = is_due ? 0 : in[vertex];
        while (is_due && is_taken[out[vertex]])
            out[vertex]++;
        remaining += out[vertex] < 0;
    }
    return remaining;
}

static void prepare_colour_graph(struct job *job)
{
    enum { SIDE = 150, COUNT = SIDE * SIDE, REACH = 2, MOST_NEIGHBOURS = 24, ROUNDS = 5 };
    int *new_colours = results(job, ELEMENT_U32, COUNT);
    uint *remaining = results(job, ELEMENT_U32, 1);
    int *colours = job_add(job, ELEMENT_U32, COUNT);
    uint *priorities = words(job, COUNT, 1 << 16);
    int *first_edges = job_add(job, ELEMENT_U32, COUNT + 1);
    int *neighbours = job_add(job, ELEMENT_U32, MOST_NEIGHBOURS * COUNT);
    integer(job, COUNT);
    launch(job, round_up(COUNT, 64), 0, 0, 0, 0);
    /* As in an irregular mesh, a vertex is joined to some of those near it. */
    for (int a = 0, edge = 0; a < COUNT; first_edges[++a] = edge)
        for (int y = max(a / SIDE - REACH, 0); y <= min(a / SIDE + REACH, SIDE - 1); y++)
            for (int x = max(a % SIDE - REACH, 0); x <= min(a % SIDE + REACH, SIDE - 1); x++)
                if (y * SIDE + x != a && (priorities[a] ^ priorities[y * SIDE + x]) % 5 < 2)
                    neighbours[edge++] = y * SIDE + x;
    /* The rounds before this one make its input. */
    memset(new_colours, -1, sizeof(int[COUNT]));
    for (int i = 0; i < ROUNDS; i++) {
        memcpy(colours, new_colours, sizeof(int[COUNT]));
        *remaining = colouring_round(new_colours, colours, priorities, first_edges, neighbours, COUNT);
    }
}

static double chroma_gap(const float *sharp, const float *soft)
{
    double green = (double)sharp[1] - soft[1];
    return pow((double)sharp[0] - soft[0] - green, 2) + pow((double)sharp[2] - soft[2] - green, 2);
}

static void prepare_defringe(struct job *job)
{
    enum { COLUMNS = 210, ROWS = 140, RADIUS = 2, SPAN = 2 * RADIUS + 1 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    float *blurred = job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    integer(job, RADIUS);
    double threshold = real(job, 0.01f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 5e-7);
    for (int at = 0; at < COLUMNS * ROWS; at++)
        for (int i = 0; i < SPAN * SPAN; i++) {
            int other = pixel_at(COLUMNS, ROWS, at % COLUMNS + i % SPAN - RADIUS, at / COLUMNS + i / SPAN - RADIUS);
            for (int channel = 0; channel < 4; channel++)
                blurred[4 * at + channel] += in[4 * other + channel] / (SPAN * SPAN);
        }
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int pixel = at / 4, channel = at % 4;
        double sum = 0, total = 0, kept = threshold / fmax(chroma_gap(in + 4 * pixel, blurred + 4 * pixel), threshold);
        for (int i = 0; i < SPAN * SPAN; i++) {
            int dx = i % SPAN - RADIUS, dy = i / SPAN - RADIUS;
            int other = 4 * pixel_at(COLUMNS, ROWS, pixel % COLUMNS + dx, pixel / COLUMNS + dy);
            double weight =
                (dx * dx + dy * dy <= RADIUS * RADIUS) / (chroma_gap(in + other, blurred + other) + threshold);
            sum += weight * ((double)in[other + channel] - in[other + 1]);
            total += weight;
        }
        out[at] = channel % 2 ? in[at] : (float)(kept * in[at] + (1 - kept) * (in[4 * pixel + 1] + sum / total));
    }
}

static void prepare_detect_combing(struct job *job)
{
    enum { COLUMNS = 480, ROWS = 270, BLOCK = 16, ACROSS = COLUMNS / BLOCK, PAN = 4 };
    uchar *mask = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uint *counts = results(job, ELEMENT_U32, ACROSS * round_up(ROWS, BLOCK) / BLOCK);
    uchar *luma = job_add(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *previous = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    integer(job, COLUMNS);
    integer(job, ROWS);
    int threshold = integer(job, 9), least_motion = integer(job, 6);
    launch(job, COLUMNS, round_up(ROWS, BLOCK), BLOCK, BLOCK, 0);
    /* The camera pans, and the odd lines are taken later than the even ones. */
    for (int at = 0; at < COLUMNS * ROWS; at++)
        luma[at] = scene(job, at % COLUMNS + PAN * (1 + at / COLUMNS % 2), at / COLUMNS, 0);
    for (int at = 2 * COLUMNS; at < COLUMNS * (ROWS - 2); at++) {
        static const int taps[5] = {1, -3, 4, -3, 1};
        int up = luma[at] - luma[at - COLUMNS], down = luma[at] - luma[at + COLUMNS], response = 0;
        for (int i = 0; i < 5; i++)
            response += taps[i] * luma[at + (i - 2) * COLUMNS];
        if (up * down > 0 && min(abs(up), abs(down)) > threshold && abs(response) > 6 * threshold &&
            abs(luma[at] - previous[at]) >= least_motion) {
            mask[at] = 255;
            counts[at / COLUMNS / BLOCK * ACROSS + at % COLUMNS / BLOCK]++;
        }
    }
}

/* Of a normal half. */
static double half_value(uint bits)
{
    return ldexp(bits >> 15 ? -1.0 : 1.0, (int)(bits >> 10 & 31) - 25) * (1024 + bits % 1024);
}

static void prepare_embedding_bag(struct job *job)
{
    enum { ROWS = 4000, FEATURES = 64, BAGS = 1024, LARGEST_BAG = 24, PADDING = 0 };
    float *out = results(job, ELEMENT_FLOAT, BAGS * FEATURES);
    ushort *table = job_add(job, ELEMENT_U8, sizeof(ushort[ROWS * FEATURES]));
    int *indices = job_add(job, ELEMENT_U32, BAGS * LARGEST_BAG);
    float *weights = floats(job, BAGS * LARGEST_BAG, 0.1f, 1);
    int *first_indices = job_add(job, ELEMENT_U32, BAGS + 1);
    integer(job, FEATURES);
    integer(job, PADDING);
    launch(job, FEATURES / 4, BAGS, 0, 0, 6e-7);
    /* Either sign, and magnitudes from 1/32 to 1. */
    for (int i = 0; i < ROWS * FEATURES; i++) {
        uint sign = random_word(job) & 0x8000;
        table[i] = sign | (0x2800 + random_word(job) % 0x1400);
    }
    /* A few items are far more popular than the rest. */
    for (int i = 0; i < BAGS * LARGEST_BAG; i++)
        indices[i] = (int)pow(ROWS, random_fraction(job)) - 1;
    for (int bag = 0; bag < BAGS; bag++)
        first_indices[bag + 1] = first_indices[bag] + random_word(job) % (LARGEST_BAG + 1);
    for (int at = 0; at < BAGS * FEATURES; at++) {
        double sum = 0, total = 0;
        for (int i = first_indices[at / FEATURES]; i < first_indices[at / FEATURES + 1]; i++)
            if (indices[i] != PADDING) {
                sum += weights[i] * half_value(table[indices[i] * FEATURES + at % FEATURES]);
                total += weights[i];
            }
        out[at] = total > 0 ? (float)(sum / total) : 0;
    }
}

static double grey_level(const uchar *image, int width, int height, int x, int y)
{
    const uchar *pixel = image + 4 * pixel_at(width, height, x, y);
    return (pixel[0] + pixel[1] + pixel[2]) / (3 * 255.0);
}

static double exposure_quality(const uchar *image, int width, int height, int at, const float *exponents, double spread)
{
    int x = at % width, y = at / width;
    double grey = grey_level(image, width, height, x, y), laplacian = -4 * grey, from_grey = 0, from_middle = 0;
    for (int step = -1; step <= 1; step += 2)
        laplacian += grey_level(image, width, height, x + step, y) + grey_level(image, width, height, x, y + step);
    for (int i = 0; i < 3; i++) {
        from_grey += pow(image[4 * at + i] / 255.0 - grey, 2);
        from_middle += pow(image[4 * at + i] / 255.0 - 0.5, 2);
    }
    return exp(exponents[0] * log(fabs(laplacian) + 0.02) + exponents[1] * log(sqrt(from_grey) + 0.02) -
               exponents[2] * from_middle / (2 * spread * spread));
}

static void prepare_exposure_fusion(struct job *job)
{
    enum { COLUMNS = 180, ROWS = 120, SHOTS = 3 };
    float *weights = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    uchar *shots[SHOTS];
    for (int shot = 0; shot < SHOTS; shot++) {
        shots[shot] = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
        for (int i = 0; i < 4 * COLUMNS * ROWS; i++)
            shots[shot][i] = (uchar)fmin(shots[shot][i] * pow(1.6, shot - 1), 255);
    }
    const float *exponents = four_reals(job, 0.8f, 0.6f, 1, 0);
    double spread = real(job, 0.2f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 8), 0, 0, 1e-5);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        double qualities[SHOTS];
        for (int shot = 0; shot < SHOTS; shot++)
            qualities[shot] = exposure_quality(shots[shot], COLUMNS, ROWS, at, exponents, spread);
        for (int shot = 0; shot < SHOTS; shot++)
            weights[4 * at + shot] = (float)(qualities[shot] / (qualities[0] + qualities[1] + qualities[2]));
    }
}

static void prepare_hash_join(struct job *job)
{
    enum { BITS = 14, SLOTS = 1 << BITS, CUSTOMERS = 10000, STRANGERS = 3000, REGIONS = 400, SALES = 30000 };
    int *rows = results(job, ELEMENT_U32, SALES);
    uint *takings = results(job, ELEMENT_U32, REGIONS);
    struct slot {
        ulong key;
        int row, region;
    } *table = job_add(job, ELEMENT_U64, 2 * SLOTS);
    ulong *keys = job_add(job, ELEMENT_U64, SALES), *accounts = scratch(sizeof(ulong[CUSTOMERS + STRANGERS]));
    uint *prices = words(job, SALES, 20000);
    integer(job, BITS);
    integer(job, SALES);
    launch(job, round_up(SALES, 256), 0, 256, 0, 0);
    /* The low bits keep the keys distinct, and none zero. */
    for (int row = 0; row < CUSTOMERS + STRANGERS; row++)
        accounts[row] = (ulong)random_word(job) << 16 | (row + 1);
    for (int row = 0; row < CUSTOMERS; row++) {
        ulong index = accounts[row] * 0x9e3779b97f4a7c15u >> (64 - BITS);
        while (table[index].key)
            index = (index + 1) % SLOTS;
        table[index] = (struct slot){accounts[row], row, row % REGIONS};
    }
    for (int sale = 0; sale < SALES; sale++) {
        int row = random_word(job) % (CUSTOMERS + STRANGERS);
        keys[sale] = accounts[row];
        rows[sale] = row < CUSTOMERS ? row : -1;
        takings[row % REGIONS] += row < CUSTOMERS ? prices[sale] : 0;
    }
    free(accounts);
}

static void prepare_interpolate_frame(struct job *job)
{
    enum { COLUMNS = 320, ROWS = 176, BLOCK = 16, ACROSS = COLUMNS / BLOCK, DOWN = ROWS / BLOCK, PAN = 5 };
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS), *before = job_add_image(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *after = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    int16_t *motion = job_add(job, ELEMENT_U8, sizeof(int16_t[2 * ACROSS * DOWN]));
    integer(job, ACROSS);
    integer(job, DOWN);
    double phase = real(job, 0.4f);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++)
        before[at] = scene(job, at / 4 % COLUMNS + PAN, at / 4 / COLUMNS, at % 4);
    /* The pan as a search would find it, up to a pixel out. */
    for (int i = 0; i < 2 * ACROSS * DOWN; i++)
        motion[i] = (i % 2 ? 0 : 4 * PAN) + (int)(random_word(job) % 9) - 4;
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int column = at / 4 % COLUMNS, row = at / 4 / COLUMNS;
        double x = column + 0.5, y = row + 0.5, sum = 0;
        for (int j = row / BLOCK - 1; j <= row / BLOCK + 1; j++)
            for (int i = column / BLOCK - 1; i <= column / BLOCK + 1; i++) {
                const int16_t *shift = motion + 2 * pixel_at(ACROSS, DOWN, i, j);
                double dx = shift[0] / 4.0, dy = shift[1] / 4.0, left = x - phase * dx, top = y - phase * dy;
                double window = fmax(1 - fabs(x / BLOCK - i - 0.5), 0) * fmax(1 - fabs(y / BLOCK - j - 0.5), 0);
                sum += window * ((1 - phase) * interpolate(before, COLUMNS, ROWS, left, top, at % 4) +
                                 phase * interpolate(after, COLUMNS, ROWS, left + dx, top + dy, at % 4));
            }
        out[at] = lrint(sum);
    }
}

static void prepare_label_regions(struct job *job)
{
    enum { COLUMNS = 160, ROWS = 96, TILE = 16 };
    int *labels = memset(results(job, ELEMENT_U32, COLUMNS * ROWS), -1, sizeof(int[COLUMNS * ROWS]));
    uchar *grey = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    integer(job, COLUMNS);
    int threshold = integer(job, 130);
    launch(job, COLUMNS, ROWS, TILE, TILE, 0);
    /* A flood fill from each bright pixel that no earlier one has reached. */
    for (int seed = 0; seed < COLUMNS * ROWS; seed++) {
        int pending[4 * TILE * TILE + 1], count = 0;
        pending[count++] = seed;
        while (count) {
            int at = pending[--count], x = at % COLUMNS % TILE, y = at / COLUMNS % TILE;
            if (grey[at] <= threshold || labels[at] >= 0)
                continue;
            labels[at] = seed;
            pending[count++] = at - (x > 0);
            pending[count++] = at + (x < TILE - 1);
            pending[count++] = at - (y > 0) * COLUMNS;
            pending[count++] = at + (y < TILE - 1) * COLUMNS;
        }
    }
}

/* Appends what a length has beyond the four bits in its token. */
static uchar *put_long_length(uchar *out, int length)
{
    for (int rest = length - 15; rest >= 0; rest -= 255)
        *out++ = min(rest, 255);
    return out;
}

/* Compresses greedily, and returns the block's end. The format wants the last bytes to be literals. */
static uchar *put_lz4_block(uchar *out, const char *text, int size)
{
    enum { SHORTEST_MATCH = 4, LAST_LITERALS = 5, LAST_MATCH_START = 12 };
    for (int at = 0, start = 0;; at++) {
        int longest = 0, offset = 0;
        for (int from = 0; from < at && at + LAST_MATCH_START <= size; from++)
            for (int i = 0; at + i < size - LAST_LITERALS && text[from + i] == text[at + i]; i++)
                if (i >= longest) {
                    longest = i + 1;
                    offset = at - from;
                }
        if (longest < SHORTEST_MATCH && at < size)
            continue;
        *out++ = min(at - start, 15) << 4 | clamp(longest - SHORTEST_MATCH, 0, 15);
        out = mempcpy(put_long_length(out, at - start), text + start, at - start);
        if (at == size)
            return out;
        *out++ = offset % 256;
        *out++ = offset / 256;
        out = put_long_length(out, longest - SHORTEST_MATCH);
        start = at + longest;
        at = start - 1;
    }
}

static void prepare_lz4_decode(struct job *job)
{
    enum { COUNT = 1000, CAPACITY = 192, LONGEST_LINE = 56, PAGES = 5 };
    static const char *const pages[PAGES] = {"index.html", "api/orders", "api/users", "static/logo.png", "search"};
    char *text = results(job, ELEMENT_U8, COUNT * CAPACITY);
    int *sizes = results(job, ELEMENT_U32, COUNT);
    uchar *in = job_add(job, ELEMENT_U8, 2 * COUNT * CAPACITY);
    int *starts = job_add(job, ELEMENT_U32, COUNT + 1);
    integer(job, CAPACITY);
    integer(job, COUNT);
    launch(job, round_up(COUNT, 32), 0, 32, 0, 0);
    /* A record is a few lines of a web server's log. */
    for (int id = 0; id < COUNT; id++, text += CAPACITY) {
        while (sizes[id] + LONGEST_LINE <= CAPACITY) {
            uint page = random_word(job) % PAGES, status = random_word(job) % 8 ? 200 : 404;
            sizes[id] += snprintf(text + sizes[id], LONGEST_LINE, "GET /%s HTTP/1.1 status=%u bytes=%u\n", pages[page],
                                  status, random_word(job) % 50000);
        }
        starts[id + 1] = (int)(put_lz4_block(in + starts[id], text, sizes[id]) - in);
    }
}

static int colour_gap(const uchar *a, const uchar *b)
{
    return 3 * abs(a[0] - b[0]) + 6 * abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

static void prepare_pixel_art_scale(struct job *job)
{
    enum { COLUMNS = 256, ROWS = 224, SHRINK = 3 };
    uchar *out = results(job, ELEMENT_U8, 16 * COLUMNS * ROWS), *in = job_add(job, ELEMENT_U8, 4 * COLUMNS * ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    launch(job, COLUMNS, ROWS, 0, 0, 0);
    /* Small shapes in few colours. */
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++)
        in[at] = at % 4 == 3 ? 255 : scene(job, at / 4 % COLUMNS * SHRINK, at / 4 / COLUMNS * SHRINK, at % 4) / 64 * 85;
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        int x = at % (2 * COLUMNS), y = at / (2 * COLUMNS), dx = x % 2 * 2 - 1, dy = y % 2 * 2 - 1;
        /* The neighbours, mirrored so that the corner being drawn is the last. */
        const uchar *near[9];
        for (int i = 0; i < 9; i++)
            near[i] = in + 4 * pixel_at(COLUMNS, ROWS, x / 2 + (i % 3 - 1) * dx, y / 2 + (i / 3 - 1) * dy);
        int across = 4 * colour_gap(near[5], near[7]) + colour_gap(near[4], near[2]) + colour_gap(near[4], near[6]);
        int outward = 4 * colour_gap(near[4], near[8]) + colour_gap(near[5], near[1]) + colour_gap(near[7], near[3]);
        const uchar *closer = colour_gap(near[4], near[5]) <= colour_gap(near[4], near[7]) ? near[5] : near[7];
        for (int i = 0; i < 4; i++)
            out[4 * at + i] = across < outward ? (near[4][i] + closer[i] + 1) / 2 : near[4][i];
    }
}

/* A product of small turns in the three SU(2) subgroups, as a heat bath makes. */
static void random_link(struct job *job, float complex link[3][3])
{
    for (int i = 0; i < 3; i++)
        link[i][i] = 1;
    for (int first = 0; first < 3; first++) {
        double angle = 0.6 * random_fraction(job);
        double complex a = cos(angle) * cexp(I * (random_fraction(job) - 0.5));
        double complex b = sin(angle) * cexp(I * 2 * M_PI * random_fraction(job));
        for (int i = 0, second = (first + 1) % 3; i < 3; i++) {
            double complex upper = link[first][i], lower = link[second][i];
            link[first][i] = a * upper + b * lower;
            link[second][i] = conj(a) * lower - conj(b) * upper;
        }
    }
}

static int next_site(int site, int axis, int side)
{
    int stride = (int)lrint(pow(side, axis)), span = stride * side;
    return site - site % span + (site + stride) % span;
}

static void prepare_plaquette(struct job *job)
{
    enum { SIDE = 8, SITES = SIDE * SIDE * SIDE * SIDE };
    float *means = results(job, ELEMENT_FLOAT, SITES);
    float complex(*links)[4][3][3] = job_add(job, ELEMENT_FLOAT, SITES * sizeof *links / sizeof(float));
    integer(job, SIDE);
    launch(job, SITES, 0, 0, 0, 1e-6);
    for (int i = 0; i < 4 * SITES; i++)
        random_link(job, links[i / 4][i % 4]);
    for (int site = 0; site < SITES; site++) {
        double trace = 0;
        for (int mu = 0; mu < 4; mu++)
            for (int nu = 0; nu < mu; nu++) {
                int right = next_site(site, mu, SIDE), above = next_site(site, nu, SIDE);
                for (int term = 0; term < 81; term++) {
                    int i = term % 3, j = term / 3 % 3, k = term / 9 % 3, l = term / 27;
                    trace += creal((double complex)links[site][mu][i][j] * links[right][nu][j][k] *
                                   conj(links[above][mu][l][k]) * conj(links[site][nu][i][l]));
                }
            }
        means[site] = (float)(trace / 18);
    }
}

static double sampson_error(const float *model, const float *match)
{
    double left[3] = {match[0], match[1], 1}, right[3] = {match[2], match[3], 1}, line[3] = {0}, back[3] = {0};
    for (int i = 0; i < 9; i++) {
        line[i / 3] += model[i] * left[i % 3];
        back[i % 3] += model[i] * right[i / 3];
    }
    return pow(scalar_product(line, right) / hypot(hypot(line[0], line[1]), hypot(back[0], back[1])), 2);
}

static void prepare_ransac_scores(struct job *job)
{
    enum { MODELS = 256, MATCHES = 1200, GROUP = 64 };
    float *scores = results(job, ELEMENT_FLOAT, MODELS), *models = job_add(job, ELEMENT_FLOAT, 9 * MODELS);
    float *matches = floats(job, 4 * MATCHES, -0.5f, 0.5f);
    integer(job, MATCHES);
    double cap = real(job, 1e-4f);
    launch(job, MODELS * GROUP, 0, GROUP, 0, 1e-6);
    /* The camera moves sideways. A third of the matches stay random, as wrong ones are. */
    for (float *match = matches; match < matches + 4 * MATCHES; match += 4)
        if (random_word(job) % 3) {
            match[2] = match[0] + 1 / (4 + 20 * random_fraction(job));
            match[3] = match[1] + 0.004f * (random_fraction(job) - 0.5f);
        }
    /* A guess is a slightly wrong direction of travel, and a slight roll. */
    for (int id = 0; id < MODELS; id++) {
        float y = 0.2f * random_fraction(job) - 0.1f, z = 0.2f * random_fraction(job) - 0.1f;
        float roll = 0.04f * random_fraction(job) - 0.02f, c = cos(roll), s = sin(roll);
        memcpy(models + 9 * id, (float[]){-z * s, -z * c, y, z * c, -z * s, -1, s - y * c, c + y * s, 0},
               sizeof(float[9]));
        double sum = 0;
        for (int i = 0; i < MATCHES; i++)
            sum += fmin(sampson_error(models + 9 * id, matches + 4 * i), cap);
        scores[id] = (float)sum;
    }
}

static void prepare_rc4_keystream(struct job *job)
{
    enum { KEYS = 512, KEY_LENGTH = 5, STREAM_LENGTH = 16 };
    uchar *streams = results(job, ELEMENT_U8, KEYS * STREAM_LENGTH), *keys = bytes(job, KEYS * KEY_LENGTH, 256);
    int key_length = integer(job, KEY_LENGTH), stream_length = integer(job, STREAM_LENGTH);
    launch(job, KEYS, 0, 64, 0, 0);
    ON_HOST(job) rc4_keystream(streams, keys, key_length, stream_length);
}

static void prepare_route_experts(struct job *job)
{
    enum { TOKENS = 2000, EXPERTS = 60, CHOSEN = 4 };
    int *routes = results(job, ELEMENT_U32, TOKENS * CHOSEN);
    float *weights = results(job, ELEMENT_FLOAT, TOKENS * CHOSEN);
    int *loads = results(job, ELEMENT_U32, EXPERTS);
    float *logits = floats(job, TOKENS * EXPERTS, -4, 4), *biases = floats(job, EXPERTS, -0.5f, 0.5f);
    integer(job, EXPERTS);
    integer(job, TOKENS);
    launch(job, round_up(TOKENS, 64), 0, 0, 0, 6e-7);
    for (int token = 0; token < TOKENS; token++, routes += CHOSEN, weights += CHOSEN) {
        float biased[EXPERTS];
        double shares[CHOSEN], total = 0;
        for (int expert = 0; expert < EXPERTS; expert++)
            biased[expert] = logits[token * EXPERTS + expert] + biases[expert];
        for (int rank = 0; rank < CHOSEN; rank++) {
            for (int expert = 0; expert < EXPERTS; expert++)
                if (biased[expert] > biased[routes[rank]])
                    routes[rank] = expert;
            shares[rank] = exp((double)biased[routes[rank]]);
            total += shares[rank];
            biased[routes[rank]] = -INFINITY;
            loads[routes[rank]]++;
        }
        for (int rank = 0; rank < CHOSEN; rank++)
            weights[rank] = (float)(shares[rank] / total);
    }
}

static void prepare_sm3(struct job *job)
{
    enum { RECORDS = 2048, LENGTH = 25 };
    uint *digests = results(job, ELEMENT_U32, 8 * RECORDS), *records = words(job, RECORDS * LENGTH, UINT32_MAX);
    int length = integer(job, LENGTH);
    launch(job, RECORDS, 0, 0, 0, 0);
    ON_HOST(job) sm3(digests, records, length);
}

static void prepare_svd_rotations(struct job *job)
{
    enum { ROWS = 900, COLUMNS = 256, PAIRS = COLUMNS / 2, GROUP = 128 };
    float *original = floats(job, ROWS * COLUMNS, -0.5f, 1);
    /* As with measured data, the columns are correlated and differ in scale. */
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++)
            original[column * ROWS + row] *= 1 - 0.7f * (float)column / COLUMNS;
    float *matrix = changed_copy(job, 0, sizeof(float));
    int(*pairs)[2] = job_add(job, ELEMENT_U32, 2 * PAIRS);
    integer(job, ROWS);
    real(job, 1e-6f);
    launch(job, PAIRS * GROUP, 0, GROUP, 0, 5e-7);
    for (int pair = 0; pair < PAIRS; pair++) {
        pairs[pair][0] = pair;
        pairs[pair][1] = pair + PAIRS;
        float *first = matrix + pair * ROWS, *second = first + PAIRS * ROWS;
        /* With each row as a complex number, the columns are orthogonal once the squares have a real sum. */
        double complex squares = 0;
        for (int row = 0; row < ROWS; row++)
            squares += cpow(first[row] + second[row] * I, 2);
        double complex turn = cexp(-I * atan(cimag(squares) / creal(squares)) / 2);
        for (int row = 0; row < ROWS; row++) {
            double complex turned = (first[row] + second[row] * I) * turn;
            first[row] = (float)creal(turned);
            second[row] = (float)cimag(turned);
        }
    }
}

static void prepare_utm_projection(struct job *job)
{
    enum { COUNT = 4000, ZONE = 32, MERIDIAN = 9 };
    static const double equator_radius = 6378137, flattening = 1 / 298.257223563; /* of WGS 84 */
    double *projected = results(job, ELEMENT_DOUBLE, 2 * COUNT), *place = job_add(job, ELEMENT_DOUBLE, 2 * COUNT);
    integer(job, COUNT);
    integer(job, ZONE);
    job_add_value(job, ELEMENT_DOUBLE, &equator_radius);
    job_add_value(job, ELEMENT_DOUBLE, &flattening);
    launch(job, round_up(COUNT, 64), 0, 0, 0, 3e-15);
    long double n = flattening / (2.0L - flattening), eccentricity = 2 * sqrt(n) / (1 + n);
    long double scale = 0.9996L * equator_radius / (1 + n) * (1 + pow(n, 2) / 4 + pow(n, 4) / 64);
    long double terms[3] = {n / 2 - 2 * pow(n, 2) / 3 + 5 * pow(n, 3) / 16, 13 * pow(n, 2) / 48 - 3 * pow(n, 3) / 5,
                            61 * pow(n, 3) / 240};
    for (int id = 0; id < COUNT; id++, place += 2, projected += 2) {
        place[0] = MERIDIAN - 3 + 6.0 * random_fraction(job);
        place[1] = 44 + 11.0 * random_fraction(job);
        long double longitude = (place[0] - MERIDIAN) * M_PIl / 180, latitude = place[1] * M_PIl / 180;
        /* The complex Gudermannian function turns Mercator's projection into the transverse one. */
        long double isometric = asinh(tan(latitude)) - eccentricity * atanh(eccentricity * sin(latitude));
        long double complex on_sphere = casinl(ctanhl(isometric + longitude * I)), on_ellipsoid = on_sphere;
        for (int j = 1; j <= 3; j++)
            on_ellipsoid += terms[j - 1] * csinl(2 * j * on_sphere);
        projected[0] = (double)(500000 + scale * cimag(on_ellipsoid));
        projected[1] = (double)(scale * creal(on_ellipsoid));
    }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(bisect_eigenvalues),
    WORKLOAD(boris_push),
    WORKLOAD(brush_mask),
    WORKLOAD(colour_graph),
    WORKLOAD(defringe),
    WORKLOAD(detect_combing),
    WORKLOAD(embedding_bag),
    WORKLOAD(exposure_fusion),
    WORKLOAD(hash_join),
    WORKLOAD(interpolate_frame),
    WORKLOAD(label_regions),
    WORKLOAD(lz4_decode),
    WORKLOAD(pixel_art_scale),
    WORKLOAD(plaquette),
    WORKLOAD(ransac_scores),
    WORKLOAD(rc4_keystream),
    WORKLOAD(route_experts),
    WORKLOAD(sm3),
    WORKLOAD(svd_rotations),
    {"utm_projection", "cl_khr_fp64", prepare_utm_projection},
    {0},
};
