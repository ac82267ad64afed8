/* Rules for booleans, integer comparisons and selects. */
#include "opt/rules.h"

static struct ir_operand truth(bool holds)
{
    return ir_immediate(IR_BOOL, holds);
}

static struct ir_operand negate_if(struct simplifier *s, bool negates, struct ir_operand x)
{
    return negates ? ir_unary(&s->builder, IR_NOT, x) : x;
}

/* The boolean that `x` is nonzero for, if it was made from one. */
static struct ir_operand boolean_behind(const struct simplifier *s, struct ir_operand x)
{
    const struct ir_inst *inner = defined_with_constant(s, x, IR_AND);
    if (inner)
        x = inner->srcs[0];
    else if ((inner = defined_by(s, x, IR_ISUB)) && is_constant(inner->srcs[0], 0))
        x = inner->srcs[1];
    return (inner = defined_by(s, x, IR_MASK)) ? inner->srcs[0] : NO_RULE;
}

static struct ir_operand simplify_comparison(struct simplifier *s, const struct ir_inst *inst)
{
    struct ir_operand x = inst->srcs[0], y = inst->srcs[1];
    enum ir_condition condition = inst->condition;
    bool if_less = condition == IR_LT || condition == IR_LE || condition == IR_NE;
    bool if_greater = condition == IR_GT || condition == IR_GE || condition == IR_NE;
    bool if_equal = condition == IR_EQ || condition == IR_LE || condition == IR_GE;
    if (ir_same_operand(x, y))
        return truth(if_equal);
    if (!ir_is_immediate(y))
        return NO_RULE;

    int64_t largest = possible_bits(s, x), bound = inst->op == IR_SCMP ? (int32_t)y.bits : (int64_t)y.bits;
    if (inst->op == IR_UCMP || largest <= INT32_MAX) {
        if (bound > largest || (bound == largest && if_less == if_equal))
            return truth(if_less);
        if (bound < 0 || (bound == 0 && if_greater == if_equal))
            return truth(if_greater);
    }
    if (!y.bits && (condition == IR_EQ || condition == IR_NE) && boolean_behind(s, x).kind)
        return negate_if(s, if_equal, boolean_behind(s, x));
    return NO_RULE;
}

/* select(x < y, x, y) and its mirror images. */
static struct ir_operand find_bound(struct simplifier *s, struct ir_operand x, struct ir_operand y,
                                    struct ir_operand condition)
{
    const struct ir_inst *test = defined_by(s, condition, IR_SCMP);
    if (!test && !(test = defined_by(s, condition, IR_UCMP)))
        return NO_RULE;
    bool is_straight = ir_same_operand(test->srcs[0], x) && ir_same_operand(test->srcs[1], y);
    bool is_mirrored = ir_same_operand(test->srcs[0], y) && ir_same_operand(test->srcs[1], x);
    if (!is_straight && !is_mirrored)
        return NO_RULE;
    if (test->condition == IR_EQ || test->condition == IR_NE)
        return test->condition == IR_EQ ? y : x;
    bool is_minimum = (test->condition == IR_LT || test->condition == IR_LE) == is_straight;
    if (test->op == IR_SCMP)
        return ir_binary(&s->builder, is_minimum ? IR_SMIN : IR_SMAX, x, y);
    return ir_binary(&s->builder, is_minimum ? IR_UMIN : IR_UMAX, x, y);
}

static struct ir_operand simplify_select(struct simplifier *s, const struct ir_inst *inst)
{
    struct ir_builder *b = &s->builder;
    struct ir_operand x = inst->srcs[0], y = inst->srcs[1], condition = inst->srcs[2];
    const struct ir_inst *inner;
    if (!ir_is_value(condition))
        return ir_is_immediate(condition) && condition.bits ? x : y;
    if (ir_same_operand(x, y) || y.kind == IR_UNDEFINED)
        return x;
    if (x.kind == IR_UNDEFINED)
        return y;
    if ((inner = defined_by(s, condition, IR_NOT)))
        return ir_select(b, inner->srcs[0], y, x);
    if ((inner = defined_by(s, x, IR_SELECT)) && ir_same_operand(inner->srcs[2], condition))
        return ir_select(b, condition, inner->srcs[0], y);
    if ((inner = defined_by(s, y, IR_SELECT)) && ir_same_operand(inner->srcs[2], condition))
        return ir_select(b, condition, x, inner->srcs[1]);

    if (x.size == IR_BOOL && ir_is_immediate(y))
        return ir_binary(b, y.bits ? IR_OR : IR_AND, negate_if(s, y.bits, condition), x);
    if (x.size == IR_BOOL && ir_is_immediate(x))
        return ir_binary(b, x.bits ? IR_OR : IR_AND, negate_if(s, !x.bits, condition), y);
    if (x.size == IR_32 && is_constant(y, 0) && (is_constant(x, 1) || is_constant(x, UINT32_MAX))) {
        struct ir_operand mask = ir_convert(b, IR_MASK, IR_32, condition);
        return x.bits == 1 ? ir_binary(b, IR_ISUB, y, mask) : mask;
    }
    return find_bound(s, x, y, condition);
}

static struct ir_operand simplify_negation(struct simplifier *s, struct ir_operand x)
{
    const struct ir_inst *inner = ir_is_value(x) ? s->definitions.items[x.value] : NULL;
    if (inner && inner->op == IR_NOT)
        return inner->srcs[0];
    if (!inner || !ir_can_negate(inner))
        return NO_RULE;
    s->builder.hints = inner->hints;
    return ir_compare(&s->builder, inner->op, ir_negate_condition(inner->condition), inner->srcs[0], inner->srcs[1]);
}

struct ir_operand simplify_logic(struct simplifier *s, const struct ir_inst *inst)
{
    struct ir_operand x = inst->srcs[0], y = inst->srcs[inst->src_count > 1];
    switch (inst->op) {
    case IR_SELECT: return simplify_select(s, inst);
    case IR_SCMP:
    case IR_UCMP: return simplify_comparison(s, inst);
    case IR_NOT: return simplify_negation(s, x);
    case IR_XOR: return ir_is_immediate(y) ? negate_if(s, y.bits, x) : ir_same_operand(x, y) ? truth(false) : NO_RULE;
    case IR_AND:
    case IR_OR: {
        if (ir_is_immediate(y))
            return y.bits == (inst->op == IR_OR) ? y : x;
        const struct ir_inst *not_x = defined_by(s, x, IR_NOT), *not_y = defined_by(s, y, IR_NOT);
        if (not_x && not_y)
            return negate_if(
                s, true, ir_binary(&s->builder, inst->op == IR_OR ? IR_AND : IR_OR, not_x->srcs[0], not_y->srcs[0]));
        return ir_same_operand(x, y) ? x : NO_RULE;
    }
    default: return NO_RULE;
    }
}
