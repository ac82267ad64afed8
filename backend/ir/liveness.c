/* Liveness by walking from each use back to the definitions, one value at a time (Brandner et al., 2011). The work is
 * the size of the answer, and a value that stays in its block costs nothing. */
#include "ir/liveness.h"

/* A block in which a value is defined, read before any definition, or handed to a phi. */
struct mention {
    uint32_t next, block;
    enum { DEFINED, READ, HANDED_ON } kind;
};

struct finder {
    const struct ir_function *function;
    struct arena *arena;
    struct ir_liveness *liveness;
    ARRAY(struct mention) mentions; /* the first is unused, so that 0 ends a list */
    uint32_t *first_mention;
    bool *crosses_blocks;

    /* By block: the value that was last found to be so there, plus one. */
    uint32_t *defined, *enters, *leaves;
    ir_value_list pending;
};

static void mention(struct finder *f, uint32_t value, const struct ir_block *block, int kind)
{
    ARRAY_PUSH(f->arena, f->mentions, (struct mention){f->first_mention[value], block->index, kind});
    f->first_mention[value] = f->mentions.count - 1;
    f->crosses_blocks[value] |= kind != DEFINED;
}

static void find_mentions(struct finder *f)
{
    uint32_t *seen_in = ARENA_NEW(f->arena, uint32_t, f->function->value_count);
    ir_for_each_block(block, f->function) {
        ir_for_each_inst(inst, block) {
            ir_for_each_src(src, inst) {
                if (!ir_is_value(*src))
                    continue;
                if (inst->op == IR_PHI) {
                    mention(f, src->value, block->predecessors.items[src - inst->srcs], HANDED_ON);
                } else if (seen_in[src->value] != block->index + 1) {
                    seen_in[src->value] = block->index + 1;
                    mention(f, src->value, block, READ);
                }
            }
            ir_for_each_def(def, inst) {
                f->liveness->values[def->value] =
                    (struct ir_operand){.kind = IR_VALUE, .size = def->size, .file = def->file, .value = def->value};
                seen_in[def->value] = block->index + 1;
                mention(f, def->value, block, DEFINED);
            }
        }
    }
}

static void enter(struct finder *f, uint32_t value, uint32_t block)
{
    if (f->enters[block] == value + 1)
        return;
    f->enters[block] = value + 1;
    ARRAY_PUSH(f->arena, f->liveness->in[block], value);
    ARRAY_PUSH(f->arena, f->pending, block);
}

static void leave(struct finder *f, uint32_t value, uint32_t block)
{
    if (f->leaves[block] == value + 1)
        return;
    f->leaves[block] = value + 1;
    ARRAY_PUSH(f->arena, f->liveness->out[block], value);
    if (f->defined[block] != value + 1)
        enter(f, value, block);
}

static void trace(struct finder *f, uint32_t value)
{
    const struct mention *all = f->mentions.items;
    for (const struct mention *m = all + f->first_mention[value]; m != all; m = all + m->next)
        if (m->kind == DEFINED)
            f->defined[m->block] = value + 1;
    for (const struct mention *m = all + f->first_mention[value]; m != all; m = all + m->next) {
        if (m->kind == READ)
            enter(f, value, m->block);
        else if (m->kind == HANDED_ON)
            leave(f, value, m->block);
    }
    while (f->pending.count) {
        const struct ir_block *block = f->function->blocks.items[ARRAY_POP(f->pending)];
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            leave(f, value, block->predecessors.items[i]->index);
    }
}

struct ir_liveness ir_find_liveness(const struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    uint32_t values = function->value_count, blocks = function->blocks.count;
    struct ir_liveness liveness = {
        .values = ARENA_NEW(arena, struct ir_operand, values),
        .in = ARENA_NEW(arena, ir_value_list, blocks),
        .out = ARENA_NEW(arena, ir_value_list, blocks),
        .stamps = ARENA_NEW(arena, uint32_t, values),
    };
    struct finder f = {
        .function = function,
        .arena = arena,
        .liveness = &liveness,
        .first_mention = ARENA_NEW(arena, uint32_t, values),
        .crosses_blocks = ARENA_NEW(arena, bool, values),
        .defined = ARENA_NEW(arena, uint32_t, blocks),
        .enters = ARENA_NEW(arena, uint32_t, blocks),
        .leaves = ARENA_NEW(arena, uint32_t, blocks),
    };
    ARRAY_RESERVE(arena, f.mentions, values + 1);
    f.mentions.count = 1;
    find_mentions(&f);
    for (uint32_t value = 0; value < values; value++)
        if (f.crosses_blocks[value])
            trace(&f, value);
    return liveness;
}

/* The allocator's values in scratch lie beyond the files, and take no register. */
static void set_live(struct ir_liveness *liveness, struct ir_operand operand, bool is_live)
{
    if (ir_is_live(liveness, operand.value) == is_live || operand.file >= IR_FILE_COUNT)
        return;
    liveness->stamps[operand.value] = is_live ? liveness->stamp : 0;
    ir_pressure_count(&liveness->held, operand, is_live ? 1 : -1);
}

void ir_live_from_end(struct ir_liveness *liveness, const struct ir_block *block)
{
    liveness->stamp++;
    liveness->held = (struct ir_pressure){0};
    ir_for_each_value(value, liveness->out[block->index])
        set_live(liveness, liveness->values[value], true);
}

struct ir_pressure ir_live_step_back(struct ir_liveness *liveness, const struct ir_inst *inst,
                                     const struct ir_pressure *callees)
{
    struct ir_pressure written = {0}, padding = {0};
    ir_for_each_def(def, inst) {
        set_live(liveness, *def, false);
        if (def->file < IR_FILE_COUNT)
            ir_pressure_count(&written, *def, 1);
    }
    if (inst->op == IR_CALL && callees)
        ir_pressure_raise(&written, callees[inst->callee->index]);

    struct ir_pressure across = liveness->held;
    for (unsigned i = 0; i < inst->src_count && inst->op != IR_PHI; i++) {
        if (ir_is_value(inst->srcs[i]))
            set_live(liveness, inst->srcs[i], true);
        else if (inst->op == IR_SEND && inst->srcs[i].kind == IR_UNDEFINED)
            ir_pressure_count(&padding, inst->srcs[i], 1);
    }

    struct ir_pressure demand = ir_holds_sources(inst) ? liveness->held : across;
    for (unsigned kind = 0; kind < IR_PRESSURE_KINDS; kind++)
        demand.of[kind] += written.of[kind] + padding.of[kind];
    ir_pressure_raise(&demand, liveness->held);
    return demand;
}

struct ir_pressure ir_block_pressure(struct ir_liveness *liveness, const struct ir_block *block,
                                     const struct ir_pressure *callees)
{
    struct ir_pressure peak = {0};
    ir_live_from_end(liveness, block);
    ir_for_each_inst_reverse(inst, block)
        ir_pressure_raise(&peak, ir_live_step_back(liveness, inst, callees));
    return peak;
}

struct ir_pressure ir_function_pressure(struct ir_liveness *liveness, const struct ir_function *function,
                                        const struct ir_pressure *callees)
{
    struct ir_pressure peak = {0};
    ir_for_each_block(block, function)
        ir_pressure_raise(&peak, ir_block_pressure(liveness, block, callees));
    return peak;
}
