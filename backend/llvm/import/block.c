/* Copies and fills of memory: straight code for short ones, and loops for the rest. */
#include "llvm/import/import.h"

enum { MAX_STRAIGHT_BYTES = 256, CHUNK_BYTES = 16 };

struct transfer {
    struct access to, from;
    struct ir_operand pattern; /* a fill's byte, four times; IR_NONE for a copy */
};

static struct access moved(struct importer *im, struct access access, struct ir_operand offset, unsigned multiple)
{
    access.pointer = pointer_add(im, access.pointer, offset);
    access.alignment = (access.alignment | multiple) & -(access.alignment | multiple);
    return access;
}

/* `offset` is a multiple of `multiple`. All is read before anything is written. */
static void transfer_piece(struct importer *im, const struct transfer *transfer, struct ir_operand offset,
                           unsigned multiple, uint32_t bytes)
{
    struct ir_operand *dwords;
    if (transfer->pattern.kind == IR_NONE) {
        dwords = load_bytes(im, moved(im, transfer->from, offset, multiple), bytes);
    } else {
        dwords = new_row(im, (bytes + 3) / 4);
        for (uint32_t i = 0; i * 4 < bytes; i++)
            dwords[i] = transfer->pattern;
    }
    store_bytes(im, moved(im, transfer->to, offset, multiple), bytes, dwords);
}

/* Moves the pieces at first, first + step and so on, up to but without `end`. */
static void transfer_loop(struct importer *im, const struct transfer *transfer, struct ir_operand first,
                          struct ir_operand end, int step)
{
    struct ir_builder *b = &im->b;
    struct merge loop = {.count = 1}, exit = {0};
    struct ir_operand has_work = ir_compare(b, IR_SCMP, IR_NE, first, end);
    struct ir_block *skipped = ir_is_immediate(has_work) ? NULL : begin_if(im, has_work);
    if (!skipped && !has_work.bits)
        return;
    merge_arrive(im, &loop, row_of(im, first));
    struct ir_operand offset = *merge_open_loop(im, &loop);
    unsigned bytes = step < 0 ? -step : step;
    transfer_piece(im, transfer, offset, bytes, bytes);
    struct ir_operand next = hinted(im, IR_IADD, offset, ir_imm32(step), IR_NO_SIGNED_WRAP);
    struct ir_block *done = begin_if(im, ir_compare(b, IR_SCMP, IR_NE, next, end));
    merge_arrive(im, &loop, row_of(im, next));
    merge_close_loop(im, &loop);

    b->block = done;
    merge_arrive(im, &exit, NULL);
    if ((b->block = skipped))
        merge_arrive(im, &exit, NULL);
    merge_finish(im, &exit);
}

static void transfer_forward(struct importer *im, const struct transfer *transfer, struct ir_operand size)
{
    if (ir_is_immediate(size) && size.bits <= MAX_STRAIGHT_BYTES) {
        for (uint32_t offset = 0; offset < size.bits; offset += 4 * CHUNK_BYTES)
            transfer_piece(im, transfer, ir_imm32(offset), 4 * CHUNK_BYTES,
                           size.bits - offset < 4 * CHUNK_BYTES ? size.bits - offset : 4 * CHUNK_BYTES);
        return;
    }
    struct ir_operand tail = ir_binary_imm(&im->b, IR_AND, size, -CHUNK_BYTES);
    transfer_loop(im, transfer, ir_imm32(0), tail, CHUNK_BYTES);
    if (ir_is_immediate(size))
        transfer_piece(im, transfer, tail, CHUNK_BYTES, size.bits % CHUNK_BYTES);
    else
        transfer_loop(im, transfer, tail, size, 1);
}

void copy_bytes(struct importer *im, struct access to, struct access from, struct ir_operand size)
{
    transfer_forward(im, &(struct transfer){.to = to, .from = from}, size);
}

static struct access access_of(struct importer *im, LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return (struct access){pointer_of(im, LLVMGetOperand(call, index)),
                           alignment ? LLVMGetEnumAttributeValue(alignment) : 1, operand_of(im, call, 3)->bits};
}

/* No allocation reaches 2 GiB. */
static struct ir_operand size_of(struct importer *im, LLVMValueRef call)
{
    return resize(im, *operand_of(im, call, 2), width_of(LLVMGetOperand(call, 2)), 32, false);
}

static struct ir_operand *import_copy(struct importer *im, LLVMValueRef call, unsigned may_overlap)
{
    struct transfer transfer = {.to = access_of(im, call, 0)};
    transfer.from = access_of(im, call, 1);
    struct ir_operand size = size_of(im, call);
    if (may_overlap && ir_is_immediate(size) && size.bits <= MAX_STRAIGHT_BYTES) {
        transfer_piece(im, &transfer, ir_imm32(0), 0, size.bits);
        return NULL;
    }
    struct ir_operand is_backward = ir_immediate(IR_BOOL, false);
    if (may_overlap)
        is_backward = pointer_compare(im, LLVMIntUGT, transfer.to.pointer, transfer.from.pointer);
    struct merge exit = {0};
    if (ir_is_value(is_backward) || is_backward.bits) {
        struct ir_block *forward = begin_if(im, ir_copy(&im->b, IR_FILE_LANE, is_backward));
        transfer_loop(im, &transfer, ir_binary_imm(&im->b, IR_IADD, size, -1), ir_imm32(-1), -1);
        merge_arrive(im, &exit, NULL);
        im->b.block = forward;
    }
    transfer_forward(im, &transfer, size);
    if (exit.block) {
        merge_arrive(im, &exit, NULL);
        merge_finish(im, &exit);
    }
    return NULL;
}

static struct ir_operand *import_fill(struct importer *im, LLVMValueRef call, unsigned detail)
{
    (void)detail;
    struct transfer transfer = {.to = access_of(im, call, 0)};
    transfer.pattern = ir_binary_imm(&im->b, IR_IMUL, extend(im, *operand_of(im, call, 1), 8, false), 0x01010101);
    transfer_forward(im, &transfer, size_of(im, call));
    return NULL;
}

const struct intrinsic block_intrinsics[] = {
    {"llvm.memcpy", import_copy, false},
    {"llvm.memmove", import_copy, true},
    {"llvm.memset", import_fill, 0},
    {0},
};
