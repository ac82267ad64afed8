/* Walking and rewriting a SPIR-V module. */
#ifndef LLVM_SPIRV_H
#define LLVM_SPIRV_H

#include "llvm/module.h"

/* SPIR-V specification, sections 2.3 and 3. */
enum { HEADER_WORDS = 5, HEADER_ID_BOUND = 3, STORAGE_FUNCTION = 7 };
enum {
    OP_UNDEF = 1,
    OP_LINE = 8,
    OP_EXTENSION = 10,
    OP_EXT_INST_IMPORT = 11,
    OP_EXT_INST = 12,
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT_FALSE = 42,
    OP_CONSTANT = 43,
    OP_CONSTANT_NULL = 46,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_COPY_MEMORY = 63,
    OP_COPY_MEMORY_SIZED = 64,
    OP_ACCESS_CHAIN = 65,
    OP_IN_BOUNDS_ACCESS_CHAIN = 66,
    OP_PTR_ACCESS_CHAIN = 67,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_VECTOR_SHUFFLE = 79,
    OP_COMPOSITE_CONSTRUCT = 80,
    OP_COMPOSITE_EXTRACT = 81,
    OP_COMPOSITE_INSERT = 82,
    OP_COPY_OBJECT = 83,
    OP_S_CONVERT = 114,
    OP_CONVERT_PTR_TO_U = 117,
    OP_PTR_CAST_TO_GENERIC = 121,
    OP_BITCAST = 124,
    OP_I_SUB = 130,
    OP_S_DIV = 135,
    OP_SELECT = 169,
    OP_I_EQUAL = 170,
    OP_I_NOT_EQUAL = 171,
    OP_CONTROL_BARRIER = 224,
    OP_MEMORY_BARRIER = 225,
    OP_ATOMIC_LOAD = 227,
    OP_ATOMIC_STORE = 228,
    OP_ATOMIC_COMPARE_EXCHANGE = 230,
    OP_ATOMIC_COMPARE_EXCHANGE_WEAK = 231,
    OP_ATOMIC_XOR = 242,
    OP_PHI = 245,
    OP_LABEL = 248,
    OP_BRANCH = 249,
    OP_BRANCH_CONDITIONAL = 250,
    OP_SWITCH = 251,
    OP_RETURN_VALUE = 254,
    OP_NO_LINE = 317,
    OP_DECORATE_ID = 332,
    OP_COPY_LOGICAL = 400,
    OP_PTR_EQUAL = 401,
    OP_PTR_NOT_EQUAL = 402,
    OP_PTR_DIFF = 403,
    OP_READ_CLOCK = 5056,
    OP_ATOMIC_F_MIN = 5614,
    OP_ATOMIC_F_MAX = 5615,
    OP_DECORATE_STRING = 5632,
    OP_MEMBER_DECORATE_STRING = 5633,
    OP_ATOMIC_F_ADD = 6035,
    OP_BARRIER_ARRIVE = 6142,
    OP_BARRIER_WAIT = 6143,
};

struct bytes {
    void *data;
    size_t size;
};

static inline uint32_t spirv_opcode(const uint32_t *inst)
{
    return *inst & 0xffff;
}

static inline uint32_t spirv_length(const uint32_t *inst)
{
    return *inst >> 16;
}

/* For a map. No id is 0. */
static inline const void *spirv_key(uint32_t id)
{
    return (const void *)(uintptr_t)id;
}

#define spirv_for_each(inst, module)                                \
    for (uint32_t *inst = (uint32_t *)(module).data + HEADER_WORDS; \
         (char *)inst < (char *)(module).data + (module).size; inst += spirv_length(inst))

struct spirv_writer {
    struct arena *arena;
    ARRAY(uint32_t) words;
};

/* Starts with the module's header. */
static inline struct spirv_writer spirv_begin(struct arena *arena, struct bytes module)
{
    struct spirv_writer writer = {.arena = arena};
    for (uint32_t i = 0; i < HEADER_WORDS; i++)
        ARRAY_PUSH(arena, writer.words, ((const uint32_t *)module.data)[i]);
    return writer;
}

static inline void spirv_put(struct spirv_writer *writer, const uint32_t *inst)
{
    for (uint32_t i = 0; i < spirv_length(inst); i++)
        ARRAY_PUSH(writer->arena, writer->words, inst[i]);
}

static inline uint32_t spirv_new_id(struct spirv_writer *writer)
{
    return writer->words.items[HEADER_ID_BOUND]++;
}

static inline struct bytes spirv_end(const struct spirv_writer *writer)
{
    return (struct bytes){writer->words.items, writer->words.count * sizeof(uint32_t)};
}

/* These take any module whose instructions end where it does. */
struct bytes spirv_drop_hints(struct arena *arena, struct bytes module);
struct bytes spirv_order_functions(struct arena *arena, struct bytes module);
struct bytes spirv_complete_interfaces(struct arena *arena, struct bytes module);

/* These take a valid one. */
struct bytes spirv_lower_to_calls(struct arena *arena, struct bytes module);
struct bytes spirv_load_whole_builtins(struct arena *arena, struct bytes module);
struct bytes spirv_simplify(struct arena *arena, struct bytes module);

#endif
