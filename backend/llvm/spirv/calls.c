/* Debian 12's translator refuses SPV_KHR_shader_clock and SPV_INTEL_split_barrier. So their instructions become calls
 * of functions that the module imports, and that the built-in library defines:
 *
 *     %t = OpReadClockKHR %ulong %scope    ->    %t = OpFunctionCall %ulong %clock_read_sub_group
 *
 * Scopes are dropped: only the sub-group's clock is advertised, and one kind of fence serves every scope. */
#include "llvm/spirv/spirv.h"

enum { CAPABILITY_LINKAGE = 5, CAPABILITY_SHADER_CLOCK = 5055, CAPABILITY_SPLIT_BARRIER = 6141 };
enum { DECORATION_LINKAGE = 41, LINKAGE_IMPORT = 1, NAME_WORDS = 8, BARRIER_SEMANTICS = 3 };

static const char *const extensions[] = {"SPV_KHR_shader_clock", "SPV_INTEL_split_barrier"};
enum { EXTENSION_COUNT = sizeof extensions / sizeof *extensions };

/* A barrier's function takes the memory semantics. */
enum callee { READ_CLOCK, READ_CLOCK_HALVES, ARRIVE, WAIT, CALLEE_COUNT };
static const char callee_names[CALLEE_COUNT][NAME_WORDS * 4] = {
    "_Z20clock_read_sub_groupv", "_Z25clock_read_hilo_sub_groupv", "__cruller_spirv_arrive", "__cruller_spirv_wait"};

struct lowering {
    struct spirv_writer writer;
    struct map vector_types;
    uint32_t void_type, uint_type;
    struct import {
        uint32_t function; /* 0 if it is not called */
        uint32_t result_type, signature;
    } imports[CALLEE_COUNT];
};

/* CALLEE_COUNT for an instruction that stays. */
static enum callee callee_for(const struct lowering *l, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case OP_READ_CLOCK: return map_get(&l->vector_types, spirv_key(inst[1])) ? READ_CLOCK_HALVES : READ_CLOCK;
    case OP_BARRIER_ARRIVE: return ARRIVE;
    case OP_BARRIER_WAIT: return WAIT;
    default: return CALLEE_COUNT;
    }
}

static void survey(struct lowering *l, const uint32_t *inst)
{
    uint32_t opcode = spirv_opcode(inst);
    if (opcode == OP_TYPE_INT && inst[2] == 32)
        l->uint_type = inst[1];
    if (opcode == OP_TYPE_VECTOR)
        map_put(l->writer.arena, &l->vector_types, spirv_key(inst[1]), (void *)inst);
    enum callee callee = callee_for(l, inst);
    if (callee == CALLEE_COUNT || l->imports[callee].function)
        return;
    l->imports[callee].function = spirv_new_id(&l->writer);
    l->imports[callee].signature = spirv_new_id(&l->writer);
    l->imports[callee].result_type = callee < ARRIVE ? inst[1] : l->void_type;
}

static void put_decorations(struct lowering *l)
{
    for (enum callee callee = 0; callee < CALLEE_COUNT; callee++) {
        uint32_t name_words = strlen(callee_names[callee]) / 4 + 1;
        uint32_t words[NAME_WORDS + 4] = {(name_words + 4) << 16 | OP_DECORATE, l->imports[callee].function,
                                          DECORATION_LINKAGE};
        memcpy(words + 3, callee_names[callee], name_words * sizeof *words);
        words[3 + name_words] = LINKAGE_IMPORT;
        if (l->imports[callee].function)
            spirv_put(&l->writer, words);
    }
}

/* The module may lack a void type. The translator does not mind a second one. */
static void put_types(struct lowering *l)
{
    spirv_put(&l->writer, (uint32_t[]){2 << 16 | OP_TYPE_VOID, l->void_type});
    for (enum callee callee = 0; callee < CALLEE_COUNT; callee++) {
        const struct import *import = &l->imports[callee];
        if (import->function)
            spirv_put(&l->writer, (uint32_t[]){(3 + (callee >= ARRIVE)) << 16 | OP_TYPE_FUNCTION, import->signature,
                                               import->result_type, l->uint_type});
    }
}

static void put_declarations(struct lowering *l)
{
    for (enum callee callee = 0; callee < CALLEE_COUNT; callee++) {
        const struct import *import = &l->imports[callee];
        if (!import->function)
            continue;
        spirv_put(&l->writer,
                  (uint32_t[]){5 << 16 | OP_FUNCTION, import->result_type, import->function, 0, import->signature});
        if (callee >= ARRIVE)
            spirv_put(&l->writer,
                      (uint32_t[]){3 << 16 | OP_FUNCTION_PARAMETER, l->uint_type, spirv_new_id(&l->writer)});
        spirv_put(&l->writer, (uint32_t[]){1 << 16 | OP_FUNCTION_END});
    }
}

static bool is_lowered_extension(const uint32_t *inst)
{
    for (unsigned i = 0; spirv_opcode(inst) == OP_EXTENSION && i < EXTENSION_COUNT; i++)
        if (!strcmp((const char *)(inst + 1), extensions[i]))
            return true;
    return false;
}

static void put_instruction(struct lowering *l, const uint32_t *inst)
{
    enum callee callee = callee_for(l, inst);
    if (callee < ARRIVE)
        spirv_put(&l->writer, (uint32_t[]){4 << 16 | OP_FUNCTION_CALL, inst[1], inst[2], l->imports[callee].function});
    else if (callee < CALLEE_COUNT)
        spirv_put(&l->writer, (uint32_t[]){5 << 16 | OP_FUNCTION_CALL, l->void_type, spirv_new_id(&l->writer),
                                           l->imports[callee].function, inst[BARRIER_SEMANTICS]});
    else if (spirv_opcode(inst) == OP_CAPABILITY &&
             (inst[1] == CAPABILITY_SHADER_CLOCK || inst[1] == CAPABILITY_SPLIT_BARRIER))
        spirv_put(&l->writer, (uint32_t[]){inst[0], CAPABILITY_LINKAGE});
    else if (!is_lowered_extension(inst))
        spirv_put(&l->writer, inst);
}

struct bytes spirv_lower_to_calls(struct arena *arena, struct bytes module)
{
    bool is_needed = false;
    spirv_for_each(inst, module)
        is_needed |= is_lowered_extension(inst);
    if (!is_needed)
        return module;
    struct lowering l = {.writer = spirv_begin(arena, module)};
    l.void_type = spirv_new_id(&l.writer);
    spirv_for_each(inst, module)
        survey(&l, inst);

    /* Decorations end at the first type, and types at the first function. */
    bool has_seen_type = false, has_seen_function = false;
    spirv_for_each(inst, module) {
        uint32_t opcode = spirv_opcode(inst);
        if (!has_seen_type && opcode >= OP_TYPE_VOID && opcode <= OP_TYPE_FORWARD_POINTER) {
            has_seen_type = true;
            put_decorations(&l);
        } else if (!has_seen_function && opcode == OP_FUNCTION) {
            has_seen_function = true;
            put_types(&l);
            put_declarations(&l);
        }
        put_instruction(&l, inst);
    }
    return spirv_end(&l.writer);
}
