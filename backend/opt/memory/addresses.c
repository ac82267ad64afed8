/* Rebuilds each address as a sum of terms by how often they change:
 *
 *     a[row * n + k + 1]    ->    (row * n * 4 + (k * 4 + offset of a)) + 4
 *
 * Outer terms can then leave the loop, uniform ones are added once a thread, the host can work out the launch's term,
 * and neighbouring accesses differ only in the last constant. Arithmetic is modulo 2^32, so the sum is the same
 * whatever overflows. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"

/* The launch's term, then a uniform and a per-lane one for each loop depth. */
enum { LAUNCH, DEPTHS = 4, TERMS = 1 + 2 * DEPTHS };

static unsigned class_at(unsigned depth, bool is_varying)
{
    return 1 + 2 * (depth < DEPTHS ? depth : DEPTHS - 1) + is_varying;
}

static bool is_varying(unsigned class)
{
    return class != LAUNCH && class % 2 == 0;
}

/* A scale waits to be applied, so that 4a + 4b costs one shift. It is 0 in an absent term. */
struct term {
    struct ir_operand value;
    uint32_t scale;
};

struct sum {
    struct term terms[TERMS];
    uint32_t constant;
};

struct rebuilder {
    struct ir_builder b;
    struct ir_inst **definitions;
    const uint32_t *zeros;
    const uint64_t *launch_terms, *varying;
    struct sum **sums;
};

static struct ir_operand scaled(struct ir_builder *b, struct ir_operand x, uint32_t scale)
{
    return scale == 1 ? x : ir_binary_imm(b, IR_IMUL, x, scale);
}

static bool divides(uint32_t divisor, uint32_t number)
{
    return (int64_t)(int32_t)number % (int32_t)divisor == 0;
}

static struct term add_terms(struct ir_builder *b, struct term x, struct term y)
{
    if (!x.scale || !y.scale)
        return x.scale ? x : y;
    if (ir_same_operand(x.value, y.value))
        return (struct term){x.value, x.scale + y.scale};
    uint32_t common = 1;
    if (divides(x.scale, y.scale))
        common = x.scale;
    else if (divides(y.scale, x.scale))
        common = y.scale;
    int64_t divisor = (int32_t)common < 0 ? -(int64_t)(int32_t)common : common;
    struct ir_operand first = scaled(b, x.value, (uint32_t)((int32_t)x.scale / divisor));
    struct ir_operand second = scaled(b, y.value, (uint32_t)((int32_t)y.scale / divisor));
    return (struct term){ir_binary(b, IR_IADD, first, second), (uint32_t)divisor};
}

static struct sum add(struct ir_builder *b, struct sum x, struct sum y)
{
    for (unsigned i = 0; i < TERMS; i++)
        x.terms[i] = add_terms(b, x.terms[i], y.terms[i]);
    x.constant += y.constant;
    return x;
}

static struct sum times(struct sum x, uint32_t factor)
{
    for (unsigned i = 0; i < TERMS; i++)
        x.terms[i].scale *= factor;
    x.constant *= factor;
    return x;
}

/* The unrolled trips of a loop often differ only in an outer uniform term, so that is added last, and they share the
 * rest. Where nothing is shared, reassociate.c brings the uniform terms together again. */
static struct ir_operand evaluate(struct ir_builder *b, struct sum x)
{
    enum { UNIFORM, VARYING, OUTER, PARTS };
    struct ir_operand parts[PARTS] = {ir_imm32(0), ir_imm32(0), ir_imm32(0)};
    unsigned first_inner = 0;
    bool varies = false;
    for (unsigned i = 0; i < TERMS; i++) {
        varies |= x.terms[i].scale && is_varying(i);
        if (x.terms[i].scale && !is_varying(i) && i >= class_at(1, false))
            first_inner = i;
    }
    for (unsigned i = 0; i < TERMS; i++) {
        struct ir_operand *part = &parts[varies && !is_varying(i) && i < first_inner ? OUTER : is_varying(i)];
        if (x.terms[i].scale)
            *part = ir_binary(b, IR_IADD, *part, scaled(b, x.terms[i].value, x.terms[i].scale));
    }
    struct ir_operand shared = ir_binary(b, IR_IADD, parts[UNIFORM], parts[VARYING]);
    return ir_binary_imm(b, IR_IADD, ir_binary(b, IR_IADD, shared, parts[OUTER]), x.constant);
}

static unsigned class_of(const struct rebuilder *r, struct ir_operand x)
{
    if (!ir_is_value(x) || bitset_has(r->launch_terms, x.value))
        return ir_is_value(x) ? LAUNCH : class_at(0, false);
    const struct ir_inst *definition = r->definitions[x.value];
    return class_at(opt_repeating_loops(definition->block, r->b.block),
                    ir_varies_at(r->varying, definition, x, r->b.block));
}

/* The sum of a value from a finished loop is not used, as its terms would have to outlive the loop. */
static struct sum sum_of(const struct rebuilder *r, struct ir_operand x)
{
    struct sum sum = {0};
    if (ir_is_immediate(x)) {
        sum.constant = (uint32_t)x.bits;
        return sum;
    }
    const struct ir_loop *loop = ir_is_value(x) ? r->definitions[x.value]->block->loop : NULL;
    if (ir_is_value(x) && r->sums[x.value] && (!loop || ir_loop_contains(loop, r->b.block)))
        return *r->sums[x.value];
    sum.terms[class_of(r, x)] = (struct term){x, 1};
    return sum;
}

/* The terms that change more often than the factor stay apart; the others make one product. */
static struct sum multiply(struct rebuilder *r, struct ir_operand x, struct ir_operand factor)
{
    unsigned class = class_of(r, factor);
    struct sum rest = sum_of(r, x), product = {0};
    for (unsigned i = class + 1; i < TERMS; i++)
        if (rest.terms[i].scale) {
            struct term *place = &product.terms[i + (is_varying(class) && !is_varying(i))];
            struct term term = {ir_binary(&r->b, IR_IMUL, rest.terms[i].value, factor), rest.terms[i].scale};
            *place = add_terms(&r->b, *place, term);
            rest.terms[i].scale = 0;
        }
    bool has_rest = rest.constant;
    for (unsigned i = 0; i < TERMS; i++)
        has_rest |= rest.terms[i].scale;
    if (has_rest)
        product.terms[class] = (struct term){ir_binary(&r->b, IR_IMUL, evaluate(&r->b, rest), factor), 1};
    return product;
}

/* As one lane sees it. The address of a sub-group's block is that of its first lane. */
static struct sum in_lane(struct ir_builder *b, struct sum x, struct ir_operand lane)
{
    for (unsigned i = 0; i < TERMS; i++)
        if (is_varying(i) && x.terms[i].scale) {
            struct ir_operand srcs[] = {x.terms[i].value, lane};
            struct term seen = {ir_emit(b, IR_SHUFFLE, IR_32, 1, srcs, 2)->defs[0], x.terms[i].scale};
            x.terms[i - 1] = add_terms(b, x.terms[i - 1], seen);
            x.terms[i].scale = 0;
        }
    return x;
}

static bool is_linear(const struct rebuilder *r, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_IADD:
    case IR_ISUB:
    case IR_IMUL: return true;
    case IR_NOT: return inst->defs[0].size == IR_32;
    case IR_SHUFFLE:
    case IR_SHL: return ir_is_immediate(inst->srcs[1]);
    case IR_OR:
        return (ir_operand_zeros(r->zeros, inst->srcs[0]) | ir_operand_zeros(r->zeros, inst->srcs[1])) == UINT32_MAX;
    default: return false;
    }
}

static struct sum decompose(struct rebuilder *r, const struct ir_inst *inst)
{
    struct ir_operand x = inst->srcs[0], y = inst->srcs[inst->src_count > 1];
    switch (inst->op) {
    case IR_ISUB: return add(&r->b, sum_of(r, x), times(sum_of(r, y), UINT32_MAX));
    case IR_NOT: return add(&r->b, times(sum_of(r, x), UINT32_MAX), (struct sum){.constant = UINT32_MAX});
    case IR_SHUFFLE: return in_lane(&r->b, sum_of(r, x), y);
    case IR_SHL: return times(sum_of(r, x), 1u << y.bits % 32);
    case IR_IMUL:
        if (ir_is_immediate(y))
            return times(sum_of(r, x), (uint32_t)y.bits);
        return class_of(r, x) < class_of(r, y) ? multiply(r, y, x) : multiply(r, x, y);
    default: return add(&r->b, sum_of(r, x), sum_of(r, y));
    }
}

static bool has_offset_address(const struct ir_inst *inst)
{
    return ir_op_has(inst->op, IR_ACCESSES | IR_INDEXES) && ir_is_value(inst->srcs[0]) && inst->srcs[0].size == IR_32;
}

/* Marks the instructions to take apart. One whose result is needed anyway stays whole, unless it only adds a constant.
 */
static void mark_address_arithmetic(const struct rebuilder *r, struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    uint64_t *in_address = bitset_new(arena, function->value_count), *needed = bitset_new(arena, function->value_count);
    for (unsigned i = 0; i < function->loops.count; i++)
        ir_for_each_phi(phi, function->loops.items[i]->header)
            ir_for_each_src(src, phi)
                if (ir_is_value(*src))
                    bitset_add(needed, src->value);
    ir_for_each_block_reverse(block, function)
        ir_for_each_inst_reverse(inst, block) {
            bool is_candidate = is_linear(r, inst) && bitset_has(in_address, inst->defs[0].value);
            bool is_needed = !is_candidate || bitset_has(needed, inst->defs[0].value);
            inst->mark =
                is_candidate && (!is_needed || bitset_has(r->launch_terms, inst->defs[0].value) ||
                                 ((inst->op == IR_IADD || inst->op == IR_OR) && ir_is_immediate(inst->srcs[1])));
            ir_for_each_src(src, inst) {
                bool is_address = src == inst->srcs && has_offset_address(inst);
                if (ir_is_value(*src) && (is_address || inst->mark))
                    bitset_add(in_address, src->value);
                if (ir_is_value(*src) && !is_address && is_needed)
                    bitset_add(needed, src->value);
            }
        }
}

void opt_rebuild_addresses(struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    struct rebuilder r = {
        .definitions = ir_find_definitions(function),
        .zeros = ir_find_zeros(function),
        .launch_terms = opt_find_launch_terms(function),
        .varying = ir_find_varying(function),
        .sums = ARENA_NEW(arena, struct sum *, function->value_count),
    };
    mark_address_arithmetic(&r, function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            r.b = (struct ir_builder){.block = block, .before = inst, .line = inst->line};
            if (inst->mark) {
                struct sum *sum = r.sums[inst->defs[0].value] = ARENA_NEW(arena, struct sum, 1);
                *sum = decompose(&r, inst);
            } else if (has_offset_address(inst) && r.sums[inst->srcs[0].value]) {
                inst->srcs[0] = evaluate(&r.b, sum_of(&r, inst->srcs[0]));
            }
        }
}
