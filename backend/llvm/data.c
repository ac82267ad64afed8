/* Lays out the program's constants and variables, with relocations for the pointers among them. */
#include "llvm/module.h"

enum { MAX_SEGMENT_SIZE = 256 << 20 };

struct writer {
    struct frontend *frontend;
    enum binary_buffer buffer;
    struct frontend_segment *segment;
};

enum binary_buffer buffer_of(LLVMValueRef variable)
{
    return space_of(variable) == SPACE_GLOBAL ? BINARY_BUFFER_GLOBALS : BINARY_BUFFER_CONSTANTS;
}

uint64_t constant_bits(struct frontend *frontend, LLVMValueRef scalar, unsigned first_bit)
{
    LLVMTypeRef type = LLVMTypeOf(scalar);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind) {
        type = LLVMIntTypeInContext(frontend->context, LLVMSizeOfTypeInBits(layout_of(frontend), type));
        scalar = LLVMConstBitCast(scalar, type);
    }
    if (LLVMGetIntTypeWidth(type) <= 64)
        return LLVMConstIntGetZExtValue(scalar) >> first_bit;
    /* The builder folds constants, and the C API has no other way to wide ones. */
    scalar = LLVMBuildLShr(frontend->builder, scalar, LLVMConstInt(type, first_bit, false), "");
    return LLVMConstIntGetZExtValue(LLVMConstTrunc(scalar, LLVMInt64TypeInContext(frontend->context)));
}

/* A number, or an offset from the start of a segment. */
struct address {
    uint16_t buffer; /* or 0 */
    uint64_t offset;
};

static struct address evaluate(struct writer *writer, LLVMValueRef constant);

static struct address evaluate_element_address(struct writer *writer, LLVMValueRef expression)
{
    LLVMTargetDataRef layout = layout_of(writer->frontend);
    struct address address = evaluate(writer, LLVMGetOperand(expression, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(expression);
    for (int i = 1; i < LLVMGetNumOperands(expression); i++) {
        int64_t index = (int64_t)evaluate(writer, LLVMGetOperand(expression, i)).offset;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            address.offset += LLVMOffsetOfElement(layout, type, index);
            type = LLVMStructGetTypeAtIndex(type, index);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            address.offset += index * LLVMABISizeOfType(layout, type);
        }
    }
    return address;
}

static struct address evaluate(struct writer *writer, LLVMValueRef constant)
{
    if (LLVMIsAConstantInt(constant))
        return (struct address){.offset = LLVMConstIntGetSExtValue(constant)};
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return (struct address){0};
    if (LLVMIsAGlobalVariable(constant) && space_of(constant) != SPACE_LOCAL)
        return (struct address){buffer_of(constant), place_variable(writer->frontend, constant)};

    LLVMOpcode opcode = LLVMIsAConstantExpr(constant) ? LLVMGetConstOpcode(constant) : LLVMUnreachable;
    if (opcode == LLVMGetElementPtr)
        return evaluate_element_address(writer, constant);
    if (opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast || opcode == LLVMPtrToInt || opcode == LLVMIntToPtr)
        return evaluate(writer, LLVMGetOperand(constant, 0));
    if (opcode == LLVMAdd || opcode == LLVMSub) {
        struct address a = evaluate(writer, LLVMGetOperand(constant, 0));
        struct address b = evaluate(writer, LLVMGetOperand(constant, 1));
        if (opcode == LLVMAdd && !(a.buffer && b.buffer))
            return (struct address){a.buffer | b.buffer, a.offset + b.offset};
        if (opcode == LLVMSub && (!b.buffer || a.buffer == b.buffer))
            return (struct address){a.buffer ^ b.buffer, a.offset - b.offset};
    }
    arena_fail(writer->frontend->arena,
               "an initialiser is neither a number nor the address of a program-scope variable");
}

static void write_bits(struct writer *writer, uint64_t offset, uint64_t bits, uint64_t size)
{
    memcpy(writer->segment->bytes.items + offset, &bits, size < sizeof bits ? size : sizeof bits);
}

static void write_constant(struct writer *writer, uint64_t offset, LLVMValueRef constant)
{
    struct frontend *frontend = writer->frontend;
    LLVMTargetDataRef layout = layout_of(frontend);
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    uint64_t size = LLVMStoreSizeOfType(layout, type);
    if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            write_constant(writer, offset + LLVMOffsetOfElement(layout, type, i), LLVMGetAggregateElement(constant, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        uint64_t stride = LLVMABISizeOfType(layout, LLVMGetElementType(type));
        for (unsigned i = 0; i * stride < size; i++)
            write_constant(writer, offset + i * stride, LLVMGetAggregateElement(constant, i));
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        for (unsigned i = 0; i < size; i += 8)
            write_bits(writer, offset + i, constant_bits(frontend, constant, i * 8), size - i);
    } else {
        struct address address = evaluate(writer, constant);
        write_bits(writer, offset, address.offset, size);
        if (address.buffer)
            ARRAY_PUSH(frontend->arena, frontend->relocations,
                       (struct binary_relocation){writer->buffer, address.buffer, offset});
    }
}

static bool holds_pointer(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return holds_pointer(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
                return true;
    return is_pointer(type);
}

uint32_t place_variable(struct frontend *frontend, LLVMValueRef variable)
{
    uint32_t *offset = map_get(&frontend->offsets, variable);
    if (offset)
        return *offset;
    if (LLVMIsDeclaration(variable))
        arena_fail(frontend->arena, "'%s' is used but never defined", name_of(variable));
    /* OpenCL C 2.0 and SPIR-V have such variables even where the feature is not reported. */
    if (!frontend->part->has_svm && space_of(variable) == SPACE_GLOBAL && !LLVMIsGlobalConstant(variable) &&
        holds_pointer(LLVMGlobalGetValueType(variable)))
        arena_fail(frontend->arena, "the variable '%s' keeps a pointer between launches, but on %s buffers may move",
                   name_of(variable), frontend->part->codename);

    struct writer writer = {frontend, buffer_of(variable), NULL};
    writer.segment = writer.buffer == BINARY_BUFFER_GLOBALS ? &frontend->globals : &frontend->constants;
    uint64_t alignment = LLVMPreferredAlignmentOfGlobal(layout_of(frontend), variable);
    uint64_t size = LLVMABISizeOfType(layout_of(frontend), LLVMGlobalGetValueType(variable));
    uint64_t start = (writer.segment->bytes.count + alignment - 1) & -alignment;
    uint64_t end = (start + size + 3) & -UINT64_C(4);
    if (end > MAX_SEGMENT_SIZE)
        arena_fail(frontend->arena, "the size of the program-scope variables is past the limit of %d MiB",
                   MAX_SEGMENT_SIZE >> 20);
    ARRAY_RESERVE(frontend->arena, writer.segment->bytes, end);
    writer.segment->bytes.count = end;

    offset = ARENA_NEW(frontend->arena, uint32_t, 1);
    *offset = start;
    map_put(frontend->arena, &frontend->offsets, variable, offset);
    write_constant(&writer, start, LLVMGetInitializer(variable));
    return start;
}
