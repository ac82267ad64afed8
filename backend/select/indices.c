/* Folds constant terms and factors of an index into the access to an array in registers. The emitter has to multiply
 * and add anyway, and accesses that are left with one index can share an address.
 *
 *     %1 = iadd %0, 3
 *     %2 = shl %1, 2                         ->      %3 = read_element %0 [offset=12 scale=4]
 *     %3 = read_element %2 [scale=1]
 *
 * Elements can then be told apart, so a read takes the value that its block has just read or written there. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "select/select.h"

enum { FARTHEST_REUSE = 40 };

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

static void reuse_element(struct ir_inst *read)
{
    const struct ir_inst *other = read->previous;
    for (unsigned i = 0; other && i < FARTHEST_REUSE && other->op != IR_CALL; i++, other = other->previous) {
        if (!ir_op_has(other->op, IR_INDEXES))
            continue;
        bool has_same_index =
            ir_same_operand(other->srcs[0], read->srcs[0]) && other->element.scale == read->element.scale;
        bool is_write = other->op == IR_WRITE_ELEMENT;
        if (has_same_index && other->element.offset == read->element.offset) {
            ir_replace_with(read, is_write ? other->srcs[1] : other->defs[0]);
            return;
        }
        if (is_write && !has_same_index)
            return;
    }
}

void lower_indices(struct ir_function *function)
{
    struct ir_inst **definitions = ir_find_definitions(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            for (bool folds = ir_op_has(inst->op, IR_INDEXES); folds;)
                folds = ir_is_value(inst->srcs[0]) && fold_into(inst, definitions[inst->srcs[0].value]);
            if (inst->op == IR_READ_ELEMENT)
                reuse_element(inst);
        }
}
