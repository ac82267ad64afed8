/* Moves what a loop does not change to its preheader.
 *
 *     b0: jump b1                            b0: %1 = imul %0, %0; jump b1
 *     b1: %1 = imul %0, %0           ->      b1: %2 = load %1
 *         %2 = load %1
 *
 * A pure instruction whose sources come from outside gives the same in every trip, and cannot trap, so it may run even
 * if the loop would have skipped it. So may a shuffle, as a lane that is active in a loop was so before it.
 * A load moves only if nothing writes its memory and every trip does it. Inner
 * loops go first, so an instruction can leave several. */
#include "ir/analysis.h"
#include "opt/opt.h"

/* An address that is one addition away from another is cheaper to redo than to keep, once there are many. */
enum { MAX_KEPT_ADDRESSES = 8 };

unsigned opt_repeating_loops(const struct ir_block *definition, const struct ir_block *user)
{
    const struct ir_loop *loop = definition->loop;
    while (loop && !ir_loop_contains(loop, user))
        loop = loop->parent;
    return loop ? loop->depth : 0;
}

static bool is_invariant(struct ir_inst *const *definitions, const struct ir_inst *inst, const struct ir_loop *loop,
                         bool always_runs)
{
    bool always_loads = ir_is_invariant_read(inst) && always_runs;
    if (!(ir_ops[inst->op].properties & IR_PURE) && inst->op != IR_SHUFFLE && !always_loads)
        return false;
    ir_for_each_src(src, inst)
        if (ir_is_value(*src) && ir_loop_contains(loop, definitions[src->value]->block))
            return false;
    return true;
}

static bool is_offset_address(struct ir_inst *const *definitions, const struct ir_inst *inst)
{
    if (inst->op != IR_IADD || !inst->mark)
        return false;
    ir_for_each_src(src, inst)
        if (!ir_is_value(*src) || definitions[src->value]->op == IR_PARAM)
            return true;
    return false;
}

static void hoist(struct ir_inst *const *definitions, const struct ir_loop *loop)
{
    unsigned kept_addresses = 0;
    bool may_have_left = false;
    for (struct ir_block *block = loop->header; block && ir_loop_contains(loop, block); block = ir_next_block(block)) {
        bool always_runs = !may_have_left && ir_dominates(block, loop->latch);
        may_have_left |= ir_leaves_loop(block, loop);
        if (block->loop != loop)
            continue;
        ir_for_each_inst(inst, block) {
            if (!is_invariant(definitions, inst, loop, always_runs) ||
                (is_offset_address(definitions, inst) && ++kept_addresses > MAX_KEPT_ADDRESSES))
                continue;
            ir_remove(inst);
            ir_insert(loop->preheader, loop->preheader->last, inst);
        }
    }
}

void opt_hoist_invariants(struct ir_function *function)
{
    if (!function->loops.count)
        return;
    struct ir_inst **definitions = ir_find_definitions(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            inst->mark = false;
            if (ir_memory_of(inst) && ir_is_value(inst->srcs[0]))
                definitions[inst->srcs[0].value]->mark = true;
        }
    for (unsigned i = 0; i < function->loops.count; i++)
        hoist(definitions, function->loops.items[i]);
}
