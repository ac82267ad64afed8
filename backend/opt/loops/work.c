/* Bounds the work of a thread by a formula in the launch's arguments, so that the runtime need not fear a first launch.
 *
 *     for (y = -r; y <= r; y++)
 *         for (x = 0; x < 8; x++)        ->      (|r| + |r| + 2) * (8 + 2) * the body's work
 *             ...
 *
 * It counts every side of every branch. A loop is bounded if each trip tests a counter against a limit, and both the
 * limit and the counter's start are small or follow from the launch. The runtime trusts this no further than a
 * measurement on other data, so a wrong bound cannot hang a GPU. */
#include "ir/analysis.h"
#include "opt/opt.h"

#include <stdlib.h>
#include <sys/param.h>

/* In BINARY_WORK_NS. A message may wait for DRAM behind those of all other threads. */
enum { ARITHMETIC_WORK = 1, LOCAL_WORK = 4, MESSAGE_WORK = 32 };

enum { SMALL_NUMBER = 1 << 12, MAX_DEPTH = 5, MAX_LOOPS = 16, DOUBLINGS = 32 };

/* A constant plus at most one param, by its position + 1. Neither is negative. */
struct amount {
    bool is_known;
    uint32_t constant, param;
};

struct bounder {
    struct ir_kernel *kernel;
    struct ir_inst **definitions;
    const struct ir_interval *intervals;
    struct amount *callees;
};

static const struct amount UNKNOWN;

static struct amount constant(uint64_t number)
{
    return (struct amount){true, (uint32_t)MIN(number, UINT32_MAX), 0};
}

static struct amount derive(const struct bounder *b, enum binary_param_kind kind, uint32_t x, uint32_t y)
{
    return (struct amount){true, 0, ir_use_param(b->kernel, kind, x, y) + 1};
}

static uint32_t position_of(const struct bounder *b, struct amount x)
{
    if (x.param && !x.constant)
        return x.param - 1;
    uint32_t number = ir_use_param(b->kernel, BINARY_PARAM_CONSTANT, x.constant, 0);
    return x.param ? ir_use_param(b->kernel, BINARY_PARAM_SATURATING_ADD, x.param - 1, number) : number;
}

static struct amount add(const struct bounder *b, struct amount x, struct amount y)
{
    if (!x.is_known || !y.is_known)
        return UNKNOWN;
    struct amount sum = constant((uint64_t)x.constant + y.constant);
    sum.param =
        x.param && y.param ? derive(b, BINARY_PARAM_SATURATING_ADD, x.param - 1, y.param - 1).param : x.param | y.param;
    return sum;
}

static struct amount multiply(const struct bounder *b, struct amount x, struct amount y)
{
    if (!x.is_known || !y.is_known)
        return UNKNOWN;
    if (!x.param && !y.param)
        return constant((uint64_t)x.constant * y.constant);
    uint32_t first = position_of(b, x);
    return derive(b, BINARY_PARAM_SATURATING_MULTIPLY, first, position_of(b, y));
}

static bool is_same_for_whole_launch(const struct ir_inst *param)
{
    enum binary_param_kind kind = param->param.kind;
    return kind == BINARY_PARAM_VALUE || kind == BINARY_PARAM_IMAGE_INFO || kind == BINARY_PARAM_GLOBAL_SIZE ||
           kind == BINARY_PARAM_GROUP_COUNT;
}

/* At least the distance of `x` from zero. */
static struct amount magnitude_of(const struct bounder *b, struct ir_operand x, bool is_unsigned, unsigned depth)
{
    struct ir_interval interval = ir_operand_interval(b->intervals, x);
    if (ir_is_immediate(x) || ir_lies_within(interval, is_unsigned ? 0 : -SMALL_NUMBER, SMALL_NUMBER))
        return constant(is_unsigned && !depth ? (uint32_t)interval.high : MAX(-interval.low, interval.high));
    const struct ir_inst *inst = ir_is_value(x) && depth < MAX_DEPTH ? b->definitions[x.value] : NULL;
    switch (inst ? inst->op : IR_OP_COUNT) {
    case IR_PARAM: {
        if (!is_same_for_whole_launch(inst))
            return UNKNOWN;
        struct amount raw = derive(b, inst->param.kind, inst->param.a, inst->param.b);
        return is_unsigned ? raw : derive(b, BINARY_PARAM_MAGNITUDE, raw.param - 1, raw.param - 1);
    }
    case IR_SDIV:
    case IR_UDIV:
    case IR_LSHR:
    case IR_ASHR: return magnitude_of(b, inst->srcs[0], is_unsigned, depth + 1);
    case IR_SHL:
    case IR_IMUL:
    case IR_IADD:
    case IR_ISUB:
    case IR_SMAX:
    case IR_UMAX:
    case IR_OR: break;
    default: return UNKNOWN;
    }
    struct amount first = magnitude_of(b, inst->srcs[0], is_unsigned, depth + 1);
    if (inst->op == IR_SHL)
        return ir_is_immediate(inst->srcs[1]) ? multiply(b, first, constant(1u << inst->srcs[1].bits % 32)) : UNKNOWN;
    return (inst->op == IR_IMUL ? multiply : add)(b, first, magnitude_of(b, inst->srcs[1], is_unsigned, depth + 1));
}

static const struct ir_inst *defined_in(const struct bounder *b, const struct ir_loop *loop, struct ir_operand x)
{
    return ir_is_value(x) && ir_loop_contains(loop, b->definitions[x.value]->block) ? b->definitions[x.value] : NULL;
}

/* The phi that `x` is, or is one step on from. */
static const struct ir_inst *counter_of(const struct bounder *b, const struct ir_loop *loop, struct ir_operand x)
{
    const struct ir_inst *inst = defined_in(b, loop, x);
    if (inst && (inst->op == IR_IADD || ir_op_has(inst->op, IR_SHIFTS)) && ir_is_immediate(inst->srcs[1]))
        inst = defined_in(b, loop, inst->srcs[0]);
    return inst && inst->op == IR_PHI && inst->block == loop->header ? inst : NULL;
}

static struct amount trips_by_comparison(const struct bounder *b, const struct ir_loop *loop,
                                         const struct ir_inst *test, bool stays_if)
{
    unsigned side = !defined_in(b, loop, test->srcs[0]), back_edge = ir_predecessor_index(loop->header, loop->latch);
    const struct ir_inst *phi = counter_of(b, loop, test->srcs[side]);
    if (!phi || defined_in(b, loop, test->srcs[!side]) || counter_of(b, loop, phi->srcs[back_edge]) != phi)
        return UNKNOWN;
    const struct ir_inst *step = b->definitions[phi->srcs[back_edge].value];
    if (step == phi || step->op == IR_ROTL || !step->srcs[1].bits)
        return UNKNOWN;
    if (step->op != IR_IADD)
        return constant(DOUBLINGS);

    enum ir_condition condition = side ? ir_swap_condition(test->condition) : test->condition;
    condition = stays_if ? condition : ir_negate_condition(condition);
    int32_t stride = (int32_t)step->srcs[1].bits;
    bool nears_limit = stride > 0 ? condition == IR_LT || condition == IR_LE : condition == IR_GT || condition == IR_GE;
    if (!nears_limit && (condition != IR_NE || llabs(stride) != 1))
        return UNKNOWN;
    bool is_unsigned = test->op == IR_UCMP || condition == IR_NE;
    struct amount limit = magnitude_of(b, test->srcs[!side], is_unsigned, 0);
    return add(b, add(b, limit, magnitude_of(b, phi->srcs[!back_edge], is_unsigned, 0)), constant(2));
}

/* Of a loop that goes on only while `condition` is `stays_if`. */
static struct amount trips_by(const struct bounder *b, const struct ir_loop *loop, struct ir_operand condition,
                              bool stays_if, unsigned depth)
{
    const struct ir_inst *test = depth < MAX_DEPTH ? defined_in(b, loop, condition) : NULL;
    if (test && (test->op == IR_SCMP || test->op == IR_UCMP))
        return trips_by_comparison(b, loop, test, stays_if);
    if (!test || test->op != (stays_if ? IR_AND : IR_OR))
        return UNKNOWN;
    struct amount trips = trips_by(b, loop, test->srcs[0], stays_if, depth + 1);
    return trips.is_known ? trips : trips_by(b, loop, test->srcs[1], stays_if, depth + 1);
}

static struct amount count_trips(const struct bounder *b, const struct ir_loop *loop)
{
    struct amount trips = UNKNOWN;
    for (const struct ir_block *block = loop->latch; !trips.is_known && ir_loop_contains(loop, block);
         block = block->dominator)
        if (block->loop == loop && ir_leaves_loop(block, loop))
            trips = trips_by(b, loop, block->last->srcs[0], ir_loop_contains(loop, block->successors[0]), 0);
    return trips;
}

static unsigned work_of(const struct ir_inst *inst)
{
    if (!ir_touches_memory(inst))
        return ARITHMETIC_WORK;
    return ir_memory_of(inst) && inst->memory.space == IR_LOCAL ? LOCAL_WORK : MESSAGE_WORK;
}

/* Of one trip, or with no loop of the whole function. */
static struct amount work_within(const struct bounder *b, const struct ir_function *function,
                                 const struct ir_loop *loop)
{
    struct amount total = constant(0);
    for (const struct ir_block *block = loop ? loop->header : function->blocks.items[0];
         block && total.is_known && (!loop || ir_loop_contains(loop, block)); block = ir_next_block(block)) {
        if (block->loop != loop) {
            struct amount trips = count_trips(b, block->loop);
            total = add(b, total, multiply(b, trips, work_within(b, function, block->loop)));
            block = block->loop->latch;
            continue;
        }
        ir_for_each_inst(inst, block)
            total = add(b, total, inst->op == IR_CALL ? b->callees[inst->callee->index] : constant(work_of(inst)));
    }
    return total;
}

void opt_bound_work(struct ir_kernel *kernel)
{
    const struct ir_function *body = ARRAY_LAST(kernel->functions);
    if ((kernel->functions.count == 1 && !body->loops.count) || body->loops.count > MAX_LOOPS)
        return;
    struct bounder b = {kernel, ir_find_definitions(body), ir_find_intervals(body, ir_find_zeros(body)),
                        ARENA_NEW(arena_temporary(kernel->arena), struct amount, kernel->functions.count)};
    ir_for_each_function(function, kernel)
        if (function != body && !function->loops.count)
            b.callees[function->index] = work_within(&b, function, NULL);
    struct amount work = work_within(&b, body, NULL);
    if (!work.is_known)
        return;
    uint32_t position = position_of(&b, work);
    ir_use_param(kernel, BINARY_PARAM_WORK, position, position);
    kernel->record.flags |= BINARY_KERNEL_BOUNDED;
}
