/* Drops what only advises an optimiser or a debugger, so the module means the same without it. DPC++ emits these
 * extensions whatever the device lists, and the validator or the translator may be too old to know them.
 *
 *     %scopes = OpAliasScopeListDeclINTEL %scope
 *     %x = OpLoad %int %p Aligned|NoAliasINTELMask 4 %scopes    ->    %x = OpLoad %int %p Aligned 4
 *
 * This runs before the validator, so an instruction may lack operands. The numbers are those of SPIRV-Headers' grammar.
 */
#include "llvm/spirv/spirv.h"

enum { NO_CAPABILITY = INT32_MAX, CAPABILITY_FAST_MATH_MODE = 5837 };

static const struct hint {
    const char *extension;
    uint32_t capability;
    struct span {
        uint32_t first, count;
    } opcodes, decorations;
} hints[] = {
    {"SPV_INTEL_memory_access_aliasing", 5910, .opcodes = {5911, 3}, .decorations = {5914, 2}},
    {"SPV_INTEL_unstructured_loop_controls", 5886, .opcodes = {5887, 1}},
    {"SPV_INTEL_cache_controls", 6441, .decorations = {6442, 2}},
    {"SPV_KHR_relaxed_extended_instruction", NO_CAPABILITY, .opcodes = {4433, 1}},
    {.extension = "SPV_KHR_non_semantic_info", NO_CAPABILITY},
    {.extension = "SPV_INTEL_optnone", 6094},
    {.extension = "SPV_EXT_optnone", 6094},
};

enum { FUNCTION_CONTROL = 3, EXT_INST_SET = 3 };
enum { CONTROL_OPTNONE = 0x10000, ACCESS_ALIAS_MASKS = 0x30000, ACCESS_WITH_OPERAND = 0x1a };

static bool lies_in(uint32_t number, struct span span)
{
    return number - span.first < span.count;
}

static bool has_text(const uint32_t *inst, uint32_t at, const char *text, size_t size)
{
    return spirv_length(inst) * sizeof *inst >= at * sizeof *inst + size && !memcmp(inst + at, text, size);
}

static bool imports_debugging(const uint32_t *inst)
{
    static const char *const prefixes[] = {"NonSemantic.", "OpenCL.DebugInfo.", "SPIRV.debug"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes && spirv_opcode(inst) == OP_EXT_INST_IMPORT; i++)
        if (has_text(inst, 2, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static bool belongs_to(const uint32_t *inst, const struct hint *hint)
{
    uint32_t length = spirv_length(inst);
    switch (spirv_opcode(inst)) {
    case OP_EXTENSION: return has_text(inst, 1, hint->extension, strlen(hint->extension) + 1);
    case OP_CAPABILITY: return length > 1 && inst[1] == hint->capability;
    case OP_DECORATE:
    case OP_DECORATE_ID: return length > 2 && lies_in(inst[2], hint->decorations);
    default: return lies_in(spirv_opcode(inst), hint->opcodes);
    }
}

static bool is_hint(const uint32_t *inst)
{
    for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
        if (belongs_to(inst, &hints[i]))
            return true;
    return false;
}

/* Where the instruction's memory operands would start, or its length if it takes none. */
static uint32_t first_memory_operand(const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case OP_STORE:
    case OP_COPY_MEMORY: return 3;
    case OP_LOAD:
    case OP_COPY_MEMORY_SIZED: return 4;
    default: return spirv_length(inst);
    }
}

/* A mask is followed by an operand for some of its bits, lowest first, so those of aliasing come last. */
static void drop_alias_operands(uint32_t *inst)
{
    uint32_t length = spirv_length(inst);
    for (uint32_t at = first_memory_operand(inst); at < length;) {
        uint32_t dropped = __builtin_popcount(inst[at] & ACCESS_ALIAS_MASKS);
        uint32_t next = at + 1 + __builtin_popcount(inst[at] & ACCESS_WITH_OPERAND);
        if (next + dropped > length)
            break;
        inst[at] &= ~ACCESS_ALIAS_MASKS;
        length -= dropped;
        memmove(inst + next, inst + next + dropped, (length - next) * sizeof *inst);
        at = next;
    }
    *inst = length << 16 | spirv_opcode(inst);
}

static void put_without_hints(struct spirv_writer *writer, const uint32_t *inst)
{
    uint32_t length = spirv_length(inst);
    spirv_put(writer, inst);
    uint32_t *copy = writer->words.items + writer->words.count - length;
    if (spirv_opcode(copy) == OP_FUNCTION && length > FUNCTION_CONTROL)
        copy[FUNCTION_CONTROL] &= ~CONTROL_OPTNONE;
    drop_alias_operands(copy);
    writer->words.count -= length - spirv_length(copy);
}

/* This hint is worth keeping, but DPC++ 2024 forgets to declare its extension. */
static void declare_fast_math_mode(struct spirv_writer *writer)
{
    static const char name[28] = "SPV_INTEL_fp_fast_math_mode";
    uint32_t words[1 + sizeof name / 4] = {(1 + sizeof name / 4) << 16 | OP_EXTENSION};
    memcpy(words + 1, name, sizeof name);
    spirv_put(writer, words);
}

struct bytes spirv_drop_hints(struct arena *arena, struct bytes module)
{
    struct spirv_writer writer = spirv_begin(arena, module);
    struct map debugging_sets = {0};
    bool owes_extension = false;
    spirv_for_each(inst, module) {
        uint32_t opcode = spirv_opcode(inst), length = spirv_length(inst);
        if (owes_extension && opcode != OP_CAPABILITY)
            declare_fast_math_mode(&writer);
        owes_extension =
            opcode == OP_CAPABILITY && length > 1 && (owes_extension || inst[1] == CAPABILITY_FAST_MATH_MODE);
        bool debugs =
            opcode == OP_EXT_INST && length > EXT_INST_SET && map_get(&debugging_sets, spirv_key(inst[EXT_INST_SET]));
        if (imports_debugging(inst) && inst[1])
            map_put(arena, &debugging_sets, spirv_key(inst[1]), inst);
        else if (!debugs && !is_hint(inst))
            put_without_hints(&writer, inst);
    }
    return spirv_end(&writer);
}
