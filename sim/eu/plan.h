/* How an arithmetic instruction maps onto host vectors: plan.c decides it once, and vector.c carries it out. */
#ifndef SIM_EU_PLAN_H
#define SIM_EU_PLAN_H

#include "eu/instruction.h"

// clang-format off
/* Name, sources, and whether the lanes are floats or quadwords. */
#define OPERATIONS(X)                                                                                              \
    X(MOV, 1, 0, 0) X(SEL, 2, 0, 0) X(NOT, 1, 0, 0) X(AND, 2, 0, 0) X(OR, 2, 0, 0) X(XOR, 2, 0, 0) X(SHL, 2, 0, 0)  \
    X(SHR, 2, 0, 0) X(ASR, 2, 0, 0) X(ROL, 2, 0, 0) X(ROR, 2, 0, 0) X(ADD, 2, 0, 0) X(MUL, 2, 0, 0) X(MAD, 3, 0, 0) \
    X(CMP, 2, 0, 0) X(UCMP, 2, 0, 0) X(MIN, 2, 0, 0) X(MAX, 2, 0, 0) X(UMIN, 2, 0, 0) X(UMAX, 2, 0, 0)              \
    X(ADDC, 2, 0, 0) X(SUBB, 2, 0, 0) X(MUL_ACC, 2, 0, 0) X(MACH, 2, 0, 0) X(LZD, 1, 0, 0) X(CBIT, 1, 0, 0)         \
    X(BFI2, 3, 0, 0) X(FMOV, 1, 1, 0) X(FSEL, 2, 1, 0) X(FADD, 2, 1, 0) X(FMUL, 2, 1, 0) X(FMAD, 3, 1, 0)           \
    X(FCMP, 2, 1, 0) X(FMIN, 2, 1, 0) X(FMAX, 2, 1, 0) X(RNDD, 1, 1, 0) X(RNDU, 1, 1, 0) X(RNDE, 1, 1, 0)           \
    X(RNDZ, 1, 1, 0) X(FRC, 1, 1, 0) X(MATH, 2, 1, 0) X(CSEL, 3, 1, 0) X(HMAD, 3, 1, 0) X(QMOV, 1, 0, 1)            \
    X(QSEL, 2, 0, 1) X(QAND, 2, 0, 1) X(QOR, 2, 0, 1) X(QXOR, 2, 0, 1) X(QSHL, 2, 0, 1) X(QSHR, 2, 0, 1)            \
    X(QADD, 2, 0, 1) X(QMUL, 2, 0, 1) X(QCMP, 2, 0, 1) X(UQCMP, 2, 0, 1) X(DMOV, 1, 1, 1) X(DADD, 2, 1, 1)          \
    X(DMUL, 2, 1, 1) X(DMAD, 3, 1, 1) X(DCMP, 2, 1, 1)
// clang-format on

#define AS_ENUMERATOR(name, sources, floats, quadwords) DO_##name,
#define AS_TRAITS(name, sources, floats, quadwords) {sources, floats, quadwords},

enum operation { OPERATIONS(AS_ENUMERATOR) DO_NOTHING };

static const struct traits {
    unsigned sources;
    bool floats, quadwords;
} traits[] = {OPERATIONS(AS_TRAITS)};

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

enum source_shape { SOURCE_PACKED, SOURCE_SCALAR, SOURCE_REGION };

struct vector_source {
    uint16_t offset;
    uint8_t shape;
    uint8_t route;    /* the shape, or SOURCE_REGION if the elements must be widened or modified */
    bool is_constant; /* `offset` then counts from the op, and finds `constant` */
    uint8_t type;
    bool negate, absolute, complement, converts_half;
    uint8_t bytes[16]; /* of each channel's element, from `offset` */
    uint64_t constant;
};

struct vector_plan {
    uint16_t control_mask, control; /* the plan holds only while these bits of cr0 have this value */
    uint16_t denormal_control;      /* the bit of cr0 without which lanes are flushed, or 0 */
    uint16_t offset;                /* of the destination */
    uint8_t stride;                 /* bytes */
    uint8_t type, result_type;      /* of the destination, and of the lanes */
    uint8_t outcomes;               /* the orders that satisfy the condition */
    bool is_packed;                 /* the lanes are stored as they are */
    bool converts, saturate, discards, tests_result;
    struct vector_source sources[3];
};

/* DO_NOTHING unless vectors give the reference's result, bit for bit, NaN payloads aside. */
enum operation vector_plan(const struct part *part, const struct instruction *inst, struct vector_plan *plan);

#endif
