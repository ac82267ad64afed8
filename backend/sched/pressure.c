/* Looks for an order that needs fewer registers. Code that was written on vectors arrives one operation at a time, with
 * every element live at once; taken one element at a time, it often fits twice the width.
 *
 * Three orders are tried, and the most frugal is kept. Two are built from the end. One takes the instruction that adds
 * the least to what is live. The other takes the one with the shortest path before it, which computes a table beside
 * the chain that reads it, as a hash's rounds read its message schedule. Of equals both take the one that became ready
 * last, so that an expression is finished before the next is begun.
 *
 *     a0 a1 a2 a3  b0 b1 b2 b3  a0+b0 a1+b1 ...      ->      a0 b0 a0+b0  a1 b1 a1+b1 ...
 *
 * The third keeps the given order, but lets what frees as many registers as it takes run as early as it can. That
 * brings back sums which LLVM has sunk to their one user, far from their terms.
 *
 * Each order keeps the dependences of graph.c, so all compute the same. */
#include "sched/graph.h"
#include "sched/sched.h"

#include <stdlib.h>

enum {
    HARMLESS_REGISTERS = 36, /* at width 16; this much fits at any width */
    CANDIDATES = 48,
};

enum strategy { EARLY_RELEASE, LEAST_GROWTH, LEAST_DEPTH, STRATEGY_COUNT };

struct reorderer {
    enum strategy strategy;
    struct sched_graph graph;
    struct ir_liveness liveness;
    ir_value_list users, depths, ready, order;
    ARRAY(uint64_t) keys;
    ARRAY(struct ir_inst *) best;
};

static int registers(struct ir_pressure pressure)
{
    return ir_pressure_registers(pressure, 16);
}

static int growth(const struct reorderer *r, const struct ir_inst *inst)
{
    struct ir_pressure change = {0};
    ir_for_each_def(def, inst)
        if (ir_is_live(&r->liveness, def->value))
            ir_pressure_count(&change, *def, -1);
    ir_for_each_src(src, inst) {
        bool is_new = ir_is_value(*src) && !ir_is_live(&r->liveness, src->value);
        for (const struct ir_operand *earlier = inst->srcs; earlier < src && is_new; earlier++)
            is_new = !ir_is_value(*earlier) || earlier->value != src->value;
        if (is_new)
            ir_pressure_count(&change, *src, 1);
    }
    return 16 * (change.of[IR_FILE_LANE] + 2 * change.of[IR_FILE_WIDE]) + 8 * change.of[IR_FILE_PACKED] +
           change.of[IR_FILE_UNIFORM];
}

static uint32_t take_best(struct reorderer *r)
{
    uint32_t best = 0, oldest = r->ready.count > CANDIDATES ? r->ready.count - CANDIDATES : 0;
    int least = INT32_MAX;
    for (uint32_t i = r->ready.count; i-- > oldest;) {
        uint32_t node = r->ready.items[i];
        int change =
            r->strategy == LEAST_DEPTH ? (int)r->depths.items[node] : growth(r, r->graph.nodes.items[node].inst);
        if (change < least)
            least = change, best = i;
    }
    uint32_t node = r->ready.items[best];
    for (r->ready.count--; best < r->ready.count; best++)
        r->ready.items[best] = r->ready.items[best + 1];
    return node;
}

static void reorder_region(struct reorderer *r)
{
    const struct sched_graph *graph = &r->graph;
    uint32_t count = graph->nodes.count;
    ARRAY_RESERVE(graph->arena, r->users, count);
    ARRAY_RESERVE(graph->arena, r->order, count);
    ARRAY_RESERVE(graph->arena, r->depths, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *depths = r->depths.items;
        r->users.items[i] = depths[i] = 0;
        sched_for_each_edge(edge, graph, &graph->nodes.items[i]) {
            r->users.items[edge->from]++;
            depths[i] = depths[edge->from] >= depths[i] ? depths[edge->from] + 1 : depths[i];
        }
    }
    for (uint32_t i = 0; i + 1 < count; i++)
        if (!r->users.items[i])
            ARRAY_PUSH(graph->arena, r->ready, i);
    for (uint32_t position = count; position--;) {
        uint32_t node = r->order.items[position] = position + 1 == count ? position : take_best(r);
        ir_live_step_back(&r->liveness, graph->nodes.items[node].inst, NULL);
        sched_for_each_edge(edge, graph, &graph->nodes.items[node])
            if (!--r->users.items[edge->from])
                ARRAY_PUSH(graph->arena, r->ready, edge->from);
    }
    sched_apply_order(graph, r->order.items);
}

static int compare_keys(const void *a, const void *b)
{
    return *(const uint64_t *)a < *(const uint64_t *)b ? -1 : 1;
}

/* Each instruction gets an anchor: itself, or the latest anchor of those that it waits for. It then follows that. */
static void release_early(struct reorderer *r)
{
    const struct sched_graph *graph = &r->graph;
    uint32_t count = graph->nodes.count;
    ARRAY_RESERVE(graph->arena, r->order, count);
    ARRAY_RESERVE(graph->arena, r->keys, count);
    uint32_t *anchors = r->order.items;
    for (uint32_t i = count; i--;) {
        const struct ir_inst *inst = graph->nodes.items[i].inst;
        bool releases = ir_properties(inst) & IR_PURE && !inst->is_scalar && growth(r, inst) >= 0;
        anchors[i] = releases ? 0 : i;
        ir_live_step_back(&r->liveness, inst, NULL);
    }
    for (uint32_t i = 0; i < count; i++) {
        sched_for_each_edge(edge, graph, &graph->nodes.items[i])
            anchors[i] = anchors[edge->from] > anchors[i] ? anchors[edge->from] : anchors[i];
        r->keys.items[i] = (uint64_t)anchors[i] << 32 | i;
    }
    qsort(r->keys.items, count, sizeof *r->keys.items, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        r->order.items[i] = (uint32_t)r->keys.items[i];
    sched_apply_order(graph, r->order.items);
}

static void try_strategy(struct reorderer *r, struct ir_block *block, int *least)
{
    r->best.count = 0;
    ir_for_each_inst(inst, block)
        ARRAY_PUSH(r->graph.arena, r->best, inst);
    ir_live_from_end(&r->liveness, block);
    for (struct ir_inst *last = block->last; last;) {
        last = sched_build_region(&r->graph, last);
        (r->strategy == EARLY_RELEASE ? release_early : reorder_region)(r);
    }
    int needed = registers(ir_block_pressure(&r->liveness, block, NULL));
    for (uint32_t i = 0; i < r->best.count && needed >= *least; i++) {
        ir_remove(r->best.items[i]);
        ir_insert(block, NULL, r->best.items[i]);
    }
    *least = needed < *least ? needed : *least;
}

static void reorder_block(struct reorderer *r, struct ir_block *block)
{
    int least = registers(ir_block_pressure(&r->liveness, block, NULL)), entering = registers(r->liveness.held);
    int enough = entering > HARMLESS_REGISTERS ? entering : HARMLESS_REGISTERS;
    for (r->strategy = 0; r->strategy < STRATEGY_COUNT && least > enough; r->strategy++)
        try_strategy(r, block, &least);
}

void sched_reduce_pressure(struct ir_function *function)
{
    struct reorderer r = {.graph = sched_new_graph(function, false),
                          .liveness = ir_find_liveness(function, IR_ALL_FILES)};
    ir_for_each_block(block, function)
        reorder_block(&r, block);
}
