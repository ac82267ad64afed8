/* Unrolls the loops of one block that LLVM has left, so that the loads of several trips merge and overlap. The original
 * loop stays, for the trips that are left:
 *
 *     while (at least N trips remain) { N trips }
 *     while (any trip remains) { 1 trip }
 *
 * With a counter, one comparison tells whether N trips remain. Without, the arithmetic that leads to the loop's test
 * runs ahead of the rest. A counter that starts at a local id may also have the same count in every lane. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_FACTOR = 4, MAX_UNROLLED_SIZE = 160, MAX_SIZE_WITHOUT_LOADS = 24, MAX_STEP = 1 << 20 };
enum { MAX_LOOK_AHEAD = 12, MAX_WHOLE_SIZE = 400 };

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
    const uint32_t *zeros;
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

/* The number of trips if it is the same for every start that the counter can have, else 0. */
static unsigned count_trips(const struct unroller *u, const struct ir_block *body, const struct counter *c)
{
    struct ir_operand start = c->phi->srcs[!ir_predecessor_index(body, body)];
    if (!ir_is_immediate(c->bound) || c->bound.bits > MAX_STEP || c->offset < 0 || c->offset > MAX_STEP ||
        c->step < 0 || c->condition == IR_NE)
        return 0;
    int64_t room = (int64_t)c->bound.bits + (c->condition == IR_LE) - c->offset;
    int64_t largest = (uint32_t)~ir_operand_zeros(u->zeros, start), smallest = ir_is_immediate(start) ? largest : 0;
    int64_t most = (room - smallest + c->step - 1) / c->step, fewest = (room - largest + c->step - 1) / c->step;
    return largest - c->step < room && most == fewest ? most + 1 : 0;
}

/* Marks what the loop's test depends on, and returns whether that is a little pure arithmetic. */
static bool mark_test(const struct unroller *u, const struct ir_block *body, struct ir_operand x, unsigned *size)
{
    struct ir_inst *inst = is_in(u, x, body) ? u->definitions[x.value] : NULL;
    if (!inst || inst->mark++)
        return true;
    if (inst->op != IR_PHI && (!(ir_ops[inst->op].properties & IR_PURE) || ++*size > MAX_LOOK_AHEAD))
        return false;
    ir_for_each_src(src, inst)
        if (!mark_test(u, body, *src, size))
            return false;
    return true;
}

struct plan {
    enum { KEEP, WHOLE, BY_COUNTER, BY_LOOKING_AHEAD } method;
    unsigned factor;
    struct counter counter;
};

static struct plan make_plan(const struct unroller *u, const struct ir_block *body)
{
    struct plan plan = {.factor = MAX_FACTOR};
    unsigned size = 0, reads = 0, remote_reads = 0, test_size = 0;
    if (body != body->loop->latch || body->last->op != IR_BRANCH)
        return plan;
    ir_for_each_inst(inst, body) {
        unsigned properties = ir_ops[inst->op].properties;
        if (properties & IR_CONVERGES || inst->op == IR_FENCE)
            return plan;
        inst->mark = 0;
        size += inst->op != IR_PHI;
        reads += !!(properties & IR_READS);
        remote_reads += ir_touches_memory(inst) && !(properties & IR_WRITES) &&
                        (inst->op != IR_LOAD || inst->memory.space != IR_LOCAL);
    }
    while (plan.factor > 1 && size * plan.factor > (reads ? MAX_UNROLLED_SIZE : MAX_SIZE_WITHOUT_LOADS * MAX_FACTOR))
        plan.factor /= 2;

    bool is_counted = find_counter(u, body, &plan.counter);
    unsigned trips = is_counted ? count_trips(u, body, &plan.counter) : 0;
    if (trips && (uint64_t)trips * size <= MAX_WHOLE_SIZE) {
        plan.method = WHOLE;
        plan.factor = trips;
    } else if (plan.factor > 1 && is_counted) {
        plan.method = BY_COUNTER;
    } else if (plan.factor > 1 && remote_reads && mark_test(u, body, body->last->srcs[0], &test_size)) {
        plan.method = BY_LOOKING_AHEAD;
    }
    return plan;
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
    enum ir_op subtract = is_signed ? IR_SSUB_SAT : IR_USUB_SAT, add = is_signed ? IR_SADD_SAT : IR_UADD_SAT;
    return ir_compare(b, c->op, rises ? IR_LT : IR_GT, tested, ir_binary(b, rises ? subtract : add, c->bound, margin));
}

static struct ir_operand copy_of(const struct unroller *u, struct ir_operand x, const struct ir_block *body)
{
    return is_in(u, x, body) ? u->copies[x.value] : x;
}

static void write_trip(struct unroller *u, const struct ir_block *body, struct ir_block *into, bool is_test_only)
{
    for (const struct ir_inst *inst = ir_first_non_phi(body); inst != body->last; inst = inst->next) {
        if (is_test_only && !inst->mark)
            continue;
        struct ir_inst *copy = ir_clone_inst(u->function, inst);
        ir_for_each_src(src, copy)
            *src = copy_of(u, *src, body);
        ir_for_each_def(def, copy) {
            uint32_t original = def->value;
            *def = u->copies[original] = ir_new_value(u->function, def->size, def->file);
        }
        ir_insert(into, NULL, copy);
    }
}

static struct ir_inst *add_phi(struct ir_block *block, struct ir_operand first, struct ir_operand second)
{
    struct ir_builder b = {.block = block, .before = block->first};
    return ir_emit(&b, IR_PHI, first.size, 1, (struct ir_operand[]){first, second}, 2);
}

struct carrier {
    struct ir_inst *phi, *twin; /* in the body, and at the head of the unrolled loop */
    struct ir_operand next;
};

/* A loop that is being unrolled. `rest` is its new preheader, which has no predecessors yet. */
struct site {
    struct ir_block *preheader, *rest, *body, *exit;
    unsigned entry; /* the position of `rest` among the body's predecessors */
    ARRAY(struct carrier) carriers;
};

#define for_each_carrier(c, site) \
    for (struct carrier *c = (site)->carriers.items; c < (site)->carriers.items + (site)->carriers.count; c++)

static void start_from_twins(struct unroller *u, const struct site *site, struct ir_block *head)
{
    for_each_carrier(c, site) {
        if (!c->twin)
            c->twin = add_phi(head, c->phi->srcs[site->entry], c->phi->srcs[site->entry]);
        u->copies[c->phi->defs[0].value] = c->twin->defs[0];
    }
}

/* All phis read before any is written. */
static void pass_back_edge(struct unroller *u, const struct site *site)
{
    for_each_carrier(c, site)
        c->next = copy_of(u, c->phi->srcs[!site->entry], site->body);
    for_each_carrier(c, site)
        u->copies[c->phi->defs[0].value] = c->next;
}

/* Leaves the copies as the last trip made them. */
static void write_trips(struct unroller *u, const struct site *site, struct ir_block *into, unsigned count)
{
    for (unsigned trip = 0; trip < count; trip++) {
        if (trip)
            pass_back_edge(u, site);
        write_trip(u, site->body, into, false);
    }
    ir_for_each_phi(leaver, site->exit)
        leaver->srcs[1] = copy_of(u, leaver->srcs[0], site->body);
}

static struct ir_operand repeats(const struct unroller *u, struct ir_builder *b, const struct ir_block *body)
{
    struct ir_operand test = copy_of(u, body->last->srcs[0], body);
    return body->successors[0] == body ? test : ir_unary(b, IR_NOT, test);
}

static void unroll_whole(struct unroller *u, const struct site *site, struct ir_builder *b, unsigned trips)
{
    for_each_carrier(c, site)
        u->copies[c->phi->defs[0].value] = c->phi->srcs[site->entry];
    write_trips(u, site, site->preheader, trips);
    ir_jump(b, site->exit);
}

static void unroll_by_counter(struct unroller *u, const struct site *site, struct ir_builder *b,
                              const struct plan *plan)
{
    const struct counter *counter = &plan->counter;
    struct ir_block *unrolled = ir_new_block(u->function), *after = ir_new_block(u->function);
    struct ir_operand first = ir_binary_imm(b, IR_IADD, counter->phi->srcs[site->entry], (uint32_t)counter->offset);
    ir_branch(b, has_room(b, counter, first, plan->factor - 2), unrolled, site->rest);

    start_from_twins(u, site, unrolled);
    write_trips(u, site, unrolled, plan->factor);
    struct ir_operand tested = copy_of(u, counter->tested, site->body);
    b->block = unrolled;
    ir_branch(b, has_room(b, counter, tested, plan->factor - 1), unrolled, after);
    b->block = after;
    ir_branch(b, ir_compare(b, counter->op, counter->condition, tested, counter->bound), site->rest, site->exit);

    pass_back_edge(u, site);
    for_each_carrier(c, site) {
        c->twin->srcs[1] = c->next;
        c->phi->srcs[site->entry] = add_phi(site->rest, c->phi->srcs[site->entry], c->next)->defs[0];
    }
}

/* Value numbering later lets the trips reuse what was computed ahead. */
static void unroll_by_looking_ahead(struct unroller *u, const struct site *site, struct ir_builder *b, unsigned factor)
{
    struct ir_block *head = ir_new_block(u->function), *unrolled = ir_new_block(u->function);
    ir_jump(b, head);
    b->block = head;
    start_from_twins(u, site, head);
    struct ir_operand all_repeat = ir_immediate(IR_BOOL, true);
    for (unsigned trip = 1; trip < factor; trip++) {
        write_trip(u, site->body, head, true);
        all_repeat = ir_binary(b, IR_AND, all_repeat, repeats(u, b, site->body));
        pass_back_edge(u, site);
    }
    ir_branch(b, all_repeat, unrolled, site->rest);

    start_from_twins(u, site, head);
    write_trips(u, site, unrolled, factor);
    b->block = unrolled;
    ir_branch(b, repeats(u, b, site->body), head, site->exit);

    pass_back_edge(u, site);
    for_each_carrier(c, site) {
        c->twin->srcs[1] = c->next;
        c->phi->srcs[site->entry] = c->twin->defs[0];
    }
}

static void unroll(struct unroller *u, struct ir_block *body, const struct plan *plan)
{
    struct site site = {.preheader = body->loop->preheader, .body = body};
    site.exit = body->successors[body->successors[0] == body];
    site.rest = ir_split_edge(site.preheader, body);
    site.entry = ir_predecessor_index(body, site.rest);
    site.rest->predecessors.count = 0;
    ir_remove(site.preheader->last);
    ir_for_each_phi(phi, body)
        ARRAY_PUSH(arena_temporary(u->function->kernel->arena), site.carriers, (struct carrier){.phi = phi});

    struct ir_builder b = {site.preheader, .line = body->last->line};
    if (plan->method == WHOLE)
        unroll_whole(u, &site, &b, plan->factor);
    else if (plan->method == BY_COUNTER)
        unroll_by_counter(u, &site, &b, plan);
    else
        unroll_by_looking_ahead(u, &site, &b, plan->factor);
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
    struct unroller u = {function,
                         ir_find_definitions(function),
                         ir_find_zeros(function),
                         ARENA_NEW(arena, struct ir_operand, count),
                         ARENA_NEW(arena, struct ir_operand, count),
                         count};
    struct ir_block **exits = ARENA_NEW(arena, struct ir_block *, function->blocks.count);
    struct plan *plans = ARENA_NEW(arena, struct plan, function->loops.count);
    bool unrolls = false;
    for (unsigned i = 0; i < function->loops.count; i++) {
        struct ir_block *body = function->loops.items[i]->header;
        plans[i] = make_plan(&u, body);
        if (plans[i].method != KEEP) {
            exits[body->index] = ir_split_edge(body, body->successors[body->successors[0] == body]);
            unrolls = true;
        }
    }
    if (!unrolls)
        return;

    close_loops(&u, exits);
    for (unsigned i = 0; i < function->loops.count; i++) {
        struct ir_block *body = function->loops.items[i]->header;
        /* Again, as the bound may now come through another loop's exit. */
        if (plans[i].method == BY_COUNTER)
            find_counter(&u, body, &plans[i].counter);
        if (plans[i].method != KEEP)
            unroll(&u, body, &plans[i]);
    }
    ir_order_blocks(function);
}
