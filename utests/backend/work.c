#include "ir/analysis.h"
#include "opt/opt.h"
#include "support/text.h"

#include <stdio.h>

/* The bound on a loop whose counter starts at `start`, steps by `step` and goes on while `test`, if %0 is the argument.
 */
static uint32_t bound(const char *start, const char *step, const char *test, uint32_t argument)
{
    char *text;
    CHECK(asprintf(&text,
                   "function k; b0: %%0 = param; %%1 = load 0 [local bytes=4]; jump b1;"
                   "b1: %%2 = phi b0 %s, b1 %%3; %%3 = %s; %%4:1 = %s; branch %%4, b1, b2; b2: return",
                   start, step, test) > 0);
    struct ir_kernel *kernel = parse_kernel("skl", text);
    ir_order_blocks(kernel->functions.items[0]);
    opt_bound_work(kernel);
    uint32_t values[32];
    for (unsigned i = 0; kernel->record.flags & BINARY_KERNEL_BOUNDED && i < kernel->params.count; i++) {
        const struct binary_param *param = &kernel->params.items[i];
        if (param->kind == BINARY_PARAM_WORK)
            return values[param->a];
        if (param->kind >= BINARY_PARAM_ADD)
            values[i] = binary_derive_param(param->kind, values[param->a], values[param->b]);
        else
            values[i] = param->kind == BINARY_PARAM_CONSTANT ? param->a : argument;
    }
    return 0;
}

enum { TRIP = 4 }; /* instructions */

TEST(work_grows_with_the_limit_or_the_start)
{
    for (uint32_t n = 1; n < 1u << 28; n *= 7) {
        uint32_t up = bound("0", "iadd %2, 1", "scmp %3, %0 [lt]", n),
                 down = bound("%0", "iadd %2, -1", "scmp %3, 0 [gt]", n);
        CHECK(up >= TRIP * n && up <= TRIP * n + 32);
        CHECK(down >= TRIP * n && down <= TRIP * n + 32);
    }
}

TEST(work_saturates)
{
    CHECK_EQ(bound("0", "iadd %2, 1", "ucmp %3, %0 [lt]", -1u), UINT32_MAX);
    CHECK_EQ(bound("0", "iadd %2, 1", "scmp %3, %0 [ne]", -1u), UINT32_MAX);
}

TEST(work_is_unknown_if_data_or_an_overflow_ends_the_loop)
{
    CHECK_EQ(bound("0", "iadd %2, 1", "scmp %3, %1 [lt]", 5), 0);
    CHECK_EQ(bound("0", "iadd %2, -1", "scmp %3, %0 [lt]", 5), 0);
    CHECK_EQ(bound("0", "iadd %2, 2", "scmp %3, %0 [ne]", 5), 0);
}
