/* Where each field of a native instruction lies, and the numbers of the types. Gen7's are in the Ivy Bridge manual,
 * volume 4 part 3, chapter 5; the later ones are those of Mesa's brw_inst.h and brw_reg_type.c. */
#ifndef ISA_FIELDS_H
#define ISA_FIELDS_H

#include "isa/isa.h"

typedef unsigned __int128 isa_bits;

struct bit_range {
    uint8_t high, low;
};

/* X(ID, high and low bit on Gen7 and Gen7.5, the same from Gen8). Each source's fields stand in the same order.
 * A field that a generation lacks is 0, 0. */
/* clang-format off */
#define FIELDS(X) \
    X(OPCODE, 6, 0, 6, 0) \
    X(ALIGN16, 8, 8, 8, 8) \
    X(NO_MASK, 9, 9, 34, 34) \
    X(NIBBLE, 47, 47, 11, 11) \
    X(QUARTER, 13, 12, 13, 12) \
    X(SWITCH, 15, 15, 15, 15) \
    X(PREDICATE, 19, 16, 19, 16) \
    X(INVERT, 20, 20, 20, 20) \
    X(LANES, 23, 21, 23, 21) \
    X(CONDITION, 27, 24, 27, 24)    /* or the maths function, or the unit that a message goes to */ \
    X(ACCUMULATE, 28, 28, 28, 28)   /* or that a goto is backward */ \
    X(COMPACT, 29, 29, 29, 29) \
    X(SATURATE, 31, 31, 31, 31) \
    X(FLAG, 90, 89, 33, 32) \
    \
    X(DST_FILE, 33, 32, 36, 35) \
    X(DST_TYPE, 36, 34, 40, 37) \
    X(DST_OFFSET, 52, 48, 52, 48) \
    X(DST_REG, 60, 53, 60, 53) \
    X(DST_DISPLACEMENT, 56, 48, 56, 48) /* an indirect operand has these three in place of the last two */ \
    X(DST_DISPLACEMENT_SIGN, 57, 57, 47, 47) \
    X(DST_ADDRESS, 60, 58, 60, 57) \
    X(DST_INDIRECT, 63, 63, 63, 63) \
    X(DST_STRIDE, 62, 61, 62, 61) \
    \
    X(SRC_FILE, 38, 37, 42, 41) \
    X(SRC_TYPE, 41, 39, 46, 43) \
    X(SRC_OFFSET, 68, 64, 68, 64) \
    X(SRC_REG, 76, 69, 76, 69) \
    X(SRC_DISPLACEMENT, 72, 64, 72, 64) \
    X(SRC_DISPLACEMENT_SIGN, 73, 73, 95, 95) \
    X(SRC_ADDRESS, 76, 74, 76, 73) \
    X(SRC_ABSOLUTE, 77, 77, 77, 77) \
    X(SRC_NEGATE, 78, 78, 78, 78) \
    X(SRC_INDIRECT, 79, 79, 79, 79) \
    X(SRC_STRIDE, 81, 80, 81, 80) \
    X(SRC_WIDTH, 84, 82, 84, 82) \
    X(SRC_ROW_STRIDE, 88, 85, 88, 85) \
    X(SRC1_FILE, 43, 42, 90, 89) \
    X(SRC1_TYPE, 46, 44, 94, 91) \
    X(SRC1_OFFSET, 100, 96, 100, 96) \
    X(SRC1_REG, 108, 101, 108, 101) \
    X(SRC1_DISPLACEMENT, 104, 96, 104, 96) \
    X(SRC1_DISPLACEMENT_SIGN, 105, 105, 121, 121) \
    X(SRC1_ADDRESS, 108, 106, 108, 105) \
    X(SRC1_ABSOLUTE, 109, 109, 109, 109) \
    X(SRC1_NEGATE, 110, 110, 110, 110) \
    X(SRC1_INDIRECT, 111, 111, 111, 111) \
    X(SRC1_STRIDE, 113, 112, 113, 112) \
    X(SRC1_WIDTH, 116, 114, 116, 114) \
    X(SRC1_ROW_STRIDE, 120, 117, 120, 117) \
    X(IMMEDIATE, 127, 96, 127, 96) \
    X(IMMEDIATE64, 127, 64, 127, 64) \
    \
    X(JIP, 111, 96, 127, 96) \
    X(UIP, 127, 112, 95, 64) \
    \
    X(DESCRIPTOR, 126, 96, 126, 96) \
    X(END_THREAD, 127, 127, 127, 127) \
    X(SPLIT_DST_FILE, 0, 0, 35, 35) \
    X(SPLIT_SRC1_FILE, 0, 0, 36, 36) \
    X(SPLIT_SRC1_REG, 0, 0, 51, 44) \
    X(SPLIT_LENGTH, 0, 0, 67, 64) \
    \
    X(T_FLAG, 34, 33, 33, 32)       /* three sources; A16 is the form up to Gen9, and A1 that of Gen11 */ \
    X(T_DST_REG, 63, 56, 63, 56) \
    X(A16_DST_DWORD, 55, 53, 55, 53) \
    X(A16_DST_MASK, 52, 49, 52, 49) \
    X(A16_DST_TYPE, 45, 44, 48, 46) \
    X(A16_SRC_TYPE, 43, 42, 45, 43) \
    X(A16_LATER_HALF, 0, 0, 36, 35) /* a bit each for the second and the third source */ \
    X(A1_IS_FLOAT, 0, 0, 35, 35) \
    X(A1_DST_QWORD, 0, 0, 55, 54) \
    X(A1_DST_STRIDED, 0, 0, 49, 49) \
    X(A1_DST_TYPE, 0, 0, 48, 46) \
    X(T_REG, 83, 76, 83, 76) \
    X(T_ABSOLUTE, 36, 36, 37, 37) \
    X(T_NEGATE, 37, 37, 38, 38) \
    X(A16_DWORD, 75, 73, 75, 73) \
    X(A16_SWIZZLE, 72, 65, 72, 65) \
    X(A16_REPLICATE, 64, 64, 64, 64) \
    X(A1_OFFSET, 0, 0, 75, 71) \
    X(A1_STRIDE, 0, 0, 70, 69) \
    X(A1_TYPE, 0, 0, 66, 64) \
    X(A1_ROW_STRIDE, 0, 0, 68, 67) \
    X(T1_REG, 104, 97, 104, 97) \
    X(T1_ABSOLUTE, 38, 38, 39, 39) \
    X(T1_NEGATE, 39, 39, 40, 40) \
    X(A16_1_DWORD, 96, 94, 96, 94) \
    X(A16_1_SWIZZLE, 93, 86, 93, 86) \
    X(A16_1_REPLICATE, 85, 85, 85, 85) \
    X(A1_1_OFFSET, 0, 0, 96, 92) \
    X(A1_1_STRIDE, 0, 0, 91, 90) \
    X(A1_1_TYPE, 0, 0, 87, 85) \
    X(A1_1_ROW_STRIDE, 0, 0, 89, 88) \
    X(T2_REG, 125, 118, 125, 118) \
    X(T2_ABSOLUTE, 40, 40, 41, 41) \
    X(T2_NEGATE, 41, 41, 42, 42) \
    X(A16_2_DWORD, 117, 115, 117, 115) \
    X(A16_2_SWIZZLE, 114, 107, 114, 107) \
    X(A16_2_REPLICATE, 106, 106, 106, 106) \
    X(A1_2_OFFSET, 0, 0, 117, 113) \
    X(A1_2_STRIDE, 0, 0, 112, 111) \
    X(A1_2_TYPE, 0, 0, 108, 106)
/* clang-format on */

enum field {
#define X(id, high7, low7, high8, low8) FIELD_##id,
    FIELDS(X)
#undef X
        FIELD_COUNT
};

enum {
    SOURCE_FIELDS = FIELD_SRC1_FILE - FIELD_SRC_FILE,
    TERNARY_FIELDS = FIELD_T1_REG - FIELD_T_REG,
    DISPLACEMENT_RANGE = 512, /* either way */
    PER_LANE_ROWS = 15,       /* the row stride of ISA_INDIRECT_PER_LANE */
    SWIZZLE_XYZW = 0xe4,
    A1_FLOAT_TYPES = 1 << 3, /* in a three-source type of Gen11; one field holds it for all operands */
    NO_TYPE = 0xff,
};

enum compaction { COMPACTION_GEN7, COMPACTION_GEN8, COMPACTION_GEN11 };

/* One generation's encoding. Each list of type numbers is indexed by isa_type. */
struct layout {
    const struct bit_range *fields;
    uint8_t register_types[ISA_TYPE_COUNT], immediate_types[ISA_TYPE_COUNT], ternary_types[ISA_TYPE_COUNT];
    enum compaction compaction;
    uint8_t branch_unit, jump_unit; /* bytes that an offset counts */
    bool has_align16;
    bool counts_doubles_in_dwords;
};

/* NULL for a generation that we do not know. */
const struct layout *isa_layout(const struct device_part *part);

/* The native form of a compacted instruction. */
isa_bits isa_expand(const struct device_part *part, uint64_t compact);

static inline uint64_t range_mask(struct bit_range range)
{
    return UINT64_MAX >> (63 - (range.high - range.low));
}

static inline uint64_t range_get(isa_bits bits, struct bit_range range)
{
    return (uint64_t)(bits >> range.low) & range_mask(range);
}

static inline isa_bits range_place(struct bit_range range, uint64_t value)
{
    return (isa_bits)(value & range_mask(range)) << range.low;
}

#endif
