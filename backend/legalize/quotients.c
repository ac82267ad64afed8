/* Divides floats. A reciprocal of 1 ulp and a product stay within OpenCL's 2.5 ulp, if the divisor and its reciprocal
 * are both normal. If they may not be, both operands are scaled first:
 *
 *     fdiv x, y      ->      s = a power of two that suits y;  (x * s) * frcp(y * s)
 *
 * That takes twice as long as the maths unit's own division, but all that follows from y alone is computed once for
 * quotients that share it. So the unit divides only by a number that few share. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "legalize/legalize.h"

#include <math.h>

enum { MOST_QUOTIENTS_FOR_THE_UNIT = 2 };

/* What a divisor may be that its reciprocal cannot serve: so large that this is a denormal, or a denormal itself. */
enum extreme { MAY_BE_HUGE = 1 << 0, MAY_BE_DENORMAL = 1 << 1 };

/* A sum with an ordinary number is zero, or at least half of that number's last place. */
static bool is_ordinary(struct ir_operand x)
{
    return ir_is_immediate(x) && x.size == IR_32 && fabs(ir_float_value(x)) > 0x1p-60;
}

static unsigned extremes_of(struct ir_inst *const *definitions, struct ir_operand y)
{
    if (ir_is_immediate(y))
        return fabs(ir_float_value(y)) < 0x1p126 && fabs(ir_float_value(y)) >= 0x1p-126 ? 0
                                                                                        : MAY_BE_DENORMAL | MAY_BE_HUGE;
    const struct ir_inst *inst = ir_is_value(y) ? definitions[y.value] : NULL;
    switch (inst ? inst->op : IR_PHI) {
    case IR_S2F:
    case IR_U2F:
    case IR_FSQRT:
    case IR_FRSQRT: return 0;
    case IR_FADD: return is_ordinary(inst->srcs[1]) ? MAY_BE_HUGE : MAY_BE_DENORMAL | MAY_BE_HUGE;
    default: return MAY_BE_DENORMAL | MAY_BE_HUGE;
    }
}

/* A half is widened to a float, where it is never extreme. */
static unsigned extremes_to_handle(struct ir_inst *const *definitions, const struct ir_inst *division)
{
    struct ir_operand x = division->srcs[0];
    bool is_reciprocal = ir_is_immediate(x) && fabs(ir_float_value(x)) == 1;
    if (x.size == IR_16 || is_reciprocal || division->hints & IR_MAY_APPROXIMATE)
        return 0;
    return extremes_of(definitions, division->srcs[1]);
}

/* The two ways may differ in the last bit, so this decides before a variant knows more than the general code. */
void choose_quotients(struct ir_function *function)
{
    if (!function->kernel->part->has_full_division)
        return;
    ARRAY(struct ir_inst *) divisions = {0};
    struct arena *arena = arena_temporary(function->kernel->arena);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (inst->op == IR_FDIV && ir_is_value(inst->srcs[1]))
                ARRAY_PUSH(arena, divisions, inst);
    if (!divisions.count)
        return;

    struct ir_inst **definitions = ir_find_definitions(function);
    const uint64_t *varying = ir_find_varying(function);
    uint32_t *quotients = ARENA_NEW(arena, uint32_t, function->value_count);
    for (unsigned i = 0; i < divisions.count; i++)
        quotients[divisions.items[i]->srcs[1].value]++;
    for (unsigned i = 0; i < divisions.count; i++) {
        struct ir_inst *inst = divisions.items[i];
        struct ir_operand y = inst->srcs[1];
        const struct ir_inst *definition = definitions[y.value];
        bool is_invariant = inst->block->loop && !ir_loop_contains(inst->block->loop, definition->block);
        if (extremes_to_handle(definitions, inst) && quotients[y.value] <= MOST_QUOTIENTS_FOR_THE_UNIT &&
            !is_invariant && ir_varies_at(varying, definition, y, inst->block))
            inst->op = IR_FQUOTIENT;
    }
}

/* A power of two near the fourth root of 1 / |y|. As it lies between 1 and 1 / |y|, a dividend that is scaled by it
 * overflows or underflows only if the quotient does. */
static struct ir_operand moderating_scale(struct ir_builder *b, struct ir_operand y)
{
    enum { EXPONENT_SHIFT = 23, BIAS = 127, HIGH_EXPONENT_BITS = 0xfc << EXPONENT_SHIFT };
    struct ir_operand quarter = ir_binary_imm(b, IR_LSHR, ir_binary_imm(b, IR_AND, y, HIGH_EXPONENT_BITS), 2);
    return ir_binary(b, IR_ISUB, ir_imm32((BIAS + BIAS / 4) << EXPONENT_SHIFT), quarter);
}

static struct ir_operand divide(struct ir_builder *b, struct ir_operand x, struct ir_operand y, unsigned extremes)
{
    const struct ir_kernel *kernel = b->block->function->kernel;
    if (!extremes)
        return ir_binary(b, IR_FMUL, x, ir_unary(b, IR_FRCP, y));
    struct ir_operand scale;
    if (extremes & MAY_BE_DENORMAL && kernel->part->has_float_denormals && !kernel->flushes_denormals) {
        scale = moderating_scale(b, y);
    } else {
        struct ir_operand is_huge = ir_compare(b, IR_FCMP, IR_GE, ir_unary(b, IR_FABS, y), ir_float(IR_32, 0x1p125));
        scale = ir_select(b, is_huge, ir_float(IR_32, 0x1p-4), ir_float(IR_32, 1));
    }
    struct ir_operand inverse = ir_unary(b, IR_FRCP, ir_binary(b, IR_FMUL, y, scale));
    return ir_binary(b, IR_FMUL, ir_binary(b, IR_FMUL, x, scale), inverse);
}

void lower_quotients(struct ir_function *function)
{
    struct ir_inst **definitions = ir_find_definitions(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            if (inst->op != IR_FDIV)
                continue;
            struct ir_builder b = ir_before(inst);
            b.infers_uniforms = false;
            b.hints = inst->hints & IR_MAY_APPROXIMATE ? inst->hints : 0;
            struct ir_operand x = inst->srcs[0], y = inst->srcs[1];
            if (x.size == IR_16) {
                x = ir_convert(&b, IR_F2F, IR_32, x);
                y = ir_convert(&b, IR_F2F, IR_32, y);
            }
            struct ir_operand quotient = divide(&b, x, y, extremes_to_handle(definitions, inst));
            ir_replace_with(inst, inst->defs[0].size == IR_16 ? ir_convert(&b, IR_F2F, IR_16, quotient) : quotient);
        }
}
