/* The last passes: from memory operations to messages, and from allocated IR to machine code. */
#ifndef LOWER_EMIT_H
#define LOWER_EMIT_H

#include "ir/ir.h"

/* Turns loads, stores, atomics, image operations, fences and barriers into sends. It runs after the uniformity analysis
 * and ALU lowering, and does not depend on the width. */
void lower_messages(struct ir_function *function);

/* How many of the last registers the emitter needs for itself, at the width in the kernel's record. */
unsigned emit_reserved_registers(const struct ir_kernel *kernel);

/* Fills the kernel's code, lines and instruction counts. Registers are allocated and branches planned. */
void emit_kernel(struct ir_kernel *kernel);

#endif
