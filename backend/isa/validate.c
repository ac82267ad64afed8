/* The rules that one instruction must keep, checked by walking its regions element by element. It shares no logic with
 * split.c, which it checks. Sources: "Register Region Restrictions" and each opcode's page in the Ivy Bridge manual
 * (volume 4 part 3), the same section of the Broxton manual (volume 6), and Mesa's brw_eu_validate.c. */
#include "isa/descriptor.h"
#include "isa/fields.h"
#include "isa/rules.h"

#define REQUIRE(condition, rule) \
    do {                         \
        if (!(condition))        \
            return rule;         \
    } while (0)

enum { MOST_BYTES = 2 * ISA_REGISTER_SIZE, FIRST_FINAL_PAYLOAD = 112 };

struct subject {
    const struct device_part *part;
    const struct isa_inst *inst;
    unsigned source_count;
    unsigned execution_size; /* bytes of the widest source */
};

static bool is_direct_grf(struct isa_operand operand)
{
    return operand.file == ISA_GRF && operand.addressing == ISA_DIRECT;
}

static bool is_scalar(struct isa_operand src)
{
    return !src.stride && !src.row_stride;
}

static bool is_stepping(struct isa_operand operand)
{
    return operand.addressing == ISA_INDIRECT && !is_scalar(operand);
}

/* Each counts from the operand's first register. */
static unsigned source_byte(struct isa_operand src, unsigned lane)
{
    return src.offset + (lane / src.width * src.row_stride + lane % src.width * src.stride) * isa_size(src);
}

static unsigned destination_byte(struct isa_operand dst, unsigned lane)
{
    return dst.offset + lane * dst.stride * isa_size(dst);
}

static const char *check_types(const struct subject *s)
{
    const struct isa_inst *inst = s->inst;
    const struct layout *layout = isa_layout(s->part);
    REQUIRE(layout->register_types[inst->dst.type] != NO_TYPE, "the part lacks the destination's type");
    for (unsigned i = 0; i < s->source_count; i++) {
        struct isa_operand src = inst->src[i];
        bool is_immediate = src.file == ISA_IMMEDIATE;
        REQUIRE((is_immediate ? layout->immediate_types : layout->register_types)[src.type] != NO_TYPE,
                "the part lacks a source's type");
        REQUIRE(!is_immediate || i + 1 == s->source_count, "an immediate is not the last source");
        REQUIRE(!is_immediate || isa_size(src) < 8 || !i, "a 64-bit immediate is not the only source");
        REQUIRE(!i || isa_size(src) > 1 || s->part->has_later_byte_sources, "a byte is not the first source");
        REQUIRE(isa_types[src.type].is_float == isa_types[inst->src[0].type].is_float, "floats mix with integers");
        REQUIRE(src.type != ISA_UV || (inst->dst.offset % 16 == 0 && inst->dst.stride * isa_size(inst->dst) == 2),
                "a vector immediate needs an aligned destination of words");
        REQUIRE(s->source_count < 3 || layout->ternary_types[src.type] != NO_TYPE, "three sources lack this type");
        REQUIRE(isa_size(inst->dst) < 8 || (isa_size(src) > 1 && src.type != ISA_HF),
                "a byte or a half converts directly to 64 bits");
    }
    REQUIRE(s->execution_size < 8 || (isa_size(inst->dst) > 1 && inst->dst.type != ISA_HF),
            "64 bits convert directly to a byte or a half");
    REQUIRE(inst->lanes * s->execution_size <= MOST_BYTES && inst->lanes * isa_size(inst->dst) <= MOST_BYTES,
            "the lanes hold more than 64 bytes");
    REQUIRE(inst->lanes <= 8 || inst->dst.type != ISA_F || !isa_has_type(inst, ISA_HF),
            "halves become floats in more than 8 lanes");
    REQUIRE(inst->lanes <= 4 || !isa_has_type(inst, ISA_DF) || !device_needs(s->part, WA_SIMD4_DOUBLES),
            "doubles in more than 4 lanes");
    return NULL;
}

static const char *check_source_region(const struct isa_inst *inst, struct isa_operand src)
{
    REQUIRE(src.width && src.width <= inst->lanes, "a row is wider than the instruction");
    REQUIRE(src.width > 1 || !src.stride, "a row of one element has a stride");
    REQUIRE(!is_scalar(src) || src.width == 1, "a scalar has a width");
    REQUIRE(src.width < inst->lanes || src.row_stride == src.width * src.stride, "a single row has an odd row stride");
    REQUIRE(src.offset % isa_size(src) == 0, "a source is not aligned to its type");
    unsigned last = source_byte(src, inst->lanes - 1) / ISA_REGISTER_SIZE;
    REQUIRE(last < 2 && src.reg + last < ISA_REGISTER_COUNT, "a source spans too many registers");
    for (unsigned lane = 0; lane < inst->lanes; lane += src.width)
        REQUIRE(source_byte(src, lane) / ISA_REGISTER_SIZE ==
                    source_byte(src, lane + src.width - 1) / ISA_REGISTER_SIZE,
                "a row crosses into the next register");
    return NULL;
}

static const char *check_two_register_write(const struct subject *s)
{
    const struct isa_inst *inst = s->inst;
    unsigned half = inst->lanes / 2;
    REQUIRE(destination_byte(inst->dst, half) / ISA_REGISTER_SIZE == 1 &&
                destination_byte(inst->dst, half - 1) / ISA_REGISTER_SIZE == 0,
            "the destination is not split evenly between its registers");
    bool is_free = s->part->has_free_regions, is_wide = s->execution_size == 8 || isa_size(inst->dst) == 8;
    REQUIRE(is_free || inst->no_mask || half == (is_wide ? 4 : 8), "the second register would get the wrong mask");
    for (unsigned i = 0; i < s->source_count; i++) {
        struct isa_operand src = inst->src[i];
        if (!is_direct_grf(src))
            continue;
        unsigned second = source_byte(src, half) / ISA_REGISTER_SIZE;
        REQUIRE(src.reg + second != inst->dst.reg, "the first half overwrites a source of the second");
        bool widens_words = isa_size(src) == 2 && src.stride == 1 && isa_size(inst->dst) == 4 && inst->dst.stride == 1;
        REQUIRE(is_free || second || is_scalar(src) || widens_words, "two registers are written from one");
    }
    return NULL;
}

static const char *check_regions(const struct subject *s)
{
    const struct isa_inst *inst = s->inst;
    struct isa_operand dst = inst->dst;
    for (unsigned i = 0; i < s->source_count; i++) {
        const char *broken = is_direct_grf(inst->src[i]) ? check_source_region(inst, inst->src[i]) : NULL;
        REQUIRE(!broken, broken);
    }
    REQUIRE(s->part->has_16_addresses || inst->lanes <= 8 || (!is_stepping(dst) && !is_stepping(inst->src[0])),
            "an indirect operand would take a second address");
    if (!is_direct_grf(dst))
        return NULL;
    REQUIRE(dst.stride || inst->lanes == 1, "the destination has no stride");
    REQUIRE(dst.offset % isa_size(dst) == 0, "the destination is not aligned to its type");
    if (isa_size(dst) < s->execution_size)
        REQUIRE(dst.offset % s->execution_size == 0 &&
                    (inst->lanes == 1 || dst.stride * isa_size(dst) == s->execution_size),
                "a narrow destination is not spaced like the sources");
    unsigned last = destination_byte(dst, inst->lanes - 1) / ISA_REGISTER_SIZE;
    REQUIRE(last < 2 && dst.reg + last < ISA_REGISTER_COUNT, "the destination spans too many registers");
    return last ? check_two_register_write(s) : NULL;
}

static const char *check_aligned_64bit(const struct subject *s)
{
    const struct isa_inst *inst = s->inst;
    if (!s->part->has_aligned_64bit_regions || (s->execution_size < 8 && isa_size(inst->dst) < 8))
        return NULL;
    unsigned step = (inst->dst.stride ? inst->dst.stride : 1) * isa_size(inst->dst);
    for (unsigned i = 0; i < s->source_count; i++) {
        struct isa_operand src = inst->src[i];
        REQUIRE(src.file != ISA_ARF && src.addressing == ISA_DIRECT, "64 bits with an indirect or special register");
        REQUIRE(is_scalar(src) ||
                    (step % 8 == 0 && src.stride * isa_size(src) == step && src.offset == inst->dst.offset),
                "64-bit operands differ in stride or offset");
    }
    return NULL;
}

static const char *check_ternary(const struct subject *s)
{
    const struct isa_inst *inst = s->inst;
    if (s->source_count != 3)
        return NULL;
    bool is_align16 = !s->part->has_align1_ternary;
    REQUIRE(inst->dst.file == ISA_GRF, "three sources need a general register as destination");
    REQUIRE(inst->lanes <= 8 || !device_needs(s->part, WA_SIMD8_TERNARY), "three sources in more than 8 lanes");
    REQUIRE(is_align16 ? inst->lanes == 1 || (inst->dst.offset % 16 == 0 && inst->dst.stride == 1)
                       : inst->dst.offset % 8 == 0,
            "the destination of three sources is not aligned and packed");
    for (unsigned i = 0; i < 3; i++) {
        struct isa_operand src = inst->src[i];
        REQUIRE(is_direct_grf(src), "one of three sources is not a general register");
        REQUIRE(!is_align16 || (src.stride ? src.stride == 1 && src.offset % 16 == 0 : isa_size(src) < 8),
                "one of three sources is neither packed nor a replicated dword");
        REQUIRE(src.stride || src.type != ISA_HF || !device_needs(s->part, WA_SPREAD_TERNARY_HALVES),
                "one of three sources is a replicated half");
    }
    return NULL;
}

static const char *check_opcode(const struct subject *s)
{
    const struct isa_inst *inst = s->inst;
    const struct isa_operand *src = inst->src;
    bool is_integer = !isa_types[src[0].type].is_float;
    bool has_modifier = src[0].negate || src[0].absolute || src[1].negate || src[1].absolute;
    REQUIRE(inst->switches_thread || inst->dst.file != ISA_ARF || inst->dst.reg != ISA_CONTROL, "cr0 needs Switch");
    REQUIRE(!isa_opcode_has(inst->opcode, ISA_LOGICAL) || !has_modifier || s->part->has_bitwise_modifiers,
            "a modifier here would be numeric");
    switch (inst->opcode) {
    case ISA_MUL:
        REQUIRE(!is_integer || isa_size(src[1]) < 4 || s->part->has_dword_multiply, "the part cannot multiply dwords");
        REQUIRE(!is_integer || isa_size(src[1]) < 4 || isa_size(src[0]) == 4, "the dword of a product is not first");
        REQUIRE(!is_integer || (!inst->saturate && !inst->condition), "an integer product saturates or sets a flag");
        break;
    case ISA_ADDC: REQUIRE(inst->lanes <= 8 && inst->writes_accumulator, "addc needs AccWrEn and 8 lanes"); break;
    case ISA_MACH: REQUIRE(inst->lanes <= 8 && inst->writes_accumulator, "mach needs AccWrEn and 8 lanes"); break;
    case ISA_CMP:
        REQUIRE(!isa_is_null(inst->dst) || inst->switches_thread || !device_needs(s->part, WA_SWITCH_ON_NULL_COMPARE),
                "cmp to null needs Switch");
        REQUIRE(isa_is_null(inst->dst) || inst->lanes <= 8 || !device_needs(s->part, WA_SIMD8_COMPARE),
                "cmp to a register in more than 8 lanes");
        REQUIRE(isa_is_null(inst->dst) || isa_size(inst->dst) <= s->execution_size,
                "cmp writes a result wider than its sources");
        break;
    case ISA_SEL: REQUIRE(!inst->predicate != !inst->condition, "sel needs a predicate or else a condition"); break;
    case ISA_BFI2:
        REQUIRE(inst->lanes <= 8 || !device_needs(s->part, WA_SIMD8_BIT_INSERT), "bfi2 in more than 8 lanes");
        break;
    case ISA_MATH:
        for (unsigned i = 0; i < s->source_count; i++)
            REQUIRE(is_direct_grf(src[i]), "the maths unit reads only general registers");
        REQUIRE(inst->lanes <= 8 || inst->dst.type == ISA_F, "the maths unit has 8 lanes for this type");
        REQUIRE(!is_integer || (!has_modifier && src[0].type == src[1].type),
                "a division has modifiers or mixed signs");
        break;
    default: break;
    }
    return NULL;
}

static bool overlap(unsigned a, unsigned a_length, unsigned b, unsigned b_length)
{
    return a < b + b_length && b < a + a_length;
}

static const char *check_send(const struct device_part *part, const struct isa_inst *inst)
{
    unsigned payload = inst->src[0].reg, length = isa_payload_length(inst->descriptor);
    unsigned reply_length = isa_reply_length(inst->descriptor), reply_end = inst->dst.reg + reply_length;
    REQUIRE(length && payload + length <= ISA_REGISTER_COUNT, "the payload is empty or runs past r127");
    REQUIRE(reply_length <= ISA_LONGEST_REPLY && reply_end <= ISA_REGISTER_COUNT, "the reply is too long");
    REQUIRE(!reply_length == isa_is_null(inst->dst), "the destination does not suit the reply's length");
    REQUIRE(reply_end < ISA_REGISTER_COUNT || !overlap(payload, length, inst->dst.reg, reply_length),
            "a reply that includes r127 overlaps its payload");
    REQUIRE(
        !device_needs(part, WA_REPLY_APART_FROM_PAYLOAD) || !reply_length ||
            (!overlap(payload, length, inst->dst.reg, reply_length) &&
             (!inst->second_length || !overlap(inst->src[1].reg, inst->second_length, inst->dst.reg, reply_length))),
        "the reply overlaps a payload");
    REQUIRE(!inst->ends_thread || (payload >= FIRST_FINAL_PAYLOAD && inst->no_mask),
            "a thread ends from below r112, or under a mask");
    REQUIRE(inst->opcode == ISA_SEND || !overlap(payload, length, inst->src[1].reg, inst->second_length),
            "the two payloads overlap");
    return NULL;
}

const char *isa_validate(const struct device_part *part, const struct isa_inst *inst)
{
    static const char *(*const checks[])(const struct subject *) = {check_types, check_regions, check_aligned_64bit,
                                                                    check_ternary, check_opcode};
    const struct isa_opcode_info *info = &isa_opcodes[inst->opcode];
    REQUIRE(part->generation >= info->first_generation && part->generation <= info->last_generation,
            "the part lacks the opcode");
    REQUIRE(inst->lanes && inst->first_lane % inst->lanes == 0, "the first lane is not a multiple of the size");
    if (isa_opcode_has(inst->opcode, ISA_MESSAGES))
        return check_send(part, inst);

    struct subject s = {part, inst, isa_source_count(inst), 0};
    for (unsigned i = 0; i < s.source_count; i++)
        if (isa_size(inst->src[i]) > s.execution_size)
            s.execution_size = isa_size(inst->src[i]);
    for (size_t i = 0; s.source_count && i < sizeof checks / sizeof *checks; i++) {
        const char *broken = checks[i](&s);
        REQUIRE(!broken, broken);
    }
    return NULL;
}
