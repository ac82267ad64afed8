/* Gen7 to Gen11 instructions as data, and their translation to and from bytes. */
#ifndef ISA_ISA_H
#define ISA_ISA_H

#include "common/device.h"

#include <stddef.h>

enum {
    ISA_REGISTER_SIZE = 32,
    ISA_REGISTER_COUNT = 128,
    ISA_NATIVE_SIZE = 16,
    ISA_COMPACT_SIZE = 8,
};

enum isa_property {
    ISA_COMPUTES = 1 << 0, /* has a destination, and sources with regions */
    ISA_LOGICAL = 1 << 1,  /* "negate" on a source means its complement */
    ISA_BRANCHES = 1 << 2,
    ISA_MESSAGES = 1 << 3, /* sends a message */
    ISA_LANELESS = 1 << 4, /* concerns the whole thread, so its assembly shows no size */
};

/* X(ID, name, hardware number, format, first generation, last generation, properties) */
/* clang-format off */
#define ISA_OPCODES(X) \
    X(MOV, mov, 1, UNARY, 70, 110, ISA_COMPUTES) \
    X(SEL, sel, 2, BINARY, 70, 110, ISA_COMPUTES) \
    X(NOT, not, 4, UNARY, 70, 110, ISA_COMPUTES | ISA_LOGICAL) \
    X(AND, and, 5, BINARY, 70, 110, ISA_COMPUTES | ISA_LOGICAL) \
    X(OR, or, 6, BINARY, 70, 110, ISA_COMPUTES | ISA_LOGICAL) \
    X(XOR, xor, 7, BINARY, 70, 110, ISA_COMPUTES | ISA_LOGICAL) \
    X(SHR, shr, 8, BINARY, 70, 110, ISA_COMPUTES) \
    X(SHL, shl, 9, BINARY, 70, 110, ISA_COMPUTES) \
    X(ASR, asr, 12, BINARY, 70, 110, ISA_COMPUTES) \
    X(ROL, rol, 15, BINARY, 110, 110, ISA_COMPUTES) \
    X(CMP, cmp, 16, BINARY, 70, 110, ISA_COMPUTES) \
    X(F32TO16, f32to16, 19, UNARY, 70, 75, ISA_COMPUTES) \
    X(F16TO32, f16to32, 20, UNARY, 70, 75, ISA_COMPUTES) \
    X(BFREV, bfrev, 23, UNARY, 70, 110, ISA_COMPUTES) \
    X(BFE, bfe, 24, TERNARY, 70, 110, ISA_COMPUTES) \
    X(BFI2, bfi2, 26, TERNARY, 70, 110, ISA_COMPUTES) \
    X(JMPI, jmpi, 32, JUMP, 70, 110, ISA_BRANCHES | ISA_LANELESS) \
    X(IF, if, 34, FORK, 70, 110, ISA_BRANCHES) \
    X(ELSE, else, 36, FORK, 70, 110, ISA_BRANCHES) \
    X(ENDIF, endif, 37, BRANCH, 70, 110, ISA_BRANCHES) \
    X(WHILE, while, 39, BRANCH, 70, 110, ISA_BRANCHES) \
    X(GOTO, goto, 46, FORK, 80, 110, ISA_BRANCHES) \
    X(JOIN, join, 47, BRANCH, 80, 110, ISA_BRANCHES) \
    X(WAIT, wait, 48, UNARY, 70, 110, ISA_COMPUTES | ISA_LANELESS) \
    X(SEND, send, 49, SEND, 70, 110, ISA_MESSAGES) \
    X(SENDS, sends, 51, SPLIT_SEND, 90, 110, ISA_MESSAGES) \
    X(MATH, math, 56, BINARY, 70, 110, ISA_COMPUTES) \
    X(ADD, add, 64, BINARY, 70, 110, ISA_COMPUTES) \
    X(MUL, mul, 65, BINARY, 70, 110, ISA_COMPUTES) \
    X(RNDD, rndd, 69, UNARY, 70, 110, ISA_COMPUTES) \
    X(RNDE, rnde, 70, UNARY, 70, 110, ISA_COMPUTES) \
    X(RNDZ, rndz, 71, UNARY, 70, 110, ISA_COMPUTES) \
    X(MACH, mach, 73, BINARY, 70, 110, ISA_COMPUTES) \
    X(LZD, lzd, 74, UNARY, 70, 110, ISA_COMPUTES) \
    X(FBL, fbl, 76, UNARY, 70, 110, ISA_COMPUTES) \
    X(CBIT, cbit, 77, UNARY, 70, 110, ISA_COMPUTES) \
    X(ADDC, addc, 78, BINARY, 70, 110, ISA_COMPUTES) \
    X(MAD, mad, 91, TERNARY, 70, 110, ISA_COMPUTES) \
    X(NOP, nop, 126, BARE, 70, 110, ISA_LANELESS)
/* clang-format on */

enum isa_opcode {
#define X(id, name, number, ...) ISA_##id = number,
    ISA_OPCODES(X)
#undef X
        ISA_OPCODE_LIMIT = 128
};

enum isa_format {
    ISA_FORMAT_BARE,
    ISA_FORMAT_UNARY,
    ISA_FORMAT_BINARY,
    ISA_FORMAT_TERNARY,
    ISA_FORMAT_SEND,
    ISA_FORMAT_SPLIT_SEND,
    ISA_FORMAT_JUMP,   /* by `jip`, or by its source if that is a register */
    ISA_FORMAT_BRANCH, /* has `jip` */
    ISA_FORMAT_FORK,   /* has `jip` and `uip` */
};

extern const struct isa_opcode_info {
    const char *name; /* NULL for a number that we do not use */
    uint8_t format;   /* isa_format */
    uint8_t first_generation, last_generation;
    uint8_t properties; /* isa_property */
} isa_opcodes[ISA_OPCODE_LIMIT];

static inline bool isa_opcode_has(enum isa_opcode opcode, enum isa_property property)
{
    return isa_opcodes[opcode].properties & property;
}

enum isa_type {
    ISA_UD,
    ISA_D,
    ISA_UW,
    ISA_W,
    ISA_UB,
    ISA_B,
    ISA_UQ,
    ISA_Q,
    ISA_HF,
    ISA_F,
    ISA_DF,
    ISA_UV, /* an immediate of eight 4-bit numbers */
    ISA_TYPE_COUNT,
};

extern const struct isa_type_info {
    const char *name;
    uint8_t size;
    bool is_signed, is_float;
} isa_types[ISA_TYPE_COUNT];

enum isa_file { ISA_ARF = 0, ISA_GRF = 1, ISA_IMMEDIATE = 3 };

enum isa_architecture_register {
    ISA_NULL = 0x00,
    ISA_ADDRESS = 0x10,
    ISA_ACCUMULATOR = 0x20,
    ISA_FLAG = 0x30,
    ISA_STATE = 0x70,
    ISA_CONTROL = 0x80,
    ISA_NOTIFICATION = 0x90,
    ISA_IP = 0xa0,
    ISA_TIMESTAMP = 0xc0,
};

enum isa_addressing {
    ISA_DIRECT,
    ISA_INDIRECT,          /* at the byte that a0.`reg` names, plus `displacement` */
    ISA_INDIRECT_PER_LANE, /* lane n reads at the byte that a0.n names */
};

/* Zeroed, it is the null register. Strides count elements; a destination has only `stride`. */
struct isa_operand {
    uint8_t file;       /* isa_file */
    uint8_t type;       /* isa_type */
    uint8_t addressing; /* isa_addressing */
    uint8_t reg;
    uint8_t offset; /* in bytes */
    uint8_t stride, width, row_stride;
    bool negate, absolute;
    int16_t displacement;
    uint64_t bits; /* of an immediate */
};

enum isa_condition { ISA_ALWAYS, ISA_EQ, ISA_NE, ISA_GT, ISA_GE, ISA_LT, ISA_LE };

enum isa_predicate { ISA_UNPREDICATED, ISA_PER_LANE, ISA_ANY8 = 8, ISA_ANY16 = 10, ISA_ANY32 = 12 };

enum isa_math_function {
    ISA_MATH_INV = 1,
    ISA_MATH_LOG,
    ISA_MATH_EXP,
    ISA_MATH_SQRT,
    ISA_MATH_RSQ,
    ISA_MATH_SIN,
    ISA_MATH_COS,
    ISA_MATH_FDIV = 9,
    ISA_MATH_POW,
    ISA_MATH_QUOTIENT = 12,
    ISA_MATH_REMAINDER,
};

/* Sizes and regions count true elements, also where the encoding counts something else. */
struct isa_inst {
    uint8_t opcode; /* isa_opcode */
    uint8_t lanes, first_lane;
    uint8_t predicate; /* isa_predicate */
    uint8_t condition; /* isa_condition */
    uint8_t function;  /* isa_math_function, or a send's isa_unit */
    uint8_t flag;      /* f0.0, f0.1, f1.0 or f1.1 */
    bool inverts_predicate;
    bool no_mask;
    bool saturate;
    bool writes_accumulator;
    bool switches_thread;
    bool is_backward; /* of a goto */
    bool ends_thread;
    uint8_t second_length; /* registers in the second payload of a split send */
    uint32_t descriptor;
    int32_t jip, uip; /* bytes from the start of this instruction */
    struct isa_operand dst, src[3];
};

static inline struct isa_operand isa_grf(unsigned byte, enum isa_type type, unsigned stride)
{
    return (struct isa_operand){.file = ISA_GRF,
                                .type = type,
                                .reg = byte / ISA_REGISTER_SIZE,
                                .offset = byte % ISA_REGISTER_SIZE,
                                .stride = stride};
}

static inline struct isa_operand isa_arf(enum isa_architecture_register reg, enum isa_type type)
{
    return (struct isa_operand){.file = ISA_ARF, .type = type, .reg = reg};
}

static inline struct isa_operand isa_flag(unsigned flag, enum isa_type type)
{
    return (struct isa_operand){.file = ISA_ARF, .type = type, .reg = ISA_FLAG + flag / 2, .offset = flag % 2 * 2};
}

static inline struct isa_operand isa_immediate(enum isa_type type, uint64_t bits)
{
    return (struct isa_operand){.file = ISA_IMMEDIATE, .type = type, .bits = bits};
}

static inline unsigned isa_size(struct isa_operand operand)
{
    return isa_types[operand.type].size;
}

/* Where a general register operand starts, counted from r0. */
static inline unsigned isa_byte(struct isa_operand operand)
{
    return operand.reg * ISA_REGISTER_SIZE + operand.offset;
}

static inline bool isa_is_null(struct isa_operand operand)
{
    return operand.file == ISA_ARF && operand.reg == ISA_NULL;
}

/* The same lanes' bytes from `offset` on, as a type that is no wider. */
static inline struct isa_operand isa_subscript(struct isa_operand operand, enum isa_type type, unsigned offset)
{
    operand.stride = operand.stride * isa_size(operand) / isa_types[type].size;
    operand.type = type;
    operand.offset += offset;
    return operand;
}

/* The two dwords of a 64-bit scalar, again and again: the region <0;2,1>. */
static inline struct isa_operand isa_repeat_pair(struct isa_operand scalar)
{
    struct isa_operand pair = isa_subscript(scalar, ISA_UD, 0);
    pair.stride = 1;
    pair.width = 2;
    pair.row_stride = 0;
    return pair;
}

static inline bool isa_is_repeated_pair(struct isa_operand operand)
{
    return operand.width == 2 && operand.stride == 1 && !operand.row_stride;
}

/* The operand as it stands `lanes` lanes further on. */
static inline struct isa_operand isa_advance(struct isa_operand operand, unsigned lanes)
{
    if (operand.file == ISA_GRF && operand.addressing == ISA_DIRECT) {
        unsigned byte = isa_byte(operand) + lanes * operand.stride * isa_size(operand);
        operand.reg = byte / ISA_REGISTER_SIZE;
        operand.offset = byte % ISA_REGISTER_SIZE;
    }
    return operand;
}

/* The sources of an arithmetic instruction; 0 for the others. */
unsigned isa_source_count(const struct isa_inst *inst);

bool isa_has_type(const struct isa_inst *inst, enum isa_type type);

/* A jump by so many bytes from the start of this instruction, at any distance. */
struct isa_inst isa_add_to_ip(struct isa_operand bytes);

/* Whether the part's generation has a known encoding. The functions below, and isa_validate, need one. */
bool isa_can_encode(const struct device_part *part);

/* Writes ISA_NATIVE_SIZE bytes. Returns NULL, or the name of a field that cannot hold its value. */
const char *isa_encode(const struct device_part *part, const struct isa_inst *inst, uint8_t *bytes);

/* Rewrites a native instruction as ISA_COMPACT_SIZE bytes, if it has such a form. */
bool isa_compact(const struct device_part *part, uint8_t *bytes);

/* Whether the encoding can hold the instruction's `jip` and `uip`. */
bool isa_reaches(const struct device_part *part, const struct isa_inst *inst);

/* Returns the instruction's length. One that is cut short, or is not among those above, gets the opcode 0. Doubles on
 * Gen7 come back as they are encoded, with their sizes and regions in dwords. */
size_t isa_decode(const struct device_part *part, const uint8_t *bytes, size_t size, struct isa_inst *inst);

#endif
