/* Guesses how much each value changes from one lane to the next, and from that what a message costs. With n an
 * argument, and lanes that run along x:
 *
 *     y * n + k          0
 *     (k * n + x) * 4    4 bytes, so sixteen lanes share a cache line
 *     (x * n + k) * 4    far, so each has its own
 *
 * These are guesses, and nothing's correctness rests on them. */
#include "opt/steps.h"

#include "ir/analysis.h"
#include "ir/bitset.h"
#include "opt/opt.h"

#include <math.h>

enum { LANES = 16, LINE_BYTES = 64, LOCAL_BANKS = 16 };

enum { UNKNOWN_FACTOR = 64 };

/* Of a value that differs between lanes, but seldom between neighbours. */
static const float SLIGHT = 0x1p-10f;

/* A pointer that is chased needs two trips round its loop to be seen varying. */
enum { SWEEPS_WITH_LOOPS = 3 };

float opt_largest_step(const float *steps, const struct ir_inst *inst)
{
    float largest = 0;
    ir_for_each_src(src, inst)
        largest = opt_step_of(steps, *src) > largest ? opt_step_of(steps, *src) : largest;
    return largest;
}

/* The one that the lanes share, if there is such a one. */
static float factor_of(const float *steps, const struct ir_interval *intervals, const struct ir_inst *product)
{
    struct ir_operand factor = product->srcs[opt_step_of(steps, product->srcs[0]) > 0];
    struct ir_interval range = ir_operand_interval(intervals, factor);
    float largest = fmaxf(-(float)range.low, (float)range.high);
    return ir_is_immediate(factor) ? largest : fminf(largest, UNKNOWN_FACTOR);
}

static float find_step(const float *steps, const struct ir_interval *intervals, const struct ir_inst *inst,
                       unsigned dimensions, float data_step)
{
    if (inst->op == IR_LOCAL_ID)
        return (float)(dimensions >> inst->index & 1);
    if (inst->op == IR_LANE_ID)
        return 1;
    float step = opt_largest_step(steps, inst);
    if (ir_op_has(inst->op, IR_VARIES) || (step && ir_op_has(inst->op, IR_READS)))
        return data_step;
    if (step && ir_op_has(inst->op, IR_COMPARES))
        return SLIGHT;
    bool has_constant = inst->src_count == 2 && ir_is_immediate(inst->srcs[1]);
    uint32_t constant = has_constant ? (uint32_t)inst->srcs[1].bits : 0;
    switch (inst->op) {
    case IR_IMUL: return step * factor_of(steps, intervals, inst);
    case IR_XOR: return step == data_step ? step * UNKNOWN_FACTOR : step; /* as in a cipher or a hash */
    case IR_SHL: return step * (float)(1u << constant % 32);
    case IR_LSHR:
    case IR_ASHR: return step == data_step ? step : step / (float)(1u << constant % 32);
    case IR_SDIV:
    case IR_UDIV:
    case IR_UMUL_HIGH:
    case IR_SMUL_HIGH: return step / (has_constant ? 2 : UNKNOWN_FACTOR);
    default: return step;
    }
}

/* As the bounds of a binary search are. */
static bool is_chosen_by_data(const float *steps, const uint64_t *from_memory, const struct ir_inst *inst)
{
    return inst->op == IR_SELECT && inst->block->loop && opt_step_of(steps, inst->srcs[2]) &&
           bitset_has(from_memory, inst->srcs[2].value);
}

/* An index into a short table cannot send the lanes far apart. */
static float within_range(float step, const uint32_t *zeros, struct ir_operand x)
{
    uint32_t largest = x.size == IR_32 ? ~zeros[x.value] : 0;
    return largest ? fminf(step, ((float)largest + 1) / LANES) : step;
}

float *opt_find_steps(const struct ir_function *function, unsigned dimensions, float data_step)
{
    float *steps = ARENA_NEW(arena_temporary(function->kernel->arena), float, function->value_count);
    const uint32_t *zeros = ir_find_zeros(function);
    const struct ir_interval *intervals = ir_find_intervals(function, zeros);
    const uint64_t *from_memory = opt_find_values_from_memory(function);
    for (unsigned sweep = 0; sweep < (function->loops.count ? SWEEPS_WITH_LOOPS : 1); sweep++)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block) {
                float step = inst->def_count ? find_step(steps, intervals, inst, dimensions, data_step) : 0;
                if (is_chosen_by_data(steps, from_memory, inst))
                    step = fmaxf(step, data_step);
                ir_for_each_def(def, inst)
                    steps[def->value] = inst->op == IR_LOCAL_ID ? step : within_range(step, zeros, *def);
            }
    return steps;
}

/* Two registers pass in a clock. Beyond that, local memory takes as long as its busiest bank. The data port takes 64
 * bytes of a message at a time, and a clock for each line that those touch (docs/evidence/cycle-model.md). */
float opt_port_clocks(const struct ir_inst *access, float step)
{
    unsigned dwords = access->def_count + access->src_count - 1u;
    bool is_within_line = access->op == IR_LOAD && dwords == 1 && access->memory.bytes == 4 && step > 0 && step < 4;
    float transfer = is_within_line ? 1 : (float)(1 + dwords);
    if (access->memory.space == IR_LOCAL) {
        unsigned apart = (unsigned)fminf(step / 4, 1 << 20);
        return fmaxf(transfer, apart ? (float)(1 << __builtin_ctz(apart | LOCAL_BANKS)) : 1);
    }
    return fmaxf(transfer, fminf(step * LANES / LINE_BYTES, LANES));
}
