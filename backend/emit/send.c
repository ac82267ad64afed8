/* Messages. A payload is sent from where the allocator put it if it can be. One that needs a header, spans two files or
 * has fewer lanes than its message is gathered in the temporaries, which then hold the reply first and the payload
 * after it, so that a reply never reaches r127. A typed write on Haswell, for lanes 8-15:
 *
 *     (W) mov (8)    r120 0          the header
 *     (W) mov (1)    r120.7 0xffff
 *         mov (8|M8) r121 r11        x, then the four channels in the same way
 *         send (8|M8) null r120
 */
#include "emit/emitter.h"
#include "ir/messages.h"
#include "isa/descriptor.h"

enum header {
    NO_HEADER,
    MASK_HEADER,    /* zeros, but for a pixel mask that lets every lane through */
    SAMPLER_HEADER, /* zeros, but for the channels to leave out and r0's pointer to the samplers, moved on */
    OWN_HEADER,     /* the payload is one */
};

enum { HEADER_CHANNELS_BYTE = 8, HEADER_SAMPLERS_BYTE = 12, HEADER_MASK_BYTE = 28 };
enum { EVERY_PIXEL = 0xffff, HALF_BLOCK_DWORDS = 4, BLOCK_OFFSET_DWORD = 2 };
enum { CHANNELS = 4, OMITTED_CHANNELS_SHIFT = 12, SAMPLER_POINTER_ALIGNMENT = 32 };

/* How a send is cut up, which does not depend on its registers. */
struct shape {
    unsigned lanes; /* of one message */
    enum header header;
    bool stages_reply;
};

static struct shape shape_of(const struct ir_kernel *kernel, const struct ir_inst *inst)
{
    const struct ir_send *send = &inst->send;
    struct shape shape = {.lanes = bank_lanes(kernel->record.width)};
    if (send->form == MESSAGE_TYPED) {
        shape.lanes = 8;
        shape.header = kernel->part->has_headerless_typed ? NO_HEADER : MASK_HEADER;
    } else if (send->form == MESSAGE_SAMPLER) {
        bool is_far = send->origin == IR_IMAGE_SAMPLE && send->image.sampler >= ISA_SAMPLERS_PER_POINTER;
        shape.header = is_far ? SAMPLER_HEADER : NO_HEADER;
    } else if (send->form == MESSAGE_BLOCK || send->form == MESSAGE_HALF_BLOCK) {
        shape.header = OWN_HEADER;
    } else if (message_has_a64(kernel->part, send->memory) &&
               (send->origin == IR_ATOMIC || !kernel->part->has_wide_a64)) {
        shape.lanes = 8;
    }
    if (inst->is_scalar)
        shape.lanes = 1;
    shape.stages_reply = !inst->is_scalar && shape.lanes < bank_lanes(kernel->record.width) && inst->def_count > 1;
    return shape;
}

/* A scalar message has the layout of one with eight lanes. */
static unsigned registers_for(struct ir_operand operand, unsigned lanes)
{
    return (lanes + REGISTER_DWORDS - 1) / REGISTER_DWORDS * (ir_read_size(operand) == IR_64 ? 2 : 1);
}

static unsigned reply_length(const struct ir_inst *inst, unsigned lanes)
{
    if (inst->is_scalar || !inst->def_count)
        return inst->def_count / REGISTER_DWORDS;
    return inst->def_count * registers_for(inst->defs[0], lanes);
}

static bool is_scalar_load(const struct ir_inst *inst)
{
    return inst->is_scalar && inst->send.origin == IR_LOAD;
}

static unsigned source_count(const struct ir_inst *inst)
{
    return is_scalar_load(inst) ? 1 : inst->src_count;
}

unsigned emit_staging_registers(const struct ir_kernel *kernel, const struct ir_inst *send)
{
    if (send->send.form == MESSAGE_MEDIA_BLOCK)
        return emit_media_block_registers(kernel, send);
    if (send->send.form == MESSAGE_FENCE || send->send.form == MESSAGE_BARRIER ||
        message_is_gathered_block(&send->send))
        return 0;
    struct shape shape = shape_of(kernel, send);
    unsigned count = shape.stages_reply ? reply_length(send, shape.lanes) : 0;
    bool is_in_runs = send->send.payload_sizes[0] + send->send.payload_sizes[1] == send->src_count;
    if (is_in_runs && shape.header != MASK_HEADER &&
        (shape.lanes != 8 || kernel->record.width == 8 || send->src_count == 1))
        return count;
    for (unsigned i = 0; i < source_count(send); i++)
        count += registers_for(send->srcs[i], shape.lanes);
    return count + (shape.header != NO_HEADER);
}

static unsigned surface_of(const struct emitter *e, struct ir_memory memory)
{
    switch (memory.space) {
    case IR_SURFACE: return memory.surface;
    case IR_LOCAL: return ISA_SURFACE_LOCAL;
    case IR_GLOBAL: return message_has_a64(e->part, memory) ? ISA_SURFACE_A64 : memory.surface;
    default: ir_fail(e->kernel, "internal error: private memory reached the emitter");
    }
}

static enum isa_atomic atomic_of(const struct ir_send *send)
{
    static const uint8_t operations[] = {
        [IR_ATOMIC_ADD] = ISA_ATOMIC_ADD,
        [IR_ATOMIC_SUB] = ISA_ATOMIC_SUBTRACT,
        [IR_ATOMIC_AND] = ISA_ATOMIC_AND,
        [IR_ATOMIC_OR] = ISA_ATOMIC_OR,
        [IR_ATOMIC_XOR] = ISA_ATOMIC_XOR,
        [IR_ATOMIC_SMIN] = ISA_ATOMIC_SMIN,
        [IR_ATOMIC_SMAX] = ISA_ATOMIC_SMAX,
        [IR_ATOMIC_UMIN] = ISA_ATOMIC_UMIN,
        [IR_ATOMIC_UMAX] = ISA_ATOMIC_UMAX,
        [IR_ATOMIC_EXCHANGE] = ISA_ATOMIC_MOVE,
        [IR_ATOMIC_COMPARE_EXCHANGE] = ISA_ATOMIC_COMPARE_WRITE,
        [IR_ATOMIC_FMIN] = ISA_ATOMIC_FMIN,
        [IR_ATOMIC_FMAX] = ISA_ATOMIC_FMAX,
    };
    if (send->form == MESSAGE_ATOMIC)
        return operations[send->memory.atomic];
    return send->form == MESSAGE_INCREMENT ? ISA_ATOMIC_INCREMENT : ISA_ATOMIC_DECREMENT;
}

static struct isa_request access_request(const struct emitter *e, const struct ir_inst *inst)
{
    const struct ir_send *send = &inst->send;
    unsigned surface = surface_of(e, send->memory);
    bool writes = send->origin == IR_STORE;
    unsigned loaded = inst->is_scalar ? inst->def_count / REGISTER_DWORDS : inst->def_count;
    unsigned dwords = writes ? inst->src_count - 1u : loaded;
    switch (send->form) {
    case MESSAGE_BYTES: return isa_scattered(surface, writes, e->lanes, send->memory.bytes);
    case MESSAGE_DWORDS: return isa_untyped(e->part, surface, writes, e->lanes, dwords);
    case MESSAGE_BLOCK: return isa_block_read(surface, inst->def_count);
    case MESSAGE_HALF_BLOCK: return isa_block_read(surface, HALF_BLOCK_DWORDS);
    default: return isa_atomic(e->part, surface, atomic_of(send), e->lanes, send->memory.bytes, inst->def_count);
    }
}

static struct isa_request image_request(const struct emitter *e, const struct ir_inst *inst)
{
    struct ir_image image = inst->send.image;
    bool has_lod_zero = e->part->has_lod_zero && !image.has_level;
    switch (inst->send.origin) {
    case IR_IMAGE_SAMPLE:
        return isa_sampler(image.surface, image.sampler, has_lod_zero ? ISA_SAMPLE_LOD_ZERO : ISA_SAMPLE_LOD, e->lanes);
    case IR_IMAGE_FETCH:
        return isa_sampler(image.surface, 0, has_lod_zero ? ISA_SAMPLE_LOAD_LOD_ZERO : ISA_SAMPLE_LOAD, e->lanes);
    case IR_IMAGE_LOAD: return isa_typed(e->part, image.surface, false, e->first_lane, inst->def_count);
    default: return isa_typed(e->part, image.surface, true, e->first_lane, CHANNELS);
    }
}

struct isa_inst emit_make_send(const struct emitter *e, struct isa_request request, bool has_header, struct run first,
                               struct run second, struct run reply)
{
    ir_assert(e->kernel, first.length <= ISA_LONGEST_PAYLOAD && reply.length <= ISA_LONGEST_REPLY);
    return (struct isa_inst){.opcode = second.length ? ISA_SENDS : ISA_SEND,
                             .lanes = e->lanes,
                             .first_lane = e->first_lane,
                             .no_mask = e->lanes == 1,
                             .function = request.unit,
                             .descriptor = isa_descriptor(request, has_header, first.length, reply.length),
                             .second_length = second.length,
                             .dst = reply.length ? whole_register(reply.reg, ISA_UW) : isa_arf(ISA_NULL, ISA_UW),
                             .src = {whole_register(first.reg, ISA_UD), whole_register(second.reg, ISA_UD)}};
}

struct isa_inst emit_make_thread_send(const struct emitter *e, struct isa_request request, bool has_header,
                                      struct run payload, struct run reply)
{
    struct isa_inst send = emit_make_send(e, request, has_header, payload, (struct run){0}, reply);
    send.lanes = 8;
    send.first_lane = 0;
    send.no_mask = true;
    return send;
}

static void emit_header(struct emitter *e, const struct ir_inst *inst, enum header header, unsigned reg)
{
    struct isa_operand whole = whole_register(reg, ISA_UD), r0 = whole_register(0, ISA_UD);
    emit_unmasked(e, 8, unary(ISA_MOV, whole, isa_immediate(ISA_UD, 0)));
    if (header == MASK_HEADER) {
        emit_unmasked(
            e, 1, unary(ISA_MOV, isa_subscript(whole, ISA_UD, HEADER_MASK_BYTE), isa_immediate(ISA_UD, EVERY_PIXEL)));
        return;
    }
    /* With a header, a short reply needs a mask; and on Gen11 the low bits of r0.3 would mean something else here
     * (Mesa's lower_sampler_logical_send_gfx7). */
    unsigned omitted = ((1u << CHANNELS) - (1u << inst->def_count)) << OMITTED_CHANNELS_SHIFT;
    if (omitted)
        emit_unmasked(
            e, 1, unary(ISA_MOV, isa_subscript(whole, ISA_UD, HEADER_CHANNELS_BYTE), isa_immediate(ISA_UD, omitted)));
    struct isa_operand samplers = isa_subscript(whole, ISA_UD, HEADER_SAMPLERS_BYTE);
    unsigned skipped = inst->send.image.sampler / ISA_SAMPLERS_PER_POINTER * ISA_SAMPLERS_PER_POINTER;
    emit_unmasked(e, 1,
                  binary(ISA_AND, samplers, isa_subscript(r0, ISA_UD, HEADER_SAMPLERS_BYTE),
                         isa_immediate(ISA_UD, (uint32_t)-SAMPLER_POINTER_ALIGNMENT)));
    emit_unmasked(e, 1, binary(ISA_ADD, samplers, samplers, isa_immediate(ISA_UD, skipped * ISA_SAMPLER_STATE_SIZE)));
}

/* The registers of sources `from` to `to` if they already are one run, else an empty run. */
static struct run run_in_place(const struct emitter *e, const struct ir_inst *inst, unsigned from, unsigned to)
{
    struct run run = {0};
    for (unsigned i = from; i < to; i++) {
        struct ir_operand src = inst->srcs[i];
        if (!ir_is_value(src) || ir_is_uniform(src) || src.subword || src.negate || src.absolute)
            return (struct run){0};
        unsigned reg = emit_operand(e, src, ISA_UD).reg;
        if (i == from)
            run.reg = reg;
        if (reg != run.reg + run.length)
            return (struct run){0};
        run.length += registers_for(src, e->lanes);
    }
    return run;
}

/* Copies sources `from` to `to` to the end of a run in the temporaries. */
static struct run stage(struct emitter *e, const struct ir_inst *inst, unsigned from, unsigned to, struct run run)
{
    for (unsigned i = from; i < to; i++) {
        struct ir_operand src = inst->srcs[i];
        enum isa_type dword = src.negate || src.absolute ? ISA_D : ISA_UD,
                      type = ir_read_size(src) == IR_64 ? ISA_UQ : dword;
        if (src.kind != IR_UNDEFINED)
            emit_copy(e, unary(ISA_MOV, whole_register(run.reg + run.length, type), emit_operand(e, src, type)));
        run.length += registers_for(src, e->lanes);
    }
    return run;
}

static bool runs_overlap(struct run a, struct run b)
{
    return a.reg < b.reg + b.length && b.reg < a.reg + a.length;
}

static void gather_payloads(struct emitter *e, const struct ir_inst *inst, enum header header, unsigned free_reg,
                            struct run payloads[2])
{
    unsigned count = source_count(inst);
    if (header == MASK_HEADER || header == SAMPLER_HEADER) {
        emit_header(e, inst, header, free_reg);
        payloads[0] = stage(e, inst, 0, count, (struct run){free_reg, 1});
        return;
    }
    if (is_scalar_load(inst)) {
        struct ir_operand address = inst->srcs[!ir_is_value(inst->srcs[0]) ? BLOCK_OFFSET_DWORD : 0];
        unsigned length = header == OWN_HEADER ? 1 : registers_for(address, 1);
        payloads[0] = (struct run){emit_operand(e, address, ISA_UD).reg, length};
        return;
    }
    payloads[0] = run_in_place(e, inst, 0, count);
    if (payloads[0].length)
        return;
    if (!e->part->has_split_send) {
        payloads[0] = stage(e, inst, 0, count, (struct run){free_reg, 0});
        return;
    }
    payloads[0] = run_in_place(e, inst, 0, 1);
    payloads[1] = run_in_place(e, inst, 1, count);
    if (!payloads[0].length || runs_overlap(payloads[0], payloads[1])) {
        payloads[0] = stage(e, inst, 0, 1, (struct run){free_reg, 0});
        free_reg += payloads[0].length;
    }
    if (!payloads[1].length)
        payloads[1] = stage(e, inst, 1, count, (struct run){free_reg, 0});
}

/* Channel enables mask a reply (Ivy Bridge manual, volume 4 part 3, section 6.56), so a block read has a lane for each
 * dword, up to 16. Intel's compiler gives one by address at least 8 (FIX_OWORD_SEND_EXEC_SIZE and its users). */
static unsigned block_lanes(const struct emitter *e, const struct ir_inst *inst)
{
    if (inst->send.form == MESSAGE_HALF_BLOCK)
        return message_has_a64(e->part, inst->send.memory) ? REGISTER_DWORDS : HALF_BLOCK_DWORDS;
    return inst->def_count < BANK_LANES ? inst->def_count : BANK_LANES;
}

static void emit_message(struct emitter *e, const struct ir_inst *inst, struct shape shape)
{
    struct run payloads[2] = {{0}}, reply = {e->reserved.temporaries, reply_length(inst, e->lanes)};
    if (inst->def_count && !shape.stages_reply)
        reply.reg = emit_result(e, inst->defs[0], ISA_UD).reg;
    gather_payloads(e, inst, shape.header, e->reserved.temporaries + (shape.stages_reply ? reply.length : 0), payloads);

    struct isa_request request = ir_memory_of(inst) ? access_request(e, inst) : image_request(e, inst);
    struct isa_inst send = emit_make_send(e, request, shape.header != NO_HEADER, payloads[0], payloads[1], reply);
    if (shape.header == OWN_HEADER)
        send.lanes = block_lanes(e, inst);
    emit_exactly(e, &send);
    for (unsigned i = 0; shape.stages_reply && i < inst->def_count; i++)
        emit_move(e, emit_result(e, inst->defs[i], ISA_UD), whole_register(reply.reg + i, ISA_UD));
}

static void emit_gathered_block(struct emitter *e, const struct ir_inst *inst)
{
    e->lanes = inst->send.form == MESSAGE_HALF_BLOCK ? HALF_BLOCK_DWORDS : inst->def_count;
    struct isa_operand addresses = emit_temporary(e, 0, ISA_UD, 4), start = emit_operand(e, inst->srcs[0], ISA_UD);
    emit_unmasked(e, e->lanes, binary(ISA_ADD, addresses, whole_register(e->reserved.dword_offsets, ISA_UW), start));
    struct run payload = {addresses.reg, reply_length(inst, 1)};
    struct run reply = {emit_result(e, inst->defs[0], ISA_UD).reg, payload.length};
    struct isa_request request = isa_untyped(e->part, ISA_SURFACE_LOCAL, false, e->lanes, 1);
    struct isa_inst send = emit_make_send(e, request, false, payload, (struct run){0}, reply);
    send.no_mask = true;
    emit_exactly(e, &send);
}

/* Writes are visible once the reply has come, and only a read of the reply waits for that. */
static void emit_fence(struct emitter *e, unsigned spaces)
{
    enum isa_fence fences[3];
    unsigned count = 0;
    if ((spaces & IR_FENCE_LOCAL) && e->part->has_local_fence)
        fences[count++] = ISA_FENCE_LOCAL;
    if (e->part->has_local_fence)
        spaces &= ~IR_FENCE_LOCAL;
    if ((spaces & IR_FENCE_IMAGE) && device_needs(e->part, WA_IMAGES_USE_RENDER_CACHE))
        fences[count++] = ISA_FENCE_RENDER_CACHE;
    if (spaces)
        fences[count++] = ISA_FENCE_DATA;

    for (unsigned i = 0; i < count; i++) {
        struct run reply = {e->reserved.temporaries + i, 1};
        struct isa_inst send = emit_make_thread_send(e, isa_fence(e->part, fences[i]), true, (struct run){0, 1}, reply);
        emit_exactly(e, &send);
    }
    for (unsigned i = 0; i < count; i++)
        emit_unmasked(e, 8, unary(ISA_MOV, isa_arf(ISA_NULL, ISA_UD), emit_temporary(e, i, ISA_UD, 4)));
}

static void emit_barrier(struct emitter *e, enum ir_barrier barrier)
{
    struct run payload = {e->reserved.barrier, 1};
    struct isa_inst send = emit_make_thread_send(e, isa_barrier(), false, payload, (struct run){0});
    struct isa_operand notification = isa_arf(ISA_NOTIFICATION, ISA_UD);
    if (barrier != IR_BARRIER_WAIT)
        emit_exactly(e, &send);
    if (barrier != IR_BARRIER_ARRIVE)
        emit_unmasked(e, 1, unary(ISA_WAIT, notification, notification));
}

void emit_send(struct emitter *e, const struct ir_inst *inst)
{
    if (inst->send.form == MESSAGE_FENCE) {
        emit_fence(e, inst->send.index);
    } else if (inst->send.form == MESSAGE_BARRIER) {
        emit_barrier(e, inst->send.index);
    } else if (inst->send.form == MESSAGE_MEDIA_BLOCK) {
        emit_media_block(e, inst);
    } else if (message_is_gathered_block(&inst->send)) {
        emit_gathered_block(e, inst);
    } else {
        struct shape shape = shape_of(e->kernel, inst);
        e->lanes = shape.lanes;
        for (; e->first_lane < (inst->is_scalar ? 1 : e->width); e->first_lane += e->lanes)
            emit_message(e, inst, shape);
    }
}

void emit_end_of_thread(struct emitter *e)
{
    enum { LAST = ISA_REGISTER_COUNT - 1 };
    emit_unmasked(e, 8, unary(ISA_MOV, whole_register(LAST, ISA_UD), whole_register(0, ISA_UD)));
    struct isa_inst send = emit_make_thread_send(e, isa_end_of_thread(), false, (struct run){LAST, 1}, (struct run){0});
    send.ends_thread = true;
    emit_exactly(e, &send);
}
