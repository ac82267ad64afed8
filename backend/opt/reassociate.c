/* Regroups chains of one integer operation so that their cheap operands meet first:
 *
 *     (per-lane + uniform) + uniform     ->    per-lane + (uniform + uniform), of which one is scalar
 *     (invariant + counter) + launch     ->    counter + (invariant + launch), of which one leaves the loop
 *
 * The operations are associative and commutative modulo 2^32, so any grouping gives the same bits. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_RECURSION = 4 };

struct facts {
    struct ir_inst *definition;
    uint32_t uses;
    uint8_t depth; /* of the loop that it cannot leave */
    bool is_varying, is_launch_term;
};

struct reassociator {
    struct ir_builder b;
    struct arena *arena;
    ARRAY(struct facts) facts;
};

static struct facts facts_of(const struct reassociator *r, struct ir_operand x)
{
    if (!ir_is_value(x))
        return (struct facts){.is_launch_term = ir_is_immediate(x)};
    struct facts facts = r->facts.items[x.value];
    unsigned depth = opt_repeating_loops(facts.definition->block, r->b.block);
    facts.depth = depth < facts.depth ? depth : facts.depth;
    return facts;
}

static struct facts combine(enum ir_op op, struct facts x, struct facts y)
{
    return (struct facts){
        .uses = 1,
        .depth = x.depth > y.depth ? x.depth : y.depth,
        .is_varying = x.is_varying || y.is_varying,
        .is_launch_term = x.is_launch_term && y.is_launch_term && (op == IR_IADD || op == IR_IMUL),
    };
}

static unsigned cost(struct facts result)
{
    return result.is_launch_term ? 0 : 1 + 2 * result.depth + result.is_varying;
}

static unsigned cost_of(const struct reassociator *r, enum ir_op op, struct ir_operand x, struct ir_operand y)
{
    return cost(combine(op, facts_of(r, x), facts_of(r, y)));
}

/* A shift by a constant counts as a product. */
static bool is_a(const struct ir_inst *inst, enum ir_op op)
{
    return inst && (inst->op == op || (op == IR_IMUL && inst->op == IR_SHL && ir_is_immediate(inst->srcs[1])));
}

static struct ir_operand operand_of(const struct ir_inst *inst, unsigned side)
{
    return inst->op == IR_SHL && side ? ir_imm32(1u << inst->srcs[1].bits % 32) : inst->srcs[side];
}

static bool regroup(struct reassociator *r, enum ir_op op, struct ir_operand operands[2], unsigned recursion);

static struct ir_operand make(struct reassociator *r, enum ir_op op, struct ir_operand x, struct ir_operand y,
                              unsigned recursion)
{
    struct ir_operand operands[2] = {x, y};
    regroup(r, op, operands, recursion);
    struct facts facts = combine(op, facts_of(r, operands[0]), facts_of(r, operands[1]));
    struct ir_operand result = ir_binary(&r->b, op, operands[0], operands[1]);
    if (ir_is_value(result)) {
        ARRAY_RESERVE(r->arena, r->facts, result.value + 1);
        facts.definition = r->b.before->previous;
        r->facts.items[result.value] = facts;
    }
    return result;
}

static bool is_shared(const struct reassociator *r, struct ir_operand x)
{
    return ir_is_value(x) && facts_of(r, x).uses > 1 && !facts_of(r, x).is_launch_term;
}

/* The inner operation must die, unless the one that replaces it is free. */
static bool regroup(struct reassociator *r, enum ir_op op, struct ir_operand operands[2], unsigned recursion)
{
    for (unsigned side = 0; side < 2 && recursion < MAX_RECURSION; side++) {
        struct facts inner = facts_of(r, operands[side]);
        if (!is_a(inner.definition, op) || inner.is_launch_term ||
            (inner.definition->block->loop && !ir_loop_contains(inner.definition->block->loop, r->b.block)))
            continue;
        struct ir_operand third = operands[!side], x = operand_of(inner.definition, 0),
                          y = operand_of(inner.definition, 1);
        bool joins_x = cost_of(r, op, x, third) < cost_of(r, op, y, third);
        unsigned new_cost = cost_of(r, op, joins_x ? x : y, third);
        /* A shift is faster than the product that would stand in its place. */
        bool gains_product = op == IR_IMUL && inner.uses > 1 && inner.definition->op == IR_IMUL;
        /* Saving a scalar operation is not worth one more register round a loop. */
        bool gains_register = !inner.is_varying && facts_of(r, third).is_varying && is_shared(r, third);
        if (new_cost >= cost(inner) || (inner.uses > 1 && new_cost) || gains_product || gains_register)
            continue;
        operands[1] = make(r, op, joins_x ? x : y, third, recursion + 1);
        operands[0] = joins_x ? y : x;
        if (inner.uses > 1 && ir_is_value(operands[0]))
            r->facts.items[operands[0].value].uses++;
        regroup(r, op, operands, recursion + 1);
        return true;
    }
    return false;
}

/* A window of rows and columns has an address (row + column) * size + start for each pair of them. Written as
 * (row * size + start) + column * size, value numbering leaves one addition a pair. */
static bool split_window_address(struct reassociator *r, struct ir_operand operands[2])
{
    unsigned side = facts_of(r, operands[0]).is_launch_term;
    struct facts inner = facts_of(r, operands[side]);
    struct ir_operand start = operands[!side], size = ir_imm32(1);
    if (!facts_of(r, start).is_launch_term || inner.uses != 1)
        return false;
    if (is_a(inner.definition, IR_IMUL) && ir_is_immediate(inner.definition->srcs[1])) {
        size = operand_of(inner.definition, 1);
        inner = facts_of(r, inner.definition->srcs[0]);
    }
    if (!is_a(inner.definition, IR_IADD) || inner.uses != 1 || inner.definition->block->loop != r->b.block->loop)
        return false;
    const struct ir_operand *terms = inner.definition->srcs;
    unsigned row = is_a(facts_of(r, terms[1]).definition, IR_IMUL);
    if (!is_shared(r, terms[0]) || !is_shared(r, terms[1]) || !is_a(facts_of(r, terms[row]).definition, IR_IMUL))
        return false;
    operands[0] = make(r, IR_IADD, make(r, IR_IMUL, terms[row], size, MAX_RECURSION), start, MAX_RECURSION);
    operands[1] = make(r, IR_IMUL, terms[!row], size, MAX_RECURSION);
    return true;
}

static void visit(struct reassociator *r, struct ir_inst *inst)
{
    enum ir_op op = is_a(inst, IR_IMUL) ? IR_IMUL : inst->op;
    r->b = (struct ir_builder){.block = inst->block, .before = inst, .line = inst->line};
    if (op == IR_IADD || op == IR_IMUL ||
        ((op == IR_XOR || op == IR_AND || op == IR_OR) && inst->defs[0].size == IR_32)) {
        struct ir_operand operands[2] = {operand_of(inst, 0), operand_of(inst, 1)};
        unsigned smallness = inst->hints & IR_SMALL;
        if (regroup(r, op, operands, 0) || (op == IR_IADD && split_window_address(r, operands)))
            ir_rewrite(inst, op, operands, 2);
        inst->hints |= smallness;
    }

    unsigned depth = 0;
    if (ir_ops[inst->op].properties & IR_PURE) {
        ir_for_each_src(src, inst)
            if (facts_of(r, *src).depth > depth)
                depth = facts_of(r, *src).depth;
    } else if (inst->block->loop) {
        depth = inst->block->loop->depth;
    }
    ir_for_each_def(def, inst) {
        r->facts.items[def->value].definition = inst;
        r->facts.items[def->value].depth = depth < UINT8_MAX ? depth : UINT8_MAX;
    }
}

void opt_reassociate(struct ir_function *function)
{
    struct reassociator r = {.arena = arena_temporary(function->kernel->arena)};
    const uint64_t *varying = ir_find_varying(function), *launch_terms = opt_find_launch_terms(function);
    const uint32_t *uses = ir_count_uses(function);
    ARRAY_RESERVE(r.arena, r.facts, function->value_count + function->value_count / 4);
    for (uint32_t i = 0; i < function->value_count; i++)
        r.facts.items[i] = (struct facts){
            .uses = uses[i], .is_varying = bitset_has(varying, i), .is_launch_term = bitset_has(launch_terms, i)};
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            visit(&r, inst);
}
