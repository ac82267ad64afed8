/* Arrays that live in registers. An element is a dword for each lane, and they lie one after another, so lanes that
 * agree on the index move theirs with one address. Lanes that do not are read with an address each, and written one
 * by one:
 *
 *     (W) mul (1)  t   $i  64             (W) mul (16) t   %i  64
 *     (W) add (1)  a0  t   base               ...
 *         mov (16) %x  r[a0.0]            (W) mov (1)  r[a0.0] %x.0
 *                                         (W) mov (1)  r[a0.1] %x.1 ...
 *
 * Intel's compiler emits the same, but with smov for the last. As there, no index is checked. */
#include "emit/emitter.h"

#include <string.h>

enum { FARTHEST_DISPLACEMENT = 511, FARTHEST_REUSE = 64 };

/* In the first temporaries. */
enum { SCALED_INDICES, ADDRESSES, DISCARDED };

unsigned emit_indexed_registers(const struct ir_kernel *kernel)
{
    return kernel->indexed_elements * kernel->record.width / REGISTER_DWORDS;
}

/* Of lane 0's dword, were the index 0. Addresses are words, so all this is modulo 2^16. */
static uint16_t base_address(const struct emitter *e, const struct ir_inst *inst)
{
    return (uint16_t)(e->reserved.elements * ISA_REGISTER_SIZE + inst->element.offset * e->width);
}

static void emit_scaling(struct emitter *e, unsigned lanes, const struct ir_inst *inst)
{
    struct isa_operand index = isa_subscript(emit_operand(e, inst->srcs[0], ISA_UD), ISA_UW, 0);
    emit_unmasked(e, lanes,
                  binary(ISA_MUL, emit_temporary(e, SCALED_INDICES, ISA_UW, 2), index,
                         isa_immediate(ISA_UW, (uint16_t)(inst->element.scale * e->width))));
}

struct isa_operand emit_take_addresses(struct emitter *e, enum isa_type type)
{
    memset((void *)e->addressed, 0, sizeof e->addressed);
    return isa_arf(ISA_ADDRESS, type);
}

static void set_addresses(struct emitter *e, unsigned first, unsigned lanes, unsigned temporary, uint16_t base)
{
    struct isa_operand address = isa_arf(ISA_ADDRESS, ISA_UW);
    address.offset = 2 * first;
    address.stride = 1;
    emit_unmasked(e, lanes,
                  binary(ISA_ADD, address, emit_temporary(e, temporary, ISA_UW, 2), isa_immediate(ISA_UW, base)));
}

static struct isa_operand indirect(enum isa_addressing addressing, unsigned subregister, int displacement)
{
    return (struct isa_operand){.file = ISA_GRF,
                                .type = ISA_UD,
                                .addressing = addressing,
                                .reg = subregister,
                                .displacement = (int16_t)displacement};
}

static void move_element(struct emitter *e, const struct ir_inst *inst, struct isa_operand element)
{
    if (inst->op == IR_READ_ELEMENT) {
        emit_move(e, emit_result(e, inst->defs[0], ISA_UD), element);
    } else {
        element.stride = 1;
        emit_move(e, element, emit_operand(e, inst->srcs[1], ISA_UD));
    }
}

static void access_known_element(struct emitter *e, const struct ir_inst *inst)
{
    uint16_t offset = (uint16_t)(inst->element.offset + inst->element.scale * inst->srcs[0].bits);
    if (offset % 4 || offset / 4 >= e->kernel->indexed_elements)
        return; /* undefined, and mostly never run */
    unsigned byte = e->reserved.elements * ISA_REGISTER_SIZE + offset * e->width;
    for (; e->first_lane < e->width; e->first_lane += e->lanes)
        move_element(e, inst, isa_grf(byte + 4 * e->first_lane, ISA_UD, 1));
}

static bool changes_address(const struct ir_inst *inst, struct ir_operand index)
{
    ir_for_each_def(def, inst)
        if (ir_is_value(index) && def->value == index.value)
            return true;
    return inst->op == IR_CALL;
}

static int distance_between(const struct emitter *e, const struct ir_inst *from, const struct ir_inst *to)
{
    return (int16_t)(base_address(e, to) - base_address(e, from));
}

/* Whether a0 still has the holder's address, and that is near this element's. */
static bool can_share_address(const struct emitter *e, const struct ir_inst *holder, const struct ir_inst *inst)
{
    if (!holder || !ir_same_operand(holder->srcs[0], inst->srcs[0]) || holder->element.scale != inst->element.scale)
        return false;
    const struct ir_inst *between = inst->previous;
    for (unsigned i = 0; between && between != holder; between = between->previous)
        if (++i > FARTHEST_REUSE || changes_address(between, inst->srcs[0]))
            return false;
    int distance = distance_between(e, holder, inst);
    return between && distance >= -FARTHEST_DISPLACEMENT && distance + 4 * (int)e->width <= FARTHEST_DISPLACEMENT;
}

/* Returns a subregister of a0. */
static unsigned find_address(struct emitter *e, const struct ir_inst *inst)
{
    for (unsigned i = 0; i < KEPT_ADDRESSES; i++)
        if (can_share_address(e, e->addressed[i], inst))
            return i;
    unsigned taken = e->next_address++ % KEPT_ADDRESSES;
    emit_scaling(e, 1, inst);
    set_addresses(e, taken, 1, SCALED_INDICES, base_address(e, inst));
    e->addressed[taken] = inst;
    return taken;
}

static void access_shared_element(struct emitter *e, const struct ir_inst *inst)
{
    unsigned address = find_address(e, inst);
    int distance = distance_between(e, e->addressed[address], inst);
    for (; e->first_lane < e->width; e->first_lane += e->lanes) {
        struct isa_operand element = indirect(ISA_INDIRECT, address, distance + 4 * (int)e->first_lane);
        element.row_stride = element.width = 1;
        move_element(e, inst, element);
    }
}

/* Inactive lanes are sent to a temporary. Their writes must land somewhere, and Gen11 checks even their reads. */
static void access_own_elements(struct emitter *e, const struct ir_inst *inst)
{
    struct isa_operand addresses = emit_temporary(e, ADDRESSES, ISA_UW, 2);
    emit_take_addresses(e, ISA_UW);
    for (; e->first_lane < e->width; e->first_lane += e->lanes) {
        uint16_t base = base_address(e, inst) + 4 * e->first_lane;
        uint16_t discarded = isa_byte(emit_temporary(e, DISCARDED, ISA_UD, 4)) - base;
        emit_scaling(e, e->lanes, inst);
        emit_unmasked(e, e->lanes, unary(ISA_MOV, addresses, isa_immediate(ISA_UW, discarded)));
        emit(e, binary(ISA_ADD, addresses, emit_temporary(e, SCALED_INDICES, ISA_UW, 2),
                       whole_register(e->reserved.dword_offsets, ISA_UW)));
        set_addresses(e, 0, e->lanes, ADDRESSES, base);
        if (inst->op == IR_READ_ELEMENT)
            move_element(e, inst, indirect(ISA_INDIRECT_PER_LANE, 0, 0));
        for (unsigned lane = 0; inst->op == IR_WRITE_ELEMENT && lane < e->lanes; lane++) {
            struct isa_operand element = indirect(ISA_INDIRECT, lane, 0);
            element.stride = 1;
            emit_unmasked(e, 1, unary(ISA_MOV, element, isa_advance(emit_operand(e, inst->srcs[1], ISA_UD), lane)));
        }
    }
}

void emit_element_access(struct emitter *e, const struct ir_inst *inst)
{
    if (ir_is_immediate(inst->srcs[0]) || inst->srcs[0].kind == IR_UNDEFINED) {
        access_known_element(e, inst);
        return;
    }
    /* Before Gen8, an indirect operand of two registers takes two addresses (Ivy Bridge manual, 4.3, section 3.3.9). */
    if (!e->part->has_16_addresses)
        e->lanes = 8;
    (ir_is_uniform(inst->srcs[0]) ? access_shared_element : access_own_elements)(e, inst);
}
