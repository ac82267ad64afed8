/* Unrolls counted loops of one block whose count is known only at run time, so that the loads of several trips merge
 * and overlap. The original loop stays, for the trips that are left:
 *
 *     if (at least N trips remain) do { N trips } while (at least N trips remain);
 *     if (any trip remains) do { 1 trip } while (any trip remains); */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_FACTOR = 4, MAX_UNROLLED_SIZE = 160, MAX_SIZE_WITHOUT_LOADS = 24, MAX_STEP = 1 << 20 };

/* The loop repeats while `tested`, which moves by `step` a trip, has not reached `bound`. */
struct counter {
    struct ir_inst *phi;
    struct ir_operand tested, bound;
    int32_t offset, step; /* tested = phi + offset */
    uint8_t op, condition;
};

struct unroller {
    struct ir_function *function;
    struct ir_inst **definitions;
    struct ir_operand *copies;  /* of each of the loop's values, in the trip that is being written */
    struct ir_operand *leavers; /* the phi through which a value leaves its loop */
    uint32_t count;
};

static bool is_in(const struct unroller *u, struct ir_operand x, const struct ir_block *body)
{
    return ir_is_value(x) && x.value < u->count && u->definitions[x.value]->block == body;
}

static struct ir_inst *peel_offset(const struct unroller *u, struct ir_operand x, const struct ir_block *body,
                                   int32_t *offset)
{
    struct ir_inst *inst = is_in(u, x, body) ? u->definitions[x.value] : NULL;
    *offset = 0;
    if (inst && inst->op == IR_IADD && ir_is_immediate(inst->srcs[1]) && is_in(u, inst->srcs[0], body)) {
        *offset = (int32_t)inst->srcs[1].bits;
        inst = u->definitions[inst->srcs[0].value];
    }
    return inst && inst->op == IR_PHI ? inst : NULL;
}

static bool find_counter(const struct unroller *u, const struct ir_block *body, struct counter *c)
{
    if (body->last->op != IR_BRANCH || !is_in(u, body->last->srcs[0], body))
        return false;
    const struct ir_inst *test = u->definitions[body->last->srcs[0].value];
    if (test->op != IR_SCMP && test->op != IR_UCMP)
        return false;
    bool is_swapped = is_in(u, test->srcs[1], body);
    enum ir_condition condition = is_swapped ? ir_swap_condition(test->condition) : test->condition;
    *c = (struct counter){.tested = test->srcs[is_swapped], .bound = test->srcs[!is_swapped], .op = test->op};
    c->condition = body->successors[0] == body ? condition : ir_negate_condition(condition);
    c->phi = peel_offset(u, c->tested, body, &c->offset);
    if (!c->phi || is_in(u, c->bound, body) ||
        peel_offset(u, c->phi->srcs[ir_predecessor_index(body, body)], body, &c->step) != c->phi)
        return false;
    bool rises = c->condition == IR_LT || c->condition == IR_LE, falls = c->condition == IR_GT || c->condition == IR_GE;
    return c->condition != IR_EQ && (c->step > 0 ? !falls && c->step < MAX_STEP : !rises && c->step > -MAX_STEP) &&
           c->step;
}

static unsigned choose_factor(const struct ir_block *body)
{
    unsigned size = 0, loads = 0, factor = MAX_FACTOR;
    ir_for_each_inst(inst, body) {
        unsigned properties = ir_ops[inst->op].properties;
        if (properties & IR_CONVERGES || inst->op == IR_FENCE)
            return 1;
        size += inst->op != IR_PHI;
        loads += !!(properties & IR_READS);
    }
    while (factor > 1 && size * factor > (loads ? MAX_UNROLLED_SIZE : MAX_SIZE_WITHOUT_LOADS * MAX_FACTOR))
        factor /= 2;
    return factor;
}

/* Whether the loop's test will hold for `tested` and for the next `more` values of it. It may say no wrongly. */
static struct ir_operand has_room(struct ir_builder *b, const struct counter *c, struct ir_operand tested,
                                  unsigned more)
{
    bool rises = c->step > 0, is_signed = c->op == IR_SCMP;
    struct ir_operand margin = ir_imm32((rises ? c->step : -c->step) * more);
    if (c->condition == IR_NE)
        return ir_compare(b, IR_UCMP, IR_GT,
                          rises ? ir_binary(b, IR_ISUB, c->bound, tested) : ir_binary(b, IR_ISUB, tested, c->bound),
                          margin);
    if (!more)
        return ir_compare(b, c->op, c->condition, tested, c->bound);
    margin.bits -= c->condition == IR_LE || c->condition == IR_GE;
    enum ir_op toward = rises ? is_signed ? IR_SSUB_SAT : IR_USUB_SAT : is_signed ? IR_SADD_SAT : IR_UADD_SAT;
    return ir_compare(b, c->op, rises ? IR_LT : IR_GT, tested, ir_binary(b, toward, c->bound, margin));
}

static struct ir_operand copy_of(const struct unroller *u, struct ir_operand x, const struct ir_block *body)
{
    return is_in(u, x, body) ? u->copies[x.value] : x;
}

static void write_trip(struct unroller *u, const struct ir_block *body, struct ir_block *unrolled)
{
    for (const struct ir_inst *inst = ir_first_non_phi(body); inst != body->last; inst = inst->next) {
        struct ir_inst *copy = ir_clone_inst(u->function, inst);
        ir_for_each_src(src, copy)
            *src = copy_of(u, *src, body);
        ir_for_each_def(def, copy) {
            uint32_t original = def->value;
            *def = u->copies[original] = ir_new_value(u->function, def->size, def->file);
        }
        ir_insert(unrolled, NULL, copy);
    }
}

/* All phis read before any is written. */
static void pass_back_edge(struct unroller *u, const struct ir_block *body, struct ir_operand *carried)
{
    unsigned back = ir_predecessor_index(body, body), i = 0;
    ir_for_each_phi(phi, body)
        carried[i++] = copy_of(u, phi->srcs[back], body);
    i = 0;
    ir_for_each_phi(phi, body)
        u->copies[phi->defs[0].value] = carried[i++];
}

static struct ir_inst *add_phi(struct ir_block *block, struct ir_operand first, struct ir_operand second)
{
    struct ir_builder b = {.block = block, .before = block->first};
    return ir_emit(&b, IR_PHI, first.size, 1, (struct ir_operand[]){first, second}, 2);
}

static void unroll(struct unroller *u, struct ir_block *body, const struct counter *c, unsigned factor)
{
    struct arena *arena = arena_temporary(u->function->kernel->arena);
    struct ir_block *preheader = body->loop->preheader, *exit = body->successors[body->successors[0] == body];
    struct ir_block *rest = ir_split_edge(preheader, body);
    struct ir_block *unrolled = ir_new_block(u->function), *after = ir_new_block(u->function);
    unsigned entry = ir_predecessor_index(body, rest), phi_count = 0, i;

    struct ir_builder b = {preheader, .line = body->last->line};
    ir_remove(preheader->last);
    rest->predecessors.count = 0;
    struct ir_operand first = ir_binary_imm(&b, IR_IADD, c->phi->srcs[entry], (uint32_t)c->offset);
    ir_branch(&b, has_room(&b, c, first, factor - 2), unrolled, rest);

    ARRAY(struct ir_inst *) phis = {0};
    ir_for_each_phi(phi, body) {
        ARRAY_PUSH(arena, phis, add_phi(unrolled, phi->srcs[entry], phi->srcs[entry]));
        u->copies[phi->defs[0].value] = phis.items[phi_count++]->defs[0];
    }
    struct ir_operand *carried = ARENA_NEW(arena, struct ir_operand, phi_count);
    for (unsigned trip = 0; trip < factor; trip++) {
        if (trip)
            pass_back_edge(u, body, carried);
        write_trip(u, body, unrolled);
    }

    struct ir_operand tested = copy_of(u, c->tested, body);
    b.block = unrolled;
    ir_branch(&b, has_room(&b, c, tested, factor - 1), unrolled, after);
    ir_for_each_phi(leaver, exit)
        leaver->srcs[1] = copy_of(u, leaver->srcs[0], body);
    b.block = after;
    ir_branch(&b, ir_compare(&b, c->op, c->condition, tested, c->bound), rest, exit);

    pass_back_edge(u, body, carried);
    i = 0;
    ir_for_each_phi(phi, body) {
        phis.items[i]->srcs[1] = carried[i];
        phi->srcs[entry] = add_phi(rest, phi->srcs[entry], carried[i++])->defs[0];
    }
}

/* Users after a loop will have two loops to get its values from, so they read them through phis in its exit. */
static void close_loops(struct unroller *u, struct ir_block *const *exits)
{
    ir_for_each_block(block, u->function)
        ir_for_each_inst(inst, block) {
            if (inst->def_count && inst->defs[0].value >= u->count)
                continue;
            ir_for_each_src(src, inst) {
                struct ir_block *home = ir_is_value(*src) ? u->definitions[src->value]->block : block;
                if (home == block || !exits[home->index])
                    continue;
                if (!u->leavers[src->value].kind)
                    u->leavers[src->value] = add_phi(exits[home->index], *src, *src)->defs[0];
                *src = u->leavers[src->value];
            }
        }
}

void opt_unroll_loops(struct ir_function *function)
{
    if (!function->loops.count)
        return;
    struct arena *arena = arena_temporary(function->kernel->arena);
    uint32_t count = function->value_count;
    struct unroller u = {function, ir_find_definitions(function), ARENA_NEW(arena, struct ir_operand, count),
                         ARENA_NEW(arena, struct ir_operand, count), count};
    struct ir_block **exits = ARENA_NEW(arena, struct ir_block *, function->blocks.count);
    struct counter c;
    bool unrolls = false;
    for (unsigned i = 0; i < function->loops.count; i++) {
        struct ir_block *body = function->loops.items[i]->header;
        if (body == function->loops.items[i]->latch && choose_factor(body) > 1 && find_counter(&u, body, &c)) {
            exits[body->index] = ir_split_edge(body, body->successors[body->successors[0] == body]);
            unrolls = true;
        }
    }
    if (!unrolls)
        return;

    close_loops(&u, exits);
    for (unsigned i = 0; i < function->loops.count; i++) {
        struct ir_block *body = function->loops.items[i]->header;
        if (exits[body->index] && find_counter(&u, body, &c))
            unroll(&u, body, &c, choose_factor(body));
    }
    ir_order_blocks(function);
}
