/* The operations that see across the lanes of a thread. Each works in the temporaries with the mask off, where it can
 * harm no waiting lane, and writes only its result under the mask. A sum over 8 lanes:
 *
 *     (W) mov (8) t 0              inactive lanes add nothing
 *         add (8) t t %x
 *     (W) add (4) t t t.4
 *     (W) add (2) t t t.2
 *     (W) add (1) $sum t t.1
 */
#include "emit/emitter.h"

static bool next_range(struct emitter *e, const struct ir_inst *inst)
{
    e->first_lane += e->lanes;
    return !inst->is_scalar && e->first_lane < e->width;
}

struct isa_operand emit_count_up(struct emitter *e, unsigned lanes)
{
    struct isa_operand ids = emit_temporary(e, 0, ISA_UW, 2);
    emit_unmasked(e, 8, unary(ISA_MOV, ids, isa_immediate(ISA_UV, 0x76543210)));
    for (unsigned known = 8; known < lanes; known *= 2)
        emit_unmasked(e, known, binary(ISA_ADD, isa_advance(ids, known), ids, isa_immediate(ISA_UW, known)));
    return ids;
}

void emit_lane_id(struct emitter *e, const struct ir_inst *inst)
{
    struct isa_operand ids = emit_count_up(e, e->width);
    do
        emit_move(e, emit_result(e, inst->defs[0], ISA_UD), isa_advance(ids, e->first_lane));
    while (next_range(e, inst));
}

/* All lanes of the shuffled value as consecutive dwords that the result does not overwrite. */
static struct isa_operand shuffle_table(struct emitter *e, const struct ir_inst *inst)
{
    struct ir_operand value = inst->srcs[0], def = inst->defs[0];
    struct isa_operand table = emit_operand(e, value, ISA_UD);
    bool is_overwritten = def.file == value.file && def.reg == value.reg;
    bool is_one_run = e->width <= BANK_LANES || ir_is_immediate(inst->srcs[1]);
    if (table.type == ISA_UD && table.stride == 1 && is_one_run && !is_overwritten) {
        e->first_lane = ir_is_immediate(inst->srcs[1]) ? inst->srcs[1].bits & (e->width - 1) & BANK_LANES : 0;
        table = emit_operand(e, value, ISA_UD);
        table.reg -= e->first_lane / 8;
    } else {
        table = emit_temporary(e, 0, ISA_UD, 4);
        for (; e->first_lane < e->width; e->first_lane += BANK_LANES)
            emit_unmasked(e, bank_lanes(e->width),
                          unary(ISA_MOV, isa_advance(table, e->first_lane), emit_operand(e, value, ISA_UD)));
    }
    e->first_lane = 0;
    return table;
}

/* A copy of the table, and after it the offsets into it. */
unsigned emit_shuffle_registers(unsigned width)
{
    return width / REGISTER_DWORDS + 1;
}

/* Inactive lanes get an address within the table too, as Gen11 requires. Like Mesa and Intel's compiler, we write a0
 * once and never read it. */
static void emit_addresses(struct emitter *e, unsigned lanes, struct isa_operand table, struct ir_operand lane)
{
    struct isa_operand address = emit_take_addresses(e, ISA_UW), index = emit_operand(e, lane, ISA_UD);
    struct isa_operand offsets = emit_temporary(e, emit_shuffle_registers(e->width) - 1, ISA_UW, 2);
    address.stride = 1;
    if (isa_size(index) == 4)
        index = isa_subscript(index, ISA_UW, 0);
    emit_unmasked(e, lanes, binary(ISA_AND, offsets, index, isa_immediate(ISA_UW, e->width - 1)));
    emit_unmasked(e, lanes, binary(ISA_SHL, offsets, offsets, isa_immediate(ISA_UW, 2)));
    emit_unmasked(e, lanes, binary(ISA_ADD, address, offsets, isa_immediate(ISA_UW, isa_byte(table))));
}

void emit_shuffle(struct emitter *e, const struct ir_inst *inst)
{
    struct ir_operand lane = inst->srcs[1];
    struct isa_operand src = {.file = ISA_GRF, .type = ISA_UD, .addressing = ISA_INDIRECT}, table = {0};
    if (ir_is_uniform(inst->srcs[0])) {
        src = emit_operand(e, inst->srcs[0], ISA_UD);
    } else if (ir_is_immediate(lane)) {
        src = isa_advance(shuffle_table(e, inst), lane.bits & (e->width - 1));
        src.stride = 0;
    } else {
        table = shuffle_table(e, inst);
        if (ir_is_uniform(lane))
            emit_addresses(e, 1, table, lane);
        else
            src.addressing = ISA_INDIRECT_PER_LANE;
        if (e->lanes > 8 && !e->part->has_16_addresses)
            e->lanes = 8;
    }
    do {
        if (src.addressing == ISA_INDIRECT_PER_LANE)
            emit_addresses(e, e->lanes, table, lane);
        emit_move(e, emit_result(e, inst->defs[0], ISA_UD), src);
    } while (next_range(e, inst));
}

/* A condition leaves the flag's bits for inactive lanes as they were, so the flag is cleared first. */
void emit_ballot(struct emitter *e, const struct ir_inst *inst)
{
    unsigned lanes = e->lanes, flag = emit_flag(e, inst->flag);
    struct isa_operand bits = isa_flag(flag, e->width == 32 ? ISA_UD : ISA_UW);
    emit_unmasked(e, 1, unary(ISA_MOV, bits, isa_immediate(bits.type, 0)));
    e->lanes = bank_lanes(e->width);
    for (; e->first_lane < e->width; e->first_lane += e->lanes) {
        struct isa_inst test = unary(ISA_MOV, isa_arf(ISA_NULL, ISA_UD), emit_operand(e, inst->srcs[0], ISA_UD));
        test.condition = ISA_NE;
        test.flag = flag;
        emit(e, test);
    }
    e->first_lane = 0;
    e->lanes = lanes;
    do
        emit_move(e, emit_result(e, inst->defs[0], ISA_UD), bits);
    while (next_range(e, inst));
}

/* sel prefers a number to a NaN, and -0 changes no sum. */
#define SIGN_BIT 0x80000000 /* the least integer, and -0 */
#define QUIET_NAN 0x7fc00000
#define FLOAT_ONE 0x3f800000
static const struct reduction {
    uint8_t opcode, condition, type;
    uint32_t identity;
} reductions[] = {
    [IR_IADD] = {ISA_ADD, ISA_ALWAYS, ISA_D, 0},
    [IR_SMIN] = {ISA_SEL, ISA_LT, ISA_D, INT32_MAX},
    [IR_SMAX] = {ISA_SEL, ISA_GE, ISA_D, SIGN_BIT},
    [IR_UMIN] = {ISA_SEL, ISA_LT, ISA_UD, UINT32_MAX},
    [IR_UMAX] = {ISA_SEL, ISA_GE, ISA_UD, 0},
    [IR_FADD] = {ISA_ADD, ISA_ALWAYS, ISA_F, SIGN_BIT},
    [IR_FMIN] = {ISA_SEL, ISA_LT, ISA_F, QUIET_NAN},
    [IR_FMAX] = {ISA_SEL, ISA_GE, ISA_F, QUIET_NAN},
    [IR_FMUL] = {ISA_MUL, ISA_ALWAYS, ISA_F, FLOAT_ONE},
    [IR_AND] = {ISA_AND, ISA_ALWAYS, ISA_UD, UINT32_MAX},
    [IR_OR] = {ISA_OR, ISA_ALWAYS, ISA_UD, 0},
    [IR_XOR] = {ISA_XOR, ISA_ALWAYS, ISA_UD, 0},
};

/* The active lanes join a row of identities, which is then folded in halves with the mask off. */
void emit_reduction(struct emitter *e, const struct ir_inst *inst)
{
    const struct reduction *reduction = &reductions[inst->reduction];
    struct isa_operand row = emit_temporary(e, 0, reduction->type, 4);
    struct isa_inst combine = binary(reduction->opcode, row, row, row);
    combine.condition = reduction->condition;
    e->lanes = bank_lanes(e->width);
    emit_unmasked(e, e->lanes,
                  unary(ISA_MOV, emit_temporary(e, 0, ISA_UD, 4), isa_immediate(ISA_UD, reduction->identity)));
    for (; e->first_lane < e->width; e->first_lane += e->lanes) {
        combine.src[1] = emit_operand(e, inst->srcs[0], reduction->type);
        emit(e, combine);
    }
    for (unsigned half = e->lanes / 2; half; half /= 2) {
        combine.src[1] = isa_advance(row, half);
        if (half == 1)
            combine.dst = emit_result(e, inst->defs[0], reduction->type);
        emit_unmasked(e, half, combine);
    }
}

static struct isa_operand strided(struct isa_operand row, unsigned first, unsigned stride)
{
    row = isa_advance(row, first);
    row.stride = stride;
    return row;
}

static void combine_into(struct emitter *e, const struct reduction *reduction, unsigned lanes, struct isa_operand later,
                         struct isa_operand earlier)
{
    struct isa_inst combine = binary(reduction->opcode, later, later, earlier);
    combine.condition = reduction->condition;
    emit_unmasked(e, lanes, combine);
}

/* The active lanes are copied over a row of identities. Runs of 1, 2, 4... lanes that are already scanned then join in
 * pairs: the last lane of the first is combined into each lane of the second. */
void emit_scan(struct emitter *e, const struct ir_inst *inst)
{
    const struct reduction *reduction = &reductions[inst->reduction];
    struct isa_operand bits = emit_temporary(e, 0, ISA_UD, 4), row = emit_temporary(e, 0, reduction->type, 4);
    do {
        struct isa_operand bank = isa_advance(bits, e->first_lane);
        emit_unmasked(e, e->lanes, unary(ISA_MOV, bank, isa_immediate(ISA_UD, reduction->identity)));
        emit_move(e, bank, emit_operand(e, inst->srcs[0], ISA_UD));
    } while (next_range(e, inst));

    /* A stride reaches all the short runs of two registers at once. Gen7 cannot mix offsets across registers. */
    unsigned span = e->part->has_free_regions ? e->lanes : REGISTER_DWORDS;
    for (unsigned run = 1; run < inst->cluster_size && run < e->width; run *= 2) {
        unsigned pair = 2 * run;
        if (run <= 2) {
            for (unsigned lane = run; lane < pair; lane++)
                for (unsigned first = 0; first < e->width; first += span)
                    combine_into(e, reduction, span / pair, strided(row, first + lane, pair),
                                 strided(row, first + run - 1, pair));
        } else {
            for (unsigned first = run; first < e->width; first += pair)
                combine_into(e, reduction, run, strided(row, first, 1), strided(row, first - 1, 0));
        }
    }
    e->first_lane = 0;
    do
        emit_move(e, emit_result(e, inst->defs[0], ISA_UD), isa_advance(bits, e->first_lane));
    while (next_range(e, inst));
}

/* One move of four lanes, as in Mesa's get_timestamp, gets both dwords at the same instant. */
void emit_clock(struct emitter *e, const struct ir_inst *inst)
{
    struct isa_operand dwords = emit_temporary(e, 0, ISA_UD, 4);
    emit_unmasked(e, 4, unary(ISA_MOV, dwords, strided(isa_arf(ISA_TIMESTAMP, ISA_UD), 0, 1)));
    do
        for (unsigned i = 0; i < inst->def_count; i++)
            emit_move(e, emit_result(e, inst->defs[i], ISA_UD), strided(dwords, i, 0));
    while (next_range(e, inst));
}
