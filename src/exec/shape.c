/* The shape of a launch's work-groups, where it is ours to choose: the application gave none, or the kernel cannot tell
 * which it has. */
#include "exec/grid.h"
#include "exec/variant.h"
#include "gen/walker.h"

static bool cannot_tell(cl_kernel kernel)
{
    return kernel->info->flags & BINARY_KERNEL_IGNORES_GROUPS &&
           !kernel_local_offset(kernel, kernel->info->arguments.count);
}

static bool reaches_only_images(cl_kernel kernel)
{
    const struct binary_kernel *info = kernel->info;
    const struct binary_surface *surfaces = kernel->module->binary.surfaces + info->surfaces.first;
    for (uint32_t i = 0; i < info->surfaces.count; i++)
        if (surfaces[i].kind != BINARY_SURFACE_SAMPLED_IMAGE && surfaces[i].kind != BINARY_SURFACE_STORAGE_IMAGE)
            return false;
    return info->surfaces.count && !(info->flags & BINARY_KERNEL_UNTRACED);
}

static void transpose(size_t sizes[3])
{
    size_t first = sizes[0];
    sizes[0] = sizes[1];
    sizes[1] = first;
}

void launch_choose_local_size(cl_kernel kernel, struct range *range, bool stays_hidden)
{
    const struct binary_kernel *full_rows = variant_for_full_rows(kernel), *code = full_rows ? full_rows : kernel->info;
    const struct gpu *gpu = kernel->context->device->gpu;
    /* Larger groups gain nothing, and may need code that spills. */
    unsigned largest_group = BINARY_SMALL_GROUP_SIZE;
    while (largest_group > 1 && !gen_runs_group(gpu, kernel->info, largest_group))
        largest_group /= 2;
    struct grid_preferences preferences = {
        .width = code->width,
        .largest_group = largest_group,
        .subslices = gpu->subslices,
        .allows_ragged_groups = !(code->flags & BINARY_KERNEL_UNIFORM_GROUPS) || (stays_hidden && cannot_tell(kernel)),
        .wants_full_rows = full_rows,
        .wants_tiles = !full_rows && reaches_only_images(kernel),
    };
    bool turns = binary_lane_dimension(code) && range->global[1] > 1;
    if (turns)
        transpose(range->global);
    grid_choose_local_size(range, preferences);
    if (turns) {
        transpose(range->global);
        transpose(range->local);
    }
}

/* Over an eighth of the lanes. */
static bool leaves_lanes_idle(const struct range *range, const struct binary_kernel *code)
{
    size_t size = range_group_size(range);
    return 8 * (-size & (code->width - 1u)) > size;
}

static bool has_full_rows(const struct range *range, const struct binary_kernel *code)
{
    return range->local[binary_lane_dimension(code)] >= code->width && variant_rows_fill_threads(range, code);
}

void launch_improve_local_size(cl_kernel kernel, struct range *range)
{
    const struct binary_kernel *full_rows = variant_for_full_rows(kernel), *code = full_rows ? full_rows : kernel->info;
    bool wants_rows = full_rows && !has_full_rows(range, code), wants_lanes = leaves_lanes_idle(range, code);
    if ((!wants_rows && !wants_lanes) || !cannot_tell(kernel))
        return;
    struct range better = *range;
    launch_choose_local_size(kernel, &better, true);
    if ((wants_rows && has_full_rows(&better, code)) || (wants_lanes && !leaves_lanes_idle(&better, code)))
        *range = better;
}
