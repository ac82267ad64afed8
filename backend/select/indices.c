/* Folds constant terms and factors of an index into the access to an array in registers. The emitter has to multiply
 * and add anyway, and accesses that are left with one index can share an address.
 *
 *     %1 = iadd %0, 3
 *     %2 = shl %1, 2                         ->      %3 = read_element %0 [offset=12 scale=4]
 *     %3 = read_element %2 [scale=1]
 */
#include "ir/analysis.h"
#include "select/select.h"

static bool fold_into(struct ir_inst *access, const struct ir_inst *term)
{
    if (term->src_count != 2 || !ir_is_value(term->srcs[0]) || !ir_is_immediate(term->srcs[1]))
        return false;
    uint32_t constant = (uint32_t)term->srcs[1].bits, scale = access->element.scale;
    switch (term->op) {
    case IR_IADD: access->element.offset += scale * constant; break;
    case IR_ISUB: access->element.offset -= scale * constant; break;
    case IR_IMUL: access->element.scale = scale * constant; break;
    case IR_SHL: access->element.scale = scale << constant % 32; break;
    default: return false;
    }
    access->srcs[0] = term->srcs[0];
    return true;
}

void lower_indices(struct ir_function *function)
{
    if (!function->kernel->indexed_elements)
        return;
    struct ir_inst **definitions = ir_find_definitions(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            for (bool folds = ir_op_has(inst->op, IR_INDEXES); folds;)
                folds = ir_is_value(inst->srcs[0]) && fold_into(inst, definitions[inst->srcs[0].value]);
}
