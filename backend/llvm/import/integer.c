/* Integer arithmetic, comparisons and intrinsics, for every width up to 64 bits. */
#include "builtins/builtins.h"
#include "llvm/import/import.h"

static uint64_t low_mask(unsigned bits)
{
    return UINT64_MAX >> (64 - bits);
}

/* Fills the bits above `bits`. A boolean becomes 32 bits. */
struct ir_operand extend(struct importer *im, struct ir_operand x, unsigned bits, bool is_signed)
{
    if (x.size == IR_BOOL)
        return is_signed ? ir_convert(&im->b, IR_MASK, IR_32, x) : ir_select(&im->b, x, ir_imm32(1), ir_imm32(0));
    if (bits == x.size)
        return x;
    return is_signed ? ir_binary(&im->b, IR_SEXT, x, ir_imm32(bits)) : ir_binary_imm(&im->b, IR_AND, x, low_mask(bits));
}

struct ir_operand resize(struct importer *im, struct ir_operand x, unsigned from, unsigned to, bool is_signed)
{
    if (from == to)
        return x;
    if (to > from)
        x = extend(im, x, from, is_signed);
    if (x.size == IR_64 && to <= 32)
        x = ir_convert(&im->b, IR_LOW, IR_32, x);
    if (x.size == IR_32 && to > 32)
        return ir_pack(&im->b, x, is_signed ? ir_binary(&im->b, IR_ASHR, x, ir_imm32(31)) : ir_imm32(0));
    return to == 1 ? ir_compare(&im->b, IR_SCMP, IR_NE, ir_binary_imm(&im->b, IR_AND, x, 1), ir_imm32(0)) : x;
}

struct ir_operand hinted(struct importer *im, enum ir_op op, struct ir_operand x, struct ir_operand y, unsigned hints)
{
    struct ir_builder b = im->b;
    b.hints = hints;
    return ir_binary(&b, op, x, y);
}

static unsigned wrap_hints(LLVMValueRef inst, unsigned bits)
{
    if (!inst || !LLVMIsAInstruction(inst) || (bits != 32 && bits != 64))
        return 0;
    return (LLVMGetNSW(inst) ? IR_NO_SIGNED_WRAP : 0) | (LLVMGetNUW(inst) ? IR_NO_UNSIGNED_WRAP : 0);
}

/* Shifts look at five or six bits of their count, so only a narrower count has anything to clear. */
static struct ir_operand shift_count(struct importer *im, struct ir_operand count, unsigned bits)
{
    enum { COUNT_BITS = 5 }; /* that a shift of 32 bits reads */
    if (bits < COUNT_BITS)
        return extend(im, count, bits, false);
    return count.size == IR_64 ? ir_convert(&im->b, IR_LOW, IR_32, count) : count;
}

static struct ir_operand divide(struct importer *im, enum ir_op op, unsigned bits, struct ir_operand x,
                                struct ir_operand y)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    struct ir_operand operands[] = {extend(im, x, bits, is_signed), extend(im, y, bits, is_signed)};
    if (x.size == IR_32 || ir_is_immediate(operands[1]))
        return ir_binary(&im->b, op, operands[0], operands[1]);
    static const char *const routines[] = {[IR_SDIV] = BUILTINS_SDIV_64,
                                           [IR_UDIV] = BUILTINS_UDIV_64,
                                           [IR_SREM] = BUILTINS_SREM_64,
                                           [IR_UREM] = BUILTINS_UREM_64};
    return *call_routine(im, routines[op], operands, 2);
}

/* The library treats 0 as 1, and so needs none of guard_divisors' work. Without that, it can see an argument. */
static struct ir_operand unguarded_divisor(struct importer *im, LLVMValueRef division, struct ir_operand y)
{
    LLVMValueRef guard = LLVMGetOperand(division, 1), callee = callee_of(guard);
    if (!callee || strcmp(name_of(callee), "llvm.umax.i64") != 0)
        return y;
    LLVMValueRef least = LLVMGetOperand(guard, 1);
    struct ir_operand divisor = *operand_of(im, guard, 0);
    return LLVMIsAConstantInt(least) && LLVMConstIntGetZExtValue(least) == 1 && ir_is_value(divisor) ? divisor : y;
}

/* With one bit, the only divisor is 1 and the only count of a shift 0. */
static struct ir_operand bit_arithmetic(struct ir_builder *b, LLVMOpcode opcode, struct ir_operand x,
                                        struct ir_operand y)
{
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: return ir_binary(b, IR_XOR, x, y);
    case LLVMMul: return ir_binary(b, IR_AND, x, y);
    case LLVMURem:
    case LLVMSRem: return ir_immediate(IR_BOOL, false);
    default: return x;
    }
}

struct ir_operand integer_arithmetic(struct importer *im, LLVMValueRef inst, LLVMOpcode opcode, unsigned bits,
                                     struct ir_operand x, struct ir_operand y)
{
    struct ir_builder *b = &im->b;
    if (bits == 1 && opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor)
        return bit_arithmetic(b, opcode, x, y);
    switch (opcode) {
    case LLVMAdd: return hinted(im, IR_IADD, x, y, wrap_hints(inst, bits));
    case LLVMSub: return hinted(im, IR_ISUB, x, y, wrap_hints(inst, bits));
    case LLVMMul: return hinted(im, IR_IMUL, x, y, wrap_hints(inst, bits));
    case LLVMShl: return hinted(im, IR_SHL, x, shift_count(im, y, bits), wrap_hints(inst, bits));
    case LLVMLShr: return ir_binary(b, IR_LSHR, extend(im, x, bits, false), shift_count(im, y, bits));
    case LLVMAShr: return ir_binary(b, IR_ASHR, extend(im, x, bits, true), shift_count(im, y, bits));
    case LLVMSDiv: return divide(im, IR_SDIV, bits, x, unguarded_divisor(im, inst, y));
    case LLVMUDiv: return divide(im, IR_UDIV, bits, x, unguarded_divisor(im, inst, y));
    case LLVMSRem: return divide(im, IR_SREM, bits, x, unguarded_divisor(im, inst, y));
    case LLVMURem: return divide(im, IR_UREM, bits, x, unguarded_divisor(im, inst, y));
    case LLVMAnd: return ir_binary(b, IR_AND, x, y);
    case LLVMOr:
        /* LLVM writes a sum without carries as an `or`, which would hide an address's constant term. */
        if (ir_is_immediate(y) && bits >= 32 && bits == x.size && inst && LLVMIsAInstruction(inst) &&
            LLVMGetIsDisjoint(inst))
            return hinted(im, IR_IADD, x, y, IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP);
        return ir_binary(b, IR_OR, x, y);
    default:
        return ir_is_immediate(y) && y.bits == low_mask(y.size) ? ir_unary(b, IR_NOT, x) : ir_binary(b, IR_XOR, x, y);
    }
}

struct ir_operand integer_compare(struct importer *im, LLVMIntPredicate predicate, unsigned bits, struct ir_operand x,
                                  struct ir_operand y)
{
    static const uint8_t conditions[] = {
        [LLVMIntEQ] = IR_EQ,  [LLVMIntNE] = IR_NE,  [LLVMIntUGT] = IR_GT, [LLVMIntUGE] = IR_GE, [LLVMIntULT] = IR_LT,
        [LLVMIntULE] = IR_LE, [LLVMIntSGT] = IR_GT, [LLVMIntSGE] = IR_GE, [LLVMIntSLT] = IR_LT, [LLVMIntSLE] = IR_LE};
    bool is_signed = predicate >= LLVMIntSGT, is_equality = predicate <= LLVMIntNE;
    return ir_compare(&im->b, is_signed || is_equality ? IR_SCMP : IR_UCMP, conditions[predicate],
                      extend(im, x, bits, is_signed), extend(im, y, bits, is_signed));
}

static bool is_signed_op(enum ir_op op)
{
    return ir_ops[op].kind == IR_KIND_SIGNED;
}

/* From the 32 or 64 bits that an operation worked in. */
static struct ir_operand narrowed(struct importer *im, struct ir_operand x, unsigned bits)
{
    return resize(im, x, x.size, bits, false);
}

static struct ir_operand on_extended(struct importer *im, enum ir_op op, unsigned bits, struct ir_operand x,
                                     struct ir_operand y)
{
    return narrowed(
        im, ir_binary(&im->b, op, extend(im, x, bits, is_signed_op(op)), extend(im, y, bits, is_signed_op(op))), bits);
}

ELEMENTWISE(import_binary)
{
    return on_extended(im, detail, width_of(call), x[0], x[1]);
}

ELEMENTWISE(import_unary)
{
    return narrowed(im, ir_unary(&im->b, detail, extend(im, x[0], width_of(call), is_signed_op(detail))),
                    width_of(call));
}

/* A narrow sum cannot overflow its register, so it is clamped afterwards. */
ELEMENTWISE(import_saturating)
{
    struct ir_builder *b = &im->b;
    unsigned bits = width_of(call);
    if (bits == 32 || bits == 64 || detail == IR_USUB_SAT)
        return on_extended(im, detail, bits, x[0], x[1]);
    bool is_signed = is_signed_op(detail);
    struct ir_operand sum = ir_binary(b, detail == IR_SSUB_SAT ? IR_ISUB : IR_IADD, extend(im, x[0], bits, is_signed),
                                      extend(im, x[1], bits, is_signed));
    if (!is_signed)
        return narrowed(im, ir_binary_imm(b, IR_UMIN, sum, low_mask(bits)), bits);
    uint64_t largest = low_mask(bits) >> 1;
    return narrowed(im, ir_binary_imm(b, IR_SMAX, ir_binary_imm(b, IR_SMIN, sum, largest), ~largest), bits);
}

ELEMENTWISE(import_leading_zeros)
{
    unsigned bits = width_of(call);
    struct ir_operand count = ir_unary(&im->b, IR_CLZ, extend(im, x[0], bits, false));
    return narrowed(im, bits == count.size ? count : ir_binary_imm(&im->b, IR_IADD, count, (uint64_t)bits - count.size),
                    bits);
}

ELEMENTWISE(import_trailing_zeros)
{
    unsigned bits = width_of(call);
    struct ir_operand value = bits == 1 ? extend(im, x[0], 1, false) : x[0];
    if (bits != value.size)
        value = ir_binary_imm(&im->b, IR_OR, value, UINT64_C(1) << bits);
    return narrowed(im, ir_unary(&im->b, IR_CTZ, value), bits);
}

/* Moves a result that was made at the top of its register down to the bottom. */
static struct ir_operand lowered(struct importer *im, struct ir_operand x, unsigned bits)
{
    return bits == x.size ? x : ir_binary(&im->b, IR_LSHR, x, ir_imm32(x.size - bits));
}

ELEMENTWISE(import_bit_reverse)
{
    return x[0].size == IR_BOOL ? x[0] : lowered(im, ir_unary(&im->b, IR_BIT_REVERSE, x[0]), width_of(call));
}

static struct ir_operand swap_dword(struct ir_builder *b, struct ir_operand x)
{
    struct ir_operand bytes[4];
    for (unsigned i = 0; i < 4; i++) {
        struct ir_operand byte = i ? ir_binary_imm(b, IR_LSHR, x, 8 * i) : x;
        byte = i == 1 || i == 2 ? ir_binary_imm(b, IR_AND, byte, 0xff) : byte;
        bytes[i] = i < 3 ? ir_binary_imm(b, IR_SHL, byte, 24 - 8 * i) : byte;
    }
    struct ir_operand high = ir_binary(b, IR_OR, bytes[0], bytes[1]);
    return ir_binary(b, IR_OR, high, ir_binary(b, IR_OR, bytes[2], bytes[3]));
}

ELEMENTWISE(import_byte_swap)
{
    struct ir_builder *b = &im->b;
    if (width_of(call) == 16) {
        struct ir_operand high = ir_binary_imm(b, IR_AND, ir_binary_imm(b, IR_LSHR, x[0], 8), 0xff);
        return ir_binary(b, IR_OR, ir_binary_imm(b, IR_SHL, x[0], 8), high);
    }
    if (x[0].size == IR_32)
        return swap_dword(b, x[0]);
    struct ir_operand low = swap_dword(b, ir_convert(b, IR_HIGH, IR_32, x[0]));
    return lowered(im, ir_pack(b, low, swap_dword(b, ir_convert(b, IR_LOW, IR_32, x[0]))), width_of(call));
}

/* The high (IR_SHL) or the low (IR_LSHR) half of x[0]:x[1], shifted by x[2] modulo the width. */
ELEMENTWISE(import_funnel_shift)
{
    struct ir_builder *b = &im->b;
    unsigned bits = width_of(call);
    if (bits == 1)
        return x[detail == IR_LSHR];
    struct ir_operand count = bits & (bits - 1)
                                  ? narrowed(im, divide(im, IR_UREM, bits, x[2], ir_immediate(x[2].size, bits)), 32)
                                  : narrowed(im, x[2], 32);
    if (bits == x[0].size && ir_same_operand(x[0], x[1]))
        return ir_binary(b, IR_ROTL, x[0], detail == IR_SHL ? count : ir_binary(b, IR_ISUB, ir_imm32(bits), count));
    if (!(bits & (bits - 1)))
        count = ir_binary_imm(b, IR_AND, count, bits - 1);

    struct ir_operand high = x[0], low = extend(im, x[1], bits, false);
    if (ir_is_immediate(count) && !count.bits)
        return detail == IR_SHL ? high : low;
    /* Unless the count is known, the other half moves in two steps, so that a count of 0 moves it out altogether. */
    unsigned first_step = !ir_is_immediate(count);
    struct ir_operand rest = ir_binary(b, IR_ISUB, ir_imm32(bits - first_step), count);
    if (first_step && detail == IR_SHL)
        low = ir_binary(b, IR_LSHR, low, ir_imm32(1));
    else if (first_step)
        high = ir_binary(b, IR_SHL, high, ir_imm32(1));
    high = ir_binary(b, IR_SHL, high, detail == IR_SHL ? count : rest);
    return ir_binary(b, IR_OR, high, ir_binary(b, IR_LSHR, low, detail == IR_SHL ? rest : count));
}

ELEMENTWISE(import_three_way_compare)
{
    unsigned bits = width_of(LLVMGetOperand(call, 0));
    struct ir_operand is_less = integer_compare(im, detail ? LLVMIntSLT : LLVMIntULT, bits, x[0], x[1]);
    struct ir_operand is_greater = integer_compare(im, detail ? LLVMIntSGT : LLVMIntUGT, bits, x[0], x[1]);
    struct ir_operand order = ir_select(&im->b, is_less, ir_imm32(-1), extend(im, is_greater, 1, false));
    return resize(im, order, 32, width_of(call), true);
}

enum { OVERFLOW_SIGNED = 0x100 };

/* It overflowed if the result in twice the width is not the extension of its own low half. */
static struct ir_operand *import_with_overflow(struct importer *im, LLVMValueRef call, unsigned detail)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    unsigned count = element_count(type), bits = width_of(LLVMGetOperand(call, 0)), twice = 2 * bits;
    unsigned step = shape_of(im, element_type(type))->count;
    LLVMOpcode opcode = detail & ~OVERFLOW_SIGNED;
    bool is_signed = detail & OVERFLOW_SIGNED;
    const struct ir_operand *x = operand_of(im, call, 0), *y = operand_of(im, call, 1);
    struct ir_operand *row = new_row(im, count * (step + 1)), *result = row, *overflowed = row + count * step;
    for (unsigned i = 0; i < count; i++, x += step, y += step, result += step) {
        wide_arithmetic(im, NULL, opcode, bits, x, y, result);
        if (!is_signed && opcode != LLVMMul) {
            overflowed[i] = wide_compare(im, opcode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, bits, result, x);
            continue;
        }
        struct ir_operand *long_x = new_row(im, 4 * step), *long_y = new_row(im, 4 * step);
        struct ir_operand *exact = new_row(im, 4 * step), *wrapped = new_row(im, 4 * step);
        wide_resize(im, x, bits, twice, is_signed, long_x);
        wide_resize(im, y, bits, twice, is_signed, long_y);
        wide_resize(im, result, bits, twice, is_signed, wrapped);
        wide_arithmetic(im, NULL, opcode, twice, long_x, long_y, exact);
        overflowed[i] = wide_compare(im, LLVMIntNE, twice, exact, wrapped);
    }
    return row;
}

static struct ir_operand *import_reduction(struct importer *im, LLVMValueRef call, unsigned op)
{
    if (width_of(call) > 64)
        unsupported(im, "a reduction of more than 64 bits");
    const struct ir_operand *x = operand_of(im, call, 0);
    struct ir_operand total = x[0];
    for (unsigned i = 1; i < element_count(LLVMTypeOf(LLVMGetOperand(call, 0))); i++)
        total = ir_ops[op].kind == IR_KIND_BITS ? ir_binary(&im->b, op, total, x[i])
                                                : on_extended(im, op, width_of(call), total, x[i]);
    return row_of(im, total);
}

static struct ir_operand *import_bound(struct importer *im, LLVMValueRef call, unsigned op)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) <= 64)
        return import_binary(im, call, op);
    return wide_bound(im, op, LLVMGetIntTypeWidth(type), operand_of(im, call, 0), operand_of(im, call, 1));
}

static struct ir_operand *import_magnitude(struct importer *im, LLVMValueRef call, unsigned op)
{
    if (element_count(LLVMTypeOf(call)) > 1 || width_of(call) <= 64)
        return import_unary(im, call, op);
    return wide_magnitude(im, width_of(call), operand_of(im, call, 0));
}

const struct intrinsic integer_intrinsics[] = {
    {"llvm.smin", import_bound, IR_SMIN},
    {"llvm.smax", import_bound, IR_SMAX},
    {"llvm.umin", import_bound, IR_UMIN},
    {"llvm.umax", import_bound, IR_UMAX},
    {"__gen_smul_high", import_binary, IR_SMUL_HIGH},
    {"__gen_umul_high", import_binary, IR_UMUL_HIGH},
    {"llvm.abs", import_magnitude, IR_IABS},
    {"llvm.ctpop", import_unary, IR_POPCOUNT},
    {"llvm.ctlz", import_leading_zeros, 0},
    {"llvm.cttz", import_trailing_zeros, 0},
    {"llvm.bitreverse", import_bit_reverse, 0},
    {"llvm.bswap", import_byte_swap, 0},
    {"llvm.fshl", import_funnel_shift, IR_SHL},
    {"llvm.fshr", import_funnel_shift, IR_LSHR},
    {"llvm.sadd.sat", import_saturating, IR_SADD_SAT},
    {"llvm.uadd.sat", import_saturating, IR_UADD_SAT},
    {"llvm.ssub.sat", import_saturating, IR_SSUB_SAT},
    {"llvm.usub.sat", import_saturating, IR_USUB_SAT},
    {"llvm.scmp", import_three_way_compare, true},
    {"llvm.ucmp", import_three_way_compare, false},
    {"llvm.sadd.with.overflow", import_with_overflow, LLVMAdd | OVERFLOW_SIGNED},
    {"llvm.ssub.with.overflow", import_with_overflow, LLVMSub | OVERFLOW_SIGNED},
    {"llvm.smul.with.overflow", import_with_overflow, LLVMMul | OVERFLOW_SIGNED},
    {"llvm.uadd.with.overflow", import_with_overflow, LLVMAdd},
    {"llvm.usub.with.overflow", import_with_overflow, LLVMSub},
    {"llvm.umul.with.overflow", import_with_overflow, LLVMMul},
    {"llvm.vector.reduce.add", import_reduction, IR_IADD},
    {"llvm.vector.reduce.mul", import_reduction, IR_IMUL},
    {"llvm.vector.reduce.and", import_reduction, IR_AND},
    {"llvm.vector.reduce.or", import_reduction, IR_OR},
    {"llvm.vector.reduce.xor", import_reduction, IR_XOR},
    {"llvm.vector.reduce.smin", import_reduction, IR_SMIN},
    {"llvm.vector.reduce.smax", import_reduction, IR_SMAX},
    {"llvm.vector.reduce.umin", import_reduction, IR_UMIN},
    {"llvm.vector.reduce.umax", import_reduction, IR_UMAX},
    {0},
};
