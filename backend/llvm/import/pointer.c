/* Pointers: variables, address arithmetic, casts, and generic pointers.
 *
 * Offset 0 is a good local or private address, so as a number such a pointer is its offset plus the start of a window,
 * and the offset that gives 0 is null. With 32-bit addresses the windows lie above the GPU's 2 GiB; with 64 bits a tag
 * in the high dword lifts them above its 48 bits. A generic pointer has the same numbers. */
#include "llvm/import/import.h"

#define LOCAL_WINDOW 0x80000000u
#define PRIVATE_WINDOW 0xc0000000u
#define WINDOW_TAG 0x40000000u

enum { MAX_PRIVATE_SIZE = 1 << 20, MAX_TRACED_VALUES = 64 };

static bool has_offsets(enum address_space space)
{
    return space == SPACE_LOCAL || space == SPACE_PRIVATE;
}

static uint32_t window_of(enum address_space space)
{
    return space == SPACE_LOCAL ? LOCAL_WINDOW : PRIVATE_WINDOW;
}

struct pointer pointer_at(enum address_space space, const struct ir_operand *row)
{
    if (space != SPACE_GENERIC)
        return (struct pointer){.space = space, .address = row[0]};
    if (!ir_is_immediate(row[2]))
        return (struct pointer){SPACE_GENERIC, row[0], row[1], row[2]};
    return (struct pointer){.space = row[2].bits, .address = row[has_offsets(row[2].bits)]};
}

struct pointer pointer_of(struct importer *im, LLVMValueRef value)
{
    return pointer_at(space_of(value), value_of(im, value));
}

static struct ir_operand is_in(struct importer *im, struct pointer generic, enum address_space space)
{
    return ir_compare(&im->b, IR_SCMP, IR_EQ, generic.actual_space, ir_imm32(space));
}

void pointer_to_row(struct importer *im, struct pointer pointer, enum address_space space, struct ir_operand *row)
{
    if (space == SPACE_GENERIC && pointer.space == SPACE_GENERIC) {
        row[0] = pointer.address;
        row[1] = pointer.offset;
        row[2] = pointer.actual_space;
    } else if (space == SPACE_GENERIC) {
        row[0] = has_offsets(pointer.space) ? ir_undefined(im->address_size) : pointer.address;
        row[1] = has_offsets(pointer.space) ? pointer.address : ir_undefined(IR_32);
        row[2] = ir_imm32(has_offsets(pointer.space) ? pointer.space : SPACE_GLOBAL);
    } else if (pointer.space == SPACE_GENERIC) {
        /* A null pointer may have come from any space. */
        *row = has_offsets(space)
                   ? ir_select(&im->b, is_in(im, pointer, space), pointer.offset, ir_imm32(-window_of(space)))
                   : ir_select(&im->b, is_in(im, pointer, SPACE_GLOBAL), pointer.address,
                               ir_immediate(im->address_size, 0));
    } else if (pointer.space == space || (!has_offsets(space) && !has_offsets(pointer.space))) {
        *row = pointer.address;
    } else {
        *row = integer_to_pointer(im, pointer_to_integer(im, pointer), space).address;
    }
}

static struct ir_operand advance(struct importer *im, struct ir_operand address, struct ir_operand bytes)
{
    if (address.kind == IR_UNDEFINED || (ir_is_immediate(bytes) && !bytes.bits))
        return address;
    return ir_binary(&im->b, IR_PTRADD, address, resize(im, bytes, bytes.size, address.size, true));
}

struct pointer pointer_add(struct importer *im, struct pointer pointer, struct ir_operand bytes)
{
    pointer.address = advance(im, pointer.address, bytes);
    if (pointer.space == SPACE_GENERIC)
        pointer.offset = advance(im, pointer.offset, bytes);
    return pointer;
}

static struct ir_operand offset_to_integer(struct importer *im, struct ir_operand offset, struct ir_operand window)
{
    struct ir_operand low = ir_binary(&im->b, IR_IADD, offset, window);
    if (im->address_size == IR_32)
        return low;
    struct ir_operand is_null = ir_compare(&im->b, IR_SCMP, IR_EQ, low, ir_imm32(0));
    return ir_pack(&im->b, low, ir_select(&im->b, is_null, ir_imm32(0), ir_imm32(WINDOW_TAG)));
}

struct ir_operand pointer_to_integer(struct importer *im, struct pointer pointer)
{
    if (has_offsets(pointer.space))
        return offset_to_integer(im, pointer.address, ir_imm32(window_of(pointer.space)));
    if (pointer.space != SPACE_GENERIC)
        return pointer.address;
    struct ir_operand window =
        ir_select(&im->b, is_in(im, pointer, SPACE_LOCAL), ir_imm32(LOCAL_WINDOW), ir_imm32(PRIVATE_WINDOW));
    struct ir_operand windowed = offset_to_integer(im, pointer.offset, window);
    return ir_select(&im->b, is_in(im, pointer, SPACE_GLOBAL), pointer.address, windowed);
}

struct pointer integer_to_pointer(struct importer *im, struct ir_operand number, enum address_space space)
{
    struct ir_builder *b = &im->b;
    if (space == SPACE_GLOBAL || space == SPACE_CONSTANT)
        return (struct pointer){.space = space, .address = number};
    struct ir_operand low = resize(im, number, number.size, 32, false);
    if (space != SPACE_GENERIC)
        return (struct pointer){.space = space, .address = ir_binary_imm(b, IR_IADD, low, -window_of(space))};

    struct ir_operand is_windowed =
        number.size == IR_64
            ? ir_compare(b, IR_SCMP, IR_EQ, ir_convert(b, IR_HIGH, IR_32, number), ir_imm32(WINDOW_TAG))
            : ir_compare(b, IR_UCMP, IR_GE, low, ir_imm32(LOCAL_WINDOW));
    struct ir_operand is_private = ir_compare(b, IR_UCMP, IR_GE, low, ir_imm32(PRIVATE_WINDOW));
    struct ir_operand window_space = ir_select(b, is_private, ir_imm32(SPACE_PRIVATE), ir_imm32(SPACE_LOCAL));
    struct ir_operand row[] = {number, ir_binary_imm(b, IR_AND, low, ~PRIVATE_WINDOW), {0}};
    row[2] = ir_select(b, is_windowed, window_space, ir_imm32(SPACE_GLOBAL));
    return pointer_at(SPACE_GENERIC, row);
}

struct ir_operand pointer_compare(struct importer *im, LLVMIntPredicate predicate, struct pointer x, struct pointer y)
{
    if (x.space == y.space && has_offsets(x.space)) {
        /* An offset may step just below 0, as a loop that counts down does. */
        bool is_unsigned = predicate >= LLVMIntUGT && predicate < LLVMIntSGT;
        return integer_compare(im, is_unsigned ? predicate + (LLVMIntSGT - LLVMIntUGT) : predicate, 32, x.address,
                               y.address);
    }
    struct ir_operand left = pointer_to_integer(im, x);
    return integer_compare(im, predicate, im->address_size, left, pointer_to_integer(im, y));
}

static uint64_t align_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) & -alignment;
}

struct pointer new_private_variable(struct importer *im, uint64_t size, unsigned alignment)
{
    uint64_t offset = align_up(im->kernel->frame_size, alignment);
    if (size > MAX_PRIVATE_SIZE || offset + size > MAX_PRIVATE_SIZE)
        ir_fail(im->kernel, "the size of its private variables is past the limit of %d KiB", MAX_PRIVATE_SIZE >> 10);
    struct ir_inst *frame = ir_emit(&im->b, IR_FRAME, IR_32, 1, NULL, 0);
    frame->frame.offset = offset;
    frame->frame.size = align_up(size ? size : 1, 4);
    im->kernel->frame_size = offset + frame->frame.size;
    return (struct pointer){.space = SPACE_PRIVATE, .address = frame->defs[0]};
}

static uint32_t place_local_variable(struct importer *im, LLVMValueRef variable)
{
    uint32_t *known = map_get(&im->local_offsets, variable);
    if (known)
        return *known;
    uint64_t offset = align_up(im->kernel->record.local_size, LLVMPreferredAlignmentOfGlobal(im->layout, variable));
    uint64_t end = offset + LLVMABISizeOfType(im->layout, LLVMGlobalGetValueType(variable));
    if (end > DEVICE_LOCAL_MEMORY_SIZE)
        ir_fail(im->kernel, "the size of its local variables is past the limit of %d KiB",
                DEVICE_LOCAL_MEMORY_SIZE >> 10);
    im->kernel->record.local_size = align_up(end, 4);
    known = ARENA_NEW(im->arena, uint32_t, 1);
    map_put(im->arena, &im->local_offsets, variable, known);
    return *known = offset;
}

struct pointer variable_pointer(struct importer *im, LLVMValueRef variable)
{
    enum address_space space = space_of(variable);
    if (space == SPACE_LOCAL)
        return (struct pointer){.space = space, .address = ir_imm32(place_local_variable(im, variable))};
    if (space != SPACE_GLOBAL && space != SPACE_CONSTANT)
        unsupported(im, "a program-scope variable in this address space");
    uint32_t offset = place_variable(im->frontend, variable);
    struct pointer start = {.space = space,
                            .address = ir_source(&im->b, IR_BUFFER, im->address_size, buffer_of(variable))};
    return pointer_add(im, start, ir_imm32(offset));
}

/* A scalar operand of a vector of addresses serves every element. */
static const struct ir_operand *element_of(struct importer *im, LLVMValueRef user, unsigned operand, unsigned element)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, operand));
    return operand_of(im, user, operand) +
           (element_count(type) > 1 ? element * shape_of(im, element_type(type))->count : 0);
}

static struct pointer element_address(struct importer *im, LLVMValueRef gep, enum address_space space, unsigned element)
{
    struct pointer pointer = pointer_at(space, element_of(im, gep, 0, element));
    enum ir_size size = pointer.address.size;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t constant = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        struct ir_operand index;
        wide_resize(im, element_of(im, gep, i, element), width_of(LLVMGetOperand(gep, i)), size, true, &index);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            constant += LLVMOffsetOfElement(im->layout, type, index.bits);
            type = LLVMStructGetTypeAtIndex(type, index.bits);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        uint64_t stride = LLVMABISizeOfType(im->layout, type);
        unsigned hints = LLVMIsInBounds(gep) && size == im->address_size ? IR_NO_SIGNED_WRAP : 0;
        if (ir_is_immediate(index))
            constant += index.bits * stride;
        else if (stride == 1)
            pointer = pointer_add(im, pointer, index);
        else if (stride & (stride - 1))
            pointer = pointer_add(im, pointer, hinted(im, IR_IMUL, index, ir_immediate(size, stride), hints));
        else if (stride)
            pointer = pointer_add(im, pointer, hinted(im, IR_SHL, index, ir_imm32(__builtin_ctzll(stride)), hints));
    }
    return pointer_add(im, pointer, ir_immediate(size, constant));
}

struct ir_operand *import_element_address(struct importer *im, LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMTypeOf(gep);
    enum address_space space = LLVMGetPointerAddressSpace(element_type(type));
    unsigned step = shape_of(im, element_type(type))->count;
    struct ir_operand *row = new_row(im, step * element_count(type));
    for (unsigned i = 0; i < element_count(type); i++)
        pointer_to_row(im, element_address(im, gep, space, i), space, row + i * step);
    return row;
}

/* The one space that a loop's generic pointer can have come from, or SPACE_GENERIC. */
enum address_space traced_space(struct importer *im, LLVMValueRef generic)
{
    LLVMValueRef seen[MAX_TRACED_VALUES] = {generic};
    enum address_space found = SPACE_GENERIC;
    for (unsigned next = 0, count = 1; next < count; next++) {
        LLVMValueRef value = seen[next];
        const struct ir_operand *row = map_get(&im->instance->values, value);
        LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
        if (row || opcode == LLVMAddrSpaceCast) {
            enum address_space space = row ? pointer_at(SPACE_GENERIC, row).space : space_of(LLVMGetOperand(value, 0));
            space = space == SPACE_CONSTANT ? SPACE_GLOBAL : space;
            if (space == SPACE_GENERIC || (found != SPACE_GENERIC && found != space))
                return SPACE_GENERIC;
            found = space;
            continue;
        }
        if (opcode != LLVMPHI && opcode != LLVMGetElementPtr && opcode != LLVMSelect && !LLVMIsUndef(value))
            return SPACE_GENERIC;
        int end = opcode == LLVMGetElementPtr ? 1 : LLVMGetNumOperands(value);
        for (int i = opcode == LLVMSelect; i < end; i++) {
            unsigned at = 0;
            while (at < count && seen[at] != LLVMGetOperand(value, i))
                at++;
            if (at == MAX_TRACED_VALUES)
                return SPACE_GENERIC;
            seen[at] = LLVMGetOperand(value, i);
            count += at == count;
        }
    }
    return found;
}

/* to_global, to_local and to_private. */
struct ir_operand *import_space_query(struct importer *im, LLVMValueRef call, unsigned space)
{
    struct pointer pointer = pointer_of(im, LLVMGetOperand(call, 0));
    if (pointer.space != SPACE_GENERIC && pointer.space != space)
        pointer = integer_to_pointer(im, ir_immediate(im->address_size, 0), space);
    struct ir_operand *row = new_row(im, 1);
    pointer_to_row(im, pointer, space, row);
    return row;
}
