/* Takes back some hoisting when it has filled the register file. A value that only passes through the fullest block,
 * and is one cheap operation on values that are live at its use anyway, is computed there instead. Cold uses go first.
 *
 *     %1 = iadd %0, 4                        loop: ...
 *     loop: ...                      ->      %1 = iadd %0, 4
 *     store %1, %0                           store %1, %0
 *
 * The instruction is pure, and in SSA its sources have the same values at the later place. */
#include "ir/analysis.h"
#include "ir/liveness.h"
#include "sched/sched.h"

#include <stdlib.h>

enum { COMFORTABLE_REGISTERS = 92 }; /* at width 16, with room left for thread inputs, replies and early loads */

struct usage {
    struct ir_inst *first;
    bool is_scattered; /* over several blocks, or into a phi */
};

struct candidate {
    struct ir_inst *inst, *user;
};

static struct usage *find_usages(const struct ir_function *function)
{
    struct usage *usages = ARENA_NEW(arena_temporary(function->kernel->arena), struct usage, function->value_count);
    ir_for_each_block(block, function) {
        ir_for_each_inst(inst, block) {
            ir_for_each_src(src, inst) {
                if (!ir_is_value(*src))
                    continue;
                struct usage *usage = &usages[src->value];
                usage->first = usage->first ? usage->first : inst;
                usage->is_scattered |= inst->op == IR_PHI || usage->first->block != block;
            }
        }
    }
    return usages;
}

static bool enters(const struct ir_liveness *liveness, const struct ir_block *block, uint32_t wanted)
{
    ir_for_each_value(value, liveness->in[block->index])
        if (value == wanted)
            return true;
    return false;
}

static bool can_sink(const struct ir_liveness *liveness, const struct ir_inst *inst, const struct ir_block *to)
{
    if (inst->is_scalar || (ir_properties(inst) & (IR_PURE | IR_MATH)) != IR_PURE || inst->block == to ||
        (inst->block->loop && !ir_loop_contains(inst->block->loop, to)))
        return false;
    ir_for_each_src(src, inst)
        if (ir_is_value(*src) && !ir_is_uniform(*src) && !enters(liveness, to, src->value))
            return false;
    return true;
}

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *x = a, *y = b;
    int64_t order = (int64_t)ir_block_weight(x->user->block) - ir_block_weight(y->user->block);
    if (order)
        return order < 0 ? -1 : 1;
    return x->inst->defs[0].value > y->inst->defs[0].value ? -1 : 1;
}

static void relieve(struct ir_function *function, const struct ir_liveness *liveness, const struct ir_block *fullest,
                    int excess)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    struct ir_inst **definitions = ir_find_definitions(function);
    const struct usage *usages = find_usages(function);
    struct candidate *candidates = ARENA_NEW(arena, struct candidate, liveness->in[fullest->index].count);
    uint32_t count = 0;
    ir_for_each_value(value, liveness->in[fullest->index]) {
        struct usage usage = usages[value];
        if (!usage.is_scattered && can_sink(liveness, definitions[value], usage.first->block))
            candidates[count++] = (struct candidate){definitions[value], usage.first};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    for (const struct candidate *c = candidates; c < candidates + count && excess > 0; c++) {
        ir_remove(c->inst);
        ir_insert(c->user->block, c->user, c->inst);
        excess -= c->inst->defs[0].file == IR_FILE_WIDE ? 4 : 2;
    }
}

void sched_sink_from_full_loops(struct ir_function *function)
{
    if (!function->loops.count)
        return;
    struct ir_liveness liveness = ir_find_liveness(function, IR_ALL_FILES);
    const struct ir_block *fullest = NULL;
    int comfortable = COMFORTABLE_REGISTERS - 2 * (int)function->kernel->indexed_elements, most = comfortable;
    ir_for_each_block(block, function) {
        int registers = block->loop ? ir_pressure_registers(ir_block_pressure(&liveness, block, NULL), 16) : 0;
        if (registers > most)
            most = registers, fullest = block;
    }
    if (fullest)
        relieve(function, &liveness, fullest, most - comfortable);
}
