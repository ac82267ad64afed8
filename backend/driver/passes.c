/* Runs passes by name on IR text, or the whole pipeline, for those who work on the compiler. */
#include "cruller/backend.h"
#include "driver/listing.h"
#include "driver/pipeline.h"
#include "ir/analysis.h"
#include "ir/text.h"
#include "legalize/legalize.h"
#include "opt/opt.h"
#include "sched/sched.h"
#include "select/select.h"

#include <stdlib.h>
#include <string.h>

#define ON_FUNCTIONS(pass, stage) \
    {                             \
#pass, pass, NULL, stage  \
    }
#define ON_KERNEL(pass, stage)   \
    {                            \
#pass, NULL, pass, stage \
    }

/* Those that leave SSA. A pass with no stage takes any fragment. */
static const struct pass {
    const char *name;
    void (*on_function)(struct ir_function *);
    void (*on_kernel)(struct ir_kernel *);
    enum ir_stage stage;
} passes[] = {
    ON_FUNCTIONS(choose_quotients, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_pointers, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_misaligned_accesses, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_constant_divisions, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_int64, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_private_memory, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_half_arithmetic, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_quotients, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_arithmetic, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_remove_dead_code, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_simplify, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_use_ranges, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_find_pure_function, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_share_results, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_flatten_branches, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_promote_arrays, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_hoist_invariants, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_unswitch_loops, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_promote_memory, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_sum_products_as_floats, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_unroll_loops, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_rebuild_addresses, IR_STAGE_LEGAL),
    ON_FUNCTIONS(opt_lift_loads, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_merge_accesses, IR_STAGE_LEGAL),
    ON_FUNCTIONS(opt_reassociate, IR_STAGE_LEGAL),
    ON_FUNCTIONS(opt_fuse_multiply_adds, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_derive_params, IR_STAGE_LEGAL),
    ON_FUNCTIONS(opt_divisions, IR_STAGE_LEGAL),
    ON_FUNCTIONS(opt_load_before_barriers, IR_STAGE_NONE),
    ON_FUNCTIONS(opt_skip_rare_work, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_indices, IR_STAGE_NONE),
    ON_FUNCTIONS(lower_shared_atomics, IR_STAGE_NONE),
    ON_FUNCTIONS(ir_analyze_uniformity, IR_STAGE_NONE),
    ON_KERNEL(lower_thread_inputs, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_wide_arithmetic, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_bit_fields, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_modifiers, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_immediates, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_phi_constants, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_messages, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_words, IR_STAGE_LEGAL),
    ON_FUNCTIONS(lower_halves, IR_STAGE_LEGAL),
    ON_FUNCTIONS(sched_delay_loop_steps, IR_STAGE_SELECTED),
    ON_FUNCTIONS(sched_reduce_pressure, IR_STAGE_SELECTED),
    ON_FUNCTIONS(sched_sink_from_full_loops, IR_STAGE_SELECTED),
    ON_FUNCTIONS(lower_broadcasts, IR_STAGE_SELECTED),
    ON_FUNCTIONS(ir_split_critical_edges, IR_STAGE_NONE),
    ON_FUNCTIONS(assign_flags, IR_STAGE_SELECTED),
    ON_FUNCTIONS(pair_updates, IR_STAGE_SELECTED),
};

enum { PASS_COUNT = sizeof passes / sizeof *passes };

static const struct pass *find_pass(struct arena *arena, const char *name)
{
    const char *names = "";
    for (const struct pass *pass = passes; pass < passes + PASS_COUNT; pass++) {
        if (!strcmp(pass->name, name))
            return pass;
        names = arena_printf(arena, "%s\n  %s", names, pass->name);
    }
    arena_fail(arena, "there is no pass '%.40s'. The passes are:%s", name, names);
}

/* Text holds only code. The kernel gets the surfaces and the frame that this code needs. */
static void complete_kernel(struct ir_kernel *kernel, const struct ir_inst *inst)
{
    const struct ir_memory *memory = ir_memory_of(inst);
    unsigned surfaces = memory && memory->space == IR_SURFACE ? memory->surface + 1 : 0;
    if (ir_properties(inst) & IR_HAS_IMAGE)
        surfaces = (inst->op == IR_SEND ? inst->send.image : inst->image).surface + 1;
    while (kernel->surfaces.count < surfaces)
        ir_use_surface(kernel, kernel->surfaces.count, BINARY_SURFACE_BUFFER, BINARY_ACCESS_READ | BINARY_ACCESS_WRITE);
    if (ir_op_has(inst->op, IR_INDEXES))
        kernel->indexed_elements = IR_MAX_INDEXED_REGISTERS / 2;
    if (inst->op == IR_FRAME && inst->frame.offset + inst->frame.size > kernel->frame_size)
        kernel->frame_size = inst->frame.offset + inst->frame.size;
}

static void validate(struct ir_kernel *kernel, enum ir_stage stage, const char *when)
{
    kernel->stage = stage;
    ir_for_each_function(function, kernel)
        ir_validate(function, when);
}

static struct ir_kernel *read_kernel(struct arena *arena, const struct backend_request *request)
{
    const struct backend_input *input = request->inputs;
    if (memchr(input->data, 0, input->size) || input->size > BACKEND_MAX_SOURCE_SIZE)
        arena_fail(arena, "this is not IR text in UTF-8, of at most %d MiB", BACKEND_MAX_SOURCE_SIZE >> 20);
    struct ir_kernel *kernel = ir_new_kernel(arena, device_part_by_code(request->part), "main");
    kernel->debug = request->debug;
    ir_parse(kernel, arena_printf(arena, "%.*s", (int)input->size, (const char *)input->data));
    if (!kernel->functions.count)
        arena_fail(arena, "there is no function");
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block)
                complete_kernel(kernel, inst);
    validate(kernel, IR_STAGE_NONE, "as read");
    return kernel;
}

static void run_pass(struct ir_kernel *kernel, const struct pass *pass)
{
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block)
                if (inst->predicate || inst->writes_flag)
                    ir_fail(kernel, "%s cannot run once conditions are in flags", pass->name);
    validate(kernel, pass->stage, arena_printf(kernel->arena, "before %s", pass->name));
    if (pass->on_kernel)
        pass->on_kernel(kernel);
    else
        ir_for_each_function(function, kernel)
            pass->on_function(function);
    validate(kernel, IR_STAGE_NONE, arena_printf(kernel->arena, "after %s", pass->name));
}

static void run(struct arena *arena, const struct backend_request *request, const char *names, FILE *report)
{
    struct ir_kernel *kernel = read_kernel(arena, request);
    char *rest = arena_printf(arena, "%s", names);
    for (const char *name; (name = strtok_r(NULL, ", ", &rest));)
        run_pass(kernel, find_pass(arena, name));
    if (request->reports)
        pipeline_run(kernel, report);
    else
        ir_print_kernel(report, kernel, 0);
    if (request->reports & BACKEND_REPORT_ASSEMBLY)
        listing_print_assembly(report, kernel, NULL);
    if (request->reports & BACKEND_REPORT_STATISTICS)
        listing_print_statistics(report, kernel);
}

static enum backend_status run_guarded(struct arena *arena, const struct backend_request *request, const char *names,
                                       FILE *report)
{
    if (setjmp(arena->escape))
        return BACKEND_FAILURE;
    run(arena, request, names, report);
    return BACKEND_SUCCESS;
}

void cruller_backend_run_passes(const struct backend_request *request, const char *names, struct backend_result *result)
{
    *result = (struct backend_result){.status = BACKEND_FAILURE};
    struct arena arena = {.message = "the compiler ran out of memory"};
    size_t size;
    FILE *report = open_memstream(&result->report, &size);
    if (report) {
        result->status = run_guarded(&arena, request, names, report);
        fclose(report);
    }
    if (result->status != BACKEND_SUCCESS &&
        asprintf(&result->log, "%s: error: %s\n", request->inputs->name, arena.message) < 0)
        result->log = NULL;
    arena_free(&arena);
}
