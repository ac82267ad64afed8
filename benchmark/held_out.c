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

static int square(int value)
{
    return value * value;
}

static ulong rotate(ulong word, ulong count)
{
    return word << count % 64 | word >> -count % 64;
}

#define kernel static
#define global
#define get_global_id(dimension) host_ids[dimension]
#define clamp(x, low, high) min(max(x, low), high)

#include "held_out/ascon_encrypt.cl"
#include "held_out/random_walks.cl"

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

static float random_between(struct job *job, float low, float high)
{
    return low + (high - low) * random_fraction(job);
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
        data[i] = random_between(job, low, high);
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

static ulong *long_words(struct job *job, size_t count)
{
    ulong *data = job_add(job, ELEMENT_U64, count);
    for (size_t i = 0; i < 2 * count; i++)
        data[i / 2] = data[i / 2] << 32 | random_word(job);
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

/* An int4, passed by value. */
static void four_integers(struct job *job, int x, int y, int z, int w)
{
    memcpy(job_add(job, ELEMENT_U32, 4), (int[]){x, y, z, w}, sizeof(int[4]));
    job->arguments[job->argument_count - 1].kind = JOB_VALUE;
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

static void prepare_ascon_encrypt(struct job *job)
{
    enum { RECORDS = 2048, LENGTH = 7 };
    ulong *sealed = results(job, ELEMENT_U64, RECORDS * (LENGTH + 2)), *records = long_words(job, RECORDS * LENGTH);
    ulong *nonces = long_words(job, 2 * RECORDS), *key = long_words(job, 2);
    int length = integer(job, LENGTH);
    launch(job, RECORDS, 0, 64, 0, 0);
    ON_HOST(job) ascon_encrypt(sealed, records, nonces, key, length);
}

struct tree_node {
    float value;
    int left;
    ushort feature;
    uchar missing_goes_left;
};

/* Grows a tree from the node `at`, with new nodes from `count` on. Returns the new count. */
static int grow_tree(struct job *job, struct tree_node *nodes, int at, int count, int depth, int features)
{
    if (!depth || (depth < 4 && random_word(job) % 4 == 0)) {
        nodes[at] = (struct tree_node){.value = random_between(job, -0.4f, 0.4f), .left = -1};
        return count;
    }
    nodes[at] = (struct tree_node){.value = random_between(job, -1, 1), .left = count};
    nodes[at].feature = random_word(job) % features;
    nodes[at].missing_goes_left = random_word(job) % 2;
    int after_left = grow_tree(job, nodes, count, count + 2, depth - 1, features);
    return grow_tree(job, nodes, count + 1, after_left, depth - 1, features);
}

static void prepare_boosted_trees(struct job *job)
{
    enum { ROWS = 2000, FEATURES = 28, TREES = 20, DEPTH = 6 };
    float *probabilities = results(job, ELEMENT_FLOAT, ROWS), *table = floats(job, ROWS * FEATURES, -2, 2);
    struct tree_node *nodes = job_add(job, ELEMENT_U8, sizeof *nodes * TREES * (2 << DEPTH));
    int *roots = job_add(job, ELEMENT_U32, TREES);
    integer(job, TREES);
    integer(job, FEATURES);
    integer(job, ROWS);
    float base_score = real(job, -0.3f);
    launch(job, round_up(ROWS, 64), 0, 0, 0, 5e-7);
    for (int i = 0; i < ROWS * FEATURES; i++)
        if (random_word(job) % 16 == 0)
            table[i] = NAN;
    for (int tree = 0, count = 0; tree < TREES; tree++) {
        roots[tree] = count;
        count = grow_tree(job, nodes, count, count + 1, DEPTH, FEATURES);
    }
    for (int row = 0; row < ROWS; row++) {
        float score = base_score;
        for (int tree = 0; tree < TREES; tree++) {
            const struct tree_node *node = nodes + roots[tree];
            while (node->left >= 0) {
                float value = table[row * FEATURES + node->feature];
                node = nodes + node->left + (value >= node->value || (isnan(value) && !node->missing_goes_left));
            }
            score += node->value;
        }
        probabilities[row] = (float)((1 + tanh(score / 2.0)) / 2);
    }
}

static void prepare_broadcast_multiply(struct job *job)
{
    enum { FEATURES = 128, TOKENS = 50, HEADS = 12, BATCH = 2, GROUP = 64, SIZE = sizeof(float) };
    enum { COUNT = FEATURES * TOKENS * HEADS * BATCH };
    /* The first is a view with two axes swapped, and the second has a scale for each feature of each head. */
    float *out = results(job, ELEMENT_FLOAT, COUNT), *first = floats(job, COUNT, -3, 3);
    float *second = floats(job, FEATURES * HEADS, 0.5f, 1.5f);
    four_integers(job, FEATURES, TOKENS, HEADS, BATCH);
    four_integers(job, SIZE, SIZE * FEATURES * HEADS, SIZE * FEATURES, SIZE * FEATURES * HEADS * TOKENS);
    four_integers(job, FEATURES, 1, HEADS, 1);
    four_integers(job, SIZE, SIZE * FEATURES, SIZE * FEATURES, SIZE * FEATURES * HEADS);
    launch(job, COUNT / FEATURES * GROUP, 0, GROUP, 0, 0);
    for (int item = 0; item < BATCH; item++)
        for (int head = 0; head < HEADS; head++)
            for (int token = 0; token < TOKENS; token++)
                for (int i = 0; i < FEATURES; i++)
                    *out++ =
                        first[((item * TOKENS + token) * HEADS + head) * FEATURES + i] * second[head * FEATURES + i];
}

/* Of red, green and blue in a colour of BC1. */
static const int channel_bits[3] = {5, 6, 5}, channel_shifts[3] = {11, 5, 0};

/* Returns the two packed colours, the greater in the low half. */
static uint block_colours(int texels[3][16])
{
    int ends[2] = {0}, centres[3], lows[3] = {255, 255, 255}, highs[3] = {0};
    for (int channel = 0; channel < 3; channel++) {
        for (int i = 0; i < 16; i++) {
            lows[channel] = min(lows[channel], texels[channel][i]);
            highs[channel] = max(highs[channel], texels[channel][i]);
        }
        centres[channel] = (lows[channel] + highs[channel]) / 2;
    }
    for (int channel = 0; channel < 3; channel++) {
        int covariance = 0, inset = (highs[channel] - lows[channel]) / 16, dropped = 8 - channel_bits[channel];
        for (int i = 0; i < 16; i++)
            covariance += (texels[channel][i] - centres[channel]) * (texels[1][i] - centres[1]);
        ends[covariance < 0] |= (lows[channel] + inset) >> dropped << channel_shifts[channel];
        ends[covariance >= 0] |= (highs[channel] - inset) >> dropped << channel_shifts[channel];
    }
    return (uint)min(ends[0], ends[1]) << 16 | max(ends[0], ends[1]);
}

/* What a decoder makes of an index. */
static int decoded_channel(uint colours, int index, int channel)
{
    static const int thirds[4][2] = {{3, 0}, {0, 3}, {2, 1}, {1, 2}};
    int sum = 0, bits = channel_bits[channel];
    for (int end = 0; end < 2; end++) {
        int level = (colours >> (16 * end + channel_shifts[channel])) % (1 << bits);
        sum += thirds[index][end] * ((level << bits | level) >> (2 * bits - 8));
    }
    return sum / 3;
}

static void prepare_compress_texture(struct job *job)
{
    enum { COLUMNS = 384, ROWS = 224, ACROSS = COLUMNS / 4, BLOCKS = ACROSS * ROWS / 4 };
    uint(*blocks)[2] = results(job, ELEMENT_U32, 2 * BLOCKS);
    uchar *frame = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    launch(job, ACROSS, ROWS / 4, 0, 0, 0);
    for (int block = 0; block < BLOCKS; block++) {
        int texels[3][16], corner = 4 * (block / ACROSS * COLUMNS + block % ACROSS);
        for (int i = 0; i < 16; i++)
            for (int channel = 0; channel < 3; channel++)
                texels[channel][i] = frame[4 * (corner + i / 4 * COLUMNS + i % 4) + channel];
        blocks[block][0] = block_colours(texels);
        for (int i = 0; i < 16; i++) {
            int errors[4] = {0}, best = 0;
            for (int index = 0; index < 4; index++) {
                for (int channel = 0; channel < 3; channel++)
                    errors[index] += square(texels[channel][i] - decoded_channel(blocks[block][0], index, channel));
                best = errors[index] < errors[best] ? index : best;
            }
            blocks[block][1] |= (uint)best << 2 * i;
        }
    }
}

/* Bolton's formula, as kilograms of vapour in one of air. */
static double saturation(double celsius, double pressure)
{
    return 0.622 * 611.2 * exp(17.67 * celsius / (celsius + 243.5)) / pressure;
}

static void prepare_condense_clouds(struct job *job)
{
    enum { COLUMNS = 2000, LEVELS = 16, COUNT = COLUMNS * LEVELS, TOP = 60000, THICKNESS = 2500, WARMING = 2490 };
    float *temperatures = floats(job, COUNT, -2, 2), *vapours = floats(job, COUNT, 0.98f, 1.02f);
    float *clouds = floats(job, COUNT, 0, 2e-3f), *rainfall = results(job, ELEMENT_FLOAT, COLUMNS);
    float *pressures = job_add(job, ELEMENT_FLOAT, LEVELS + 1);
    integer(job, LEVELS);
    integer(job, COLUMNS);
    double interval = real(job, 60);
    launch(job, round_up(COLUMNS, 64), 0, 64, 0, 3e-6);
    for (int level = 0; level <= LEVELS; level++)
        pressures[level] = (float)(TOP + level * THICKNESS);
    /* The air is warmer lower down, and banks of cloud lie between drier stretches. */
    for (int at = 0; at < COUNT; at++) {
        int level = at / COLUMNS;
        double humidity = fmin(0.95 + 0.2 * sin(0.05 * (at % COLUMNS) + 0.3 * level), 1.02);
        temperatures[at] += 1.4f * (float)level;
        vapours[at] *= (float)(humidity * saturation(temperatures[at], pressures[level] + THICKNESS / 2.0));
        clouds[at] *= humidity > 0.97;
    }
    temperatures = changed_copy(job, 0, sizeof(float));
    vapours = changed_copy(job, 1, sizeof(float));
    clouds = changed_copy(job, 2, sizeof(float));
    for (int column = 0; column < COLUMNS; column++) {
        double fallen = 0;
        for (int at = column; at < COUNT; at += COLUMNS) {
            /* Bisection, between all the cloud evaporating and all the vapour condensing. */
            double condensed = -clouds[at], too_much = vapours[at],
                   pressure = pressures[at / COLUMNS] + THICKNESS / 2.0;
            for (int i = 0; i < 40; i++) {
                double guess = (condensed + too_much) / 2;
                if (vapours[at] - guess > saturation(temperatures[at] + WARMING * guess, pressure))
                    condensed = guess;
                else
                    too_much = guess;
            }
            double cloud = clouds[at] + condensed;
            double rate = 1e-3 * fdim(cloud, 5e-4) + 0.4 * cloud * pow(fallen / interval + 1e-6, 0.78);
            double rained = fmin(interval * rate, cloud);
            fallen += rained * THICKNESS / 9.81;
            temperatures[at] = (float)(temperatures[at] + WARMING * condensed);
            vapours[at] = (float)(vapours[at] - condensed);
            clouds[at] = (float)(cloud - rained);
        }
        rainfall[column] = (float)fallen;
    }
}

static void prepare_ctc_loss(struct job *job)
{
    enum { SEQUENCES = 64, FRAMES = 48, CLASSES = 29, MOST_LABELS = 24, GROUP = 64 };
    float *losses = results(job, ELEMENT_FLOAT, SEQUENCES), *logs = floats(job, SEQUENCES * FRAMES * CLASSES, -2, 2);
    int *labels = job_add(job, ELEMENT_U32, SEQUENCES * MOST_LABELS), *counts = job_add(job, ELEMENT_U32, SEQUENCES);
    integer(job, MOST_LABELS);
    integer(job, FRAMES);
    integer(job, CLASSES);
    launch(job, SEQUENCES * GROUP, 0, GROUP, 0, 1e-6);
    for (int id = 0; id < SEQUENCES; id++, labels += MOST_LABELS) {
        int count = counts[id] = MOST_LABELS - random_word(job) % 16;
        for (int i = 0; i < count; i++)
            labels[i] = 1 + random_word(job) % (CLASSES - 1);
        /* The chance of having spelt i labels, and of being on a blank or still on the last of them. */
        double on_blank[MOST_LABELS + 1] = {1}, on_label[MOST_LABELS + 1] = {0};
        for (int frame = 0; frame < FRAMES; frame++, logs += CLASSES) {
            /* The recogniser favours the blank and the label that is being spoken. */
            double total = 0;
            logs[0] += 3;
            logs[labels[frame * count / FRAMES]] += 4;
            for (int i = 0; i < CLASSES; i++)
                total += exp((double)logs[i]);
            for (int i = 0; i < CLASSES; i++)
                logs[i] -= (float)log(total);
            for (int i = count; i >= 0; i--) {
                on_blank[i] = (on_blank[i] + on_label[i]) * exp((double)logs[0]);
                if (i > 1 && labels[i - 1] != labels[i - 2])
                    on_label[i] += on_label[i - 1];
                if (i > 0)
                    on_label[i] = (on_label[i] + on_blank[i - 1]) * exp((double)logs[labels[i - 1]]);
            }
        }
        losses[id] = (float)-log(on_blank[count] + on_label[count]);
    }
}

/* The direction, of eight, along whose lines a block of 8 by 8 pixels varies least. */
static int block_direction(const uchar *block, int pitch)
{
    int best = 0, scores[8] = {0};
    for (int direction = 0; direction < 8; direction++) {
        int sums[15] = {0}, lengths[15] = {0};
        for (int y = 0; y < 8; y++)
            for (int x = 0; x < 8; x++) {
                int lines[8] = {y + x, y + x / 2, y, 3 + y - x / 2, 7 + y - x, 3 - y / 2 + x, x, y / 2 + x};
                sums[lines[direction]] += block[y * pitch + x] - 128;
                lengths[lines[direction]]++;
            }
        for (int line = 0; line < 15; line++)
            scores[direction] += 840 / max(lengths[line], 1) * square(sums[line]);
        best = scores[direction] > scores[best] ? direction : best;
    }
    return best;
}

static void prepare_dering_blocks(struct job *job)
{
    enum { COLUMNS = 192, ROWS = 112, BLOCK = 8 };
    static const int far_steps[8][2] = {{2, -2}, {2, -1}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {-1, 2}};
    uchar *out = results(job, ELEMENT_U8, COLUMNS * ROWS);
    uchar *in = paint_bytes(job, job_add(job, ELEMENT_U8, COLUMNS * ROWS), COLUMNS, ROWS, 1);
    integer(job, COLUMNS);
    integer(job, ROWS);
    int primary = integer(job, 6), secondary = integer(job, 2), damping = integer(job, 5);
    launch(job, COLUMNS, ROWS, BLOCK, BLOCK, 0);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int x = at % COLUMNS, y = at / COLUMNS, sum = 0, low = in[at], high = in[at];
        int direction = block_direction(in + at - y % BLOCK * COLUMNS - x % BLOCK, COLUMNS);
        for (int turn = -2; turn <= 2; turn += 2)
            for (int reach = -2; reach <= 2; reach++) {
                const int *step = far_steps[(direction + turn + 8) % 8];
                int other = in[pixel_at(COLUMNS, ROWS, x + step[0] * reach / 2, y + step[1] * reach / 2)];
                int strength = turn ? secondary : primary, weight = (3 - abs(reach)) * (turn ? 1 : 2);
                int limit = max(strength - (abs(other - in[at]) >> (damping - ilogb(strength))), 0);
                sum += weight * clamp(other - in[at], -limit, limit);
                low = min(low, other);
                high = max(high, other);
            }
        out[at] = clamp(in[at] + (int)lround(sum / 16.0), low, high);
    }
}

struct gaussian {
    double centre[3], exponent, coefficient;
};

static long double squared_distance(const double a[3], const double b[3])
{
    long double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += pow((long double)a[i] - b[i], 2);
    return sum;
}

static struct gaussian gaussian_product(const struct gaussian *a, const struct gaussian *b)
{
    struct gaussian product = {.exponent = a->exponent + b->exponent};
    for (int i = 0; i < 3; i++)
        product.centre[i] = (a->exponent * a->centre[i] + b->exponent * b->centre[i]) / product.exponent;
    long double overlap = exp(-a->exponent * b->exponent / product.exponent * squared_distance(a->centre, b->centre));
    product.coefficient = (double)(a->coefficient * b->coefficient * overlap);
    return product;
}

/* Coulomb's law for two Gaussian clouds of charge. */
static long double coulomb_energy(const struct gaussian *a, const struct gaussian *b)
{
    long double charges = pow(M_PIl * M_PIl / a->exponent / b->exponent, 1.5L) * a->coefficient * b->coefficient;
    long double width = sqrt(1.0L / a->exponent + 1.0L / b->exponent);
    long double distance = fmax(sqrt(squared_distance(a->centre, b->centre)), 1e-20L);
    return charges * erf(distance / width) / distance;
}

static void prepare_electron_repulsion(struct job *job)
{
    enum { ATOMS = 9, PAIRS = ATOMS * (ATOMS + 1) / 2, PRODUCTS = 4 };
    /* Hydrogen in the basis STO-2G. */
    static const double exponents[2] = {1.309756, 0.233136}, contractions[2] = {0.430128, 0.678914};
    double *integrals = results(job, ELEMENT_DOUBLE, PAIRS * (PAIRS + 1) / 2);
    struct gaussian(*products)[PRODUCTS] = job_add(job, ELEMENT_DOUBLE, PAIRS * sizeof *products / sizeof(double));
    integer(job, PRODUCTS);
    integer(job, PAIRS);
    launch(job, round_up(PAIRS, 8), round_up(PAIRS, 8), 0, 0, 5e-15);
    struct gaussian primitives[ATOMS][2];
    for (int atom = 0, pair = 0; atom < ATOMS; atom++) {
        double angle = 1.1 * atom + 0.2 * random_fraction(job); /* along a helix */
        for (int i = 0; i < 2; i++)
            primitives[atom][i] = (struct gaussian){{1.5 * cos(angle), 1.5 * sin(angle), 0.5 * atom},
                                                    exponents[i],
                                                    contractions[i] * pow(2 * exponents[i] / M_PI, 0.75)};
        for (int other = 0; other <= atom; other++, pair++)
            for (int i = 0; i < PRODUCTS; i++)
                products[pair][i] = gaussian_product(&primitives[atom][i / 2], &primitives[other][i % 2]);
    }
    for (int bra = 0; bra < PAIRS; bra++)
        for (int ket = 0; ket <= bra; ket++) {
            long double sum = 0;
            for (int i = 0; i < PRODUCTS * PRODUCTS; i++)
                sum += coulomb_energy(&products[bra][i / PRODUCTS], &products[ket][i % PRODUCTS]);
            *integrals++ = (double)sum;
        }
}

static void prepare_find_black_bars(struct job *job)
{
    enum { COLUMNS = 426, ROWS = 240, PITCH = 448, SIDE_BAR = 6, TOP_BAR = 31, BLACK = 64, GROUP = 64 };
    memcpy(job_add(job, ELEMENT_U32, 2), (int[]){COLUMNS, ROWS}, sizeof(int[2]));
    memcpy(job_expect(job, 0), (int[]){SIDE_BAR, TOP_BAR}, sizeof(int[2]));
    memcpy(results(job, ELEMENT_U32, 2), (int[]){COLUMNS - 1 - SIDE_BAR, ROWS - 1 - TOP_BAR}, sizeof(int[2]));
    uint *means = results(job, ELEMENT_U32, ROWS + COLUMNS);
    ushort *luma = job_add(job, ELEMENT_U8, sizeof(ushort[PITCH * ROWS]));
    integer(job, COLUMNS);
    integer(job, ROWS);
    integer(job, PITCH);
    integer(job, 96);
    launch(job, (ROWS + COLUMNS) * GROUP, 0, GROUP, 0, 0);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            bool is_bar = min(x, COLUMNS - 1 - x) < SIDE_BAR || min(y, ROWS - 1 - y) < TOP_BAR;
            uint level = BLACK + (is_bar ? random_word(job) % 4 : 3u * scene(job, x, y, 0));
            luma[y * PITCH + x] = level << 6;
            means[y] += level;
            means[ROWS + x] += level;
        }
    for (int line = 0; line < ROWS + COLUMNS; line++)
        means[line] /= line < ROWS ? COLUMNS : ROWS;
}

/* Multiplies polynomials modulo x^128 + x^7 + x^2 + x + 1. The highest bit of the first word is the constant term. */
static void multiply_polynomials(uint product[4], const uint factor[4])
{
    uchar terms[255] = {0};
    for (int i = 0; i < 128; i++)
        if (product[i / 32] << i % 32 >> 31)
            for (int j = 0; j < 128; j++)
                terms[i + j] ^= factor[j / 32] << j % 32 >> 31;
    for (int i = 254; i >= 128; i--)
        for (int j = 0; j < 4; j++)
            terms[i - 128 + (int[]){0, 1, 2, 7}[j]] ^= terms[i];
    for (int i = 0; i < 128; i++)
        product[i / 32] = product[i / 32] << 1 | terms[i];
}

static void prepare_ghash(struct job *job)
{
    enum { COUNT = 1000, LONGEST = 64 };
    uint *hash = results(job, ELEMENT_U32, 4 * COUNT), *key = words(job, 4 * COUNT, UINT32_MAX);
    uchar *ciphertext = bytes(job, COUNT * LONGEST, 256);
    int *starts = job_add(job, ELEMENT_U32, COUNT + 1);
    integer(job, COUNT);
    launch(job, round_up(COUNT, 64), 0, 0, 0, 0);
    for (int id = 0; id < COUNT; id++, hash += 4, key += 4) {
        int length = LONGEST - random_word(job) % (LONGEST * 3 / 4);
        starts[id + 1] = starts[id] + length;
        for (int i = 0; i < length; i++) {
            hash[i / 4 % 4] ^= (uint)ciphertext[starts[id] + i] << (24 - i % 4 * 8);
            if (i % 16 == 15 || i == length - 1)
                multiply_polynomials(hash, key);
        }
        hash[3] ^= 8 * length;
        multiply_polynomials(hash, key);
    }
}

static void prepare_hot_pixels(struct job *job)
{
    enum { COLUMNS = 450, ROWS = 300 };
    float *out = results(job, ELEMENT_FLOAT, COLUMNS * ROWS);
    uint *repairs = results(job, ELEMENT_U32, 1);
    float *raw = job_add(job, ELEMENT_FLOAT, COLUMNS * ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    float threshold = real(job, 0.05f), ratio = real(job, 0.4f);
    int least_darker = integer(job, 3);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 0);
    /* A long exposure of a dim scene, through a Bayer filter. */
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int x = at % COLUMNS, y = at / COLUMNS;
        out[at] = raw[at] = random_word(job) % 500 ? (float)square(scene(job, x, y, x % 2 + y % 2)) / 200000
                                                   : random_between(job, 0.3f, 1);
    }
    for (int y = 2; y < ROWS - 2; y++)
        for (int x = 2, at = y * COLUMNS + x; x < COLUMNS - 2; x++, at++) {
            float around[4] = {raw[at - 2 * COLUMNS], raw[at - 2], raw[at + 2], raw[at + 2 * COLUMNS]}, brightest = 0;
            int darker = 0;
            for (int i = 0; i < 4; i++) {
                bool is_darker = around[i] < ratio * raw[at];
                darker += is_darker;
                brightest = fmax(brightest, is_darker ? around[i] : 0);
            }
            if (raw[at] > threshold && darker >= least_darker) {
                out[at] = brightest;
                ++*repairs;
            }
        }
}

/* Gauss-Jordan elimination of a definite matrix. Each row ends with its right-hand side, which becomes the solution. */
static void solve(int order, double system[order][order + 1])
{
    for (int pivot = 0; pivot < order; pivot++) {
        for (int column = order; column >= pivot; column--)
            system[pivot][column] /= system[pivot][pivot];
        for (int row = 0; row < order; row++)
            for (int column = order; column >= pivot && row != pivot; column--)
                system[row][column] -= system[row][pivot] * system[pivot][column];
    }
}

static void prepare_levinson_durbin(struct job *job)
{
    enum { FRAMES = 3000, ORDER = 12, SAMPLES = 160 };
    float *predictors = results(job, ELEMENT_FLOAT, FRAMES * ORDER), *residuals = results(job, ELEMENT_FLOAT, FRAMES);
    float *lags = job_add(job, ELEMENT_FLOAT, FRAMES * (ORDER + 1));
    integer(job, ORDER);
    integer(job, FRAMES);
    launch(job, round_up(FRAMES, 64), 0, 0, 0, 2e-6);
    for (int frame = 0; frame < FRAMES; frame++, lags += ORDER + 1) {
        /* Noise through a resonance, as in whispered speech. */
        double sound[SAMPLES] = {0}, system[ORDER][ORDER + 1], feedback = 1.4 * cos(random_between(job, 0.8f, 2.2f));
        for (int i = 2; i < SAMPLES; i++) {
            sound[i] = random_between(job, -0.1f, 0.1f) + feedback * sound[i - 1] - 0.49 * sound[i - 2];
            for (int lag = 0; lag <= min(ORDER, i); lag++)
                lags[lag] += (float)(sound[i] * sound[i - lag]);
        }
        for (int row = 0; row < ORDER; row++)
            for (int column = 0; column <= ORDER; column++)
                system[row][column] = lags[column < ORDER ? abs(row - column) : row + 1];
        solve(ORDER, system);
        double residual = lags[0];
        for (int i = 0; i < ORDER; i++) {
            predictors[frame * ORDER + i] = (float)system[i][ORDER];
            residual -= system[i][ORDER] * lags[i + 1];
        }
        residuals[frame] = (float)residual;
    }
}

static void prepare_liquify(struct job *job)
{
    enum { COLUMNS = 300, ROWS = 200, DABS = 9 };
    enum { PUSH, SWELL, TWIRL, TOOLS };
    uchar *out = image_results(job, ELEMENT_U8, COLUMNS, ROWS);
    uchar *in = paint_bytes(job, job_add_image(job, ELEMENT_U8, COLUMNS, ROWS), COLUMNS, ROWS, 4);
    struct dab {
        _Alignas(8) float complex centre, drag;
        float radius, amount;
        int tool;
    } *dabs = job_add(job, ELEMENT_U8, DABS * sizeof *dabs);
    integer(job, DABS);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, one_level);
    for (int i = 0; i < DABS; i++) {
        dabs[i].centre = (i + 0.5) * COLUMNS / DABS + ROWS * random_between(job, 0.2f, 0.8f) * I;
        dabs[i].drag = 30 * cexp(2 * M_PI * random_fraction(job) * I);
        dabs[i].radius = random_between(job, 35, 70);
        dabs[i].amount = random_between(job, 0.2f, 0.6f);
        dabs[i].tool = i % TOOLS;
    }
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int column = at % COLUMNS, row = at / COLUMNS;
        double complex source = column + 0.5 + (row + 0.5) * I;
        for (int i = DABS - 1; i >= 0; i--) {
            double complex arm = source - dabs[i].centre;
            double depth = fdim(1, cabs(arm) / dabs[i].radius),
                   strength = dabs[i].amount * depth * depth * (3 - 2 * depth);
            double complex arms[TOOLS] = {[PUSH] = arm - strength * dabs[i].drag,
                                          [SWELL] = arm * (1 - strength),
                                          [TWIRL] = arm * cexp(strength * I)};
            source = dabs[i].centre + arms[dabs[i].tool];
        }
        for (int channel = 0; channel < 4; channel++)
            out[4 * at + channel] = lrint(interpolate(in, COLUMNS, ROWS, creal(source), cimag(source), channel));
    }
}

static void prepare_match_colour_chart(struct job *job)
{
    enum { COLUMNS = 210, ROWS = 140, PATCHES = 24 };
    float *out = image_results(job, ELEMENT_FLOAT, COLUMNS, ROWS);
    float *in = paint_floats(job, job_add_image(job, ELEMENT_FLOAT, COLUMNS, ROWS), COLUMNS, ROWS);
    integer(job, COLUMNS);
    integer(job, ROWS);
    float *affine = floats(job, 16, -0.08f, 0.08f), *patches = floats(job, 4 * PATCHES, 0.05f, 0.95f);
    float *weights = floats(job, 4 * PATCHES, -0.05f, 0.05f);
    integer(job, PATCHES);
    launch(job, round_up(COLUMNS, 16), round_up(ROWS, 16), 0, 0, 1.5e-6);
    for (int channel = 0; channel < 3; channel++)
        affine[5 * channel] += 1;
    for (int at = 0; at < COLUMNS * ROWS; at++, in += 4, out += 4) {
        double sums[3] = {affine[12], affine[13], affine[14]};
        for (int i = 0; i < 9; i++)
            sums[i % 3] += (double)affine[4 * (i / 3) + i % 3] * in[i / 3];
        for (int i = 0; i < 4 * PATCHES; i += 4) {
            double distance = hypot(hypot((double)in[0] - patches[i], (double)in[1] - patches[i + 1]),
                                    (double)in[2] - patches[i + 2]);
            for (int channel = 0; channel < 3 && distance > 0; channel++)
                sums[channel] += 2 * distance * distance * log(distance) * weights[i + channel];
        }
        memcpy(out, (float[]){(float)sums[0], (float)sums[1], (float)sums[2], in[3]}, sizeof(float[4]));
    }
}

static void prepare_matrix_exponential(struct job *job)
{
    enum { STATES = 12, CHAINS = 96, ROWS = STATES * CHAINS };
    float *transitions = results(job, ELEMENT_FLOAT, ROWS * STATES), *rates = floats(job, ROWS * STATES, 0, 0.2f);
    float *durations = floats(job, CHAINS, 0.05f, 2);
    launch(job, STATES, ROWS, STATES, STATES, 2e-6);
    for (int row = 0; row < ROWS; row++) {
        float leaving = rates[row * STATES + row % STATES] = 0;
        for (int column = 0; column < STATES; column++)
            leaving += rates[row * STATES + column];
        rates[row * STATES + row % STATES] = -leaving;
    }
    /* In doubles, Taylor's series needs no scaling. */
    for (int row = 0; row < ROWS; row++) {
        const float *matrix = rates + row / STATES * STATES * STATES;
        double term[STATES] = {0}, sum[STATES] = {0}, duration = durations[row / STATES];
        term[row % STATES] = 1;
        for (int power = 1; power < 40; power++) {
            double next[STATES] = {0};
            for (int i = 0; i < STATES; i++) {
                sum[i] += term[i];
                for (int j = 0; j < STATES; j++)
                    next[j] += term[i] * matrix[i * STATES + j] * duration / power;
            }
            memcpy(term, next, sizeof term);
        }
        for (int column = 0; column < STATES; column++)
            transitions[row * STATES + column] = (float)sum[column];
    }
}

static void prepare_random_walks(struct job *job)
{
    enum { COUNT = 2048, LENGTH = 5, REACH = 24 };
    int *walks = results(job, ELEMENT_U32, COUNT * LENGTH), *first_edges = job_add(job, ELEMENT_U32, COUNT + 1);
    int *neighbours = job_add(job, ELEMENT_U32, 2 * REACH * COUNT);
    uint *seeds = words(job, COUNT, UINT32_MAX);
    int length = integer(job, LENGTH), return_odds = integer(job, 64), outward_odds = integer(job, 192);
    launch(job, COUNT, 0, 0, 0, 0);
    /* Vertices form overlapping communities, and some are more sociable than others. */
    for (int a = 0, edge = 0; a < COUNT; first_edges[++a] = edge)
        for (int b = max(a - REACH, 0); b <= min(a + REACH, COUNT - 1); b++)
            if (a != b && (seeds[a] ^ seeds[b]) >> 24 < seeds[a] % 16 * (seeds[b] % 16))
                neighbours[edge++] = b;
    ON_HOST(job) random_walks(walks, first_edges, neighbours, seeds, length, return_odds, outward_odds);
}

static double gaussian_blur(const uchar *image, int width, int height, int at, double sigma)
{
    enum { RADIUS = 9 };
    double weights[RADIUS + 1], sum = 0, total = 0;
    for (int i = 0; i <= RADIUS; i++)
        weights[i] = exp(-i * i / (2 * sigma * sigma));
    for (int j = -RADIUS; j <= RADIUS; j++)
        for (int i = -RADIUS; i <= RADIUS; i++) {
            sum += weights[abs(i)] * weights[abs(j)] * image[pixel_at(width, height, at % width + i, at / width + j)];
            total += weights[abs(i)] * weights[abs(j)];
        }
    return sum / total / 255;
}

/* `centre` is the middle of a cube of 27 values. Leaves the keypoint alone if there is none. */
static void fit_keypoint(float keypoint[4], const double *centre, double edge_ratio)
{
    static const int strides[3] = {1, 3, 9};
    for (int i = -13; i <= 13; i++)
        if ((centre[i] - *centre) * *centre > 0)
            return;
    double system[3][4], slopes[3], contrast = *centre;
    for (int i = 0; i < 3; i++) {
        const double *ahead = centre + strides[i], *behind = centre - strides[i];
        slopes[i] = (*ahead - *behind) / 2;
        system[i][3] = -slopes[i];
        system[i][i] = *ahead + *behind - 2 * *centre;
        for (int j = 0; j < i; j++) {
            int step = strides[j];
            system[i][j] = system[j][i] = (ahead[step] - ahead[-step] - behind[step] + behind[-step]) / 4;
        }
    }
    /* The principal curvatures are the mean plus and minus the spread. */
    double mean = fabs(system[0][0] + system[1][1]) / 2,
           spread = hypot((system[0][0] - system[1][1]) / 2, system[0][1]);
    if (mean + spread >= edge_ratio * (mean - spread))
        return;
    solve(3, system);
    for (int i = 0; i < 3; i++) {
        if (fabs(system[i][3]) >= 0.6)
            return;
        contrast += slopes[i] * system[i][3] / 2;
    }
    memcpy(keypoint, (float[]){(float)system[0][3], (float)system[1][3], (float)system[2][3], (float)contrast},
           sizeof(float[4]));
}

static void prepare_scale_extrema(struct job *job)
{
    enum { COLUMNS = 320, ROWS = 200, COUNT = COLUMNS * ROWS, SHRINK = 3 };
    float *keypoints = results(job, ELEMENT_FLOAT, 4 * COUNT), *layers[3];
    for (int layer = 0; layer < 3; layer++)
        layers[layer] = job_add(job, ELEMENT_FLOAT, COUNT);
    integer(job, COLUMNS);
    integer(job, ROWS);
    double least_contrast = real(job, 0.01f), edge_ratio = real(job, 10);
    launch(job, round_up(COLUMNS, 32), round_up(ROWS, 8), 32, 8, 2e-5);
    uchar *grey = scratch(COUNT);
    for (int at = 0; at < COUNT; at++)
        grey[at] = scene(job, at % COLUMNS * SHRINK, at / COLUMNS * SHRINK, 0);
    for (int at = 0; at < COUNT; at++) {
        double blurs[4];
        for (int i = 0; i < 4; i++)
            blurs[i] = gaussian_blur(grey, COLUMNS, ROWS, at, 1.6 * exp2(i / 3.0));
        for (int layer = 0; layer < 3; layer++)
            layers[layer][at] = (float)(blurs[layer + 1] - blurs[layer]);
    }
    free(grey);
    for (int y = 1; y < ROWS - 1; y++)
        for (int x = 1; x < COLUMNS - 1; x++) {
            double cube[27];
            for (int i = 0; i < 27; i++)
                cube[i] = layers[i / 9][(y + i / 3 % 3 - 1) * COLUMNS + x + i % 3 - 1];
            if (fabs(cube[13]) >= least_contrast)
                fit_keypoint(keypoints + 4 * (y * COLUMNS + x), cube + 13, edge_ratio);
        }
}

static void prepare_sort_sparse_rows(struct job *job)
{
    enum { ROWS = 1000, SHORTEST = 4, LONGEST = 18 };
    int *columns = job_add(job, ELEMENT_U32, ROWS * LONGEST), *sorted_columns = job_expect(job, 0);
    float *values = floats(job, ROWS * LONGEST, -1, 1), *sorted_values = changed_copy(job, 1, sizeof(float));
    int *starts = job_add(job, ELEMENT_U32, ROWS + 1);
    integer(job, ROWS);
    launch(job, round_up(ROWS, 64), 0, 64, 0, 0);
    /* Each row is made in order, and shuffled into the input. */
    for (int row = 0; row < ROWS; row++) {
        starts[row + 1] = starts[row] + SHORTEST + random_word(job) % (LONGEST - SHORTEST + 1);
        for (int i = starts[row], column = row; i < starts[row + 1]; i++, column += 1 + random_word(job) % 40) {
            int other = starts[row] + random_word(job) % (i - starts[row] + 1);
            columns[i] = columns[other];
            values[i] = values[other];
            columns[other] = sorted_columns[i] = column;
            values[other] = sorted_values[i];
        }
    }
}

/* Returns how many bytes it wrote. */
static int put_utf8(uchar *out, uint code)
{
    static const uchar leads[4] = {0, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (int i = trailing; i > 0; i--, code /= 64)
        out[i] = 0x80 + code % 64;
    out[0] = leads[trailing] + code;
    return trailing + 1;
}

static void prepare_transcode_utf8(struct job *job)
{
    enum { DOCUMENTS = 80, MOST_CHARACTERS = 400, CAPACITY = 4 * DOCUMENTS * MOST_CHARACTERS, GROUP = 128 };
    /* Latin twice, Cyrillic and Hiragana. */
    static const uint alphabets[4] = {'a', 'a', 0x430, 0x3041}, emoji = 0x1f600;
    ushort *out = results(job, ELEMENT_U8, sizeof(ushort[CAPACITY]));
    int *lengths = results(job, ELEMENT_U32, DOCUMENTS);
    uchar *text = job_add(job, ELEMENT_U8, CAPACITY);
    int *starts = job_add(job, ELEMENT_U32, DOCUMENTS + 1);
    launch(job, DOCUMENTS * GROUP, 0, GROUP, 0, 0);
    for (int id = 0, size = 0; id < DOCUMENTS; starts[++id] = size) {
        uint alphabet = alphabets[random_word(job) % 4];
        ushort *units = out + starts[id];
        for (int left = MOST_CHARACTERS - random_word(job) % (MOST_CHARACTERS / 2); left > 0; left--) {
            uint kind = random_word(job) % 100, letter = (kind ? alphabet : emoji) + random_word(job) % 26;
            uint code = kind < 85 ? letter : ' ';
            size += put_utf8(text + size, code);
            if (code >= 0x10000)
                units[lengths[id]++] = 0xd800 + (code - 0x10000) / 1024;
            units[lengths[id]++] = code >= 0x10000 ? 0xdc00 + code % 1024 : code;
        }
    }
}

static void prepare_unwrap_phase(struct job *job)
{
    enum { COLUMNS = 256, ROWS = 192, RATIO = 8, PERIOD = 16 };
    float *columns = results(job, ELEMENT_FLOAT, COLUMNS * ROWS);
    uchar *stripes[3];
    for (int i = 0; i < 3; i++)
        stripes[i] = job_add_image(job, ELEMENT_U8, COLUMNS, ROWS);
    real(job, RATIO);
    real(job, PERIOD);
    real(job, 0.04f);
    launch(job, COLUMNS, ROWS, 0, 0, 4e-7);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        int x = at % COLUMNS, y = at / COLUMNS;
        /* A ball before a wall bends the stripes, and casts a shadow. */
        double bulge = sqrt(fdim(square(60), square(x - 120) + square(y - 96)));
        double column = 100 + 800.0 * x / COLUMNS + bulge;
        bool is_lit = bulge > 0 || square(x - 145) + square(y - 96) > square(60);
        double amplitude = is_lit * (25 + scene(job, x, y, 0) / 3.0);
        for (int i = 0; i < 3; i++)
            for (int shift = 0; shift < 4; shift++) {
                double phase = 2 * M_PI * column / (PERIOD * pow(RATIO, 2 - i)) + shift * M_PI / 2;
                stripes[i][4 * at + shift] = (uchar)(15 + amplitude * (1 + cos(phase)) + random_word(job) % 3);
            }
        /* The true column tells which stripe it is, and the noisy shots where in that stripe. */
        const uchar *shots = stripes[2] + 4 * at;
        double measured = PERIOD * atan2(shots[3] - shots[1], shots[0] - shots[2]) / (2 * M_PI);
        columns[at] = is_lit ? (float)(column + remainder(measured - column, PERIOD)) : -1;
    }
}

#define WORKLOAD(name)              \
    {                               \
#name, NULL, prepare_##name \
    }

const struct workload held_out_workloads[] = {
    WORKLOAD(ascon_encrypt),
    WORKLOAD(boosted_trees),
    WORKLOAD(broadcast_multiply),
    WORKLOAD(compress_texture),
    WORKLOAD(condense_clouds),
    WORKLOAD(ctc_loss),
    WORKLOAD(dering_blocks),
    {"electron_repulsion", "cl_khr_fp64", prepare_electron_repulsion},
    WORKLOAD(find_black_bars),
    WORKLOAD(ghash),
    WORKLOAD(hot_pixels),
    WORKLOAD(levinson_durbin),
    WORKLOAD(liquify),
    WORKLOAD(match_colour_chart),
    WORKLOAD(matrix_exponential),
    WORKLOAD(random_walks),
    WORKLOAD(scale_extrema),
    WORKLOAD(sort_sparse_rows),
    WORKLOAD(transcode_utf8),
    WORKLOAD(unwrap_phase),
    {0},
};
