/* Marks what effects depend on and removes the rest, so that dead cycles of phis go too.
 *
 *     b1: %1 = phi b0 0, b1 %2                   a counter that only feeds itself goes
 *         %2 = iadd %1, 1
 *         %3, %4, %5 = load %0       ->          %3, %4 = load %0
 *         store %0, %4                           store %0, %4
 *
 * A kernel is observed only through its effects, and in SSA each source names the one instruction that it needs. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "opt/opt.h"

static bool is_used(const uint64_t *used, const struct ir_operand *def)
{
    return bitset_has(used, def->value);
}

/* A message need not bring back what nobody reads. */
static void trim_results(struct ir_inst *inst, const uint64_t *used)
{
    if (inst->op == IR_LOAD && !inst->memory.is_volatile) {
        while (!is_used(used, &inst->defs[inst->def_count - 1]))
            inst->def_count--;
    } else if (inst->op == IR_ATOMIC) {
        if (inst->def_count && !is_used(used, inst->defs) && !is_used(used, &inst->defs[inst->def_count - 1]))
            inst->def_count = 0;
    } else if (inst->op == IR_IMAGE_SAMPLE || inst->op == IR_IMAGE_FETCH || inst->op == IR_IMAGE_LOAD) {
        inst->image.channels = 0;
        ir_for_each_def(def, inst)
            inst->image.channels |= is_used(used, def) << (def - inst->defs);
    }
}

void opt_remove_dead_code(struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    struct ir_inst **definitions = ARENA_NEW(arena, struct ir_inst *, function->value_count);
    uint64_t *used = bitset_new(arena, function->value_count);
    ARRAY(struct ir_inst *) work = {0};
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            ir_for_each_def(def, inst) /* as ir_find_definitions would, in a walk of its own */
                if (ir_is_value(*def))
                    definitions[def->value] = inst;
            inst->mark = ir_has_effect(inst);
            if (inst->mark)
                ARRAY_PUSH(arena, work, inst);
        }

    while (work.count) {
        struct ir_inst *inst = ARRAY_POP(work);
        ir_for_each_src(src, inst) {
            if (!ir_is_value(*src))
                continue;
            bitset_add(used, src->value);
            if (!definitions[src->value]->mark++)
                ARRAY_PUSH(arena, work, definitions[src->value]);
        }
    }

    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (inst->mark)
                trim_results(inst, used);
            else
                ir_remove(inst);
}
