/* Starts a load of local memory before the barrier that it follows, so that the two waits overlap. That is right if
 * nobody has written local memory since the barrier before, as in the reading half of a scan's step:
 *
 *     barrier;  x = s[i - d];  barrier;  s[i] = s[i] + x    ->    barrier;  x = s[i - d];  y = s[i];  barrier;  ...
 *
 * The bytes are the same on both sides of the barrier. Another work-item that writes them after it would race with the
 * load in its first place too. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "opt/opt.h"

/* Each load that moves holds a register across the barrier. */
enum { MOST_LOADS = 4, FARTHEST_SEARCH = 200 };

static bool may_write_local_memory(const struct ir_inst *inst)
{
    if (inst->op == IR_STORE || inst->op == IR_ATOMIC)
        return inst->memory.space == IR_LOCAL;
    return inst->op == IR_CALL || (inst->op == IR_BARRIER && inst->index != IR_BARRIER_WHOLE);
}

static bool orders_local_memory(const struct ir_inst *inst)
{
    return inst->op == IR_BARRIER && inst->index == IR_BARRIER_WHOLE && inst->previous &&
           inst->previous->op == IR_FENCE && inst->previous->index & IR_FENCE_LOCAL;
}

/* Whether every way back from `inst` meets a barrier before any write. */
static bool only_reads_lead_to(const struct ir_block *block, const struct ir_inst *inst, uint64_t *seen,
                               unsigned *budget)
{
    for (; inst; inst = inst->previous) {
        if (!*budget || may_write_local_memory(inst))
            return false;
        --*budget;
        if (orders_local_memory(inst))
            return true;
    }
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        const struct ir_block *from = block->predecessors.items[i];
        if (bitset_has(seen, from->index))
            continue;
        bitset_add(seen, from->index);
        if (!only_reads_lead_to(from, from->last, seen, budget))
            return false;
    }
    return block->predecessors.count;
}

/* What stays behind the barrier is marked. */
static void move_loads_before(struct ir_inst *barrier, struct ir_inst *const *definitions)
{
    struct ir_inst *fence = barrier->previous;
    unsigned moved = 0;
    for (struct ir_inst *next, *inst = barrier->next; inst && moved < MOST_LOADS; inst = next) {
        if (may_write_local_memory(inst) || inst->op == IR_FENCE || inst->op == IR_BARRIER)
            return;
        next = inst->next;
        bool is_plain_load = inst->op == IR_LOAD && inst->memory.space == IR_LOCAL && !inst->memory.is_volatile;
        inst->mark = !is_plain_load || (ir_is_value(inst->srcs[0]) && definitions[inst->srcs[0].value]->mark);
        if (ir_memory_of(inst) && inst->memory.is_volatile)
            return;
        if (!inst->mark) {
            ir_remove(inst);
            ir_insert(fence->block, fence, inst);
            moved++;
        }
    }
}

void opt_load_before_barriers(struct ir_function *function)
{
    ARRAY(struct ir_inst *) barriers = {0};
    struct arena *arena = arena_temporary(function->kernel->arena);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            inst->mark = false;
            if (orders_local_memory(inst))
                ARRAY_PUSH(arena, barriers, inst);
        }
    struct ir_inst **definitions = barriers.count ? ir_find_definitions(function) : NULL;
    for (unsigned i = 0; i < barriers.count; i++) {
        struct ir_inst *barrier = barriers.items[i];
        unsigned budget = FARTHEST_SEARCH;
        if (only_reads_lead_to(barrier->block, barrier->previous, bitset_new(arena, function->blocks.count), &budget))
            move_loads_before(barrier, definitions);
    }
}
