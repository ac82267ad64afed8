/* Simplifies the graph: follows constant branches, joins blocks that always run together, and turns a branch around a
 * few pure instructions into selects, which cost less than parking and waking lanes. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_FLATTENED_COST = 10, SLOW_COST = 4 };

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

static unsigned cost_of_arm(const struct ir_block *arm)
{
    unsigned cost = 0;
    for (const struct ir_inst *inst = arm->first; inst != arm->last && cost <= MAX_FLATTENED_COST; inst = inst->next) {
        unsigned properties = ir_ops[inst->op].properties;
        if (!(properties & IR_PURE) || (inst->op >= IR_SDIV && inst->op <= IR_UREM))
            return MAX_FLATTENED_COST + 1;
        if (inst->src_count && inst->op != IR_FNEG && inst->op != IR_FABS && inst->op != IR_MOV)
            cost += properties & IR_MATH || inst->op == IR_FDIV ? SLOW_COST : 1;
    }
    return cost;
}

static bool flatten(struct ir_block *block)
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
    for (unsigned i = 0; i < 2; i++) {
        arms[i] = block->successors[i] == join ? block : block->successors[i];
        positions[i] = ir_predecessor_index(join, arms[i]);
        cost += arms[i] == block ? 0 : cost_of_arm(arms[i]);
    }
    ir_for_each_phi(phi, join)
        cost += !ir_same_operand(phi->srcs[positions[0]], phi->srcs[positions[1]]);
    if (cost > MAX_FLATTENED_COST)
        return false;

    for (unsigned i = 0; i < 2; i++)
        if (arms[i] != block) {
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
    bool changed = false;
    ir_for_each_block(block, function)
        changed |= follow_constant_branch(block);
    if (changed)
        ir_order_blocks(function);

    /* Backwards, so that inner branches are gone when outer ones are judged. Chains are joined from their heads. */
    ir_for_each_block_reverse(block, function) {
        if (!block->last || (block->predecessors.count == 1 && block->predecessors.items[0]->last->op == IR_JUMP &&
                             block->last->op != IR_BRANCH))
            continue;
        while (flatten(block) || absorb_successor(block))
            changed = true;
    }
    if (changed)
        ir_order_blocks(function);
}
