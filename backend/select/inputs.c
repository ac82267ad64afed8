/* Lays out what a thread finds in its registers when it starts: see binary_kernel.
 *
 * The ids follow the params and depend on the width, so until both are known they stand at made-up registers.
 *
 *     r0       the hardware's: group ids            %0 = group_id      ->      mov $r0+4
 *     r1       params, the same for all threads     %1 = param         ->      mov $r1+0
 *     r2       local ids, a word for each lane      %2 = local_id      ->      mov %r2+0
 *
 * The allocator leaves these registers alone, so any instruction can read them in place. */
#include "ir/builder.h"
#include "ir/thread.h"
#include "isa/descriptor.h"
#include "select/select.h"

enum { REGISTER_SIZE = 32, INPUTS_A_REGISTER = 8, MADE_UP_LOCAL_IDS = 124, MADE_UP_THREAD_INDEX = 127 };

/* Without cross-thread constants the host copies the params for every thread, so fewer constants pay. */
enum { MAX_CONSTANTS = 48, MAX_COPIED_CONSTANTS = 16 };

/* Ivy Bridge reads at most 63 registers a thread (volume 2 part 2, section 1.8), of which the ids take up to four. */
enum { MAX_SHARED_REGISTERS = 59 };

static struct ir_operand uniform_input(enum ir_size size, unsigned offset)
{
    return (struct ir_operand){IR_THREAD_INPUT, size, IR_FILE_UNIFORM, .reg = offset};
}

static struct ir_operand input_operand(enum ir_size size, unsigned input)
{
    return uniform_input(size, REGISTER_SIZE + 4 * input);
}

static unsigned count_inputs(const struct ir_kernel *kernel)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kernel->params.count; i++)
        if (kernel->params.items[i].input != IR_NO_INPUT && kernel->params.items[i].input >= count)
            count = kernel->params.items[i].input + 1;
    return count;
}

static unsigned give_input(struct ir_kernel *kernel, enum binary_param_kind kind, uint32_t a, uint32_t b)
{
    unsigned position = ir_use_param(kernel, kind, a, b);
    if (kernel->params.items[position].input == IR_NO_INPUT)
        kernel->params.items[position].input = count_inputs(kernel);
    return kernel->params.items[position].input;
}

/* Such a one is read as a word, so that a product with it takes one instruction on every part. */
static bool is_group_size(const struct ir_inst *inst)
{
    return inst->param.kind == BINARY_PARAM_LOCAL_SIZE || inst->param.kind == BINARY_PARAM_ENQUEUED_LOCAL_SIZE;
}

static struct ir_operand param_operand(struct ir_kernel *kernel, const struct ir_inst *inst)
{
    if (inst->param.kind != BINARY_PARAM_BUFFER_ADDRESS || kernel->part->address_bits == 32) {
        struct ir_operand input =
            input_operand(IR_32, give_input(kernel, inst->param.kind, inst->param.a, inst->param.b));
        input.subword = is_group_size(inst) ? IR_U16 : IR_WHOLE;
        return input;
    }
    unsigned low = give_input(kernel, BINARY_PARAM_BUFFER_ADDRESS, inst->param.a, 0);
    give_input(kernel, BINARY_PARAM_BUFFER_ADDRESS, inst->param.a, 1);
    return input_operand(IR_32, low + inst->param.b);
}

struct ir_operand input_constant(struct ir_kernel *kernel, struct ir_operand immediate)
{
    unsigned dwords = immediate.size == IR_64 ? 2 : 1, constants = 0;
    uint32_t halves[2] = {(uint32_t)immediate.bits, (uint32_t)(immediate.bits >> 32)};
    for (unsigned i = 0; i < kernel->params.count; i++) {
        const struct binary_param *param = &kernel->params.items[i];
        if (param->kind != BINARY_PARAM_CONSTANT || param->input == IR_NO_INPUT)
            continue;
        constants++;
        bool has_high_half = i + 1 < kernel->params.count && param[1].kind == BINARY_PARAM_CONSTANT &&
                             param[1].input == param->input + 1 && param[1].a == halves[1];
        if (param->a == halves[0] && (dwords == 1 || (param->input % 2 == 0 && has_high_half)))
            return input_operand(immediate.size, param->input);
    }
    if (constants >= (kernel->part->has_cross_thread_constants ? MAX_CONSTANTS : MAX_COPIED_CONSTANTS))
        return (struct ir_operand){0};

    unsigned input = (count_inputs(kernel) + dwords - 1) / dwords * dwords;
    for (unsigned i = 0; i < dwords; i++)
        ARRAY_PUSH(kernel->arena, kernel->params,
                   (struct binary_param){BINARY_PARAM_CONSTANT, input + i, halves[i], 0});
    return input_operand(immediate.size, input);
}

static struct ir_operand source_operand(struct ir_kernel *kernel, const struct ir_inst *inst)
{
    static const uint8_t group_id_dwords[] = {1, 6, 7}; /* of r0: Ivy Bridge volume 2 part 2, section 1.7.1.5 */
    switch (inst->op) {
    case IR_PARAM: return param_operand(kernel, inst);
    case IR_GROUP_ID: return uniform_input(IR_32, 4 * group_id_dwords[inst->index]);
    case IR_THREAD_INDEX:
        kernel->record.has_thread_index = true;
        return uniform_input(IR_32, MADE_UP_THREAD_INDEX * REGISTER_SIZE);
    case IR_ROW_ID:
    case IR_LOCAL_ID:
        if (kernel->record.local_id_dimensions <= inst->index)
            kernel->record.local_id_dimensions = inst->index + 1;
        return (struct ir_operand){IR_THREAD_INPUT, IR_32, inst->op == IR_ROW_ID ? IR_FILE_UNIFORM : IR_FILE_LANE,
                                   IR_U16, .reg = (MADE_UP_LOCAL_IDS + inst->index) * REGISTER_SIZE};
    default: return (struct ir_operand){0};
    }
}

void lower_thread_inputs(struct ir_kernel *kernel)
{
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block) {
                struct ir_operand source = source_operand(kernel, inst);
                if (source.kind)
                    ir_replace_with(inst, source);
            }
}

static bool is_derived(const struct binary_param *param)
{
    return param->kind >= BINARY_PARAM_ADD;
}

/* Spills that overflow scratch go to private memory, which the emitter can find only through a param. A kernel
 * is wider than 16 lanes only if it spills little. */
static void provide_for_overflow(struct ir_kernel *kernel)
{
    enum { SPILL_SIZE = 64 };
    uint64_t values = 0;
    ir_for_each_function(function, kernel)
        values += function->value_count;
    if (values * SPILL_SIZE > isa_scratch_reach(kernel->part))
        give_input(kernel, BINARY_PARAM_PRIVATE_SCALE, 0, 0);
}

void finish_params(struct ir_kernel *kernel)
{
    provide_for_overflow(kernel);
    struct binary_param *params = kernel->params.items;
    unsigned registers = (count_inputs(kernel) + INPUTS_A_REGISTER - 1) / INPUTS_A_REGISTER;
    unsigned next_input = registers * INPUTS_A_REGISTER, kept = 0;
    for (unsigned i = kernel->params.count; i--;) {
        if (params[i].kind == BINARY_PARAM_WORK)
            params[i].input = next_input++;
        if (params[i].input == IR_NO_INPUT || !is_derived(&params[i]))
            continue;
        for (uint32_t *term = &params[i].a; term; term = term == &params[i].a ? &params[i].b : NULL) {
            if (params[*term].input == IR_NO_INPUT)
                params[*term].input = next_input++;
            *term = params[*term].input;
        }
    }
    if (registers > MAX_SHARED_REGISTERS || next_input > BINARY_MAX_INPUTS)
        ir_fail(kernel, "the kernel's arguments need more than %d registers", MAX_SHARED_REGISTERS);

    for (unsigned i = 0; i < kernel->params.count; i++)
        if (params[i].input != IR_NO_INPUT)
            params[kept++] = params[i];
    kernel->params.count = kept;
    kernel->record.shared_registers = registers;
}

void lower_width(struct ir_kernel *kernel)
{
    struct binary_kernel *record = &kernel->record;
    unsigned first_id = 1 + record->shared_registers, id_registers = record->width == 32 ? 2 : 1;
    unsigned thread_index = first_id + record->local_id_dimensions * id_registers;
    kernel->partition.input_registers = thread_index + record->has_thread_index;

    for (unsigned i = 0; i < kernel->surfaces.count; i++)
        if (kernel->surfaces.items[i].source == BINARY_BUFFER_PRIVATE)
            record->private_size =
                ((kernel->frame_size + 3) & ~3u) * (record->width > PRIVATE_LANES ? record->width : PRIVATE_LANES);

    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block) {
                if (inst->op == IR_WIDTH)
                    ir_replace_with(inst, ir_imm32(record->width));
                ir_for_each_src(src, inst) {
                    unsigned number = src->kind == IR_THREAD_INPUT ? src->reg / REGISTER_SIZE : 0;
                    if (number == MADE_UP_THREAD_INDEX)
                        src->reg = thread_index * REGISTER_SIZE;
                    else if (number >= MADE_UP_LOCAL_IDS)
                        src->reg = (first_id + (number - MADE_UP_LOCAL_IDS) * id_registers) * REGISTER_SIZE;
                }
            }
}
