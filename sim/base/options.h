/* The options of a run. They are fixed before the first batch, so any thread may read them. */
#ifndef SIM_BASE_OPTIONS_H
#define SIM_BASE_OPTIONS_H

#include "base/part.h"

enum fault_kind { FAULT_NONE, FAULT_HANG, FAULT_ENOMEM, FAULT_EINTR, FAULT_WEDGED };

struct options {
    struct part part;
    bool strict;
    bool timed;
    bool no_exec;
    bool foreign_node;
    double latency_scale;
    double hang_scale; /* multiplies the kernel's time limits */
    enum fault_kind fault;
    unsigned long fault_chance; /* counted from 1 */
    const char *stats_path;     /* or NULL */
    const char *forms_path;     /* or NULL */
};

extern struct options options;

#endif
