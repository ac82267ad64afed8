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
#define clamp(x, low, high) min(max(x, low), high)
#define rotate(x, count) ((x) << (count) | (x) >> (32 - (count)))
#undef rsqrt /* C23 has one */
#define rsqrt(x) (1 / sqrt(x))

#include "held_out/acoustic.cl"
#include "held_out/back_project.cl"
#include "held_out/base64.cl"
#include "held_out/demosaic.cl"
#include "held_out/edit_distance.cl"
#include "held_out/fluid_density.cl"
#include "held_out/gas_flux.cl"
#include "held_out/max_pool.cl"
#include "held_out/optical_flow.cl"
#include "held_out/page_rank.cl"
#include "held_out/rotary.cl"
#include "held_out/sha1.cl"
#include "held_out/shortest_paths.cl"
#include "held_out/terrain.cl"

#define ON_HOST(job)                                                                          \
    for (host_ids[1] = 0; host_ids[1] < (job)->global_size[1] || !host_ids[1]; host_ids[1]++) \
        for (host_ids[0] = 0; host_ids[0] < (job)->global_size[0]; host_ids[0]++)

/* Knuth's MMIX generator. */
static uint random_word(struct job *job)
{
    job->random_state = job->random_state * 6364136223846793005u + 1442695040888963407u;
    return job->random_state >> 32;
}

/* These append an argument. Floats lie from 0 to 1, and integers below `limit`. */
static float *floats(struct job *job, size_t count)
{
    float *data = job_add(job, ELEMENT_FLOAT, count);
    for (size_t i = 0; i < count; i++)
        data[i] = (float)(random_word(job) >> 8) * 0x1p-24f;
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

/* A group of no columns leaves the choice to the driver. */
static void launch(struct job *job, size_t columns, size_t rows, size_t group_columns, size_t group_rows,
                   double tolerance)
{
    memcpy(job->global_size, (size_t[]){columns, rows}, 2 * sizeof(size_t));
    memcpy(job->local_size, (size_t[]){group_columns, group_rows}, 2 * sizeof(size_t));
    job->tolerance = tolerance;
}

enum { WIDTH = 512, HEIGHT = 256, PIXELS = WIDTH * HEIGHT, ITEMS = 1 << 14, SIDE = 128 };

static void prepare_acoustic(struct job *job)
{
    enum { CUBE = 64, DEPTH = 20, CELLS = CUBE * CUBE * DEPTH };
    float *next = results(job, ELEMENT_FLOAT, CELLS), *now = floats(job, CELLS), *speed = floats(job, CELLS);
    int nx = integer(job, CUBE), ny = integer(job, CUBE), nz = integer(job, DEPTH);
    launch(job, CUBE, CUBE, 32, 4, 1e-5);
    ON_HOST(job) acoustic(next, now, speed, nx, ny, nz);
}

static void prepare_back_project(struct job *job)
{
    enum { BINS = 160, ANGLES = 45 };
    float *slice = results(job, ELEMENT_FLOAT, SIDE * SIDE), *sinogram = floats(job, ANGLES * BINS);
    float *directions = floats(job, 2 * ANGLES);
    int side = integer(job, SIDE), bins = integer(job, BINS), angles = integer(job, ANGLES);
    launch(job, SIDE, SIDE, 16, 16, 1e-4);
    job->outliers = 1e-3; /* at the detector's ends */
    for (int i = 0; i < ANGLES; i++) {
        directions[2 * i] = (float)cos(i * M_PI / ANGLES);
        directions[2 * i + 1] = (float)sin(i * M_PI / ANGLES);
    }
    ON_HOST(job) back_project(slice, sinogram, directions, side, bins, angles);
}

static void prepare_base64(struct job *job)
{
    uchar *text = results(job, ELEMENT_U8, 16 * ITEMS), *data = bytes(job, 12 * ITEMS, 256);
    launch(job, ITEMS, 0, 0, 0, 0);
    ON_HOST(job) base64(text, data);
}

static void prepare_binomial(struct job *job)
{
    enum { OPTIONS = 128, LEAVES = 64 };
    float *prices = results(job, ELEMENT_FLOAT, OPTIONS), *spots = floats(job, OPTIONS);
    double rise = real(job, 1.03f), chance = real(job, 0.49f), values[LEAVES];
    launch(job, OPTIONS * LEAVES, 0, LEAVES, 0, 1e-4);
    for (int option = 0; option < OPTIONS; option++) {
        for (int level = LEAVES - 1; level >= 0; level--)
            for (int leaf = 0; leaf <= level; leaf++) {
                double held = level == LEAVES - 1 ? 0 : (1 - chance) * values[leaf] + chance * values[leaf + 1];
                values[leaf] = fmax(held * 0.999, 1 - (0.5 + spots[option]) * pow(rise, 2 * leaf - level));
            }
        prices[option] = (float)values[0];
    }
}

static void prepare_class_counts(struct job *job)
{
    enum { CLASSES = 10, SAMPLES = 2 * ITEMS };
    uint *table = results(job, ELEMENT_U32, CLASSES * CLASSES);
    float *scores = floats(job, SAMPLES * CLASSES);
    uchar *labels = bytes(job, SAMPLES, CLASSES);
    integer(job, SAMPLES);
    launch(job, ITEMS / 2, 0, 256, 0, 0);
    for (int sample = 0; sample < SAMPLES; sample++, scores += CLASSES) {
        int best = 0;
        for (int i = 1; i < CLASSES; i++)
            best = scores[i] > scores[best] ? i : best;
        table[labels[sample] * CLASSES + best]++;
    }
}

static void prepare_colour_cube(struct job *job)
{
    enum { CUBE = 17, COLOURS = 2 * ITEMS };
    float *out = results(job, ELEMENT_FLOAT, 4 * COLOURS);
    uchar *in = bytes(job, 4 * COLOURS, 256);
    float *cube = floats(job, 4 * CUBE * CUBE * CUBE);
    integer(job, CUBE);
    launch(job, COLOURS, 0, 0, 0, 1e-5);
    for (int i = 0; i < 4 * COLOURS; i++)
        for (int corner = 0; corner < 8; corner++) {
            float weight = 1;
            int cell = 0;
            for (int axis = 2; axis >= 0; axis--) {
                int level = in[(i & ~3) + axis], is_high = corner >> axis & 1;
                cell = cell * CUBE + level / 16 + is_high;
                weight *= (float)(is_high ? level % 16 : 16 - level % 16) / 16;
            }
            out[i] += weight * cube[4 * cell + i % 4];
        }
}

static void prepare_demosaic(struct job *job)
{
    uint *out = results(job, ELEMENT_U32, PIXELS);
    uchar *raw = bytes(job, PIXELS, 256);
    int width = integer(job, WIDTH), height = integer(job, HEIGHT);
    launch(job, WIDTH, HEIGHT, 0, 0, 0);
    ON_HOST(job) demosaic(out, raw, width, height);
}

static void prepare_edit_distance(struct job *job)
{
    enum { WORDS = ITEMS / 2, LETTERS = 12, QUERY_LETTERS = 14 };
    int *distances = results(job, ELEMENT_U32, WORDS);
    uchar *list = bytes(job, WORDS * LETTERS, 6), *query = bytes(job, QUERY_LETTERS, 6);
    int word_length = integer(job, LETTERS), query_length = integer(job, QUERY_LETTERS);
    launch(job, WORDS, 0, 128, 0, 0);
    ON_HOST(job) edit_distance(distances, list, query, word_length, query_length);
}

static void prepare_fluid_density(struct job *job)
{
    enum { CELLS_A_ROW = 48, CELLS = CELLS_A_ROW * CELLS_A_ROW, PARTICLES = ITEMS / 2 };
    float *densities = results(job, ELEMENT_FLOAT, PARTICLES), *places = floats(job, 2 * PARTICLES);
    uint *starts = job_add(job, ELEMENT_U32, CELLS + 1);
    integer(job, CELLS_A_ROW);
    launch(job, PARTICLES, 0, 64, 0, 1e-4);
    for (int i = 0; i < PARTICLES; i++)
        starts[1 + random_word(job) % CELLS]++;
    for (int cell = 0; cell < CELLS; cell++) {
        int row = cell / CELLS_A_ROW;
        starts[cell + 1] += starts[cell];
        for (uint i = starts[cell]; i < starts[cell + 1]; i++) {
            places[2 * i] += (float)(cell % CELLS_A_ROW);
            places[2 * i + 1] += (float)row;
        }
    }
    ON_HOST(job) fluid_density(densities, places, starts, CELLS_A_ROW);
}

static void prepare_gas_flux(struct job *job)
{
    double *fluxes = results(job, ELEMENT_DOUBLE, 3 * ITEMS), *cells = job_add(job, ELEMENT_DOUBLE, 3 * ITEMS);
    double ratio = 1.4;
    integer(job, ITEMS);
    job_add_value(job, ELEMENT_DOUBLE, &ratio);
    launch(job, ITEMS, 0, 128, 0, 1e-12);
    for (int i = 0; i < 3 * ITEMS; i++)
        cells[i] = 0.5 + random_word(job) * 0x1p-32;
    ON_HOST(job) gas_flux(fluxes, cells, ITEMS, ratio);
}

static double cubic_weight(double distance)
{
    double t = fabs(distance);
    return t < 1 ? 1.5 * t * t * t - 2.5 * t * t + 1 : -0.5 * t * t * t + 2.5 * t * t - 4 * t + 2;
}

static void prepare_lens(struct job *job)
{
    job_add_image(job, ELEMENT_FLOAT, 2 * SIDE, SIDE);
    float *out = job_expect(job, 0);
    uchar *in = job_add_image(job, ELEMENT_U8, 2 * SIDE, SIDE);
    double bend = real(job, -4e-6f);
    launch(job, 2 * SIDE, SIDE, 16, 8, 1e-3);
    for (int i = 0; i < 8 * SIDE * SIDE; i++)
        in[i] = random_word(job);
    for (int at = 0; at < 8 * SIDE * SIDE; at++) {
        int dx = at / 4 % (2 * SIDE) - SIDE, dy = at / 4 / (2 * SIDE) - SIDE / 2;
        double scale = 1 + bend * (dx * dx + dy * dy), x = SIDE + dx * scale, y = SIDE / 2.0 + dy * scale;
        for (int j = (int)floor(y) - 1; j <= (int)floor(y) + 2; j++)
            for (int i = (int)floor(x) - 1; i <= (int)floor(x) + 2; i++)
                out[at] += (float)(in[4 * (clamp(j, 0, SIDE - 1) * 2 * SIDE + clamp(i, 0, 2 * SIDE - 1)) + at % 4] /
                                   255.0 * cubic_weight(i - x) * cubic_weight(j - y));
    }
}

static void prepare_match_features(struct job *job)
{
    enum { QUERIES = ITEMS / 4, KNOWN = 100, WORDS = 8 };
    int *matches = results(job, ELEMENT_U32, QUERIES);
    uint *queries = words(job, QUERIES * WORDS, UINT32_MAX), *known = words(job, KNOWN * WORDS, UINT32_MAX);
    integer(job, KNOWN);
    launch(job, QUERIES, 0, 0, 0, 0);
    for (int query = 0; query < QUERIES; query++) {
        int distances[KNOWN] = {0}, best = 0;
        for (int i = 0; i < KNOWN * WORDS; i++)
            distances[i / WORDS] += __builtin_popcount(queries[query * WORDS + i % WORDS] ^ known[i]);
        for (int i = 1; i < KNOWN; i++)
            best = distances[i] < distances[best] ? i : best;
        matches[query] = best;
        for (int i = 0; i < KNOWN; i++)
            if (i != best && distances[i] <= distances[best] + 2)
                matches[query] = -1;
    }
}

static void prepare_max_pool(struct job *job)
{
    enum { PLANES = 48, PLANE = 56, POOLED = 28, OUTPUTS = PLANES * POOLED * POOLED };
    float *out = results(job, ELEMENT_FLOAT, OUTPUTS);
    int *places = results(job, ELEMENT_U32, OUTPUTS);
    float *in = floats(job, PLANES * PLANE * PLANE);
    int side = integer(job, PLANE), pooled_side = integer(job, POOLED), window = integer(job, 3);
    int stride = integer(job, 2);
    launch(job, OUTPUTS, 0, 256, 0, 0);
    ON_HOST(job) max_pool(out, places, in, side, pooled_side, window, stride);
}

static void prepare_optical_flow(struct job *job)
{
    float *flow = results(job, ELEMENT_FLOAT, 4 * ITEMS), *before = floats(job, 2 * ITEMS);
    float *after = floats(job, 2 * ITEMS);
    int width = integer(job, 2 * SIDE), height = integer(job, SIDE);
    launch(job, width, height, 16, 16, 1e-4);
    ON_HOST(job) optical_flow(flow, before, after, width, height);
}

static void prepare_page_rank(struct job *job)
{
    enum { PAGES = ITEMS, MOST_LINKS = 12 };
    float *next = results(job, ELEMENT_FLOAT, PAGES), *ranks = floats(job, PAGES);
    uint *starts = words(job, PAGES + 1, MOST_LINKS), *sources = words(job, PAGES * MOST_LINKS, PAGES);
    uint *degrees = words(job, PAGES, MOST_LINKS);
    integer(job, PAGES);
    float damping = real(job, 0.85f);
    launch(job, PAGES, 0, 128, 0, 1e-5);
    for (int i = 0; i < PAGES; i++)
        starts[i + 1] += starts[i];
    ON_HOST(job) page_rank(next, ranks, starts, sources, degrees, PAGES, damping);
}

static void prepare_rotary(struct job *job)
{
    enum { FEATURES = 512, TOKENS = 96 };
    float *out = results(job, ELEMENT_FLOAT, TOKENS * FEATURES), *in = floats(job, TOKENS * FEATURES);
    int features = integer(job, FEATURES), head_size = integer(job, 64);
    float base = real(job, 10000);
    launch(job, FEATURES / 2, TOKENS, 0, 0, 1e-3);
    ON_HOST(job) rotary(out, in, features, head_size, base);
}

static void prepare_sha1(struct job *job)
{
    uint *digests = results(job, ELEMENT_U32, 5 * ITEMS), *blocks = words(job, 16 * ITEMS, UINT32_MAX);
    launch(job, ITEMS, 0, 64, 0, 0);
    ON_HOST(job) sha1(digests, blocks);
}

static void prepare_shortest_paths(struct job *job)
{
    uint *shorter = results(job, ELEMENT_U32, SIDE * SIDE), *by_way_of = results(job, ELEMENT_U32, SIDE * SIDE);
    uint *distances = words(job, SIDE * SIDE, 1000);
    integer(job, SIDE);
    launch(job, SIDE, SIDE, 16, 16, 0);
    ON_HOST(job) shortest_paths(shorter, by_way_of, distances, SIDE);
}

static void prepare_template_match(struct job *job)
{
    enum { PATCH = 7, COLUMNS = 2 * SIDE };
    float *scores = results(job, ELEMENT_FLOAT, COLUMNS * SIDE);
    uchar *picture = bytes(job, COLUMNS * SIDE, 256);
    float *patch = floats(job, PATCH * PATCH);
    integer(job, COLUMNS);
    integer(job, SIDE);
    launch(job, COLUMNS, SIDE, 16, 16, 1e-5);
    for (int at = 0; at < COLUMNS * SIDE; at++)
        for (int i = 0; i < PATCH * PATCH; i++) {
            int x = min(at % COLUMNS + i % PATCH, COLUMNS - 1), y = min(at / COLUMNS + i / PATCH, SIDE - 1);
            scores[at] += (float)pow(picture[y * COLUMNS + x] / 255.0 - patch[i], 2);
        }
}

static void prepare_terrain(struct job *job)
{
    float *heights = results(job, ELEMENT_FLOAT, 2 * ITEMS);
    uchar *table = bytes(job, 256, 256);
    int width = integer(job, 2 * SIDE), octaves = integer(job, 5);
    launch(job, width, SIDE, 0, 0, 1e-5);
    ON_HOST(job) terrain(heights, table, width, octaves);
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(acoustic),
    WORKLOAD(back_project),
    WORKLOAD(base64),
    WORKLOAD(binomial),
    WORKLOAD(class_counts),
    WORKLOAD(colour_cube),
    WORKLOAD(demosaic),
    WORKLOAD(edit_distance),
    WORKLOAD(fluid_density),
    {"gas_flux", "cl_khr_fp64", prepare_gas_flux},
    WORKLOAD(lens),
    WORKLOAD(match_features),
    WORKLOAD(max_pool),
    WORKLOAD(optical_flow),
    WORKLOAD(page_rank),
    WORKLOAD(rotary),
    WORKLOAD(sha1),
    WORKLOAD(shortest_paths),
    WORKLOAD(template_match),
    WORKLOAD(terrain),
    {0},
};
