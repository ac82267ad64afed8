/* Computes small numbers in the packed file, where sixteen lanes take one register and half the time:
 *
 *     %2 = iadd %0.ub0, -%1.ub0          %2:16 = iadd %0.ub0, -%1.ub0
 *     %3 = iadd |%2|, %4          ->     %3 = iadd |%2.w0|, %4
 *
 * A value moves only if all its users can read a word in place, so no instruction is added. The files divide the
 * registers between them for good, so only functions that gain much are changed. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/liveness.h"
#include "select/select.h"

enum { LEAST_SHARE = 10 }; /* one in so many instructions */
enum { WORD_BITS = 16 };

static bool is_narrow(struct ir_operand x)
{
    return ir_subword_is_byte(x.subword) || ir_subword_is_word(x.subword);
}

/* The subword that gives all of a source to its instruction, or IR_WHOLE if there is none. A word is extended by its
 * own type, which must not contradict the operation's. */
static enum ir_subword word_for(const struct ir_interval *intervals, const struct ir_inst *inst, struct ir_operand x)
{
    if (x.subword)
        return is_narrow(x) ? x.subword : IR_WHOLE;
    x.negate = x.absolute = false;
    struct ir_interval interval = ir_operand_interval(intervals, x);
    if (inst->op != IR_ASHR && ir_lies_within(interval, 0, UINT16_MAX))
        return IR_U16;
    bool takes_signs = ir_ops[inst->op].kind == IR_KIND_SIGNED || inst->op == IR_MOV;
    return takes_signs && ir_lies_within(interval, INT16_MIN, INT16_MAX) ? IR_S16 : IR_WHOLE;
}

static bool may_give_word(const struct ir_interval *intervals, const struct ir_inst *inst)
{
    if (!ir_has_word_form(inst->op) || inst->is_scalar || inst->defs[0].size != IR_32)
        return false;
    if (ir_op_has(inst->op, IR_SHIFTS) && !(ir_is_immediate(inst->srcs[1]) && inst->srcs[1].bits < WORD_BITS))
        return false;
    ir_for_each_src(src, inst)
        if (!word_for(intervals, inst, *src) || (src->negate && inst->op != IR_IADD))
            return false;
    struct ir_interval result = intervals[inst->defs[0].value];
    return ir_lies_within(result, 0, UINT16_MAX) || ir_lies_within(result, INT16_MIN, INT16_MAX);
}

static bool may_read_word(const struct ir_interval *intervals, const struct ir_inst *inst, const struct ir_operand *src)
{
    enum ir_subword word = word_for(intervals, inst, *src);
    if ((word != IR_U8 && word != IR_U16 && word != IR_S16) ||
        (src->negate && inst->op != IR_IADD && inst->op != IR_MOV))
        return false;
    if (inst->op == IR_SCMP || inst->op == IR_UCMP)
        return true;
    /* A product's word comes second, unless both are. */
    if (inst->op == IR_IMUL && src == inst->srcs && !word_for(intervals, inst, inst->srcs[1]))
        return false;
    bool takes_subwords = ir_has_word_form(inst->op) || inst->op == IR_MOV || inst->op == IR_S2F || inst->op == IR_U2F;
    return takes_subwords && inst->defs[0].size == IR_32;
}

static bool gains_much(const struct ir_function *function, const uint64_t *packed)
{
    uint64_t all = 0, faster = 0;
    ir_for_each_block(block, function) {
        ir_for_each_inst(inst, block) {
            all += inst->is_scalar ? 0 : ir_block_weight(block);
            faster += inst->def_count && bitset_has(packed, inst->defs[0].value) ? ir_block_weight(block) : 0;
        }
    }
    return faster * LEAST_SHARE >= all;
}

static void pack(const struct ir_interval *intervals, struct ir_inst *inst, const uint64_t *packed)
{
    bool gives_word = inst->def_count && bitset_has(packed, inst->defs[0].value);
    ir_for_each_src(src, inst) {
        bool is_packed = ir_is_value(*src) && bitset_has(packed, src->value);
        if ((is_packed || gives_word) && !ir_is_immediate(*src))
            src->subword = word_for(intervals, inst, *src);
        if (is_packed)
            src->size = IR_16, src->file = IR_FILE_PACKED;
    }
    if (gives_word)
        inst->defs[0].size = IR_16, inst->defs[0].file = IR_FILE_PACKED;
}

void lower_words(struct ir_function *function)
{
    const struct ir_interval *intervals = ir_find_intervals(function, ir_find_zeros(function));
    uint64_t *packed = bitset_new(arena_temporary(function->kernel->arena), function->value_count);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (may_give_word(intervals, inst))
                bitset_add(packed, inst->defs[0].value);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            ir_for_each_src(src, inst)
                if (ir_is_value(*src) && bitset_has(packed, src->value) && !may_read_word(intervals, inst, src))
                    bitset_remove(packed, src->value);
    if (!gains_much(function, packed))
        return;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            pack(intervals, inst, packed);
}
