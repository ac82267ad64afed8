/* The least and the most that a dword can be, read as a signed number. This sees what known zeros cannot, such as that
 * the difference of two bytes fits a word. One forward sweep: what comes round a loop is unknown, and so is a result
 * that may wrap. */
#include "ir/analysis.h"

#include <sys/param.h>

static const struct ir_interval ANY = {INT32_MIN, INT32_MAX};

static struct ir_interval before_modifiers(const struct ir_interval *intervals, struct ir_operand x)
{
    if (x.size == IR_32 && ir_is_immediate(x))
        return (struct ir_interval){(int32_t)x.bits, (int32_t)x.bits};
    struct ir_interval whole = x.size == IR_32 && ir_is_value(x) ? intervals[x.value] : ANY;
    if (!x.subword || x.subword >= IR_DWORD)
        return x.subword ? ANY : whole;
    int64_t count = ir_subword_is_byte(x.subword) ? 1 << 8 : 1 << 16;
    int64_t least = ir_subword_is_signed(x.subword) ? -count / 2 : 0;
    bool is_lowest = x.subword == IR_U8 || x.subword == IR_S8 || x.subword == IR_U16 || x.subword == IR_S16;
    return is_lowest && ir_lies_within(whole, least, least + count - 1)
               ? whole
               : (struct ir_interval){least, least + count - 1};
}

/* Not for a source of a bitwise operation, where `negate` means the complement. */
struct ir_interval ir_operand_interval(const struct ir_interval *intervals, struct ir_operand x)
{
    struct ir_interval a = before_modifiers(intervals, x);
    if (x.absolute)
        a = (struct ir_interval){0, MAX(-a.low, a.high)};
    if (x.negate)
        a = (struct ir_interval){-a.high, -a.low};
    return ir_lies_within(a, INT32_MIN, INT32_MAX) ? a : ANY;
}

static struct ir_interval join(struct ir_interval a, struct ir_interval b)
{
    return (struct ir_interval){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static struct ir_interval scale(struct ir_interval a, int64_t factor)
{
    return (struct ir_interval){MIN(a.low * factor, a.high * factor), MAX(a.low * factor, a.high * factor)};
}

static struct ir_interval find_interval(const struct ir_interval *intervals, const struct ir_inst *inst)
{
    struct ir_interval a = inst->src_count > 0 ? ir_operand_interval(intervals, inst->srcs[0]) : ANY;
    struct ir_interval b = inst->src_count > 1 ? ir_operand_interval(intervals, inst->srcs[1]) : ANY;
    bool has_count = b.low == b.high && b.low > 0 && b.low < 32;
    switch (inst->op) {
    case IR_PHI:
        ir_for_each_src(src, inst)
            a = join(a, ir_operand_interval(intervals, *src));
        return a;
    case IR_MOV: return a;
    case IR_SELECT: return join(a, b);
    case IR_MASK: return (struct ir_interval){-1, 0};
    case IR_IADD: return (struct ir_interval){a.low + b.low, a.high + b.high};
    case IR_ISUB: return (struct ir_interval){a.low - b.high, a.high - b.low};
    case IR_IMUL: return join(scale(a, b.low), scale(a, b.high));
    case IR_IABS: return (struct ir_interval){0, MAX(-a.low, a.high)};
    case IR_SMIN: return (struct ir_interval){MIN(a.low, b.low), MIN(a.high, b.high)};
    case IR_SMAX: return (struct ir_interval){MAX(a.low, b.low), MAX(a.high, b.high)};
    case IR_SREM: return (struct ir_interval){a.low < 0 ? INT32_MIN : 0, INT32_MAX}; /* also by 0 */
    case IR_SHL: return has_count ? scale(a, INT64_C(1) << b.low) : ANY;
    case IR_ASHR: return has_count ? (struct ir_interval){a.low >> b.low, a.high >> b.low} : ANY;
    case IR_SEXT: return has_count ? (struct ir_interval){-(1 << (b.low - 1)), (1 << (b.low - 1)) - 1} : ANY;
    default: return ANY;
    }
}

struct ir_interval *ir_find_intervals(const struct ir_function *function, const uint32_t *zeros)
{
    struct ir_interval *intervals =
        ARENA_NEW(arena_temporary(function->kernel->arena), struct ir_interval, function->value_count);
    for (uint32_t i = 0; i < function->value_count; i++)
        intervals[i] = zeros[i] >> 31 ? (struct ir_interval){0, ~zeros[i]} : ANY;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            if (inst->def_count != 1 || inst->defs[0].size != IR_32)
                continue;
            struct ir_interval found = find_interval(intervals, inst), *known = &intervals[inst->defs[0].value];
            if (ir_lies_within(found, INT32_MIN, INT32_MAX))
                *known = (struct ir_interval){MAX(known->low, found.low), MIN(known->high, found.high)};
        }
    return intervals;
}
