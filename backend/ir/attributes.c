#include "ir/attributes.h"

enum group { COMMON, SEND, INDEX, REDUCTION, PARAM, FRAME, ELEMENT, MEMORY, IMAGE };

#define WORDS(...) (const char *const[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *)
#define FIELD(group, type, field, form, ...)                                                                          \
    {                                                                                                                 \
        group, IR_ATTRIBUTE_##form, offsetof(struct type, field), sizeof((struct type *)0)->field, WORDS(__VA_ARGS__) \
    }

/* clang-format off */
const struct ir_attribute ir_attributes[] = {
    FIELD(COMMON, ir_inst, condition, CHOICE, NULL, "eq", "ne", "lt", "ge", "gt", "le"),
    FIELD(COMMON, ir_inst, hints, SET, "nsw", "nuw", "contract", "approximate", "finite", "small", "updates"),
    FIELD(COMMON, ir_inst, saturate, SET, "saturate"),
    FIELD(COMMON, ir_inst, early_clobber, SET, "early_clobber"),
    FIELD(COMMON, ir_inst, predicate, CHOICE, NULL, "if_flag", "unless_flag"),
    FIELD(COMMON, ir_inst, writes_flag, SET, "writes_flag"),
    FIELD(COMMON, ir_inst, flag, NUMBER, "flag"),

    FIELD(SEND, ir_inst, send.origin, CHOICE, [IR_LOAD] = "load", [IR_STORE] = "store", [IR_ATOMIC] = "atomic",
          [IR_FENCE] = "fence", [IR_BARRIER] = "barrier", [IR_IMAGE_SAMPLE] = "image_sample",
          [IR_IMAGE_FETCH] = "image_fetch", [IR_IMAGE_LOAD] = "image_load", [IR_IMAGE_STORE] = "image_store",
          [IR_IMAGE_BLOCK_LOAD] = "image_block_load", [IR_IMAGE_BLOCK_STORE] = "image_block_store"),
    FIELD(SEND, ir_inst, send.payload_sizes[0], NUMBER, "first"),
    FIELD(SEND, ir_inst, send.payload_sizes[1], NUMBER, "second"),
    FIELD(SEND, ir_inst, send.form, NUMBER, "form"),

    {INDEX, IR_ATTRIBUTE_NUMBER, 0, sizeof(uint32_t), WORDS("index")},

    FIELD(REDUCTION, ir_inst, reduction, CHOICE, [IR_IADD] = "iadd", [IR_SMIN] = "smin", [IR_SMAX] = "smax",
          [IR_UMIN] = "umin", [IR_UMAX] = "umax", [IR_FADD] = "fadd", [IR_FMIN] = "fmin", [IR_FMAX] = "fmax",
          [IR_FMUL] = "fmul", [IR_AND] = "and", [IR_OR] = "or", [IR_XOR] = "xor"),
    FIELD(REDUCTION, ir_inst, cluster_size, NUMBER, "cluster"),

    FIELD(PARAM, ir_inst, param.kind, CHOICE, NULL, "buffer_address", "buffer_offset", "local_address", "image_info",
          "sampler", "small_values", [BINARY_PARAM_GLOBAL_BASE] = "global_base", "group_base", "local_size", "enqueued_local_size",
          "global_size", "global_offset", "group_count", [BINARY_PARAM_WORK_DIMENSIONS] = "work_dimensions",
          "private_scale", "printf_size", [BINARY_PARAM_CONSTANT] = "constant", [BINARY_PARAM_ADD] = "add",
          "subtract", "multiply", "shift_left", "reciprocal", "reciprocal_shift", "magnitude", "logarithm",
          "low_reciprocal", "saturating_add", "saturating_multiply", "work"),
    FIELD(PARAM, ir_inst, param.a, NUMBER, "a"),
    FIELD(PARAM, ir_inst, param.b, NUMBER, "b"),

    FIELD(FRAME, ir_inst, frame.offset, NUMBER, "offset"),
    FIELD(FRAME, ir_inst, frame.size, NUMBER, "size"),

    FIELD(ELEMENT, ir_inst, element.offset, NUMBER, "offset"),
    FIELD(ELEMENT, ir_inst, element.scale, NUMBER, "scale"),

    FIELD(MEMORY, ir_memory, space, CHOICE, NULL, "local", "private", "surface"),
    FIELD(MEMORY, ir_memory, atomic, CHOICE, NULL, "sub", "and", "or", "xor", "smin", "smax", "umin", "umax",
          "exchange", "compare_exchange", "fmin", "fmax"),
    FIELD(MEMORY, ir_memory, surface, NUMBER, "index"),
    FIELD(MEMORY, ir_memory, bytes, NUMBER, "bytes"),
    FIELD(MEMORY, ir_memory, alignment, NUMBER, "align"),
    FIELD(MEMORY, ir_memory, is_volatile, SET, "volatile"),
    FIELD(MEMORY, ir_memory, is_invariant, SET, "invariant"),
    FIELD(MEMORY, ir_memory, is_low_only, SET, "low_only"),
    FIELD(MEMORY, ir_memory, is_once, SET, "once"),
    FIELD(MEMORY, ir_memory, is_speculative, SET, "speculative"),

    FIELD(IMAGE, ir_image, surface, NUMBER, "index"),
    FIELD(IMAGE, ir_image, sampler, NUMBER, "sampler"),
    FIELD(IMAGE, ir_image, channels, NUMBER, "channels"),
    FIELD(IMAGE, ir_image, has_level, NUMBER, "level"),
    FIELD(IMAGE, ir_image, element_bytes, NUMBER, "bytes"),
    FIELD(IMAGE, ir_image, block_width, NUMBER, "width"),
    FIELD(IMAGE, ir_image, block_height, NUMBER, "height"),
};
/* clang-format on */

const unsigned ir_attribute_count = sizeof ir_attributes / sizeof *ir_attributes;

const char *const ir_subword_names[IR_SUBWORD_COUNT] = {
    "",    "ub0", "ub1", "ub2", "ub3", "b0",  "b1",  "b2",  "b3",  "uw0", "uw1", "w0",  "w1",  "d0",  "d1",  "l0",
    "l1",  "l2",  "l3",  "l4",  "l5",  "l6",  "l7",  "l8",  "l9",  "l10", "l11", "l12", "l13", "l14", "l15", "l16",
    "l17", "l18", "l19", "l20", "l21", "l22", "l23", "l24", "l25", "l26", "l27", "l28", "l29", "l30", "l31"};

static enum group group_of(enum ir_op op)
{
    if (ir_op_has(op, IR_ACCESSES))
        return MEMORY;
    if (ir_op_has(op, IR_HAS_IMAGE))
        return IMAGE;
    switch (op) {
    case IR_CALL: return COMMON;
    case IR_REDUCE:
    case IR_SCAN: return REDUCTION;
    case IR_PARAM: return PARAM;
    case IR_FRAME: return FRAME;
    case IR_READ_ELEMENT:
    case IR_WRITE_ELEMENT: return ELEMENT;
    default: return INDEX;
    }
}

int ir_attribute_offset(const struct ir_inst *inst, const struct ir_attribute *attribute)
{
    bool is_send = inst->op == IR_SEND;
    if (attribute->group == COMMON || (attribute->group == SEND && is_send))
        return attribute->offset;
    if (attribute->group != group_of(is_send ? inst->send.origin : inst->op))
        return -1;
    if (attribute->group >= REDUCTION && attribute->group <= ELEMENT)
        return attribute->offset;
    return attribute->offset + (is_send ? offsetof(struct ir_inst, send.index) : offsetof(struct ir_inst, index));
}
