/* What one instruction asks of an EU under the cycle model. */
#ifndef SIM_TIMING_DEMAND_H
#define SIM_TIMING_DEMAND_H

#include <stdint.h>

/* An EU has two 4-lane pipes, and the second alone does extended maths and doubles. */
enum pipe { PIPE_FIRST, PIPE_SECOND, PIPE_SEND, PIPE_EITHER, PIPE_NONE };

/* Consecutive entries of the scoreboard. */
struct entries {
    uint8_t first, count;
};

struct demand {
    uint8_t pipe;
    uint8_t clocks;                /* for which it holds the pipe */
    uint8_t thread_clocks;         /* until its thread may issue again */
    uint8_t latency, flag_latency; /* from the end of `clocks` until its results can be read */
    uint8_t read_count, write_count;
    struct entries reads[8], writes[3];
};

#endif
