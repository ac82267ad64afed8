#include "exec/cost.h"

#include "base/hash.h"
#include "exec/inputs.h"
#include "exec/occupancy.h"

/* Such a thread waits for memory a few times, and runs each instruction once beside six other threads. */
static uint32_t loop_free_wave_ns(const struct binary_kernel *code)
{
    enum { LATENCY_NS = 2000, NS_PER_CODE_BYTE = 2 };
    return LATENCY_NS + NS_PER_CODE_BYTE * code->code_size;
}

/* A hash that no other launch has, for memory whose changes we do not see. */
static uint64_t unseen_data(cl_kernel kernel)
{
    return hash_word(UINT64_MAX, kernel->context->timeline->stream.pacer.uses);
}

static void add_argument(struct pace_launch *launch, cl_kernel kernel, uint32_t index)
{
    const struct kernel_argument *argument = &kernel->arguments[index];
    for (uint32_t i = 0; i < argument->value_count; i++)
        launch->key = hash_word(launch->key, kernel_value(kernel, index, i));
    if (!argument->memory)
        return;
    const struct view *view = &argument->memory->view;
    bool sees_changes = !storage_is_exposed(view->storage) && !view->storage->is_imported;
    launch->key = hash_word(hash_word(launch->key, view->size), argument->memory->image.width);
    launch->data = hash_word(launch->data, view->offset + argument->offset);
    launch->data = hash_word(launch->data, sees_changes ? view->storage->version : unseen_data(kernel));
}

struct pace_launch cost_describe(cl_kernel kernel, const struct binary_kernel *code, const struct range *range,
                                 uint32_t local_memory)
{
    uint64_t inputs = kernel->dispatch.loop_inputs;
    struct pace_launch launch = {
        .key = hash_word(kernel->module->binary.hash, code->code_offset),
        .data = inputs >> BINARY_LOOP_OTHER_MEMORY & 1 ? unseen_data(kernel) : 0,
        .groups = range_groups(range),
        .wave_groups = occupancy_wave_groups(kernel->context->device->gpu, code, range, local_memory),
        .wave_ns = code->flags & BINARY_KERNEL_LOOP_FREE ? loop_free_wave_ns(code) : 0,
        .looping_wave_ns = code->flags & BINARY_KERNEL_BOUNDED ? inputs_work_ns(kernel, code, range) : 0,
        .is_even = !(inputs >> BINARY_LOOP_POSITION & 1),
    };
    for (unsigned d = 0; d < range->dimensions; d++) {
        launch.key = hash_word(hash_word(launch.key, range->global[d]), range->local[d]);
        if (!launch.is_even)
            launch.key = hash_word(launch.key, range->offset[d]);
    }
    for (uint32_t i = 0; inputs && i < code->arguments.count; i++)
        if (inputs & binary_loop_argument(i))
            add_argument(&launch, kernel, i);
    return launch;
}
