/* What one instruction asks of an EU under the cycle model. */
#ifndef SIM_TIMING_DEMAND_H
#define SIM_TIMING_DEMAND_H

#include <stdint.h>

/* An EU has two 4-lane pipes, and the second alone does extended maths and doubles. */
enum pipe { PIPE_EITHER, PIPE_SECOND, PIPE_SEND, PIPE_NONE };

/* Scoreboard entries: registers, then the four flags. */
struct entries {
    uint8_t first, count;
};

struct demand {
    uint8_t pipe;
    uint8_t clocks;  /* for which it holds the pipe and the thread */
    uint8_t latency; /* from its issue until its result can be read */
    uint8_t flag_latency;
    uint8_t read_count, write_count;
    struct entries reads[8], writes[3];
};

#endif
