/* Lifts loads over the short branches before them, so that they can merge and overlap. The scheduler works within a
 * block, and a mere length() or sin() ends one, for the sake of its slow path:
 *
 *     b0: %1 = sample ...; branch %c, b1, b2            b0: %1 = sample ...; %2 = sample ...; branch %c, b1, b2
 *     b1: ...                                    ->     b1: ...
 *     b2: %2 = sample ...                               b2:
 *
 * A load moves only to a block whose lanes all come to it, and past no write, unless nothing writes what it reads. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "opt/opt.h"

/* What waits in registers on the way from one block, and how far that way may be. */
enum { MOST_LANE_DWORDS = 8, MOST_UNIFORM_DWORDS = 32, MOST_BLOCKS_BETWEEN = 8, MAX_DEPTH = 6 };

struct target {
    struct ir_block *block;
    unsigned lane_dwords, uniform_dwords;
    bool is_behind_write;
};

struct lifter {
    struct ir_inst **definitions;
    const uint64_t *varying;
};

static bool writes(const struct ir_inst *inst)
{
    return inst->op == IR_CALL ? !inst->callee->is_pure : ir_op_has(inst->op, IR_WRITES);
}

/* Whether all lanes of the block's dominator come to it, and without going round a loop. */
static bool pass_branches(struct target *target, const struct ir_block *block)
{
    const struct ir_block *from = block->dominator;
    if (!from || from->loop != block->loop || block->index - from->index > MOST_BLOCKS_BETWEEN)
        return false;
    for (const struct ir_block *between = from; between != block; between = ir_next_block(between)) {
        for (unsigned i = 0; i < 2 && between->successors[i]; i++)
            if (between->successors[i]->index > block->index || between->successors[i]->index <= between->index)
                return false;
        if (!between->successors[0])
            return false;
        ir_for_each_inst(inst, between) {
            if (inst->op == IR_BARRIER)
                return false;
            target->is_behind_write |= between != target->block && writes(inst);
        }
    }
    return true;
}

static bool can_compute_sources(const struct lifter *l, const struct ir_inst *inst, const struct ir_block *at,
                                unsigned depth)
{
    ir_for_each_src(src, inst) {
        const struct ir_inst *definition = ir_is_value(*src) ? l->definitions[src->value] : NULL;
        if (definition && !ir_dominates(definition->block, at) &&
            (depth == MAX_DEPTH || !ir_op_has(definition->op, IR_PURE) ||
             !can_compute_sources(l, definition, at, depth + 1)))
            return false;
    }
    return true;
}

static void move_with_sources(const struct lifter *l, struct ir_inst *inst, struct ir_block *to)
{
    ir_for_each_src(src, inst)
        if (ir_is_value(*src) && !ir_dominates(l->definitions[src->value]->block, to))
            move_with_sources(l, l->definitions[src->value], to);
    ir_remove(inst);
    ir_insert(to, to->last, inst);
}

/* Returns false once the target is full. */
static bool lift_from(const struct lifter *l, struct ir_block *block, struct target *target)
{
    bool is_behind_write = target->is_behind_write;
    ir_for_each_inst(inst, block) {
        is_behind_write |= writes(inst);
        bool is_plain = inst->op == IR_LOAD && !inst->memory.is_volatile && inst->memory.space != IR_PRIVATE;
        if ((!ir_is_invariant_read(inst) && (!is_plain || is_behind_write)) ||
            !can_compute_sources(l, inst, target->block, 0))
            continue;
        if (bitset_has(l->varying, inst->defs[0].value))
            target->lane_dwords += inst->op == IR_LOAD ? inst->def_count : __builtin_popcount(inst->image.channels);
        else
            target->uniform_dwords += inst->def_count;
        if (target->lane_dwords > MOST_LANE_DWORDS || target->uniform_dwords > MOST_UNIFORM_DWORDS)
            return false;
        move_with_sources(l, inst, target->block);
    }
    return true;
}

void opt_lift_loads(struct ir_function *function)
{
    if (function->blocks.count == 1)
        return;
    struct lifter l = {ir_find_definitions(function), ir_find_varying(function)};
    struct target *targets = ARENA_NEW(arena_temporary(function->kernel->arena), struct target, function->blocks.count);
    ir_for_each_block(block, function) {
        struct target target = block->dominator ? targets[block->dominator->index] : (struct target){0};
        bool goes_on = pass_branches(&target, block) && lift_from(&l, block, &target);
        targets[block->index] = goes_on ? target : (struct target){.block = block};
    }
}
