/* One forward sweep that propagates copies and constants, applies the algebraic rules and numbers values. Sources are
 * final by the time that their users are met, so one sweep does what iteration would, but for values round a loop.
 *
 *     %2 = iadd 3, %0
 *     %3 = iadd %2, 4         ->      %3 = iadd %0, 7        by a rule
 *     %4 = iadd %0, 7                                        the same number as %3, so its users read that
 *
 * Two pure instructions with equal sources give equal results, and the first can stand for the second wherever it
 * dominates it. */
#include "opt/algebra.h"
#include "opt/opt.h"

#include <string.h>

enum { SPARE_VALUES = 256, SMALLEST_TABLE = 128 }; /* rules add values, and growing the tables would copy them */

struct sweep {
    struct simplifier rules;
    struct arena *arena;
    ARRAY(struct ir_operand) replacements;
    struct ir_inst **table; /* of the latest instruction of each form, by open addressing */
    uint32_t table_size, table_count;
};

/* The instruction that defines `x`, if it has this operation and an immediate as its second source. */
static const struct ir_inst *defined_with_constant(const struct simplifier *s, struct ir_operand x, enum ir_op op)
{
    const struct ir_inst *inst = defined_by(s, x, op);
    return inst && ir_is_immediate(inst->srcs[1]) ? inst : NULL;
}

static void fit_tables(struct sweep *s, uint32_t count)
{
    ARRAY_RESERVE(s->arena, s->replacements, count);
    ARRAY_RESERVE(s->arena, s->rules.definitions, count);
    ARRAY_RESERVE(s->arena, s->rules.zeros, count);
}

static void resolve_sources(const struct sweep *s, struct ir_inst *inst)
{
    ir_for_each_src(src, inst)
        while (ir_is_value(*src) && s->replacements.items[src->value].kind)
            *src = s->replacements.items[src->value];
}

static uint32_t hash(const struct ir_inst *inst)
{
    uint64_t sum = inst->op | inst->condition << 8 | (uint64_t)(inst->index + inst->param.a * 31 + inst->param.b) << 16;
    ir_for_each_src(src, inst)
        sum = (sum ^ (ir_is_value(*src) ? src->value : ~src->bits)) * UINT64_C(0x9e3779b97f4a7c15) + (sum >> 32);
    return (uint32_t)(sum * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static bool have_same_form(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->op != b->op || a->condition != b->condition || a->saturate != b->saturate || a->src_count != b->src_count ||
        a->def_count != b->def_count || a->defs[0].size != b->defs[0].size ||
        memcmp(&a->param, &b->param, sizeof a->param) != 0 || (a->op == IR_PHI && a->block != b->block))
        return false;
    for (unsigned i = 0; i < a->src_count; i++)
        if (!ir_same_operand(a->srcs[i], b->srcs[i]))
            return false;
    return true;
}

static struct ir_inst **find_entry(const struct sweep *s, const struct ir_inst *inst)
{
    uint32_t at = hash(inst) & (s->table_size - 1);
    while (s->table[at] && !have_same_form(s->table[at], inst))
        at = (at + 1) & (s->table_size - 1);
    return &s->table[at];
}

static void resize_table(struct sweep *s, uint32_t size)
{
    struct ir_inst **old = s->table;
    uint32_t old_size = s->table_size;
    s->table_size = size;
    s->table = ARENA_NEW(s->arena, struct ir_inst *, s->table_size);
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i])
            *find_entry(s, old[i]) = old[i];
}

static bool can_repeat(const struct ir_inst *inst)
{
    return ir_ops[inst->op].properties & IR_PURE || inst->op == IR_PHI || ir_is_invariant_read(inst);
}

/* A value from a finished loop is not reused: keeping it for each lane may cost a move in every trip. */
static struct ir_inst *find_twin(struct sweep *s, struct ir_inst *inst)
{
    if (s->table_count * 2 >= s->table_size)
        resize_table(s, s->table_size * 4);
    struct ir_inst **entry = find_entry(s, inst), *twin = *entry;
    if (twin && ir_dominates(twin->block, inst->block) &&
        (!twin->block->loop || ir_loop_contains(twin->block->loop, inst->block)))
        return twin;
    s->table_count += !twin;
    *entry = inst;
    return NULL;
}

static void order_sources(struct ir_inst *inst)
{
    bool compares = ir_op_has(inst->op, IR_COMPARES);
    if (!compares && !(ir_ops[inst->op].properties & IR_COMMUTES))
        return;
    struct ir_operand x = inst->srcs[0], y = inst->srcs[1];
    if (ir_is_value(y) ? ir_is_value(x) && x.value <= y.value : !ir_is_immediate(x) || ir_is_immediate(y))
        return;
    inst->srcs[0] = y;
    inst->srcs[1] = x;
    inst->condition = ir_swap_condition(inst->condition);
}

static struct ir_operand simplify_phi(const struct simplifier *s, const struct ir_inst *phi)
{
    struct ir_operand only = ir_undefined(phi->defs[0].size);
    ir_for_each_src(src, phi) {
        if (src->kind == IR_UNDEFINED || ir_same_operand(*src, phi->defs[0]))
            continue;
        if (only.kind != IR_UNDEFINED && !ir_same_operand(*src, only))
            return NO_RULE;
        only = *src;
    }
    if (!ir_is_value(only))
        return only;
    const struct ir_inst *definition = s->definitions.items[only.value];
    return definition && definition->block != phi->block && ir_dominates(definition->block, phi->block) ? only
                                                                                                        : NO_RULE;
}

static struct ir_operand simplify_param(const struct ir_kernel *kernel, const struct ir_inst *inst)
{
    if (inst->param.kind == BINARY_PARAM_BUFFER_OFFSET && kernel->guard.conditions & BINARY_IF_NO_OFFSETS)
        return ir_imm32(0);
    bool is_enqueued_size =
        inst->param.kind == BINARY_PARAM_ENQUEUED_LOCAL_SIZE ||
        (inst->param.kind == BINARY_PARAM_LOCAL_SIZE && kernel->record.flags & BINARY_KERNEL_UNIFORM_GROUPS);
    if (is_enqueued_size && !inst->param.b && kernel->record.required_group_size[0])
        return ir_imm32(kernel->record.required_group_size[inst->param.a]);
    return NO_RULE;
}

/* A narrow store ignores the bits above what it writes. */
static void simplify_store(const struct simplifier *s, struct ir_inst *store)
{
    unsigned bits = store->memory.bytes * 8;
    if (bits >= 32)
        return;
    const struct ir_inst *masked = defined_with_constant(s, store->srcs[1], IR_AND);
    const struct ir_inst *extended = defined_with_constant(s, store->srcs[1], IR_SEXT);
    if (masked && !(~masked->srcs[1].bits & ((1u << bits) - 1)))
        store->srcs[1] = masked->srcs[0];
    else if (extended && extended->srcs[1].bits >= bits)
        store->srcs[1] = extended->srcs[0];
}

static void simplify_branch(const struct simplifier *s, struct ir_inst *branch)
{
    const struct ir_inst *negation = defined_by(s, branch->srcs[0], IR_NOT);
    if (!negation)
        return;
    struct ir_block **targets = branch->block->successors, *first = targets[0];
    branch->srcs[0] = negation->srcs[0];
    targets[0] = targets[1];
    targets[1] = first;
}

static struct ir_operand find_equal(struct simplifier *s, struct ir_inst *inst)
{
    uint64_t bits;
    if (inst->op == IR_STORE)
        simplify_store(s, inst);
    if (inst->op == IR_IMAGE_SAMPLE || inst->op == IR_IMAGE_FETCH)
        inst->image.channels = 0; /* so that twins are equal; the removal of dead code finds them again */
    if (inst->op == IR_BRANCH)
        simplify_branch(s, inst);
    if (inst->op == IR_PHI)
        return simplify_phi(s, inst);
    if (inst->op == IR_SHUFFLE && !ir_is_value(inst->srcs[0]))
        return inst->srcs[0];
    if (!(ir_ops[inst->op].properties & IR_PURE))
        return NO_RULE;
    if (inst->op == IR_MOV && inst->srcs[0].size == inst->defs[0].size)
        return inst->srcs[0];
    if (inst->op != IR_SELECT)
        ir_for_each_src(src, inst)
            if (src->kind == IR_UNDEFINED)
                *src = ir_immediate(src->size, 0);
    if (ir_fold(inst, &bits))
        return ir_immediate(inst->defs[0].size, bits);
    if (s->zeros.items[inst->defs[0].value] == UINT32_MAX)
        return ir_imm32(0);
    if (inst->op == IR_PARAM)
        return simplify_param(s->kernel, inst);
    if (!inst->src_count)
        return NO_RULE;

    order_sources(inst);
    return algebra_simplify(s, inst);
}

/* Returns the instruction to go on with, which is the first that a rule made, if one did. */
static struct ir_inst *visit(struct sweep *s, struct ir_inst *inst)
{
    struct ir_inst *previous = inst->previous;
    resolve_sources(s, inst);
    ir_for_each_def(def, inst) {
        s->rules.definitions.items[def->value] = inst;
        s->rules.zeros.items[def->value] = ir_result_zeros(s->rules.zeros.items, inst);
    }

    struct ir_operand equal = find_equal(&s->rules, inst);
    if (equal.kind) {
        fit_tables(s, inst->block->function->value_count);
        s->replacements.items[inst->defs[0].value] = equal;
    } else {
        struct ir_inst *twin = can_repeat(inst) ? find_twin(s, inst) : NULL;
        if (!twin)
            return inst->next;
        twin->hints &= inst->hints;
        for (unsigned i = 0; i < inst->def_count; i++)
            s->replacements.items[inst->defs[i].value] = twin->defs[i];
    }
    ir_remove(inst);
    return previous ? previous->next : inst->block->first;
}

/* A power of two that will seldom be half full. */
static uint32_t table_size_for(const struct ir_function *function)
{
    uint32_t size = SMALLEST_TABLE;
    while (size < function->value_count)
        size *= 2;
    return size;
}

void opt_simplify(struct ir_function *function)
{
    struct sweep s = {.rules.kernel = function->kernel, .arena = arena_temporary(function->kernel->arena)};
    fit_tables(&s, function->value_count + SPARE_VALUES);
    resize_table(&s, table_size_for(function));
    ir_for_each_block(block, function)
        for (struct ir_inst *inst = block->first; inst;)
            inst = visit(&s, inst);
    for (unsigned i = 0; i < function->loops.count; i++)
        ir_for_each_phi(phi, function->loops.items[i]->header)
            resolve_sources(&s, phi);
    opt_remove_dead_code(function);
}
