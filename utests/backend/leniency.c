/* The passes that let programs written for Intel's driver run: halves without half arithmetic, misaligned accesses, and
 * block accesses whose lanes disagree. */
#include "ir/analysis.h"
#include "legalize/legalize.h"
#include "support/text.h"

#define HALVES "%0:16, %1:16 = arguments;"

TEST(half_arithmetic_is_widened_where_the_part_has_none)
{
    const char *sum = HALVES "%2:16 = fadd %0, %1; %3:1 = fcmp %0, %2 [lt]; return";
    const char *widened = HALVES "%4 = f2f %0; %5 = f2f %1; %6 = fadd %4, %5; %2:16 = f2f %6;"
                                 "%7 = f2f %0; %8 = f2f %2; %3:1 = fcmp %7, %8 [lt]; return";
    CHECK_PASS_ON("hsw", lower_half_arithmetic, sum, widened);
    CHECK_PASS_ON("bdw", lower_half_arithmetic, sum, sum);
}

TEST(half_signs_change_by_bits_where_the_part_has_no_halves)
{
    CHECK_PASS_ON("ivb", lower_half_arithmetic, HALVES "%2:16 = fabs %0; return",
                  HALVES "%3 = half_to_bits %0; %4 = and %3, 32767; %5:16 = bits_to_half %4; %2:16 = mov %5; return");
}

static void lower_accesses(struct ir_function *function)
{
    ir_order_blocks(function);
    lower_misaligned_accesses(function);
}

static const char *after_lowering(const char *text)
{
    return kernel_text(run_pass("skl", lower_accesses, text), 0);
}

TEST(misaligned_accesses_go_a_dword_at_a_time)
{
    CHECK_PASS(lower_misaligned_accesses,
               "%0 = arguments; %1 = iadd %0, 1; %2, %3 = load %1 [surface bytes=4 align=8]; return",
               "%0 = arguments; %1 = iadd %0, 1; %2 = load %1 [surface bytes=4 align=1]; %4 = iadd %1, 4;"
               "%3 = load %4 [surface bytes=4 align=1]; return");
    CHECK_CONTAINS(after_lowering("%0 = local_id; %1 = imul %0, 6; store %1, 7 [local bytes=4 align=4]; return"),
                   "align=2");
    CHECK_CONTAINS(after_lowering("b0: jump b1; b1: %0 = phi b0 0, b1 %1; store %0, 7 [local bytes=4 align=4];"
                                  "%1 = iadd %0, 5; %2:1 = scmp %1, 50 [lt]; branch %2, b1, b2; b2: return"),
                   "align=1");
}

TEST(accesses_keep_an_alignment_that_nothing_contradicts)
{
    CHECK_UNCHANGED(
        lower_misaligned_accesses,
        "%0 = arguments; %1 = local_id; %2 = iadd %1, 1; %3 = imul %2, %0; %4 = shl %2, 2; %5 = iadd %3, %4;"
        "%6, %7 = load %5 [surface bytes=4 align=8]; return");
}

TEST(division_scales_only_for_what_its_divisor_may_be)
{
    const char *any = "%0, %1 = arguments; %2 = fdiv %0, %1; return %2";
    CHECK_CONTAINS(kernel_text(run_pass("skl", lower_quotients, any), 0), "and %1, 0x7e000000");
    CHECK_CONTAINS(kernel_text(run_pass("hsw", lower_quotients, any), 0), "fcmp");
    const char *by_sum = "%0 = arguments; %1 = fadd %0, 1f; %2 = fdiv %0, %1; return %2";
    CHECK_CONTAINS(kernel_text(run_pass("skl", lower_quotients, by_sum), 0), "fcmp");
    CHECK_PASS(lower_quotients, "%0 = arguments; %1 = fsqrt %0; %2 = fdiv %0, %1; return",
               "%0 = arguments; %1 = fsqrt %0; %3 = frcp %1; %4 = fmul %0, %3; %2 = mov %4; return");
}

/* %0 is uniform, and %2 is not. */
#define OPERANDS "%0 = param [a=1]; %1 = local_id; %2 = xor %1, %0;"

TEST(the_maths_unit_divides_by_what_few_quotients_share)
{
    const char *twice = OPERANDS "%3 = fdiv %0, %2; %4 = fdiv %3, %2; return";
    CHECK_PASS(choose_quotients, twice, OPERANDS "%3 = fquotient %0, %2; %4 = fquotient %3, %2; return");
    CHECK_CONTAINS(kernel_text(run_pass("hsw", choose_quotients, twice), 0), "%3 = fdiv");
    CHECK_UNCHANGED(choose_quotients, OPERANDS "%3 = fdiv %0, %2; %4 = fdiv %3, %2; %5 = fdiv %4, %2; return");
    CHECK_UNCHANGED(choose_quotients, OPERANDS "%3 = fdiv %2, %0; return");
    CHECK_UNCHANGED(choose_quotients, OPERANDS "%3 = fdiv 1f, %2; return");
    CHECK_UNCHANGED(choose_quotients, OPERANDS "%3 = fsqrt %2; %4 = fdiv %0, %3; return");
    CHECK_UNCHANGED(choose_quotients, "b0:" OPERANDS "jump b1; b1: %3 = phi b0 %0, b1 %4; %4 = fdiv %3, %2;"
                                      "%5:1 = fcmp %4, %0 [lt]; branch %5, b1, b2; b2: return");
}
