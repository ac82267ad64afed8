/* Simplifies the graph: follows constant branches, joins blocks that always run together, and turns a branch around a
 * few instructions into selects, which cost less than masking lanes off and on.
 *
 * Loads are flattened too, so that they can overlap, if nearly all lanes want them or if they cost little when none
 * does. The first holds behind a test of coordinates or of their own index, as at the edge of a stencil. A read outside
 * a surface or local memory gives zero and no fault (IGC, documentation/visa, GATHER4_SCALED).
 *
 *     b0: branch %c, b1, b2
 *     b1: %2 = iadd %1, 1; jump b2          ->      %2 = iadd %1, 1
 *     b2: %3 = phi b0 %1, b1 %2                     %3 = select %2, %1, %c
 *
 * All lanes then run the arm. That is right because it has no effect, and no arithmetic traps. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_COST = 10, MAX_UNIFORM_COST = 5, MAX_COST_WITH_LOADS = 20, SLOW_COST = 4, NEVER = 1000 };
enum { MAX_DEPTH = 5, SMALL_TABLE_SIZE = 2048 };

/* Sets of the values that existed when the pass began. */
struct conditions {
    uint32_t count;
    const uint64_t *varying;
    uint64_t *from_memory, *aligned;
    struct ir_inst **definitions;
    const struct ir_interval *intervals;
};

static bool is_start_of_buffer(const struct ir_inst *inst)
{
    return inst->op == IR_PARAM &&
           (inst->param.kind == BINARY_PARAM_BUFFER_OFFSET || inst->param.kind == BINARY_PARAM_LOCAL_ADDRESS);
}

/* The offsets that are multiples of 4 whatever the branches do, given that their buffers are. */
static uint64_t *find_aligned_offsets(const struct ir_function *function, const uint32_t *zeros)
{
    uint64_t *set = bitset_new(arena_temporary(function->kernel->arena), function->value_count);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            bool is_member = inst->op == IR_IADD || inst->op == IR_ISUB || is_start_of_buffer(inst);
            ir_for_each_src(src, inst)
                is_member = is_member && (ir_is_value(*src) ? bitset_has(set, src->value) : src->bits % 4 == 0);
            if (inst->def_count == 1 && (is_member || zeros[inst->defs[0].value] % 4 == 3))
                bitset_add(set, inst->defs[0].value);
        }
    return set;
}

static bool can_speculate(const struct conditions *c, const struct ir_inst *inst)
{
    if (inst->op != IR_LOAD || (inst->memory.space != IR_SURFACE && inst->memory.space != IR_LOCAL) ||
        inst->memory.is_volatile)
        return false;
    struct ir_operand offset = inst->srcs[0];
    return inst->memory.alignment < 4 || (ir_is_immediate(offset) && offset.bits % 4 == 0) ||
           (ir_is_value(offset) && offset.value < c->count && bitset_has(c->aligned, offset.value));
}

uint64_t *opt_find_values_from_memory(const struct ir_function *function)
{
    uint64_t *set = bitset_new(arena_temporary(function->kernel->arena), function->value_count);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            bool is_member = ir_ops[inst->op].properties & IR_READS;
            ir_for_each_src(src, inst)
                is_member |= ir_is_value(*src) && bitset_has(set, src->value);
            for (unsigned i = 0; i < inst->def_count && is_member; i++)
                bitset_add(set, inst->defs[i].value);
        }
    return set;
}

static void become_jump(struct ir_block *block, struct ir_block *target)
{
    ir_rewrite(block->last, IR_JUMP, NULL, 0);
    block->successors[0] = target;
    block->successors[1] = NULL;
}

static bool follow_constant_branch(struct ir_block *block)
{
    if (block->last->op != IR_BRANCH || ir_is_value(block->last->srcs[0]))
        return false;
    bool holds = ir_is_immediate(block->last->srcs[0]) && block->last->srcs[0].bits;
    ir_remove_predecessor(block->successors[holds], block);
    become_jump(block, block->successors[!holds]);
    return true;
}

static void move_body(struct ir_block *from, struct ir_block *to)
{
    ir_for_each_inst(inst, from) {
        if (inst == from->last)
            break;
        if (inst->op == IR_PHI) {
            inst->op = IR_MOV;
            inst->src_count = 1;
        }
        ir_remove(inst);
        ir_insert(to, to->last, inst);
    }
}

/* The emptied block is left without edges, and so is dropped when the blocks are next ordered. */
static bool absorb_successor(struct ir_block *block)
{
    struct ir_block *next = block->successors[0];
    if (!next || block->successors[1] || next->predecessors.count != 1 || next == block)
        return false;
    move_body(next, block);
    ir_remove(block->last);
    struct ir_inst *end = next->last;
    ir_remove(end);
    ir_insert(block, NULL, end);
    for (unsigned i = 0; i < 2; i++) {
        struct ir_block *to = block->successors[i] = next->successors[i];
        if (to)
            to->predecessors.items[ir_predecessor_index(to, next)] = block;
        next->successors[i] = NULL;
    }
    return true;
}

/* Where the lanes that take this edge of a branch go on, after its arm if it has one. */
static struct ir_block *end_of_arm(struct ir_block *arm)
{
    return arm->predecessors.count == 1 && arm->last->op == IR_JUMP ? arm->successors[0] : arm;
}

static const struct ir_inst *pure_definition(const struct conditions *c, struct ir_operand x, unsigned depth)
{
    const struct ir_inst *inst = ir_is_value(x) && x.value < c->count ? c->definitions[x.value] : NULL;
    return inst && depth < MAX_DEPTH && ir_op_has(inst->op, IR_PURE) ? inst : NULL;
}

/* Whether the lanes' values lie so close together that, as offsets, they touch few cache lines. */
static bool stays_close(const struct conditions *c, struct ir_operand x, unsigned depth)
{
    if (!ir_is_value(x) || x.value >= c->count)
        return !ir_is_value(x);
    if (!bitset_has(c->varying, x.value) || c->intervals[x.value].high - c->intervals[x.value].low < SMALL_TABLE_SIZE)
        return true;
    const struct ir_inst *sum = pure_definition(c, x, depth);
    return sum && sum->op == IR_IADD && stays_close(c, sum->srcs[0], depth + 1) &&
           stays_close(c, sum->srcs[1], depth + 1);
}

static bool is_cheap(const struct conditions *c, const struct ir_inst *load)
{
    return load->memory.space == IR_LOCAL || stays_close(c, load->srcs[0], 0);
}

/* Gives one of the arm's loads, if it has any, and a costly one if it has such. */
static unsigned cost_of_arm(const struct conditions *c, const struct ir_block *arm, const struct ir_inst **load)
{
    unsigned cost = 0;
    for (const struct ir_inst *inst = arm->first; inst != arm->last && cost <= MAX_COST_WITH_LOADS; inst = inst->next) {
        unsigned properties = ir_ops[inst->op].properties;
        if (can_speculate(c, inst))
            *load = *load && is_cheap(c, inst) ? *load : inst;
        else if (!(properties & IR_PURE) || ir_op_has(inst->op, IR_DIVIDES))
            return NEVER;
        if (inst->src_count && inst->op != IR_FNEG && inst->op != IR_FABS && inst->op != IR_MOV)
            cost += properties & IR_MATH || inst->op == IR_FDIV ? SLOW_COST : 1;
    }
    return cost;
}

static bool follows_from(const struct conditions *c, struct ir_operand x, struct ir_operand term, unsigned depth)
{
    const struct ir_inst *inst = pure_definition(c, x, depth);
    for (unsigned i = 0; inst && i < inst->src_count; i++)
        if (follows_from(c, inst->srcs[i], term, depth + 1))
            return true;
    return ir_same_operand(x, term);
}

/* Whether the condition holds a number from memory, or one of its terms, against a bound, and the address needs that.
 */
static bool tests_index(const struct conditions *c, struct ir_operand x, struct ir_operand address, unsigned depth)
{
    if (!ir_is_value(x) || x.value >= c->count || !bitset_has(c->from_memory, x.value))
        return false;
    if (x.size == IR_32 && follows_from(c, address, x, 0))
        return true;
    const struct ir_inst *inst = pure_definition(c, x, depth);
    bool is_bound =
        inst && (inst->op == IR_SCMP || inst->op == IR_UCMP) && inst->condition != IR_EQ && inst->condition != IR_NE;
    if (!is_bound && !(inst && (ir_op_has(inst->op, IR_BITWISE) || inst->op == IR_IADD)))
        return false;
    ir_for_each_src(src, inst)
        if (tests_index(c, *src, address, depth + 1))
            return true;
    return false;
}

static unsigned affordable_cost(const struct conditions *c, struct ir_operand condition, const struct ir_inst *load)
{
    if (!ir_is_value(condition) || condition.value >= c->count)
        return load ? 0 : MAX_COST;
    if (!bitset_has(c->varying, condition.value))
        return load ? 0 : MAX_UNIFORM_COST;
    if (!load)
        return MAX_COST;
    bool is_likely = !bitset_has(c->from_memory, condition.value) || tests_index(c, condition, load->srcs[0], 0);
    return is_likely || is_cheap(c, load) ? MAX_COST_WITH_LOADS : 0;
}

static bool flatten(const struct conditions *c, struct ir_block *block)
{
    if (block->last->op != IR_BRANCH)
        return false;
    struct ir_block *join = end_of_arm(block->successors[0]), *arms[2];
    if (join != end_of_arm(block->successors[1]) && (join = block->successors[0]) != end_of_arm(block->successors[1]) &&
        (join = block->successors[1]) != end_of_arm(block->successors[0]))
        return false;
    if (join->index <= block->index)
        return false;

    unsigned cost = 0, positions[2];
    const struct ir_inst *load = NULL;
    for (unsigned i = 0; i < 2; i++) {
        arms[i] = block->successors[i] == join ? block : block->successors[i];
        positions[i] = ir_predecessor_index(join, arms[i]);
        cost += arms[i] == block ? 0 : cost_of_arm(c, arms[i], &load);
    }
    ir_for_each_phi(phi, join)
        cost += !ir_same_operand(phi->srcs[positions[0]], phi->srcs[positions[1]]);
    if (cost > affordable_cost(c, block->last->srcs[0], load))
        return false;

    for (unsigned i = 0; i < 2; i++)
        if (arms[i] != block) {
            ir_for_each_inst(inst, arms[i])
                if (inst->op == IR_LOAD)
                    inst->memory.is_speculative = true;
            move_body(arms[i], block);
            arms[i]->successors[0] = NULL;
        }
    struct ir_builder b = ir_before(block->last);
    ir_for_each_phi(phi, join)
        phi->srcs[positions[0]] = ir_select(&b, block->last->srcs[0], phi->srcs[positions[0]], phi->srcs[positions[1]]);
    ir_remove_predecessor(join, arms[1]);
    join->predecessors.items[ir_predecessor_index(join, arms[0])] = block;
    become_jump(block, join);
    return true;
}

void opt_flatten_branches(struct ir_function *function)
{
    if (function->blocks.count == 1)
        return;
    bool changed = false;
    ir_for_each_block(block, function)
        changed |= follow_constant_branch(block);
    if (changed)
        ir_order_blocks(function);

    const uint32_t *zeros = ir_find_zeros(function);
    struct conditions conditions = {.count = function->value_count,
                                    .varying = ir_find_varying(function),
                                    .from_memory = opt_find_values_from_memory(function),
                                    .aligned = find_aligned_offsets(function, zeros),
                                    .definitions = ir_find_definitions(function),
                                    .intervals = ir_find_intervals(function, zeros)};

    /* Backwards, so that inner branches are gone when outer ones are judged. Chains are joined from their heads. */
    ir_for_each_block_reverse(block, function) {
        if (!block->last || (block->predecessors.count == 1 && block->predecessors.items[0]->last->op == IR_JUMP &&
                             block->last->op != IR_BRANCH))
            continue;
        while (flatten(&conditions, block) || absorb_successor(block))
            changed = true;
    }
    if (changed)
        ir_order_blocks(function);
}
