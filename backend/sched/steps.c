/* Lets a loop's variable keep one register. LLVM often computes the next value while the present one still has uses,
 * which costs a move in every trip, and a jump to reach it:
 *
 *     %next = iadd %i, 1;  store %i;  %more = scmp %next, %n    ->    store %i;  %next = iadd %i, 1;  %more = ...
 */
#include "ir/analysis.h"
#include "sched/sched.h"

enum { FARTHEST = 256, MOST_FOLLOWERS = 4 };

static bool reads(const struct ir_inst *inst, uint32_t value)
{
    ir_for_each_src(src, inst)
        if (ir_is_value(*src) && src->value == value)
            return true;
    return false;
}

static bool can_move(const struct ir_inst *inst)
{
    return ir_properties(inst) & IR_PURE && !inst->predicate && !inst->writes_flag;
}

/* Moves the step, and the few pure instructions that need it, behind the last use of `present` in its block. */
static void delay(struct ir_inst *step, uint32_t present)
{
    struct ir_inst *moved[1 + MOST_FOLLOWERS] = {step}, *last_use = NULL;
    unsigned count = 1, count_at_last_use = 0, distance = 0;
    for (struct ir_inst *inst = step->next; inst->next && distance++ < FARTHEST; inst = inst->next) {
        bool follows = false;
        for (unsigned i = 0; i < count; i++)
            follows |= reads(inst, moved[i]->defs[0].value);
        if (follows && (count > MOST_FOLLOWERS || !can_move(inst) || reads(inst, present)))
            break;
        if (follows)
            moved[count++] = inst;
        else if (reads(inst, present))
            last_use = inst, count_at_last_use = count;
    }
    while (count_at_last_use--) {
        ir_remove(moved[count_at_last_use]);
        ir_insert(last_use->block, last_use->next, moved[count_at_last_use]);
    }
}

void sched_delay_loop_steps(struct ir_function *function)
{
    struct ir_inst **definitions = function->loops.count ? ir_find_definitions(function) : NULL;
    for (uint32_t i = 0; i < function->loops.count; i++) {
        const struct ir_loop *loop = function->loops.items[i];
        unsigned edge = ir_predecessor_index(loop->header, loop->latch);
        ir_for_each_phi(phi, loop->header) {
            struct ir_inst *step = ir_is_value(phi->srcs[edge]) ? definitions[phi->srcs[edge].value] : NULL;
            if (step && step->block->loop == loop && can_move(step) && reads(step, phi->defs[0].value))
                delay(step, phi->defs[0].value);
        }
    }
}
