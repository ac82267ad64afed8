/* Edits of the control-flow graph, and the tables that passes index by value. */
#include "ir/analysis.h"
#include "ir/builder.h"

#include <string.h>

unsigned ir_predecessor_index(const struct ir_block *block, const struct ir_block *predecessor)
{
    unsigned index = 0;
    while (block->predecessors.items[index] != predecessor)
        index++;
    return index;
}

void ir_remove_predecessor(struct ir_block *to, const struct ir_block *from)
{
    unsigned index = ir_predecessor_index(to, from), last = --to->predecessors.count;
    to->predecessors.items[index] = to->predecessors.items[last];
    ir_for_each_phi(phi, to)
        phi->srcs[index] = phi->srcs[--phi->src_count];
}

unsigned ir_add_predecessor(struct ir_block *to, struct ir_block *from)
{
    struct arena *arena = to->function->kernel->arena;
    ir_for_each_phi(phi, to) {
        struct ir_operand *grown = ARENA_NEW(arena, struct ir_operand, phi->src_count + 1);
        phi->srcs = memcpy(grown, phi->srcs, phi->src_count * sizeof *grown);
        phi->srcs[phi->src_count++] = ir_undefined(phi->defs[0].size);
    }
    ARRAY_PUSH(arena, to->predecessors, from);
    return to->predecessors.count - 1;
}

void ir_retarget(struct ir_block *from, const struct ir_block *old, struct ir_block *target)
{
    from->successors[from->successors[0] != old] = target;
}

struct ir_block *ir_split_edge(struct ir_block *from, struct ir_block *to)
{
    struct ir_block *middle = ir_new_block(from->function);
    ir_emit(&(struct ir_builder){middle, .line = from->last->line}, IR_JUMP, IR_32, 0, NULL, 0);
    ir_retarget(from, to, middle);
    ARRAY_PUSH(from->function->kernel->arena, middle->predecessors, from);
    middle->successors[0] = to;
    to->predecessors.items[ir_predecessor_index(to, from)] = middle;
    return middle;
}

struct ir_block *ir_split_block(struct ir_inst *inst)
{
    struct ir_block *head = inst->block, *tail = ir_new_block(head->function);
    tail->first = inst;
    tail->last = head->last;
    head->last = inst->previous;
    *(inst->previous ? &inst->previous->next : &head->first) = NULL;
    inst->previous = NULL;
    for (; inst; inst = inst->next)
        inst->block = tail;
    for (unsigned i = 0; i < 2 && head->successors[i]; i++) {
        struct ir_block *successor = tail->successors[i] = head->successors[i];
        successor->predecessors.items[ir_predecessor_index(successor, head)] = tail;
    }
    head->successors[0] = head->successors[1] = NULL;
    return tail;
}

void ir_split_critical_edges(struct ir_function *function)
{
    ir_for_each_block(block, function)
        for (unsigned i = 0; i < 2 && block->successors[1]; i++)
            if (block->successors[i]->first->op == IR_PHI || block->successors[i]->predecessors.count > 1)
                ir_split_edge(block, block->successors[i]);
    ir_order_blocks(function);
}

/* A loop must keep one back edge, from its last block, and an inner loop may not end where the outer one does. */
static bool can_bypass(const struct ir_block *block)
{
    const struct ir_block *target = block->successors[0];
    if (!block->index || block->first->op != IR_JUMP || target == block || target->first->op == IR_PHI ||
        (block->loop && block->loop->header == block))
        return false;
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        const struct ir_block *from = block->predecessors.items[i];
        if (from->successors[0] == target || from->successors[1] == target)
            return false;
    }
    if (target->index > block->index)
        return !target->loop || target->loop->header != target || block->predecessors.count == 1;
    const struct ir_block *from = block->predecessors.items[0];
    return block->predecessors.count == 1 && from == ir_previous_block(block) && from->loop == block->loop;
}

void ir_remove_empty_blocks(struct ir_function *function)
{
    bool *is_removed = ARENA_NEW(arena_temporary(function->kernel->arena), bool, function->blocks.count);
    ir_for_each_block_reverse(block, function) {
        if (!can_bypass(block))
            continue;
        struct ir_block *target = block->successors[0];
        /* A jump from further back could make the header a join, which every trip would pay for. */
        if (target->loop && target->loop->preheader == block) {
            if (block->predecessors.items[0] != ir_previous_block(block))
                continue;
            target->loop->preheader = NULL;
        }
        if (block->loop && block->loop->latch == block)
            block->loop->latch = block->predecessors.items[0];
        ir_remove_predecessor(target, block);
        for (unsigned i = 0; i < block->predecessors.count; i++) {
            ir_retarget(block->predecessors.items[i], block, target);
            ir_add_predecessor(target, block->predecessors.items[i]);
        }
        is_removed[block->index] = true;
    }

    unsigned kept = 0;
    for (unsigned i = 0; i < function->blocks.count; i++)
        if (!is_removed[i]) {
            function->blocks.items[kept] = function->blocks.items[i];
            function->blocks.items[kept]->index = kept;
            kept++;
        }
    function->blocks.count = kept;
}

struct ir_inst **ir_find_definitions(const struct ir_function *function)
{
    struct ir_inst **definitions =
        ARENA_NEW(arena_temporary(function->kernel->arena), struct ir_inst *, function->value_count);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            ir_for_each_def(def, inst)
                if (ir_is_value(*def))
                    definitions[def->value] = inst;
    return definitions;
}

uint32_t *ir_count_uses(const struct ir_function *function)
{
    uint32_t *uses = ARENA_NEW(arena_temporary(function->kernel->arena), uint32_t, function->value_count);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            ir_for_each_src(src, inst)
                if (ir_is_value(*src))
                    uses[src->value]++;
    return uses;
}
