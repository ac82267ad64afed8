/* Holds one instruction to its row of the opcode table, and to the promises of its kernel's stage. */
#include "ir/validator.h"

/* A set of sizes is their sum, as each is a power of two. */
enum { INTEGERS = IR_32 | IR_64, FLOATS = IR_16 | IR_32 | IR_64, ALL_SIZES = IR_BOOL | FLOATS, DIMENSIONS = 3 };

/* An integer operation reads a boolean as its 0 or -1, and may keep a small result in a packed word. */
static enum ir_size size_of_source(const struct ir_inst *inst, const struct ir_operand *src, unsigned wanted)
{
    bool is_mask = src->size == IR_BOOL && !(wanted & IR_BOOL) && ir_ops[inst->op].kind != IR_KIND_FLOAT;
    return is_mask ? IR_32 : ir_read_size(*src);
}

static enum ir_size size_of_result(const struct ir_inst *inst, const struct ir_operand *def)
{
    bool is_packed = def->size == IR_16 && ir_has_word_form(inst->op);
    return is_packed ? IR_32 : def->size;
}

/* The letters are explained in opcodes.h. */
static unsigned sizes_of(const struct validator *v, char letter)
{
    const struct ir_inst *inst = v->inst;
    switch (letter) {
    case 'b': return IR_BOOL;
    case 'h': return IR_16;
    case 'w': return IR_32;
    case 'd': return IR_64;
    case 'i': return INTEGERS;
    case 'l': return IR_BOOL | INTEGERS;
    case 'f': return FLOATS;
    case 's': return IR_16 | IR_32;
    case '=': return size_of_result(inst, inst->defs);
    case '<': return size_of_source(inst, inst->srcs, FLOATS);
    case 'a': return inst->memory.space == IR_GLOBAL ? v->kernel->part->address_bits : IR_32;
    default: return ALL_SIZES;
    }
}

/* Takes the letter for one more operand from a pattern; 0 if it has none. */
static char take_letter(const char **pattern)
{
    char letter = **pattern;
    if (letter && (*pattern)[1] != '*')
        *pattern += (*pattern)[1] == '?' ? 2 : 1;
    return letter;
}

static bool may_end(const char *pattern)
{
    return !pattern[0] || pattern[1] == '?' || pattern[1] == '*';
}

static void check_results(const struct validator *v)
{
    const struct ir_inst *inst = v->inst;
    const char *pattern = ir_ops[inst->op].results;
    ir_for_each_def(def, inst) {
        char letter = take_letter(&pattern);
        REQUIRE(v, letter, RESULT_COUNT);
        REQUIRE(v, sizes_of(v, letter) & size_of_result(inst, def), RESULT_SIZE);
        REQUIRE(v, inst->is_scalar == ir_is_uniform(*def), SCALAR_RESULT);
    }
    REQUIRE(v, may_end(pattern), RESULT_COUNT);
}

static bool holds_subword(struct ir_operand x)
{
    if (x.subword == IR_DWORD || x.subword == IR_DWORD + 1)
        return x.size == IR_64;
    return x.subword < IR_LANE || (x.subword < IR_SUBWORD_COUNT && !ir_is_uniform(x));
}

static void check_sources(const struct validator *v)
{
    const struct ir_inst *inst = v->inst;
    const char *pattern = ir_ops[inst->op].sources;
    ir_for_each_src(src, inst) {
        char letter = take_letter(&pattern);
        REQUIRE(v, letter && src->kind != IR_NONE, SOURCE_COUNT);
        unsigned wanted = sizes_of(v, letter);
        REQUIRE(v, wanted & size_of_source(inst, src, wanted), SOURCE_SIZE);
        REQUIRE(v, holds_subword(*src), SUBWORD);
        REQUIRE(v, !inst->is_scalar || ir_is_uniform(*src) || ir_properties(inst) & IR_CONVERGES, SCALAR_SOURCE);
    }
    REQUIRE(v, may_end(pattern), SOURCE_COUNT);
}

static bool match(const struct ir_operand *a, unsigned a_count, const struct ir_operand *b, unsigned b_count)
{
    for (unsigned i = 0; i < a_count && i < b_count; i++)
        if (ir_read_size(a[i]) != ir_read_size(b[i]))
            return false;
    return a_count == b_count;
}

/* A callee may take no arguments, and may never return. */
static void check_call(const struct validator *v)
{
    const struct ir_inst *call = v->inst;
    REQUIRE(v, call->callee && call->callee->index < v->function->index, CALL);
    const struct ir_inst *end = ARRAY_LAST(call->callee->blocks)->last, *start = call->callee->blocks.items[0]->first;
    while (start && start->op != IR_ARGUMENTS)
        start = start->next;
    REQUIRE(v, start ? match(call->srcs, call->src_count, start->defs, start->def_count) : !call->src_count, CALL);
    REQUIRE(v, end->op != IR_RETURN || match(call->defs, call->def_count, end->srcs, end->src_count), CALL);
}

static bool moves_whole_elements(const struct ir_inst *inst)
{
    unsigned bytes = inst->memory.bytes, count = inst->op == IR_LOAD ? inst->def_count : inst->src_count - 1u;
    if (inst->op == IR_ATOMIC)
        return (bytes == 4 || bytes == 8) && count >= bytes / 4;
    return bytes == 4 || (count == 1 && (bytes == 1 || bytes == 2));
}

static void check_attributes(const struct validator *v)
{
    const struct ir_inst *inst = v->inst;
    if (ir_op_has(inst->op, IR_COMPARES))
        REQUIRE(v, inst->condition != IR_ALWAYS && (inst->def_count || inst->writes_flag), COMPARISON);
    if (ir_op_has(inst->op, IR_ACCESSES))
        REQUIRE(v, moves_whole_elements(inst), ELEMENTS);
    switch (inst->op) {
    case IR_SELECT: REQUIRE(v, inst->src_count == (inst->predicate ? 2 : 3), CHOICE); break;
    case IR_BRANCH: REQUIRE(v, inst->src_count == !inst->predicate, CHOICE); break;
    case IR_SEXT:
        REQUIRE(v, ir_is_immediate(inst->srcs[1]) && inst->srcs[1].bits - 1 < inst->defs[0].size, EXTENSION);
        break;
    case IR_GROUP_ID:
    case IR_ROW_ID:
    case IR_LOCAL_ID: REQUIRE(v, inst->index < DIMENSIONS, DIMENSION); break;
    case IR_CALL: check_call(v); break;
    case IR_SEND:
        REQUIRE(v, inst->send.payload_sizes[0] + inst->send.payload_sizes[1] <= inst->src_count, PAYLOAD);
        break;
    default: break;
    }
}

static void check_imported(const struct validator *v)
{
    const struct ir_inst *inst = v->inst;
    const struct ir_op_info *info = &ir_ops[inst->op];
    REQUIRE(v, v->kernel->stage >= info->first_stage && v->kernel->stage <= info->last_stage, STAGE);
    if (inst->op == IR_ARGUMENTS)
        REQUIRE(v, !inst->block->index && v->function != ARRAY_LAST(v->kernel->functions), ARGUMENTS);
    const struct ir_memory *memory = ir_memory_of(inst);
    if (memory)
        REQUIRE(v, memory->space != IR_SURFACE || memory->surface < v->kernel->surfaces.count, SURFACE);
    if (ir_properties(inst) & IR_HAS_IMAGE)
        REQUIRE(v, (inst->op == IR_SEND ? inst->send.image : inst->image).surface < v->kernel->surfaces.count, SURFACE);
}

static void check_unselected(const struct validator *v)
{
    REQUIRE(v, !v->inst->is_scalar && !v->inst->predicate && !v->inst->writes_flag, PLAIN);
    ir_for_each_src(src, v->inst)
        REQUIRE(v, !src->subword && !src->negate && !src->absolute, PLAIN);
}

/* Only moves, selects and arithmetic on doubles read 64 bits. */
static bool is_in_hardware(const struct device_part *part, const struct ir_inst *inst)
{
    const struct ir_op_info *info = &ir_ops[inst->op];
    if (!inst->src_count || !ir_op_has(inst->op, IR_PURE))
        return true;
    enum ir_size size = ir_read_size(inst->srcs[0]);
    if (info->kind == IR_KIND_FLOAT)
        return size != IR_16 || !ir_op_has(inst->op, IR_NEEDS_SINGLE);
    if (size == IR_64)
        return info->kind == IR_KIND_BITS && inst->op != IR_NOT && !ir_op_has(inst->op, IR_BITWISE);
    return inst->op != IR_ROTL || part->has_rotate;
}

static void check_legal(const struct validator *v)
{
    const struct ir_memory *memory = ir_memory_of(v->inst);
    REQUIRE(v, !memory || memory->space != IR_PRIVATE, PRIVATE);
    REQUIRE(v, is_in_hardware(v->kernel->part, v->inst), HARDWARE);
}

static void check_selected(const struct validator *v)
{
    ir_for_each_src(src, v->inst)
        REQUIRE(v, !ir_is_immediate(*src) || ir_takes_immediate(v->inst, src - v->inst->srcs), IMMEDIATE);
}

static bool is_in_file(const struct validator *v, struct ir_operand x)
{
    return !ir_is_value(x) || (x.file < IR_FILE_COUNT && x.reg < v->kernel->partition.capacity[x.file]);
}

static void check_allocated(const struct validator *v)
{
    const struct ir_inst *inst = v->inst;
    REQUIRE(v, inst->predicate || (inst->op != IR_SELECT && inst->op != IR_BRANCH), PREDICATE);
    ir_for_each_def(def, inst)
        REQUIRE(v, is_in_file(v, *def), REGISTER);
    ir_for_each_src(src, inst)
        REQUIRE(v, is_in_file(v, *src), REGISTER);
}

void ir_validate_inst(const struct validator *v)
{
    enum ir_stage stage = v->kernel->stage;
    check_results(v);
    check_sources(v);
    check_attributes(v);
    if (stage >= IR_STAGE_IMPORTED)
        check_imported(v);
    if (stage == IR_STAGE_IMPORTED)
        check_unselected(v);
    if (stage >= IR_STAGE_LEGAL)
        check_legal(v);
    if (stage >= IR_STAGE_SELECTED)
        check_selected(v);
    if (stage == IR_STAGE_ALLOCATED)
        check_allocated(v);
}
