/* The operations of the IR: X(ID, name, sources, results, kind of sources, properties). ANY is a free count.
 *
 * Unless a comment says otherwise, sources and result have one size. Values are only bits: the operation says what
 * they mean, so there is no bit cast. Integers have 32 or 64 bits; floats 16, 32 or 64. */
#ifndef IR_OPCODES_H
#define IR_OPCODES_H

/* clang-format off */
#define IR_OPCODES(X) \
    X(PHI, phi, ANY, 1, BITS, PINNED)              /* a source for each predecessor, in their order */ \
    X(MOV, mov, 1, 1, BITS, PURE) \
    X(SELECT, select, ANY, 1, BITS, PURE)          /* if true, if false, condition; a predicate replaces the last */ \
    \
    X(IADD, iadd, 2, 1, SIGNED, PURE | COMMUTES) \
    X(ISUB, isub, 2, 1, SIGNED, PURE) \
    X(IMUL, imul, 2, 1, SIGNED, PURE | COMMUTES) \
    X(SMUL_HIGH, smul_high, 2, 1, SIGNED, PURE | COMMUTES) \
    X(UMUL_HIGH, umul_high, 2, 1, UNSIGNED, PURE | COMMUTES) \
    X(UMUL_WIDE, umul_wide, 2, 1, UNSIGNED, PURE | COMMUTES) /* 32 x 32 -> 64; made by lowering */ \
    X(SDIV, sdiv, 2, 1, SIGNED, PURE)              /* never traps; with 64 bits the divisor is an immediate */ \
    X(UDIV, udiv, 2, 1, UNSIGNED, PURE) \
    X(SREM, srem, 2, 1, SIGNED, PURE) \
    X(UREM, urem, 2, 1, UNSIGNED, PURE) \
    X(IABS, iabs, 1, 1, SIGNED, PURE) \
    X(SMIN, smin, 2, 1, SIGNED, PURE | COMMUTES) \
    X(SMAX, smax, 2, 1, SIGNED, PURE | COMMUTES) \
    X(UMIN, umin, 2, 1, UNSIGNED, PURE | COMMUTES) \
    X(UMAX, umax, 2, 1, UNSIGNED, PURE | COMMUTES) \
    X(SADD_SAT, sadd_sat, 2, 1, SIGNED, PURE | COMMUTES) \
    X(UADD_SAT, uadd_sat, 2, 1, UNSIGNED, PURE | COMMUTES) \
    X(SSUB_SAT, ssub_sat, 2, 1, SIGNED, PURE) \
    X(USUB_SAT, usub_sat, 2, 1, UNSIGNED, PURE) \
    \
    X(AND, and, 2, 1, BITS, PURE | COMMUTES)       /* these four take booleans too */ \
    X(OR, or, 2, 1, BITS, PURE | COMMUTES) \
    X(XOR, xor, 2, 1, BITS, PURE | COMMUTES) \
    X(NOT, not, 1, 1, BITS, PURE) \
    X(SHL, shl, 2, 1, UNSIGNED, PURE)              /* a count has 32 bits and is taken modulo the size */ \
    X(LSHR, lshr, 2, 1, UNSIGNED, PURE) \
    X(ASHR, ashr, 2, 1, SIGNED, PURE) \
    X(ROTL, rotl, 2, 1, UNSIGNED, PURE) \
    X(SEXT, sext, 2, 1, SIGNED, PURE)              /* extends the sign of the low N bits; N is an immediate */ \
    X(BIT_REVERSE, bit_reverse, 1, 1, UNSIGNED, PURE) \
    X(POPCOUNT, popcount, 1, 1, UNSIGNED, PURE) \
    X(CLZ, clz, 1, 1, UNSIGNED, PURE)              /* both give the size for zero */ \
    X(CTZ, ctz, 1, 1, UNSIGNED, PURE) \
    X(FIND_LOW_BIT, find_low_bit, 1, 1, UNSIGNED, PURE) /* 32 bits; -1 for zero */ \
    X(BIT_INSERT, bit_insert, 3, 1, UNSIGNED, PURE) /* 32 bits: (b << ctz(a) & a) | (c & ~a), for a != 0 */ \
    \
    X(FADD, fadd, 2, 1, FLOAT, PURE | COMMUTES) \
    X(FMUL, fmul, 2, 1, FLOAT, PURE | COMMUTES) \
    X(FMAD, fmad, 3, 1, FLOAT, PURE | COMMUTES)    /* a * b + c, as the hardware's mad rounds it */ \
    X(FDIV, fdiv, 2, 1, FLOAT, PURE)               /* 16 or 32 bits; OpenCL's 2.5 ulp over the whole range */ \
    X(FNEG, fneg, 1, 1, FLOAT, PURE) \
    X(FABS, fabs, 1, 1, FLOAT, PURE) \
    X(FMIN, fmin, 2, 1, FLOAT, PURE | COMMUTES)    /* of a NaN and a number, the number */ \
    X(FMAX, fmax, 2, 1, FLOAT, PURE | COMMUTES) \
    X(FLOOR, floor, 1, 1, FLOAT, PURE)             /* from here to fpow: 16 or 32 bits */ \
    X(CEIL, ceil, 1, 1, FLOAT, PURE) \
    X(TRUNC, trunc, 1, 1, FLOAT, PURE) \
    X(RINT, rint, 1, 1, FLOAT, PURE) \
    X(FRCP, frcp, 1, 1, FLOAT, PURE | MATH)        /* the maths unit, with its own accuracy and special cases */ \
    X(FRSQRT, frsqrt, 1, 1, FLOAT, PURE | MATH) \
    X(FSQRT, fsqrt, 1, 1, FLOAT, PURE | MATH) \
    X(FEXP2, fexp2, 1, 1, FLOAT, PURE | MATH) \
    X(FLOG2, flog2, 1, 1, FLOAT, PURE | MATH) \
    X(FSIN, fsin, 1, 1, FLOAT, PURE | MATH) \
    X(FCOS, fcos, 1, 1, FLOAT, PURE | MATH) \
    X(FPOW, fpow, 2, 1, FLOAT, PURE | MATH) \
    \
    X(SCMP, scmp, 2, ANY, SIGNED, PURE)            /* by `condition`, to a boolean; eq and ne use scmp */ \
    X(UCMP, ucmp, 2, ANY, UNSIGNED, PURE) \
    X(FCMP, fcmp, 2, ANY, FLOAT, PURE)             /* a NaN makes only ne true */ \
    \
    X(MASK, mask, 1, 1, BITS, PURE)                /* a boolean as 32 bits: 0 or -1 */ \
    X(PACK, pack, 2, 1, BITS, PURE)                /* low and high 32 bits -> 64 */ \
    X(LOW, low, 1, 1, BITS, PURE)                  /* 64 -> 32 */ \
    X(HIGH, high, 1, 1, BITS, PURE) \
    X(HALF_TO_BITS, half_to_bits, 1, 1, BITS, PURE) /* 16 -> 32, with zeros above */ \
    X(BITS_TO_HALF, bits_to_half, 1, 1, BITS, PURE) /* the low 16 of 32 */ \
    X(S2F, s2f, 1, 1, SIGNED, PURE)                /* any size to any size, to nearest even */ \
    X(U2F, u2f, 1, 1, UNSIGNED, PURE) \
    X(F2F, f2f, 1, 1, FLOAT, PURE)                 /* 16 <-> 32 <-> 64; with `saturate` also between equal sizes */ \
    X(F2S, f2s, 1, 1, FLOAT, PURE)                 /* toward zero, saturating, and 0 for a NaN */ \
    X(F2U, f2u, 1, 1, FLOAT, PURE) \
    X(NARROW, narrow, 1, 1, SIGNED, PURE)          /* 32 bits, saturated into the ir_part `index`; the rest is junk */ \
    X(FNARROW, fnarrow, 1, 1, FLOAT, PURE)         /* the same after f2s */ \
    \
    X(PARAM, param, 0, 1, BITS, PURE)              /* 32 bits that the launch supplies: `param` */ \
    X(GROUP_ID, group_id, 0, 1, BITS, PURE)        /* the hardware's, in dimension `index` */ \
    X(LOCAL_ID, local_id, 0, 1, BITS, PURE | VARIES) \
    X(THREAD_INDEX, thread_index, 0, 1, BITS, PURE) /* within the work-group */ \
    X(LANE_ID, lane_id, 0, 1, BITS, PURE | VARIES) \
    X(WIDTH, width, 0, 1, BITS, PURE)              /* lanes a thread */ \
    \
    X(BUFFER, buffer, 0, 1, BITS, PURE)            /* a pointer to argument or binary_buffer `index` */ \
    X(FRAME, frame, 0, 1, BITS, PURE)              /* the 32-bit private address of variable `frame` */ \
    X(PTRADD, ptradd, 2, 1, SIGNED, PURE)          /* pointer + bytes: an iadd that keeps the pointer's origin */ \
    X(LOAD, load, 1, ANY, BITS, READS)             /* address; see ir_memory */ \
    X(STORE, store, ANY, 0, BITS, WRITES)          /* address, data */ \
    X(ATOMIC, atomic, ANY, ANY, BITS, READS | WRITES | VARIES) /* address, operands (expected first) -> old value */ \
    X(FENCE, fence, 0, 0, BITS, READS | WRITES)    /* `index` holds ir_fence bits */ \
    X(BARRIER, barrier, 0, 0, BITS, READS | WRITES | CONVERGES) /* orders no memory without a fence */ \
    X(IMAGE_SAMPLE, image_sample, ANY, 4, FLOAT, READS) /* 1 to 3 coordinates, as the sampler takes them */ \
    X(IMAGE_FETCH, image_fetch, ANY, 4, SIGNED, READS)  /* the same with whole numbers and no sampler */ \
    X(IMAGE_LOAD, image_load, ANY, 4, SIGNED, READS)    /* through the data port, so it sees earlier writes */ \
    X(IMAGE_STORE, image_store, ANY, 0, BITS, WRITES)   /* coordinates, then four channels */ \
    X(IMAGE_BLOCK_LOAD, image_block_load, 2, ANY, BITS, READS | VARIES | CONVERGES) /* see ir_image */ \
    X(IMAGE_BLOCK_STORE, image_block_store, ANY, 0, BITS, WRITES | CONVERGES)       /* x, y, then the rows */ \
    \
    X(SHUFFLE, shuffle, 2, 1, BITS, CONVERGES)     /* 32 bits: a as the active lane b sees it */ \
    X(BALLOT, ballot, 1, 1, BITS, CONVERGES)       /* a bit for each active lane in which the boolean holds */ \
    X(REDUCE, reduce, 1, 1, BITS, CONVERGES)       /* 32 bits: the active lanes' values, combined by `reduction` */ \
    \
    X(ARGUMENTS, arguments, 0, ANY, BITS, PINNED | VARIES) /* opens a function that is called */ \
    X(CALL, call, ANY, ANY, BITS, READS | WRITES | VARIES | CONVERGES) /* of `callee`; never recursive */ \
    X(JUMP, jump, 0, 0, BITS, ENDS_BLOCK) \
    X(BRANCH, branch, ANY, 0, BITS, ENDS_BLOCK)    /* to successor 0 if its boolean, or later its predicate, holds */ \
    X(RETURN, return, ANY, 0, BITS, ENDS_BLOCK)    /* at most one in a function, in its last block */ \
    \
    X(SEND, send, ANY, ANY, BITS, READS | WRITES)  /* a message, after lowering: `send` */ \
    X(SWAP, swap, 2, 2, BITS, PINNED)              /* after allocation: exchanges two registers */ \
    X(SPILL, spill, 1, 0, BITS, WRITES)            /* to byte `index` of the thread's scratch, active lanes only */ \
    X(FILL, fill, 0, 1, BITS, READS)
/* clang-format on */

#endif
