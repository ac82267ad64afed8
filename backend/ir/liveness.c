/* Liveness by backward sweeps over lists that only grow. Each value crosses each edge once, so the work is the size of
 * the answer times the depth of the loops, and a value that stays in its block costs nothing. */
#include "ir/liveness.h"

#include "ir/analysis.h"

struct summary {
    ir_value_list defined;
    uint32_t taken[2]; /* how much of each successor's list has been seen */
};

struct finder {
    struct arena *arena;
    struct ir_liveness *liveness;
    unsigned files;
    struct summary *summaries; /* by block */

    /* By value, the last step at which it was known to leave the block, and to be settled at its start. */
    struct stamps {
        uint32_t leaves, is_settled;
    } * stamps;
    uint32_t step;
};

static bool is_followed(const struct finder *f, struct ir_operand operand)
{
    return ir_is_value(operand) && f->files >> operand.file & 1;
}

static void enter(struct finder *f, const struct ir_block *block, uint32_t value)
{
    if (f->stamps[value].is_settled != f->step)
        ARRAY_PUSH(f->arena, f->liveness->in[block->index], value);
    f->stamps[value].is_settled = f->step;
}

static void leave(struct finder *f, const struct ir_block *block, uint32_t value)
{
    if (f->stamps[value].leaves == f->step)
        return;
    f->stamps[value].leaves = f->step;
    ARRAY_PUSH(f->arena, f->liveness->out[block->index], value);
    enter(f, block, value);
}

static void summarize(struct finder *f, const struct ir_block *block)
{
    f->step++;
    ir_for_each_inst(inst, block) {
        ir_for_each_src(src, inst)
            if (inst->op != IR_PHI && is_followed(f, *src))
                enter(f, block, src->value);
        ir_for_each_def(def, inst) {
            if (!is_followed(f, *def))
                continue;
            f->liveness->values[def->value] =
                (struct ir_operand){.kind = IR_VALUE, .size = def->size, .file = def->file, .value = def->value};
            f->stamps[def->value].is_settled = f->step;
            ARRAY_PUSH(f->arena, f->summaries[block->index].defined, def->value);
        }
    }
    for (unsigned i = 0; i < 2 && block->successors[i]; i++) {
        const struct ir_block *to = block->successors[i];
        unsigned edge = to->first->op == IR_PHI ? ir_predecessor_index(to, block) : 0;
        ir_for_each_phi(phi, to)
            if (is_followed(f, phi->srcs[edge]))
                leave(f, block, phi->srcs[edge].value);
    }
}

/* Takes what has been added to the successors' lists, and returns whether there was any. */
static bool take_news(struct finder *f, const struct ir_block *block)
{
    struct summary *summary = &f->summaries[block->index];
    ir_value_list *in = &f->liveness->in[block->index], *out = &f->liveness->out[block->index];
    uint32_t news = 0;
    for (unsigned i = 0; i < 2 && block->successors[i]; i++) {
        uint32_t more = f->liveness->in[block->successors[i]->index].count - summary->taken[i];
        news = more > news ? more : news;
    }
    if (!news)
        return false;

    f->step++;
    ir_for_each_value(value, *out)
        f->stamps[value].leaves = f->step;
    ir_for_each_value(value, *in)
        f->stamps[value].is_settled = f->step;
    ir_for_each_value(value, summary->defined)
        f->stamps[value].is_settled = f->step;
    ARRAY_RESERVE(f->arena, *in, in->count + news);
    ARRAY_RESERVE(f->arena, *out, out->count + news);
    for (unsigned i = 0; i < 2 && block->successors[i]; i++) {
        const ir_value_list *next = &f->liveness->in[block->successors[i]->index];
        while (summary->taken[i] < next->count)
            leave(f, block, next->items[summary->taken[i]++]);
    }
    return true;
}

struct ir_liveness ir_find_liveness(const struct ir_function *function, unsigned files)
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
        .arena = arena,
        .liveness = &liveness,
        .files = files,
        .summaries = ARENA_NEW(arena, struct summary, blocks),
        .stamps = ARENA_NEW(arena, struct stamps, values),
    };
    ir_for_each_block(block, function)
        summarize(&f, block);
    for (bool has_news = true; has_news;) {
        has_news = false;
        ir_for_each_block_reverse(block, function)
            has_news |= take_news(&f, block);
    }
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
