/* Time on the GPU, and how much of it i915 allows. All limits are multiplied by --hang-scale. */
#ifndef SIM_CS_CLOCK_H
#define SIM_CS_CLOCK_H

#include "cs/streamer.h"

/* Adds to cs_work_ns(). */
void clock_add_work(uint64_t ns);

/* Adds a walker's modelled time to the work, to the timestamp and to the statistics. */
void clock_add_modelled(uint64_t gpu_clocks);

uint64_t request_limit_ns(void);

/* How much longer the engine may run before it is reset. */
struct allowance {
    uint64_t walker_ns; /* for the whole walker; only --strict limits it */
    uint64_t group_ns;
};

struct allowance clock_allowance(const struct streamer *streamer);

#endif
