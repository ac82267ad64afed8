/* Rewrites what Debian 12's translator crashes on or mistakes, most of it from SPIR-V 1.4, as plainer instructions:
 *
 *     %same = OpPtrEqual %bool %p %q    ->    %a = OpConvertPtrToU %ulong %p
 *                                             %b = OpConvertPtrToU %ulong %q
 *                                             %same = OpIEqual %bool %a %b
 */
#include "llvm/spirv/spirv.h"

#include <sys/param.h>

enum { ACCESS_VOLATILE = 1, ACCESS_ALIGNED = 2, CAPABILITY_ATOMIC_FLOAT16_ADD = 6095 };

struct rewriter {
    struct spirv_writer writer;
    struct map types, values;                              /* their instructions, by id */
    uint32_t ulong_type, one, device_scope, full_ordering; /* declared before the first function */
};

#define PUT(r, opcode, ...) \
    spirv_put(&(r)->writer, \
              (uint32_t[]){(1 + sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t)) << 16 | (opcode), __VA_ARGS__})

static const uint32_t *type_named(const struct rewriter *r, uint32_t id)
{
    return map_get(&r->types, spirv_key(id));
}

static const uint32_t *value_named(const struct rewriter *r, uint32_t id)
{
    const uint32_t *value = map_get(&r->values, spirv_key(id));
    if (!value)
        arena_fail(r->writer.arena, "the SPIR-V module uses %%%u before it defines it", id);
    return value;
}

/* After the types, only an instruction that has a result starts with a type's id. */
static void remember(struct rewriter *r, uint32_t *inst)
{
    uint32_t opcode = spirv_opcode(inst);
    if (opcode >= OP_TYPE_VOID && opcode < OP_TYPE_FORWARD_POINTER)
        map_put(r->writer.arena, &r->types, spirv_key(inst[1]), inst);
    else if (spirv_length(inst) > 2 && inst[1] && inst[2] && type_named(r, inst[1]))
        map_put(r->writer.arena, &r->values, spirv_key(inst[2]), inst);
}

static const uint32_t *type_of(const struct rewriter *r, uint32_t value)
{
    return type_named(r, value_named(r, value)[1]);
}

/* A chain of OpCompositeInsert. A member of 0 stays undefined. */
static void assemble(struct rewriter *r, uint32_t type, uint32_t result, const uint32_t *members, uint32_t count)
{
    uint32_t whole = spirv_new_id(&r->writer);
    PUT(r, OP_UNDEF, type, whole);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = spirv_new_id(&r->writer);
        if (!members[i])
            continue;
        PUT(r, OP_COMPOSITE_INSERT, type, next, members[i], whole, i);
        whole = next;
    }
    PUT(r, OP_COPY_OBJECT, type, result, whole);
}

static uint32_t extract(struct rewriter *r, uint32_t member_type, uint32_t whole, uint32_t index)
{
    uint32_t member = spirv_new_id(&r->writer);
    PUT(r, OP_COMPOSITE_EXTRACT, member_type, member, whole, index);
    return member;
}

/* The translator takes every OpCompositeConstruct for a constant. A vector may be made of shorter ones. */
static void construct(struct rewriter *r, const uint32_t *inst)
{
    const uint32_t *type = type_named(r, inst[1]);
    if (spirv_opcode(type) != OP_TYPE_VECTOR) {
        assemble(r, inst[1], inst[2], inst + 3, spirv_length(inst) - 3);
        return;
    }
    uint32_t *members = ARENA_NEW(r->writer.arena, uint32_t, type[3]), count = 0;
    for (uint32_t at = 3; at < spirv_length(inst); at++) {
        const uint32_t *piece = type_of(r, inst[at]);
        if (spirv_opcode(piece) != OP_TYPE_VECTOR)
            members[count++] = inst[at];
        else
            for (uint32_t i = 0; i < piece[3]; i++)
                members[count++] = extract(r, type[2], inst[at], i);
    }
    assemble(r, inst[1], inst[2], members, count);
}

/* It asserts that both vectors have one length. */
static bool rewrite_shuffle(struct rewriter *r, const uint32_t *inst)
{
    const uint32_t *first = type_of(r, inst[3]), *picks = inst + 5;
    if (first == type_of(r, inst[4]))
        return false;
    uint32_t count = spirv_length(inst) - 5, *members = ARENA_NEW(r->writer.arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        if (picks[i] < first[3])
            members[i] = extract(r, first[2], inst[3], picks[i]);
        else if (picks[i] != UINT32_MAX)
            members[i] = extract(r, first[2], inst[4], picks[i] - first[3]);
    }
    assemble(r, inst[1], inst[2], members, count);
    return true;
}

/* It would make one variable for all work-items of a function's variable that has an initial value. */
static bool rewrite_variable(struct rewriter *r, const uint32_t *inst)
{
    if (inst[3] != STORAGE_FUNCTION || spirv_length(inst) == 4)
        return false;
    PUT(r, OP_VARIABLE, inst[1], inst[2], inst[3]);
    PUT(r, OP_STORE, inst[2], inst[4]);
    return true;
}

/* It asserts that no OpConstantNull is a scalar. */
static bool rewrite_null(struct rewriter *r, const uint32_t *inst)
{
    const uint32_t *type = type_named(r, inst[1]);
    if (!type || spirv_opcode(type) >= OP_TYPE_VECTOR)
        return false;
    if (spirv_opcode(type) == OP_TYPE_BOOL)
        PUT(r, OP_CONSTANT_FALSE, inst[1], inst[2]);
    else if (type[2] > 32)
        PUT(r, OP_CONSTANT, inst[1], inst[2], 0, 0);
    else
        PUT(r, OP_CONSTANT, inst[1], inst[2], 0);
    return true;
}

/* Between two arrays or structures of the same shape, which may be laid out differently. */
static void copy_logically(struct rewriter *r, uint32_t to_type, uint32_t to, uint32_t from_type, uint32_t from)
{
    const uint32_t *target = type_named(r, to_type), *source = type_named(r, from_type);
    bool is_array = spirv_opcode(target) == OP_TYPE_ARRAY;
    uint32_t count = is_array ? value_named(r, target[3])[3] : spirv_length(target) - 2;
    uint32_t *members = ARENA_NEW(r->writer.arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t wanted = target[is_array ? 2 : 2 + i], found = source[is_array ? 2 : 2 + i];
        uint32_t member = extract(r, found, from, i);
        members[i] = wanted == found ? member : spirv_new_id(&r->writer);
        if (wanted != found)
            copy_logically(r, wanted, members[i], found, member);
    }
    assemble(r, to_type, to, members, count);
}

static uint32_t address_of(struct rewriter *r, uint32_t pointer)
{
    uint32_t address = spirv_new_id(&r->writer);
    PUT(r, OP_CONVERT_PTR_TO_U, r->ulong_type, address, pointer);
    return address;
}

static uint32_t bytes_between(struct rewriter *r, uint32_t from, uint32_t to)
{
    uint32_t start = address_of(r, from), end = address_of(r, to), bytes = spirv_new_id(&r->writer);
    PUT(r, OP_I_SUB, r->ulong_type, bytes, end, start);
    return bytes;
}

static void compare_pointers(struct rewriter *r, const uint32_t *inst, uint32_t opcode)
{
    uint32_t a = address_of(r, inst[3]), b = address_of(r, inst[4]);
    PUT(r, opcode, inst[1], inst[2], a, b);
}

/* An element's size is the distance to the next one, which LLVM folds. */
static void subtract_pointers(struct rewriter *r, const uint32_t *inst)
{
    uint32_t next = spirv_new_id(&r->writer);
    PUT(r, OP_PTR_ACCESS_CHAIN, value_named(r, inst[4])[1], next, inst[4], r->one);
    uint32_t size = bytes_between(r, inst[4], next), bytes = bytes_between(r, inst[4], inst[3]);
    uint32_t elements = type_named(r, inst[1])[2] == 64 ? inst[2] : spirv_new_id(&r->writer);
    PUT(r, OP_S_DIV, r->ulong_type, elements, bytes, size);
    if (elements != inst[2])
        PUT(r, OP_S_CONVERT, inst[1], inst[2], elements);
}

struct access {
    uint32_t flags, alignment;
};

/* A copy may describe its target and its source apart. This holds for both. */
static struct access common_access(const uint32_t *inst, uint32_t first)
{
    struct access common = {0, UINT32_MAX};
    for (uint32_t at = first; at < spirv_length(inst); at++) {
        common.flags |= inst[at] & ACCESS_VOLATILE;
        uint32_t alignment = inst[at] & ACCESS_ALIGNED ? inst[++at] : 0;
        common.alignment = MIN(common.alignment, alignment);
    }
    if (common.alignment && common.alignment != UINT32_MAX)
        common.flags |= ACCESS_ALIGNED;
    return common;
}

static void put_access(struct rewriter *r, uint32_t opcode, const uint32_t *operands, uint32_t count,
                       struct access access)
{
    uint32_t words[6] = {(count + 2 + !!(access.flags & ACCESS_ALIGNED)) << 16 | opcode};
    memcpy(words + 1, operands, count * sizeof *words);
    words[count + 1] = access.flags;
    words[count + 2] = access.alignment;
    spirv_put(&r->writer, words);
}

static void copy_memory(struct rewriter *r, const uint32_t *inst)
{
    uint32_t pointee = type_of(r, inst[2])[3], value = spirv_new_id(&r->writer);
    struct access access = common_access(inst, 3);
    put_access(r, OP_LOAD, (uint32_t[]){pointee, value, inst[2]}, 3, access);
    put_access(r, OP_STORE, (uint32_t[]){inst[1], value}, 2, access);
}

/* The word of a memory scope, which the memory semantics follow; 0 if the instruction has none. */
static uint32_t memory_scope_of(uint32_t opcode)
{
    if (opcode == OP_MEMORY_BARRIER)
        return 1;
    if (opcode == OP_CONTROL_BARRIER || opcode == OP_ATOMIC_STORE)
        return 2;
    bool is_atomic = (opcode >= OP_ATOMIC_LOAD && opcode <= OP_ATOMIC_XOR) || opcode == OP_ATOMIC_F_MIN ||
                     opcode == OP_ATOMIC_F_MAX || opcode == OP_ATOMIC_F_ADD;
    return is_atomic ? 4 : 0;
}

static bool is_constant(const uint32_t *value)
{
    return spirv_opcode(value) == OP_CONSTANT || spirv_opcode(value) == OP_CONSTANT_NULL;
}

/* It asserts that some scopes and semantics are constants, which unoptimised C++ passes as arguments. The strongest
 * serve for any. */
static void fix_ordering(const struct rewriter *r, uint32_t *inst)
{
    uint32_t opcode = spirv_opcode(inst), scope = memory_scope_of(opcode);
    bool compares = opcode == OP_ATOMIC_COMPARE_EXCHANGE || opcode == OP_ATOMIC_COMPARE_EXCHANGE_WEAK;
    for (uint32_t at = scope; scope && at <= scope + 1 + compares; at++)
        if (!is_constant(value_named(r, inst[at])))
            inst[at] = at == scope ? r->device_scope : r->full_ordering;
}

static void declare_constants(struct rewriter *r)
{
    enum { SCOPE_DEVICE = 1, SEQUENTIAL = 0x10, LOCAL_MEMORY = 0x100, GLOBAL_MEMORY = 0x200 };
    uint32_t uint_type = spirv_new_id(&r->writer);
    r->ulong_type = spirv_new_id(&r->writer);
    r->one = spirv_new_id(&r->writer);
    r->device_scope = spirv_new_id(&r->writer);
    r->full_ordering = spirv_new_id(&r->writer);
    PUT(r, OP_TYPE_INT, uint_type, 32, 0);
    PUT(r, OP_TYPE_INT, r->ulong_type, 64, 0);
    PUT(r, OP_CONSTANT, r->ulong_type, r->one, 1, 0);
    PUT(r, OP_CONSTANT, uint_type, r->device_scope, SCOPE_DEVICE);
    PUT(r, OP_CONSTANT, uint_type, r->full_ordering, SEQUENTIAL | LOCAL_MEMORY | GLOBAL_MEMORY);
}

/* False if the instruction stays as it is. */
static bool rewrite(struct rewriter *r, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case OP_COMPOSITE_CONSTRUCT: construct(r, inst); return true;
    case OP_VECTOR_SHUFFLE: return rewrite_shuffle(r, inst);
    case OP_VARIABLE: return rewrite_variable(r, inst);
    case OP_CONSTANT_NULL: return rewrite_null(r, inst);
    case OP_COPY_LOGICAL: copy_logically(r, inst[1], inst[2], value_named(r, inst[3])[1], inst[3]); return true;
    case OP_PTR_EQUAL: compare_pointers(r, inst, OP_I_EQUAL); return true;
    case OP_PTR_NOT_EQUAL: compare_pointers(r, inst, OP_I_NOT_EQUAL); return true;
    case OP_PTR_DIFF: subtract_pointers(r, inst); return true;
    case OP_COPY_MEMORY: copy_memory(r, inst); return true;
    case OP_COPY_MEMORY_SIZED: put_access(r, OP_COPY_MEMORY_SIZED, inst + 1, 3, common_access(inst, 4)); return true;
    /* Annotations that change no result. */
    case OP_DECORATE_STRING:
    case OP_MEMBER_DECORATE_STRING: return true;
    /* It translates the instruction that these two announce, but does not know them. */
    case OP_CAPABILITY: return inst[1] == CAPABILITY_ATOMIC_FLOAT16_ADD;
    case OP_EXTENSION: return !strcmp((const char *)(inst + 1), "SPV_EXT_shader_atomic_float16_add");
    default: return false;
    }
}

struct bytes spirv_simplify(struct arena *arena, struct bytes module)
{
    struct rewriter r = {.writer = spirv_begin(arena, module)};
    spirv_for_each(inst, module) {
        if (spirv_opcode(inst) == OP_FUNCTION && !r.ulong_type)
            declare_constants(&r);
        fix_ordering(&r, inst);
        remember(&r, inst);
        if (!rewrite(&r, inst))
            spirv_put(&r.writer, inst);
    }
    return spirv_end(&r.writer);
}
