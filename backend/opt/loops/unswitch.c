/* Takes a branch out of a small loop if all lanes and all trips go the same way, as they do on a kernel's flag. Each
 * copy of the loop is then more often one block, which can be unrolled:
 *
 *     for (...)                              if (squares) for (...) sum += a[i] * a[i];
 *         sum += squares ? ... : ...    ->   else         for (...) sum += a[i];
 *
 * The condition is computed before the loop, so in each copy it is a constant. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_LOOP_SIZE = 150, MAX_GROWTH = 400, MAX_ROUNDS = 6 };

struct choice {
    struct ir_loop *loop;
    struct ir_operand condition;
    unsigned size;
};

/* Has no loop unless that is small, ends only at its latch, and has such a branch. */
static struct choice examine(struct ir_loop *loop, struct ir_inst *const *definitions, const uint64_t *varying)
{
    struct choice choice = {0};
    if (loop->has_children || !ir_leaves_loop(loop->latch, loop))
        return choice;
    for (const struct ir_block *block = loop->header;; block = ir_next_block(block)) {
        ir_for_each_inst(inst, block)
            choice.size++;
        if (block == loop->latch)
            break;
        if (ir_leaves_loop(block, loop))
            return choice;
        struct ir_operand condition = block->last->op == IR_BRANCH ? block->last->srcs[0] : (struct ir_operand){0};
        const struct ir_inst *test = ir_is_value(condition) ? definitions[condition.value] : NULL;
        if (test && !choice.condition.kind && !ir_loop_contains(loop, test->block) &&
            !ir_varies_at(varying, test, condition, loop->preheader))
            choice.condition = condition;
    }
    choice.loop = choice.condition.kind && choice.size <= MAX_LOOP_SIZE ? loop : NULL;
    return choice;
}

/* `copies` gains an entry for each of the loop's values. Returns the copy of the header; the others follow it. */
static struct ir_block *copy_loop(const struct ir_loop *loop, struct ir_operand *copies)
{
    struct ir_function *function = loop->header->function;
    uint32_t first = loop->header->index, end = loop->latch->index + 1, shift = function->blocks.count - first;
    for (uint32_t i = first; i < end; i++) {
        ir_new_block(function);
        ir_for_each_inst(inst, function->blocks.items[i])
            ir_for_each_def(def, inst)
                copies[def->value] = ir_new_value(function, def->size, def->file);
    }
    struct ir_block **blocks = function->blocks.items;
    for (uint32_t i = first; i < end; i++) {
        struct ir_block *block = blocks[i], *twin = blocks[i + shift];
        ir_for_each_inst(inst, block) {
            ir_insert(twin, NULL, ir_clone_inst(function, inst));
            ir_for_each_def(def, twin->last)
                *def = copies[def->value];
            ir_for_each_src(src, twin->last)
                *src = ir_is_value(*src) && copies[src->value].kind ? copies[src->value] : *src;
        }
        for (unsigned j = 0; j < 2 && block->successors[j]; j++) {
            struct ir_block *to = block->successors[j];
            twin->successors[j] = ir_loop_contains(loop, to) ? blocks[to->index + shift] : to;
        }
        for (unsigned j = 0; j < block->predecessors.count; j++) {
            struct ir_block *from = block->predecessors.items[j];
            ARRAY_PUSH(function->kernel->arena, twin->predecessors,
                       ir_loop_contains(loop, from) ? blocks[from->index + shift] : from);
        }
    }
    return blocks[first + shift];
}

static bool is_copied(const struct ir_operand *copies, uint32_t count, struct ir_operand x)
{
    return ir_is_value(x) && x.value < count && copies[x.value].kind;
}

/* Users after the loop now have two to get a value from. In the loop itself, the condition holds. */
static void mend_users(const struct choice *choice, const struct ir_operand *copies, uint32_t count,
                       struct ir_block *exit)
{
    struct ir_function *function = exit->function;
    struct ir_operand *leavers = ARENA_NEW(arena_temporary(function->kernel->arena), struct ir_operand, count);
    for (uint32_t i = 0; i < exit->index; i++)
        ir_for_each_inst(inst, function->blocks.items[i])
            ir_for_each_src(src, inst) {
                bool is_inside = ir_loop_contains(choice->loop, inst->block);
                if (ir_same_operand(*src, choice->condition)) {
                    *src = is_inside ? ir_immediate(IR_BOOL, true) : *src;
                } else if (!is_inside && is_copied(copies, count, *src)) {
                    struct ir_builder b = {.block = exit, .before = exit->first};
                    struct ir_operand sides[] = {*src, copies[src->value]}, *leaver = &leavers[src->value];
                    if (!leaver->kind)
                        *leaver = ir_emit(&b, IR_PHI, src->size, 1, sides, 2)->defs[0];
                    *src = *leaver;
                }
            }
}

static void unswitch(const struct choice *choice)
{
    const struct ir_loop *loop = choice->loop;
    struct ir_function *function = loop->header->function;
    uint32_t count = function->value_count;
    struct ir_operand *copies = ARENA_NEW(arena_temporary(function->kernel->arena), struct ir_operand, count);
    copies[choice->condition.value] = ir_immediate(IR_BOOL, false);

    struct ir_block *exit =
        ir_split_edge(loop->latch, loop->latch->successors[loop->latch->successors[0] == loop->header]);
    struct ir_block *twin = copy_loop(loop, copies), *fork = loop->preheader;
    ir_add_predecessor(exit, ARRAY_LAST(function->blocks));
    mend_users(choice, copies, count, exit);

    ir_rewrite(fork->last, IR_BRANCH, &choice->condition, 1);
    fork->successors[1] = twin;
    ir_order_blocks(function);
}

static struct choice find_choice(struct ir_function *function, unsigned room)
{
    struct ir_inst **definitions = NULL;
    const uint64_t *varying = NULL;
    for (unsigned i = 0; i < function->loops.count; i++) {
        struct ir_loop *loop = function->loops.items[i];
        if (loop->header == loop->latch || loop->has_children)
            continue;
        if (!varying) {
            definitions = ir_find_definitions(function);
            varying = ir_find_varying(function);
        }
        struct choice choice = examine(loop, definitions, varying);
        if (choice.loop && choice.size <= room)
            return choice;
    }
    return (struct choice){0};
}

void opt_unswitch_loops(struct ir_function *function)
{
    unsigned room = MAX_GROWTH;
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        struct choice choice = find_choice(function, room);
        if (!choice.loop)
            return;
        room -= choice.size;
        unswitch(&choice);
        opt_flatten_branches(function);
        opt_simplify(function);
    }
}
