/* Which values are the same in all lanes of a thread, and where parted lanes meet again.
 *
 * A value varies if a source does, if it is a phi that lanes can reach by different edges at once, or if it reads a
 * value from a loop that lanes left in different trips (Rosemann, Moll and Hack, "An abstract interpretation for SPMD
 * divergence on reducible control flow graphs", 2021).
 *
 *     $0 = param;  %1 = local_id
 *     $2 = iadd $0, 1                          uniform sources
 *     if (%1 < 4) x = $0; else x = $2;         x varies, though both its sources are uniform
 *
 * A value is taken for uniform only if none of the three applies, and one that is wrongly taken to vary only costs
 * time. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"

struct divergence {
    struct ir_function *function;
    struct ir_inst **definitions;
    uint64_t *varying;
    uint64_t *divergent_branches, *joins; /* of blocks */
    bool changed;

    /* While the paths from one fork are followed: the path that reaches each block. Older labels are void. */
    uint32_t *labels, first_label, next_label;
    unsigned waiting;
};

static void start_fork(struct divergence *d)
{
    d->first_label = d->next_label;
    d->waiting = 0;
}

static void arrive(struct divergence *d, const struct ir_block *block, uint32_t label)
{
    uint32_t *present = &d->labels[block->index];
    if (*present < d->first_label) {
        *present = label;
        d->waiting++;
    } else if (*present != label) {
        *present = d->next_label++;
        bitset_add(d->joins, block->index);
    }
}

/* Follows the paths that wait after `fork` until one is left. Returns whether some repeat `loop` while others leave. */
static bool follow_paths(struct divergence *d, const struct ir_block *fork, const struct ir_loop *loop)
{
    for (const struct ir_block *block = ir_next_block(fork); d->waiting > 1; block = ir_next_block(block)) {
        if (d->labels[block->index] < d->first_label)
            continue;
        if (loop && block->index >= loop->latch->index)
            return true;
        d->waiting--;
        for (unsigned i = 0; i < 2 && block->successors[i]; i++)
            if (block->successors[i]->index > block->index)
                arrive(d, block->successors[i], d->labels[block->index]);
    }
    return false;
}

/* Such a loop is a fork with a path for each exit. */
static void mark_divergent_loops(struct divergence *d, struct ir_loop *loop)
{
    for (; !loop->is_divergent; loop = loop->parent) {
        loop->is_divergent = true;
        start_fork(d);
        for (const struct ir_block *block = loop->header; block && ir_loop_contains(loop, block);
             block = ir_next_block(block))
            for (unsigned i = 0; i < 2 && block->successors[i]; i++)
                if (!ir_loop_contains(loop, block->successors[i]))
                    arrive(d, block->successors[i], d->next_label++);
        if (!follow_paths(d, loop->latch, loop->parent))
            return;
    }
}

static void mark_divergent_branch(struct divergence *d, const struct ir_block *block)
{
    bitset_add(d->divergent_branches, block->index);
    d->changed = true;
    if (!block->loop || block != block->loop->latch) {
        start_fork(d);
        arrive(d, block->successors[0], d->next_label++);
        arrive(d, block->successors[1], d->next_label++);
        if (!follow_paths(d, block, block->loop))
            return;
    }
    mark_divergent_loops(d, block->loop);
}

static bool leaves_divergent_loop(const struct ir_block *from, const struct ir_block *to)
{
    for (const struct ir_loop *loop = from->loop; loop && !ir_loop_contains(loop, to); loop = loop->parent)
        if (loop->is_divergent)
            return true;
    return false;
}

bool ir_varies_at(const uint64_t *varying, const struct ir_inst *definition, struct ir_operand source,
                  const struct ir_block *user)
{
    if (!ir_is_value(source))
        return source.kind == IR_THREAD_INPUT && !ir_is_uniform(source);
    return bitset_has(varying, source.value) || leaves_divergent_loop(definition->block, user);
}

static bool source_varies(const struct divergence *d, const struct ir_inst *inst, struct ir_operand source)
{
    return ir_varies_at(d->varying, ir_is_value(source) ? d->definitions[source.value] : NULL, source, inst->block);
}

static bool is_done_once(const struct ir_inst *inst)
{
    return inst->op == IR_ATOMIC && inst->memory.is_once;
}

static bool varies(const struct divergence *d, const struct ir_inst *inst)
{
    unsigned properties = ir_properties(inst);
    if (inst->op == IR_BALLOT || inst->op == IR_REDUCE || is_done_once(inst))
        return false;
    if (inst->op == IR_SHUFFLE)
        return source_varies(d, inst, inst->srcs[1]);
    if (properties & IR_VARIES || (inst->op == IR_PHI && bitset_has(d->joins, inst->block->index)))
        return true;
    if (properties & (IR_READS | IR_WRITES) && (inst->op != IR_LOAD || inst->memory.space == IR_PRIVATE))
        return true;
    ir_for_each_src(src, inst)
        if (source_varies(d, inst, *src))
            return true;
    return false;
}

static struct divergence find_divergence(struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    struct divergence d = {
        .function = function,
        .definitions = ir_find_definitions(function),
        .varying = bitset_new(arena, function->value_count),
        .divergent_branches = bitset_new(arena, function->blocks.count),
        .joins = bitset_new(arena, function->blocks.count),
        .labels = ARENA_NEW(arena, uint32_t, function->blocks.count),
        .next_label = 1,
    };
    for (unsigned i = 0; i < function->loops.count; i++)
        function->loops.items[i]->is_divergent = false;

    /* Only back edges carry news to blocks that a sweep has passed. */
    do {
        d.changed = false;
        ir_for_each_block(block, function) {
            ir_for_each_inst(inst, block)
                if (inst->def_count && !bitset_has(d.varying, inst->defs[0].value) && varies(&d, inst)) {
                    d.changed |= block->loop != NULL;
                    ir_for_each_def(def, inst)
                        bitset_add(d.varying, def->value);
                }
            if (block->successors[1] && !bitset_has(d.divergent_branches, block->index) && varies(&d, block->last))
                mark_divergent_branch(&d, block);
        }
    } while (d.changed && function->loops.count);
    return d;
}

uint64_t *ir_find_varying(struct ir_function *function)
{
    return find_divergence(function).varying;
}

void ir_analyze_uniformity(struct ir_function *function)
{
    struct divergence d = find_divergence(function);
    uint32_t count = function->value_count;
    struct ir_operand *copies = ARENA_NEW(arena_temporary(function->kernel->arena), struct ir_operand, count);

    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            if (inst->def_count && inst->defs[0].value >= count)
                continue;
            bool agrees =
                is_done_once(inst) || (inst->op == IR_BRANCH && !bitset_has(d.divergent_branches, block->index));
            inst->is_scalar = inst->def_count ? !bitset_has(d.varying, inst->defs[0].value) : agrees;
            ir_for_each_def(def, inst)
                def->file = inst->is_scalar ? IR_FILE_UNIFORM : ir_lane_file(def->size);
            ir_for_each_src(src, inst) {
                if (!ir_is_value(*src))
                    continue;
                src->file = bitset_has(d.varying, src->value) ? ir_lane_file(src->size) : IR_FILE_UNIFORM;
                struct ir_inst *definition = d.definitions[src->value];
                if (!ir_is_uniform(*src) || !leaves_divergent_loop(definition->block, block))
                    continue;
                struct ir_operand *copy = &copies[src->value];
                if (!copy->kind) {
                    struct ir_builder b = ir_after(definition);
                    struct ir_operand whole = {IR_VALUE, src->size, IR_FILE_UNIFORM, .bits = src->value};
                    *copy = ir_copy(&b, ir_lane_file(src->size), whole);
                }
                src->value = copy->value;
                src->file = copy->file;
            }
        }
}
