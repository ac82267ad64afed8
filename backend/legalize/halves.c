/* Computes in floats what the part cannot compute in halves. Programs need not ask for half arithmetic to get it: LLVM
 * narrows a float operation on what vload_half gave, wherever that keeps the result.
 *
 *     %2:16 = fadd %0, %1     ->     %3 = f2f %0;  %4 = f2f %1;  %5 = fadd %3, %4;  %2:16 = f2f %5
 *
 * A float holds a sum or a product of halves so well that rounding it twice is harmless (Figueroa, "When is double
 * rounding innocuous?", 1995). Only an fmad may differ from a fused one, as OpenCL's mad is allowed to. */
#include "ir/builder.h"
#include "legalize/legalize.h"

enum { HALF_SIGN = 0x8000 };

/* Later passes take care of the conversions, and of what no part does in halves. */
static bool computes_halves(const struct ir_inst *inst)
{
    if (ir_ops[inst->op].kind != IR_KIND_FLOAT || !inst->src_count || inst->srcs[0].size != IR_16)
        return false;
    return inst->op == IR_F2F ? inst->defs[0].size == IR_16 : !ir_op_has(inst->op, IR_CONVERTS | IR_NEEDS_SINGLE);
}

static bool changes_sign(const struct ir_inst *inst)
{
    return inst->op == IR_FNEG || inst->op == IR_FABS;
}

/* A modifier on the source of f16to32 would negate an integer. On Broadwell it makes a move arithmetic, which may flush
 * a denormal that vstore_half must keep. */
static struct ir_operand change_sign(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_operand bits = ir_convert(b, IR_HALF_TO_BITS, IR_32, inst->srcs[0]);
    bits =
        inst->op == IR_FNEG ? ir_binary_imm(b, IR_XOR, bits, HALF_SIGN) : ir_binary_imm(b, IR_AND, bits, HALF_SIGN - 1);
    return ir_convert(b, IR_BITS_TO_HALF, IR_16, bits);
}

static void widen(struct ir_inst *inst)
{
    struct ir_builder b = ir_before(inst);
    b.infers_uniforms = false;
    if (changes_sign(inst)) {
        ir_replace_with(inst, change_sign(&b, inst));
        return;
    }
    ir_for_each_src(src, inst)
        *src = ir_convert(&b, IR_F2F, IR_32, *src);
    if (inst->op == IR_FCMP)
        return;
    struct ir_operand result = inst->defs[0];
    inst->defs[0] = ir_new_value(inst->block->function, IR_32, result.file);
    b = ir_after(inst);
    ir_emit(&b, IR_F2F, IR_16, 1, inst->defs, 1)->defs[0] = result;
}

void lower_half_arithmetic(struct ir_function *function)
{
    const struct device_part *part = function->kernel->part;
    if (part->has_half_denormals)
        return;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (computes_halves(inst) && (!part->has_fp16 || changes_sign(inst)))
                widen(inst);
}
