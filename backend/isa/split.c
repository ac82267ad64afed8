/* How wide an instruction may be, and the regions of its sources. The limits are those of "Register Region
 * Restrictions" in the Ivy Bridge manual (volume 4 part 3) and the Broxton manual (volume 6), and the errata. */
#include "isa/rules.h"

static unsigned registers_spanned(struct isa_operand operand, unsigned lanes)
{
    if (operand.file != ISA_GRF || operand.addressing != ISA_DIRECT)
        return 0;
    if (isa_is_repeated_pair(operand))
        return 1;
    unsigned end = operand.offset + ((lanes - 1) * operand.stride + 1) * isa_size(operand);
    return (end + ISA_REGISTER_SIZE - 1) / ISA_REGISTER_SIZE;
}

static unsigned opcode_limit(const struct device_part *part, const struct isa_inst *inst)
{
    bool has_doubles = isa_has_type(inst, ISA_DF);
    if (has_doubles && device_needs(part, WA_SIMD4_DOUBLES))
        return 4;
    switch (inst->opcode) {
    case ISA_MOV: return inst->dst.type == ISA_F && inst->src[0].type == ISA_HF ? 8 : 32;
    case ISA_CMP: return device_needs(part, WA_SIMD8_COMPARE) && !isa_is_null(inst->dst) ? 8 : 32;
    case ISA_MATH: return inst->dst.type == ISA_F ? 16 : 8;
    case ISA_BFI2: return device_needs(part, WA_SIMD8_BIT_INSERT) || device_needs(part, WA_SIMD8_TERNARY) ? 8 : 16;
    case ISA_BFE:
    case ISA_MAD: return device_needs(part, WA_SIMD8_TERNARY) ? 8 : 32;
    default: return 32;
    }
}

/* Before Gen8, each half of a two-register destination takes one register of every source, and a fixed share of the
 * mask. A first source of packed words is the exception. */
static bool halves_line_up(const struct isa_inst *inst, unsigned lanes, unsigned widest)
{
    for (unsigned i = isa_source_count(inst); i--;) {
        struct isa_operand src = inst->src[i];
        bool widens_words = !i && isa_size(src) == 2 && src.stride == 1 && isa_size(inst->dst) == 4;
        if (src.stride && registers_spanned(src, lanes) == 1 && !widens_words)
            return false;
    }
    return inst->no_mask || lanes == (widest == 8 ? 8 : 16);
}

static bool fits(const struct device_part *part, const struct isa_inst *inst, unsigned lanes)
{
    unsigned widest = isa_size(inst->dst), written = registers_spanned(inst->dst, lanes);
    for (unsigned i = isa_source_count(inst); i--;) {
        if (registers_spanned(inst->src[i], lanes) > 2)
            return false;
        if (isa_size(inst->src[i]) > widest)
            widest = isa_size(inst->src[i]);
    }
    if (written > 2 || lanes * widest > 2 * ISA_REGISTER_SIZE)
        return false;
    return written < 2 || part->has_free_regions || halves_line_up(inst, lanes, widest);
}

unsigned isa_legal_lanes(const struct device_part *part, const struct isa_inst *inst)
{
    unsigned limit = opcode_limit(part, inst), lanes = inst->lanes < limit ? inst->lanes : limit;
    while (lanes > 1 && !fits(part, inst, lanes))
        lanes /= 2;
    return lanes;
}

void isa_shape_regions(struct isa_inst *inst)
{
    for (unsigned i = isa_source_count(inst); i--;) {
        struct isa_operand *src = &inst->src[i];
        if (isa_is_repeated_pair(*src) || (src->addressing != ISA_DIRECT && src->width))
            continue;
        if (inst->lanes == 1)
            src->stride = 0;
        unsigned width = src->stride ? ISA_REGISTER_SIZE / (src->stride * isa_size(*src)) : 1;
        width = width < 8 ? width : 8;
        src->width = width < inst->lanes ? width : inst->lanes;
        src->row_stride = src->width * src->stride;
    }
}
