#include "exec/inputs.h"

#include "program/printf.h"

#include <limits.h>

static uint32_t image_fact(cl_mem memory, enum binary_image_info fact)
{
    const struct image *image = &memory->image;
    switch (fact) {
    case BINARY_IMAGE_WIDTH: return (uint32_t)image->width;
    case BINARY_IMAGE_HEIGHT: return (uint32_t)image->height;
    case BINARY_IMAGE_DEPTH: return (uint32_t)image->depth;
    case BINARY_IMAGE_ARRAY_SIZE: return (uint32_t)image->array_size;
    case BINARY_IMAGE_LEVELS: return image->levels ? image->levels : 1;
    case BINARY_IMAGE_CHANNEL_TYPE: return image->format->name.image_channel_data_type;
    default: return image->format->name.image_channel_order;
    }
}

static uint32_t pack_values(cl_kernel kernel, uint32_t first, uint32_t count)
{
    uint64_t packed = 0;
    for (uint32_t index = first + count; index-- > first;)
        packed = packed << CHAR_BIT * kernel->argument_info[index].size | kernel_value(kernel, index, 0);
    return (uint32_t)packed;
}

static uint32_t offset_in_surface(const struct kernel_argument *argument)
{
    return argument->memory ? (uint32_t)(view_offset_in_surface(&argument->memory->view) + argument->offset) : 0;
}

static uint64_t range_fact(const struct range *range, const struct grid_box *box, enum binary_param_kind fact,
                           unsigned d)
{
    switch (fact) {
    case BINARY_PARAM_GLOBAL_BASE: return range->offset[d] + box->first_group[d] * range->local[d];
    case BINARY_PARAM_GROUP_BASE: return box->first_group[d];
    case BINARY_PARAM_LOCAL_SIZE: return box->local[d];
    case BINARY_PARAM_ENQUEUED_LOCAL_SIZE: return range->local[d];
    case BINARY_PARAM_GLOBAL_SIZE: return range->global[d];
    case BINARY_PARAM_GLOBAL_OFFSET: return range->offset[d];
    default: return range_groups_along(range, d);
    }
}

static uint32_t param_value(cl_kernel kernel, const struct workspace *workspace, const struct range *range,
                            const struct grid_box *box, const struct binary_param *param, const uint32_t *inputs)
{
    switch (param->kind) {
    case BINARY_PARAM_VALUE: return kernel_value(kernel, param->a, param->b);
    case BINARY_PARAM_SMALL_VALUES: return pack_values(kernel, param->a, param->b);
    case BINARY_PARAM_SAMPLER: return kernel_value(kernel, param->a, 0);
    case BINARY_PARAM_CONSTANT: return param->a;
    case BINARY_PARAM_BUFFER_ADDRESS:
        return param->a < BINARY_BUFFER_CONSTANTS && !param->b ? (uint32_t)kernel->arguments[param->a].offset : 0;
    case BINARY_PARAM_BUFFER_OFFSET:
        return param->a < BINARY_BUFFER_CONSTANTS && !param->b ? offset_in_surface(&kernel->arguments[param->a]) : 0;
    case BINARY_PARAM_LOCAL_ADDRESS: return param->b ? 0 : (uint32_t)kernel_local_offset(kernel, param->a);
    case BINARY_PARAM_IMAGE_INFO: return image_fact(kernel->arguments[param->a].memory, param->b);
    case BINARY_PARAM_WORK_DIMENSIONS: return range->dimensions;
    case BINARY_PARAM_PRIVATE_SCALE: return workspace ? workspace->private_memory.size : 0;
    case BINARY_PARAM_PRINTF_SIZE: return PRINTF_BUFFER_SIZE;
    default:
        if (param->kind >= BINARY_PARAM_ADD)
            return binary_derive_param(param->kind, inputs[param->a], inputs[param->b]);
        return (uint32_t)(range_fact(range, box, param->kind, param->a) >> (param->b ? 32 : 0));
    }
}

void inputs_fill(uint32_t inputs[BINARY_MAX_INPUTS], const struct bindings *bindings, const struct range *range,
                 const struct grid_box *box)
{
    memset(inputs, 0, (size_t)bindings->code->shared_registers * GEN_REGISTER_SIZE);
    for (uint32_t i = 0; i < bindings->code->params.count; i++)
        inputs[bindings->params[i].input] =
            param_value(bindings->kernel, bindings->workspace, range, box, &bindings->params[i], inputs);
}

uint64_t inputs_work_ns(cl_kernel kernel, const struct binary_kernel *code, const struct range *range)
{
    uint32_t inputs[BINARY_MAX_INPUTS];
    const struct binary_param *params = kernel->module->binary.params + code->params.first;
    for (const struct binary_param *param = params; param < params + code->params.count; param++) {
        inputs[param->input] = param_value(kernel, NULL, range, &(struct grid_box){0}, param, inputs);
        if (param->kind == BINARY_PARAM_WORK)
            return (uint64_t)inputs[param->input] * BINARY_WORK_NS;
    }
    return 0;
}
