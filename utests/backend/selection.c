/* The passes that settle thread inputs, phis, halves, broadcasts and the flags of branches. */
#include "ir/analysis.h"
#include "opt/opt.h"
#include "select/select.h"
#include "support/text.h"

static void check_param(const struct ir_kernel *kernel, unsigned position, struct binary_param expected)
{
    CHECK(position < kernel->params.count);
    CHECK(!memcmp(&kernel->params.items[position], &expected, sizeof expected));
}

TEST(thread_inputs_hold_each_param_once_and_ids_after_them)
{
    const char *text = "$0 = param [a=3]; $1 = param [global_base a=1]; $2 = param [a=3]; $3 = group_id [index=1];"
                       "%4 = local_id [index=1]; $5 = thread_index; $6 = width; return";
    const char *at_width[] = {"%4 = mov %r3+0.uw0; $5 = mov $r4+0; $6 = mov 16;",
                              "%4 = mov %r4+0.uw0; $5 = mov $r6+0; $6 = mov 32;"};
    for (unsigned i = 0; i < 2; i++) {
        struct ir_kernel *kernel = parse_kernel("skl", text);
        lower_thread_inputs(kernel);
        finish_params(kernel);
        kernel->record.width = 16 << i;
        lower_width(kernel);
        CHECK_KERNEL(kernel, arena_printf(kernel->arena,
                                          "$0 = mov $r1+0; $1 = mov $r1+4; $2 = mov $r1+0; $3 = mov $r0+24; %s return",
                                          at_width[i]));
        CHECK_EQ(kernel->params.count, 2);
        check_param(kernel, 0, (struct binary_param){BINARY_PARAM_VALUE, 0, 3, 0});
        check_param(kernel, 1, (struct binary_param){BINARY_PARAM_GLOBAL_BASE, 1, 1, 0});
        CHECK_EQ(kernel->record.local_id_dimensions, 2);
        CHECK_EQ(kernel->partition.input_registers, i ? 7 : 5);
    }
}

TEST(params_that_only_the_host_needs_lie_beyond_the_registers)
{
    struct ir_kernel *kernel = parse_kernel("skl", "$0 = param [multiply a=1 b=2]; return");
    for (unsigned argument = 0; argument < 3; argument++)
        ir_use_param(kernel, BINARY_PARAM_VALUE, argument, 0);
    lower_thread_inputs(kernel);
    finish_params(kernel);
    CHECK_EQ(kernel->record.shared_registers, 1);
    CHECK_EQ(kernel->params.count, 3);
    check_param(kernel, 0, (struct binary_param){BINARY_PARAM_VALUE, 8, 1, 0});
    check_param(kernel, 1, (struct binary_param){BINARY_PARAM_VALUE, 9, 2, 0});
    check_param(kernel, 2, (struct binary_param){BINARY_PARAM_MULTIPLY, 0, 8, 9});
}

TEST(phi_constants_are_loaded_before_the_branch)
{
    CHECK_PASS(lower_phi_constants,
               "b0: %0:1, %1 = arguments; branch %0, b1, b2; b1: jump b2; b2: %2 = phi b0 7, b1 %1; return %2",
               "b0: %0:1, %1 = arguments; %3 = mov 7; branch %0, b1, b2; b1: jump b2; b2: %2 = phi b0 %3, b1 %1;"
               "return %2");
}

TEST(phi_constants_stay_on_the_way_out_of_a_loop)
{
    CHECK_UNCHANGED(lower_phi_constants, "b0: %0:1, %1 = arguments; jump b1; b1: branch %0, b3, b2;"
                                         "b2: branch %0, b1, b3; b3: %2 = phi b1 7, b2 %1; return %2");
}

TEST(halves_are_packed_only_for_a_multiply_add)
{
    struct ir_kernel *kernel = run_pass("skl", lower_halves, "%0:16 = arguments; %1:16 = fmad %0, %0, %0; return %1");
    CHECK_KERNEL(kernel, "%0:16 = arguments; %1:16 = mov %0; %2:16 = fmad %1, %1, %1; return %2");
    const struct ir_inst *first = kernel->functions.items[0]->blocks.items[0]->first, *mad = first->next->next;
    CHECK_EQ(first->defs[0].file, IR_FILE_LANE);
    CHECK(mad->defs[0].file == IR_FILE_PACKED && mad->srcs[2].file == IR_FILE_PACKED);

    kernel = run_pass("skl", lower_halves, "%0:16 = arguments; %1:16 = fmul %0, %0; return %1");
    CHECK_EQ(kernel->functions.items[0]->blocks.items[0]->first->next->defs[0].file, IR_FILE_LANE);
}

TEST(broadcasts_are_read_in_place_within_their_block)
{
    CHECK_PASS(lower_broadcasts, "%0, %1 = arguments; $2 = shuffle %0, 5; %3 = fmul $2, %1; return %3",
               "%0, %1 = arguments; %3 = fmul %0.l5, %1; return %3");
    CHECK_UNCHANGED(lower_broadcasts,
                    "b0: %0, %1 = arguments; $2 = shuffle %0, 5; jump b1; b1: %3 = fmul $2, %1; return %3");
}

static void widen(struct ir_function *function)
{
    ir_plan_branches(function);
    widen_branch_flags(function);
}

#define NESTED_BRANCHES(inner_test)                                                                     \
    "b0: $0 = param; %1 = lane_id; scmp $0, 0 [scalar eq writes_flag]; branch b1, b4 [scalar if_flag];" \
    "b1: scmp %1, 0 [eq writes_flag]; branch b2, b3 [if_flag];"                                         \
    "b2: scmp $0, 1 [" inner_test " eq writes_flag]; branch b3, b4 [scalar if_flag]; b3: jump b4; b4: return"

TEST(a_uniform_branch_past_waiting_lanes_gets_its_flag_in_every_lane)
{
    CHECK_PASS(widen, NESTED_BRANCHES("scalar"), NESTED_BRANCHES(""));
}

static void fold_indices(struct ir_function *function)
{
    lower_indices(function);
    opt_simplify(function);
}

TEST(indices_give_their_constants_to_the_access)
{
    CHECK_PASS(fold_indices,
               "%0 = arguments; %1 = iadd %0, 3; %2 = shl %1, 2; %3 = read_element %2 [offset=8 scale=1]; return %3",
               "%0 = arguments; %3 = read_element %0 [offset=20 scale=4]; return %3");
}

TEST(indices_find_an_element_again_unless_another_write_may_reach_it)
{
    CHECK_PASS(
        fold_indices,
        "%0, %1 = arguments; write_element %0, %1 [scale=4]; write_element %0, 7 [offset=4 scale=4];"
        "%2 = read_element %0 [scale=4]; write_element %1, 8 [scale=4]; %3 = read_element %0 [scale=4]; return %2, %3",
        "%0, %1 = arguments; write_element %0, %1 [scale=4]; write_element %0, 7 [offset=4 scale=4];"
        "write_element %1, 8 [scale=4]; %3 = read_element %0 [scale=4]; return %1, %3");
}

static void share_atomics(struct ir_function *function)
{
    lower_shared_atomics(function);
    opt_remove_dead_code(function);
}

TEST(an_atomic_on_one_address_is_done_once)
{
    CHECK_PASS(share_atomics, "%0 = local_id; atomic 8, %0 [local umax bytes=4]; return",
               "%0 = local_id; %1 = reduce %0 [umax]; atomic 8, %1 [local umax bytes=4 once]; return");
    CHECK_UNCHANGED(share_atomics, "%0 = local_id; atomic %0, 1 [local bytes=4]; return");
    CHECK_UNCHANGED(share_atomics, "%0 = local_id; %1 = atomic 8, %0 [local umax bytes=4]; return %1");
}

TEST(an_update_moves_to_its_select_and_joins_it_in_the_same_register)
{
    CHECK_PASS(
        pair_updates,
        "%0, %1 = arguments; %2 = fadd %0, %1; scmp %1, 0 [eq writes_flag]; %3 = select %0, %2 [if_flag]; return %3",
        "%0, %1 = arguments; scmp %1, 0 [eq writes_flag]; %2 = fadd %0, %1;"
        "%3 = select %2, %0 [updates unless_flag]; return %3");
#define PAIR(slot)                                                                   \
    "%0@0, %1@1 = arguments; scmp %1@1, 0 [eq writes_flag]; %2@2 = fadd %0@0, %1@1;" \
    "%3@" slot " = select %2@2, %0@0 [updates if_flag]; return %3@" slot
    CHECK_PASS(join_updates, PAIR("0"),
               "%0@0, %1@1 = arguments; scmp %1@1, 0 [eq writes_flag]; %3@0 = fadd %0@0, %1@1 [if_flag]; return %3@0");
    CHECK_UNCHANGED(join_updates, PAIR("3"));
}
