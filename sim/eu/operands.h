/* Reading and writing one instruction's operands, element by element. */
#ifndef SIM_EU_OPERANDS_H
#define SIM_EU_OPERANDS_H

#include "eu/thread.h"

/* Wide enough for any source after its modifiers, and for sums and the products that matter. */
typedef __int128 wide_int;

/* Where an operand's elements are in the thread's registers. `live` are the channels whose address must be good. */
void operand_locate(const struct thread *thread, const struct instruction *inst, const struct operand *operand,
                    uint32_t live, uint16_t places[MAX_CHANNELS]);

uint64_t element_bits(const struct thread *thread, const struct operand *operand, unsigned place, unsigned channel);

/* These two apply no modifiers. An integer accumulator gives its extra bits too. */
wide_int element_integer(const struct thread *thread, const struct operand *operand, unsigned place, unsigned channel);
double float_of_bits(enum type type, uint64_t raw);

/* Rounds in the host's mode. */
uint64_t bits_of_float(enum type type, double value);

wide_int integer_of_bits(enum type type, uint64_t raw);
wide_int clamp_to_type(enum type type, wide_int value);

/* Takes an integer's value or a float's bits. */
void element_write(struct thread *thread, const struct operand *operand, unsigned place, wide_int value);

/* Brings a register that reflects the thread's state up to date, before it is read. */
void operand_refresh(struct thread *thread, const struct op *op, const struct operand *operand);

#endif
