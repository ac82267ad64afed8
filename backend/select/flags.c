/* Brings the conditions of selects and branches into flags, block by block.
 *
 * A comparison writes a flag where it stands if one is free until its user. Otherwise the condition is computed right
 * before the user. There `a && b` needs no registers, since a predicated comparison leaves the other lanes' bits alone:
 *
 *     scmp a0, a1 [lt writes_flag]
 *     scmp b0, b1 [lt if_flag writes_flag] */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "select/select.h"

enum { MAX_CHAIN = 16, MAX_TEST_DISTANCE = 32 };

struct condition {
    struct ir_operand boolean;
    bool is_inverted;
};

struct flag {
    struct condition holds; /* of no kind if nothing useful */
    bool is_scalar;
    uint32_t last_touch;
};

struct assigner {
    struct ir_inst **definitions;
    uint32_t *uses;
    struct flag flags[IR_MAX_FLAGS];
    unsigned flag_count;
    struct ir_inst *user;
};

static bool is_comparison(const struct ir_inst *inst)
{
    return inst && ir_op_has(inst->op, IR_COMPARES);
}

static struct ir_inst *local_definition(const struct assigner *a, struct ir_operand x)
{
    struct ir_inst *inst = ir_is_value(x) ? a->definitions[x.value] : NULL;
    return inst && inst->block == a->user->block ? inst : NULL;
}

/* The definition, if the user may take it over. */
static struct ir_inst *sole_definition(const struct assigner *a, struct ir_operand x)
{
    struct ir_inst *inst = local_definition(a, x);
    return inst && a->uses[x.value] == 1 && !inst->writes_flag ? inst : NULL;
}

static struct condition skip_negations(const struct assigner *a, struct condition c, bool removes)
{
    for (struct ir_inst *inst; (inst = sole_definition(a, c.boolean)) && inst->op == IR_NOT;) {
        c = (struct condition){inst->srcs[0], !c.is_inverted};
        if (removes)
            ir_remove(inst);
    }
    return c;
}

static struct ir_inst *usable_comparison(const struct assigner *a, struct condition c)
{
    struct ir_inst *inst = sole_definition(a, c.boolean);
    return is_comparison(inst) && (!c.is_inverted || ir_can_negate(inst)) ? inst : NULL;
}

/* The lanes for which a junction's second test can still change the answer. */
static enum ir_predicate undecided_lanes(const struct ir_inst *junction, struct condition c)
{
    return (junction->op == IR_AND) != c.is_inverted ? IR_IF_FLAG : IR_UNLESS_FLAG;
}

/* Under a predicate, a chain can only go on with more tests of the same kind. */
static struct ir_inst *junction(const struct assigner *a, struct condition c, enum ir_predicate predicate,
                                unsigned depth)
{
    struct ir_inst *inst = sole_definition(a, c.boolean);
    if (!inst || (inst->op != IR_AND && inst->op != IR_OR) || !ir_is_value(inst->srcs[1]) || depth >= MAX_CHAIN)
        return NULL;
    return !predicate || predicate == undecided_lanes(inst, c) ? inst : NULL;
}

static struct condition side_of(const struct ir_inst *junction, unsigned side, struct condition whole)
{
    return (struct condition){junction->srcs[side], whole.is_inverted};
}

/* The side of a junction to test first, which may be a junction of the other kind. */
static unsigned inner_side(const struct assigner *a, const struct ir_inst *inst, struct condition whole)
{
    struct condition second = skip_negations(a, side_of(inst, 1, whole), false);
    return junction(a, second, IR_UNPREDICATED, 0) && !junction(a, second, undecided_lanes(inst, whole), 0);
}

/* How many of the chain's tests must read a boolean from a register. */
static unsigned count_detours(const struct assigner *a, struct condition c, enum ir_predicate predicate, unsigned depth)
{
    c = skip_negations(a, c, false);
    const struct ir_inst *inst = junction(a, c, predicate, depth);
    if (!inst)
        return !usable_comparison(a, c);
    unsigned inner = inner_side(a, inst, c);
    return count_detours(a, side_of(inst, inner, c), predicate, depth + 1) +
           count_detours(a, side_of(inst, !inner, c), undecided_lanes(inst, c), depth + 1);
}

static void emit_chain(struct assigner *a, struct condition c, unsigned flag, enum ir_predicate predicate,
                       unsigned depth)
{
    c = skip_negations(a, c, true);
    struct ir_inst *inst = junction(a, c, predicate, depth);
    if (inst) {
        unsigned inner = inner_side(a, inst, c);
        ir_remove(inst);
        emit_chain(a, side_of(inst, inner, c), flag, predicate, depth + 1);
        emit_chain(a, side_of(inst, !inner, c), flag, undecided_lanes(inst, c), depth + 1);
        return;
    }
    if ((inst = usable_comparison(a, c))) {
        ir_remove(inst);
    } else {
        inst = ir_new_inst(a->user->block->function, IR_SCMP, 0, 2);
        inst->srcs[0] = c.boolean;
        inst->srcs[1] = ir_imm32(0);
        inst->condition = IR_NE;
        inst->line = a->user->line;
    }
    if (c.is_inverted)
        inst->condition = ir_negate_condition(inst->condition);
    inst->def_count = 0;
    inst->is_scalar = a->user->is_scalar;
    inst->predicate = predicate;
    inst->writes_flag = true;
    inst->flag = flag;
    ir_insert(a->user->block, a->user, inst);
}

static unsigned idlest_flag(const struct assigner *a)
{
    unsigned idlest = 0;
    for (unsigned i = 1; i < a->flag_count; i++)
        if (a->flags[i].last_touch < a->flags[idlest].last_touch)
            idlest = i;
    return idlest;
}

static void drop_use(struct assigner *a, struct ir_operand boolean)
{
    struct ir_inst *inst = a->definitions[boolean.value];
    if (!--a->uses[boolean.value] && inst->writes_flag)
        inst->def_count = 0;
}

/* The selects that follow find the condition in the flag, unless another user of flags comes between. */
static unsigned count_sharers(const struct assigner *a, struct ir_operand boolean)
{
    unsigned sharers = 0, distance = 0;
    for (const struct ir_inst *inst = a->user->next; inst && distance++ < MAX_TEST_DISTANCE; inst = inst->next) {
        if (inst->op == IR_SELECT && ir_is_value(inst->srcs[2]) && inst->srcs[2].value == boolean.value &&
            inst->is_scalar == a->user->is_scalar)
            sharers++;
        else if (inst->op == IR_SELECT || inst->op == IR_BALLOT || inst->op == IR_CALL)
            break;
    }
    return sharers;
}

/* A scalar branch shares its flag with nothing, so that widen_branch_flags can change how it is written. */
static unsigned load_flag(struct assigner *a, struct ir_operand boolean)
{
    bool is_scalar = a->user->is_scalar, may_share = !is_scalar || a->user->op != IR_BRANCH;
    for (unsigned i = 0; i < a->flag_count && may_share; i++)
        if (ir_same_operand(a->flags[i].holds.boolean, boolean) && a->flags[i].is_scalar == is_scalar) {
            drop_use(a, boolean);
            return i;
        }

    unsigned flag = idlest_flag(a);
    struct condition c = {boolean, false};
    struct ir_inst *inst = local_definition(a, boolean);
    if (may_share && is_comparison(inst) && inst->is_scalar == is_scalar && !inst->writes_flag &&
        a->flags[flag].last_touch < inst->mark) {
        inst->writes_flag = true;
        inst->flag = flag;
        drop_use(a, boolean);
    } else {
        if (inst && !inst->writes_flag && a->uses[boolean.value] == 1 + count_sharers(a, boolean))
            a->uses[boolean.value] = 1;
        c.is_inverted = count_detours(a, (struct condition){boolean, true}, IR_UNPREDICATED, 0) <
                        count_detours(a, c, IR_UNPREDICATED, 0);
        emit_chain(a, c, flag, IR_UNPREDICATED, 0);
    }
    a->flags[flag].holds = c;
    a->flags[flag].is_scalar = is_scalar;
    return flag;
}

static void predicate(struct assigner *a, struct ir_inst *inst)
{
    struct ir_operand boolean = inst->srcs[--inst->src_count];
    bool is_negated = boolean.negate;
    boolean.negate = false;
    inst->flag = load_flag(a, boolean);
    inst->predicate = is_negated == a->flags[inst->flag].holds.is_inverted ? IR_IF_FLAG : IR_UNLESS_FLAG;
    a->flags[inst->flag].last_touch = inst->mark;
}

/* A bitwise operation can itself say whether its result is zero, if the flag is idle from there on. */
static void test_at_definition(const struct assigner *a, struct ir_inst *test)
{
    struct ir_operand x = test->srcs[0];
    struct ir_inst *inst = local_definition(a, x);
    if (test->def_count || test->predicate || test->is_scalar ||
        (test->condition != IR_EQ && test->condition != IR_NE) || !ir_same_operand(test->srcs[1], ir_imm32(0)) ||
        x.subword != (x.size == IR_16 ? IR_U16 : IR_WHOLE) || !inst || !ir_op_has(inst->op, IR_BITWISE) ||
        inst->is_scalar || inst->writes_flag)
        return;
    unsigned distance = 0;
    for (const struct ir_inst *other = test->previous; other != inst; other = other->previous)
        if (((other->writes_flag || other->predicate) && other->flag == test->flag) || other->op == IR_CALL ||
            ++distance > MAX_TEST_DISTANCE)
            return;
    inst->condition = test->condition;
    inst->writes_flag = true;
    inst->flag = test->flag;
    ir_remove(test);
}

void assign_flags(struct ir_function *function)
{
    struct assigner a = {ir_find_definitions(function), ir_count_uses(function),
                         .flag_count = ir_flag_count(function->kernel)};
    ir_for_each_block(block, function) {
        uint32_t position = 0;
        for (unsigned i = 0; i < a.flag_count; i++)
            a.flags[i] = (struct flag){0};
        ir_for_each_inst(inst, block) {
            a.user = inst;
            inst->mark = ++position;
            if (inst->op == IR_SELECT || inst->op == IR_BRANCH) {
                predicate(&a, inst);
            } else if (inst->op == IR_BALLOT) {
                inst->writes_flag = true;
                inst->flag = idlest_flag(&a);
                a.flags[inst->flag] = (struct flag){.last_touch = position};
            }
            for (unsigned i = 0; i < a.flag_count && inst->op == IR_CALL; i++)
                a.flags[i] = (struct flag){.last_touch = position};
        }
        ir_for_each_inst(inst, block)
            if (inst->op == IR_SCMP && inst->writes_flag)
                test_at_definition(&a, inst);
    }
}

void widen_branch_flags(struct ir_function *function)
{
    ir_for_each_block(block, function) {
        struct ir_inst *branch = block->last;
        if (branch->op != IR_BRANCH || !branch->is_scalar || block->has_scalar_branch)
            continue;
        for (struct ir_inst *inst = branch->previous; inst; inst = inst->previous)
            if (inst->writes_flag && inst->flag == branch->flag) {
                inst->is_scalar = false;
                if (!inst->predicate)
                    break;
            }
    }
}
