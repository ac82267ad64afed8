/* From allocated IR to a kernel's code. A survey finds what the whole kernel needs of the emitter's own registers and
 * of the prologue. The functions then become one list of machine instructions, which the passes of backend/machine
 * turn into bytes:
 *
 *     prologue       float modes, the barrier's payload
 *     jmpi body      if there are calls
 *     callees
 *     body           ends the thread
 */
#include "emit/emit.h"

#include "emit/emitter.h"
#include "ir/messages.h"
#include "isa/descriptor.h"

enum { CR0_DOUBLE_DENORMALS = 1 << 6, CR0_FLOAT_DENORMALS = 1 << 7, CR0_HALF_DENORMALS = 1 << 10 };

/* Each level takes a dword, so this is a quarter of the registers. */
enum { MAX_CALL_DEPTH = 256 };

/* What the whole kernel needs. The allocator changes none of it, so it is the same before and after. */
struct survey {
    unsigned temporaries;
    struct emit_function *functions;
    uint32_t float_modes;
    bool has_barrier, has_local_memory, needs_dword_offsets, has_branches;
};

static uint32_t denormal_mode(const struct ir_kernel *kernel, enum ir_size size)
{
    if (size == IR_64)
        return CR0_DOUBLE_DENORMALS;
    if (size == IR_16)
        return kernel->part->has_fp16 ? CR0_HALF_DENORMALS : 0;
    return kernel->part->has_float_denormals && !kernel->flushes_denormals ? CR0_FLOAT_DENORMALS : 0;
}

/* Writing cr0 makes a thread yield, so a kernel sets only the modes that could change its results. A denormal float
 * becomes the same integer or half as zero does, and no integer or half becomes one. */
static uint32_t float_modes_of(const struct ir_kernel *kernel, const struct ir_inst *inst)
{
    enum ir_op op = inst->op == IR_REDUCE ? inst->reduction : inst->op;
    if (ir_ops[op].kind != IR_KIND_FLOAT || op == IR_F2S || op == IR_F2U || op == IR_FNARROW)
        return 0;
    enum ir_size from = ir_read_size(inst->srcs[0]), to = op == IR_F2F ? inst->defs[0].size : from;
    if (from == IR_16 || to == IR_16)
        return denormal_mode(kernel, IR_16);
    return denormal_mode(kernel, from) | denormal_mode(kernel, to);
}

static void need_temporaries(struct survey *survey, unsigned count)
{
    if (count > survey->temporaries)
        survey->temporaries = count;
}

static void survey_inst(struct survey *survey, const struct ir_kernel *kernel, const struct ir_inst *inst)
{
    if (inst->op == IR_SHUFFLE && !ir_is_immediate(inst->srcs[1])) {
        need_temporaries(survey, emit_shuffle_registers(kernel->record.width));
    } else if (inst->op == IR_SEND) {
        need_temporaries(survey, emit_staging_registers(kernel, inst));
        survey->has_barrier |= inst->send.form == MESSAGE_BARRIER;
        survey->needs_dword_offsets |= message_is_gathered_block(&inst->send);
        survey->has_local_memory |= ir_memory_of(inst) && ir_memory_of(inst)->space == IR_LOCAL;
    } else if (ir_op_has(inst->op, IR_INDEXES)) {
        survey->needs_dword_offsets |= !ir_is_uniform(inst->srcs[0]);
    } else if (inst->op == IR_CALL) {
        uint32_t *height = &survey->functions[inst->block->function->index].height;
        uint32_t needed = survey->functions[inst->callee->index].height + 1;
        *height = needed > *height ? needed : *height;
    }
}

static struct survey survey_kernel(const struct ir_kernel *kernel)
{
    struct survey survey = {
        .temporaries = MIN_TEMPORARIES,
        .functions = ARENA_NEW(arena_temporary(kernel->arena), struct emit_function, kernel->functions.count)};
    ir_for_each_function(function, kernel) {
        ir_for_each_block(block, function) {
            survey.has_branches |= block->successors[1] != NULL;
            ir_for_each_inst(inst, block) {
                survey.float_modes |= float_modes_of(kernel, inst);
                survey_inst(&survey, kernel, inst);
            }
        }
    }
    return survey;
}

static struct reserved reserve_registers(const struct ir_kernel *kernel, const struct survey *survey)
{
    unsigned depth = 0, next_block_registers = survey->has_branches && !emits_goto(kernel);
    for (unsigned i = 0; i < kernel->functions.count; i++)
        depth = survey->functions[i].height > depth ? survey->functions[i].height : depth;
    if (depth > MAX_CALL_DEPTH)
        ir_fail(kernel, "calls are nested more than %d deep", MAX_CALL_DEPTH);

    struct reserved reserved = {.returns = ISA_REGISTER_COUNT - (depth + REGISTER_DWORDS - 1) / REGISTER_DWORDS};
    reserved.next_blocks = reserved.returns - next_block_registers * (kernel->record.width > BANK_LANES ? 2 : 1);
    reserved.barrier = reserved.next_blocks - survey->has_barrier;
    reserved.dword_offsets = reserved.barrier - survey->needs_dword_offsets;
    reserved.temporaries = reserved.dword_offsets - survey->temporaries;
    reserved.elements = reserved.temporaries - emit_indexed_registers(kernel);
    return reserved;
}

unsigned emit_reserved_registers(const struct ir_kernel *kernel)
{
    struct survey survey = survey_kernel(kernel);
    return ISA_REGISTER_COUNT - reserve_registers(kernel, &survey).elements;
}

static bool overwrites_broadcast(const struct ir_inst *inst, struct ir_operand src)
{
    return src.subword >= IR_LANE && inst->def_count && src.reg == inst->defs[0].reg;
}

/* Later lanes would read what earlier ones have written, so such a source is copied first. */
static void emit_with_saved_broadcasts(struct emitter *e, const struct ir_inst *inst)
{
    struct ir_operand srcs[3];
    struct ir_inst copy = *inst;
    copy.srcs = srcs;
    for (unsigned i = 0; i < inst->src_count; i++) {
        srcs[i] = inst->srcs[i];
        if (!overwrites_broadcast(inst, srcs[i]))
            continue;
        struct isa_operand saved = isa_advance(emit_temporary(e, 0, ISA_UD, 4), i),
                           lane = emit_operand(e, srcs[i], ISA_UD);
        lane.negate = lane.absolute = false;
        emit_unmasked(e, 1, unary(ISA_MOV, saved, lane));
        srcs[i].kind = IR_THREAD_INPUT;
        srcs[i].file = IR_FILE_UNIFORM;
        srcs[i].subword = IR_WHOLE;
        srcs[i].reg = isa_byte(saved);
    }
    emit_inst(e, &copy);
}

void emit_inst(struct emitter *e, const struct ir_inst *inst)
{
    if (inst->line)
        e->line = inst->line;
    e->first_lane = 0;
    e->lanes = inst->is_scalar ? 1 : bank_lanes(e->width);
    switch (inst->op) {
    case IR_ARGUMENTS: return;
    case IR_SEND: emit_send(e, inst); return;
    case IR_LANE_ID: emit_lane_id(e, inst); return;
    case IR_SHUFFLE: emit_shuffle(e, inst); return;
    case IR_BALLOT: emit_ballot(e, inst); return;
    case IR_REDUCE: emit_reduction(e, inst); return;
    case IR_SCAN: emit_scan(e, inst); return;
    case IR_READ_ELEMENT:
    case IR_WRITE_ELEMENT: emit_element_access(e, inst); return;
    case IR_CLOCK: emit_clock(e, inst); return;
    default: break;
    }
    ir_for_each_src(src, inst) {
        if (overwrites_broadcast(inst, *src)) {
            emit_with_saved_broadcasts(e, inst);
            return;
        }
    }
    for (; e->first_lane < (inst->is_scalar ? 1 : e->width); e->first_lane += e->lanes) {
        if (inst->op == IR_SPILL)
            emit_spill(e, inst);
        else if (inst->op == IR_FILL)
            emit_fill(e, inst);
        else
            emit_arithmetic(e, inst);
    }
}

static void emit_state_move(struct emitter *e, struct isa_operand dst, struct isa_operand src)
{
    struct isa_inst move = unary(ISA_MOV, dst, src);
    move.switches_thread = true;
    emit_unmasked(e, 1, move);
}

/* A thread starts out flushing denormals and rounding to nearest even. Intel's compiler sets cr0 here too (initCR). */
static void emit_prologue(struct emitter *e, const struct survey *survey)
{
    enum { LOCAL_OFFSET_BYTE = 2, BARRIER_ID_BYTE = 8, SR0_1_BYTE = 4 };
    if (survey->has_local_memory && device_needs(e->part, WA_SET_LOCAL_OFFSET))
        emit_state_move(e, isa_subscript(isa_arf(ISA_STATE, ISA_UD), ISA_UW, SR0_1_BYTE),
                        isa_grf(LOCAL_OFFSET_BYTE, ISA_UW, 0));
    if (survey->float_modes)
        emit_float_mode(e, survey->float_modes, true);
    if (survey->needs_dword_offsets)
        emit_unmasked(e, BANK_LANES,
                      binary(ISA_SHL, whole_register(e->reserved.dword_offsets, ISA_UW), emit_count_up(e, BANK_LANES),
                             isa_immediate(ISA_UW, 2)));
    if (!survey->has_barrier)
        return;
    emit_unmasked(e, 8,
                  binary(ISA_AND, whole_register(e->reserved.barrier, ISA_UD), isa_grf(BARRIER_ID_BYTE, ISA_UD, 0),
                         isa_immediate(ISA_UD, isa_barrier_id_mask(e->part))));
    /* Each wait takes the one notification that its barrier sent, so only an earlier thread can have left one. */
    if (device_needs(e->part, WA_RESET_NOTIFICATION))
        emit_state_move(e, isa_arf(ISA_NOTIFICATION, ISA_UD), isa_immediate(ISA_UD, 0));
}

/* Callees come before their callers, so that lanes wake in the order of their addresses, as within one function. */
static struct machine_code emit_code(struct ir_kernel *kernel, const struct survey *survey, uint32_t overflow_start,
                                     bool is_far)
{
    struct emitter e = {.kernel = kernel,
                        .part = kernel->part,
                        .arena = arena_temporary(kernel->arena),
                        .width = kernel->record.width,
                        .reserved = reserve_registers(kernel, survey),
                        .functions = survey->functions,
                        .overflow_start = overflow_start,
                        .code = {.arena = arena_temporary(kernel->arena), .part = kernel->part},
                        .is_far = is_far};
    if (ISA_REGISTER_COUNT - e.reserved.elements > kernel->partition.emitter_registers)
        ir_fail(kernel, "internal error: the emitter was left too few registers");
    for (unsigned i = 0; i < kernel->functions.count; i++) {
        e.functions[i].entry = emit_new_label(&e);
        e.functions[i].return_base = emit_new_label(&e);
    }

    emit_prologue(&e, survey);
    if (kernel->functions.count > 1)
        emit_jump(&e, e.functions[kernel->functions.count - 1].entry);
    ir_for_each_function(function, kernel)
        emit_function(&e, function);
    return e.code;
}

/* Returns whether every branch reaches its target. */
static bool lay_out(const struct ir_kernel *kernel, struct machine_code *code)
{
    machine_apply_errata(code);
    machine_check(code);
    if (!(kernel->debug & DEBUG_NOCOMPACT))
        machine_compact(code);
    return machine_relax_branches(code);
}

static void keep_code(struct ir_kernel *kernel, const struct machine_code *code)
{
    ARRAY_RESERVE(kernel->arena, kernel->code, code->size);
    kernel->code.count = code->size;
    machine_encode(code, kernel->code.items);

    ARRAY(struct ir_code_line) lines = {0};
    machine_for_each(inst, code)
    {
        kernel->statistics.sends += isa_opcode_has(inst->isa.opcode, ISA_MESSAGES);
        if (inst->line && (!lines.count || ARRAY_LAST(lines).line != inst->line))
            ARRAY_PUSH(kernel->arena, lines, (struct ir_code_line){inst->offset, inst->line});
    }
    kernel->statistics.instructions = code->count;
    kernel->lines = lines.items;
    kernel->line_count = lines.count;
}

void emit_kernel(struct ir_kernel *kernel)
{
    struct survey survey = survey_kernel(kernel);

    struct binary_kernel *record = &kernel->record;
    uint32_t overflow_start = record->private_size, reach = isa_scratch_reach(kernel->part);
    if (record->scratch_size > reach) {
        record->private_size += record->scratch_size - reach + LARGEST_SPILL_MESSAGE;
        record->scratch_size = reach;
    }
    struct machine_code code = emit_code(kernel, &survey, overflow_start, false);
    if (!lay_out(kernel, &code)) {
        code = emit_code(kernel, &survey, overflow_start, true);
        if (!lay_out(kernel, &code))
            ir_fail(kernel, "internal error: a branch does not reach its target");
    }
    keep_code(kernel, &code);
}
