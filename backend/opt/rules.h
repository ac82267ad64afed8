/* What opt_simplify shares with its algebraic rules. */
#ifndef OPT_RULES_H
#define OPT_RULES_H

#include "ir/analysis.h"
#include "ir/builder.h"

struct simplifier {
    struct ir_kernel *kernel;
    struct ir_builder builder; /* stands before the instruction at hand; what it makes is simplified in turn */
    ARRAY(struct ir_inst *) definitions;
    ARRAY(uint32_t) zeros;
};

#define NO_RULE ((struct ir_operand){0})

/* The instruction that defines `x`, if it has this operation. */
static inline const struct ir_inst *defined_by(const struct simplifier *s, struct ir_operand x, enum ir_op op)
{
    const struct ir_inst *inst = ir_is_value(x) ? s->definitions.items[x.value] : NULL;
    return inst && inst->op == op ? inst : NULL;
}

/* The same, if its second source is an immediate as well. */
static inline const struct ir_inst *defined_with_constant(const struct simplifier *s, struct ir_operand x,
                                                          enum ir_op op)
{
    const struct ir_inst *inst = defined_by(s, x, op);
    return inst && ir_is_immediate(inst->srcs[1]) ? inst : NULL;
}

static inline bool is_constant(struct ir_operand x, uint64_t bits)
{
    return ir_is_immediate(x) && x.bits == ir_immediate(x.size, bits).bits;
}

/* The bits that may be set. */
static inline uint32_t possible_bits(const struct simplifier *s, struct ir_operand x)
{
    return ~ir_operand_zeros(s->zeros.items, x);
}

/* Each gives a simpler equal of the instruction's result, or NO_RULE. An immediate of a commutative operation or a
 * comparison is its second source. */
struct ir_operand simplify_integer(struct simplifier *s, const struct ir_inst *inst);
struct ir_operand simplify_logic(struct simplifier *s, const struct ir_inst *inst);
struct ir_operand simplify_float(struct simplifier *s, const struct ir_inst *inst);

#endif
