/* Gives a stencil a second copy, for the threads that lie wholly inside the picture. There no coordinate needs clamping
 * and no test of the edge can fail, so neighbours differ by constants and their loads can merge:
 *
 *                                                  if (in every lane: x - 1 > 0 && x + 1 < w - 1)
 *     a[max(x - 1, 0)] + a[min(x + 1, w - 1)]  ->      a[x - 1] + a[x + 1]
 *                                                  else
 *                                                      as before
 *
 * A coordinate is a value that follows from a global id, plus a constant and perhaps a loop's counter. Which side of a
 * bound it usually lies on is only a guess: above a small constant, and below anything else. The copy is right because
 * the thread checks each guess on entry, with the counter at its extreme, and all terms are too small to wrap. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

#include <stdlib.h>

enum {
    MOST_OFFSET = 1 << 16, /* of a constant or a counter */
    LAST_LOWER_BOUND = 15,
    LEAST_EXTENT = 256, /* what cannot reach it is a place in a pattern, and no coordinate */
    MAX_LIMITS = 12,
    FEWEST_TESTS = 4, /* that the copy must be rid of; one in a loop counts as many */
    MAX_INSTRUCTIONS = 1500,
    MAX_DEPTH = 8,
};

/* What a value is computed from, if that is all pure. */
enum origin { FROM_ID = 1 << 0, FROM_LANE = 1 << 1, FROM_ELSEWHERE = 1 << 2 };

/* base + counter + offset. Either of the first two may be missing, with no kind. */
struct sum {
    struct ir_operand base, counter;
    int64_t offset;
};

/* A counter's loop goes on while counter + `lead` is below `end`. */
struct counter {
    struct ir_operand start, end;
    int32_t lead, step;
    bool is_unsigned;
};

/* The sum is below the bound, or if there is none, above zero. */
struct limit {
    struct sum sum;
    struct ir_operand bound;
};

enum outcome { UNDECIDED, IS_FALSE, IS_TRUE, IS_FIRST, IS_SECOND };

struct specializer {
    struct ir_function *function;
    struct ir_inst **definitions;
    const uint32_t *zeros;
    uint8_t *origins, *depths;
    struct sum *sums;
    struct limit limits[MAX_LIMITS];
    unsigned limit_count, test_count, instruction_count;
};

static void find_origin(struct specializer *s, const struct ir_inst *inst)
{
    unsigned origin = ir_op_has(inst->op, IR_PURE) ? 0 : FROM_ELSEWHERE, depth = 0;
    ir_for_each_src(src, inst)
        if (ir_is_value(*src)) {
            origin |= s->origins[src->value];
            depth = s->depths[src->value] > depth ? s->depths[src->value] : depth;
        }
    if (inst->op == IR_IADD && inst->hints & IR_SMALL)
        origin |= FROM_ID;
    if (ir_op_has(inst->op, IR_VARIES) || inst->op == IR_ROW_ID || inst->op == IR_GROUP_ID)
        origin |= FROM_LANE;
    ir_for_each_def(def, inst) {
        s->origins[def->value] = depth < MAX_DEPTH ? origin : FROM_ELSEWHERE;
        s->depths[def->value] = depth < MAX_DEPTH ? depth + 1 : depth;
    }
}

static bool is_launch_wide(const struct specializer *s, struct ir_operand x)
{
    return ir_is_immediate(x) || (ir_is_value(x) && !s->origins[x.value]);
}

/* Takes a small constant off a value. */
static struct ir_operand peel(const struct specializer *s, struct ir_operand x, int32_t *constant)
{
    const struct ir_inst *inst = ir_is_value(x) ? s->definitions[x.value] : NULL;
    bool has_constant = inst && inst->op == IR_IADD && ir_is_immediate(inst->srcs[1]) &&
                        llabs((int32_t)inst->srcs[1].bits) < MOST_OFFSET;
    *constant = has_constant ? (int32_t)inst->srcs[1].bits : 0;
    return has_constant ? inst->srcs[0] : x;
}

static bool find_counter(const struct specializer *s, const struct ir_inst *phi, struct counter *c)
{
    const struct ir_loop *loop = phi->block->loop;
    if (!loop || loop->header != phi->block || loop->latch->last->op != IR_BRANCH ||
        !ir_is_value(loop->latch->last->srcs[0]))
        return false;
    const struct ir_inst *test = s->definitions[loop->latch->last->srcs[0].value];
    if (test->op != IR_SCMP && test->op != IR_UCMP)
        return false;
    unsigned back_edge = ir_predecessor_index(loop->header, loop->latch), side = is_launch_wide(s, test->srcs[0]);
    enum ir_condition condition = side ? ir_swap_condition(test->condition) : test->condition;
    if (loop->latch->successors[0] != loop->header)
        condition = ir_negate_condition(condition);
    *c = (struct counter){.start = phi->srcs[!back_edge], .end = test->srcs[!side], .is_unsigned = test->op == IR_UCMP};
    if (!ir_same_operand(peel(s, test->srcs[side], &c->lead), phi->defs[0]) ||
        !ir_same_operand(peel(s, phi->srcs[back_edge], &c->step), phi->defs[0]) || (c->is_unsigned && c->lead < 0))
        return false;
    c->lead -= condition == IR_LE;
    return is_launch_wide(s, c->start) && is_launch_wide(s, c->end) && c->step > 0 &&
           (condition == IR_LT || condition == IR_LE || (condition == IR_NE && c->step == 1));
}

static struct sum sum_of(const struct specializer *s, struct ir_operand x)
{
    return ir_is_value(x) ? s->sums[x.value] : (struct sum){0};
}

static bool is_coordinate(const struct specializer *s, struct ir_operand x)
{
    uint32_t zeros = s->zeros[x.value];
    return (s->origins[x.value] & ~FROM_LANE) == FROM_ID && zeros >> 30 == 3 && ~zeros >= LEAST_EXTENT;
}

static struct sum find_sum(const struct specializer *s, const struct ir_inst *inst)
{
    struct ir_operand result = inst->defs[0];
    struct counter counter;
    if (inst->op == IR_PHI)
        return find_counter(s, inst, &counter) ? (struct sum){.counter = result} : (struct sum){0};
    struct sum a = inst->src_count == 2 ? sum_of(s, inst->srcs[0]) : (struct sum){0};
    struct sum b = inst->src_count == 2 ? sum_of(s, inst->srcs[1]) : (struct sum){0};
    if (inst->mark == IS_FIRST || inst->mark == IS_SECOND)
        return inst->mark == IS_FIRST ? a : b;

    bool adds = inst->op == IR_IADD || (inst->op == IR_OR && (ir_operand_zeros(s->zeros, inst->srcs[0]) |
                                                              ir_operand_zeros(s->zeros, inst->srcs[1])) == UINT32_MAX);
    struct sum total = {0};
    if (adds && ir_is_immediate(inst->srcs[1]) && (a.base.kind || a.counter.kind))
        total = (struct sum){a.base, a.counter, a.offset + (int32_t)inst->srcs[1].bits};
    else if (adds && a.base.kind && !a.counter.kind && b.counter.kind && !b.base.kind)
        total = (struct sum){a.base, b.counter, a.offset + b.offset};
    else if (adds && b.base.kind && !b.counter.kind && a.counter.kind && !a.base.kind)
        total = (struct sum){b.base, a.counter, a.offset + b.offset};
    else if (is_coordinate(s, result))
        total.base = result;
    return llabs(total.offset) < MOST_OFFSET ? total : (struct sum){0};
}

/* Of limits that differ only in their offsets, the strictest covers the rest. */
static bool add_limit(struct specializer *s, struct limit limit)
{
    for (struct limit *other = s->limits; other < s->limits + s->limit_count; other++) {
        if (!ir_same_operand(other->sum.base, limit.sum.base) ||
            !ir_same_operand(other->sum.counter, limit.sum.counter) || !ir_same_operand(other->bound, limit.bound))
            continue;
        if ((limit.sum.offset > other->sum.offset) == (limit.bound.kind != IR_NONE))
            other->sum.offset = limit.sum.offset;
        return true;
    }
    if (s->limit_count == MAX_LIMITS)
        return false;
    s->limits[s->limit_count++] = limit;
    return true;
}

/* Returns IR_LT or IR_GT for where the coordinate will be, or IR_ALWAYS if that stays unknown. */
static enum ir_condition assume_inside(struct specializer *s, struct sum sum, struct ir_operand bound, bool is_unsigned)
{
    int32_t constant = (int32_t)bound.bits;
    if (ir_is_immediate(bound) && constant <= LAST_LOWER_BOUND) {
        sum.offset -= constant;
        bool is_usable = constant > -MOST_OFFSET && (constant >= 0 || !is_unsigned);
        return is_usable && add_limit(s, (struct limit){.sum = sum}) ? IR_GT : IR_ALWAYS;
    }
    if (is_unsigned && (sum.offset < 0 || sum.counter.kind) && !add_limit(s, (struct limit){.sum = sum}))
        return IR_ALWAYS;
    /* What is added to the bound might make it wrap. */
    struct ir_operand whole = peel(s, bound, &constant);
    struct limit limit = {sum, constant < 0 ? whole : bound};
    limit.sum.offset -= constant < 0 ? constant : 0;
    return add_limit(s, limit) ? IR_LT : IR_ALWAYS;
}

static enum outcome decide(struct specializer *s, const struct ir_inst *inst)
{
    if (inst->op != IR_SCMP && inst->op != IR_UCMP && !ir_op_has(inst->op, IR_BOUNDS))
        return UNDECIDED;
    unsigned side = is_launch_wide(s, inst->srcs[0]);
    struct sum sum = sum_of(s, inst->srcs[side]);
    if (!sum.base.kind || !is_launch_wide(s, inst->srcs[!side]))
        return UNDECIDED;
    enum ir_condition order = assume_inside(s, sum, inst->srcs[!side], ir_ops[inst->op].kind == IR_KIND_UNSIGNED);
    if (order == IR_ALWAYS)
        return UNDECIDED;
    if (sum.offset || sum.counter.kind || ir_op_has(inst->op, IR_BOUNDS))
        s->test_count += sum.counter.kind ? FEWEST_TESTS : 1;

    bool is_first_less = (order == IR_LT) != side;
    if (ir_op_has(inst->op, IR_BOUNDS))
        return is_first_less == (inst->op == IR_SMIN || inst->op == IR_UMIN) ? IS_FIRST : IS_SECOND;
    bool holds_if_less = inst->condition == IR_LT || inst->condition == IR_LE;
    if (inst->condition == IR_EQ || inst->condition == IR_NE)
        return inst->condition == IR_NE ? IS_TRUE : IS_FALSE;
    return holds_if_less == is_first_less ? IS_TRUE : IS_FALSE;
}

/* Leaves each instruction's outcome in its mark. Returns whether the copy is worth having. */
static bool analyze(struct specializer *s)
{
    ir_for_each_block(block, s->function)
        ir_for_each_inst(inst, block) {
            bool is_shared = inst->op == IR_CALL ? !inst->callee->is_pure : ir_op_has(inst->op, IR_CONVERGES);
            if (is_shared || ++s->instruction_count > MAX_INSTRUCTIONS)
                return false;
            find_origin(s, inst);
        }
    ir_for_each_block(block, s->function)
        ir_for_each_inst(inst, block) {
            inst->mark = decide(s, inst);
            if (inst->def_count == 1 && inst->defs[0].size == IR_32)
                s->sums[inst->defs[0].value] = find_sum(s, inst);
        }
    return s->test_count >= FEWEST_TESTS;
}

/* Value numbering later lets both copies use what is computed here. */
static struct ir_operand recompute(const struct specializer *s, struct ir_builder *b, struct ir_operand x)
{
    if (!ir_is_value(x))
        return x;
    struct ir_inst *copy = ir_clone_inst(s->function, s->definitions[x.value]);
    ir_for_each_src(src, copy)
        *src = recompute(s, b, *src);
    copy->defs[0] = ir_new_value(s->function, x.size, x.file);
    ir_insert(b->block, NULL, copy);
    return copy->defs[0];
}

static void refuse_if(struct ir_builder *b, struct ir_operand *is_outside, enum ir_condition condition,
                      struct ir_operand x, struct ir_operand y)
{
    *is_outside = ir_binary(b, IR_OR, *is_outside, ir_compare(b, IR_SCMP, condition, x, y));
}

/* The counter's least or greatest value. It has those only if it starts before its end, and both are small. */
static struct ir_operand extreme_of(const struct specializer *s, struct ir_builder *b, const struct limit *limit,
                                    struct ir_operand *is_odd)
{
    struct counter c;
    find_counter(s, s->definitions[limit->sum.counter.value], &c);
    struct ir_operand start = recompute(s, b, c.start), end = recompute(s, b, c.end);
    refuse_if(b, is_odd, IR_LT, start, ir_imm32(c.is_unsigned ? 0 : -MOST_OFFSET));
    refuse_if(b, is_odd, IR_GT, ir_binary(b, IR_SMAX, start, end), ir_imm32(MOST_OFFSET));
    refuse_if(b, is_odd, IR_GT, ir_binary_imm(b, IR_IADD, start, (uint32_t)(c.lead + (c.is_unsigned && c.lead < 0))),
              end);
    return limit->bound.kind ? ir_binary_imm(b, IR_IADD, end, (uint32_t)(c.step - c.lead - 1)) : start;
}

/* What all lanes agree on is kept out of their tests. */
static struct ir_operand is_at_edge(const struct specializer *s, struct ir_builder *b, const uint64_t *varying)
{
    struct ir_operand is_outside = ir_immediate(IR_BOOL, false), is_odd = is_outside;
    for (const struct limit *limit = s->limits; limit < s->limits + s->limit_count; limit++) {
        struct ir_operand offset = ir_imm32((uint32_t)limit->sum.offset), base = recompute(s, b, limit->sum.base);
        if (limit->sum.counter.kind)
            offset = ir_binary(b, IR_IADD, extreme_of(s, b, limit, &is_odd), offset);
        struct ir_operand *verdict = bitset_has(varying, limit->sum.base.value) ? &is_outside : &is_odd;
        if (limit->bound.kind)
            refuse_if(b, verdict, IR_GE, ir_binary(b, IR_IADD, base, offset), recompute(s, b, limit->bound));
        else
            refuse_if(b, verdict, IR_LE, base, ir_binary(b, IR_ISUB, ir_imm32(0), offset));
    }
    struct ir_operand lanes = ir_emit(b, IR_BALLOT, IR_32, 1, &is_outside, 1)->defs[0];
    refuse_if(b, &is_odd, IR_NE, lanes, ir_imm32(0));
    return is_odd;
}

static void copy_inst(const struct ir_inst *inst, struct ir_block *into, uint32_t value_shift)
{
    struct ir_inst *copy = ir_clone_inst(into->function, inst);
    ir_for_each_def(def, copy)
        def->value += value_shift;
    ir_for_each_src(src, copy)
        if (ir_is_value(*src))
            src->value += value_shift;
    ir_insert(into, NULL, copy);
    if (inst->mark == IS_FIRST || inst->mark == IS_SECOND)
        ir_replace_with(copy, copy->srcs[inst->mark == IS_SECOND]);
    else if (inst->mark)
        ir_replace_with(copy, ir_immediate(IR_BOOL, inst->mark == IS_TRUE));
}

/* Copies all blocks but the first, which has no edges yet. Block i's copy is block i + the number returned. */
static uint32_t copy_body(struct ir_function *function)
{
    uint32_t count = function->blocks.count - 1, value_shift = function->value_count;
    function->value_count *= 2;
    for (uint32_t i = 0; i < count; i++)
        ir_new_block(function);
    struct ir_block **blocks = function->blocks.items;
    for (uint32_t i = 1; i <= count; i++) {
        struct ir_block *copy = blocks[i + count];
        ir_for_each_inst(inst, blocks[i])
            copy_inst(inst, copy, value_shift);
        for (unsigned j = 0; j < 2 && blocks[i]->successors[j]; j++)
            copy->successors[j] = blocks[blocks[i]->successors[j]->index + count];
        for (unsigned j = 0; j < blocks[i]->predecessors.count; j++)
            ARRAY_PUSH(function->kernel->arena, copy->predecessors,
                       blocks[blocks[i]->predecessors.items[j]->index + count]);
    }
    return count;
}

void opt_specialize_interior(struct ir_function *function)
{
    struct ir_kernel *kernel = function->kernel;
    struct ir_inst *end = ARRAY_LAST(function->blocks)->last;
    if (!(kernel->guard.conditions & BINARY_IF_SMALL_RANGE) || function != ARRAY_LAST(kernel->functions) ||
        end->op != IR_RETURN)
        return;
    struct arena *arena = arena_temporary(kernel->arena);
    uint32_t count = function->value_count;
    struct specializer s = {.function = function,
                            .definitions = ir_find_definitions(function),
                            .zeros = ir_find_zeros(function),
                            .origins = ARENA_NEW(arena, uint8_t, count),
                            .depths = ARENA_NEW(arena, uint8_t, count),
                            .sums = ARENA_NEW(arena, struct sum, count)};
    if (!analyze(&s))
        return;

    const uint64_t *varying = ir_find_varying(function);
    struct ir_builder b = {.block = function->blocks.items[0]};
    struct ir_block *general = ir_split_block(b.block->first);
    uint32_t shift = copy_body(function);
    ir_branch(&b, is_at_edge(&s, &b, varying), general, function->blocks.items[general->index + shift]);

    struct ir_block *exit = ir_new_block(function),
                    *ends[] = {end->block, function->blocks.items[end->block->index + shift]};
    for (unsigned i = 0; i < 2; i++) {
        ir_remove(ends[i]->last);
        ir_jump(&(struct ir_builder){.block = ends[i]}, exit);
    }
    ir_insert(exit, NULL, end);
    ir_order_blocks(function);
    opt_simplify(function);
}
