/* Puts a branch back around slow arithmetic whose result a loop only sometimes takes. In a search that seldom finds
 * anything, whole threads then skip it:
 *
 *     %2 = fsqrt %1                          branch %c, b1, b2
 *     %3 = fadd %0, %2             ->    b1: %2 = fsqrt %1;  %3 = fadd %0, %2
 *     %4 = select %3, %0, %c             b2: %4 = phi %0, %3
 *
 * The branch was flattened at first so that the loop could be unrolled and its loads merged. What moves is pure, and
 * nothing else uses it. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_DISTANCE = 32, FEWEST_INSTRUCTIONS = 3 };

struct skipper {
    const uint64_t *varying;
    uint32_t *uses, *uses_in_arm;
};

/* Selects in a row on one condition, and what only their source number `side` needs, last first. */
struct arm {
    struct ir_inst *first, *end;
    unsigned side, count;
    struct ir_inst *insts[MAX_DISTANCE];
};

static void count_use(const struct skipper *s, struct ir_operand x, int change)
{
    if (ir_is_value(x))
        s->uses_in_arm[x.value] += change;
}

/* Returns whether the arm is slow enough to skip. */
static bool find_arm(const struct skipper *s, struct arm *arm)
{
    bool has_math = false;
    arm->count = 0;
    for (const struct ir_inst *select = arm->first; select != arm->end; select = select->next)
        count_use(s, select->srcs[arm->side], 1);
    struct ir_inst *inst = arm->first->previous;
    for (unsigned i = 0; inst && i < MAX_DISTANCE; i++, inst = inst->previous) {
        if (!ir_op_has(inst->op, IR_PURE) || s->uses_in_arm[inst->defs[0].value] != s->uses[inst->defs[0].value] ||
            !bitset_has(s->varying, inst->defs[0].value))
            continue;
        arm->insts[arm->count++] = inst;
        has_math |= ir_op_has(inst->op, IR_MATH);
        ir_for_each_src(src, inst)
            count_use(s, *src, 1);
    }

    for (const struct ir_inst *select = arm->first; select != arm->end; select = select->next)
        count_use(s, select->srcs[arm->side], -1);
    for (unsigned i = 0; i < arm->count; i++)
        ir_for_each_src(src, arm->insts[i])
            count_use(s, *src, -1);
    return has_math && arm->count >= FEWEST_INSTRUCTIONS;
}

/* One that only updates what the loop carries has nothing to compute on its other side. */
static bool keeps_old_value(struct ir_inst *const *definitions, const struct arm *arm)
{
    struct ir_operand old = arm->first->srcs[!arm->side];
    return ir_is_value(old) && (definitions[old.value]->op == IR_PHI || definitions[old.value]->op == IR_SELECT);
}

static void branch_around(const struct arm *arm)
{
    struct ir_builder head = {.block = arm->first->block, .line = arm->first->line};
    struct ir_block *join = ir_split_block(arm->first), *body = ir_new_block(join->function);
    ir_branch(&head, arm->first->srcs[2], arm->side ? join : body, arm->side ? body : join);
    for (unsigned i = arm->count; i--;) {
        ir_remove(arm->insts[i]);
        ir_insert(body, NULL, arm->insts[i]);
    }
    ir_jump(&(struct ir_builder){.block = body, .line = head.line}, join);
    for (struct ir_inst *select = arm->first; select != arm->end; select = select->next)
        ir_rewrite(select, IR_PHI, (struct ir_operand[]){select->srcs[!arm->side], select->srcs[arm->side]}, 2);
}

static bool can_join(const struct arm *arm, const struct ir_inst *next)
{
    if (next->op != IR_SELECT || !ir_same_operand(next->srcs[2], arm->first->srcs[2]))
        return false;
    for (const struct ir_inst *select = arm->first; select != next; select = select->next)
        if (ir_same_operand(select->defs[0], next->srcs[0]) || ir_same_operand(select->defs[0], next->srcs[1]))
            return false;
    return true;
}

void opt_skip_rare_work(struct ir_function *function)
{
    if (!function->loops.count)
        return;
    struct arena *arena = arena_temporary(function->kernel->arena);
    struct ir_inst **definitions = ir_find_definitions(function);
    struct skipper s = {ir_find_varying(function), ir_count_uses(function),
                        ARENA_NEW(arena, uint32_t, function->value_count)};
    uint32_t block_count = function->blocks.count;
    for (uint32_t i = 0; i < block_count; i++) {
        const struct ir_block *block = function->blocks.items[i];
        for (struct ir_inst *inst = block->loop ? block->first : NULL; inst;) {
            struct arm arm = {.first = inst, .end = inst->next};
            bool is_choice = inst->op == IR_SELECT && ir_is_value(inst->srcs[2]);
            while (is_choice && can_join(&arm, arm.end))
                arm.end = arm.end->next;
            while (is_choice && arm.side < 2 && !(keeps_old_value(definitions, &arm) && find_arm(&s, &arm)))
                arm.side++;
            if (is_choice && arm.side < 2)
                branch_around(&arm);
            inst = arm.end;
        }
    }
    if (function->blocks.count > block_count)
        ir_order_blocks(function);
}
