/* The options of a run. They are fixed before the first batch, so any thread may read them. */
#ifndef SIM_BASE_OPTIONS_H
#define SIM_BASE_OPTIONS_H

#include "base/part.h"

enum fault_kind { FAULT_NONE, FAULT_HANG, FAULT_ENOMEM, FAULT_EINTR, FAULT_WEDGED };

enum node_kind {
    NODE_I915,
    NODE_DENIED,  /* the i915 node, without permission to open it */
    NODE_FOREIGN, /* another vendor's GPU */
};

enum { MAX_NODES = 4 };

struct options {
    struct part part;
    bool strict;
    bool timed;
    bool no_exec;
    bool trace;
    enum node_kind nodes[MAX_NODES]; /* from renderD128 on */
    unsigned node_count;
    double latency_scale;
    double hang_scale; /* multiplies the kernel's time limits */
    enum fault_kind fault;
    unsigned long fault_chance; /* counted from 1 */
    const char *stats_path;     /* or NULL */
    const char *forms_path;     /* or NULL */
};

extern struct options options;

/* The launcher checks each option and hands it to the preloaded library in a variable. */
struct option_spec {
    const char *name;
    const char *variable;
    const char *argument; /* NULL for a switch */
    const char *help;
    bool *flag;
    bool (*set)(const char *value); /* false if the value is bad */
};

/* Ends with a NULL name. */
extern const struct option_spec option_specs[];

void options_read_environment(void);

#endif
