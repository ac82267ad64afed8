/* The operations of the IR: X(ID, name, results, sources, kind of sources, stages, properties).
 *
 * Values are only bits: the operation says what they mean, so there is no bit cast. Results and sources have a letter
 * each, which gives the sizes that they may have. `?` after a letter makes it optional, and `*` allows any number.
 *
 *     b  a boolean      i  an integer: 32 or 64    x  any size
 *     h  16 bits        l  a boolean or an integer =  that of the result
 *     w  32 bits        f  a float: 16, 32 or 64   <  that of the first source
 *     d  64 bits        s  16 or 32                a  an address in the access's space
 *
 * An operation stands in a kernel ALWAYS, or UNTIL a stage is reached, or is made FOR a stage by the passes that lead
 * there, or stands only in one that is ALLOCATED. */
#ifndef IR_OPCODES_H
#define IR_OPCODES_H

/* clang-format off */
#define IR_OPCODES(X) \
    /* phi: a source for each predecessor, in their order */ \
    X(PHI, phi, "x", "=*", BITS, UNTIL(ALLOCATED), IR_PINNED) \
    X(MOV, mov, "x", "x", BITS, ALWAYS, IR_PURE) \
    /* select: if true, if false, condition; a predicate replaces the last */ \
    X(SELECT, select, "x", "==b?", BITS, ALWAYS, IR_PURE) \
    \
    X(IADD, iadd, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(ISUB, isub, "i", "==", SIGNED, UNTIL(SELECTED), IR_PURE) \
    X(IMUL, imul, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(SMUL_HIGH, smul_high, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(UMUL_HIGH, umul_high, "i", "==", UNSIGNED, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(UMUL_WIDE, umul_wide, "d", "ww", UNSIGNED, FOR(SELECTED), IR_PURE | IR_COMMUTES) \
    X(UMUL_BOTH, umul_both, "ww", "ww", UNSIGNED, FOR(SELECTED), IR_GIVES_HALVES) /* the low dword, and the high one */ \
    /* add_carry: a + b, and c + the carry out of that */ \
    X(ADD_CARRY, add_carry, "ww", "www", UNSIGNED, FOR(SELECTED), IR_GIVES_HALVES) \
    /* sdiv: never traps; with 64 bits the divisor is an immediate */ \
    X(SDIV, sdiv, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_DIVIDES) \
    X(UDIV, udiv, "i", "==", UNSIGNED, ALWAYS, IR_PURE | IR_DIVIDES) \
    X(SREM, srem, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_DIVIDES) \
    X(UREM, urem, "i", "==", UNSIGNED, ALWAYS, IR_PURE | IR_DIVIDES) \
    X(IABS, iabs, "i", "=", SIGNED, UNTIL(SELECTED), IR_PURE) \
    X(SMIN, smin, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_COMMUTES | IR_BOUNDS) \
    X(SMAX, smax, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_COMMUTES | IR_BOUNDS) \
    X(UMIN, umin, "i", "==", UNSIGNED, ALWAYS, IR_PURE | IR_COMMUTES | IR_BOUNDS) \
    X(UMAX, umax, "i", "==", UNSIGNED, ALWAYS, IR_PURE | IR_COMMUTES | IR_BOUNDS) \
    X(SADD_SAT, sadd_sat, "i", "==", SIGNED, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(UADD_SAT, uadd_sat, "i", "==", UNSIGNED, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(SSUB_SAT, ssub_sat, "i", "==", SIGNED, UNTIL(LEGAL), IR_PURE) \
    X(USUB_SAT, usub_sat, "i", "==", UNSIGNED, UNTIL(LEGAL), IR_PURE) \
    \
    X(AND, and, "l", "==", BITS, ALWAYS, IR_PURE | IR_COMMUTES | IR_BITWISE) \
    X(OR, or, "l", "==", BITS, ALWAYS, IR_PURE | IR_COMMUTES | IR_BITWISE) \
    X(XOR, xor, "l", "==", BITS, ALWAYS, IR_PURE | IR_COMMUTES | IR_BITWISE) \
    X(NOT, not, "l", "=", BITS, ALWAYS, IR_PURE) \
    X(SHL, shl, "i", "=w", UNSIGNED, ALWAYS, IR_PURE | IR_SHIFTS)        /* a count is taken modulo the size */ \
    X(LSHR, lshr, "i", "=w", UNSIGNED, ALWAYS, IR_PURE | IR_SHIFTS) \
    X(ASHR, ashr, "i", "=w", SIGNED, ALWAYS, IR_PURE | IR_SHIFTS) \
    X(ROTL, rotl, "i", "=w", UNSIGNED, ALWAYS, IR_PURE | IR_SHIFTS) \
    /* sext: extends the sign of the low N bits; N is an immediate */ \
    X(SEXT, sext, "i", "=w", SIGNED, UNTIL(SELECTED), IR_PURE) \
    X(BIT_REVERSE, bit_reverse, "i", "=", UNSIGNED, ALWAYS, IR_PURE) \
    X(POPCOUNT, popcount, "i", "=", UNSIGNED, ALWAYS, IR_PURE) \
    X(CLZ, clz, "i", "=", UNSIGNED, ALWAYS, IR_PURE)                     /* both give the size for zero */ \
    X(CTZ, ctz, "i", "=", UNSIGNED, UNTIL(LEGAL), IR_PURE) \
    X(FIND_LOW_BIT, find_low_bit, "w", "w", UNSIGNED, ALWAYS, IR_PURE)   /* -1 for zero */ \
    /* bit_extract: the a bits of c from bit b on; both count modulo 32 */ \
    X(BIT_EXTRACT, bit_extract, "w", "www", UNSIGNED, FOR(SELECTED), IR_PURE) \
    /* bit_insert: (b << ctz(a) & a) | (c & ~a), for a != 0 */ \
    X(BIT_INSERT, bit_insert, "w", "www", UNSIGNED, FOR(SELECTED), IR_PURE) \
    \
    X(FADD, fadd, "f", "==", FLOAT, ALWAYS, IR_PURE | IR_COMMUTES | IR_SATURATES) \
    X(FMUL, fmul, "f", "==", FLOAT, ALWAYS, IR_PURE | IR_COMMUTES | IR_SATURATES) \
    /* fmad: a * b + c, as the hardware's mad rounds it */ \
    X(FMAD, fmad, "f", "===", FLOAT, ALWAYS, IR_PURE | IR_COMMUTES | IR_SATURATES) \
    /* fdiv: OpenCL's 2.5 ulp over the whole range */ \
    X(FDIV, fdiv, "s", "==", FLOAT, UNTIL(LEGAL), IR_PURE | IR_NEEDS_SINGLE) \
    X(FNEG, fneg, "f", "=", FLOAT, UNTIL(SELECTED), IR_PURE) \
    X(FABS, fabs, "f", "=", FLOAT, UNTIL(SELECTED), IR_PURE) \
    X(FMIN, fmin, "f", "==", FLOAT, ALWAYS, IR_PURE | IR_COMMUTES)       /* of a NaN and a number, the number */ \
    X(FMAX, fmax, "f", "==", FLOAT, ALWAYS, IR_PURE | IR_COMMUTES) \
    X(FLOOR, floor, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_NEEDS_SINGLE) \
    X(CEIL, ceil, "s", "=", FLOAT, UNTIL(LEGAL), IR_PURE | IR_NEEDS_SINGLE) \
    X(TRUNC, trunc, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_NEEDS_SINGLE) \
    X(RINT, rint, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_NEEDS_SINGLE) \
    /* frcp: the maths unit, with its own accuracy and special cases */ \
    X(FRCP, frcp, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FRSQRT, frsqrt, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FSQRT, fsqrt, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FEXP2, fexp2, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FLOG2, flog2, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FSIN, fsin, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FCOS, fcos, "s", "=", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    X(FPOW, fpow, "s", "==", FLOAT, ALWAYS, IR_PURE | IR_MATH | IR_NEEDS_SINGLE) \
    /* fquotient: fdiv of floats, on parts whose maths unit does all of it */ \
    X(FQUOTIENT, fquotient, "w", "ww", FLOAT, ALWAYS, IR_PURE | IR_MATH) \
    \
    X(SCMP, scmp, "b?", "i<", SIGNED, ALWAYS, IR_PURE | IR_COMPARES)     /* by `condition`; eq and ne use scmp */ \
    X(UCMP, ucmp, "b?", "i<", UNSIGNED, ALWAYS, IR_PURE | IR_COMPARES) \
    X(FCMP, fcmp, "b?", "f<", FLOAT, ALWAYS, IR_PURE | IR_COMPARES)      /* a NaN makes only ne true */ \
    \
    X(MASK, mask, "w", "b", BITS, UNTIL(SELECTED), IR_PURE)              /* 0 or -1 */ \
    X(PACK, pack, "d", "ww", BITS, ALWAYS, IR_PURE)                      /* low, high */ \
    X(LOW, low, "w", "d", BITS, UNTIL(SELECTED), IR_PURE) \
    X(HIGH, high, "w", "d", BITS, UNTIL(SELECTED), IR_PURE) \
    X(HALF_TO_BITS, half_to_bits, "w", "h", BITS, UNTIL(SELECTED), IR_PURE) /* with zeros above */ \
    X(BITS_TO_HALF, bits_to_half, "h", "w", BITS, UNTIL(SELECTED), IR_PURE) /* the low 16 bits */ \
    X(S2F, s2f, "f", "i", SIGNED, ALWAYS, IR_PURE | IR_CONVERTS)         /* to nearest even */ \
    X(U2F, u2f, "f", "i", UNSIGNED, ALWAYS, IR_PURE | IR_CONVERTS) \
    /* f2f: 16 <-> 32 <-> 64; with `saturate` also between equal sizes */ \
    X(F2F, f2f, "f", "f", FLOAT, ALWAYS, IR_PURE | IR_CONVERTS) \
    /* f2s: toward zero, saturating, and 0 for a NaN */ \
    X(F2S, f2s, "i", "f", FLOAT, ALWAYS, IR_PURE | IR_CONVERTS) \
    X(F2U, f2u, "i", "f", FLOAT, ALWAYS, IR_PURE | IR_CONVERTS) \
    /* narrow: saturated into the subword `index`; the rest is junk */ \
    X(NARROW, narrow, "w", "w", SIGNED, FOR(SELECTED), IR_PURE) \
    X(FNARROW, fnarrow, "w", "w", FLOAT, FOR(SELECTED), IR_PURE)         /* the same after f2s */ \
    \
    X(PARAM, param, "w", "", BITS, UNTIL(SELECTED), IR_PURE)             /* what the launch supplies: `param` */ \
    X(GROUP_ID, group_id, "w", "", BITS, UNTIL(SELECTED), IR_PURE)       /* the hardware's, in dimension `index` */ \
    X(LOCAL_ID, local_id, "w", "", BITS, UNTIL(SELECTED), IR_PURE | IR_VARIES) \
    X(ROW_ID, row_id, "w", "", BITS, UNTIL(SELECTED), IR_PURE)           /* a local id that all lanes share */ \
    X(THREAD_INDEX, thread_index, "w", "", BITS, UNTIL(SELECTED), IR_PURE) /* within the work-group */ \
    X(LANE_ID, lane_id, "w", "", BITS, ALWAYS, IR_PURE | IR_VARIES) \
    X(WIDTH, width, "w", "", BITS, UNTIL(ALLOCATED), IR_PURE)            /* lanes a thread */ \
    \
    /* buffer: a pointer to argument or binary_buffer `index` */ \
    X(BUFFER, buffer, "i", "", BITS, UNTIL(LEGAL), IR_PURE) \
    X(FRAME, frame, "w", "", BITS, UNTIL(LEGAL), IR_PURE)                /* the private address of variable `frame` */ \
    /* ptradd: pointer + bytes: an iadd that keeps the pointer's origin */ \
    X(PTRADD, ptradd, "i", "==", SIGNED, UNTIL(LEGAL), IR_PURE) \
    /* to_first_lane: the bytes from a global pointer to where lane 0 has it; that lane must be active */ \
    X(TO_FIRST_LANE, to_first_lane, "w", "i", BITS, UNTIL(LEGAL), IR_CONVERGES) \
    X(LOAD, load, "ww*", "a", BITS, UNTIL(SELECTED), IR_READS | IR_ACCESSES) /* address; see ir_memory */ \
    X(STORE, store, "", "aww*", BITS, UNTIL(SELECTED), IR_WRITES | IR_ACCESSES) /* address, data */ \
    /* atomic: address, operands (expected first) -> old value */ \
    X(ATOMIC, atomic, "w?w?", "aww*", BITS, UNTIL(SELECTED), IR_READS | IR_WRITES | IR_VARIES | IR_ACCESSES) \
    /* read_element: of the work-item's arrays in registers; see `element` */ \
    X(READ_ELEMENT, read_element, "w", "w", BITS, ALWAYS, IR_READS | IR_VARIES | IR_INDEXES) \
    X(WRITE_ELEMENT, write_element, "", "ww", BITS, ALWAYS, IR_WRITES | IR_INDEXES) \
    X(FENCE, fence, "", "", BITS, UNTIL(SELECTED), IR_READS | IR_WRITES) /* `index` holds ir_fence bits */ \
    /* barrier: orders no memory without a fence; `index` holds an ir_barrier */ \
    X(BARRIER, barrier, "", "", BITS, UNTIL(SELECTED), IR_READS | IR_WRITES | IR_CONVERGES) \
    /* image_sample: 1 to 3 coordinates, as the sampler takes them; or 3 and a level of detail */ \
    X(IMAGE_SAMPLE, image_sample, "wwww", "ww?w?w?", FLOAT, UNTIL(SELECTED), IR_READS | IR_HAS_IMAGE) \
    /* image_fetch: the same with whole numbers and no sampler */ \
    X(IMAGE_FETCH, image_fetch, "wwww", "ww?w?w?", SIGNED, UNTIL(SELECTED), IR_READS | IR_HAS_IMAGE) \
    /* image_load: through the data port, so it sees earlier writes */ \
    X(IMAGE_LOAD, image_load, "wwww", "ww?w?", SIGNED, UNTIL(SELECTED), IR_READS | IR_HAS_IMAGE) \
    /* image_store: coordinates, then four channels */ \
    X(IMAGE_STORE, image_store, "", "wwwwww?w?w?", BITS, UNTIL(SELECTED), IR_WRITES | IR_HAS_IMAGE) \
    /* image_block_load: see ir_image */ \
    X(IMAGE_BLOCK_LOAD, image_block_load, "ww*", "ww", BITS, UNTIL(SELECTED), \
      IR_READS | IR_VARIES | IR_CONVERGES | IR_HAS_IMAGE) \
    /* image_block_store: x, y, then the rows */ \
    X(IMAGE_BLOCK_STORE, image_block_store, "", "wwww*", BITS, UNTIL(SELECTED), IR_WRITES | IR_CONVERGES | IR_HAS_IMAGE) \
    \
    X(SHUFFLE, shuffle, "w", "ww", BITS, ALWAYS, IR_CONVERGES)           /* a as the active lane b sees it */ \
    /* ballot: a bit for each active lane in which the boolean holds */ \
    X(BALLOT, ballot, "w", "b", BITS, ALWAYS, IR_CONVERGES) \
    /* reduce: the active lanes' values, combined by `reduction` */ \
    X(REDUCE, reduce, "w", "w", BITS, ALWAYS, IR_CONVERGES) \
    /* scan: the same of those up to each lane, within its cluster */ \
    X(SCAN, scan, "w", "w", BITS, ALWAYS, IR_CONVERGES | IR_VARIES) \
    /* clock: the EU's count of clocks, low first; no access moves past it */ \
    X(CLOCK, clock, "ww", "", BITS, ALWAYS, IR_READS | IR_WRITES | IR_VARIES) \
    \
    X(ARGUMENTS, arguments, "x*", "", BITS, ALWAYS, IR_PINNED | IR_VARIES) /* opens a function that is called */ \
    /* call: of `callee`; never recursive */ \
    X(CALL, call, "x*", "x*", BITS, ALWAYS, IR_READS | IR_WRITES | IR_VARIES | IR_CONVERGES) \
    X(JUMP, jump, "", "", BITS, ALWAYS, IR_ENDS_BLOCK) \
    /* branch: to successor 0 if its boolean, or later its predicate, holds */ \
    X(BRANCH, branch, "", "b?", BITS, ALWAYS, IR_ENDS_BLOCK) \
    /* return: at most one in a function, in its last block */ \
    X(RETURN, return, "", "x*", BITS, ALWAYS, IR_ENDS_BLOCK) \
    \
    X(SEND, send, "x*", "x*", BITS, FOR(SELECTED), IR_READS | IR_WRITES) /* a message: `send` */ \
    X(SWAP, swap, "xx", "xx", BITS, ALLOCATED, IR_PINNED)                /* exchanges two registers */ \
    /* spill: to byte `index` of the thread's scratch, active lanes only */ \
    X(SPILL, spill, "", "x", BITS, ALLOCATED, IR_WRITES) \
    X(FILL, fill, "x", "", BITS, ALLOCATED, IR_READS)
/* clang-format on */

#endif
