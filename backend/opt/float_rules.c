/* Rules for floats. Without a hint, each keeps every result, but that it may flush fewer denormals. */
#include "opt/rules.h"

static bool is_number(struct ir_operand x, double number)
{
    return ir_is_immediate(x) && x.size != IR_16 && x.bits == ir_float(x.size, number).bits;
}

static bool adds_nothing(const struct ir_inst *inst, struct ir_operand x)
{
    return is_number(x, -0.0) || (inst->hints & IR_MAY_APPROXIMATE && is_number(x, 0));
}

/* The hardware saturates a NaN to 0, as min(max(x, 0), 1) does. */
static struct ir_operand find_saturation(struct simplifier *s, const struct ir_inst *inst)
{
    bool is_minimum = inst->op == IR_FMIN;
    const struct ir_inst *inner = defined_by(s, inst->srcs[0], is_minimum ? IR_FMAX : IR_FMIN);
    if (!inner || !is_number(inst->srcs[1], is_minimum) || !is_number(inner->srcs[1], !is_minimum) ||
        (!is_minimum && !(inner->hints & IR_FINITE)))
        return NO_RULE;
    struct ir_inst *saturation = ir_emit(&s->builder, IR_F2F, inst->defs[0].size, 1, inner->srcs, 1);
    saturation->saturate = true;
    return saturation->defs[0];
}

static struct ir_operand simplify_conversion(struct simplifier *s, const struct ir_inst *inst)
{
    struct ir_operand x = inst->srcs[0];
    enum ir_size size = inst->defs[0].size;
    const struct ir_inst *inner = defined_by(s, x, inst->op == IR_F2F ? IR_F2F : IR_TRUNC);
    if (inst->op != IR_F2F)
        return inner ? ir_convert(&s->builder, inst->op, size, inner->srcs[0]) : NO_RULE;
    if (x.size == size)
        return x;
    return inner && !inner->saturate && inner->srcs[0].size == size && size < x.size ? inner->srcs[0] : NO_RULE;
}

struct ir_operand simplify_float(struct simplifier *s, const struct ir_inst *inst)
{
    struct ir_builder *b = &s->builder;
    struct ir_operand x = inst->srcs[0], y = inst->srcs[inst->src_count > 1];
    const struct ir_inst *inner;
    b->hints = inst->hints;
    if (inst->saturate)
        return NO_RULE;
    switch (inst->op) {
    case IR_FNEG: return (inner = defined_by(s, x, IR_FNEG)) ? inner->srcs[0] : NO_RULE;
    case IR_FABS:
        inner = defined_by(s, x, IR_FNEG);
        return inner ? ir_unary(b, IR_FABS, inner->srcs[0]) : defined_by(s, x, IR_FABS) ? x : NO_RULE;
    case IR_FADD: return adds_nothing(inst, y) ? x : NO_RULE;
    case IR_FMUL: return is_number(y, 1) ? x : is_number(y, -1) ? ir_unary(b, IR_FNEG, x) : NO_RULE;
    case IR_FMAD:
        if (adds_nothing(inst, inst->srcs[2]))
            return ir_binary(b, IR_FMUL, x, y);
        if (is_number(y, 1) || is_number(y, -1))
            return ir_binary(b, IR_FADD, ir_binary(b, IR_FMUL, x, y), inst->srcs[2]);
        return NO_RULE;
    case IR_FMIN:
    case IR_FMAX: return find_saturation(s, inst);
    case IR_FRCP:
        inner = defined_by(s, x, IR_FSQRT);
        return inner && inst->hints & IR_MAY_APPROXIMATE ? ir_unary(b, IR_FRSQRT, inner->srcs[0]) : NO_RULE;
    case IR_F2F:
    case IR_F2S:
    case IR_F2U: return simplify_conversion(s, inst);
    default: return NO_RULE;
    }
}
