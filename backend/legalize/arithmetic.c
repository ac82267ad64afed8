/* Expands the operations that the part lacks into ones that it has. The optimiser runs afterwards, so an expansion
 * need not look for what it can share.
 *
 *     rotl x, n      ->      x << n | x >> 32 - n     before Gen11; a shift reads only the low 5 bits of its count
 *
 * An expansion of integers gives the same bits. One of floats keeps within the error that OpenCL C allows. */
#include "ir/builder.h"
#include "legalize/legalize.h"

#include <float.h>
#include <math.h>

static struct ir_operand to_single(struct ir_builder *b, struct ir_operand x)
{
    return ir_convert(b, IR_F2F, IR_32, x);
}

static struct ir_operand expand_single(struct ir_builder *b, enum ir_op op, struct ir_operand x, struct ir_operand y)
{
    if (op == IR_CEIL)
        return ir_unary(b, IR_FNEG, ir_unary(b, IR_FLOOR, ir_unary(b, IR_FNEG, x)));
    return op == IR_FPOW ? ir_binary(b, op, x, y) : ir_unary(b, op, x);
}

/* Rounds to odd on the way, which keeps the second rounding right (Boldo and Melquiond, 2005). */
static struct ir_operand double_to_half(struct ir_builder *b, struct ir_operand x)
{
    enum { DROPPED_BITS = (1 << 29) - 1 };
    struct ir_operand low = ir_convert(b, IR_LOW, IR_32, x), high = ir_convert(b, IR_HIGH, IR_32, x);
    struct ir_operand sticky = ir_binary_imm(b, IR_IADD, ir_binary_imm(b, IR_AND, low, DROPPED_BITS), DROPPED_BITS);
    low = ir_binary_imm(b, IR_AND, ir_binary(b, IR_OR, low, sticky), ~(uint32_t)DROPPED_BITS);
    return ir_convert(b, IR_F2F, IR_16, to_single(b, ir_pack(b, low, high)));
}

/* Adding 2^29 times the number's power of two pushes out the bits that a float lacks, so the conversion is exact. */
static struct ir_operand round_to_single(struct ir_builder *b, struct ir_operand x)
{
    /* UNIT is the lowest bit of the exponent in a double's high dword. */
    enum { UNIT = 1 << 20, BIAS = 1023, EXPONENT_MASK = 0x7ff * UNIT, LOST_BITS = DBL_MANT_DIG - FLT_MANT_DIG };
    enum { LEAST_POWER = (BIAS + FLT_MIN_EXP - 1) * UNIT, OVERFLOW_POWER = (BIAS + FLT_MAX_EXP) * UNIT };
    b->hints = 0;
    struct ir_operand high = ir_convert(b, IR_HIGH, IR_32, x), power = ir_binary_imm(b, IR_AND, high, EXPONENT_MASK);
    power = ir_binary_imm(b, IR_UMIN, ir_binary_imm(b, IR_UMAX, power, LEAST_POWER), OVERFLOW_POWER);
    struct ir_operand shifter = ir_pack(b, ir_imm32(0), ir_binary_imm(b, IR_IADD, power, LOST_BITS * UNIT));
    struct ir_operand sum = ir_binary(b, IR_FADD, ir_unary(b, IR_FABS, x), shifter);
    struct ir_operand rounded = ir_binary(b, IR_FADD, sum, ir_unary(b, IR_FNEG, shifter));
    struct ir_operand overflows = ir_compare(b, IR_FCMP, IR_GE, rounded, ir_float(IR_64, 0x1p128));
    struct ir_operand size = ir_select(b, overflows, ir_float(IR_32, INFINITY), to_single(b, rounded));
    return ir_binary(b, IR_OR, size, ir_binary_imm(b, IR_AND, high, 0x80000000));
}

static struct ir_operand expand_conversion(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_operand x = inst->srcs[0];
    enum ir_size size = inst->defs[0].size;
    if (x.size == IR_16 && (inst->op != IR_F2F || size == IR_64))
        return ir_convert(b, inst->op, size, to_single(b, x));
    if (size == IR_16 && inst->op != IR_F2F)
        return ir_convert(b, IR_F2F, IR_16, ir_convert(b, inst->op, IR_32, x));
    if (size == IR_16 && x.size == IR_64)
        return double_to_half(b, x);
    if (inst->op == IR_F2F && x.size == IR_64 && size == IR_32 &&
        device_needs(b->block->function->kernel->part, WA_ROUND_BEFORE_NARROWING))
        return round_to_single(b, x);
    return (struct ir_operand){0};
}

static struct ir_operand expand(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_operand x = inst->srcs[0], y = inst->srcs[inst->src_count > 1];
    if (ir_op_has(inst->op, IR_CONVERTS))
        return expand_conversion(b, inst);
    if (x.size == IR_16 && ir_op_has(inst->op, IR_NEEDS_SINGLE)) {
        x = to_single(b, x);
        return ir_convert(b, IR_F2F, IR_16, expand_single(b, inst->op, x, to_single(b, y)));
    }
    switch (inst->op) {
    case IR_CEIL: return expand_single(b, inst->op, x, y);
    case IR_CTZ: return ir_binary_imm(b, IR_UMIN, ir_unary(b, IR_FIND_LOW_BIT, x), 32);
    case IR_USUB_SAT: return ir_binary(b, IR_ISUB, ir_binary(b, IR_UMAX, x, y), y);
    case IR_SSUB_SAT: {
        /* x - y = ~(~x + y), which has no trouble with the negation of INT_MIN. */
        if (ir_is_immediate(y) && y.bits != 0x80000000)
            return ir_binary_imm(b, IR_SADD_SAT, x, -y.bits);
        return ir_unary(b, IR_NOT, ir_binary(b, IR_SADD_SAT, ir_unary(b, IR_NOT, x), y));
    }
    case IR_ROTL: {
        if (b->block->function->kernel->part->has_rotate)
            break;
        struct ir_operand rest = ir_binary(b, IR_ISUB, ir_imm32(32), y), upper = ir_binary(b, IR_SHL, x, y);
        return ir_binary(b, IR_OR, upper, ir_binary(b, IR_LSHR, x, rest));
    }
    case IR_SEXT:
        if (y.bits == 8 || y.bits == 16)
            break;
        return ir_binary_imm(b, IR_ASHR, ir_binary_imm(b, IR_SHL, x, 32 - y.bits), 32 - y.bits);
    default: break;
    }
    return (struct ir_operand){0};
}

void lower_arithmetic(struct ir_function *function)
{
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            if (!inst->src_count || !(ir_ops[inst->op].properties & IR_PURE))
                continue;
            struct ir_builder b = ir_before(inst);
            b.infers_uniforms = false;
            b.hints = inst->hints & IR_MAY_APPROXIMATE ? inst->hints : 0;
            struct ir_operand result = expand(&b, inst);
            if (result.kind)
                ir_replace_with(inst, result);
        }
}
