#include "ir/text.h"
#include "opt/opt.h"
#include "support/text.h"

static void rebuild_addresses(struct ir_function *function)
{
    opt_rebuild_addresses(function);
    opt_simplify(function);
}

TEST(addresses_end_with_the_launch_term_and_the_constant)
{
    CHECK_PASS(rebuild_addresses,
               "%0 = arguments; %1 = param; %2 = iadd %0, 3; %3 = iadd %2, %1; %4 = shl %3, 2;"
               "store %4, 0 [local bytes=4]; return",
               "%0 = arguments; %1 = param; %2 = shl %1, 2; %3 = shl %0, 2; %4 = iadd %2, %3; %5 = iadd %4, 12;"
               "store %5, 0 [local bytes=4]; return");
}

TEST(addresses_add_their_uniform_terms_before_the_lanes_one)
{
    CHECK_PASS(rebuild_addresses,
               "%0 = local_id; %1 = group_id; %2 = param; %3 = iadd %0, %1; %4 = iadd %3, %2;"
               "store %4, 0 [local bytes=1]; return",
               "%0 = local_id; %1 = group_id; %2 = param; %3 = iadd %1, %2; %4 = iadd %0, %3;"
               "store %4, 0 [local bytes=1]; return");
}

#define COUNTED_LOOP(start, body)                                                                         \
    "b0: " start " jump b1; b1: %9 = phi b0 0, b1 %8; %8 = iadd %9, 1; " body " %7:1 = scmp %8, 99 [lt];" \
    "branch %7, b1, b2; b2: return"

static unsigned count_in_loop(const char *text, const char *operation)
{
    struct ir_kernel *kernel = run_pass("skl", rebuild_addresses, text);
    opt_hoist_invariants(kernel->functions.items[0]);
    unsigned count = 0;
    for (const char *at = strstr(kernel_text(kernel, 0), "b1:"); (at = strstr(at + 1, operation));)
        count++;
    return count;
}

TEST(addresses_in_a_loop_share_all_but_their_outer_terms)
{
    const char *text = COUNTED_LOOP("%0 = local_id; %1 = param [a=1]; %2 = param [a=2]; %3 = param [a=3];",
                                    "%4 = iadd %9, %1; %5 = iadd %4, %0; store %5, 0 [local bytes=1];"
                                    "%10 = iadd %9, %2; %11 = iadd %10, %0; store %11, 0 [local bytes=1];"
                                    "%12 = iadd %9, %3; %13 = iadd %12, %0; store %13, 0 [local bytes=1];");
    CHECK_EQ(count_in_loop(text, "iadd"), 1 + 1 + 3); /* the counter, the shared sum, and one for each store */
}

TEST(the_first_lanes_address_is_fetched_outside_the_loop)
{
    const char *text =
        COUNTED_LOOP("%0 = local_id;", "%1 = iadd %0, %9; %2 = shuffle %1, 0; store %2, 0 [local bytes=1];");
    CHECK_EQ(count_in_loop(text, "shuffle"), 0);
}

static void promote_arrays(struct ir_function *function)
{
    function->kernel->frame_size = 16;
    opt_promote_arrays(function);
    opt_simplify(function);
}

TEST(arrays_become_selects_on_the_elements_that_an_index_can_reach)
{
    CHECK_PASS(promote_arrays,
               "%0, %1, %2 = arguments; %3 = frame [size=16]; store %3, %1, 5, %2, 6 [private bytes=4 align=4];"
               "%4 = and %0, 8; %5 = iadd %3, %4; %6 = load %5 [private bytes=4 align=4]; return %6",
               "%0, %1, %2 = arguments; %4 = and %0, 8; %5:1 = scmp %4, 0 [ne]; %6 = select %2, %1, %5; return %6");
}

static void promote_long_arrays(struct ir_function *function)
{
    function->kernel->frame_size = 96;
    opt_promote_arrays(function);
    opt_simplify(function);
}

TEST(arrays_too_long_for_selects_get_registers)
{
    CHECK_PASS(
        promote_long_arrays,
        "%0 = param; %1 = local_id; %2 = frame [size=96]; %3 = iadd %2, %0; store %3, %1 [private bytes=4 align=4];"
        "%4 = iadd %2, %1; %5 = load %4 [private bytes=4 align=4]; return %5",
        "%0 = param; %1 = local_id; write_element %0, %1 [scale=1]; %5 = read_element %1 [scale=1]; return %5");
}

TEST(arrays_stay_in_memory_if_their_address_escapes)
{
    CHECK_UNCHANGED(promote_arrays, "%0 = frame [size=16]; %1 = iadd %0, 4; store 0, %1 [local bytes=4];"
                                    "%2 = load %1 [private bytes=4 align=4]; return %2");
}

static void merge_accesses(struct ir_function *function)
{
    opt_merge_accesses(function);
    opt_simplify(function);
}

TEST(merge_joins_neighbouring_dwords)
{
    CHECK_PASS(merge_accesses,
               "%0 = arguments; %1 = iadd %0, 4; %2 = load %1 [local bytes=4 align=4];"
               "store %0, %2 [surface bytes=4 align=4]; %3 = load %0 [local bytes=4 align=4];"
               "store %1, %3 [surface bytes=4 align=4]; return",
               "%0 = arguments; %3, %2 = load %0 [local bytes=4 align=4]; store %0, %2, %3 [surface bytes=4 align=4];"
               "return");
}

TEST(merge_packs_neighbouring_bytes)
{
    CHECK_PASS(merge_accesses,
               "%0, %1, %2 = arguments; %3 = iadd %0, 1; store %0, %1 [local bytes=1 align=1];"
               "store %3, %2 [local bytes=1 align=1]; return",
               "%0, %1, %2 = arguments; %3 = shl %2, 8; %4 = and %1, 255; %5 = or %3, %4;"
               "store %0, %5 [local bytes=2 align=1]; return");
}

TEST(merge_hands_a_load_what_was_just_stored)
{
    CHECK_PASS(merge_accesses,
               "%0, %1 = arguments; store %0, %1 [local bytes=2]; %2 = load %0 [local bytes=2]; return %2",
               "%0, %1 = arguments; store %0, %1 [local bytes=2]; %2 = and %1, 65535; return %2");
    CHECK_UNCHANGED(merge_accesses, "%0, %1 = arguments; store %0, %1 [local bytes=2]; store %1, 0 [local bytes=2];"
                                    "%2 = load %0 [local bytes=2]; return %2");
}

TEST(merge_takes_a_fourth_byte_only_on_the_way_to_another)
{
#define THREE_BYTES \
    "%0 = arguments; %1 = iadd %0, 1; %2 = iadd %0, 2; %3 = load %0 [local bytes=2]; %4 = load %2 [local bytes=1];"
    struct ir_kernel *alone = run_pass("skl", merge_accesses, THREE_BYTES "return %3, %4");
    CHECK(!strstr(kernel_text(alone, 0), "bytes=4"));
    struct ir_kernel *followed =
        run_pass("skl", merge_accesses, THREE_BYTES "%5 = iadd %0, 9; %6 = load %5 [local bytes=1]; return %3, %4, %6");
    CHECK_CONTAINS(kernel_text(followed, 0), "load %0 [local bytes=4");
}

TEST(merge_lifts_a_load_above_a_store_to_another_place)
{
    CHECK_PASS(
        merge_accesses,
        "%0 = arguments; store %0, 1 [local bytes=4]; %1 = iadd %0, 64; %2 = load %1 [local bytes=4]; return %2",
        "%0 = arguments; %1 = iadd %0, 64; %2 = load %1 [local bytes=4]; store %0, 1 [local bytes=4]; return %2");
    CHECK_UNCHANGED(
        merge_accesses,
        "%0 = arguments; store %0, 1 [local bytes=4]; %1 = iadd %0, 3; %2 = load %1 [local bytes=4]; return %2");
}

TEST(merge_stops_at_what_may_write_between)
{
    const char *between[] = {"store %1, 0 [surface index=1 bytes=4 align=4]", "store %2, 0 [surface bytes=1]",
                             "barrier"};
    for (unsigned i = 0; i < 3; i++) {
        char text[300];
        snprintf(text, sizeof text,
                 "%%0, %%1 = arguments; %%2 = iadd %%0, 4; %%3 = load %%0 [surface bytes=4 align=4]; %s;"
                 "%%4 = load %%2 [surface bytes=4 align=4]; return %%3, %%4",
                 between[i]);
        CHECK_UNCHANGED(merge_accesses, text);
    }
}

#define LOCAL_BARRIER "fence [index=1]; barrier;"

TEST(a_load_passes_a_barrier_only_if_nothing_was_written_since_the_last)
{
    CHECK_PASS(opt_load_before_barriers,
               "%0 = local_id;" LOCAL_BARRIER LOCAL_BARRIER "%1 = load %0 [local bytes=4]; return %1",
               "%0 = local_id;" LOCAL_BARRIER "%1 = load %0 [local bytes=4];" LOCAL_BARRIER "return %1");
    CHECK_UNCHANGED(opt_load_before_barriers,
                    "%0 = local_id;" LOCAL_BARRIER "store 0, %0 [local bytes=4];" LOCAL_BARRIER
                    "%1 = load %0 [local bytes=4]; return %1");
    CHECK_UNCHANGED(opt_load_before_barriers, "%0 = local_id;" LOCAL_BARRIER LOCAL_BARRIER
                                              "store 0, %0 [local bytes=4]; %1 = load %0 [local bytes=4]; return %1");
    CHECK_UNCHANGED(opt_load_before_barriers,
                    "b0: %0 = local_id;" LOCAL_BARRIER "jump b1; b1:" LOCAL_BARRIER
                    "%1 = load %0 [local bytes=4]; store %1, 0 [local bytes=4]; %2:1 = scmp %1, 0 [ne];"
                    "branch %2, b1, b2; b2: return");
}

#define DIAMOND(arm, other_way)                                            \
    "b0: %0:1, %1 = arguments; branch %0, b1, b2; b1: " arm "; " other_way \
    "; b2: %2 = iadd %1, 8; %3 = load %2 [local bytes=4];"

TEST(loads_are_lifted_over_a_branch_that_all_lanes_pass_and_that_writes_nothing)
{
    CHECK_PASS(opt_lift_loads, DIAMOND("%4 = not %1", "jump b2") "return %3",
               "b0: %0:1, %1 = arguments; %2 = iadd %1, 8; %3 = load %2 [local bytes=4]; branch %0, b1, b2;"
               "b1: %4 = not %1; jump b2; b2: return %3");
    CHECK_UNCHANGED(opt_lift_loads, DIAMOND("store %1, 0 [local bytes=4]", "jump b2") "return %3");
    CHECK_UNCHANGED(opt_lift_loads, DIAMOND("%4:1 = scmp %1, 0 [eq]", "branch %4, b2, b3") "jump b3; b3: return");
}
