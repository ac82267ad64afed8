/* The translator turns a built-in variable into calls, and aborts unless each use loads all of it. DPC++ loads one
 * element through a pointer, so that becomes a load and an extraction:
 *
 *     %p = OpInBoundsPtrAccessChain %pointer %global_id %0 %1          %all = OpLoad %ulong3 %global_id
 *     %y = OpLoad %ulong %p                                      ->    %y = OpCompositeExtract %ulong %all 1
 */
#include "llvm/spirv/spirv.h"

enum { DECORATION_BUILT_IN = 11, BASE = 3 };

/* Where a pointer points. */
struct place {
    uint32_t variable, offset;
};

struct tracer {
    struct spirv_writer writer;
    struct map definitions, places; /* by id */
};

static const uint32_t *definition_of(const struct tracer *t, uint32_t id)
{
    return map_get(&t->definitions, spirv_key(id));
}

static const struct place *place_of(const struct tracer *t, uint32_t pointer)
{
    return map_get(&t->places, spirv_key(pointer));
}

static void set_place(struct tracer *t, uint32_t pointer, struct place place)
{
    struct place *copy = ARENA_NEW(t->writer.arena, struct place, 1);
    *copy = place;
    map_put(t->writer.arena, &t->places, spirv_key(pointer), copy);
}

static _Noreturn void refuse(const struct tracer *t)
{
    arena_fail(t->writer.arena,
               "the SPIR-V module uses a built-in variable other than by loading it or a fixed element");
}

static const uint32_t *pointee_of(const struct tracer *t, uint32_t pointer)
{
    const uint32_t *type = definition_of(t, definition_of(t, pointer)[1]);
    if (!type || spirv_opcode(type) != OP_TYPE_POINTER || !definition_of(t, type[3]))
        refuse(t);
    return definition_of(t, type[3]);
}

static uint32_t element_bytes(const struct tracer *t, const uint32_t *type)
{
    if (spirv_opcode(type) == OP_TYPE_VECTOR)
        type = definition_of(t, type[2]);
    if (!type || spirv_opcode(type) != OP_TYPE_INT)
        refuse(t);
    return type[2] / 8;
}

static uint32_t constant_named(const struct tracer *t, uint32_t id)
{
    const uint32_t *constant = definition_of(t, id);
    if (!constant || (spirv_opcode(constant) != OP_CONSTANT && spirv_opcode(constant) != OP_CONSTANT_NULL))
        refuse(t);
    return spirv_opcode(constant) == OP_CONSTANT ? constant[3] : 0;
}

/* A step over a whole vector would leave the variable, so every index counts elements. The pointer is left undefined,
 * for the sake of its name and decorations. */
static void derive(struct tracer *t, const uint32_t *inst)
{
    struct place place = *place_of(t, inst[BASE]);
    for (uint32_t at = BASE + 1; at < spirv_length(inst); at++)
        place.offset += constant_named(t, inst[at]) * element_bytes(t, pointee_of(t, inst[BASE]));
    set_place(t, inst[2], place);
    map_put(t->writer.arena, &t->definitions, spirv_key(inst[2]), (void *)inst);
    spirv_put(&t->writer, (uint32_t[]){3 << 16 | OP_UNDEF, inst[1], inst[2]});
}

static void load(struct tracer *t, const uint32_t *inst)
{
    const struct place *place = place_of(t, inst[BASE]);
    const uint32_t *type = pointee_of(t, place->variable);
    if (inst[1] == type[1] && !place->offset) {
        spirv_put(&t->writer, (uint32_t[]){4 << 16 | OP_LOAD, inst[1], inst[2], place->variable});
        return;
    }
    uint32_t bytes = element_bytes(t, type), whole = spirv_new_id(&t->writer);
    if (spirv_opcode(type) != OP_TYPE_VECTOR || inst[1] != type[2] || place->offset % bytes ||
        place->offset / bytes >= type[3])
        refuse(t);
    spirv_put(&t->writer, (uint32_t[]){4 << 16 | OP_LOAD, type[1], whole, place->variable});
    spirv_put(&t->writer, (uint32_t[]){5 << 16 | OP_COMPOSITE_EXTRACT, inst[1], inst[2], whole, place->offset / bytes});
}

static void refuse_places(const struct tracer *t, const uint32_t *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (place_of(t, operands[i]))
            refuse(t);
}

/* False if the instruction stays as it is. */
static bool rewrite(struct tracer *t, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case OP_DECORATE:
        if (inst[2] == DECORATION_BUILT_IN)
            set_place(t, inst[1], (struct place){inst[1], 0});
        return false;
    case OP_TYPE_INT:
    case OP_TYPE_VECTOR:
    case OP_TYPE_POINTER: map_put(t->writer.arena, &t->definitions, spirv_key(inst[1]), (void *)inst); return false;
    case OP_CONSTANT:
    case OP_CONSTANT_NULL:
    case OP_VARIABLE: map_put(t->writer.arena, &t->definitions, spirv_key(inst[2]), (void *)inst); return false;
    case OP_BITCAST:
    case OP_COPY_OBJECT:
    case OP_PTR_CAST_TO_GENERIC:
    case OP_ACCESS_CHAIN:
    case OP_IN_BOUNDS_ACCESS_CHAIN:
    case OP_PTR_ACCESS_CHAIN:
    case OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case OP_LOAD:
        if (!place_of(t, inst[BASE]) || !definition_of(t, inst[BASE]))
            return false;
        (spirv_opcode(inst) == OP_LOAD ? load : derive)(t, inst);
        return true;
    case OP_STORE:
    case OP_COPY_MEMORY:
    case OP_COPY_MEMORY_SIZED: refuse_places(t, inst + 1, 2); return false;
    case OP_PHI:
    case OP_SELECT:
    case OP_FUNCTION_CALL:
    case OP_RETURN_VALUE:
    case OP_CONVERT_PTR_TO_U: refuse_places(t, inst + 1, spirv_length(inst) - 1); return false;
    default: return false;
    }
}

struct bytes spirv_load_whole_builtins(struct arena *arena, struct bytes module)
{
    struct tracer t = {.writer = spirv_begin(arena, module)};
    spirv_for_each(inst, module)
        if (!rewrite(&t, inst))
            spirv_put(&t.writer, inst);
    return spirv_end(&t.writer);
}
