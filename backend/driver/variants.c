/* A variant costs build time, so one is made only where its guard is likely to pay.
 *
 * The general code has the width that gives a full GPU the most work a clock. A launch of a few threads cannot fill
 * the GPU, and takes as long as one thread does. At half the width, that thread has half as much to issue and twice as
 * many EUs share the launch. The same holds if barriers or local memory let only a few groups run at once:
 *
 *     if at most THREADS_PER_EU_FOR_16 threads for each EU could run at width 16         width 16
 *     else                                                                               width 32
 *
 * A group's threads share a subslice, and most subslices have fewer than the 64 that 512 work-items take at width 8.
 * Such code therefore has a variant of width 16, however much that spills.
 *
 * Where prospects.c expects a gain from other facts of a launch, the kernel is also optimised anew under those. Such
 * code serves nearly every launch, so it is the one that gets the narrow twin. */
#include "driver/variants.h"

#include "driver/pipeline.h"
#include "driver/prospects.h"
#include "ra/ra.h"

enum {
    NARROWEST_WIDTH = 8,
    /* An EU runs seven threads, and width 16 pays while they all start at once. Threads that wait at barriers leave
     * gaps, so there it pays as soon as 32 would leave room for one. Width 8 leaves half of each instruction's time
     * unused. */
    THREADS_PER_EU_FOR_16 = 7,
    THREADS_PER_EU_FOR_16_WITH_BARRIERS = 12,
    THREADS_PER_EU_FOR_8 = 4,
    /* Without a loop, shorter code ends before the launch's own overhead does. */
    FEWEST_INSTRUCTIONS = 48,
    MOST_INSTRUCTIONS = 2000,
    MOST_IMPORTED_INSTRUCTIONS = 3000,
};

/* Programs that share volatile local memory without a barrier count on the width that the kernel reports. */
static bool depends_on_width(const struct ir_inst *inst)
{
    const struct ir_memory *memory = ir_memory_of(inst);
    if (memory)
        return memory->is_volatile && memory->space == IR_LOCAL && inst->op != IR_ATOMIC;
    if (inst->op == IR_BARRIER || inst->op == IR_CALL)
        return false;
    return inst->op == IR_WIDTH || inst->op == IR_LANE_ID || inst->op == IR_THREAD_INDEX ||
           ir_properties(inst) & IR_CONVERGES;
}

/* Ask before any pass: later ones use lane ids for their own ends. */
static bool can_see_width(const struct ir_kernel *kernel)
{
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block)
                if (depends_on_width(inst))
                    return true;
    return false;
}

static unsigned count_instructions(const struct ir_kernel *kernel)
{
    unsigned instructions = 0;
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block)
                instructions++;
    return instructions;
}

static bool is_worth_narrowing(const struct ir_kernel *kernel)
{
    unsigned instructions = count_instructions(kernel);
    bool has_loop = false;
    ir_for_each_function(function, kernel)
        has_loop |= function->loops.count;
    return (has_loop || instructions >= FEWEST_INSTRUCTIONS) && instructions <= MOST_INSTRUCTIONS;
}

/* Its dumps would only repeat those of the general code. */
static struct ir_kernel *clone_quietly(const struct ir_kernel *kernel)
{
    struct ir_kernel *clone = ir_clone_kernel(kernel->arena, kernel);
    clone->debug &= ~DEBUG_IR;
    return clone;
}

/* The selected kernel at another width. */
static struct ir_kernel *add_twin(struct variants *variants, const struct ir_kernel *kernel, unsigned width,
                                  struct binary_guard guard, FILE *dump)
{
    struct ir_kernel *twin = clone_quietly(kernel);
    twin->guard = guard;
    pipeline_finish(twin, width, dump);
    return variants->guarded[variants->count++] = twin;
}

/* Returns NULL if the selected kernel should have no twin of half the width. */
static struct ir_kernel *add_narrow_twin(struct variants *variants, const struct ir_kernel *kernel, unsigned width,
                                         FILE *dump)
{
    if (!kernel->optimize || width == NARROWEST_WIDTH || !is_worth_narrowing(kernel))
        return NULL;
    struct binary_guard guard = {.conditions = kernel->guard.conditions, .most_threads_per_eu = THREADS_PER_EU_FOR_8};
    if (width == 32)
        guard.most_threads_per_eu =
            kernel->record.flags & BINARY_KERNEL_BARRIER ? THREADS_PER_EU_FOR_16_WITH_BARRIERS : THREADS_PER_EU_FOR_16;
    return add_twin(variants, kernel, width / 2, guard, dump);
}

/* A `width` of 0 leaves it free. */
static void add_special_code(struct variants *variants, const struct ir_kernel *imported, uint32_t conditions,
                             unsigned width, FILE *dump)
{
    struct ir_kernel *special = clone_quietly(imported), *twin = NULL;
    special->guard.conditions = conditions;
    special->record.width = width;
    pipeline_select(special, dump);
    if (!width) {
        width = ra_choose_width(special);
        twin = add_narrow_twin(variants, special, width, dump);
    }
    pipeline_finish(special, width, dump);
    variants->guarded[variants->count++] = special;

    /* Groups of 16 x 16 are common, and their rows fill only the twin's threads. */
    if (twin && width == 32 && conditions & BINARY_IF_ROWS_FILL_THREADS &&
        !(twin->record.flags & BINARY_KERNEL_IGNORES_GROUPS)) {
        struct ir_kernel *again = variants->guarded[variants->count++] = ARENA_NEW(twin->arena, struct ir_kernel, 1);
        *again = *twin;
        again->guard.most_threads_per_eu = 0;
    }
}

static bool has_short_rows(const struct binary_kernel *record)
{
    const uint32_t *size = record->required_group_size;
    unsigned along = binary_lane_dimension(record);
    return size[along] % (2 * NARROWEST_WIDTH) && size[!along] * size[2] > 1;
}

/* Returns whether nearly every launch will take one of them. The launch shapes a group that the kernel cannot see. */
static bool add_specialities(struct variants *variants, struct ir_kernel *imported, uint32_t conditions, unsigned width,
                             FILE *dump)
{
    uint32_t without_rows = conditions & ~BINARY_IF_ROWS_FILL_THREADS;
    if (conditions != without_rows && !has_short_rows(&imported->record)) {
        add_special_code(variants, imported, conditions, width, dump);
        if (imported->record.flags & BINARY_KERNEL_IGNORES_GROUPS || without_rows == PROSPECTS_PLAIN)
            return imported->record.flags & BINARY_KERNEL_IGNORES_GROUPS;
    }
    if (without_rows)
        add_special_code(variants, imported, without_rows, width, dump);
    return without_rows;
}

static bool fits_every_subslice(const struct ir_kernel *kernel, unsigned width)
{
    const uint32_t *required = kernel->record.required_group_size;
    uint64_t items = required[0] ? (uint64_t)required[0] * required[1] * required[2] : DEVICE_MAX_GROUP_SIZE;
    return items <= (uint64_t)width * device_fewest_group_threads(kernel->part);
}

/* Arrays that filled the registers at width 8 have to find another home. */
static void add_code_for_large_groups(struct variants *variants, const struct ir_kernel *selected,
                                      struct ir_kernel *imported, FILE *dump)
{
    if (selected->indexed_elements) {
        imported->record.width = 2 * NARROWEST_WIDTH;
        pipeline_select(imported, dump);
        selected = imported;
    }
    add_twin(variants, selected, 2 * NARROWEST_WIDTH, (struct binary_guard){.conditions = BINARY_IF_GROUP_IS_TOO_LARGE},
             dump);
}

struct variants variants_compile(struct ir_kernel *kernel, FILE *dump)
{
    struct variants variants = {.general = kernel};
    bool sees_lanes = can_see_width(kernel);
    bool is_width_free = !ir_fixed_width(kernel) && !sees_lanes;
    bool may_specialize = kernel->optimize && count_instructions(kernel) <= MOST_IMPORTED_INSTRUCTIONS;
    struct ir_kernel *imported = may_specialize || kernel->frame_size ? clone_quietly(kernel) : NULL;

    pipeline_optimize(kernel, dump);
    uint32_t conditions = may_specialize ? prospects_estimate(kernel, !sees_lanes) : 0;
    if (imported)
        imported->record.flags |= kernel->record.flags & BINARY_KERNEL_LANES_ALONG_Y;
    pipeline_select(kernel, dump);
    unsigned width = ra_choose_width(kernel);
    bool is_seldom_run =
        may_specialize && add_specialities(&variants, imported, conditions, is_width_free ? 0 : width, dump);
    if (is_width_free && !is_seldom_run)
        add_narrow_twin(&variants, kernel, width, dump);
    if (width == NARROWEST_WIDTH && !kernel->record.width && !fits_every_subslice(kernel, width))
        add_code_for_large_groups(&variants, kernel, imported, dump);
    pipeline_finish(kernel, width, dump);
    return variants;
}
