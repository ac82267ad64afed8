/* The calling thread starts alone, and wakes the helpers only when the work that is left is worth their waking. */
#include "cs/dispatch.h"

#include "base/host.h"
#include "base/options.h"
#include "base/util.h"

#include <pthread.h>
#include <sched.h>

enum { MAX_WORKERS = 256, INSTRUCTIONS_PER_SHARE = 20000 };

struct job {
    const struct eu_launch *launch;
    uint64_t groups, budget;
    uint64_t first, stride; /* the order: group `first + n * stride`, modulo their number */
    uint64_t share;         /* groups that a worker takes at once */
    _Atomic uint64_t taken, instructions, sends;
    atomic_bool abandoned;
};

static struct pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    unsigned cores, helpers;
    struct job *job;
    unsigned next_index, worker_limit; /* a helper may join while the first is below the second */
    unsigned working;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER, .left = PTHREAD_COND_INITIALIZER};

static struct eu_worker *workers[MAX_WORKERS];

static bool run_share(struct job *job, unsigned index)
{
    const struct eu_launch *launch = job->launch;
    uint64_t start = atomic_fetch_add(&job->taken, job->share), end = MIN(start + job->share, job->groups);
    if (start >= end || job->abandoned)
        return false;
    if (!workers[index])
        workers[index] = eu_worker_create(index);

    struct eu_counts counts = {0};
    bool finished = true;
    for (uint64_t n = start; n < end && finished; n++) {
        uint64_t rest = job->stride == 1 ? n : (job->first + (unsigned __int128)n * job->stride) % job->groups;
        uint32_t group[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            group[axis] = launch->group_start[axis] + rest % launch_extent(launch, axis);
            rest /= launch_extent(launch, axis);
        }
        finished = eu_run_group(workers[index], launch, group, &counts);
    }
    job->sends += counts.sends;
    if (atomic_fetch_add(&job->instructions, counts.instructions) + counts.instructions > job->budget || !finished)
        job->abandoned = true;
    return true;
}

static void help(void)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (pool.next_index >= pool.worker_limit)
            pthread_cond_wait(&pool.posted, &pool.lock);
        unsigned index = pool.next_index++;
        struct job *job = pool.job;
        pool.working++;
        pthread_mutex_unlock(&pool.lock);
        while (run_share(job, index))
            continue;
        pthread_mutex_lock(&pool.lock);
        pool.working--;
        pthread_cond_signal(&pool.left);
    }
}

static void forget_helpers(void)
{
    pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .posted = PTHREAD_COND_INITIALIZER,
                         .left = PTHREAD_COND_INITIALIZER,
                         .cores = pool.cores};
}

static void run_with_helpers(struct job *job)
{
    if (!pool.cores) {
        cpu_set_t cores;
        pool.cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), MAX_WORKERS) : 1;
        pthread_atfork(NULL, NULL, forget_helpers);
    }
    for (; pool.helpers < pool.cores - 1; pool.helpers++)
        host_start_thread("gensim-eu", help);

    unsigned limit = eu_worker_limit(job->launch);
    pthread_mutex_lock(&pool.lock);
    pool.job = job;
    pool.next_index = 1;
    pool.worker_limit = MIN(limit, pool.cores);
    pthread_cond_broadcast(&pool.posted);
    pthread_mutex_unlock(&pool.lock);

    while (run_share(job, 0))
        continue;

    pthread_mutex_lock(&pool.lock);
    pool.worker_limit = 0;
    while (pool.working)
        pthread_cond_wait(&pool.left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* Steps back by about 0.38 of the range, so that neighbours run far apart and in either order. */
static void shuffle(struct job *job)
{
    job->first = job->groups - 1;
    job->stride = job->groups + job->groups / 8 * 5 + 1;
    while (greatest_common_divisor(job->stride, job->groups) != 1)
        job->stride++;
}

bool dispatch_groups(const struct eu_launch *launch, uint64_t budget, struct eu_counts *counts)
{
    struct job job = {.launch = launch, .groups = launch_groups(launch), .budget = budget, .stride = 1, .share = 1};
    if (options.strict)
        shuffle(&job);

    run_share(&job, 0);
    job.share = INSTRUCTIONS_PER_SHARE / (job.instructions + 1) + 1;
    if (job.groups - 1 > job.share && !job.abandoned)
        run_with_helpers(&job);
    else
        run_share(&job, 0);

    counts->instructions += job.instructions;
    counts->sends += job.sends;
    return !job.abandoned;
}
