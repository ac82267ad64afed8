#include "timeline/pace.h"

#include "common/debug.h"

#include <math.h>
#include <sys/param.h>

/* A batch's last wave leaves units idle, so however slow the waves are, a launch is not cut finer than this. */
enum { FEWEST_WAVES = 2 };

struct policy {
    unsigned batch_ms, new_waves, seen_waves;
};

/* Gen7 runs all clients' batches in their order of arrival, and is reset when one waits for 2.5 s. Gen9 and Gen11 are
 * reset after 640 ms in a walker that cannot be preempted. */
static const struct policy in_order = {8, 4, 16};
/* Gen8 lets other clients in between batches, and is reset after 10 s in one. */
static const struct policy between_batches = {16, 16, 32};
/* Linux cancels a batch 20 s after it was queued, or 500 ms after the machine begins to suspend. */
static const struct policy between_groups = {100, 32, 64};

void pacer_init(struct pacer *pacer, const struct gpu *gpu, bool is_preemptible, uint32_t debug_flags)
{
    const struct policy *policy = &in_order;
    if (is_preemptible)
        policy = &between_groups;
    else if (gpu->part->generation == DEVICE_GEN8)
        policy = &between_batches;
    pacer->batch_ns = policy->batch_ms * (debug_flags & DEBUG_SLICES ? 1e3 : 1e6);
    pacer->new_waves = policy->new_waves;
    pacer->seen_waves = policy->seen_waves;
}

/* A key that is not there replaces the one of its set that was used longest ago. */
static struct pace *find(struct pacer *pacer, uint64_t key)
{
    struct pace *set = pacer->paces[key % PACE_SETS], *pace = set;
    for (unsigned way = 1; way < PACE_WAYS && pace->key != key; way++)
        if (set[way].key == key || set[way].last_use < pace->last_use)
            pace = &set[way];
    if (pace->key != key)
        *pace = (struct pace){.key = key};
    pace->last_use = ++pacer->uses;
    return pace;
}

/* What is believed of a launch. */
struct belief {
    double group_ns;   /* or 0 */
    double most_waves; /* in a batch */
};

static struct belief believe(const struct pacer *pacer, const struct pace *pace, const struct pace_launch *launch)
{
    if (pace->is_proven && pace->proven_data == launch->data)
        return (struct belief){pace->group_ns, INFINITY};
    if (pace->group_ns)
        return (struct belief){pace->group_ns, pacer->seen_waves};
    double wave_groups = (double)MIN(launch->wave_groups, launch->groups);
    if (launch->wave_ns)
        return (struct belief){launch->wave_ns / wave_groups, INFINITY};
    /* A bound may be far too high, so one that allows no more than ignorance does is not used. */
    if (launch->looping_wave_ns && (double)launch->looping_wave_ns * pacer->new_waves < pacer->batch_ns)
        return (struct belief){(double)launch->looping_wave_ns / wave_groups, pacer->seen_waves};
    return (struct belief){0, pacer->new_waves};
}

/* Even one group may take as long as a wave. */
static double weigh(const struct pacer *pacer, struct belief belief, double wave_groups, double groups)
{
    double waves = groups / wave_groups;
    double by_time = MIN(groups * belief.group_ns / pacer->batch_ns, MAX(waves / FEWEST_WAVES, 1));
    return MAX(by_time, ceil(waves) / belief.most_waves) * LOAD_OF_BATCH;
}

struct pace_slice pacer_cut(struct pacer *pacer, const struct pace_launch *launch, uint64_t groups_left,
                            uint32_t free_load)
{
    struct pace *pace = find(pacer, launch->key);
    struct belief belief = believe(pacer, pace, launch);
    double wave_groups = (double)launch->wave_groups, load = weigh(pacer, belief, wave_groups, (double)groups_left);
    if (load <= MAX(free_load, LOAD_OF_BATCH))
        return (struct pace_slice){pace, groups_left, MAX((uint32_t)load, 1)};

    double waves = belief.most_waves;
    if (belief.group_ns)
        waves = MIN(waves, MAX(floor(pacer->batch_ns / belief.group_ns / wave_groups), FEWEST_WAVES));
    return (struct pace_slice){pace, MIN((uint64_t)(waves * wave_groups), groups_left), LOAD_OF_BATCH};
}

double pacer_unproven_load(const struct pacer *pacer, const struct pace_launch *launch)
{
    if (!launch->data)
        return 0;
    return weigh(pacer, (struct belief){0, pacer->seen_waves}, (double)launch->wave_groups, (double)launch->groups);
}

void pace_log_add(struct pace_log *log, const struct pace_launch *launch, struct pace *pace, uint64_t groups,
                  bool ends_launch)
{
    struct pace_sample *sample = &log->samples[pace->sample];
    if (pace->sample >= log->count || sample->key != launch->key || sample->data != launch->data) {
        pace->sample = log->count++;
        sample = &log->samples[pace->sample];
        /* Where all groups are alike, a wave stands for the range. */
        uint64_t pass_groups = launch->is_even ? MIN(launch->groups, launch->wave_groups) : launch->groups;
        *sample = (struct pace_sample){pace, launch->key, launch->data, .pass_groups = pass_groups};
    }
    sample->groups += groups;
    sample->ends_pass |= ends_launch || launch->is_even;
}

/* A slower stretch counts at once. A faster pace is believed only when the whole range has shown it. */
static void learn(struct pace *pace, const struct pace_sample *sample, double group_ns)
{
    if (pace->pass_data != sample->data) {
        pace->pass_data = sample->data;
        pace->pass_groups = 0;
        pace->pass_group_ns = 0;
    }
    pace->group_ns = MAX(pace->group_ns, group_ns);
    pace->pass_group_ns = MAX(pace->pass_group_ns, group_ns);
    pace->pass_groups += sample->groups;
    if (!sample->ends_pass || pace->pass_groups < sample->pass_groups)
        return;
    pace->group_ns = pace->pass_group_ns;
    pace->is_proven = true;
    pace->proven_data = sample->data;
    pace->pass_groups = 0;
    pace->pass_group_ns = 0;
}

/* Timing each launch would keep launches from overlapping, so only the batch is timed, and any one of its launches may
 * have taken all of that. A proven pace that is lower stands, unless the batch took longer than such paces explain. */
void pace_log_learn(const struct pace_log *log, uint64_t ns)
{
    double measured = (double)MAX(ns, 1), expected = 0;
    for (const struct pace_sample *sample = log->samples; sample < log->samples + log->count; sample++)
        if (sample->pace->key == sample->key)
            expected += sample->pace->group_ns * (double)sample->groups;

    for (const struct pace_sample *sample = log->samples; sample < log->samples + log->count; sample++) {
        struct pace *pace = sample->pace;
        if (pace->key != sample->key)
            continue;
        double group_ns = measured / (double)sample->groups;
        if (pace->is_proven && pace->proven_data == sample->data)
            group_ns = MIN(group_ns, pace->group_ns * MAX(measured / expected, 1));
        learn(pace, sample, group_ns);
    }
}
