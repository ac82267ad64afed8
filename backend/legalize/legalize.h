/* The passes that bring arithmetic and addresses into the forms of docs/internals/ir.md, in the order in which they
 * run. */
#ifndef LEGALIZE_LEGALIZE_H
#define LEGALIZE_LEGALIZE_H

#include "ir/ir.h"

void choose_quotients(struct ir_function *function);
void lower_pointers(struct ir_function *function);
void lower_misaligned_accesses(struct ir_function *function);
void lower_constant_divisions(struct ir_function *function);
void lower_int64(struct ir_function *function);
void lower_private_memory(struct ir_function *function);
void lower_half_arithmetic(struct ir_function *function);
void lower_quotients(struct ir_function *function);
void lower_arithmetic(struct ir_function *function);

#endif
