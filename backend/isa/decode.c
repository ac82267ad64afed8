/* From bytes back to an instruction, for the forms that encode.c writes. */
#include "isa/fields.h"

#include <string.h>

struct decoder {
    const struct layout *layout;
    isa_bits bits;
    bool has_failed;
};

static uint64_t get(const struct decoder *d, unsigned field)
{
    return range_get(d->bits, d->layout->fields[field]);
}

static unsigned get_stride(const struct decoder *d, unsigned field)
{
    return 1u << get(d, field) >> 1;
}

static enum isa_type find_type(struct decoder *d, const uint8_t *numbers, unsigned number)
{
    const uint8_t *found = memchr(numbers, number, ISA_TYPE_COUNT);
    d->has_failed |= !found;
    return found ? found - numbers : ISA_UD;
}

/* As put_location in encode.c. The operand has its addressing. */
static void get_location(struct decoder *d, unsigned first, struct isa_operand *operand)
{
    unsigned shift = first - FIELD_DST_OFFSET;
    if (operand->addressing == ISA_DIRECT) {
        operand->reg = get(d, FIELD_DST_REG + shift);
        operand->offset = get(d, FIELD_DST_OFFSET + shift);
        return;
    }
    operand->reg = get(d, FIELD_DST_ADDRESS + shift);
    operand->displacement = (int16_t)(get(d, FIELD_DST_DISPLACEMENT + shift) -
                                      get(d, FIELD_DST_DISPLACEMENT_SIGN + shift) * DISPLACEMENT_RANGE);
}

static struct isa_operand get_destination(struct decoder *d)
{
    struct isa_operand dst = {.file = get(d, FIELD_DST_FILE),
                              .type = find_type(d, d->layout->register_types, get(d, FIELD_DST_TYPE)),
                              .addressing = get(d, FIELD_DST_INDIRECT) ? ISA_INDIRECT : ISA_DIRECT,
                              .stride = get_stride(d, FIELD_DST_STRIDE)};
    get_location(d, FIELD_DST_OFFSET, &dst);
    return dst;
}

static struct isa_operand get_source(struct decoder *d, unsigned index)
{
    unsigned shift = index * SOURCE_FIELDS, type = get(d, FIELD_SRC_TYPE + shift);
    struct isa_operand src = {.file = get(d, FIELD_SRC_FILE + shift)};
    if (src.file == ISA_IMMEDIATE) {
        src.type = find_type(d, d->layout->immediate_types, type);
        src.bits = get(d, isa_size(src) == 8 ? FIELD_IMMEDIATE64 : FIELD_IMMEDIATE);
        if (isa_size(src) == 2 && src.type != ISA_UV)
            src.bits &= 0xffff;
        return src;
    }
    src.type = find_type(d, d->layout->register_types, type);
    src.absolute = get(d, FIELD_SRC_ABSOLUTE + shift);
    src.negate = get(d, FIELD_SRC_NEGATE + shift);
    src.stride = get_stride(d, FIELD_SRC_STRIDE + shift);
    src.width = 1 << get(d, FIELD_SRC_WIDTH + shift);
    src.addressing = get(d, FIELD_SRC_INDIRECT + shift) ? ISA_INDIRECT : ISA_DIRECT;
    if (get(d, FIELD_SRC_ROW_STRIDE + shift) == PER_LANE_ROWS)
        src.addressing = ISA_INDIRECT_PER_LANE;
    else
        src.row_stride = get_stride(d, FIELD_SRC_ROW_STRIDE + shift);
    get_location(d, FIELD_SRC_OFFSET + shift, &src);
    return src;
}

static void get_align16(struct decoder *d, struct isa_inst *inst)
{
    unsigned mask = get(d, FIELD_A16_DST_MASK);
    inst->dst.type = find_type(d, d->layout->ternary_types, get(d, FIELD_A16_DST_TYPE));
    inst->dst.offset = get(d, FIELD_A16_DST_DWORD) * 4;
    if (mask && mask != 0xf) {
        inst->lanes = 1;
        inst->dst.offset += __builtin_ctz(mask) * 4;
    }
    for (unsigned i = 0; i < 3; i++) {
        unsigned shift = i * TERNARY_FIELDS;
        inst->src[i].type = find_type(d, d->layout->ternary_types, get(d, FIELD_A16_SRC_TYPE));
        inst->src[i].offset = get(d, FIELD_A16_DWORD + shift) * 4;
        inst->src[i].stride = !get(d, FIELD_A16_REPLICATE + shift);
        inst->src[i].row_stride = 2 * inst->src[i].stride;
    }
}

static void get_align1(struct decoder *d, struct isa_inst *inst)
{
    unsigned family = get(d, FIELD_A1_IS_FLOAT) ? A1_FLOAT_TYPES : 0;
    inst->dst.type = find_type(d, d->layout->ternary_types, family | get(d, FIELD_A1_DST_TYPE));
    inst->dst.offset = get(d, FIELD_A1_DST_QWORD) * 8;
    inst->dst.stride += get(d, FIELD_A1_DST_STRIDED);
    for (unsigned i = 0; i < 3; i++) {
        unsigned shift = i * TERNARY_FIELDS;
        inst->src[i].type = find_type(d, d->layout->ternary_types, family | get(d, FIELD_A1_TYPE + shift));
        inst->src[i].offset = get(d, FIELD_A1_OFFSET + shift);
        inst->src[i].stride = get_stride(d, FIELD_A1_STRIDE + shift);
        if (i < 2)
            inst->src[i].row_stride = 2 * get_stride(d, FIELD_A1_ROW_STRIDE + shift);
    }
}

static void get_ternary(struct decoder *d, struct isa_inst *inst)
{
    inst->flag = get(d, FIELD_T_FLAG);
    inst->dst = (struct isa_operand){.file = ISA_GRF, .reg = get(d, FIELD_T_DST_REG), .stride = 1};
    for (unsigned i = 0; i < 3; i++) {
        unsigned shift = i * TERNARY_FIELDS;
        inst->src[i] = (struct isa_operand){.file = ISA_GRF,
                                            .reg = get(d, FIELD_T_REG + shift),
                                            .absolute = get(d, FIELD_T_ABSOLUTE + shift),
                                            .negate = get(d, FIELD_T_NEGATE + shift)};
    }
    if (d->layout->has_align16)
        get_align16(d, inst);
    else
        get_align1(d, inst);
}

static void get_send(struct decoder *d, struct isa_inst *inst)
{
    inst->descriptor = get(d, FIELD_DESCRIPTOR);
    inst->ends_thread = get(d, FIELD_END_THREAD);
    inst->dst = get_destination(d);
    inst->src[0] = (struct isa_operand){.file = ISA_GRF, .reg = get(d, FIELD_SRC_REG)};
    if (inst->opcode == ISA_SENDS) {
        inst->dst.file = get(d, FIELD_SPLIT_DST_FILE);
        inst->dst.offset = 0;
        inst->src[1] = (struct isa_operand){.file = get(d, FIELD_SPLIT_SRC1_FILE), .reg = get(d, FIELD_SPLIT_SRC1_REG)};
        inst->second_length = get(d, FIELD_SPLIT_LENGTH);
    }
}

static int32_t get_branch_offset(const struct decoder *d, unsigned field)
{
    return d->layout->branch_unit == 1 ? (int32_t)get(d, field) : (int16_t)get(d, field) * d->layout->branch_unit;
}

static void get_operands(struct decoder *d, struct isa_inst *inst)
{
    switch ((enum isa_format)isa_opcodes[inst->opcode].format) {
    case ISA_FORMAT_BARE: break;
    case ISA_FORMAT_UNARY:
    case ISA_FORMAT_BINARY:
        inst->dst = get_destination(d);
        for (unsigned i = isa_source_count(inst); i--;)
            inst->src[i] = get_source(d, i);
        break;
    case ISA_FORMAT_TERNARY: get_ternary(d, inst); break;
    case ISA_FORMAT_SEND:
    case ISA_FORMAT_SPLIT_SEND: get_send(d, inst); break;
    case ISA_FORMAT_JUMP:
        inst->src[0] = get_source(d, 1);
        inst->jip = (int32_t)(inst->src[0].bits * d->layout->jump_unit + ISA_NATIVE_SIZE);
        break;
    case ISA_FORMAT_FORK: inst->uip = get_branch_offset(d, FIELD_UIP); /* fallthrough */
    case ISA_FORMAT_BRANCH: inst->jip = get_branch_offset(d, FIELD_JIP); break;
    }
}

size_t isa_decode(const struct device_part *part, const uint8_t *bytes, size_t size, struct isa_inst *inst)
{
    struct decoder d = {.layout = isa_layout(part)};
    memcpy(&d.bits, bytes, size < ISA_NATIVE_SIZE ? size : ISA_NATIVE_SIZE);
    size_t length = get(&d, FIELD_COMPACT) ? ISA_COMPACT_SIZE : ISA_NATIVE_SIZE;
    if (length == ISA_COMPACT_SIZE)
        d.bits = isa_expand(part, (uint64_t)d.bits);

    unsigned opcode = get(&d, FIELD_OPCODE);
    bool has_function = opcode == ISA_MATH || isa_opcode_has(opcode, ISA_MESSAGES);
    *inst = (struct isa_inst){
        .opcode = opcode,
        .lanes = 1 << get(&d, FIELD_LANES),
        .first_lane = get(&d, FIELD_QUARTER) * 8 + get(&d, FIELD_NIBBLE) * 4,
        .predicate = get(&d, FIELD_PREDICATE),
        .condition = has_function ? 0 : get(&d, FIELD_CONDITION),
        .function = has_function ? get(&d, FIELD_CONDITION) : 0,
        .flag = get(&d, FIELD_FLAG),
        .inverts_predicate = get(&d, FIELD_INVERT),
        .no_mask = get(&d, FIELD_NO_MASK),
        .saturate = get(&d, FIELD_SATURATE),
        .writes_accumulator = opcode != ISA_GOTO && get(&d, FIELD_ACCUMULATE),
        .is_backward = opcode == ISA_GOTO && get(&d, FIELD_ACCUMULATE),
        .switches_thread = get(&d, FIELD_SWITCH),
    };
    get_operands(&d, inst);
    if (d.has_failed || !isa_opcodes[opcode].name || length > size)
        *inst = (struct isa_inst){0};
    return length;
}
