/* Does an atomic once for the thread, where all lanes name one address. Memory would take them one after another.
 *
 *                                         $sum = reduce %x
 *     %old = atomic add $p, %x     ->     $first = atomic add $p, $sum [once]
 *                                         %old = $first + scan(%x) - %x
 *
 * Each lane gets what it would have had, had the lanes gone in their order with nobody between them. This runs just
 * before the analysis of uniformity, so that finds the same addresses uniform. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "select/select.h"

enum { WIDEST_THREAD = 32 };

static const uint8_t reductions[] = {
    [IR_ATOMIC_ADD] = IR_IADD,  [IR_ATOMIC_SUB] = IR_IADD,  [IR_ATOMIC_AND] = IR_AND,
    [IR_ATOMIC_OR] = IR_OR,     [IR_ATOMIC_XOR] = IR_XOR,   [IR_ATOMIC_SMIN] = IR_SMIN,
    [IR_ATOMIC_SMAX] = IR_SMAX, [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX,
};

struct site {
    struct ir_inst *atomic;
    bool has_shared_operand;
};

static struct ir_operand across_lanes(struct ir_builder *b, enum ir_op op, enum ir_op reduction, struct ir_operand x)
{
    struct ir_inst *inst = ir_emit(b, op, IR_32, 1, &x, 1);
    inst->reduction = reduction;
    inst->cluster_size = op == IR_SCAN ? WIDEST_THREAD : 0;
    return inst->defs[0];
}

static struct ir_operand count_times(struct ir_builder *b, struct ir_operand lanes, struct ir_operand x)
{
    struct ir_operand count = ir_unary(b, IR_POPCOUNT, lanes);
    return ir_same_operand(x, ir_imm32(1)) ? count : ir_binary(b, IR_IMUL, count, x);
}

static struct ir_operand total_of(struct ir_builder *b, const struct site *site, struct ir_operand active)
{
    enum ir_op reduction = reductions[site->atomic->memory.atomic];
    struct ir_operand x = site->atomic->srcs[1];
    if (!site->has_shared_operand || reduction == IR_XOR)
        return across_lanes(b, IR_REDUCE, reduction, x);
    return reduction == IR_IADD ? count_times(b, active, x) : x;
}

static struct ir_operand sum_of_earlier_lanes(struct ir_builder *b, const struct site *site, struct ir_operand active)
{
    struct ir_operand x = site->atomic->srcs[1];
    if (!site->has_shared_operand)
        return ir_binary(b, IR_ISUB, across_lanes(b, IR_SCAN, IR_IADD, x), x);
    struct ir_operand later = ir_binary(b, IR_SHL, ir_imm32(UINT32_MAX), ir_source(b, IR_LANE_ID, IR_32, 0));
    return count_times(b, ir_binary(b, IR_AND, active, ir_unary(b, IR_NOT, later)), x);
}

static void combine(const struct site *site)
{
    struct ir_inst *atomic = site->atomic;
    struct ir_builder b = ir_before(atomic);
    struct ir_operand all = ir_immediate(IR_BOOL, true), active = ir_emit(&b, IR_BALLOT, IR_32, 1, &all, 1)->defs[0];
    struct ir_operand total = total_of(&b, site, active);
    if (atomic->def_count) {
        struct ir_operand result = atomic->defs[0];
        atomic->defs[0] = ir_new_value(atomic->block->function, IR_32, IR_FILE_LANE);
        b = ir_after(atomic);
        struct ir_operand terms[] = {atomic->defs[0], sum_of_earlier_lanes(&b, site, active)};
        ir_emit(&b, atomic->memory.atomic == IR_ATOMIC_ADD ? IR_IADD : IR_ISUB, IR_32, 1, terms, 2)->defs[0] = result;
    }
    atomic->srcs[1] = total;
    atomic->memory.is_once = true;
}

/* Only a sum tells each lane cheaply what it would have found. */
static bool can_combine(const struct ir_inst *inst)
{
    return inst->op == IR_ATOMIC && inst->memory.bytes == 4 && inst->memory.atomic < sizeof reductions &&
           (!inst->def_count || reductions[inst->memory.atomic] == IR_IADD);
}

static bool varies(const uint64_t *varying, struct ir_inst *const *definitions, const struct ir_inst *user,
                   struct ir_operand x)
{
    return ir_varies_at(varying, ir_is_value(x) ? definitions[x.value] : NULL, x, user->block);
}

void lower_shared_atomics(struct ir_function *function)
{
    struct ir_inst **definitions = NULL;
    const uint64_t *varying = NULL;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            if (!can_combine(inst))
                continue;
            if (!varying) {
                varying = ir_find_varying(function);
                definitions = ir_find_definitions(function);
            }
            if (!varies(varying, definitions, inst, inst->srcs[0]))
                combine(&(struct site){inst, !varies(varying, definitions, inst, inst->srcs[1])});
        }
}
