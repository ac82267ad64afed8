/* Rules for 32-bit integers, and for moving bits between sizes. LLVM has done the general work; these clear up after
 * the splitting of vectors, addresses and 64-bit integers. */
#include "opt/rules.h"

static bool is_power_of_two(struct ir_operand x)
{
    return ir_is_immediate(x) && x.bits && !(x.bits & (x.bits - 1));
}

static unsigned log2_of(struct ir_operand x)
{
    return (unsigned)__builtin_ctzll(x.bits);
}

static bool is_nonnegative(const struct simplifier *s, struct ir_operand x)
{
    return !(possible_bits(s, x) >> 31);
}

static struct ir_operand negation_of(const struct simplifier *s, struct ir_operand x)
{
    const struct ir_inst *difference = defined_by(s, x, IR_ISUB);
    return difference && is_constant(difference->srcs[0], 0) ? difference->srcs[1] : NO_RULE;
}

/* (x op c1) op c2 = x op (c1 op c2) */
static struct ir_operand merge_constants(struct simplifier *s, enum ir_op op, struct ir_operand x, struct ir_operand y)
{
    const struct ir_inst *inner = ir_is_immediate(y) ? defined_with_constant(s, x, op) : NULL;
    return inner ? ir_binary(&s->builder, op, inner->srcs[0], ir_binary(&s->builder, op, inner->srcs[1], y)) : NO_RULE;
}

static struct ir_operand simplify_sum(struct simplifier *s, struct ir_operand x, struct ir_operand y)
{
    if (is_constant(y, 0))
        return x;
    for (unsigned side = 0; side < 2; side++) {
        struct ir_operand one = side ? y : x, other = side ? x : y;
        const struct ir_inst *difference = defined_by(s, one, IR_ISUB);
        if (difference && ir_same_operand(difference->srcs[1], other))
            return difference->srcs[0];
        if (negation_of(s, one).kind)
            return ir_binary(&s->builder, IR_ISUB, other, negation_of(s, one));
    }
    return merge_constants(s, IR_IADD, x, y);
}

static struct ir_operand simplify_difference(struct simplifier *s, struct ir_operand x, struct ir_operand y)
{
    const struct ir_inst *sum = defined_by(s, x, IR_IADD);
    if (ir_same_operand(x, y))
        return ir_imm32(0);
    if (ir_is_immediate(y))
        return ir_binary_imm(&s->builder, IR_IADD, x, -y.bits);
    if (negation_of(s, y).kind)
        return ir_binary(&s->builder, IR_IADD, x, negation_of(s, y));
    for (unsigned side = 0; sum && side < 2; side++)
        if (ir_same_operand(sum->srcs[side], y))
            return sum->srcs[!side];
    const struct ir_inst *larger = defined_by(s, x, IR_UMAX), *smaller = defined_by(s, y, IR_UMIN);
    if (larger && smaller && is_nonnegative(s, x) && ir_same_operand(larger->srcs[0], smaller->srcs[0]) &&
        ir_same_operand(larger->srcs[1], smaller->srcs[1]))
        return ir_unary(&s->builder, IR_IABS, ir_binary(&s->builder, IR_ISUB, larger->srcs[0], larger->srcs[1]));
    return NO_RULE;
}

static struct ir_operand simplify_product(struct simplifier *s, struct ir_operand x, struct ir_operand y)
{
    const struct ir_inst *shifted = defined_with_constant(s, x, IR_SHL);
    if (is_power_of_two(y))
        return ir_binary_imm(&s->builder, IR_SHL, x, log2_of(y));
    if (is_constant(y, UINT32_MAX))
        return ir_binary(&s->builder, IR_ISUB, ir_imm32(0), x);
    if (shifted && ir_is_immediate(y) && y.bits << shifted->srcs[1].bits % 32 <= UINT16_MAX)
        return ir_binary_imm(&s->builder, IR_IMUL, shifted->srcs[0], y.bits << shifted->srcs[1].bits % 32);
    return merge_constants(s, IR_IMUL, x, y);
}

/* Whether `x` is the distance between two numbers that fit a mask of low bits, and so fits it too. */
static bool is_distance_within(const struct simplifier *s, struct ir_operand x, uint64_t mask)
{
    const struct ir_inst *magnitude = defined_by(s, x, IR_IABS);
    const struct ir_inst *difference = magnitude ? defined_by(s, magnitude->srcs[0], IR_ISUB) : NULL;
    return difference && mask <= INT32_MAX && !(mask & (mask + 1)) &&
           (possible_bits(s, difference->srcs[0]) | possible_bits(s, difference->srcs[1])) <= mask;
}

static struct ir_operand simplify_and(struct simplifier *s, struct ir_operand x, struct ir_operand y)
{
    if (ir_same_operand(x, y) || (ir_is_immediate(y) && !(possible_bits(s, x) & ~y.bits)))
        return x;
    if (!ir_is_immediate(y))
        return NO_RULE;
    if (is_distance_within(s, x, y.bits))
        return x;
    const struct ir_inst *extended = defined_with_constant(s, x, IR_SEXT), *joined = defined_by(s, x, IR_OR);
    const struct ir_inst *sum = defined_with_constant(s, x, IR_IADD);
    if (sum && y.bits < (sum->srcs[1].bits & -sum->srcs[1].bits))
        return ir_binary(&s->builder, IR_AND, sum->srcs[0], y);
    /* A mask that only clears low bits commutes with adding above them. */
    if (sum && is_power_of_two(ir_imm32(-(uint32_t)y.bits)) && !(sum->srcs[1].bits & ~y.bits))
        return ir_binary(&s->builder, IR_IADD, ir_binary(&s->builder, IR_AND, sum->srcs[0], y), sum->srcs[1]);
    const struct ir_inst *sign = defined_with_constant(s, x, IR_ASHR);
    if (sign && sign->srcs[1].bits == 31 && y.bits == 1)
        return ir_binary(&s->builder, IR_LSHR, sign->srcs[0], sign->srcs[1]);
    if (extended && !(y.bits >> extended->srcs[1].bits))
        return ir_binary(&s->builder, IR_AND, extended->srcs[0], y);
    for (unsigned side = 0; joined && side < 2; side++)
        if (!(possible_bits(s, joined->srcs[side]) & y.bits))
            return ir_binary(&s->builder, IR_AND, joined->srcs[!side], y);
    return merge_constants(s, IR_AND, x, y);
}

static struct ir_operand simplify_shift(struct simplifier *s, enum ir_op op, struct ir_operand x, struct ir_operand y)
{
    struct ir_builder *b = &s->builder;
    const struct ir_inst *masked = defined_with_constant(s, y, IR_AND);
    if (masked && masked->srcs[1].bits % 32 == 31)
        return ir_binary(b, op, x, masked->srcs[0]);
    if (op == IR_ASHR && is_nonnegative(s, x))
        return ir_binary(b, IR_LSHR, x, y);
    if (!ir_is_immediate(y))
        return NO_RULE;
    unsigned count = y.bits % 32;
    if (!count)
        return x;
    if (count != y.bits)
        return ir_binary_imm(b, op, x, count);

    const struct ir_inst *inner = defined_with_constant(s, x, op), *left = defined_with_constant(s, x, IR_SHL);
    if (inner && (op == IR_ROTL || count + inner->srcs[1].bits < 32))
        return ir_binary_imm(b, op, inner->srcs[0], count + inner->srcs[1].bits);
    if (inner && op == IR_ASHR)
        return ir_binary_imm(b, op, inner->srcs[0], 31);
    if (left && left->srcs[1].bits == count && op == IR_LSHR)
        return ir_binary_imm(b, IR_AND, left->srcs[0], UINT32_MAX >> count);
    if (left && left->srcs[1].bits == count && op == IR_ASHR && (count == 16 || count == 24))
        return ir_binary_imm(b, IR_SEXT, left->srcs[0], 32 - count);
    const struct ir_inst *product = defined_with_constant(s, x, IR_IMUL), *right = defined_with_constant(s, x, IR_LSHR);
    if (product && op == IR_SHL && product->srcs[1].bits << count <= UINT16_MAX)
        return ir_binary_imm(b, IR_IMUL, product->srcs[0], product->srcs[1].bits << count);
    if (right && op == IR_SHL && right->srcs[1].bits == count)
        return ir_binary_imm(b, IR_AND, right->srcs[0], UINT32_MAX << count);
    const struct ir_inst *sum = op == IR_LSHR ? defined_with_constant(s, x, IR_IADD) : NULL;
    if (sum && !(sum->srcs[1].bits % (1u << count)) && possible_bits(s, sum->srcs[0]) + sum->srcs[1].bits <= UINT16_MAX)
        return ir_binary_imm(b, IR_IADD, ir_binary(b, op, sum->srcs[0], y), sum->srcs[1].bits >> count);
    const struct ir_inst *joined = op == IR_LSHR ? defined_by(s, x, IR_OR) : NULL;
    for (unsigned side = 0; joined && side < 2; side++)
        if (!(possible_bits(s, joined->srcs[side]) >> count))
            return ir_binary(b, op, joined->srcs[!side], y);
    return NO_RULE;
}

static struct ir_operand simplify_extension(struct simplifier *s, struct ir_operand x, struct ir_operand bits)
{
    const struct ir_inst *inner = defined_with_constant(s, x, IR_SEXT), *masked = defined_with_constant(s, x, IR_AND);
    if (bits.bits >= 32 || !(possible_bits(s, x) >> (bits.bits - 1)) || (inner && inner->srcs[1].bits <= bits.bits))
        return x;
    if (masked && !(~masked->srcs[1].bits & ((1u << bits.bits) - 1)))
        return ir_binary(&s->builder, IR_SEXT, masked->srcs[0], bits);
    return NO_RULE;
}

static struct ir_operand simplify_bound(struct simplifier *s, enum ir_op op, struct ir_operand x, struct ir_operand y)
{
    bool is_ordered = op == IR_UMIN || op == IR_UMAX || (is_nonnegative(s, x) && is_nonnegative(s, y));
    bool is_minimum = op == IR_UMIN || op == IR_SMIN;
    if (ir_same_operand(x, y))
        return x;
    if (is_ordered && ir_is_immediate(y) && possible_bits(s, x) <= y.bits)
        return is_minimum ? x : y;
    if (is_ordered && is_constant(y, 0))
        return is_minimum ? y : x;
    return NO_RULE;
}

static struct ir_operand simplify_move(struct simplifier *s, enum ir_op op, struct ir_operand x, struct ir_operand y)
{
    const struct ir_inst *inner;
    switch (op) {
    case IR_LOW:
    case IR_HIGH: return (inner = defined_by(s, x, IR_PACK)) ? inner->srcs[op == IR_HIGH] : NO_RULE;
    case IR_PACK: {
        const struct ir_inst *low = defined_by(s, x, IR_LOW), *high = defined_by(s, y, IR_HIGH);
        return low && high && ir_same_operand(low->srcs[0], high->srcs[0]) ? low->srcs[0] : NO_RULE;
    }
    case IR_HALF_TO_BITS:
        inner = defined_by(s, x, IR_BITS_TO_HALF);
        return inner ? ir_binary_imm(&s->builder, IR_AND, inner->srcs[0], UINT16_MAX) : NO_RULE;
    case IR_BITS_TO_HALF:
        if ((inner = defined_with_constant(s, x, IR_AND)) && (uint16_t)inner->srcs[1].bits == UINT16_MAX)
            return ir_convert(&s->builder, op, IR_16, inner->srcs[0]);
        return (inner = defined_by(s, x, IR_HALF_TO_BITS)) ? inner->srcs[0] : NO_RULE;
    default: return NO_RULE;
    }
}

struct ir_operand simplify_integer(struct simplifier *s, const struct ir_inst *inst)
{
    struct ir_builder *b = &s->builder;
    struct ir_operand x = inst->srcs[0], y = inst->srcs[inst->src_count > 1];
    const struct ir_inst *inner;
    switch (inst->op) {
    case IR_IADD: return simplify_sum(s, x, y);
    case IR_ISUB: return simplify_difference(s, x, y);
    case IR_IMUL: return simplify_product(s, x, y);
    case IR_UMUL_HIGH:
        return is_power_of_two(y) && y.bits > 1 ? ir_binary_imm(b, IR_LSHR, x, 32 - log2_of(y)) : NO_RULE;
    case IR_SMUL_HIGH: return is_nonnegative(s, x) && is_nonnegative(s, y) ? ir_binary(b, IR_UMUL_HIGH, x, y) : NO_RULE;
    case IR_IABS: return is_nonnegative(s, x) ? x : NO_RULE;
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return simplify_bound(s, inst->op, x, y);
    case IR_AND: return simplify_and(s, x, y);
    case IR_OR:
        if (is_constant(y, UINT32_MAX))
            return y;
        return is_constant(y, 0) || ir_same_operand(x, y) ? x : merge_constants(s, IR_OR, x, y);
    case IR_XOR:
        if (is_constant(y, UINT32_MAX))
            return ir_unary(b, IR_NOT, x);
        return is_constant(y, 0) ? x : ir_same_operand(x, y) ? ir_imm32(0) : merge_constants(s, IR_XOR, x, y);
    case IR_NOT: return (inner = defined_by(s, x, IR_NOT)) ? inner->srcs[0] : NO_RULE;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_ROTL: return simplify_shift(s, inst->op, x, y);
    case IR_SEXT: return simplify_extension(s, x, y);
    default: return simplify_move(s, inst->op, x, y);
    }
}
