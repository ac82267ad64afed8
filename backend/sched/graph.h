/* The dependences within a region: a block's instructions up to and including the next call, or its end. */
#ifndef SCHED_GRAPH_H
#define SCHED_GRAPH_H

#include "ir/liveness.h"

struct sched_edge {
    uint32_t from;
    uint32_t latency; /* clocks from the issue of `from` until this node may issue */
};

struct sched_node {
    struct ir_inst *inst;
    uint32_t first_edge, edge_count; /* from earlier nodes */
    uint16_t issue, latency;         /* in clocks */
};

struct sched_read {
    uint32_t node, previous; /* the read before it, of the same resource */
};

struct sched_graph {
    struct arena *arena;
    const struct ir_function *function;
    bool is_allocated;

    /* The present region, in its present order. The last node stays last. */
    ARRAY(struct sched_node) nodes;
    ARRAY(struct sched_edge) edges;

    /* By value or register, flag and kind of memory. Nodes are numbered through the function, from 1, so that those of
     * earlier regions need no clearing. */
    struct sched_resource {
        uint32_t writer, last_read;
    } * resources;
    ARRAY(struct sched_read) reads;
    uint32_t first_number;
    uint32_t *carried_from; /* by value: the phi that it feeds round a loop, plus one */
};

struct sched_graph sched_new_graph(const struct ir_function *function, bool is_allocated);

/* Builds the region that ends with `last`. Returns the last instruction of the region before it, if the block has one.
 */
struct ir_inst *sched_build_region(struct sched_graph *graph, struct ir_inst *last);

/* Puts the region's instructions in the order of the nodes that `order` lists. */
void sched_apply_order(const struct sched_graph *graph, const uint32_t *order);

#define sched_for_each_edge(e, graph, node)                                      \
    for (const struct sched_edge *e = (graph)->edges.items + (node)->first_edge; \
         e < (graph)->edges.items + (node)->first_edge + (node)->edge_count; e++)

#endif
