/* The pacer alone, against a model GPU that runs a wave in the time of its slowest group. */
#include "timeline/pace.h"
#include "support/test.h"

#include <stdlib.h>
#include <sys/param.h>

enum { WAVE_GROUPS = 24, MOST_QUEUED = 64, MOST_STRETCHES = 8 };

static const double ms = 1e6;

/* What docs/internals/long-work.md promises: Linux's limit, and the slowest wave that is safe under it. */
static const struct generation {
    const char *part;
    bool is_preemptible;
    double limit_ns, slowest_wave_ns;
} generations[] = {
    {"hsw", false, 2500 * ms, 75 * ms}, {"bdw", false, 10000 * ms, 150 * ms}, {"skl", true, 20000 * ms, 150 * ms}};

struct model {
    struct pacer pacer;
    struct model_batch {
        struct pace_log log;
        uint32_t load;
        double ns;
    } batches[MOST_QUEUED + 1]; /* the oldest first, and the open one last */
    unsigned queued, submissions;
    uint32_t load;
    double longest_queue_ns;
};

/* The range is cut into equal stretches, each with its own cost. */
struct job {
    struct pace_launch launch;
    double wave_ns[MOST_STRETCHES];
};

static struct model *new_model(const struct generation *generation)
{
    struct model *model = calloc(1, sizeof *model);
    struct gpu gpu = {.part = device_part_by_name(generation->part)};
    pacer_init(&model->pacer, &gpu, generation->is_preemptible, 0);
    return model;
}

static void retire_oldest(struct model *model)
{
    pace_log_learn(&model->batches[0].log, (uint64_t)model->batches[0].ns);
    model->load -= model->batches[0].load;
    memmove(model->batches, model->batches + 1, model->queued-- * sizeof *model->batches);
}

static void submit(struct model *model)
{
    if (!model->batches[model->queued].log.count)
        return;
    if (model->queued == MOST_QUEUED)
        retire_oldest(model);
    model->batches[++model->queued] = (struct model_batch){0};
    model->submissions++;
    double ns = 0;
    for (unsigned i = 0; i < model->queued; i++)
        ns += model->batches[i].ns;
    model->longest_queue_ns = MAX(model->longest_queue_ns, ns);
}

static double slice_ns(const struct job *job, uint64_t first, uint64_t groups)
{
    double ns = 0;
    for (uint64_t group = first; group < first + groups; group += WAVE_GROUPS) {
        uint64_t last = MIN(group + WAVE_GROUPS, first + groups) - 1;
        double slowest = 0;
        for (uint64_t member = group; member <= last; member++)
            slowest = MAX(slowest, job->wave_ns[member * MOST_STRETCHES / job->launch.groups]);
        ns += slowest;
    }
    return ns;
}

/* The host is taken to be infinitely quick, which is the worst case: no batch ends before it has to. */
static void run(struct model *model, const struct job *job)
{
    for (uint64_t left = job->launch.groups; left;) {
        uint32_t free_load = LOAD_OF_QUEUE - model->load;
        struct pace_slice slice = pacer_cut(&model->pacer, &job->launch, left, free_load);
        CHECK(slice.groups && slice.groups <= left);
        struct model_batch *open = &model->batches[model->queued];
        if (slice.load > free_load || open->load + slice.load > LOAD_OF_BATCH || open->log.count == PACE_MAX_SAMPLES)
            submit(model);
        if (slice.load > free_load) {
            retire_oldest(model);
            continue;
        }
        open = &model->batches[model->queued];
        open->ns += slice_ns(job, job->launch.groups - left, slice.groups);
        open->load += slice.load;
        model->load += slice.load;
        left -= slice.groups;
        pace_log_add(&open->log, &job->launch, slice.pace, slice.groups, !left);
    }
}

static void finish(struct model *model)
{
    submit(model);
    while (model->queued)
        retire_oldest(model);
}

static struct job even_job(uint64_t key, uint64_t waves, double wave_ns)
{
    struct job job = {
        .launch = {.key = key, .groups = waves * WAVE_GROUPS, .wave_groups = WAVE_GROUPS, .is_even = true}};
    for (unsigned i = 0; i < MOST_STRETCHES; i++)
        job.wave_ns[i] = wave_ns;
    return job;
}

/* From a microsecond up, with each order of magnitude as likely. */
static double random_wave_ns(double slowest)
{
    return MAX(slowest / (double)(UINT64_C(1) << test_random() % 18), 1000);
}

static struct job random_job(uint64_t key, double slowest_wave_ns)
{
    struct job job = even_job(key, 1, random_wave_ns(slowest_wave_ns));
    job.launch.groups = 1 + test_random() % (UINT64_C(4) << test_random() % 14);
    job.launch.is_even = test_random() % 2;
    job.launch.looping_wave_ns = test_random() % 2 ? (uint64_t)random_wave_ns(slowest_wave_ns) : 0; /* often wrong */
    for (unsigned i = 0; !job.launch.is_even && i < MOST_STRETCHES; i++)
        job.wave_ns[i] = random_wave_ns(slowest_wave_ns);
    return job;
}

/* A launch's data decides its cost, unless it is even and so has to keep one. */
static void change_data(struct job *job, double slowest_wave_ns)
{
    struct job other = random_job(job->launch.key, slowest_wave_ns);
    job->launch.data++;
    for (unsigned i = 0; i < MOST_STRETCHES; i++)
        job->wave_ns[i] = other.wave_ns[job->launch.is_even ? 0 : i];
}

TEST(random_jobs_stay_within_the_limit)
{
    enum { ROUNDS = 60, KERNELS = 5, LAUNCHES = 40 };
    for (unsigned round = 0; round < ROUNDS; round++) {
        const struct generation *generation = &generations[round % 3];
        struct model *model = new_model(generation);
        struct job jobs[KERNELS];
        for (unsigned i = 0; i < KERNELS; i++)
            jobs[i] = random_job(i + 1, generation->slowest_wave_ns);
        for (unsigned i = 0; i < LAUNCHES; i++) {
            struct job *job = &jobs[test_random() % KERNELS];
            if (test_random() % 3 == 0)
                change_data(job, generation->slowest_wave_ns);
            for (unsigned repeats = job->launch.groups < 100 ? 1 + test_random() % 200 : 1; repeats; repeats--)
                run(model, job);
            if (test_random() % 4 == 0)
                finish(model);
        }
        finish(model);
        if (model->longest_queue_ns >= generation->limit_ns)
            FAIL("round %u queued %.0f ms on %s", round, model->longest_queue_ns / ms, generation->part);
        free(model);
    }
}

TEST(groups_that_are_alike_may_take_300_ms)
{
    for (unsigned i = 0; i < 3; i++) {
        struct model *model = new_model(&generations[i]);
        struct job job = even_job(1, 1000, 300 * ms);
        run(model, &job);
        finish(model);
        CHECK(model->longest_queue_ns < generations[i].limit_ns);
    }
}

TEST(a_proven_launch_is_not_cut)
{
    struct model *model = new_model(&generations[2]);
    struct job job = even_job(1, 2000, 0.01 * ms);
    job.launch.is_even = false;
    run(model, &job);
    finish(model);
    CHECK(model->submissions > 1);
    model->submissions = 0;
    for (unsigned i = 0; i < 3; i++)
        run(model, &job);
    finish(model);
    CHECK_EQ(model->submissions, 1);
}

TEST(a_first_launch_with_short_loops_is_cut_less)
{
    unsigned submissions[2];
    for (unsigned is_bounded = 0; is_bounded < 2; is_bounded++) {
        struct model *model = new_model(&generations[0]);
        struct job job = even_job(1, 16, 0.01 * ms);
        job.launch.looping_wave_ns = is_bounded * 50000;
        run(model, &job);
        finish(model);
        submissions[is_bounded] = model->submissions;
    }
    CHECK(submissions[0] > 1);
    CHECK_EQ(submissions[1], 1);
}

TEST(a_pace_is_not_lent_to_another_kernel_or_to_other_data)
{
    struct model *model = new_model(&generations[0]);
    struct job quick = even_job(1, 500, 0.001 * ms), slow = even_job(2, 500, 50 * ms);
    run(model, &quick);
    finish(model);
    run(model, &slow);
    finish(model);
    slow.launch.key = quick.launch.key;
    slow.launch.data = 1;
    run(model, &slow);
    finish(model);
    CHECK(model->longest_queue_ns < generations[0].limit_ns);
}

/* Gen7 draws the desktop only when all that we have queued is done. */
TEST(gen7_queues_a_frame_of_proven_work)
{
    struct model *model = new_model(&generations[0]);
    struct job job = even_job(1, 5000, 0.1 * ms);
    run(model, &job);
    finish(model);
    model->longest_queue_ns = 0;
    for (unsigned i = 0; i < 10; i++)
        run(model, &job);
    finish(model);
    CHECK(model->longest_queue_ns <= 17 * ms);
}
