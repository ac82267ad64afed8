/* The LLVM pipeline. It does only what our own optimiser does not: inlining, taking variables apart, algebra, and the
 * loop work that needs trip counts or alias analysis. Each step runs only on the functions that it can change. */
#include "llvm/module.h"

#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <time.h>

#define COMBINE "instcombine<no-verify-fixpoint>"
#define CLEAN_UP "sroa<modify-cfg>,early-cse<memssa>," COMBINE ",simplifycfg"

#define PROMOTE_VARIABLES "globaldce,function(sroa<modify-cfg>,simplifycfg)"
#define MERGE_EQUALS "function(early-cse)"
#define INLINE_MARKED "always-inline,globaldce"
#define SIMPLIFY "function(" CLEAN_UP ")"
#define REMOVE_RECURSION "function(" CLEAN_UP ",tailcallelim)"
#define OPTIMIZE_LOOPS "function(loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion,loop-unroll-full))"
#define UNROLL_FURTHER "function(loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>)"
#define SIMPLIFY_UNROLLED "function(" CLEAN_UP ",loop-mssa(licm<allowspeculation>))"
#define LOWER_SWITCHES "function(lower-switch)"
#define MAKE_REDUCIBLE "function(fix-irreducible)"
#define SPLIT_EDGES "function(break-crit-edges)"

#define LOWERED_MARK "cruller-lowered"

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

static void set_llvm_options(void)
{
    static const char *const options[] = {
        "cruller",
        "-unroll-threshold-default=700",
        /* For loops in functions that still have arrays: unrolling may put those in registers. */
        "-unroll-threshold-aggressive=6000",
        ("-pragma-unroll-threshold=" TEXT_OF(MAX_UNROLLED_SIZE)),
        "-unroll-allow-peeling=false",
    };
    LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, NULL);
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run(struct frontend *frontend, const char *passes)
{
    double start = frontend->debug & DEBUG_TIME ? milliseconds() : 0;
    run_passes(frontend, passes);
    if (frontend->debug & DEBUG_TIME)
        fprintf(frontend->report, "%9.3f ms  %s\n", milliseconds() - start, passes);
}

/* Functions that a step may change, with their sizes before it. */
struct selection {
    ARRAY(struct selected {
        LLVMValueRef function;
        unsigned size;
    })
    list;
};

/* LLVM's C API runs passes on whole modules, but they skip what is marked optnone. */
static void run_on(struct frontend *frontend, struct selection *selection, const char *passes)
{
    if (!selection->list.count)
        return;
    llvm_for_each_function(function, frontend->module)
        if (!LLVMIsDeclaration(function))
            set_attribute(function, "optnone", true);
    for (uint32_t i = 0; i < selection->list.count; i++) {
        struct selected *selected = &selection->list.items[i];
        set_attribute(selected->function, "optnone", false);
        selected->size = count_instructions(selected->function);
    }
    run(frontend, passes);
    llvm_for_each_function(function, frontend->module)
        set_attribute(function, "optnone", false);
}

static struct selection narrow(struct frontend *frontend, const struct selection *selection,
                               bool (*is_kept)(struct frontend *, const struct selected *))
{
    struct selection kept = {0};
    for (uint32_t i = 0; i < selection->list.count; i++)
        if (is_kept(frontend, &selection->list.items[i]))
            ARRAY_PUSH(frontend->arena, kept.list, selection->list.items[i]);
    return kept;
}

/* Every cycle has an edge that goes back in the list of blocks. */
static bool may_have_loop(struct frontend *frontend, const struct selected *selected)
{
    struct map seen = {0};
    llvm_for_each_block(block, selected->function) {
        map_put(frontend->arena, &seen, block, block);
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            if (map_get(&seen, LLVMGetSuccessor(end, i)))
                return true;
    }
    return false;
}

static bool moves_private_pointer(LLVMValueRef inst)
{
    if (!is_pointer(LLVMTypeOf(inst)) || (space_of(inst) != SPACE_PRIVATE && space_of(inst) != SPACE_GENERIC))
        return false;
    for (int i = 1; LLVMIsAGetElementPtrInst(inst) && i < LLVMGetNumOperands(inst); i++)
        if (!LLVMIsConstant(LLVMGetOperand(inst, i)))
            return true;
    return LLVMIsAPHINode(inst);
}

static bool may_have_loop_over_array(struct frontend *frontend, const struct selected *selected)
{
    llvm_for_each_block(block, selected->function)
        llvm_for_each_inst(inst, block)
            if (moves_private_pointer(inst))
                return may_have_loop(frontend, selected);
    return false;
}

static bool has_changed(struct frontend *frontend, const struct selected *selected)
{
    (void)frontend;
    return count_instructions(selected->function) != selected->size;
}

static void simplify(struct frontend *frontend, struct selection *functions)
{
    run_on(frontend, functions, SIMPLIFY);
    struct selection loops = narrow(frontend, functions, may_have_loop);
    for (uint32_t i = 0; i < loops.list.count; i++) {
        separate_address_spaces(frontend, loops.list.items[i].function);
        limit_unrolling(frontend, loops.list.items[i].function);
    }
    run_on(frontend, &loops, OPTIMIZE_LOOPS);
    struct selection changed = narrow(frontend, &loops, has_changed);
    run_on(frontend, &changed, SIMPLIFY_UNROLLED);

    loops = narrow(frontend, &loops, may_have_loop_over_array);
    run_on(frontend, &loops, UNROLL_FURTHER);
    changed = narrow(frontend, &loops, has_changed);
    run_on(frontend, &changed, SIMPLIFY_UNROLLED);
}

static struct selection select_source(struct frontend *frontend, bool with_kernels)
{
    struct selection selection = {0};
    llvm_for_each_function(function, frontend->module)
        if (is_from_source(function) && (with_kernels || !is_kernel(function)))
            ARRAY_PUSH(frontend->arena, selection.list, (struct selected){function, 0});
    return selection;
}

/* Only kernels, and variables that last from launch to launch, are seen from outside. */
static void internalize(struct frontend *frontend)
{
    llvm_for_each_function(function, frontend->module) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
        add_mark(function, SOURCE_MARK);
        set_attribute(function, "optnone", false);
    }
    llvm_for_each_global(variable, frontend->module)
        if (!LLVMIsDeclaration(variable) && !starts_with(name_of(variable), "llvm."))
            LLVMSetLinkage(variable, space_of(variable) == SPACE_GLOBAL ? LLVMExternalLinkage : LLVMInternalLinkage);
}

/* Without native widths LLVM would widen arithmetic to 64 bits as readily as narrow it. */
static void declare_native_integers(struct frontend *frontend)
{
    const char *layout = LLVMGetDataLayoutStr(frontend->module);
    if (!strstr(layout, "-n"))
        LLVMSetDataLayout(frontend->module, arena_printf(frontend->arena, "%s-n8:16:32", layout));
}

static bool may_need_lowering(struct frontend *frontend, LLVMValueRef function)
{
    llvm_for_each_block(block, function)
        if (LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block)))
            return true;
    return may_have_loop(frontend, &(struct selected){function, 0});
}

/* LLVM's C interface has no analyses, but the pass adds blocks only where a loop has several entries. */
static struct selection select_irreducible(struct frontend *frontend, const struct selection *functions)
{
    struct selection irreducible = {0};
    if (!functions->list.count)
        return irreducible;
    LLVMModuleRef module = frontend->module, trial = LLVMCloneModule(module);
    frontend->module = trial;
    run(frontend, MAKE_REDUCIBLE);
    frontend->module = module;
    LLVMValueRef twin = LLVMGetFirstFunction(trial);
    llvm_for_each_function(function, module) {
        if (LLVMCountBasicBlocks(twin) != LLVMCountBasicBlocks(function))
            ARRAY_PUSH(frontend->arena, irreducible.list, (struct selected){function, 0});
        twin = LLVMGetNextFunction(twin);
    }
    LLVMDisposeModule(trial);
    return irreducible;
}

void lower_control_flow(struct frontend *frontend)
{
    struct selection functions = {0};
    llvm_for_each_function(function, frontend->module) {
        if (LLVMIsDeclaration(function) || has_mark(function, LOWERED_MARK))
            continue;
        add_mark(function, LOWERED_MARK);
        if (may_need_lowering(frontend, function))
            ARRAY_PUSH(frontend->arena, functions.list, (struct selected){function, 0});
    }
    run_on(frontend, &functions, LOWER_SWITCHES);
    /* After LLVM 19, the pass gives wrong code unless each edge that it redirects has a block of its own. */
    if (LLVM_VERSION_MAJOR > 19) {
        functions = select_irreducible(frontend, &functions);
        run_on(frontend, &functions, SPLIT_EDGES);
    }
    run_on(frontend, &functions, MAKE_REDUCIBLE);
}

void frontend_optimize(struct frontend *frontend)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_llvm_options);
    bool optimizes = !(frontend->modes & FRONTEND_NO_OPTIMIZATION);

    find_kernels(frontend);
    internalize(frontend);
    guard_divisors(frontend);
    run(frontend, PROMOTE_VARIABLES);
    redirect_c_maths(frontend);
    if (optimizes && has_sines_and_cosines(frontend)) {
        struct selection functions = select_source(frontend, true);
        run_on(frontend, &functions, MERGE_EQUALS);
        pair_sines(frontend);
        run_on(frontend, &functions, MERGE_EQUALS);
    }
    double start = milliseconds();
    link_library(frontend);
    if (frontend->debug & DEBUG_TIME)
        fprintf(frontend->report, "%9.3f ms  link the library\n", milliseconds() - start);
    match_calls(frontend);
    declare_native_integers(frontend);
    correct_attributes(frontend);
    hide_stored_halves(frontend);

    struct inlining_plan plan = plan_inlining(frontend, INLINE_EARLY);
    run(frontend, INLINE_MARKED);
    if ((plan.has_deferred && optimizes) || plan.has_recursion) {
        struct selection callees = select_source(frontend, plan.has_recursion);
        if (plan.has_recursion)
            run_on(frontend, &callees, REMOVE_RECURSION);
        if (optimizes)
            simplify(frontend, &callees);
        plan_inlining(frontend, INLINE_LATE);
        run(frontend, INLINE_MARKED);
    }
    apply_required_sizes(frontend);
    struct selection functions = select_source(frontend, true);
    if (optimizes)
        simplify(frontend, &functions);
    else
        run_on(frontend, &functions, "function(sroa<modify-cfg>)");
    lower_control_flow(frontend);

    llvm_for_each_global(variable, frontend->module)
        if (space_of(variable) == SPACE_GLOBAL && !LLVMIsDeclaration(variable) &&
            !starts_with(name_of(variable), "llvm."))
            place_variable(frontend, variable);
    if (frontend->debug & DEBUG_LLVM) {
        char *text = LLVMPrintModuleToString(frontend->module);
        fputs(text, frontend->report);
        LLVMDisposeMessage(text);
    }
}
