/* Turns an operation and the select that takes its result into one predicated instruction, where the select's other
 * side stays in its register:
 *
 *     %2 = fadd %0, %1
 *     %3@5 = select %2, %0@5 [if_flag]      ->      %3@5 = fadd %0, %1 [if_flag]
 *
 * SSA cannot say that, so it takes two steps. Before allocation the operation moves next to its select, and the
 * allocator is asked for the register. Afterwards the pairs that got it are joined. */
#include "ir/analysis.h"
#include "select/select.h"

enum { FARTHEST_MOVE = 16 };

/* Each is one instruction on every part. */
static bool can_be_predicated(const struct ir_inst *inst)
{
    bool is_simple = inst->op == IR_IADD || inst->op == IR_ISUB || inst->op == IR_FADD || inst->op == IR_FMUL ||
                     inst->op == IR_FMAD || ir_op_has(inst->op, IR_BITWISE | IR_SHIFTS);
    return is_simple && inst->defs[0].size == IR_32 && !inst->is_scalar && !inst->writes_flag;
}

static bool is_whole_lane_value(struct ir_operand x)
{
    return ir_is_value(x) && x.file == IR_FILE_LANE && x.size == IR_32 && !x.subword && !x.negate && !x.absolute;
}

static bool is_shortly_before(const struct ir_inst *inst, const struct ir_inst *select)
{
    for (unsigned i = 0; select && select != inst && i < FARTHEST_MOVE; i++)
        select = select->previous;
    return select == inst;
}

void pair_updates(struct ir_function *function)
{
    struct ir_inst **definitions = ir_find_definitions(function);
    const uint32_t *uses = ir_count_uses(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(select, block) {
            if (select->op != IR_SELECT || select->saturate || !is_whole_lane_value(select->srcs[0]) ||
                !is_whole_lane_value(select->srcs[1]))
                continue;
            for (unsigned side = 0; side < 2 && !(select->hints & IR_UPDATES); side++) {
                struct ir_inst *inst = definitions[select->srcs[side].value];
                if (uses[select->srcs[side].value] != 1 || !can_be_predicated(inst) || !is_shortly_before(inst, select))
                    continue;
                ir_remove(inst);
                ir_insert(block, select, inst);
                select->srcs[1] = select->srcs[!side];
                select->srcs[0] = inst->defs[0];
                if (side)
                    select->predicate = select->predicate == IR_IF_FLAG ? IR_UNLESS_FLAG : IR_IF_FLAG;
                select->hints |= IR_UPDATES;
            }
        }
}

void join_updates(struct ir_function *function)
{
    ir_for_each_block(block, function)
        ir_for_each_inst(select, block) {
            struct ir_inst *inst = select->previous;
            if (!(select->hints & IR_UPDATES) || select->defs[0].reg != select->srcs[1].reg ||
                !can_be_predicated(inst) || inst->predicate || !ir_same_operand(inst->defs[0], select->srcs[0]))
                continue;
            inst->defs[0] = select->defs[0];
            inst->predicate = select->predicate;
            inst->flag = select->flag;
            ir_remove(select);
        }
}
