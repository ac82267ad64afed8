/* Sums products of small integers as floats, where one multiply-add does the work of two instructions, and on either
 * pipe. A float holds every integer up to 2^24, so the sums are exact for a number of trips that follows from the
 * factors' ranges. The original loop stays, for any trips beyond:
 *
 *     do                                  do
 *         sum += a * b;           ->          partial = fmad(s2f(a), s2f(b), partial);
 *     while (more);                       while (more && ++trips < 1024);
 *                                         sum += f2s(partial);
 *                                         if (more) as before
 *
 * Each factor has to be converted, so this pays only where factors are shared, as in a product of matrices. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

#include <sys/param.h>

enum { LARGEST_EXACT = 1 << 24, FEWEST_TRIPS = 8, MAX_TERMS = 32, MAX_BODY = 1000 };

/* A phi that only gathers products. */
struct accumulator {
    struct ir_inst *phi, *products[MAX_TERMS];
    unsigned count, own_uses;
    int64_t largest_step;
};

struct converter {
    struct ir_function *function;
    struct ir_block *body;
    unsigned back_edge;
    struct ir_inst **definitions;
    const struct ir_interval *intervals;
    const uint64_t *varying;
    uint32_t *uses; /* within the body */
    uint64_t *used_outside;
    struct ir_operand *copies, *floats;
    ARRAY(struct accumulator) accumulators;
};

static struct ir_inst *in_body(const struct converter *c, struct ir_operand x)
{
    return ir_is_value(x) && c->definitions[x.value]->block == c->body ? c->definitions[x.value] : NULL;
}

static int64_t magnitude(const struct converter *c, struct ir_operand x)
{
    struct ir_interval interval = ir_operand_interval(c->intervals, x);
    return MAX(-interval.low, interval.high);
}

/* Whether `x` is a sum of the phi and of small products, which nothing else needs. */
static bool gather_terms(const struct converter *c, struct accumulator *a, struct ir_operand x, unsigned depth)
{
    struct ir_inst *inst = in_body(c, x);
    if (!inst || c->uses[x.value] != 1 || (depth && bitset_has(c->used_outside, x.value)) || depth > MAX_TERMS)
        return false;
    if (inst == a->phi)
        return ++a->own_uses;
    if (inst->op == IR_IADD)
        return gather_terms(c, a, inst->srcs[0], depth + 1) && gather_terms(c, a, inst->srcs[1], depth + 1);
    if (inst->op != IR_IMUL || a->count == MAX_TERMS)
        return false;
    a->products[a->count++] = inst;
    a->largest_step += MAX(magnitude(c, inst->srcs[0]), 1) * MAX(magnitude(c, inst->srcs[1]), 1);
    return a->largest_step <= LARGEST_EXACT / FEWEST_TRIPS;
}

static bool count_uses(struct converter *c)
{
    unsigned size = 0;
    ir_for_each_block(block, c->function)
        ir_for_each_inst(inst, block) {
            if (block == c->body && (++size > MAX_BODY || ir_op_has(inst->op, IR_CONVERGES)))
                return false;
            ir_for_each_src(src, inst)
                if (in_body(c, *src) && block == c->body)
                    c->uses[src->value]++;
                else if (in_body(c, *src))
                    bitset_add(c->used_outside, src->value);
        }
    return true;
}

/* A uniform factor costs half as much to convert. */
static bool is_worth_converting(struct converter *c)
{
    struct arena *arena = arena_temporary(c->function->kernel->arena);
    uint64_t *seen = bitset_new(arena, c->function->value_count);
    unsigned saved = 0, spent = 0;
    ir_for_each_phi(phi, c->body) {
        struct accumulator a = {.phi = phi};
        if (!bitset_has(c->varying, phi->defs[0].value) || !gather_terms(c, &a, phi->srcs[c->back_edge], 0) ||
            !a.own_uses || !a.count)
            continue;
        ARRAY_PUSH(arena, c->accumulators, a);
        saved += 2 * a.count;
        for (unsigned i = 0; i < a.count; i++)
            ir_for_each_src(factor, a.products[i])
                if (in_body(c, *factor) && !bitset_has(seen, factor->value)) {
                    bitset_add(seen, factor->value);
                    spent += 1 + bitset_has(c->varying, factor->value);
                }
    }
    return saved > spent;
}

static struct ir_operand copy_of(const struct converter *c, struct ir_operand x)
{
    return in_body(c, x) ? c->copies[x.value] : x;
}

static struct ir_operand as_float(struct converter *c, struct ir_builder *b, struct ir_operand x)
{
    if (!ir_is_value(x))
        return ir_convert(b, IR_S2F, IR_32, x);
    if (!c->floats[x.value].kind)
        c->floats[x.value] = ir_convert(b, IR_S2F, IR_32, copy_of(c, x));
    return c->floats[x.value];
}

/* Its sources are for the first trip, and for the others. */
static struct ir_inst *add_phi(struct ir_block *block, struct ir_operand first, struct ir_operand second)
{
    return ir_emit(&(struct ir_builder){.block = block, .before = block->first}, IR_PHI, first.size, 1,
                   (struct ir_operand[]){first, second}, 2);
}

/* The integer sums are copied too, and die. A product's mark names the phi of its partial sum. */
static void copy_body(struct converter *c, struct ir_builder *b, struct ir_inst *const *partials)
{
    ir_for_each_inst(inst, c->body)
        ir_for_each_def(def, inst)
            c->copies[def->value] = ir_new_value(c->function, def->size, def->file);
    for (const struct ir_inst *inst = c->body->first; inst != c->body->last; inst = inst->next) {
        struct ir_inst *copy = ir_clone_inst(c->function, inst);
        for (unsigned i = 0; i < inst->src_count; i++)
            copy->srcs[i] = copy_of(c, inst->srcs[inst->op == IR_PHI ? i ^ !c->back_edge : i]);
        ir_for_each_def(def, copy)
            *def = copy_of(c, *def);
        ir_insert(b->block, NULL, copy);
        if (inst->mark) {
            struct ir_operand *sum = &partials[inst->mark - 1]->srcs[1], x = as_float(c, b, inst->srcs[0]);
            *sum = ir_ternary(b, IR_FMAD, x, as_float(c, b, inst->srcs[1]), *sum);
        }
    }
}

/* Users after the loop get its values from either loop. */
static void join_results(struct converter *c, struct ir_block *exit, uint32_t block_count)
{
    struct ir_operand *joined =
        ARENA_NEW(arena_temporary(c->function->kernel->arena), struct ir_operand, c->function->value_count);
    for (uint32_t i = 0; i < block_count; i++)
        ir_for_each_inst(inst, c->function->blocks.items[i])
            ir_for_each_src(src, inst) {
                if (inst->block == c->body || !in_body(c, *src))
                    continue;
                if (!joined[src->value].kind)
                    joined[src->value] = add_phi(exit, *src, copy_of(c, *src))->defs[0];
                *src = joined[src->value];
            }
}

static void convert(struct converter *c)
{
    struct ir_block *body = c->body, *preheader = body->loop->preheader;
    uint32_t block_count = c->function->blocks.count;
    bool repeats_if_true = body->successors[0] == body;
    struct ir_block *exit = ir_split_edge(body, body->successors[repeats_if_true]),
                    *rest = ir_split_edge(preheader, body);
    struct ir_block *fast = ir_new_block(c->function), *after = ir_new_block(c->function);
    rest->predecessors.count = 0;
    ir_remove(preheader->last);
    ir_jump(&(struct ir_builder){.block = preheader}, fast);

    struct ir_inst **partials =
        ARENA_NEW(arena_temporary(c->function->kernel->arena), struct ir_inst *, c->accumulators.count);
    int64_t largest_step = 1;
    ir_for_each_inst(inst, body)
        inst->mark = 0;
    for (unsigned i = 0; i < c->accumulators.count; i++) {
        const struct accumulator *a = &c->accumulators.items[i];
        partials[i] = add_phi(fast, ir_imm32(0), ir_imm32(0));
        partials[i]->srcs[1] = partials[i]->defs[0];
        largest_step = MAX(largest_step, a->largest_step);
        for (unsigned j = 0; j < a->count; j++)
            a->products[j]->mark = i + 1;
    }
    struct ir_inst *trips = add_phi(fast, ir_imm32(0), ir_imm32(0));
    struct ir_builder b = {.block = fast, .line = body->last->line};
    copy_body(c, &b, partials);
    trips->srcs[1] = ir_binary_imm(&b, IR_IADD, trips->defs[0], 1);
    struct ir_operand test = copy_of(c, body->last->srcs[0]),
                      more = repeats_if_true ? test : ir_unary(&b, IR_NOT, test);
    struct ir_operand is_exact = ir_compare(&b, IR_SCMP, IR_LT, trips->srcs[1], ir_imm32(LARGEST_EXACT / largest_step));
    ir_branch(&b, ir_binary(&b, IR_AND, more, is_exact), fast, after);

    b.block = after;
    for (unsigned i = 0; i < c->accumulators.count; i++) {
        const struct ir_operand *srcs = c->accumulators.items[i].phi->srcs;
        c->copies[srcs[c->back_edge].value] =
            ir_binary(&b, IR_IADD, srcs[!c->back_edge], ir_convert(&b, IR_F2S, IR_32, partials[i]->srcs[1]));
    }
    ir_branch(&b, more, rest, exit);
    ir_for_each_phi(phi, body)
        phi->srcs[!c->back_edge] = copy_of(c, phi->srcs[c->back_edge]);
    join_results(c, exit, block_count);
}

static bool multiplies(const struct ir_block *block)
{
    unsigned count = 0;
    ir_for_each_inst(inst, block)
        count += inst->op == IR_IMUL && ir_is_value(inst->srcs[1]);
    return count >= 4;
}

/* The tables are stale once a loop has changed, so a function's first such loop is its only one. */
void opt_sum_products_as_floats(struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    for (uint32_t i = 0; i < function->loops.count; i++) {
        struct ir_block *body = function->loops.items[i]->header;
        if (body != body->loop->latch || body->last->op != IR_BRANCH || !multiplies(body))
            continue;
        uint32_t count = function->value_count;
        struct converter c = {.function = function,
                              .body = body,
                              .back_edge = ir_predecessor_index(body, body),
                              .definitions = ir_find_definitions(function),
                              .intervals = ir_find_intervals(function, ir_find_zeros(function)),
                              .varying = ir_find_varying(function),
                              .uses = ARENA_NEW(arena, uint32_t, count),
                              .used_outside = bitset_new(arena, count),
                              .copies = ARENA_NEW(arena, struct ir_operand, count),
                              .floats = ARENA_NEW(arena, struct ir_operand, count)};
        if (count_uses(&c) && is_worth_converting(&c)) {
            convert(&c);
            ir_order_blocks(function);
            opt_remove_dead_code(function);
            return;
        }
    }
}
