/* Spares the maths unit, on which an integer division takes as long as a dozen additions.
 *
 *     q = x / y; r = x % y        ->    q = x / y; r = x - q * y         which is how C defines the remainder
 *     unsigned x / argument       ->    t = umul_high(x, m); (t + (x - t >> s1)) >> s2
 *     x / argument, x <= 2^31     ->    umul_high(x + 1, m) >> s         signed numbers go by their magnitudes
 *     x / uniform or invariant    ->    umul_high(x, (2^32 - 1) / y), or one more
 *
 * The host works out an argument's multipliers and shifts for each launch. Each form is exact for every divisor but 0.
 */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_COMPARED = 32, MAX_DIVISORS = 8 };

struct divider {
    struct ir_kernel *kernel;
    struct ir_inst **definitions;
    const uint32_t *zeros;
    const uint64_t *varying;
    ARRAY(struct ir_inst *) divisions;
    const struct ir_inst *divisors[MAX_DIVISORS]; /* each takes a few params */
    unsigned divisor_count;
};

static struct ir_operand derive(struct ir_builder *b, enum binary_param_kind kind, const struct ir_inst *param)
{
    unsigned position = ir_use_param(b->block->function->kernel, param->param.kind, param->param.a, param->param.b);
    return ir_param(b, kind, position, position);
}

/* Granlund and Montgomery, 1994, figure 4.1, with the multiplier and the shifts from the host. */
static struct ir_operand divide_by_param(struct ir_builder *b, struct ir_operand x, const struct ir_inst *param)
{
    struct ir_operand shifts = derive(b, BINARY_PARAM_RECIPROCAL_SHIFT, param);
    struct ir_operand high = ir_binary(b, IR_UMUL_HIGH, x, derive(b, BINARY_PARAM_RECIPROCAL, param));
    struct ir_operand rest = ir_binary(b, IR_LSHR, ir_binary(b, IR_ISUB, x, high), shifts);
    return ir_binary(b, IR_LSHR, ir_binary(b, IR_IADD, high, rest), ir_binary_imm(b, IR_LSHR, shifts, 16));
}

/* With s = floor(log2 d), the multiplier m falls short of 2^(32 + s) / d by e / d, where 0 < e <= d < 2^(s + 1). So the
 * product falls short of (x + 1) / d, but by no more than 1 / d (Robison, "N-bit unsigned division via N-bit
 * multiply-add", 2005). */
static struct ir_operand divide_magnitude(struct ir_builder *b, struct ir_operand x, const struct ir_inst *param)
{
    struct ir_operand multiplier = derive(b, BINARY_PARAM_LOW_RECIPROCAL, param);
    struct ir_operand high = ir_binary(b, IR_UMUL_HIGH, ir_binary_imm(b, IR_IADD, x, 1), multiplier);
    return ir_binary(b, IR_LSHR, high, derive(b, BINARY_PARAM_LOGARITHM, param));
}

static struct ir_operand with_sign_of(struct ir_builder *b, struct ir_operand x, struct ir_operand factor)
{
    struct ir_operand opposite = ir_binary(b, IR_ISUB, ir_imm32(0), factor);
    return ir_select(b, ir_compare(b, IR_SCMP, IR_LT, x, ir_imm32(0)), opposite, factor);
}

/* Signs are applied to the uniform factors, where they cost least. Those of a dividend that has none fold away. */
static struct ir_operand divide_signed(struct ir_builder *b, struct ir_operand x, const struct ir_inst *param,
                                       bool wants_remainder)
{
    struct ir_operand size = derive(b, BINARY_PARAM_MAGNITUDE, param);
    const struct ir_inst *size_param = b->before->previous;
    struct ir_operand quotient = divide_magnitude(b, ir_unary(b, IR_IABS, x), size_param);
    if (wants_remainder)
        return ir_binary(b, IR_ISUB, x, ir_binary(b, IR_IMUL, quotient, with_sign_of(b, x, size)));
    struct ir_operand divisor = ir_param(b, param->param.kind, param->param.a, param->param.b);
    return ir_binary(b, IR_IMUL, quotient, with_sign_of(b, x, with_sign_of(b, divisor, ir_imm32(1))));
}

/* The estimate falls short of x / y by less than x / 2^32. */
static struct ir_operand divide_by_inverse(struct ir_builder *b, struct ir_operand x, struct ir_operand y,
                                           bool wants_remainder)
{
    struct ir_operand estimate = ir_binary(b, IR_UMUL_HIGH, x, ir_binary(b, IR_UDIV, ir_imm32(UINT32_MAX), y));
    struct ir_operand rest = ir_binary(b, IR_ISUB, x, ir_binary(b, IR_IMUL, estimate, y));
    if (wants_remainder)
        return ir_binary(b, IR_UMIN, rest, ir_binary(b, IR_ISUB, rest, y));
    return ir_binary(b, IR_ISUB, estimate, ir_convert(b, IR_MASK, IR_32, ir_compare(b, IR_UCMP, IR_GE, rest, y)));
}

static struct ir_operand divide_signed_by_inverse(struct ir_builder *b, struct ir_operand x, struct ir_operand y,
                                                  bool wants_remainder)
{
    struct ir_operand size = ir_unary(b, IR_IABS, x);
    struct ir_operand result = divide_by_inverse(b, size, ir_unary(b, IR_IABS, y), wants_remainder);
    return with_sign_of(b, wants_remainder ? x : ir_binary(b, IR_XOR, x, y), result);
}

/* Whether the divisor's inverse would be computed far less often than the division is. */
static bool is_inverse_shared(const struct divider *d, const struct ir_inst *inst, const struct ir_inst *divisor)
{
    if (!divisor || !bitset_has(d->varying, inst->defs[0].value))
        return false;
    const struct ir_loop *loop = inst->block->loop;
    return !bitset_has(d->varying, divisor->defs[0].value) || (loop && !ir_loop_contains(loop, divisor->block));
}

static bool takes_divisor(struct divider *d, const struct ir_inst *divisor)
{
    if (!divisor || divisor->op != IR_PARAM || divisor->param.kind == BINARY_PARAM_BUFFER_ADDRESS)
        return false;
    for (unsigned i = 0; i < d->divisor_count; i++)
        if (d->divisors[i] == divisor)
            return true;
    if (d->divisor_count == MAX_DIVISORS)
        return false;
    d->divisors[d->divisor_count++] = divisor;
    return true;
}

static bool has_quotient_nearby(const struct divider *d, unsigned index, enum ir_op division)
{
    const struct ir_inst *remainder = d->divisions.items[index];
    for (unsigned i = index > MAX_COMPARED ? index - MAX_COMPARED : 0;
         i < d->divisions.count && i < index + MAX_COMPARED; i++) {
        const struct ir_inst *other = d->divisions.items[i];
        if (other->op == division && ir_same_operand(other->srcs[0], remainder->srcs[0]) &&
            ir_same_operand(other->srcs[1], remainder->srcs[1]) &&
            (ir_dominates(other->block, remainder->block) || ir_dominates(remainder->block, other->block)))
            return true;
    }
    return false;
}

/* The front end keeps a divisor from being 0 with umax, and the host's reciprocal of 0 is that of 1 too. */
static const struct ir_inst *find_divisor(const struct divider *d, struct ir_operand y)
{
    const struct ir_inst *inst = ir_is_value(y) ? d->definitions[y.value] : NULL;
    bool is_guard = inst && inst->op == IR_UMAX && ir_same_operand(inst->srcs[1], ir_imm32(1));
    return is_guard ? find_divisor(d, inst->srcs[0]) : inst;
}

/* Value numbering then finds the quotients that are equal. */
static void improve(struct divider *d, unsigned index)
{
    struct ir_inst *inst = d->divisions.items[index];
    struct ir_builder b = ir_before(inst);
    struct ir_operand x = inst->srcs[0], y = inst->srcs[1], quotient;
    const struct ir_inst *divisor = find_divisor(d, y);
    enum ir_op division = inst->op == IR_SDIV || inst->op == IR_SREM ? IR_SDIV : IR_UDIV;
    bool wants_remainder = inst->op != division;
    bool is_by_param = takes_divisor(d, divisor);
    if (is_by_param && division == IR_SDIV) {
        ir_replace_with(inst, divide_signed(&b, x, divisor, wants_remainder));
        return;
    }
    if (!is_by_param && is_inverse_shared(d, inst, divisor)) {
        ir_replace_with(
            inst, (division == IR_SDIV ? divide_signed_by_inverse : divide_by_inverse)(&b, x, y, wants_remainder));
        return;
    }
    if (is_by_param)
        quotient = (ir_operand_zeros(d->zeros, x) >> 31 ? divide_magnitude : divide_by_param)(&b, x, divisor);
    else if (wants_remainder && has_quotient_nearby(d, index, division))
        quotient = ir_binary(&b, division, x, y);
    else
        return;
    ir_replace_with(inst, wants_remainder ? ir_binary(&b, IR_ISUB, x, ir_binary(&b, IR_IMUL, quotient, y)) : quotient);
}

void opt_divisions(struct ir_function *function)
{
    struct divider d = {.kernel = function->kernel};
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (ir_op_has(inst->op, IR_DIVIDES))
                ARRAY_PUSH(arena_temporary(d.kernel->arena), d.divisions, inst);
    if (!d.divisions.count)
        return;
    d.definitions = ir_find_definitions(function);
    d.zeros = ir_find_zeros(function);
    d.varying = ir_find_varying(function);
    for (unsigned i = 0; i < d.divisions.count; i++)
        improve(&d, i);
}
