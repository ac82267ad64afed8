/* Moves, arithmetic, comparisons and conversions. Most operations are one instruction, which `selections` names. The
 * others go through the temporaries, and read all their sources before they write their result, so the allocator may
 * give the two one register. On a part that cannot multiply dwords:
 *
 *     %0 = imul %0, %1     ->     mul t %0 %1.high_word
 *                                 mul %0 %0 %1.low_word
 *                                 add %0.high_word %0.high_word t.low_word
 */
#include "emit/emitter.h"

enum { CR0_TOWARD_ZERO = 3 << 4 };

static const struct selection {
    uint8_t opcode;
    uint8_t function, condition;
    bool saturates;
    bool sets_flag;    /* its own condition tests the result as the IR means it */
    bool needs_dwords; /* it would see a subword at the subword's own width */
} selections[IR_OP_COUNT] = {
    [IR_IADD] = {.opcode = ISA_ADD, .sets_flag = true},
    [IR_UMUL_WIDE] = {.opcode = ISA_MUL, .needs_dwords = true},
    [IR_SDIV] = {.opcode = ISA_MATH, .function = ISA_MATH_QUOTIENT},
    [IR_UDIV] = {.opcode = ISA_MATH, .function = ISA_MATH_QUOTIENT},
    [IR_SREM] = {.opcode = ISA_MATH, .function = ISA_MATH_REMAINDER},
    [IR_UREM] = {.opcode = ISA_MATH, .function = ISA_MATH_REMAINDER},
    [IR_SMIN] = {.opcode = ISA_SEL, .condition = ISA_LT},
    [IR_SMAX] = {.opcode = ISA_SEL, .condition = ISA_GE},
    [IR_UMIN] = {.opcode = ISA_SEL, .condition = ISA_LT},
    [IR_UMAX] = {.opcode = ISA_SEL, .condition = ISA_GE},
    [IR_SADD_SAT] = {.opcode = ISA_ADD, .saturates = true},
    [IR_UADD_SAT] = {.opcode = ISA_ADD, .saturates = true},
    [IR_AND] = {.opcode = ISA_AND, .sets_flag = true},
    [IR_OR] = {.opcode = ISA_OR, .sets_flag = true},
    [IR_XOR] = {.opcode = ISA_XOR, .sets_flag = true},
    [IR_NOT] = {.opcode = ISA_NOT, .sets_flag = true, .needs_dwords = true},
    [IR_SHL] = {.opcode = ISA_SHL},
    [IR_LSHR] = {.opcode = ISA_SHR},
    [IR_ASHR] = {.opcode = ISA_ASR},
    [IR_ROTL] = {.opcode = ISA_ROL, .needs_dwords = true},
    [IR_BIT_REVERSE] = {.opcode = ISA_BFREV, .needs_dwords = true},
    [IR_POPCOUNT] = {.opcode = ISA_CBIT},
    [IR_CLZ] = {.opcode = ISA_LZD, .needs_dwords = true},
    [IR_FIND_LOW_BIT] = {.opcode = ISA_FBL, .needs_dwords = true},
    [IR_BIT_EXTRACT] = {.opcode = ISA_BFE},
    [IR_BIT_INSERT] = {.opcode = ISA_BFI2},
    [IR_FMAD] = {.opcode = ISA_MAD},
    [IR_FADD] = {.opcode = ISA_ADD, .sets_flag = true},
    [IR_FMUL] = {.opcode = ISA_MUL, .sets_flag = true},
    [IR_FMIN] = {.opcode = ISA_SEL, .condition = ISA_LT},
    [IR_FMAX] = {.opcode = ISA_SEL, .condition = ISA_GE},
    [IR_FLOOR] = {.opcode = ISA_RNDD},
    [IR_TRUNC] = {.opcode = ISA_RNDZ},
    [IR_RINT] = {.opcode = ISA_RNDE},
    [IR_FRCP] = {.opcode = ISA_MATH, .function = ISA_MATH_INV},
    [IR_FRSQRT] = {.opcode = ISA_MATH, .function = ISA_MATH_RSQ},
    [IR_FSQRT] = {.opcode = ISA_MATH, .function = ISA_MATH_SQRT},
    [IR_FEXP2] = {.opcode = ISA_MATH, .function = ISA_MATH_EXP},
    [IR_FLOG2] = {.opcode = ISA_MATH, .function = ISA_MATH_LOG},
    [IR_FSIN] = {.opcode = ISA_MATH, .function = ISA_MATH_SIN},
    [IR_FCOS] = {.opcode = ISA_MATH, .function = ISA_MATH_COS},
    [IR_FQUOTIENT] = {.opcode = ISA_MATH, .function = ISA_MATH_FDIV},
    [IR_FPOW] = {.opcode = ISA_MATH, .function = ISA_MATH_POW},
};

static const uint8_t conditions[] = {[IR_ALWAYS] = ISA_ALWAYS, [IR_EQ] = ISA_EQ, [IR_NE] = ISA_NE, [IR_LT] = ISA_LT,
                                     [IR_GE] = ISA_GE,         [IR_GT] = ISA_GT, [IR_LE] = ISA_LE};

static enum isa_type type_of(enum ir_source_kind kind, enum ir_size size)
{
    if (kind == IR_KIND_FLOAT && size == IR_16)
        return ISA_HF;
    if (kind == IR_KIND_FLOAT)
        return size == IR_64 ? ISA_DF : ISA_F;
    if (size == IR_64)
        return kind == IR_KIND_SIGNED ? ISA_Q : ISA_UQ;
    return kind == IR_KIND_SIGNED ? ISA_D : ISA_UD;
}

static enum isa_type source_type(const struct ir_inst *inst)
{
    return type_of(ir_ops[inst->op].kind, ir_read_size(inst->srcs[0]));
}

static struct isa_operand result(const struct emitter *e, const struct ir_inst *inst, enum isa_type type)
{
    return inst->def_count ? emit_result(e, inst->defs[0], type) : isa_arf(ISA_NULL, type);
}

/* Gives the instruction that writes the result what the IR asks of it. */
static struct isa_inst with_controls(const struct emitter *e, const struct ir_inst *inst, struct isa_inst last)
{
    last.saturate |= inst->saturate;
    if (inst->predicate) {
        last.predicate = ISA_PER_LANE;
        last.inverts_predicate = inst->predicate == IR_UNLESS_FLAG;
    }
    if (last.predicate || (last.condition && last.opcode != ISA_SEL))
        last.flag = emit_flag(e, inst->flag);
    return last;
}

static void finish(struct emitter *e, const struct ir_inst *inst, struct isa_inst last)
{
    emit(e, with_controls(e, inst, last));
}

/* Extends a subword to a dword in the temporaries of source `index`. Modifiers stay with the result. */
static struct isa_operand widen(struct emitter *e, unsigned index, struct isa_operand src, enum isa_type type)
{
    struct isa_operand wide = emit_temporary(e, 2 * index, type, 4), plain = src;
    plain.negate = plain.absolute = false;
    emit_move(e, wide, plain);
    wide.negate = src.negate;
    wide.absolute = src.absolute;
    return wide;
}

/* The hardware takes a signed subword for a negative number, where an unsigned operation means the bits of its dword.
 */
static struct isa_operand source(struct emitter *e, const struct ir_inst *inst, unsigned index, enum isa_type type,
                                 bool needs_dwords)
{
    struct isa_operand src = emit_operand(e, inst->srcs[index], type);
    bool means_bits = ir_ops[inst->op].kind == IR_KIND_UNSIGNED && inst->op != IR_SHL;
    if (src.type != type && (needs_dwords || (means_bits && isa_types[src.type].is_signed)))
        return widen(e, index, src, type);
    if ((src.negate || src.absolute) && (ir_ops[inst->op].properties & IR_MATH) && !e->part->has_math_modifiers) {
        struct isa_operand plain = emit_temporary(e, 2 * index, type, 4);
        emit_move(e, plain, src);
        return plain;
    }
    return src;
}

static bool same_place(struct isa_operand a, struct isa_operand b)
{
    return a.file == b.file && isa_byte(a) == isa_byte(b);
}

static struct isa_operand dword_of(struct isa_operand x, unsigned half)
{
    return x.file == ISA_IMMEDIATE ? isa_immediate(ISA_UD, (uint32_t)(x.bits >> 32 * half))
                                   : isa_subscript(x, ISA_UD, 4 * half);
}

/* Emits a move or a selection of 64 bits. A raw move of doubles keeps every bit; where there are none, or for an
 * immediate that the part cannot hold, each half goes alone. */
static void emit_wide_copy(struct emitter *e, struct isa_inst copy)
{
    bool has_immediate = copy.src[0].file == ISA_IMMEDIATE;
    if (e->part->has_int64 || (e->part->has_fp64 && !has_immediate && e->lanes > 1)) {
        copy.dst.type = copy.src[0].type = copy.src[1].type = e->part->has_int64 ? ISA_UQ : ISA_DF;
        emit(e, copy);
        return;
    }
    for (unsigned half = 0; half < 2; half++) {
        struct isa_inst piece = copy;
        piece.dst = dword_of(copy.dst, half);
        for (unsigned i = 0; i < isa_source_count(&copy); i++)
            piece.src[i] = dword_of(copy.src[i], half);
        emit(e, piece);
    }
}

void emit_copy(struct emitter *e, struct isa_inst copy)
{
    /* A raw move of floats keeps every bit too, and may take either pipe. */
    bool is_raw =
        copy.opcode == ISA_MOV && copy.dst.type == ISA_UD && copy.src[0].type == ISA_UD && copy.src[0].file == ISA_GRF;
    if (is_raw && e->part->has_one_integer_pipe && copy.src[0].stride <= 1)
        copy.dst.type = copy.src[0].type = ISA_F;
    (isa_size(copy.dst) == 8 ? emit_wide_copy : emit)(e, copy);
}

static enum isa_type copy_type(const struct ir_inst *inst)
{
    if (inst->defs[0].file == IR_FILE_PACKED)
        return ISA_UW;
    bool is_signed = false;
    ir_for_each_src(src, inst)
        is_signed |= src->negate || src->absolute || ir_subword_is_signed(src->subword);
    return type_of(is_signed ? IR_KIND_SIGNED : IR_KIND_BITS, ir_read_size(inst->srcs[0]));
}

static void emit_mov(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type = copy_type(inst);
    struct isa_inst move = unary(ISA_MOV, result(e, inst, type), emit_operand(e, inst->srcs[0], type));
    bool changes_nothing = same_place(move.dst, move.src[0]) && move.src[0].type == type && type != ISA_D;
    if (inst->srcs[0].kind != IR_UNDEFINED && !changes_nothing)
        emit_copy(e, with_controls(e, inst, move));
}

static void emit_select(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type = copy_type(inst);
    struct isa_inst select = binary(ISA_SEL, result(e, inst, type), emit_operand(e, inst->srcs[0], type),
                                    emit_operand(e, inst->srcs[1], type));
    emit_copy(e, with_controls(e, inst, select));
}

static void emit_swap(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type =
        type_of(IR_KIND_BITS, inst->srcs[0].file == IR_FILE_WIDE ? IR_64 : ir_read_size(inst->srcs[0]));
    struct isa_operand a = emit_result(e, inst->srcs[0], type), b = emit_result(e, inst->srcs[1], type);
    struct isa_operand held = emit_temporary(e, 0, a.type, isa_size(a));
    emit_copy(e, unary(ISA_MOV, held, a));
    emit_copy(e, unary(ISA_MOV, a, b));
    emit_copy(e, unary(ISA_MOV, b, held));
}

static bool lies_in_dword(struct isa_operand src, struct isa_operand dword)
{
    return src.file == ISA_GRF && isa_byte(src) / 4 == isa_byte(dword) / 4;
}

static void emit_pack(struct emitter *e, const struct ir_inst *inst)
{
    struct isa_operand dst = result(e, inst, ISA_UQ), halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] = emit_operand(e, inst->srcs[i], inst->srcs[i].negate || inst->srcs[i].absolute ? ISA_D : ISA_UD);
    if (lies_in_dword(halves[1], dst))
        halves[1] = widen(e, 1, halves[1], ISA_D);
    for (unsigned i = 0; i < 2; i++) {
        bool is_there = same_place(dword_of(dst, i), halves[i]) && halves[i].type == ISA_UD;
        if (!is_there && inst->srcs[i].kind != IR_UNDEFINED)
            emit_move(e, dword_of(dst, i), halves[i]);
    }
}

static struct isa_operand word_of(struct isa_operand x, unsigned half)
{
    return x.file == ISA_IMMEDIATE ? isa_immediate(ISA_UW, (uint16_t)(x.bits >> 16 * half))
                                   : isa_subscript(x, ISA_UW, 2 * half);
}

/* An immediate that fits a word, signed or not. */
static struct isa_operand as_word(struct isa_operand x)
{
    return isa_immediate(x.bits <= UINT16_MAX ? ISA_UW : ISA_W, (uint16_t)x.bits);
}

/* Of the product with the upper word, only the low word counts, and only towards the result's upper word. */
static void emit_multiply_by_words(struct emitter *e, struct isa_operand dst, struct isa_operand a,
                                   struct isa_operand b)
{
    struct isa_operand upper = emit_temporary(e, e->first_lane / 8, ISA_D, 4);
    emit(e, binary(ISA_MUL, upper, a, word_of(b, 1)));
    emit(e, binary(ISA_MUL, dst, a, word_of(b, 0)));
    emit(e, binary(ISA_ADD, word_of(dst, 1), word_of(dst, 1), word_of(upper, 0)));
}

/* A product with a word is twice as fast, and the only kind that some parts have. The word must come second. */
static void emit_multiply(struct emitter *e, const struct ir_inst *inst)
{
    struct isa_operand a = emit_operand(e, inst->srcs[0], ISA_D), b = emit_operand(e, inst->srcs[1], ISA_D);
    if (b.file == ISA_IMMEDIATE && (b.bits <= UINT16_MAX || b.bits >= (uint32_t)INT16_MIN))
        b = as_word(b);
    if (isa_size(b) == 4 && !e->part->has_dword_multiply) {
        emit_multiply_by_words(e, result(e, inst, ISA_D), a, b);
        return;
    }
    if (isa_size(a) < 4 && isa_size(b) == 4 && b.file != ISA_IMMEDIATE) {
        struct isa_operand word = a;
        a = b;
        b = word;
    } else if (isa_size(a) < 4 && isa_size(b) == 4) {
        a = widen(e, 0, a, ISA_D);
    }
    finish(e, inst, binary(ISA_MUL, result(e, inst, ISA_D), a, b));
}

static struct isa_operand accumulated(enum isa_type type)
{
    struct isa_operand accumulator = isa_arf(ISA_ACCUMULATOR, type);
    accumulator.stride = 1;
    return accumulator;
}

/* The accumulator holds eight products, aligned with mach's destination. Their low dwords stay in it. */
static void emit_multiply_high(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type = source_type(inst);
    unsigned first_lane = e->first_lane, lanes = e->lanes;
    e->lanes = lanes < 8 ? lanes : 8;
    for (; e->first_lane < first_lane + lanes; e->first_lane += e->lanes) {
        struct isa_operand a = source(e, inst, 0, type, true), b = source(e, inst, 1, type, true);
        struct isa_operand dst = emit_result(e, inst->defs[inst->def_count - 1], type);
        struct isa_inst low = binary(ISA_MUL, isa_arf(ISA_ACCUMULATOR, type), a, word_of(b, 0)),
                        high = binary(ISA_MACH, dst, a, b);
        high.writes_accumulator = true;
        emit_unmasked(e, e->lanes, low);
        if (dst.offset || (e->first_lane && device_needs(e->part, WA_FIRST_QUARTER_MACH))) {
            high.dst = emit_temporary(e, 1, type, 4);
            emit_unmasked(e, e->lanes, high);
            emit_move(e, dst, high.dst);
        } else {
            emit(e, high);
        }
        if (inst->op == IR_UMUL_BOTH)
            emit_move(e, result(e, inst, type), accumulated(type));
    }
    e->first_lane = first_lane;
    e->lanes = lanes;
}

/* addc leaves eight carries in the accumulator. A sum that would overwrite the third source waits in a temporary. */
static void emit_add_with_carry(struct emitter *e, const struct ir_inst *inst)
{
    unsigned first_lane = e->first_lane, lanes = e->lanes;
    for (e->lanes = 8; e->first_lane < first_lane + lanes; e->first_lane += e->lanes) {
        struct isa_operand sum = result(e, inst, ISA_UD), upper = emit_operand(e, inst->srcs[2], ISA_UD);
        bool must_wait = same_place(sum, upper);
        struct isa_inst add = binary(ISA_ADDC, must_wait ? emit_temporary(e, 0, ISA_UD, 4) : sum,
                                     emit_operand(e, inst->srcs[0], ISA_UD), emit_operand(e, inst->srcs[1], ISA_UD));
        add.writes_accumulator = true;
        emit(e, add);
        emit(e, binary(ISA_ADD, emit_result(e, inst->defs[1], ISA_UD), accumulated(ISA_UD), upper));
        if (must_wait)
            emit_move(e, sum, add.dst);
    }
    e->first_lane = first_lane;
    e->lanes = lanes;
}

/* Negation wraps at 32 bits before the sum saturates (Mesa's lower_sub_sat), so a - b is made as ~(~a + b). */
static void emit_saturating_difference(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type = source_type(inst);
    unsigned subtracted = inst->srcs[1].negate;
    struct isa_operand a = source(e, inst, !subtracted, type, true), b = source(e, inst, subtracted, type, true);
    struct isa_operand held = emit_temporary(e, 2 * !subtracted, type, 4);
    b.negate = false;
    if (a.file == ISA_IMMEDIATE)
        a.bits = (uint32_t)~a.bits;
    else
        emit(e, unary(ISA_NOT, held, a));
    struct isa_inst sum = binary(ISA_ADD, held, b, a.file == ISA_IMMEDIATE ? a : held);
    sum.saturate = true;
    emit(e, sum);
    finish(e, inst, unary(ISA_NOT, result(e, inst, type), held));
}

/* A move of doubles would take its turn in the one pipe that has them, where dwords can take the other. */
static void spread_double(struct emitter *e, struct isa_operand to, struct isa_operand scalar, unsigned lanes)
{
    if (e->part->has_one_integer_pipe) {
        emit_unmasked(e, lanes, unary(ISA_MOV, to, scalar));
        return;
    }
    to.type = ISA_UD;
    emit_unmasked(e, 2 * lanes, unary(ISA_MOV, to, isa_repeat_pair(scalar)));
}

/* Align16 cannot replicate a double, so a uniform one is spread over a whole source, once for all ranges. */
static void emit_double_ternary(struct emitter *e, const struct ir_inst *inst, struct isa_inst ternary)
{
    unsigned used = 0, first_lane = e->first_lane, lanes = e->lanes;
    unsigned piece = ternary.src[0].stride || ternary.src[1].stride || ternary.src[2].stride ? 8 : 4;
    for (struct isa_operand *src = ternary.src; src < ternary.src + 3; src++) {
        if (src->stride)
            continue;
        struct isa_operand spread = emit_temporary(e, used, ISA_DF, 8);
        spread.negate = src->negate;
        spread.absolute = src->absolute;
        if (!first_lane)
            spread_double(e, emit_temporary(e, used, ISA_DF, 8),
                          isa_grf(src->reg * ISA_REGISTER_SIZE + src->offset, ISA_DF, 0), piece);
        *src = spread;
        used += piece / 4;
    }
    if (lanes == 1) {
        struct isa_operand dst = ternary.dst;
        ternary.dst = emit_temporary(e, used, ISA_DF, 8);
        emit_unmasked(e, piece, ternary);
        finish(e, inst, unary(ISA_MOV, dst, ternary.dst));
        return;
    }
    for (e->lanes = piece; e->first_lane < first_lane + lanes; e->first_lane += piece) {
        finish(e, inst, ternary);
        ternary.dst = isa_advance(ternary.dst, piece);
        for (struct isa_operand *src = ternary.src; src < ternary.src + 3; src++)
            if (src->reg < e->reserved.temporaries)
                *src = isa_advance(*src, piece);
    }
    e->first_lane = first_lane;
    e->lanes = lanes;
}

/* Gives each uniform source a register of copies, once for all ranges. The first temporary is left for a result. */
static void spread_halves(struct emitter *e, struct isa_inst *ternary)
{
    for (unsigned i = 0; i < 3; i++) {
        if (ternary->src[i].stride)
            continue;
        struct isa_operand spread = emit_temporary(e, 1 + i, ISA_HF, 2);
        if (!e->first_lane)
            emit_unmasked(e, 16, unary(ISA_MOV, spread, ternary->src[i]));
        ternary->src[i] = spread;
    }
}

static void emit_ternary(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type = source_type(inst);
    bool is_mad = inst->op == IR_FMAD, has_align1 = e->part->has_align1_ternary;
    struct isa_operand dst = result(e, inst, type);
    struct isa_inst ternary = {.opcode = selections[inst->op].opcode, .dst = dst};
    for (unsigned i = 0; i < 3; i++) /* mad takes its addend first */
        ternary.src[(i + is_mad) % 3] = emit_operand(e, inst->srcs[i], type);
    if (type == ISA_HF && device_needs(e->part, WA_SPREAD_TERNARY_HALVES))
        spread_halves(e, &ternary);

    if (type == ISA_DF) {
        emit_double_ternary(e, inst, ternary);
    } else if (type == ISA_HF && inst->is_scalar && !has_align1) {
        /* A write mask counts dwords, so the one half is computed eight times. */
        ternary.dst = emit_temporary(e, 0, ISA_HF, 2);
        emit_unmasked(e, 8, ternary);
        finish(e, inst, unary(ISA_MOV, dst, ternary.dst));
    } else if (has_align1 && inst->is_scalar && dst.offset % 8) {
        ternary.dst = emit_temporary(e, 0, type, 4);
        emit(e, ternary);
        finish(e, inst, unary(ISA_MOV, dst, ternary.dst));
    } else {
        finish(e, inst, ternary);
    }
}

/* cmp always writes a flag. Where the IR gives it none, it takes one that is dead, or keeps f0 in a0 meanwhile. */
static void emit_unflagged_compare(struct emitter *e, const struct ir_inst *inst, struct isa_inst compare)
{
    unsigned spare = __builtin_ctz(~inst->mark), count = e->width == 32 ? 2 : 4;
    if (spare < count) {
        compare.flag = emit_flag(e, spare);
        emit(e, compare);
        return;
    }
    struct isa_operand flag = isa_flag(0, ISA_UD), saved = emit_take_addresses(e, ISA_UD);
    emit_unmasked(e, 1, unary(ISA_MOV, saved, flag));
    emit(e, compare);
    emit_unmasked(e, 1, unary(ISA_MOV, flag, saved));
}

/* A comparison works at the size of its wider source (Ivy Bridge manual, volume 4 part 3, section 3.3.8), and neither
 * Mesa (brw_fs_nir.cpp) nor Intel's compiler (PatternMatchPass.cpp) asks it for a wider result than that. They do not
 * mix sizes here either, but to widen one source can cost a loop over bytes a tenth of its time. */
static bool must_compare_dwords(const struct emitter *e, const struct ir_inst *inst, enum isa_type type)
{
    bool has_whole_source =
        emit_operand(e, inst->srcs[0], type).type == type || emit_operand(e, inst->srcs[1], type).type == type;
    return inst->def_count && (!has_whole_source || (e->kernel->debug & DEBUG_WIDECMP));
}

/* The result of comparing halves or doubles has their size, and is then made a dword. */
static void emit_compare(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type type = source_type(inst);
    bool needs_dwords = must_compare_dwords(e, inst, type);
    struct isa_operand a = source(e, inst, 0, type, needs_dwords);
    struct isa_operand b = source(e, inst, 1, type, needs_dwords && e->kernel->debug & DEBUG_WIDECMP);
    struct isa_inst compare = binary(ISA_CMP, result(e, inst, type), a, b);
    compare.condition = conditions[inst->condition];
    bool is_resized = inst->def_count && isa_size(compare.dst) != 4;
    if (is_resized)
        compare.dst = emit_temporary(e, 0, type, type == ISA_DF ? 8 : 4);
    (inst->writes_flag ? finish : emit_unflagged_compare)(e, inst, compare);
    if (is_resized)
        emit_move(e, result(e, inst, ISA_D), isa_subscript(compare.dst, type == ISA_DF ? ISA_D : ISA_W, 0));
}

static void emit_converting_move(struct emitter *e, const struct ir_inst *inst, struct isa_inst move)
{
    bool truncates = !isa_types[move.dst.type].is_float && device_needs(e->part, WA_TRUNCATE_MODE_FOR_INTEGERS);
    if (truncates)
        emit_float_mode(e, CR0_TOWARD_ZERO, true);
    finish(e, inst, move);
    if (truncates)
        emit_float_mode(e, CR0_TOWARD_ZERO, false);
}

static enum ir_source_kind converted_kind(enum ir_op op)
{
    switch (op) {
    case IR_F2S: return IR_KIND_SIGNED;
    case IR_F2U: return IR_KIND_UNSIGNED;
    default: return IR_KIND_FLOAT;
    }
}

/* A narrower result comes out spaced like its source. On Atom parts, what becomes a double must be spaced like one. */
static void emit_conversion(struct emitter *e, const struct ir_inst *inst)
{
    enum isa_type from = source_type(inst), to = type_of(converted_kind(inst->op), inst->defs[0].size);
    struct isa_operand dst = result(e, inst, to);
    struct isa_inst move = unary(ISA_MOV, dst, emit_operand(e, inst->srcs[0], from));
    struct isa_operand *src = &move.src[0];

    bool packs = inst->defs[0].file == IR_FILE_PACKED && from != ISA_HF;
    if (packs || (from == ISA_DF && to != ISA_DF)) {
        enum isa_type bits = packs ? ISA_UW : ISA_UD;
        move.dst = emit_temporary(e, packs ? e->first_lane / 8 : 0, to, isa_types[from].size);
        emit_converting_move(e, inst, move);
        emit_move(e, isa_subscript(dst, bits, 0), isa_subscript(move.dst, bits, 0));
        return;
    }
    bool is_narrow = src->type != from, must_space = e->part->has_aligned_64bit_regions && src->stride;
    if (to == ISA_DF && from != ISA_DF && (is_narrow || must_space)) {
        struct isa_operand staged = emit_temporary(e, 0, from, e->part->has_aligned_64bit_regions ? 8 : 4);
        emit_move(e, staged, *src);
        *src = staged;
    } else if (is_narrow) {
        *src = source(e, inst, 0, from, false);
    } else if (!e->part->has_fp16 && (from == ISA_HF || to == ISA_HF)) {
        move.opcode = to == ISA_HF ? ISA_F32TO16 : ISA_F16TO32;
        (to == ISA_HF ? &move.dst : src)->type = ISA_W;
    }
    emit_converting_move(e, inst, move);
}

static void emit_narrowing(struct emitter *e, const struct ir_inst *inst)
{
    struct ir_operand narrow = inst->defs[0];
    narrow.subword = inst->index;
    struct isa_inst move =
        unary(ISA_MOV, emit_operand(e, narrow, ISA_D), emit_operand(e, inst->srcs[0], source_type(inst)));
    move.saturate = true;
    (inst->op == IR_FNARROW ? emit_converting_move : finish)(e, inst, move);
}

static void emit_selected(struct emitter *e, const struct ir_inst *inst, bool sets_flag)
{
    const struct selection *selection = &selections[inst->op];
    if (!selection->opcode)
        ir_fail(e->kernel, "internal error: the operation %s reached the emitter", ir_ops[inst->op].name);
    enum isa_type type = source_type(inst);
    struct isa_inst single = {.opcode = selection->opcode,
                              .function = selection->function,
                              .condition = sets_flag ? conditions[inst->condition] : selection->condition,
                              .saturate = selection->saturates,
                              .dst = result(e, inst, inst->op == IR_UMUL_WIDE ? ISA_UQ : type)};
    for (unsigned i = 0; i < inst->src_count; i++)
        single.src[i] = source(e, inst, i, type, selection->needs_dwords);
    if (single.dst.type == ISA_UW && single.src[1].file == ISA_IMMEDIATE)
        single.src[1] = as_word(single.src[1]);
    finish(e, inst, single);
}

static void emit_operation(struct emitter *e, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_MOV: emit_mov(e, inst); break;
    case IR_SELECT: emit_select(e, inst); break;
    case IR_SWAP: emit_swap(e, inst); break;
    case IR_PACK: emit_pack(e, inst); break;
    case IR_IMUL: emit_multiply(e, inst); break;
    case IR_ADD_CARRY: emit_add_with_carry(e, inst); break;
    case IR_UMUL_BOTH:
    case IR_SMUL_HIGH:
    case IR_UMUL_HIGH: emit_multiply_high(e, inst); break;
    case IR_FMAD:
    case IR_BIT_EXTRACT:
    case IR_BIT_INSERT: emit_ternary(e, inst); break;
    case IR_S2F:
    case IR_U2F:
    case IR_F2F:
    case IR_F2S:
    case IR_F2U: emit_conversion(e, inst); break;
    case IR_NARROW:
    case IR_FNARROW: emit_narrowing(e, inst); break;
    case IR_SADD_SAT:
    case IR_UADD_SAT:
        if (inst->srcs[0].negate != inst->srcs[1].negate) {
            emit_saturating_difference(e, inst);
            break;
        }
        /* fallthrough */
    default: emit_selected(e, inst, false); break;
    }
}

/* Sets the flag from a result, or from the source of a move that has none. */
static void emit_test(struct emitter *e, const struct ir_inst *inst)
{
    struct ir_operand tested = inst->def_count ? inst->defs[0] : inst->srcs[0];
    bool is_float =
        (ir_op_has(inst->op, IR_CONVERTS) ? converted_kind(inst->op) : ir_ops[inst->op].kind) == IR_KIND_FLOAT;
    enum isa_type type = type_of(is_float ? IR_KIND_FLOAT : IR_KIND_SIGNED, ir_read_size(tested));
    struct isa_inst test = unary(ISA_MOV, isa_arf(ISA_NULL, type), emit_operand(e, tested, type));
    test.condition = conditions[inst->condition];
    test.flag = emit_flag(e, inst->flag);
    emit(e, test);
}

void emit_arithmetic(struct emitter *e, const struct ir_inst *inst)
{
    if (inst->op == IR_SCMP || inst->op == IR_UCMP || inst->op == IR_FCMP) {
        emit_compare(e, inst);
    } else if (inst->writes_flag && selections[inst->op].sets_flag && !inst->saturate) {
        emit_selected(e, inst, true);
    } else {
        if (inst->def_count)
            emit_operation(e, inst);
        if (inst->writes_flag)
            emit_test(e, inst);
    }
}
