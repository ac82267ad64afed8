#include "ir/text.h"
#include "opt/opt.h"
#include "support/text.h"

TEST(simplify_folds_and_numbers_values)
{
    CHECK_PASS(opt_simplify,
               "%0, %1 = arguments; %2 = iadd 3, %0; %3 = iadd %2, 4; %4 = iadd %0, 7; %5 = imul %1, 8;"
               "%6 = and %5, 7; %7:64 = pack %3, %6; %8 = high %7; %9 = isub %4, %8; return %3, %9",
               "%0, %1 = arguments; %2 = iadd %0, 7; return %2, %2");
}

TEST(simplify_takes_the_distance_of_bytes_by_one_subtraction)
{
    CHECK_PASS(opt_simplify,
               "%0 = load 0 [local bytes=1]; %1 = load 1 [local bytes=1]; %2 = umax %0, %1; %3 = umin %1, %0;"
               "%4 = isub %2, %3; %5 = and %4, 255; return %5",
               "%0 = load 0 [local bytes=1]; %1 = load 1 [local bytes=1]; %2 = isub %0, %1; %3 = iabs %2; return %3");
    CHECK_UNCHANGED(opt_simplify,
                    "%0, %1 = arguments; %2 = umax %0, %1; %3 = umin %0, %1; %4 = isub %2, %3; return %4");
}

TEST(simplify_respects_nans_and_signed_zeros)
{
    CHECK_UNCHANGED(opt_simplify, "%0 = arguments; %1 = fadd %0, 0f; %2:1 = fcmp %0, 1f [lt]; %3:1 = not %2;"
                                  "%4 = fmin %0, 1f; %5 = fmax %4, 0f; return %1, %3, %5");
    CHECK_PASS(opt_simplify, "%0 = arguments; %1 = fmax %0, 0f; %2 = fmin %1, 1f; return %2",
               "%0 = arguments; %1 = f2f %0 [saturate]; return %1");
}

TEST(dead_code_takes_cycles_and_unused_dwords)
{
    CHECK_PASS(opt_remove_dead_code,
               "b0: %0:1 = arguments; %3, %4, %5 = load 0 [local bytes=4]; jump b1;"
               "b1: %1 = phi b0 0, b1 %2; %2 = iadd %1, 1; branch %0, b1, b2; b2: return %4",
               "b0: %0:1 = arguments; %3, %4 = load 0 [local bytes=4]; jump b1; b1: branch %0, b1, b2; b2: return %4");
}

TEST(flatten_turns_a_short_arm_into_a_select)
{
    CHECK_PASS(opt_flatten_branches,
               "b0: %0:1, %1 = arguments; branch %0, b1, b2; b1: %2 = iadd %1, 1; jump b2;"
               "b2: %3 = phi b0 %1, b1 %2; return %3",
               "%0:1, %1 = arguments; %2 = iadd %1, 1; %4 = select %2, %1, %0; %3 = mov %4; return %3");
}

TEST(flatten_keeps_stores_and_loads_that_data_guards)
{
    CHECK_UNCHANGED(opt_flatten_branches,
                    "b0: %0:1 = arguments; branch %0, b1, b2; b1: store 0, 1 [local bytes=4]; jump b2; b2: return");
    CHECK_UNCHANGED(opt_flatten_branches,
                    "b0: %0 = arguments; %1 = load %0 [surface bytes=1]; %2:1 = scmp %1, 0 [ne]; branch %2, b1, b2;"
                    "b1: %3 = load %0 [surface index=1 bytes=1]; jump b2; b2: %4 = phi b0 0, b1 %3; return %4");
}

TEST(flatten_speculates_loads_that_cost_little)
{
    static const char *const loads[] = {"%0 [local", "%1 [surface index=1", "7 [surface index=1"};
    for (size_t i = 0; i < sizeof loads / sizeof *loads; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "b0: %%0 = arguments; %%1 = load %%0 [surface bytes=1]; %%2:1 = scmp %%1, 0 [ne]; branch %%2, b1, b2;"
                 "b1: %%3 = load %s bytes=1]; jump b2; b2: %%4 = phi b0 0, b1 %%3; return %%4",
                 loads[i]);
        CHECK_CONTAINS(kernel_text(run_pass("skl", opt_flatten_branches, text), 0), "speculative");
    }
}

TEST(flatten_speculates_a_load_behind_a_bound_on_its_index)
{
    CHECK_PASS(opt_flatten_branches,
               "b0: %0 = local_id; %1 = load %0 [surface bytes=1]; %2:1 = ucmp %1, 99 [lt]; branch %2, b1, b2;"
               "b1: %3 = load %1 [surface index=1 bytes=1]; jump b2; b2: %4 = phi b0 0, b1 %3; return %4",
               "%0 = local_id; %1 = load %0 [surface bytes=1]; %2:1 = ucmp %1, 99 [lt];"
               "%3 = load %1 [surface index=1 bytes=1 speculative]; %4 = select %3, 0, %2; %5 = mov %4; return %5");
}

TEST(flatten_speculates_a_load_only_if_it_stays_aligned)
{
    CHECK_PASS(
        opt_flatten_branches,
        "b0: %0 = local_id; %1 = shl %0, 2; %2:1 = scmp %0, 0 [ne]; branch %2, b1, b2;"
        "b1: %3 = load %1 [surface bytes=4 align=4]; jump b2; b2: %4 = phi b0 0, b1 %3; return %4",
        "%0 = local_id; %1 = shl %0, 2; %2:1 = scmp %0, 0 [ne]; %3 = load %1 [surface bytes=4 align=4 speculative];"
        "%4 = select %3, 0, %2; %5 = mov %4; return %5");
    CHECK_UNCHANGED(opt_flatten_branches,
                    "b0: %0 = local_id; %1 = and %0, 3; %2:1 = scmp %1, 0 [eq]; branch %2, b1, b2;"
                    "b1: %3 = load %0 [surface bytes=4 align=4]; jump b2; b2: %4 = phi b0 0, b1 %3; return %4");
}

TEST(hoist_leaves_loads_of_what_may_change)
{
    CHECK_PASS(
        opt_hoist_invariants,
        "b0: %0 = arguments; jump b1;"
        "b1: %1 = imul %0, %0; %2 = load %1 [local bytes=4]; %3:1 = scmp %2, 0 [eq]; branch %3, b1, b2; b2: return",
        "b0: %0 = arguments; %1 = imul %0, %0; jump b1;"
        "b1: %2 = load %1 [local bytes=4]; %3:1 = scmp %2, 0 [eq]; branch %3, b1, b2; b2: return");
}

static void reassociate(struct ir_function *function)
{
    opt_reassociate(function);
    opt_remove_dead_code(function);
}

TEST(reassociate_adds_uniform_terms_first)
{
    CHECK_PASS(reassociate, "%0 = local_id; %1 = group_id; %2 = iadd %0, %1; %3 = iadd %2, 9; return %3",
               "%0 = local_id; %1 = group_id; %2 = iadd %1, 9; %3 = iadd %0, %2; return %3");
}

TEST(fuse_needs_leave_to_contract)
{
    CHECK_UNCHANGED(opt_fuse_multiply_adds, "%0, %1 = arguments; %2 = fmul %0, %1; %3 = fadd %2, %0; return %3");
    CHECK_PASS(opt_fuse_multiply_adds,
               "%0, %1 = arguments; %2 = fmul %0, %1 [contract]; %3 = fadd %2, %0 [contract]; return %3",
               "%0, %1 = arguments; %2 = fmul %0, %1 [contract]; %3 = fmad %0, %1, %0 [contract]; return %3");
}

TEST(params_are_derived_but_never_from_an_address)
{
    CHECK_PASS(
        opt_derive_params, "%0 = param [a=2]; %1 = shl %0, 3; %2 = param [buffer_address]; %3 = iadd %2, %1; return %3",
        "%0 = param [a=2]; %1 = param [shift_left b=1]; %2 = param [buffer_address]; %3 = iadd %2, %1; return %3");
}

TEST(divisions_share_a_quotient)
{
    CHECK_PASS(opt_divisions, "%0, %1 = arguments; %2 = sdiv %0, %1; %3 = srem %0, %1; return %2, %3",
               "%0, %1 = arguments; %2 = sdiv %0, %1; %4 = sdiv %0, %1; %5 = imul %4, %1; %6 = isub %0, %5;"
               "%3 = mov %6; return %2, %3");
}

static void unroll(struct ir_function *function)
{
    opt_unroll_loops(function);
    opt_simplify(function);
    opt_flatten_branches(function);
}

TEST(unroll_knows_the_count_from_the_range_of_a_local_id)
{
    CHECK_PASS(unroll,
               "b0: %0 = local_id; jump b1;"
               "b1: %1 = phi b0 %0, b1 %2; store %1, 0 [local bytes=1]; %2 = iadd %1, 512; %3:1 = ucmp %2, 1024 [lt];"
               "    branch %3, b1, b2;"
               "b2: return",
               "%0 = local_id; store %0, 0 [local bytes=1]; %1 = iadd %0, 512; store %1, 0 [local bytes=1]; return");
}

TEST(unswitch_copies_a_loop_for_each_side_of_a_flag)
{
    struct ir_kernel *kernel =
        run_pass("skl", opt_unswitch_loops,
                 "b0: %0 = param; %1:1 = scmp %0, 0 [ne]; jump b1;"
                 "b1: %2 = phi b0 0, b3 %3; branch %1, b2, b3; b2: store %2, 1 [local bytes=4]; jump b3;"
                 "b3: %3 = iadd %2, 4; %4:1 = scmp %3, 64 [lt]; branch %4, b1, b4; b4: return %3");
    CHECK_KERNEL(parse_kernel("skl", kernel_text(kernel, 0)), /* which sorts the phis' edges */
                 "b0: %0 = param; %1:1 = scmp %0, 0 [ne]; branch %1, b3, b1; b1: jump b2;"
                 "b2: %2 = phi b1 0, b2 %3; %3 = iadd %2, 4; %4:1 = scmp %3, 64 [lt]; branch %4, b2, b5; b3: jump b4;"
                 "b4: %5 = phi b3 0, b4 %6; store %5, 1 [local bytes=4]; %6 = iadd %5, 4; %7:1 = scmp %6, 64 [lt];"
                 "branch %7, b4, b5; b5: %8 = phi b4 %6, b2 %3; return %8");
    CHECK_UNCHANGED(opt_unswitch_loops,
                    "b0: %0 = local_id; %1:1 = scmp %0, 0 [ne]; jump b1;"
                    "b1: %2 = phi b0 0, b3 %3; branch %1, b2, b3; b2: store %2, 1 [local bytes=4]; jump b3;"
                    "b3: %3 = iadd %2, 4; %4:1 = scmp %3, 64 [lt]; branch %4, b1, b4; b4: return %3");
}

TEST(ranges_settle_what_known_zeros_cannot)
{
    CHECK_PASS(
        opt_use_ranges,
        "%0 = load 0 [local bytes=1]; %1 = iadd %0, -9; %2:1 = scmp %1, 247 [lt]; %3 = smax %1, -9; %4 = iabs %1;"
        "%5 = lshr %4, 31; return %2, %3, %5",
        "%0 = load 0 [local bytes=1]; %1 = iadd %0, -9; return 1:1, %1, 0");
    CHECK_UNCHANGED(opt_use_ranges, "%0 = load 0 [local bytes=1]; %1 = iadd %0, -9; %2:1 = scmp %1, 246 [lt];"
                                    "%3:1 = ucmp %1, 247 [lt]; %4 = smax %1, -8; return %2, %3, %4");
}

static void share_results(struct ir_function *function)
{
    opt_find_pure_function(function);
    opt_share_results(function);
}

TEST(a_pure_function_of_uniform_arguments_has_a_uniform_result)
{
#define CALLEE(body) "function f; %0 = arguments; %1 = " body "; return %1; function k;"
    CHECK_PASS(share_results, CALLEE("not %0") "%0 = param; %1 = call f %0; return %1",
               CALLEE("not %0") "%0 = param; %1 = call f %0; %2 = reduce %1 [umax]; return %2");
    CHECK_UNCHANGED(share_results, CALLEE("not %0") "%0 = local_id; %1 = call f %0; return %1");
    CHECK_UNCHANGED(share_results, CALLEE("local_id") "%0 = param; %1 = call f %0; return %1");
    CHECK_UNCHANGED(share_results, CALLEE("load %0 [local bytes=4]") "%0 = param; %1 = call f %0; return %1");
}
