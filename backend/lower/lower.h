/* The passes that bring arithmetic and addresses into the forms of docs/ir.md, in the order in which they run. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "ir/ir.h"

void lower_pointers(struct ir_function *function);
void lower_private_memory(struct ir_function *function);
void lower_constant_divisions(struct ir_function *function);
void lower_int64(struct ir_function *function);
void lower_arithmetic(struct ir_function *function);

/* These need each value's file. */
void lower_payload(struct ir_kernel *kernel);
void lower_bit_fields(struct ir_function *function);
void lower_modifiers(struct ir_function *function);
void lower_immediates(struct ir_function *function);
void lower_phi_constants(struct ir_function *function);
void lower_words(struct ir_function *function);
void lower_halves(struct ir_function *function);
void lower_broadcasts(struct ir_function *function);
void finish_params(struct ir_kernel *kernel);

/* Settles what waited for the width in the kernel's record. */
void lower_width(struct ir_kernel *kernel);

void assign_flags(struct ir_function *function);

/* After ir_plan_branches: a uniform branch that has to park lanes needs its condition in every lane. */
void widen_branch_flags(struct ir_function *function);

/* A place in the payload for a constant, or an operand of no kind once constants have had their share of it. */
struct ir_operand payload_constant(struct ir_kernel *kernel, struct ir_operand immediate);

/* The thread's slot is the FFTID in r0.5 (Ivy Bridge manual, volume 2 part 2, section 1.5.1.10.5). */
enum { THREAD_ID_OFFSET = 5 * 4, THREAD_ID_MASK = 0x3ff };

/* Private memory interleaves this many lanes, whatever the width; a wider thread has two such frames. */
enum { PRIVATE_LANES = 16 };

#endif
