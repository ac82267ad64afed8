#include "ir/ir.h"

#include <string.h>

const struct ir_op_info ir_ops[IR_OP_COUNT] = {
#define ALWAYS IR_STAGE_IMPORTED, IR_STAGE_ALLOCATED
#define UNTIL(stage) IR_STAGE_IMPORTED, IR_STAGE_##stage - 1
#define FOR(stage) IR_STAGE_##stage - 1, IR_STAGE_ALLOCATED
#define ALLOCATED IR_STAGE_ALLOCATED, IR_STAGE_ALLOCATED
#define X(id, name, results, sources, kind, stages, properties) \
    {#name, results, sources, IR_KIND_##kind, stages, properties},
    IR_OPCODES(X)
#undef X
};

unsigned ir_source_count(enum ir_op op)
{
    return strlen(ir_ops[op].sources);
}

bool ir_same_operand(struct ir_operand a, struct ir_operand b)
{
    if (a.kind != b.kind || a.size != b.size || a.subword != b.subword || a.negate != b.negate ||
        a.absolute != b.absolute)
        return false;
    switch (a.kind) {
    case IR_VALUE: return a.value == b.value;
    case IR_IMMEDIATE: return a.bits == b.bits;
    case IR_THREAD_INPUT: return a.reg == b.reg && a.file == b.file;
    default: return true;
    }
}

const struct ir_memory *ir_memory_of(const struct ir_inst *inst)
{
    if (!(ir_properties(inst) & IR_ACCESSES))
        return NULL;
    return inst->op == IR_SEND ? &inst->send.memory : &inst->memory;
}

bool ir_has_effect(const struct ir_inst *inst)
{
    const struct ir_memory *memory = ir_memory_of(inst);
    return ir_properties(inst) & (IR_WRITES | IR_ENDS_BLOCK) || inst->op == IR_ARGUMENTS || inst->writes_flag ||
           (memory && memory->is_volatile);
}

bool ir_is_invariant_read(const struct ir_inst *inst)
{
    if (inst->op == IR_LOAD)
        return inst->memory.is_invariant && !inst->memory.is_volatile;
    return inst->op == IR_IMAGE_SAMPLE || inst->op == IR_IMAGE_FETCH;
}

bool ir_takes_immediate(const struct ir_inst *inst, unsigned position)
{
    if (inst->op == IR_BRANCH || inst->op == IR_BALLOT)
        return false;
    if (ir_op_has(inst->op, IR_GIVES_HALVES))
        return position > 0;
    if (inst->op == IR_MOV || inst->op == IR_PACK || !(ir_properties(inst) & IR_PURE))
        return true;
    return position == 1 && (inst->src_count == 2 || inst->op == IR_SELECT) &&
           !ir_op_has(inst->op, IR_MATH | IR_DIVIDES) && inst->srcs[1].size != IR_64;
}

unsigned ir_fixed_width(const struct ir_kernel *kernel)
{
    if (kernel->record.width)
        return kernel->record.width;
    if (kernel->debug & (DEBUG_SIMD8 | DEBUG_SIMD16))
        return kernel->debug & DEBUG_SIMD8 ? 8 : 16;
    return kernel->debug & DEBUG_SIMD32 ? kernel->part->max_width : 0;
}

enum ir_condition ir_negate_condition(enum ir_condition condition)
{
    static const uint8_t negated[] = {IR_ALWAYS, IR_NE, IR_EQ, IR_GE, IR_LT, IR_LE, IR_GT};
    return negated[condition];
}

enum ir_condition ir_swap_condition(enum ir_condition condition)
{
    static const uint8_t swapped[] = {IR_ALWAYS, IR_EQ, IR_NE, IR_GT, IR_LE, IR_LT, IR_GE};
    return swapped[condition];
}

bool ir_can_negate(const struct ir_inst *inst)
{
    if (inst->op == IR_FCMP)
        return inst->condition == IR_EQ || inst->condition == IR_NE || inst->hints & IR_FINITE;
    return inst->op == IR_SCMP || inst->op == IR_UCMP;
}

struct ir_kernel *ir_new_kernel(struct arena *arena, const struct device_part *part, const char *name)
{
    struct ir_kernel *kernel = ARENA_NEW(arena, struct ir_kernel, 1);
    kernel->arena = arena;
    kernel->part = part;
    kernel->name = arena_printf(arena, "%s", name);
    kernel->optimize = true;
    return kernel;
}

struct ir_function *ir_new_function(struct ir_kernel *kernel, const char *name)
{
    struct ir_function *function = ARENA_NEW(kernel->arena, struct ir_function, 1);
    function->kernel = kernel;
    function->name = arena_printf(kernel->arena, "%s", name);
    function->index = kernel->functions.count;
    ARRAY_PUSH(kernel->arena, kernel->functions, function);
    return function;
}

struct ir_block *ir_new_block(struct ir_function *function)
{
    struct ir_block *block = ARENA_NEW(function->kernel->arena, struct ir_block, 1);
    block->function = function;
    block->index = function->blocks.count;
    ARRAY_PUSH(function->kernel->arena, function->blocks, block);
    return block;
}

struct ir_operand ir_new_value(struct ir_function *function, enum ir_size size, enum ir_file file)
{
    return (struct ir_operand){.kind = IR_VALUE, .size = size, .file = file, .bits = function->value_count++};
}

struct ir_inst *ir_new_inst(struct ir_function *function, enum ir_op op, unsigned def_count, unsigned src_count)
{
    struct ir_inst *inst =
        arena_allocate(function->kernel->arena, sizeof *inst + (def_count + src_count) * sizeof(struct ir_operand));
    if (def_count > UINT16_MAX || src_count > UINT16_MAX)
        ir_fail(function->kernel, "an operation has more than %d operands", UINT16_MAX);
    inst->op = op;
    inst->def_count = def_count;
    inst->src_count = src_count;
    inst->defs = (struct ir_operand *)(inst + 1);
    inst->srcs = inst->defs + def_count;
    return inst;
}

struct ir_inst *ir_clone_inst(struct ir_function *function, const struct ir_inst *inst)
{
    struct ir_inst *clone = ir_new_inst(function, inst->op, inst->def_count, inst->src_count);
    struct ir_operand *defs = clone->defs, *srcs = clone->srcs;
    *clone = *inst;
    clone->previous = clone->next = NULL;
    clone->block = NULL;
    clone->defs = memcpy(defs, inst->defs, inst->def_count * sizeof *defs);
    clone->srcs = memcpy(srcs, inst->srcs, inst->src_count * sizeof *srcs);
    return clone;
}

void ir_insert(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst)
{
    inst->block = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
}

void ir_remove(struct ir_inst *inst)
{
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
}

struct ir_inst *ir_first_non_phi(const struct ir_block *block)
{
    struct ir_inst *inst = block->first;
    while (inst && inst->op == IR_PHI)
        inst = inst->next;
    return inst;
}

unsigned ir_use_surface(struct ir_kernel *kernel, unsigned source, enum binary_surface_kind kind, unsigned access)
{
    for (unsigned i = 0; i < kernel->surfaces.count; i++) {
        struct binary_surface *surface = &kernel->surfaces.items[i];
        if (surface->source == source && surface->kind == kind) {
            surface->access |= access;
            return i;
        }
    }
    if (kernel->surfaces.count == BINARY_MAX_SURFACES)
        ir_fail(kernel, "the kernel uses more than %d buffers and images", BINARY_MAX_SURFACES);
    ARRAY_PUSH(kernel->arena, kernel->surfaces, (struct binary_surface){source, kind, access});
    return kernel->surfaces.count - 1;
}

unsigned ir_use_sampler(struct ir_kernel *kernel, struct binary_sampler sampler)
{
    for (unsigned i = 0; i < kernel->samplers.count; i++)
        if (kernel->samplers.items[i].argument == sampler.argument && kernel->samplers.items[i].bits == sampler.bits)
            return i;
    ARRAY_PUSH(kernel->arena, kernel->samplers, sampler);
    return kernel->samplers.count - 1;
}

unsigned ir_use_param(struct ir_kernel *kernel, enum binary_param_kind kind, uint32_t a, uint32_t b)
{
    for (unsigned i = 0; i < kernel->params.count; i++)
        if (kernel->params.items[i].kind == kind && kernel->params.items[i].a == a && kernel->params.items[i].b == b)
            return i;
    ARRAY_PUSH(kernel->arena, kernel->params, (struct binary_param){kind, IR_NO_INPUT, a, b});
    return kernel->params.count - 1;
}
