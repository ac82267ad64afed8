/* The passes that lower arithmetic, addresses and conditions. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "ir/text.h"
#include "legalize/legalize.h"
#include "opt/opt.h"
#include "select/select.h"
#include "support/host.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

/* Lowers one operation on constants that the builder cannot see, and then folds the 32-bit code that it became. */
static uint64_t evaluate_lowered(enum ir_op op, enum ir_condition condition, enum ir_size size, struct ir_operand x,
                                 struct ir_operand y)
{
    static struct arena arena;
    arena_free(&arena);
    if (setjmp(arena.escape))
        FAIL("%s", arena.message);
    struct ir_function *function = ir_new_function(ir_new_kernel(&arena, device_part_by_name("skl"), "k"), "k");
    struct ir_builder b = {.block = ir_new_block(function)};
    bool keeps_constant = ir_op_has(op, IR_DIVIDES) || op == IR_SEXT || test_random() % 2;
    struct ir_operand srcs[] = {ir_copy(&b, IR_FILE_LANE, x),
                                keeps_constant || !y.kind ? y : ir_copy(&b, IR_FILE_LANE, y)};
    struct ir_inst *inst = ir_emit(&b, op, size, 1, srcs, y.kind ? 2 : 1);
    inst->condition = condition;
    struct ir_inst *end = ir_emit(&b, IR_RETURN, IR_32, 0, inst->defs, 1);

    ir_order_blocks(function);
    lower_constant_divisions(function);
    lower_int64(function);
    lower_quotients(function);
    lower_arithmetic(function);
    function->kernel->stage = IR_STAGE_LEGAL;
    ir_validate(function, "after lowering");
    opt_simplify(function);
    CHECK(ir_is_immediate(end->srcs[0]));
    return end->srcs[0].bits;
}

static void check_lowered(enum ir_op op, enum ir_condition condition, enum ir_size size, struct ir_operand x,
                          struct ir_operand y, uint64_t expected)
{
    uint64_t got = evaluate_lowered(op, condition, size, x, y);
    if (got != ir_immediate(size, expected).bits)
        FAIL("%s %#" PRIx64 ", %#" PRIx64 " gave %#" PRIx64 ", expected %#" PRIx64, ir_ops[op].name, x.bits, y.bits,
             got, expected);
}

static void check_binary(enum ir_op op, enum ir_size size, uint64_t x, uint64_t y, uint64_t expected)
{
    check_lowered(op, IR_ALWAYS, size, ir_immediate(size, x), ir_immediate(size, y), expected);
}

TEST(int64_pairs_compute_what_the_host_does)
{
    for (unsigned i = 0; i < 1000; i++) {
        uint64_t x = edgy_number(64), y = i % 8 ? edgy_number(64) : x, sum;
        int64_t sx = (int64_t)x, sy = (int64_t)y, limit = sx < 0 ? INT64_MIN : INT64_MAX, result;
        unsigned n = test_random() % 64;
        struct ir_operand a = ir_immediate(IR_64, x), b = ir_immediate(IR_64, y), none = {0};
        check_binary(IR_IADD, IR_64, x, y, x + y);
        check_binary(IR_ISUB, IR_64, x, y, x - y);
        check_binary(IR_IMUL, IR_64, x, y, x * y);
        check_binary(IR_UMUL_HIGH, IR_64, x, y, (unsigned __int128)x * y >> 64);
        check_binary(IR_SMUL_HIGH, IR_64, x, y, (__int128)sx * sy >> 64);
        check_binary(IR_SMIN, IR_64, x, y, sx < sy ? x : y);
        check_binary(IR_UMAX, IR_64, x, y, x > y ? x : y);
        check_binary(IR_UADD_SAT, IR_64, x, y, __builtin_add_overflow(x, y, &sum) ? UINT64_MAX : sum);
        check_binary(IR_USUB_SAT, IR_64, x, y, x > y ? x - y : 0);
        check_binary(IR_SADD_SAT, IR_64, x, y, __builtin_add_overflow(sx, sy, &result) ? limit : result);
        check_binary(IR_SSUB_SAT, IR_64, x, y, __builtin_sub_overflow(sx, sy, &result) ? limit : result);
        check_lowered(IR_SHL, IR_ALWAYS, IR_64, a, ir_imm32(n), x << n);
        check_lowered(IR_LSHR, IR_ALWAYS, IR_64, a, ir_imm32(n), x >> n);
        check_lowered(IR_ASHR, IR_ALWAYS, IR_64, a, ir_imm32(n), sx >> n);
        check_lowered(IR_ROTL, IR_ALWAYS, IR_64, a, ir_imm32(n), n ? x << n | x >> (64 - n) : x);
        check_lowered(IR_SEXT, IR_ALWAYS, IR_64, a, ir_imm32(64 - n), (int64_t)(x << n) >> n);
        check_lowered(IR_CLZ, IR_ALWAYS, IR_64, a, none, x ? __builtin_clzll(x) : 64);
        check_lowered(IR_CTZ, IR_ALWAYS, IR_64, a, none, x ? __builtin_ctzll(x) : 64);
        check_lowered(IR_POPCOUNT, IR_ALWAYS, IR_64, a, none, __builtin_popcountll(x));
        check_lowered(IR_IABS, IR_ALWAYS, IR_64, a, none, sx < 0 ? -x : x);
        check_lowered(IR_SCMP, IR_LE, IR_BOOL, a, b, sx <= sy);
        check_lowered(IR_UCMP, IR_GT, IR_BOOL, a, b, x > y);
        check_lowered(IR_SCMP, IR_NE, IR_BOOL, a, b, x != y);
    }
}

TEST(int64_conversions_round_once_and_saturate)
{
    struct ir_operand none = {0};
    for (unsigned i = 0; i < 2000; i++) {
        /* Ties that only a low bit breaks. */
        uint64_t x =
            i % 2 ? edgy_number(64) : ((test_random() | 1) << 39 >> test_random() % 32) + test_random() % 3 - 1;
        struct ir_operand a = ir_immediate(IR_64, x);
        check_lowered(IR_U2F, IR_ALWAYS, IR_32, a, none, ir_float(IR_32, (float)x).bits);
        check_lowered(IR_S2F, IR_ALWAYS, IR_32, a, none, ir_float(IR_32, (float)(int64_t)x).bits);
        check_lowered(IR_U2F, IR_ALWAYS, IR_64, a, none, ir_float(IR_64, (double)x).bits);
        check_lowered(IR_S2F, IR_ALWAYS, IR_64, a, none, ir_float(IR_64, (double)(int64_t)x).bits);

        struct ir_operand real = ir_float(i % 4 < 2 ? IR_32 : IR_64, ldexp((double)(int64_t)x, (int)(i % 9) - 4));
        double f = ir_float_value(real);
        check_lowered(IR_F2U, IR_ALWAYS, IR_64, real, none, f >= 0x1p64 ? UINT64_MAX : (uint64_t)fmax(f, 0));
        check_lowered(IR_F2S, IR_ALWAYS, IR_64, real, none, f >= 0x1p63 ? INT64_MAX : (int64_t)fmax(f, -0x1p63));
    }
    check_lowered(IR_F2S, IR_ALWAYS, IR_64, ir_float(IR_32, NAN), none, 0);
}

TEST(division_by_constants_is_exact)
{
    for (unsigned i = 0; i < 4000; i++) {
        enum ir_size size = i % 2 ? IR_64 : IR_32;
        uint64_t x = edgy_number(size), y = i % 3 ? edgy_number(size) : test_random() % 100;
        __int128 sx = size == IR_32 ? (int32_t)x : (int64_t)x, sy = size == IR_32 ? (int32_t)y : (int64_t)y;
        if (!y)
            continue;
        check_binary(IR_UDIV, size, x, y, x / y);
        check_binary(IR_UREM, size, x, y, x % y);
        check_binary(IR_SDIV, size, x, y, sx / sy);
        check_binary(IR_SREM, size, x, y, sx % sy);
    }
}

TEST(float_division_survives_a_huge_divisor)
{
    check_lowered(IR_FDIV, IR_ALWAYS, IR_32, ir_float(IR_32, 0x1.8p127), ir_float(IR_32, 0x1p127),
                  ir_float(IR_32, 1.5).bits);
}

static void promote(struct ir_function *function)
{
    lower_pointers(function);
    opt_remove_dead_code(function);
}

TEST(pointers_from_one_buffer_become_offsets)
{
    CHECK_PASS(promote,
               "b0: %0:64 = buffer [index=3]; %1:64 = ptradd %0, 64:64; jump b1;"
               "b1: %2:64 = phi b0 %0, b1 %3; store %2, 7 [bytes=4]; %3:64 = ptradd %2, 4:64;"
               "    %4:1 = ucmp %3, %1 [lt]; branch %4, b1, b2;"
               "b2: return",
               "b0: %0 = param [buffer_offset a=3]; %1 = iadd %0, 64; jump b1;"
               "b1: %2 = phi b0 %0, b1 %3; store %2, 7 [surface bytes=4]; %3 = iadd %2, 4;"
               "    %4 = iadd %3, 0xa0000000; %5 = iadd %1, 0xa0000000; %6:1 = scmp %4, %5 [lt]; branch %6, b1, b2;"
               "b2: return");
}

TEST(pointers_from_two_buffers_stay_addresses)
{
    struct ir_kernel *kernel = run_pass("ivb", promote,
                                        "%0 = buffer; %1 = buffer [index=1]; %2:1 = arguments;"
                                        "%3 = select %0, %1, %2; store %3, 7 [bytes=4]; return");
    CHECK(kernel->record.flags & BINARY_KERNEL_UNTRACED);
    CHECK_EQ(kernel->surfaces.count, 0);
}

static void select_operands(struct ir_function *function)
{
    lower_modifiers(function);
    opt_remove_dead_code(function);
}

TEST(modifiers_absorb_signs_parts_and_saturation)
{
    CHECK_PASS(select_operands,
               "%0, %1 = arguments; %2 = lshr %0, 8; %3 = and %2, 255; %4 = isub %1, %3;"
               "%5 = fabs %0; %6 = fneg %5; %7 = fmul %6, %1; %8 = f2f %7 [saturate]; return %4, %8",
               "%0, %1 = arguments; %4 = iadd %1, -%0.ub1; %7 = fmul -|%0|, %1 [saturate]; return %4, %7");
}

TEST(modifiers_keep_a_signed_part_from_an_unsigned_comparison)
{
    CHECK_PASS(select_operands, "%0, %1 = arguments; %2 = sext %0, 16; %3:1 = ucmp %2, %1 [lt]; return %3",
               "%0, %1 = arguments; %2 = mov %0.w0; %3:1 = ucmp %2, %1 [lt]; return %3");
}

static void select_bit_fields(struct ir_function *function)
{
    lower_bit_fields(function);
    opt_remove_dead_code(function);
}

TEST(bit_fields_rotate_in_two_instructions)
{
    CHECK_PASS(select_bit_fields, "%0 = arguments; %1 = shl %0, 7; %2 = lshr %0, 25; %3 = or %1, %2; return %3",
               "%0 = arguments; %2 = lshr %0, 25; %3 = bit_insert 0xffffff80, %0, %2; return %3");
    CHECK_UNCHANGED(select_bit_fields, "%0 = arguments; %1 = shl %0, 7; %2 = lshr %0, 23; %3 = or %1, %2; return %3");
}

TEST(bit_fields_saturate_and_pack_a_pixel)
{
    CHECK_PASS(select_bit_fields,
               "%0, %1 = arguments; %2 = smax %0, 0; %3 = umin %2, 255; %4 = f2u %1; %5 = umin %4, 255;"
               "%6 = shl %5, 8; %7 = or %3, %6; return %7",
               "%0, %1 = arguments; %2 = narrow %0 [index=1]; %4 = fnarrow %1 [index=1]; %5 = and %4, 255;"
               "%7 = bit_insert 0xffffff00, %5, %2; return %7");
}

TEST(words_are_packed_unless_they_overflow_or_a_user_needs_a_dword)
{
    CHECK_PASS(lower_words,
               "%0 = arguments; %1 = umin %0.ub0, %0.ub1; %2 = umax %1, 9; %3 = iadd %2, %0.uw1; return %3",
               "%0 = arguments; %1:16 = umin %0.ub0, %0.ub1; %2:16 = umax %1.uw0, 9; %3 = iadd %2.uw0, %0.uw1;"
               "return %3");
    CHECK_UNCHANGED(lower_words, "%0 = arguments; %1 = umin %0.ub0, %0.ub1; return %1");
}

TEST(differences_of_bytes_are_computed_in_signed_words)
{
#define DIFFERENCE "%0 = arguments; %1 = iadd %0.ub0, -%0.ub1;"
    CHECK_PASS(lower_words, DIFFERENCE "%2 = imul %1, 128; %3 = ashr %2, 3; %4 = iadd %3, %0; return %4",
               "%0 = arguments; %1:16 = iadd %0.ub0, -%0.ub1; %2:16 = imul %1.w0, 128; %3:16 = ashr %2.w0, 3;"
               "%4 = iadd %3.w0, %0; return %4");
    CHECK_PASS(lower_words, DIFFERENCE "%2 = imul %1, 129; %3 = iadd %2, %0; return %3",
               "%0 = arguments; %1:16 = iadd %0.ub0, -%0.ub1; %2 = imul %1.w0, 129; %3 = iadd %2, %0; return %3");
    CHECK_UNCHANGED(lower_words, DIFFERENCE "%2 = umin %1, %0; return %2");
    CHECK_UNCHANGED(lower_words, DIFFERENCE "%2 = lshr %1, 3; return %2");
}

TEST(immediates_go_second_or_to_the_payload)
{
    CHECK_PASS(lower_immediates, "%0 = arguments; %1:1 = scmp 5, %0 [lt]; %2 = fmad %0, 2.5f, 2.5f; return %1, %2",
               "%0 = arguments; %1:1 = scmp %0, 5 [gt]; %2 = fmad %0, $r1+0, $r1+0; return %1, %2");
}

TEST(flags_chain_the_tests_of_a_conjunction)
{
    struct ir_kernel *kernel =
        parse_kernel("skl", "%0, %1 = arguments; %2:1 = scmp %0, 0 [ge]; %3:1 = fcmp %1, 1f [lt];"
                            "%4:1 = not %3; %5:1 = and %2, %4; %6 = select %0, %1, %5; return %6");
    assign_flags(kernel->functions.items[0]);
    CHECK_KERNEL(kernel, "%0, %1 = arguments; scmp %0, 0 [lt writes_flag]; fcmp %1, 1f [lt unless_flag writes_flag];"
                         "%6 = select %0, %1 [unless_flag]; return %6");
}

static void lower_private(struct ir_function *function)
{
    function->kernel->frame_size = 24;
    lower_private_memory(function);
    opt_simplify(function);
}

/* The thread's frames, then those of lanes 16 to 31, then the lane's dword in each row of 64 bytes. */
#define LANE_BASE                                                                                         \
    "%0 = and $r0+20, 1023; %1 = param [private_scale]; %2 = imul %0, %1; %3 = lane_id; %4 = and %3, 15;" \
    "%5 = shl %4, 2; %6 = and %3, 16; %7 = imul %6, 24; %8 = iadd %5, %7; %9 = iadd %2, %8;"

TEST(private_dwords_are_interleaved_by_lane)
{
    CHECK_PASS(lower_private, "%0 = frame [offset=8 size=16]; store %0, 5, 6 [private bytes=4 align=4]; return",
               LANE_BASE "%10 = iadd %9, 128; store %10, 5 [surface bytes=4 align=4];"
                         "%11 = iadd %9, 192; store %11, 6 [surface bytes=4 align=4]; return");
}

TEST(private_word_across_two_dwords_moves_by_bytes)
{
    CHECK_PASS(lower_private, "%0 = load 3 [private bytes=2 align=1]; return %0",
               LANE_BASE "%10 = iadd %9, 3; %11 = load %10 [surface bytes=1 align=1];"
                         "%12 = iadd %9, 64; %13 = load %12 [surface bytes=1 align=1];"
                         "%14 = shl %13, 8; %15 = or %11, %14; return %15");
}
