/* What lower_messages tells the emitter about a send. */
#ifndef IR_MESSAGES_H
#define IR_MESSAGES_H

#include "ir/ir.h"

/* A data-port message has its address first and then its data. A scalar load has only its address, in a uniform
 * register. Sources that the emitter has to gather anyway are left free. */
enum message_form {
    MESSAGE_BYTES,      /* one element of 1, 2 or 4 bytes at any address */
    MESSAGE_DWORDS,     /* a register or two for each; a scalar's results are 8 dwords apart */
    MESSAGE_BLOCK,      /* scalar: consecutive dwords, as many as it has results */
    MESSAGE_HALF_BLOCK, /* scalar: four of them */
    MESSAGE_ATOMIC,
    MESSAGE_INCREMENT, /* these two have no data */
    MESSAGE_DECREMENT,
    MESSAGE_SAMPLER,
    MESSAGE_TYPED,
    MESSAGE_MEDIA_BLOCK,
    MESSAGE_FENCE,
    MESSAGE_BARRIER,
};

/* Local memory has no block reads. Its blocks are gathered, by as many lanes as they have dwords. */
static inline bool message_is_gathered_block(const struct ir_send *send)
{
    return (send->form == MESSAGE_BLOCK || send->form == MESSAGE_HALF_BLOCK) && send->memory.space == IR_LOCAL;
}

static inline bool message_has_a64(const struct device_part *part, struct ir_memory memory)
{
    return memory.space == IR_GLOBAL && part->address_bits == 64;
}

#endif
