/* Decides the tests, clamps and signs that the ranges of their operands settle. Known zeros, which the algebra uses,
 * cannot follow a number through a subtraction or a remainder:
 *
 *     %1 = srem %id, %n;  %2:1 = scmp %1, 0 [lt]      ->      %2 = false
 *     %3 = iabs %difference;  %4 = lshr %3, 31        ->      %4 = 0
 */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

static bool always_holds(enum ir_condition condition, struct ir_interval a, struct ir_interval b)
{
    switch (condition) {
    case IR_LT: return a.high < b.low;
    case IR_LE: return a.high <= b.low;
    case IR_GT: return a.low > b.high;
    case IR_GE: return a.low >= b.high;
    case IR_NE: return a.high < b.low || a.low > b.high;
    default: return false;
    }
}

/* Has no kind if nothing is settled. */
static struct ir_operand settle(const struct ir_interval *intervals, const struct ir_inst *inst)
{
    struct ir_interval a = ir_operand_interval(intervals, inst->srcs[0]);
    if (inst->op == IR_IABS)
        return a.low >= 0 ? inst->srcs[0] : (struct ir_operand){0};
    if (inst->op == IR_LSHR || inst->op == IR_ASHR)
        return a.low >= 0 && ir_same_operand(inst->srcs[1], ir_imm32(31)) ? ir_imm32(0) : (struct ir_operand){0};

    struct ir_interval b = ir_operand_interval(intervals, inst->srcs[1]);
    if (ir_ops[inst->op].kind == IR_KIND_UNSIGNED && (a.low < 0 || b.low < 0))
        return (struct ir_operand){0};
    if (ir_op_has(inst->op, IR_BOUNDS)) {
        bool is_first_less = always_holds(IR_LE, a, b), takes_less = inst->op == IR_SMIN || inst->op == IR_UMIN;
        return is_first_less || always_holds(IR_GE, a, b) ? inst->srcs[is_first_less != takes_less]
                                                          : (struct ir_operand){0};
    }
    bool holds = always_holds(inst->condition, a, b);
    return holds || always_holds(ir_negate_condition(inst->condition), a, b) ? ir_immediate(IR_BOOL, holds)
                                                                             : (struct ir_operand){0};
}

static bool may_be_settled(const struct ir_inst *inst)
{
    bool is_kind = inst->op == IR_IABS || inst->op == IR_LSHR || inst->op == IR_ASHR || inst->op == IR_SCMP ||
                   inst->op == IR_UCMP || ir_op_has(inst->op, IR_BOUNDS);
    return is_kind && inst->srcs[0].size == IR_32;
}

void opt_use_ranges(struct ir_function *function)
{
    const struct ir_interval *intervals = ir_find_intervals(function, ir_find_zeros(function));
    bool has_changed = false;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            struct ir_operand result = may_be_settled(inst) ? settle(intervals, inst) : (struct ir_operand){0};
            if (result.kind)
                ir_replace_with(inst, result);
            has_changed |= result.kind;
        }
    if (has_changed)
        opt_simplify(function);
}
