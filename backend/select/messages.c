/* Chooses a message for each access, and says which of its operands must lie in consecutive registers.
 *
 *     store %a, %x, 7   ->   %y = mov 7;  send %a | %x, %y        (with split sends; else one run of three)
 *     $x = load $a      ->   $x, 7 unused = send $a, 7 undefined  (a scalar message fills whole registers)
 */
#include "ir/messages.h"

#include "ir/builder.h"
#include "isa/descriptor.h"
#include "select/select.h"

enum { REGISTER_DWORDS = ISA_REGISTER_SIZE / 4, MAX_CHANNELS = 4, MAX_SOURCES = 8 };
enum { MAX_BLOCK_DWORDS = 32, MAX_GATHERED_DWORDS = 16 };

struct lowering {
    struct ir_function *function;
    const struct device_part *part;
    struct ir_inst *inst;
    struct ir_builder b; /* before `inst` */
};

static struct ir_operand as_value(struct lowering *l, enum ir_file file, struct ir_operand x)
{
    bool is_plain = ir_is_value(x) && x.file == file && !x.subword && !x.negate && !x.absolute;
    return is_plain ? x : ir_copy(&l->b, file, x);
}

/* The first `first` sources become one payload and the next `second` another. The results are for the caller to set. */
static struct ir_inst *add_send(struct lowering *l, enum message_form form, unsigned def_count,
                                const struct ir_operand *srcs, unsigned src_count, unsigned first, unsigned second)
{
    struct ir_inst *send = ir_new_inst(l->function, IR_SEND, def_count, src_count);
    for (unsigned i = 0; i < src_count; i++)
        send->srcs[i] = i < first + second ? as_value(l, ir_lane_file(ir_read_size(srcs[i])), srcs[i]) : srcs[i];
    send->line = l->inst->line;
    send->send = (struct ir_send){.payload_sizes = {first, second}, .origin = l->inst->op, .form = form};
    if (form == MESSAGE_SAMPLER || form == MESSAGE_TYPED || form == MESSAGE_MEDIA_BLOCK)
        send->send.image = l->inst->image;
    else if (form == MESSAGE_FENCE || form == MESSAGE_BARRIER)
        send->send.index = l->inst->index;
    else
        send->send.memory = l->inst->memory;
    send->early_clobber = def_count && device_needs(l->part, WA_REPLY_APART_FROM_PAYLOAD);
    ir_insert(l->b.block, l->b.before, send);
    return send;
}

static void take_results(struct lowering *l, struct ir_inst *send)
{
    for (unsigned i = 0; i < send->def_count; i++)
        send->defs[i] = l->inst->defs[i];
}

/* Makes `def` a copy of a subword of `x`. */
static void define_as_subword(struct lowering *l, struct ir_operand def, struct ir_operand x, enum ir_subword subword)
{
    x.subword = subword;
    struct ir_inst *move = ir_emit(&l->b, IR_MOV, IR_32, 1, &x, 1);
    move->defs[0] = def;
    move->is_scalar = ir_is_uniform(def);
}

/* The data port leaves the bytes above a narrow element undefined. */
static void clear_upper_bytes(struct lowering *l, struct ir_inst *send)
{
    struct ir_memory *memory = &send->send.memory;
    if (memory->bytes >= 4 || memory->is_low_only)
        return;
    struct ir_operand def = send->defs[0];
    send->defs[0] = ir_new_value(l->function, IR_32, def.file);
    memory->is_low_only = true;
    define_as_subword(l, def, send->defs[0], memory->bytes == 1 ? IR_U8 : IR_U16);
}

static enum message_form form_of_access(const struct ir_memory *memory, unsigned count)
{
    return count == 1 && (memory->bytes < 4 || memory->alignment < 4) ? MESSAGE_BYTES : MESSAGE_DWORDS;
}

static struct ir_inst *add_access(struct lowering *l, enum message_form form, unsigned def_count,
                                  const struct ir_operand *srcs, unsigned count)
{
    if (l->part->has_split_send)
        return add_send(l, form, def_count, srcs, count, 1, count - 1);
    if (message_has_a64(l->part, l->inst->memory))
        return add_send(l, form, def_count, srcs, count, count == 1, 0);
    return add_send(l, form, def_count, srcs, count, count, 0);
}

static struct ir_operand offset_address(struct lowering *l, struct ir_operand address, unsigned bytes)
{
    if (!bytes)
        return address;
    address = ir_is_value(address) ? address : ir_copy(&l->b, IR_FILE_UNIFORM, address);
    if (ir_read_size(address) == IR_32)
        return ir_binary_imm(&l->b, IR_IADD, address, bytes);
    struct ir_operand low = address, high = address;
    low.subword = IR_DWORD;
    high.subword = IR_DWORD + 1;
    low = ir_binary_imm(&l->b, IR_IADD, low, bytes);
    struct ir_operand carry = ir_compare(&l->b, IR_UCMP, IR_LT, low, ir_imm32(bytes));
    carry = ir_convert(&l->b, IR_MOV, IR_32, carry);
    carry.negate = true;
    return ir_pack(&l->b, low, ir_binary(&l->b, IR_IADD, high, carry));
}

/* The payload of a 64-bit address is two registers, even for one lane. The second may hold anything but a reply that
 * has to lie apart. */
static struct ir_inst *add_send_from_register(struct lowering *l, enum message_form form, unsigned def_count,
                                              struct ir_operand address, bool is_header)
{
    struct ir_operand payload[2 * REGISTER_DWORDS];
    for (unsigned i = 0; i < 2 * REGISTER_DWORDS; i++)
        payload[i] = ir_undefined(IR_32);
    address = as_value(l, IR_FILE_UNIFORM, address);
    bool is_wide = address.size == IR_64;
    unsigned registers = is_wide && !is_header && device_needs(l->part, WA_REPLY_APART_FROM_PAYLOAD) ? 2 : 1;
    payload[is_header && !is_wide ? 2 : 0] = address;
    struct ir_inst *send = add_send(l, form, def_count, payload, registers * REGISTER_DWORDS - is_wide, 0, 0);
    send->send.payload_sizes[0] = send->src_count;
    return send;
}

/* Loads the `count` dwords from result `first` on. */
static struct ir_inst *add_scalar_load(struct lowering *l, enum message_form form, unsigned first, unsigned count)
{
    struct ir_operand address = offset_address(l, l->inst->srcs[0], 4 * first);
    bool is_block = form == MESSAGE_BLOCK || form == MESSAGE_HALF_BLOCK;
    unsigned spacing = is_block ? 1 : REGISTER_DWORDS;
    unsigned def_count = form == MESSAGE_HALF_BLOCK ? REGISTER_DWORDS : count * spacing;
    struct ir_inst *send = is_block && l->inst->memory.space == IR_LOCAL
                               ? add_send(l, form, def_count, &address, 1, 0, 0)
                               : add_send_from_register(l, form, def_count, address, is_block);
    send->is_scalar = true;
    for (unsigned i = 0; i < def_count; i++)
        send->defs[i] = i % spacing == 0 && i / spacing < count ? l->inst->defs[first + i / spacing]
                                                                : ir_new_value(l->function, IR_32, IR_FILE_UNIFORM);
    return send;
}

/* No message reads past the last dword, which may be the last of a surface or of a page. */
static void lower_scalar_load(struct lowering *l)
{
    const struct ir_memory *memory = &l->inst->memory;
    l->b.infers_uniforms = true;
    for (unsigned first = 0, count; first < l->inst->def_count; first += count) {
        unsigned left = l->inst->def_count - first;
        if (left >= MAX_CHANNELS) {
            for (count = memory->space == IR_LOCAL ? MAX_GATHERED_DWORDS : MAX_BLOCK_DWORDS; count > left;)
                count /= 2;
            add_scalar_load(l, count < REGISTER_DWORDS ? MESSAGE_HALF_BLOCK : MESSAGE_BLOCK, first, count);
        } else {
            count = left < MAX_CHANNELS ? left : MAX_CHANNELS;
            bool is_gathered = count == 1 && l->part->has_scalar_gather;
            enum message_form form = is_gathered ? MESSAGE_BYTES : form_of_access(memory, l->inst->def_count);
            clear_upper_bytes(l, add_scalar_load(l, form, first, count));
        }
    }
}

static void lower_load(struct lowering *l)
{
    struct ir_inst *load = l->inst;
    struct ir_inst *send =
        add_access(l, form_of_access(&load->memory, load->def_count), load->def_count, load->srcs, 1);
    take_results(l, send);
    clear_upper_bytes(l, send);
}

static enum message_form form_of_atomic(const struct ir_inst *atomic)
{
    enum ir_atomic operation = atomic->memory.atomic;
    struct ir_operand operand = atomic->srcs[1];
    if ((operation != IR_ATOMIC_ADD && operation != IR_ATOMIC_SUB) || !ir_is_immediate(operand))
        return MESSAGE_ATOMIC;
    uint32_t step = operation == IR_ATOMIC_ADD ? operand.bits : -operand.bits;
    if (step == 1)
        return MESSAGE_INCREMENT;
    return step == UINT32_MAX ? MESSAGE_DECREMENT : MESSAGE_ATOMIC;
}

static void lower_wide_atomic(struct lowering *l)
{
    struct ir_inst *atomic = l->inst;
    if (!message_has_a64(l->part, atomic->memory))
        ir_fail(l->function->kernel, "this GPU has 64-bit atomics only on global memory, by a 64-bit address");
    struct ir_operand srcs[3] = {atomic->srcs[0]};
    unsigned count = 1;
    for (unsigned i = 1; i < atomic->src_count; i += 2)
        srcs[count++] = ir_pack(&l->b, atomic->srcs[i], atomic->srcs[i + 1]);
    struct ir_inst *send = add_access(l, MESSAGE_ATOMIC, atomic->def_count / 2, srcs, count);
    if (send->def_count)
        send->defs[0] = ir_new_value(l->function, IR_64, IR_FILE_WIDE);
    for (unsigned i = 0; i < atomic->def_count; i++)
        define_as_subword(l, atomic->defs[i], send->defs[0], IR_DWORD + i);
}

/* The emitter gathers its two sources. The reply is a whole register. */
static void lower_scalar_atomic(struct lowering *l)
{
    struct ir_inst *atomic = l->inst;
    struct ir_inst *send = add_send(l, MESSAGE_ATOMIC, atomic->def_count * REGISTER_DWORDS, atomic->srcs, 2, 0, 0);
    send->is_scalar = true;
    for (unsigned i = 0; i < send->def_count; i++)
        send->defs[i] = i ? ir_new_value(l->function, IR_32, IR_FILE_UNIFORM) : atomic->defs[0];
}

static void lower_atomic(struct lowering *l)
{
    struct ir_inst *atomic = l->inst;
    if (atomic->memory.bytes == 8) {
        lower_wide_atomic(l);
        return;
    }
    enum message_form form = form_of_atomic(atomic);
    take_results(l,
                 add_access(l, form, atomic->def_count, atomic->srcs, form == MESSAGE_ATOMIC ? atomic->src_count : 1));
}

static unsigned used_channels(const struct ir_inst *inst)
{
    return inst->image.channels ? 32 - __builtin_clz(inst->image.channels) : MAX_CHANNELS;
}

/* A channel past the last one that is used stays defined, in case a dead instruction names it. */
static void take_channels(struct lowering *l, struct ir_inst *send)
{
    take_results(l, send);
    for (unsigned i = send->def_count; i < l->inst->def_count; i++)
        define_as_subword(l, l->inst->defs[i], ir_undefined(IR_32), IR_WHOLE);
}

/* Where the level stands among the sampler's parameters (Mesa, lower_sampler_logical_send_gfx7). */
static unsigned level_position(const struct lowering *l)
{
    if (l->inst->op == IR_IMAGE_SAMPLE)
        return 0;
    return l->part->has_lod_zero ? 2 : 1;
}

static void lower_sampling(struct lowering *l)
{
    enum { LEVEL = 3 };
    struct ir_inst *inst = l->inst;
    struct ir_operand srcs[MAX_SOURCES];
    bool has_lod_zero = l->part->has_lod_zero, has_level = inst->src_count > LEVEL;
    unsigned count = 0, coordinates = has_level ? LEVEL : inst->src_count;
    /* Parameters that a message leaves out are zeros. */
    unsigned fewest = has_level || !has_lod_zero ? level_position(l) + 1 : 1;
    while ((has_level || has_lod_zero) && coordinates > fewest && ir_is_immediate(inst->srcs[coordinates - 1]) &&
           !inst->srcs[coordinates - 1].bits)
        coordinates--;
    for (unsigned i = 0; i < coordinates; i++) {
        if (i == level_position(l) && (has_level || !has_lod_zero))
            srcs[count++] = has_level ? inst->srcs[LEVEL] : ir_imm32(0);
        srcs[count++] = inst->srcs[i];
    }
    inst->image.has_level = has_level;
    bool has_header = inst->op == IR_IMAGE_SAMPLE && inst->image.sampler >= ISA_SAMPLERS_PER_POINTER;
    unsigned first = l->part->has_split_send ? 1 : count, second = count - first;
    if (has_header)
        first = second = 0;
    take_channels(
        l, add_send(l, MESSAGE_SAMPLER, has_lod_zero ? used_channels(inst) : MAX_CHANNELS, srcs, count, first, second));
}

/* Until Gen11 local memory serves messages in order, so Intel's compiler sends no fence for it (localMemFenceSupress).
 * That compiler starts at Gen8. On Gen7 we go only as far as Beignet, which leaves the fence out before a barrier
 * (GenContext::emitBarrierInstruction, since its commit 507671f5). Mesa always sends one. */
static void lower_fence(struct lowering *l)
{
    bool precedes_barrier = l->inst->next->op == IR_BARRIER;
    bool is_ordered = l->part->has_ordered_local || (precedes_barrier && !l->part->has_local_fence);
    struct ir_inst *send = add_send(l, MESSAGE_FENCE, 0, NULL, 0, 0, 0);
    if (is_ordered && !(l->function->kernel->debug & DEBUG_FENCES))
        send->send.index &= ~IR_FENCE_LOCAL;
}

/* Before Gen8 no driver sends untyped messages without a surface (Mesa asserts as much in lower_surface_logical_send),
 * so an access by address goes through one that starts at address 0, as Beignet's did. It stays a global access, which
 * may touch any buffer. */
static void bind_address_space(struct lowering *l)
{
    struct ir_memory *memory = &l->inst->memory;
    if (memory->space == IR_GLOBAL && !message_has_a64(l->part, *memory))
        memory->surface = ir_use_surface(l->function->kernel, 0, BINARY_SURFACE_ADDRESS_SPACE,
                                         BINARY_ACCESS_READ | BINARY_ACCESS_WRITE);
}

static void lower_inst(struct lowering *l)
{
    struct ir_inst *inst = l->inst;
    if (ir_memory_of(inst))
        bind_address_space(l);
    switch (inst->op) {
    case IR_LOAD: (inst->is_scalar ? lower_scalar_load : lower_load)(l); break;
    case IR_STORE:
        add_access(l, form_of_access(&inst->memory, inst->src_count - 1), 0, inst->srcs, inst->src_count);
        break;
    case IR_ATOMIC: (inst->is_scalar ? lower_scalar_atomic : lower_atomic)(l); break;
    case IR_IMAGE_SAMPLE:
    case IR_IMAGE_FETCH: lower_sampling(l); break;
    case IR_IMAGE_LOAD:
        take_channels(l, add_send(l, MESSAGE_TYPED, used_channels(inst), inst->srcs, inst->src_count, 0, 0));
        break;
    case IR_IMAGE_STORE: add_send(l, MESSAGE_TYPED, 0, inst->srcs, inst->src_count, 0, 0); break;
    case IR_IMAGE_BLOCK_LOAD:
    case IR_IMAGE_BLOCK_STORE:
        take_results(l, add_send(l, MESSAGE_MEDIA_BLOCK, inst->def_count, inst->srcs, inst->src_count, 0, 0));
        break;
    case IR_FENCE: lower_fence(l); break;
    case IR_BARRIER: add_send(l, MESSAGE_BARRIER, 0, NULL, 0, 0, 0); break;
    default: return;
    }
    ir_remove(inst);
}

void lower_messages(struct ir_function *function)
{
    const struct device_part *part = function->kernel->part;
    struct lowering l = {.function = function, .part = part};
    ir_for_each_block(block, function) {
        ir_for_each_inst(inst, block) {
            l.inst = inst;
            l.b = ir_before(inst);
            lower_inst(&l);
        }
    }
}
