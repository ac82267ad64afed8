/* From an instruction to its native 128 bits. Unused fields are filled as Intel's assembler fills them. No value is
 * cut to fit its field: the first that does not is reported. */
#include "isa/fields.h"

#include <string.h>

enum {
    ALIGN16_CHANNELS = 4,
    ALL_CHANNELS = 0xf,
    BOTH_SOURCES = 3,
    A1_ROW_OF_EIGHT = 3,
    QUARTER_LANES = 8,
    NIBBLE_LANES = 4
};

/* What no field can hold, for a value that has no code. */
#define NO_CODE UINT64_MAX

static const char *const field_names[FIELD_COUNT] = {
#define X(id, ...) #id,
    FIELDS(X)
#undef X
};

struct encoder {
    const struct layout *layout;
    isa_bits bits;
    const char *overflow;
};

static void put(struct encoder *e, unsigned field, uint64_t value)
{
    struct bit_range range = e->layout->fields[field];
    uint64_t most = range.high ? range_mask(range) : 0;
    if (value > most && !e->overflow)
        e->overflow = field_names[field];
    e->bits |= range_place(range, value & most);
}

static void put_signed(struct encoder *e, unsigned field, int64_t value)
{
    int64_t most = (int64_t)(range_mask(e->layout->fields[field]) / 2);
    bool fits = value >= -most - 1 && value <= most;
    put(e, field, fits ? (uint64_t)value & range_mask(e->layout->fields[field]) : NO_CODE);
}

static uint64_t in_units(unsigned value, unsigned unit)
{
    return value % unit ? NO_CODE : value / unit;
}

static uint64_t log2_of(unsigned power)
{
    return power && !(power & (power - 1)) ? (uint64_t)__builtin_ctz(power) : NO_CODE;
}

static uint64_t stride_code(unsigned stride)
{
    return stride ? log2_of(2 * stride) : 0;
}

/* `first` is the operand's OFFSET field. Those up to its ADDRESS follow in one order for every operand. */
static void put_location(struct encoder *e, unsigned first, struct isa_operand operand)
{
    unsigned shift = first - FIELD_DST_OFFSET;
    if (operand.addressing == ISA_DIRECT) {
        put(e, FIELD_DST_REG + shift, operand.reg);
        put(e, FIELD_DST_OFFSET + shift, operand.offset);
        return;
    }
    bool is_negative = operand.displacement < 0;
    put(e, FIELD_DST_ADDRESS + shift, operand.reg);
    put(e, FIELD_DST_DISPLACEMENT + shift, (unsigned)(operand.displacement + is_negative * DISPLACEMENT_RANGE));
    put(e, FIELD_DST_DISPLACEMENT_SIGN + shift, is_negative);
}

static void put_destination(struct encoder *e, struct isa_operand dst)
{
    put(e, FIELD_DST_FILE, dst.file);
    put(e, FIELD_DST_TYPE, e->layout->register_types[dst.type]);
    put_location(e, FIELD_DST_OFFSET, dst);
    put(e, FIELD_DST_INDIRECT, dst.addressing != ISA_DIRECT);
    put(e, FIELD_DST_STRIDE, stride_code(dst.stride ? dst.stride : 1));
}

static void put_source(struct encoder *e, unsigned index, struct isa_operand src)
{
    unsigned shift = index * SOURCE_FIELDS;
    put(e, FIELD_SRC_FILE + shift, src.file);
    if (src.file == ISA_IMMEDIATE) {
        put(e, FIELD_SRC_TYPE + shift, e->layout->immediate_types[src.type]);
        if (isa_size(src) == 2 && src.type != ISA_UV)
            src.bits = src.bits <= UINT16_MAX ? src.bits << 16 | src.bits : NO_CODE; /* a word stands in both halves */
        put(e, isa_size(src) == 8 ? FIELD_IMMEDIATE64 : FIELD_IMMEDIATE, src.bits);
        return;
    }
    put(e, FIELD_SRC_TYPE + shift, e->layout->register_types[src.type]);
    put_location(e, FIELD_SRC_OFFSET + shift, src);
    put(e, FIELD_SRC_ABSOLUTE + shift, src.absolute);
    put(e, FIELD_SRC_NEGATE + shift, src.negate);
    put(e, FIELD_SRC_INDIRECT + shift, src.addressing != ISA_DIRECT);
    put(e, FIELD_SRC_STRIDE + shift, stride_code(src.stride));
    put(e, FIELD_SRC_WIDTH + shift, src.width ? log2_of(src.width) : 0);
    put(e, FIELD_SRC_ROW_STRIDE + shift,
        src.addressing == ISA_INDIRECT_PER_LANE ? PER_LANE_ROWS : stride_code(src.row_stride));
}

/* Align16 works on groups of four channels, so one lane is four with a write mask. */
static void put_align16(struct encoder *e, struct isa_inst *inst)
{
    uint64_t dword = in_units(inst->dst.offset, 4), mask = ALL_CHANNELS;
    if (inst->lanes == 1) {
        inst->lanes = ALIGN16_CHANNELS;
        mask = 1 << dword % ALIGN16_CHANNELS;
        dword -= dword % ALIGN16_CHANNELS;
    }
    put(e, FIELD_ALIGN16, 1);
    put(e, FIELD_A16_DST_DWORD, dword);
    put(e, FIELD_A16_DST_MASK, mask);
    put(e, FIELD_A16_DST_TYPE, e->layout->ternary_types[inst->dst.type]);
    put(e, FIELD_A16_SRC_TYPE, e->layout->ternary_types[inst->src[0].type]);
    if (inst->src[0].type == ISA_HF)
        put(e, FIELD_A16_LATER_HALF, BOTH_SOURCES);
    for (unsigned i = 0; i < 3; i++) {
        unsigned shift = i * TERNARY_FIELDS;
        put(e, FIELD_A16_DWORD + shift, in_units(inst->src[i].offset, 4));
        put(e, FIELD_A16_SWIZZLE + shift, SWIZZLE_XYZW);
        put(e, FIELD_A16_REPLICATE + shift, !inst->src[i].stride);
    }
}

static void put_align1(struct encoder *e, const struct isa_inst *inst)
{
    put(e, FIELD_A1_IS_FLOAT, isa_types[inst->dst.type].is_float);
    put(e, FIELD_A1_DST_QWORD, in_units(inst->dst.offset, 8));
    put(e, FIELD_A1_DST_STRIDED, log2_of(inst->dst.stride));
    put(e, FIELD_A1_DST_TYPE, e->layout->ternary_types[inst->dst.type] & ~A1_FLOAT_TYPES);
    for (unsigned i = 0; i < 3; i++) {
        unsigned shift = i * TERNARY_FIELDS;
        put(e, FIELD_A1_OFFSET + shift, inst->src[i].offset);
        put(e, FIELD_A1_STRIDE + shift, stride_code(inst->src[i].stride));
        put(e, FIELD_A1_TYPE + shift, e->layout->ternary_types[inst->src[i].type] & ~A1_FLOAT_TYPES);
        if (i < 2 && inst->src[i].stride)
            put(e, FIELD_A1_ROW_STRIDE + shift, A1_ROW_OF_EIGHT);
    }
}

static void put_ternary(struct encoder *e, struct isa_inst *inst)
{
    put(e, FIELD_T_DST_REG, inst->dst.reg);
    for (unsigned i = 0; i < 3; i++) {
        unsigned shift = i * TERNARY_FIELDS;
        put(e, FIELD_T_REG + shift, inst->src[i].reg);
        put(e, FIELD_T_ABSOLUTE + shift, inst->src[i].absolute);
        put(e, FIELD_T_NEGATE + shift, inst->src[i].negate);
    }
    if (e->layout->has_align16)
        put_align16(e, inst);
    else
        put_align1(e, inst);
}

static void put_send(struct encoder *e, const struct isa_inst *inst)
{
    put(e, FIELD_DESCRIPTOR, inst->descriptor);
    put(e, FIELD_END_THREAD, inst->ends_thread);
    put(e, FIELD_SRC_REG, inst->src[0].reg);
    if (inst->opcode == ISA_SEND) {
        put_destination(e, inst->dst);
        put(e, FIELD_SRC_FILE, ISA_GRF);
        put(e, FIELD_SRC1_FILE, ISA_IMMEDIATE);
        return;
    }
    put(e, FIELD_SPLIT_DST_FILE, inst->dst.file);
    put(e, FIELD_DST_TYPE, e->layout->register_types[inst->dst.type]);
    put(e, FIELD_DST_REG, inst->dst.reg);
    put(e, FIELD_SPLIT_SRC1_FILE, inst->src[1].file);
    put(e, FIELD_SPLIT_SRC1_REG, inst->src[1].reg);
    put(e, FIELD_SPLIT_LENGTH, inst->second_length);
}

static bool fits_16_bits(int32_t offset)
{
    return offset >= INT16_MIN && offset <= INT16_MAX;
}

/* Alone among the branches, jmpi counts from the next instruction. */
static int32_t jump_offset(const struct layout *layout, const struct isa_inst *inst)
{
    return (inst->jip - ISA_NATIVE_SIZE) / layout->jump_unit;
}

static void put_jump(struct encoder *e, const struct isa_inst *inst)
{
    put_destination(e, isa_arf(ISA_IP, ISA_UD));
    put_source(e, 0, isa_arf(ISA_IP, ISA_UD));
    put_source(e, 1,
               inst->src[0].file == ISA_GRF ? inst->src[0]
                                            : isa_immediate(ISA_D, (uint32_t)jump_offset(e->layout, inst)));
    if (e->layout->jump_unit > 1 && !fits_16_bits(jump_offset(e->layout, inst)))
        put(e, FIELD_JIP, NO_CODE);
}

static void put_branch(struct encoder *e, const struct isa_inst *inst)
{
    bool has_uip = isa_opcodes[inst->opcode].format == ISA_FORMAT_FORK;
    if (e->layout->branch_unit == 1) {
        put_destination(e, isa_arf(ISA_NULL, ISA_UD));
        put_source(e, !has_uip, isa_immediate(ISA_D, 0));
    } else {
        put_destination(e, isa_arf(ISA_NULL, ISA_D));
        put_source(e, 0, isa_arf(ISA_NULL, ISA_D));
        put_source(e, 1, isa_immediate(ISA_W, 0));
        has_uip = inst->opcode == ISA_IF;
    }
    put_signed(e, FIELD_JIP, inst->jip / e->layout->branch_unit);
    if (has_uip)
        put_signed(e, FIELD_UIP, inst->uip / e->layout->branch_unit);
}

/* Gen7 gives a double two channels. A conversion reads only the even ones, and writes both (Ivy Bridge manual, volume
 * 4 part 3, section 3.3.9; Mesa's brw_reg_from_fs_reg and brw_MOV). */
static void count_in_dwords(struct isa_inst *inst)
{
    if (isa_opcodes[inst->opcode].format != ISA_FORMAT_TERNARY) {
        for (unsigned i = isa_source_count(inst); i--;) {
            struct isa_operand *src = &inst->src[i];
            if (src->type == ISA_DF) {
                src->row_stride = inst->lanes == 1 ? 2 : 2 * src->row_stride;
                src->width *= 2;
                src->stride = 1;
            } else if (src->stride) {
                src->row_stride = src->stride;
                src->width = 2;
                src->stride = 0;
            }
        }
        inst->dst.stride = 1;
    }
    inst->lanes *= 2;
}

const char *isa_encode(const struct device_part *part, const struct isa_inst *inst, uint8_t *bytes)
{
    struct encoder e = {.layout = isa_layout(part)};
    struct isa_inst encoded = *inst;
    enum isa_format format = isa_opcodes[encoded.opcode].format;
    if (e.layout->counts_doubles_in_dwords && isa_has_type(&encoded, ISA_DF))
        count_in_dwords(&encoded);

    switch (format) {
    case ISA_FORMAT_BARE: break;
    case ISA_FORMAT_UNARY:
    case ISA_FORMAT_BINARY:
        put_destination(&e, encoded.dst);
        for (unsigned i = isa_source_count(&encoded); i--;)
            put_source(&e, i, encoded.src[i]);
        break;
    case ISA_FORMAT_TERNARY: put_ternary(&e, &encoded); break;
    case ISA_FORMAT_SEND:
    case ISA_FORMAT_SPLIT_SEND: put_send(&e, &encoded); break;
    case ISA_FORMAT_JUMP: put_jump(&e, &encoded); break;
    case ISA_FORMAT_BRANCH:
    case ISA_FORMAT_FORK: put_branch(&e, &encoded); break;
    }

    put(&e, FIELD_OPCODE, encoded.opcode);
    put(&e, FIELD_LANES, log2_of(encoded.lanes));
    put(&e, FIELD_QUARTER, encoded.first_lane / QUARTER_LANES);
    put(&e, FIELD_NIBBLE, in_units(encoded.first_lane % QUARTER_LANES, NIBBLE_LANES));
    put(&e, FIELD_NO_MASK, encoded.no_mask);
    put(&e, FIELD_SWITCH, encoded.switches_thread);
    put(&e, FIELD_PREDICATE, encoded.predicate);
    put(&e, FIELD_INVERT, encoded.inverts_predicate);
    put(&e, FIELD_CONDITION, encoded.condition | encoded.function);
    put(&e, FIELD_ACCUMULATE, encoded.writes_accumulator || encoded.is_backward);
    put(&e, FIELD_SATURATE, encoded.saturate);
    put(&e, format == ISA_FORMAT_TERNARY ? FIELD_T_FLAG : FIELD_FLAG, encoded.flag);
    memcpy(bytes, &e.bits, ISA_NATIVE_SIZE);
    return e.overflow;
}

bool isa_reaches(const struct device_part *part, const struct isa_inst *inst)
{
    const struct layout *layout = isa_layout(part);
    if (inst->opcode == ISA_JMPI)
        return layout->jump_unit == 1 || fits_16_bits(jump_offset(layout, inst));
    return layout->branch_unit == 1 ||
           (fits_16_bits(inst->jip / layout->branch_unit) && fits_16_bits(inst->uip / layout->branch_unit));
}
