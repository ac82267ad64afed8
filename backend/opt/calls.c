/* A function computes in every lane, so its results count as varying, and so does all that follows from them. The sine
 * of an argument would be lost in that way, since large angles take a call. Where all lanes pass the same to a pure
 * function, one lane's result is therefore made uniform again:
 *
 *     %1 = call f %uniform       ->      %2 = call f %uniform;  %1 = reduce %2 [umax]
 */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

static bool has_shared_results(const struct ir_inst *call, struct ir_inst *const *definitions, const uint64_t *varying)
{
    ir_for_each_def(def, call)
        if (def->size != IR_32)
            return false;
    ir_for_each_src(src, call)
        if (ir_is_value(*src) && ir_varies_at(varying, definitions[src->value], *src, call->block))
            return false;
    return call->callee->is_pure;
}

void opt_share_results(struct ir_function *function)
{
    if (!function->index)
        return;
    struct ir_inst **definitions = ir_find_definitions(function);
    const uint64_t *varying = ir_find_varying(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            if (inst->op != IR_CALL || !has_shared_results(inst, definitions, varying))
                continue;
            struct ir_builder b = ir_after(inst);
            ir_for_each_def(def, inst) {
                struct ir_operand shared = *def;
                *def = ir_new_value(function, IR_32, IR_FILE_LANE);
                struct ir_inst *reduction = ir_emit(&b, IR_REDUCE, IR_32, 1, def, 1);
                reduction->reduction = IR_UMAX;
                reduction->defs[0] = shared;
            }
        }
}

void opt_find_pure_function(struct ir_function *function)
{
    function->is_pure = true;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (inst->op == IR_CALL)
                function->is_pure &= inst->callee->is_pure;
            else if (inst->op != IR_ARGUMENTS && !ir_is_invariant_read(inst))
                function->is_pure &= !ir_op_has(inst->op, IR_READS | IR_WRITES | IR_VARIES | IR_CONVERGES);
}
