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
#include <time.h>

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
#define get_global_id(dimension) host_ids[dimension]
#define clamp(x, low, high) min(max(x, low), high)

#include "held_out/hodgkin_huxley.cl"
#include "held_out/kalman_tracks.cl"
#include "held_out/poly1305.cl"
#include "held_out/remove_logo.cl"
#include "held_out/selective_scan.cl"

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

/* Zeroed memory, which the caller frees. */
static void *scratch(size_t size)
{
    void *memory = calloc(size, 1);
    require(memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocating memory");
    return memory;
}

static void prepare_count_triangles(struct job *job)
{
    enum { VERTICES = 1500, EDGES = 12000, COMMUNITY = 50 };
    uint *triangles = results(job, ELEMENT_U32, VERTICES), *first_edges = job_add(job, ELEMENT_U32, VERTICES + 1);
    uint *sources = job_add(job, ELEMENT_U32, EDGES), *targets = job_add(job, ELEMENT_U32, EDGES);
    bool(*joined)[VERTICES] = scratch(sizeof(bool[VERTICES][VERTICES]));
    integer(job, EDGES);
    launch(job, round_up(EDGES, 64), 0, 0, 0, 0);
    /* As among people, most ties stay within a community. */
    for (int edges = 0; edges < EDGES;) {
        int a = random_word(job) % VERTICES, b = random_word(job) % VERTICES;
        if (random_word(job) % 4)
            b = a - a % COMMUNITY + b % COMMUNITY;
        if (a < b && !joined[a][b]) {
            joined[a][b] = true;
            edges++;
        }
    }
    for (int a = 0, edge = 0; a < VERTICES; first_edges[++a] = edge)
        for (int b = a + 1; b < VERTICES; b++)
            if (joined[a][b]) {
                sources[edge] = a;
                targets[edge++] = b;
            }
    for (int edge = 0; edge < EDGES; edge++)
        for (int c = 0; c < VERTICES; c++)
            if (joined[sources[edge]][c] && joined[targets[edge]][c]) {
                triangles[sources[edge]]++;
                triangles[targets[edge]]++;
                triangles[c]++;
            }
    free(joined);
}

/* Adds one tetrahedron's matrix. Its edges from the first corner give a metric, whose inverse holds the products of
 * the shape functions' gradients. */
static void add_conduction(double *matrix, const double *nodes, const int *corners, double conductivity)
{
    double metric[3][3] = {{0}}, cofactors[3][3], determinant = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int axis = 0; axis < 3; axis++) {
                double origin = nodes[3 * corners[0] + axis];
                metric[i][j] +=
                    (nodes[3 * corners[i + 1] + axis] - origin) * (nodes[3 * corners[j + 1] + axis] - origin);
            }
    for (int i = 0; i < 3; i++) {
        const double *next = metric[(i + 1) % 3], *last = metric[(i + 2) % 3];
        for (int j = 0; j < 3; j++)
            cofactors[i][j] = next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
        determinant += metric[i][0] * cofactors[i][0];
    }
    for (int i = 1; i < 4; i++)
        for (int j = 1; j < 4; j++) {
            double entry = conductivity * cofactors[i - 1][j - 1] / (6 * sqrt(determinant));
            matrix[4 * i + j] += entry;
            matrix[4 * i] -= entry;
            matrix[j] -= entry;
            matrix[0] += entry;
        }
}

static void prepare_element_stiffness(struct job *job)
{
    enum { CUBES = 10, SIDE = CUBES + 1, NODES = SIDE * SIDE * SIDE, COUNT = 6 * CUBES * CUBES * CUBES };
    static const int strides[3] = {1, SIDE, SIDE * SIDE};
    double *matrices = results(job, ELEMENT_DOUBLE, 16 * COUNT), *nodes = job_add(job, ELEMENT_DOUBLE, 3 * NODES);
    int *corners = job_add(job, ELEMENT_U32, 4 * COUNT);
    double *conductivities = job_add(job, ELEMENT_DOUBLE, COUNT);
    integer(job, COUNT);
    launch(job, round_up(COUNT, 64), 0, 0, 0, 1e-14);
    for (int i = 0; i < 3 * NODES; i++)
        nodes[i] = 0.01 * (0.3 * random_fraction(job) + (double)(i / 3 / strides[i % 3] % SIDE));
    /* A cube is six tetrahedra, one for each order in which a path to its far corner can take the axes. */
    for (int id = 0; id < COUNT; id++, corners += 4) {
        int cube = id / 6, first_axis = id % 3, turn = 1 + id / 3 % 2;
        corners[0] = cube % CUBES + cube / CUBES % CUBES * strides[1] + cube / (CUBES * CUBES) * strides[2];
        for (int i = 0; i < 3; i++)
            corners[i + 1] = corners[i] + strides[(first_axis + i * turn) % 3];
        conductivities[id] = 40 + 20 * random_fraction(job);
        add_conduction(matrices + 16 * id, nodes, corners, conductivities[id]);
    }
}

static void prepare_hodgkin_huxley(struct job *job)
{
    enum { CELLS = 8000, SETTLING_STEPS = 300 };
    static const float resting_gates[3] = {0.053f, 0.596f, 0.318f};
    float *voltages = floats(job, CELLS, -70, -60), *gates = job_add(job, ELEMENT_FLOAT, 3 * CELLS);
    float *stimuli = floats(job, CELLS, 0, 20);
    int cells = integer(job, CELLS), steps = integer(job, 8);
    float interval = real(job, 0.02f);
    launch(job, round_up(CELLS, 64), 0, 0, 0, 5e-6);
    for (int i = 0; i < 3 * CELLS; i++)
        gates[i] = resting_gates[i / CELLS];
    /* Leaves the cells at all stages of a spike. */
    ON_HOST(job) hodgkin_huxley(voltages, gates, stimuli, cells, random_word(job) % SETTLING_STEPS, interval);
    voltages = changed_copy(job, 0, sizeof(float));
    gates = changed_copy(job, 1, sizeof(float));
    ON_HOST(job) hodgkin_huxley(voltages, gates, stimuli, cells, steps, interval);
}

static double grey_level(const uchar *image, int width, int height, int x, int y)
{
    const uchar *pixel = image + 4 * (clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1));
    return (0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]) / 255;
}

static void prepare_hog_cells(struct job *job)
{
    enum { COLUMNS = 192, ROWS = 128, CELL = 8, BINS = 9 };
    float *features = results(job, ELEMENT_FLOAT, BINS * (COLUMNS / CELL) * (ROWS / CELL));
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    launch(job, COLUMNS, ROWS, CELL, CELL, 1e-5);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            float *cell = features + BINS * (y / CELL * (COLUMNS / CELL) + x / CELL);
            double dx = grey_level(in, COLUMNS, ROWS, x + 1, y) - grey_level(in, COLUMNS, ROWS, x - 1, y);
            double dy = grey_level(in, COLUMNS, ROWS, x, y + 1) - grey_level(in, COLUMNS, ROWS, x, y - 1);
            for (int bin = 0; bin < BINS; bin++) {
                double apart = fabs(remainder(atan2(dy, dx) * BINS / M_PI - bin, BINS));
                cell[bin] += (float)(hypot(dx, dy) * fmax(1 - apart, 0));
            }
        }
}

static void prepare_householder(struct job *job)
{
    enum { ROWS = 320, COLUMNS = 400, PIVOT = 20 };
    floats(job, ROWS * COLUMNS, -1, 1);
    float *matrix = changed_copy(job, 0, sizeof(float)), *reflector = job_add(job, ELEMENT_FLOAT, ROWS);
    double squares = 0;
    for (int row = PIVOT; row < ROWS; row++) {
        reflector[row] = matrix[row * COLUMNS + PIVOT];
        squares += reflector[row] * reflector[row];
    }
    reflector[PIVOT] += (float)copysign(sqrt(squares), reflector[PIVOT]);
    double scale = real(job, (float)(1 / (sqrt(squares) * fabs(reflector[PIVOT]))));
    integer(job, ROWS);
    integer(job, COLUMNS);
    integer(job, PIVOT);
    launch(job, round_up(COLUMNS - PIVOT - 1, 16), 8, 16, 8, 1e-6);
    for (int column = PIVOT + 1; column < COLUMNS; column++) {
        double projection = 0;
        for (int row = PIVOT; row < ROWS; row++)
            projection += scale * reflector[row] * matrix[row * COLUMNS + column];
        for (int row = PIVOT; row < ROWS; row++)
            matrix[row * COLUMNS + column] -= (float)(projection * reflector[row]);
    }
}

/* Half the sum of the magnitudes of a residual's Hadamard transform. */
static uint hadamard_cost(const int residual[16])
{
    uint cost = 0;
    for (int frequency = 0; frequency < 16; frequency++) {
        int sum = 0;
        for (int i = 0; i < 16; i++)
            sum += __builtin_parity(frequency & i) ? -residual[i] : residual[i];
        cost += abs(sum);
    }
    return cost / 2;
}

static void prepare_intra_modes(struct job *job)
{
    enum { ACROSS = 160, DOWN = 90, PITCH = 4 * (ACROSS + 1), ROWS = 4 * (DOWN + 1), MODES = 4 };
    uchar *modes = results(job, ELEMENT_U8, ACROSS * DOWN);
    uint *costs = results(job, ELEMENT_U32, ACROSS * DOWN);
    uchar *luma = paint_bytes(job, job_add(job, ELEMENT_U8, PITCH * ROWS), PITCH, ROWS, 1);
    integer(job, PITCH);
    launch(job, ACROSS, DOWN, 0, 0, 0);
    for (int id = 0; id < ACROSS * DOWN; id++) {
        const uchar *block = luma + 4 * (id / ACROSS + 1) * PITCH + 4 * (id % ACROSS + 1);
        int residuals[MODES][16], sum = 0;
        for (int i = 0; i < 4; i++)
            sum += block[i - PITCH] + block[i * PITCH - 1];
        for (int i = 0; i < 16; i++) {
            int above = block[i % 4 - PITCH], beside = block[i / 4 * PITCH - 1];
            int predicted[MODES] = {above, beside, (sum + 4) / 8, clamp(above + beside - block[-PITCH - 1], 0, 255)};
            for (int mode = 0; mode < MODES; mode++)
                residuals[mode][i] = block[i / 4 * PITCH + i % 4] - predicted[mode];
        }
        for (int mode = 0; mode < MODES; mode++) {
            uint cost = hadamard_cost(residuals[mode]);
            if (!mode || cost < costs[id]) {
                costs[id] = cost;
                modes[id] = mode;
            }
        }
    }
}

static void prepare_invert_negative(struct job *job)
{
    enum { COLUMNS = 300, ROWS = 200 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    const float *film_base = four_reals(job, 0.9f, 0.55f, 0.35f, 1), *range = four_reals(job, 1.1f, 1.25f, 1.4f, 1);
    double exposure = real(job, 1.3f), paper_grade = real(job, 1.8f), shoulder = real(job, 0.75f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 3e-6);
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++) {
        in[at] *= film_base[at % 4];
        double passed = pow((double)in[at] / film_base[at % 4], 1.0 / range[at % 4]);
        double printed = pow(exposure * (1 - passed), paper_grade);
        if (printed > shoulder)
            printed = 1 - (1 - shoulder) * exp((shoulder - printed) / (1 - shoulder));
        out[at] = at % 4 == 3 ? in[at] : (float)printed;
    }
}

struct seed {
    int16_t x, y; /* negative where none is known */
};

static void flood(struct seed *out, const struct seed *in, int width, int height, int jump)
{
    for (int at = 0; at < width * height; at++) {
        int x = at % width, y = at / width, least = INT32_MAX;
        out[at] = (struct seed){-1, -1};
        for (int i = 0; i < 9; i++) {
            int column = x + (i % 3 - 1) * jump, row = y + (i / 3 - 1) * jump;
            if (column < 0 || column >= width || row < 0 || row >= height)
                continue;
            struct seed seed = in[row * width + column];
            int squared = (seed.x - x) * (seed.x - x) + (seed.y - y) * (seed.y - y);
            if (seed.x >= 0 && squared < least) {
                least = squared;
                out[at] = seed;
            }
        }
    }
}

static void prepare_jump_flood(struct job *job)
{
    enum { COLUMNS = 360, ROWS = 200, SIZE = sizeof(struct seed[COLUMNS * ROWS]), FIRST_JUMP = 64, JUMP = 4 };
    struct seed *out = results(job, ELEMENT_U8, SIZE), *in = job_add(job, ELEMENT_U8, SIZE);
    integer(job, COLUMNS);
    integer(job, ROWS);
    integer(job, JUMP);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 8), 16, 8, 0);
    for (int at = 0; at < COLUMNS * ROWS; at++)
        out[at] = random_word(job) % 200 ? (struct seed){-1, -1} : (struct seed){at % COLUMNS, at / COLUMNS};
    /* The passes before this one make its input. */
    for (int jump = FIRST_JUMP; jump >= JUMP; jump /= 2)
        flood(out, memcpy(in, out, SIZE), COLUMNS, ROWS, jump);
}

static void prepare_kalman_tracks(struct job *job)
{
    enum { COUNT = 10000 };
    track *tracks = job_add(job, ELEMENT_FLOAT, COUNT * sizeof(track) / sizeof(float));
    float *positions = floats(job, 2 * COUNT, -10, 10);
    uchar *detected = bytes(job, COUNT, 8);
    int count = integer(job, COUNT);
    float interval = real(job, 0.1f), process_noise = real(job, 0.5f), sensor_noise = real(job, 0.2f);
    launch(job, round_up(COUNT, 64), 0, 0, 0, 5e-7);
    /* A covariance is symmetric, and a heavy diagonal makes it positive definite. */
    for (int id = 0; id < COUNT; id++)
        for (int i = 0; i < 4; i++) {
            tracks[id].state[i] = (i < 2 ? positions[2 * id + i] : 0) + 2 * random_fraction(job) - 1;
            tracks[id].covariance[i][i] = 1 + random_fraction(job);
            for (int j = 0; j < i; j++)
                tracks[id].covariance[i][j] = tracks[id].covariance[j][i] = 0.5f * random_fraction(job) - 0.25f;
        }
    tracks = changed_copy(job, 0, sizeof(float));
    ON_HOST(job) kalman_tracks(tracks, positions, detected, count, interval, process_noise, sensor_noise);
}

static int ascending(const void *left, const void *right)
{
    ulong a = *(const ulong *)left, b = *(const ulong *)right;
    return (a > b) - (a < b);
}

/* A record has its key above its value. */
static void sort_runs(uint *keys, uint *values, ulong *records, int count, int run_length)
{
    for (int start = 0; start < count; start += run_length)
        qsort(records + start, run_length, sizeof *records, ascending);
    for (int i = 0; i < count; i++) {
        keys[i] = records[i] >> 32;
        values[i] = (uint)records[i];
    }
}

static void prepare_merge_runs(struct job *job)
{
    enum { COUNT = 1 << 16, RUN = 2048, SHARE = 8 };
    uint *merged_keys = results(job, ELEMENT_U32, COUNT), *merged_values = results(job, ELEMENT_U32, COUNT);
    uint *keys = words(job, COUNT, 50000), *values = job_add(job, ELEMENT_U32, COUNT);
    ulong *records = scratch(sizeof(ulong[COUNT]));
    integer(job, RUN);
    launch(job, COUNT / SHARE, 0, 128, 0, 0);
    /* Values are the first positions, so a stable sort leaves those of equal keys ascending. */
    for (uint i = 0; i < COUNT; i++)
        records[i] = (ulong)keys[i] << 32 | i;
    sort_runs(keys, values, records, COUNT, RUN);
    sort_runs(merged_keys, merged_values, records, COUNT, 2 * RUN);
    free(records);
}

static void prepare_parse_timestamps(struct job *job)
{
    enum { COUNT = 12000, LONGEST = 32, ZONES = 5 };
    static const struct {
        const char *suffix;
        int minutes;
    } zones[ZONES] = {{"Z", 0}, {"", 0}, {"+01:00", 60}, {"-08:00", -480}, {"+05:30", 330}};
    int64_t *times = results(job, ELEMENT_U64, COUNT);
    char *text = job_add(job, ELEMENT_U8, COUNT * LONGEST);
    int *starts = job_add(job, ELEMENT_U32, COUNT + 1);
    integer(job, COUNT);
    launch(job, round_up(COUNT, 256), 0, 256, 0, 0);
    for (int id = 0; id < COUNT; id++) {
        uint zone = random_word(job) % ZONES, milliseconds = random_word(job) % 2 ? random_word(job) % 1000 : 0;
        time_t seconds = 900000000 + random_word(job) % 900000000, local_seconds = seconds + 60 * zones[zone].minutes;
        char *end = text + starts[id];
        if (random_word(job) % 50) {
            end += strftime(end, LONGEST, "%Y-%m-%dT%H:%M:%S", gmtime(&local_seconds));
            if (milliseconds)
                end += sprintf(end, ".%03u", milliseconds);
            end = stpcpy(end, zones[zone].suffix);
            times[id] = (int64_t)seconds * 1000 + milliseconds;
        } else {
            end = stpcpy(end, "NULL");
            times[id] = INT64_MIN;
        }
        starts[id + 1] = (int)(end - text);
    }
}

static void prepare_poly1305(struct job *job)
{
    enum { MESSAGES = 4096, FEWEST_BLOCKS = 4, MOST_BLOCKS = 16 };
    uint *tags = results(job, ELEMENT_U32, 4 * MESSAGES),
         *messages = words(job, 4 * MOST_BLOCKS * MESSAGES, UINT32_MAX);
    uint *first_blocks = job_add(job, ELEMENT_U32, MESSAGES + 1), *keys = words(job, 8 * MESSAGES, UINT32_MAX);
    launch(job, MESSAGES, 0, 64, 0, 0);
    for (int i = 0; i < MESSAGES; i++)
        first_blocks[i + 1] = first_blocks[i] + FEWEST_BLOCKS + random_word(job) % (MOST_BLOCKS - FEWEST_BLOCKS + 1);
    ON_HOST(job) poly1305(tags, messages, first_blocks, keys);
}

/* In GF(256), modulo x^8 + x^4 + x^3 + x^2 + 1. */
static uchar polynomial_product(uint a, uint b)
{
    uint product = 0;
    for (; b; b >>= 1, a = a << 1 ^ (a >> 7) * 0x11d)
        product ^= (b & 1) * a;
    return product;
}

static void prepare_reed_solomon(struct job *job)
{
    enum { DATA_SHARDS = 10, PARITY_SHARDS = 4, SIZE = 8192 };
    uchar *parity = results(job, ELEMENT_U8, PARITY_SHARDS * SIZE), *data = bytes(job, DATA_SHARDS * SIZE, 256);
    uchar *coefficients = job_add(job, ELEMENT_U8, PARITY_SHARDS * DATA_SHARDS);
    uchar *logarithms = job_add(job, ELEMENT_U8, 256), *powers = job_add(job, ELEMENT_U8, 255);
    integer(job, DATA_SHARDS);
    integer(job, SIZE);
    launch(job, SIZE, PARITY_SHARDS, 0, 0, 0);
    for (int i = 0; i < 255; i++) {
        powers[i] = i ? polynomial_product(powers[i - 1], 2) : 1;
        logarithms[powers[i]] = i;
    }
    for (int shard = 0; shard < PARITY_SHARDS; shard++)
        for (int i = 0; i < DATA_SHARDS; i++) {
            /* A Cauchy matrix, so that any ten shards restore the rest. */
            uchar coefficient = powers[(255 - logarithms[(DATA_SHARDS + shard) ^ i]) % 255];
            coefficients[shard * DATA_SHARDS + i] = coefficient;
            for (int at = 0; at < SIZE; at++)
                parity[shard * SIZE + at] ^= polynomial_product(coefficient, data[i * SIZE + at]);
        }
}

static void prepare_remove_haze(struct job *job)
{
    enum { COLUMNS = 210, ROWS = 140, RADIUS = 2 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    const float *airlight = four_reals(job, 0.82f, 0.86f, 0.93f, 1);
    integer(job, RADIUS);
    double strength = real(job, 0.9f), least_transmission = real(job, 0.3f);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 2e-6);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int x = at % COLUMNS, y = at / COLUMNS;
        double darkest = INFINITY;
        for (int row = max(y - RADIUS, 0); row <= min(y + RADIUS, ROWS - 1); row++)
            for (int column = max(x - RADIUS, 0); column <= min(x + RADIUS, COLUMNS - 1); column++)
                for (int i = 0; i < 3; i++)
                    darkest = fmin(darkest, (double)in[4 * (row * COLUMNS + column) + i] / airlight[i]);
        double transmission = fmax(1 - strength * darkest, least_transmission);
        for (int i = 0; i < 3; i++)
            out[4 * at + i] = (float)((in[4 * at + i] - airlight[i] * (1 - transmission)) / transmission);
        out[4 * at + 3] = in[4 * at + 3];
    }
}

static void prepare_remove_logo(struct job *job)
{
    enum { COLUMNS = 640, ROWS = 360 };
    uchar *out = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    int pitch = integer(job, COLUMNS), left = integer(job, 421), top = integer(job, 18);
    int right = integer(job, 618), bottom = integer(job, 109), feather = integer(job, 6);
    launch(job, COLUMNS, ROWS, 0, 0, 0);
    ON_HOST(job) remove_logo(out, in, pitch, left, top, right, bottom, feather);
}

static void prepare_ripple_transition(struct job *job)
{
    enum { COLUMNS = 640, ROWS = 360, PAN = 100 };
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *leaving = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    uchar *entering = job_add_image(job, ELEMENT_U8, COLUMNS, ROWS);
    double progress = real(job, 0.45f), amplitude = real(job, 0.04f), rings = real(job, 9);
    launch(job, COLUMNS, ROWS, 0, 0, one_level);
    for (int at = 0; at < 4 * COLUMNS * ROWS; at++)
        entering[at] = scene(job, at / 4 % COLUMNS + PAN, at / 4 / COLUMNS + PAN, at % 4);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int column = at % COLUMNS, row = at / COLUMNS;
        double x = column + 0.5, y = row + 0.5, radius = hypot(x / COLUMNS - 0.5, y / ROWS - 0.5);
        double wave = amplitude * sin(M_PI * progress) * sin(2 * M_PI * rings * (radius - progress));
        double dx = wave * (x - 0.5 * COLUMNS), dy = wave * (y - 0.5 * ROWS);
        double ramp = fmin(fmax(1 + (radius - progress) / 0.3, 0), 1), kept = ramp * ramp * (3 - 2 * ramp);
        for (int i = 0; i < 4; i++)
            out[4 * at + i] = lrint(kept * interpolate(leaving, COLUMNS, ROWS, x + dx, y + dy, i) +
                                    (1 - kept) * interpolate(entering, COLUMNS, ROWS, x - dx, y - dy, i));
    }
}

static void prepare_selective_scan(struct job *job)
{
    enum { CHANNELS = 3072, TOKENS = 16 };
    float *out = results(job, ELEMENT_FLOAT, TOKENS * CHANNELS);
    floats(job, CHANNELS * STATES, -0.5f, 0.5f);
    float *states = changed_copy(job, 1, sizeof(float)), *in = floats(job, TOKENS * CHANNELS, -2, 2);
    float *steps = floats(job, TOKENS * CHANNELS, -5, 0), *rates = floats(job, CHANNELS * STATES, -16, -0.5f);
    float *projections = floats(job, 2 * STATES * TOKENS, -1, 1);
    int channels = integer(job, CHANNELS), tokens = integer(job, TOKENS);
    launch(job, CHANNELS, 0, 64, 0, 2e-6);
    ON_HOST(job) selective_scan(out, states, in, steps, rates, projections, channels, tokens);
}

/* A bit for each pixel within two of this one, set if it is darker. */
static uint census(struct job *job, int x, int y)
{
    uint signature = 0, centre = scene(job, x, y, 0);
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            if (i || j)
                signature = signature << 1 | (scene(job, x + i, y + j, 0) < centre);
    return signature;
}

static void prepare_semi_global_match(struct job *job)
{
    enum { COLUMNS = 80, ROWS = 48, DISPARITIES = 32, WORST_COST = 24 };
    ushort *costs = results(job, ELEMENT_U8, sizeof(ushort[COLUMNS * ROWS * DISPARITIES]));
    uint *left = job_add(job, ELEMENT_U32, COLUMNS * ROWS), *right = job_add(job, ELEMENT_U32, COLUMNS * ROWS);
    integer(job, COLUMNS);
    int step_penalty = integer(job, 3), jump_penalty = integer(job, 20);
    launch(job, DISPARITIES, ROWS, DISPARITIES, 1, 0);
    for (int at = 0; at < COLUMNS * ROWS; at++, costs += DISPARITIES) {
        int x = at % COLUMNS, y = at / COLUMNS, least = x ? INT32_MAX : 0;
        /* The ground is nearer towards the bottom of the picture. */
        left[at] = census(job, x + 2, y + 2);
        right[at] = census(job, x + 4 + y / 3, y + 2);
        for (int i = 0; x && i < DISPARITIES; i++)
            least = min(least, costs[i - DISPARITIES]);
        for (int own = 0; own < DISPARITIES; own++) {
            int best = least + (x ? jump_penalty : 0);
            for (int i = max(own - 1, 0); x && i <= min(own + 1, DISPARITIES - 1); i++)
                best = min(best, costs[i - DISPARITIES] + abs(i - own) * step_penalty);
            costs[own] = best - least + (x >= own ? __builtin_popcount(left[at] ^ right[at - own]) : WORST_COST);
        }
    }
}

static void prepare_suppress_boxes(struct job *job)
{
    enum { COUNT = 1000, BLOCK = 64, BLOCKS = (COUNT + BLOCK - 1) / BLOCK, OBJECTS = 30 };
    ulong *masks = results(job, ELEMENT_U64, COUNT * BLOCKS);
    float(*boxes)[4] = job_add(job, ELEMENT_FLOAT, 4 * COUNT);
    integer(job, COUNT);
    float threshold = real(job, 0.45f);
    launch(job, BLOCKS * BLOCK, BLOCKS, BLOCK, 1, 0);
    /* Boxes crowd around a few objects. Their sides lie on quarters of a pixel, so that areas are exact. */
    for (int id = 0; id < COUNT; id++) {
        uint object = random_word(job) % OBJECTS;
        for (int axis = 0; axis < 2; axis++) {
            uint start = object * (173 + 98 * axis) % 500, size = 30 + object * (37 + 22 * axis) % 120;
            boxes[id][axis] = (float)start + (float)(random_word(job) % 128) / 4;
            boxes[id][axis + 2] = boxes[id][axis] + (float)size + (float)(random_word(job) % 128) / 4;
        }
    }
    for (int id = 0; id < COUNT; id++)
        for (int later = id + 1; later < COUNT; later++) {
            const float *a = boxes[id], *b = boxes[later];
            float shared = 1, areas = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]);
            for (int axis = 0; axis < 2; axis++)
                shared *= fmax(fmin(a[axis + 2], b[axis + 2]) - fmax(a[axis], b[axis]), 0.0f);
            masks[id * BLOCKS + later / BLOCK] |= (ulong)(shared > threshold * (areas - shared)) << later % BLOCK;
        }
}

static void prepare_winograd_input(struct job *job)
{
    enum { SIDE = 28, CHANNELS = 96, TILE = 6, STEP = 4, ACROSS = SIDE / STEP, TILES = ACROSS * ACROSS };
    static const double basis[TILE][TILE] = {{4, 0, -5, 0, 1, 0},  {0, -4, -4, 1, 1, 0}, {0, 4, -4, -1, 1, 0},
                                             {0, -2, -1, 2, 1, 0}, {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1}};
    float *out = results(job, ELEMENT_FLOAT, TILE * TILE * CHANNELS * TILES);
    float *in = floats(job, CHANNELS * SIDE * SIDE, 0, 2);
    integer(job, SIDE);
    integer(job, SIDE);
    integer(job, CHANNELS);
    launch(job, round_up(TILES, 8), CHANNELS, 0, 0, 5e-7);
    for (int at = 0; at < TILE * TILE * CHANNELS * TILES; at++) {
        int tile = at % TILES, channel = at / TILES % CHANNELS, entry = at / (TILES * CHANNELS);
        int left = tile % ACROSS * STEP - 1, top = tile / ACROSS * STEP - 1;
        double sum = 0;
        for (int y = max(top, 0); y < min(top + TILE, SIDE); y++)
            for (int x = max(left, 0); x < min(left + TILE, SIDE); x++)
                sum +=
                    basis[entry / TILE][y - top] * basis[entry % TILE][x - left] * in[(channel * SIDE + y) * SIDE + x];
        out[at] = (float)sum;
    }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(count_triangles),
    {"element_stiffness", "cl_khr_fp64", prepare_element_stiffness},
    WORKLOAD(hodgkin_huxley),
    WORKLOAD(hog_cells),
    WORKLOAD(householder),
    WORKLOAD(intra_modes),
    WORKLOAD(invert_negative),
    WORKLOAD(jump_flood),
    WORKLOAD(kalman_tracks),
    WORKLOAD(merge_runs),
    WORKLOAD(parse_timestamps),
    WORKLOAD(poly1305),
    WORKLOAD(reed_solomon),
    WORKLOAD(remove_haze),
    WORKLOAD(remove_logo),
    WORKLOAD(ripple_transition),
    WORKLOAD(selective_scan),
    WORKLOAD(semi_global_match),
    WORKLOAD(suppress_boxes),
    WORKLOAD(winograd_input),
    {0},
};
