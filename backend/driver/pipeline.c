/* The passes, in order. docs/internals/ir.md says what holds between the stages. */
#include "driver/pipeline.h"

#include "emit/emit.h"
#include "ir/analysis.h"
#include "ir/text.h"
#include "legalize/legalize.h"
#include "opt/opt.h"
#include "ra/ra.h"
#include "sched/sched.h"
#include "select/select.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

struct pipeline {
    struct ir_kernel *kernel;
    FILE *dump;
    double lap_start;
    const char *last_text;
};

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void dump_if_changed(struct pipeline *p, const char *pass)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        ir_fail(p->kernel, "the compiler ran out of memory");
    ir_print_kernel(out, p->kernel, p->kernel->stage == IR_STAGE_ALLOCATED ? IR_PRINT_REGISTERS : 0);
    fclose(out);
    if (!p->last_text || strcmp(text, p->last_text) != 0) {
        fprintf(p->dump, "# after %s\n%s", pass, text);
        p->last_text = arena_printf(p->kernel->arena, "%s", text);
    }
    free(text);
}

static void validate(struct pipeline *p, const char *when)
{
    ir_for_each_function(function, p->kernel)
        ir_validate(function, when);
}

static void end_pass(struct pipeline *p, const char *pass)
{
    struct ir_kernel *kernel = p->kernel;
    if (kernel->debug & DEBUG_TIME)
        fprintf(p->dump, "%9.3f ms  %s: %s\n", milliseconds() - p->lap_start, kernel->name, pass);
    if (kernel->debug & DEBUG_IR)
        dump_if_changed(p, pass);
    if (kernel->debug & DEBUG_VALIDATE)
        validate(p, arena_printf(kernel->arena, "after %s", pass));
    arena_free(arena_temporary(kernel->arena));
    if (kernel->debug & DEBUG_TIME)
        p->lap_start = milliseconds();
}

static void run_on_functions(struct pipeline *p, void (*pass)(struct ir_function *), const char *name)
{
    ir_for_each_function(function, p->kernel)
        pass(function);
    end_pass(p, name);
}

/* Every build checks each stage's promises, so that a fault of ours ends in a build log and not in wrong code. */
static void reach_stage(struct pipeline *p, enum ir_stage stage, const char *when)
{
    p->kernel->stage = stage;
    validate(p, when);
    end_pass(p, "ir_validate");
}

#define RUN(pass) run_on_functions(p, pass, #pass)
#define RUN_ON_KERNEL(pass) (pass(p->kernel), end_pass(p, #pass))
#define OPTIMIZE(pass) (p->kernel->optimize ? RUN(pass) : (void)0)
#define OPTIMIZE_KERNEL(pass) (p->kernel->optimize ? RUN_ON_KERNEL(pass) : (void)0)

/* Legalising is spread among the first optimisations, which each clear up after it or keep work from it. */
static void legalize(struct pipeline *p)
{
    RUN(ir_order_blocks);
    reach_stage(p, IR_STAGE_IMPORTED, "as imported");
    RUN(choose_quotients);
    OPTIMIZE(opt_apply_guard);
    RUN(lower_pointers);
    OPTIMIZE_KERNEL(opt_find_invariant_loads);
    RUN(lower_misaligned_accesses);
    RUN(lower_constant_divisions);
    RUN(opt_remove_dead_code);
    RUN(lower_int64);
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_use_ranges);
    OPTIMIZE(opt_find_pure_function);
    OPTIMIZE(opt_specialize_interior);
    OPTIMIZE(opt_share_results);
    OPTIMIZE(opt_flatten_branches);
    OPTIMIZE(opt_promote_arrays);
    RUN(lower_private_memory);
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_hoist_invariants);
    OPTIMIZE_KERNEL(opt_bound_work);
    OPTIMIZE(opt_unswitch_loops);
    OPTIMIZE(opt_promote_memory);
    OPTIMIZE(opt_sum_products_as_floats);
    OPTIMIZE(opt_unroll_loops);
    RUN(lower_half_arithmetic);
    RUN(lower_quotients);
    RUN(lower_arithmetic);
    reach_stage(p, IR_STAGE_LEGAL, "once legal");
}

static void optimize(struct pipeline *p)
{
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_flatten_branches);
    OPTIMIZE(opt_rebuild_addresses);
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_lift_loads);
    OPTIMIZE(opt_merge_accesses);
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_reassociate);
    OPTIMIZE(opt_fuse_multiply_adds);
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_derive_params);
    OPTIMIZE(opt_divisions);
    OPTIMIZE(opt_hoist_invariants);
    OPTIMIZE(opt_fetch_texels);
    OPTIMIZE(opt_simplify);
    OPTIMIZE(opt_load_before_barriers);
    OPTIMIZE(opt_skip_rare_work);
}

static void select_instructions(struct pipeline *p)
{
    if (p->kernel->indexed_elements) {
        OPTIMIZE(lower_indices);
        OPTIMIZE(opt_simplify);
    }
    RUN(opt_remove_dead_code);
    RUN_ON_KERNEL(ir_find_loop_inputs);
    OPTIMIZE(lower_shared_atomics);
    RUN(ir_analyze_uniformity);
    RUN_ON_KERNEL(lower_thread_inputs);
    OPTIMIZE(lower_wide_arithmetic);
    OPTIMIZE(lower_bit_fields);
    OPTIMIZE(opt_remove_dead_code);
    RUN(lower_modifiers);
    RUN(opt_remove_dead_code);
    RUN(lower_immediates);
    OPTIMIZE(lower_phi_constants);
    RUN(lower_messages);
    OPTIMIZE(lower_words);
    RUN(lower_halves);
    RUN_ON_KERNEL(finish_params);
    reach_stage(p, IR_STAGE_SELECTED, "once selected");
}

/* The lower the demand for registers, the wider a kernel can be. */
static void reduce_pressure(struct pipeline *p)
{
    OPTIMIZE(sched_delay_loop_steps);
    OPTIMIZE(sched_reduce_pressure);
    OPTIMIZE(sched_sink_from_full_loops);
    OPTIMIZE(lower_broadcasts);
}

static void allocate(struct pipeline *p)
{
    struct ir_kernel *kernel = p->kernel;
    RUN_ON_KERNEL(lower_width);
    kernel->partition.emitter_registers = emit_reserved_registers(kernel);
    RUN(ir_split_critical_edges);
    OPTIMIZE(sched_before_allocation);
    RUN(assign_flags);
    OPTIMIZE(sched_delay_loop_steps); /* again, as a loop's test may now come after its step */
    OPTIMIZE(pair_updates);
    ra_allocate(kernel);
    kernel->stage = IR_STAGE_ALLOCATED;
    end_pass(p, "ra_allocate");
    OPTIMIZE(join_updates);

    uint64_t data_flow_before_scheduling = ir_digest_data_flow(kernel);
    OPTIMIZE(sched_after_allocation);
    reach_stage(p, IR_STAGE_ALLOCATED, "once allocated and scheduled");
    ir_assert(kernel, ir_digest_data_flow(kernel) == data_flow_before_scheduling);
}

static void emit(struct pipeline *p)
{
    RUN(ir_remove_empty_blocks);
    RUN(ir_plan_branches);
    RUN(widen_branch_flags);
    RUN_ON_KERNEL(emit_kernel);
    if (p->kernel->functions.count == 1 && !p->kernel->functions.items[0]->loops.count)
        p->kernel->record.flags |= BINARY_KERNEL_LOOP_FREE;
}

static struct pipeline start(struct ir_kernel *kernel, FILE *dump)
{
    return (struct pipeline){kernel, dump, .lap_start = kernel->debug & DEBUG_TIME ? milliseconds() : 0};
}

void pipeline_optimize(struct ir_kernel *kernel, FILE *dump)
{
    struct pipeline p = start(kernel, dump);
    kernel->optimize &= !(kernel->debug & DEBUG_NOOPT);
    legalize(&p);
    optimize(&p);
}

void pipeline_select(struct ir_kernel *kernel, FILE *dump)
{
    if (kernel->stage != IR_STAGE_LEGAL)
        pipeline_optimize(kernel, dump);
    struct pipeline p = start(kernel, dump);
    select_instructions(&p);
    reduce_pressure(&p);
}

void pipeline_finish(struct ir_kernel *kernel, unsigned width, FILE *dump)
{
    struct pipeline p = start(kernel, dump);
    ir_assert(kernel, kernel->stage == IR_STAGE_SELECTED);
    kernel->record.width = width;
    allocate(&p);
    emit(&p);
}

void pipeline_run(struct ir_kernel *kernel, FILE *dump)
{
    pipeline_select(kernel, dump);
    pipeline_finish(kernel, ra_choose_width(kernel), dump);
}
