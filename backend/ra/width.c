/* Chooses the width by arithmetic: demand is measured once, in slots, and a slot's size is all that the width changes.
 *
 *     40 slots      take 160 registers at width 32, which do not fit, and 80 at width 16, which do
 *
 * Every width gives right code, so all that follows is about speed. docs/internals/allocation.md has the reasons. */
#include "ir/analysis.h"
#include "ra/ra.h"
#include "ra/steps.h"

enum {
    EMITTER_REGISTERS = 6, /* a guess, as the true number depends on the width */
    ROOM_FOR_LOADS = 3,    /* slots that width 32 must leave for the scheduler */
    ROOM_FOR_SAMPLES = 7,  /* the same, where a loop has texels on their way while it works on others */
    ROOM_BESIDE_ARRAYS = 4,
    TOLERATED_SPILLS = 6, /* slots; at width 8 every message and branch serves half as many lanes */
};

enum { LARGE_FRAME = 16 << 10 };

enum {
    THREAD_OVERHEAD = 10,
    SEND_OVERHEAD = 6,
    CHAINED_SEND_OVERHEAD = 24,
    BRANCH_OVERHEAD = 2,
    MATH_WORK = 2,
    ARITHMETIC_PERCENT = 240
};

struct ir_pressure ra_measure_demand(const struct ir_kernel *kernel)
{
    struct ir_pressure *demands =
        ARENA_NEW(arena_temporary(kernel->arena), struct ir_pressure, kernel->functions.count);
    struct ir_pressure most = {0};
    ir_for_each_function(function, kernel) {
        struct ir_liveness liveness = ir_find_liveness(function, IR_ALL_FILES);
        demands[function->index] = ir_function_pressure(&liveness, function, demands);
        ir_pressure_raise(&most, demands[function->index]);
    }
    return most;
}

static bool fits(const struct ir_kernel *kernel, struct ir_pressure demand, unsigned width, int spare_slots)
{
    const struct binary_kernel *record = &kernel->record;
    int inputs =
        1 + record->shared_registers + record->local_id_dimensions * (width == 32 ? 2 : 1) + record->has_thread_index;
    int arrays = (int)(kernel->indexed_elements * width / IR_REGISTER_DWORDS);
    /* Arrays cannot be spilled. Where they take most registers, the guesses here must not be too low. */
    demand.of[IR_FILE_LANE] += arrays > IR_MAX_INDEXED_REGISTERS ? ROOM_BESIDE_ARRAYS : spare_slots;
    return inputs + arrays + ir_pressure_registers(demand, width) + EMITTER_REGISTERS <= IR_REGISTER_COUNT;
}

/* Marks each instruction of a loop with the number of loads in a row that lead to it in one trip, its own included. */
static void mark_chains_of_loads(const struct ir_function *function)
{
    struct ir_inst **definitions = ir_find_definitions(function);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            inst->mark = 0;
            ir_for_each_src(src, inst) {
                const struct ir_inst *source = ir_is_value(*src) && inst->op != IR_PHI ? definitions[src->value] : NULL;
                if (source && source->block->loop == block->loop && source->mark > inst->mark)
                    inst->mark = source->mark;
            }
            if (inst->op == IR_SEND)
                inst->mark = block->loop && inst->def_count ? inst->mark + 1 : 0;
        }
}

/* What a thread pays once whatever its width, or waits for, counted in instructions of sixteen lanes. */
static unsigned overhead_of(const struct ir_inst *inst)
{
    if (inst->op == IR_SEND && inst->mark > 1)
        return CHAINED_SEND_OVERHEAD;
    if (inst->op == IR_SEND)
        return SEND_OVERHEAD;
    /* Sixteen halves leave a pipe so soon that an EU's threads cannot fill the wait for the result. */
    if (inst->def_count && inst->defs[0].size == IR_16 && ir_ops[inst->op].kind == IR_KIND_FLOAT)
        return 1;
    return inst->op == IR_BRANCH ? BRANCH_OVERHEAD : inst->is_scalar;
}

/* Width 32 halves the overheads. Where arithmetic outweighs them it gains nothing, and it loses by ending a launch in
 * coarser steps, and by idle lanes in loops that they leave in different trips. */
static bool is_bound_by_arithmetic(const struct ir_kernel *kernel)
{
    uint64_t work = 0, overhead = THREAD_OVERHEAD;
    const struct ir_function *body = ARRAY_LAST(kernel->functions);
    mark_chains_of_loads(body);
    ir_for_each_block(block, body) {
        ir_for_each_inst(inst, block) {
            uint64_t weight = ir_block_weight(block);
            if (overhead_of(inst) && !(block->loop && block->loop->is_divergent && inst->op != IR_SEND))
                overhead += weight * overhead_of(inst);
            else if (inst->op != IR_PHI && inst->op != IR_JUMP)
                work += weight * (ir_properties(inst) & IR_MATH ? MATH_WORK : 1);
        }
    }
    return 100 * work > ARITHMETIC_PERCENT * overhead;
}

static bool samples_in_loop(const struct ir_kernel *kernel)
{
    ir_for_each_block(block, ARRAY_LAST(kernel->functions))
        ir_for_each_inst(inst, block)
            if (block->loop && inst->op == IR_SEND && inst->def_count > 2 &&
                (inst->send.origin == IR_IMAGE_SAMPLE || inst->send.origin == IR_IMAGE_FETCH))
                return true;
    return false;
}

/* The more work-items are in such a loop at once, the more of them lose and go round again. */
static bool retries_exchanges(const struct ir_kernel *kernel)
{
    ir_for_each_block(block, ARRAY_LAST(kernel->functions))
        ir_for_each_inst(inst, block)
            if (block->loop && inst->op == IR_SEND && inst->send.origin == IR_ATOMIC &&
                inst->send.memory.atomic == IR_ATOMIC_COMPARE_EXCHANGE)
                return true;
    return false;
}

/* Doubles run eight lanes at a time whatever the width, so a kernel with many gains nothing to spill for. */
static int tolerated_spills(struct ir_pressure demand)
{
    return demand.of[IR_FILE_WIDE] > TOLERATED_SPILLS ? 0 : TOLERATED_SPILLS;
}

static unsigned widest_useful(const struct ir_kernel *kernel)
{
    const uint32_t *size = kernel->record.required_group_size;
    uint64_t items = (uint64_t)size[0] * size[1] * size[2];
    /* Private memory is set aside for every lane of every thread that the GPU can run. */
    unsigned width = kernel->frame_size > LARGE_FRAME || retries_exchanges(kernel) ? 16 : kernel->part->max_width;
    while (items && width > 8 && items <= width / 2)
        width /= 2;
    return width;
}

unsigned ra_choose_width(const struct ir_kernel *kernel)
{
    if (ir_fixed_width(kernel))
        return ir_fixed_width(kernel);

    struct ir_pressure demand = ra_measure_demand(kernel);
    unsigned widest = widest_useful(kernel);
    int room = samples_in_loop(kernel) ? ROOM_FOR_SAMPLES : ROOM_FOR_LOADS;
    if (widest >= 32 && fits(kernel, demand, 32, room) && !is_bound_by_arithmetic(kernel))
        return 32;
    return widest >= 16 && fits(kernel, demand, 16, -tolerated_spills(demand)) ? 16 : 8;
}
