/* Marks the loads from buffers that nothing writes while the kernel runs. Other passes may then hoist, share and
 * reorder them freely, even past barriers. If `out` is restrict, or the guard says that buffers are distinct:
 *
 *     store %0, %1 [surface index=0]          store %0, %1 [surface index=0]
 *     %3 = load %2 [surface index=1]    ->    %3 = load %2 [surface index=1 invariant]
 *
 * A write by address may reach any buffer, so a kernel that has one is left alone. */
#include "ir/analysis.h"
#include "opt/opt.h"

static bool writes_by_address(const struct ir_kernel *kernel)
{
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block)
                if ((inst->op == IR_STORE || inst->op == IR_ATOMIC) && inst->memory.space == IR_GLOBAL)
                    return true;
    return false;
}

static bool is_written(const struct ir_kernel *kernel, unsigned surface)
{
    return kernel->surfaces.items[surface].access & BINARY_ACCESS_WRITE;
}

void opt_find_invariant_loads(struct ir_kernel *kernel)
{
    if (writes_by_address(kernel))
        return;
    bool writes_shared = false;
    for (unsigned i = 0; i < kernel->surfaces.count; i++)
        writes_shared |= is_written(kernel, i) && !ir_surface_is_unshared(kernel, i);
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block) {
                struct ir_memory *memory = &inst->memory;
                if (inst->op == IR_LOAD && memory->space == IR_SURFACE && !memory->is_volatile &&
                    !is_written(kernel, memory->surface))
                    memory->is_invariant |= !writes_shared || ir_surface_is_unshared(kernel, memory->surface);
            }
}
