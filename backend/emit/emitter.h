/* What the emitter's files share. docs/internals/code-generation.md describes the code that they make.
 *
 * An IR instruction is emitted once for each range of up to 16 lanes. An operand names the range's first lane and has
 * a stride; `emit` cuts the range into instructions that the part allows. */
#ifndef EMIT_EMITTER_H
#define EMIT_EMITTER_H

#include "ir/ir.h"
#include "isa/descriptor.h"
#include "machine/machine.h"

enum {
    BANK_LANES = 16, /* a thread of 32 lanes keeps its values in two banks */
    REGISTER_DWORDS = ISA_REGISTER_SIZE / 4,
    MIN_TEMPORARIES = 4,
    KEPT_ADDRESSES = 4,
    LARGEST_SPILL_MESSAGE = 4 * BANK_LANES, /* bytes */
};

typedef struct machine_inst *emit_label;

struct emitter {
    struct ir_kernel *kernel;
    const struct device_part *part;
    struct arena *arena; /* temporary */
    struct machine_code code;
    uint32_t line; /* in the source, of what is being emitted */
    unsigned width;

    /* The range being emitted. A scalar instruction has one lane and no mask. */
    unsigned first_lane, lanes;

    /* The reserved registers, in this order. */
    struct reserved {
        uint8_t elements;      /* the arrays in registers */
        uint8_t temporaries;   /* hold nothing between IR instructions */
        uint8_t dword_offsets; /* the words 0, 4, 8... */
        uint8_t barrier;       /* the gateway's payload */
        uint8_t next_blocks;   /* without goto: a word a lane, the block that it waits for */
        uint8_t returns;       /* a dword for each height in the call graph: the way back to the caller */
    } reserved;

    struct emit_function {
        emit_label entry;
        emit_label return_base; /* what the way back counts from */
        uint32_t height;        /* of the calls beneath it */
    } * functions;

    /* For the first subregisters of a0, which are taken in turns: the access to an array whose address each holds. */
    const struct ir_inst *addressed[KEPT_ADDRESSES];
    unsigned next_address;

    uint32_t overflow_start; /* in a thread's private memory: where spills go once scratch is full */
    bool is_far;             /* the code is longer than Gen7's if and while reach */
};

static inline unsigned bank_lanes(unsigned width)
{
    return width < BANK_LANES ? width : BANK_LANES;
}

static inline struct isa_inst unary(enum isa_opcode opcode, struct isa_operand dst, struct isa_operand a)
{
    return (struct isa_inst){.opcode = opcode, .dst = dst, .src = {a}};
}

static inline struct isa_inst binary(enum isa_opcode opcode, struct isa_operand dst, struct isa_operand a,
                                     struct isa_operand b)
{
    return (struct isa_inst){.opcode = opcode, .dst = dst, .src = {a, b}};
}

static inline struct isa_operand whole_register(unsigned reg, enum isa_type type)
{
    return isa_grf(reg * ISA_REGISTER_SIZE, type, 1);
}

/* code.c */

/* The IR's operand in the current range, as `type` unless it is a subword. */
struct isa_operand emit_operand(const struct emitter *e, struct ir_operand operand, enum isa_type type);
struct isa_operand emit_result(const struct emitter *e, struct ir_operand def, enum isa_type type);
/* Room for the range in the temporaries from number `index` on, with `spacing` bytes a lane. */
struct isa_operand emit_temporary(const struct emitter *e, unsigned index, enum isa_type type, unsigned spacing);
/* The hardware's number for one of the IR's flags. */
unsigned emit_flag(const struct emitter *e, unsigned flag);

void emit(struct emitter *e, struct isa_inst inst);
void emit_unmasked(struct emitter *e, unsigned lanes, struct isa_inst inst);
void emit_move(struct emitter *e, struct isa_operand dst, struct isa_operand src);
/* Adds exactly this instruction. */
void emit_exactly(struct emitter *e, const struct isa_inst *inst);
/* Sets or clears bits of cr0. */
void emit_float_mode(struct emitter *e, uint32_t bits, bool sets);

emit_label emit_new_label(struct emitter *e);
void emit_place_label(struct emitter *e, emit_label label);
void emit_branch(struct emitter *e, struct isa_inst inst, emit_label jip, emit_label uip);
/* A move whose immediate becomes the bytes from one label to another. */
void emit_distance(struct emitter *e, struct isa_operand dst, emit_label from, emit_label to);

/* alu.c: emits a mov or a sel of any size. */
void emit_copy(struct emitter *e, struct isa_inst copy);

/* Each of these emits an IR instruction for the current range. */
void emit_arithmetic(struct emitter *e, const struct ir_inst *inst); /* alu.c */
void emit_spill(struct emitter *e, const struct ir_inst *inst);      /* spill.c */
void emit_fill(struct emitter *e, const struct ir_inst *inst);

/* And these for all lanes. */
void emit_send(struct emitter *e, const struct ir_inst *inst);    /* send.c */
void emit_lane_id(struct emitter *e, const struct ir_inst *inst); /* lanes.c */
void emit_shuffle(struct emitter *e, const struct ir_inst *inst);
void emit_ballot(struct emitter *e, const struct ir_inst *inst);
void emit_reduction(struct emitter *e, const struct ir_inst *inst);
void emit_scan(struct emitter *e, const struct ir_inst *inst);
void emit_clock(struct emitter *e, const struct ir_inst *inst);
void emit_element_access(struct emitter *e, const struct ir_inst *inst); /* indexing.c */
void emit_inst(struct emitter *e, const struct ir_inst *inst);           /* emit.c: any but a call or a block's last */

unsigned emit_indexed_registers(const struct ir_kernel *kernel);

/* a0, for any use but an array's. */
struct isa_operand emit_take_addresses(struct emitter *e, enum isa_type type);

/* The temporaries that a shuffle by a computed lane needs. */
unsigned emit_shuffle_registers(unsigned width);

/* The words 0, 1, 2... in the first temporaries. */
struct isa_operand emit_count_up(struct emitter *e, unsigned lanes);

/* Consecutive registers. */
struct run {
    unsigned reg, length;
};

/* A send for the current range. `second` and `reply` may be empty. */
struct isa_inst emit_make_send(const struct emitter *e, struct isa_request request, bool has_header, struct run first,
                               struct run second, struct run reply);

/* A send that concerns the whole thread. */
struct isa_inst emit_make_thread_send(const struct emitter *e, struct isa_request request, bool has_header,
                                      struct run payload, struct run reply);

/* The temporaries that a send needs at the kernel's width. */
unsigned emit_staging_registers(const struct ir_kernel *kernel, const struct ir_inst *send);
void emit_end_of_thread(struct emitter *e);

/* media.c: the same two for a media block. */
void emit_media_block(struct emitter *e, const struct ir_inst *inst);
unsigned emit_media_block_registers(const struct ir_kernel *kernel, const struct ir_inst *inst);

void emit_function(struct emitter *e, const struct ir_function *function); /* flow.c */
void emit_jump(struct emitter *e, emit_label target);

static inline bool emits_goto(const struct ir_kernel *kernel)
{
    return kernel->part->has_goto && !(kernel->debug & DEBUG_NOGOTO);
}

#endif
