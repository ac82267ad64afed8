/* Decides how much work the GPU may be given, so that Linux never takes it for hung and the desktop still draws.
 *
 * Work is weighed as a *load*, of which a batch should hold LOAD_OF_BATCH and the GPU's queue LOAD_OF_QUEUE. A *wave*
 * is as many work-groups as the GPU runs at once. What a launch weighs depends on what is known of it:
 *
 *     proven   the same launch has run to its end, so it weighs the time that it took
 *     seen     the same, but on other data or on another stretch of the range; the time is a guess, so a batch also
 *              holds only so many waves. The compiler's bound on its loops is such a guess too
 *     new      nothing is known, and a batch holds fewer waves still
 *
 * docs/internals/long-work.md states when that is safe. Everything here is under the timeline's lock. */
#ifndef TIMELINE_PACE_H
#define TIMELINE_PACE_H

#include "drm/gpu.h"

enum { LOAD_OF_BATCH = 1 << 16, LOAD_OF_QUEUE = 2 * LOAD_OF_BATCH };

/* A launch, as far as its running time goes. */
struct pace_launch {
    uint64_t key;  /* a hash of its code, its range, and the values that can change its loops */
    uint64_t data; /* a hash of the memory that can change them; 0 if none can */
    uint64_t groups, wave_groups;
    uint64_t looping_wave_ns; /* a generous guess for code whose loops have bounds; else 0 */
    uint32_t wave_ns;         /* a generous guess for code that cannot loop; else 0 */
    bool is_even;             /* its loops are the same all along the range */
};

/* What the launches of one key have shown. */
struct pace {
    uint64_t key;
    uint64_t last_use;
    double group_ns; /* in the slowest stretch of the range; 0 until it is measured */
    bool is_proven;
    uint64_t proven_data;

    /* The pass over the range that is being measured. */
    uint64_t pass_data, pass_groups;
    double pass_group_ns;

    uint32_t sample; /* where it last stood in a log */
};

enum { PACE_SETS = 128, PACE_WAYS = 4 };

struct pacer {
    double batch_ns;
    uint32_t new_waves, seen_waves; /* the most that a batch holds */
    uint64_t uses;
    struct pace paces[PACE_SETS][PACE_WAYS];
};

/* `pacer` is zeroed. */
void pacer_init(struct pacer *pacer, const struct gpu *gpu, bool is_preemptible, uint32_t debug_flags);

struct pace_slice {
    struct pace *pace;
    uint64_t groups;
    uint32_t load;
};

/* All that is left of the launch if that weighs at most `free_load`, and else at most a batch of it. */
struct pace_slice pacer_cut(struct pacer *pacer, const struct pace_launch *launch, uint64_t groups_left,
                            uint32_t free_load);

/* The least that the launch weighs if its loops may meet other data. */
double pacer_unproven_load(const struct pacer *pacer, const struct pace_launch *launch);

enum { PACE_MAX_SAMPLES = 128 };

/* What a batch runs. */
struct pace_log {
    uint32_t count;
    struct pace_sample {
        struct pace *pace;
        uint64_t key, data;
        uint64_t groups, pass_groups; /* in the batch, and in a whole pass */
        bool ends_pass;
    } samples[PACE_MAX_SAMPLES];
};

/* The log has room for a sample. */
void pace_log_add(struct pace_log *log, const struct pace_launch *launch, struct pace *pace, uint64_t groups,
                  bool ends_launch);

/* Learns from a batch that took `ns`. */
void pace_log_learn(const struct pace_log *log, uint64_t ns);

#endif
