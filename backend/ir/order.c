/* Block order, dominators and loops.
 *
 * The hardware runs the earliest block for which a lane waits. So if every edge but a loop's back edge goes forward and
 * a loop's blocks are adjacent, lanes meet again as early as they can, and the graph needs no other structure.
 *
 * Dominators follow Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm"; in a reducible graph one sweep in
 * a topological order is enough. */
#include "ir/analysis.h"
#include "ir/builder.h"

#include <string.h>

typedef ARRAY(struct ir_block *) block_list;

static struct arena *temporary(const struct ir_function *function)
{
    return arena_temporary(function->kernel->arena);
}

static void adopt_order(struct ir_function *function, struct ir_block **blocks, unsigned count)
{
    memcpy(function->blocks.items, blocks, count * sizeof *blocks);
    function->blocks.count = count;
    for (unsigned i = 0; i < count; i++)
        blocks[i]->index = i;
}

static bool is_back_edge(const struct ir_block *from, const struct ir_block *to)
{
    return from->index >= to->index;
}

/* Reverse postorder. Of two successors, the one that stood first stays first. */
static void sort_reachable_blocks(struct ir_function *function)
{
    unsigned count = function->blocks.count, first = count;
    bool *is_reached = ARENA_NEW(temporary(function), bool, count);
    struct ir_block **sorted = ARENA_NEW(temporary(function), struct ir_block *, count);
    block_list path = {0};
    ARRAY_PUSH(temporary(function), path, function->blocks.items[0]);
    is_reached[0] = true;
    while (path.count) {
        struct ir_block *block = ARRAY_LAST(path), *next = NULL;
        for (unsigned i = 0; i < 2 && block->successors[i]; i++)
            if (!is_reached[block->successors[i]->index] && (!next || block->successors[i]->index > next->index))
                next = block->successors[i];
        if (next) {
            is_reached[next->index] = true;
            ARRAY_PUSH(temporary(function), path, next);
        } else {
            sorted[--first] = ARRAY_POP(path);
        }
    }
    ir_for_each_block(block, function)
        for (unsigned i = 0; i < 2 && !is_reached[block->index] && block->successors[i]; i++)
            ir_remove_predecessor(block->successors[i], block);
    adopt_order(function, sorted + first, count - first);
}

static struct ir_block *common_dominator(struct ir_block *a, struct ir_block *b)
{
    while (a != b)
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

static void find_dominators(struct ir_function *function)
{
    ir_for_each_block(block, function) {
        block->dominator = NULL;
        for (unsigned i = 0; i < block->predecessors.count; i++) {
            struct ir_block *from = block->predecessors.items[i];
            if (!is_back_edge(from, block))
                block->dominator = block->dominator ? common_dominator(block->dominator, from) : from;
        }
    }

    /* A block's interval holds itself and the intervals of its children. */
    uint32_t *sizes = ARENA_NEW(temporary(function), uint32_t, function->blocks.count);
    ir_for_each_block_reverse(block, function) {
        sizes[block->index]++;
        if (block->dominator)
            sizes[block->dominator->index] += sizes[block->index];
    }
    ir_for_each_block(block, function) {
        block->dominance_entry = block->dominator ? block->dominator->dominance_exit + 1 : 0;
        block->dominance_exit = block->dominance_entry;
        if (block->dominator)
            block->dominator->dominance_exit += sizes[block->index];
    }
}

static struct ir_loop *outermost(struct ir_loop *loop)
{
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

static void push_predecessors(block_list *work, const struct ir_block *block, bool of_back_edges)
{
    for (unsigned i = 0; i < block->predecessors.count; i++)
        if (is_back_edge(block->predecessors.items[i], block) == of_back_edges)
            ARRAY_PUSH(temporary(block->function), *work, block->predecessors.items[i]);
}

/* Later headers come first, so inner loops do. */
static void find_loops(struct ir_function *function)
{
    block_list work = {0};
    function->loops.count = 0;
    ir_for_each_block(block, function)
        block->loop = NULL;
    ir_for_each_block_reverse(header, function) {
        push_predecessors(&work, header, true);
        if (!work.count)
            continue;
        struct ir_loop *loop = header->loop = ARENA_NEW(function->kernel->arena, struct ir_loop, 1);
        loop->header = header;
        ARRAY_PUSH(function->kernel->arena, function->loops, loop);
        while (work.count) {
            struct ir_block *block = ARRAY_POP(work);
            if (!ir_dominates(header, block) || !header->index)
                ir_fail(function->kernel, "a loop in %s has no single entry", function->name);
            if (!block->loop) {
                block->loop = loop;
                push_predecessors(&work, block, false);
            } else if (outermost(block->loop) != loop) {
                struct ir_loop *child = outermost(block->loop);
                child->parent = loop;
                loop->has_children = true;
                push_predecessors(&work, child->header, false);
            }
        }
    }
    for (unsigned i = function->loops.count; i--;) {
        struct ir_loop *loop = function->loops.items[i];
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
}

/* Leads the edges from `sources` to `header` through one new block. */
static struct ir_block *merge_edges(struct ir_block *header, block_list sources)
{
    struct ir_function *function = header->function;
    if (sources.count == 1)
        return ir_split_edge(sources.items[0], header);

    struct ir_block *merge = ir_new_block(function);
    struct ir_builder b = {merge, .line = header->first->line};
    unsigned position = ir_add_predecessor(header, merge);
    ir_for_each_phi(phi, header) {
        struct ir_inst *merged = ir_new_inst(function, IR_PHI, 1, sources.count);
        merged->is_scalar = phi->is_scalar;
        phi->srcs[position] = merged->defs[0] = ir_new_value(function, phi->defs[0].size, phi->defs[0].file);
        for (unsigned i = 0; i < sources.count; i++)
            merged->srcs[i] = phi->srcs[ir_predecessor_index(header, sources.items[i])];
        ir_insert(merge, NULL, merged);
    }
    for (unsigned i = 0; i < sources.count; i++) {
        ir_remove_predecessor(header, sources.items[i]);
        ir_retarget(sources.items[i], header, merge);
        ARRAY_PUSH(function->kernel->arena, merge->predecessors, sources.items[i]);
    }
    ir_emit(&b, IR_JUMP, IR_32, 0, NULL, 0);
    merge->successors[0] = header;
    return merge;
}

static void give_preheader_and_latch(struct ir_loop *loop)
{
    block_list entries = {0}, repeats = {0};
    push_predecessors(&entries, loop->header, false);
    push_predecessors(&repeats, loop->header, true);

    loop->preheader = entries.items[0];
    if (entries.count > 1 || loop->preheader->successors[1]) {
        loop->preheader = merge_edges(loop->header, entries);
        loop->preheader->loop = loop->parent;
    }
    loop->latch = repeats.items[0];
    if (repeats.count > 1 || loop->latch->loop != loop) {
        loop->latch = merge_edges(loop->header, repeats);
        loop->latch->loop = loop;
    }
}

static bool is_header(const struct ir_block *block)
{
    return block->loop && block->loop->header == block;
}

/* A topological sort with a stack of ready blocks for each loop depth. Stacks keep nested regions nested. */
static void place_blocks(struct ir_function *function)
{
    unsigned count = function->blocks.count, placed = 0, depth = 0;
    struct ir_block **order = ARENA_NEW(temporary(function), struct ir_block *, count), *returning = NULL;
    uint32_t *arrivals = ARENA_NEW(temporary(function), uint32_t, count);
    block_list *ready = ARENA_NEW(temporary(function), block_list, function->loops.count + 1);
    ARRAY_PUSH(temporary(function), ready[0], function->blocks.items[0]);
    while (depth || ready[0].count) {
        if (!ready[depth].count) {
            depth--;
            continue;
        }
        struct ir_block *block = ARRAY_POP(ready[depth]);
        if (!block->successors[0]) {
            if (returning)
                ir_fail(function->kernel, "%s has two ends", function->name);
            returning = block;
            continue;
        }
        order[placed++] = block;
        depth += is_header(block);
        bool is_reversed = block->successors[1] && block->successors[1]->index > block->successors[0]->index;
        for (unsigned i = 0; i < 2; i++) {
            struct ir_block *to = block->successors[i ^ is_reversed];
            if (to && ++arrivals[to->index] == (is_header(to) ? 1 : to->predecessors.count))
                ARRAY_PUSH(temporary(function), ready[(to->loop ? to->loop->depth : 0) - is_header(to)], to);
        }
    }
    if (returning)
        order[placed++] = returning;
    adopt_order(function, order, placed);
}

void ir_order_blocks(struct ir_function *function)
{
    sort_reachable_blocks(function);
    find_dominators(function);
    find_loops(function);
    for (unsigned i = 0; i < function->loops.count; i++)
        give_preheader_and_latch(function->loops.items[i]);
    place_blocks(function);
    find_dominators(function);
}
