/* Instruction selection: the passes that fit the IR to Gen's operands, messages and flags, in the order in which they
 * run. They need each value's file. */
#ifndef SELECT_SELECT_H
#define SELECT_SELECT_H

#include "ir/ir.h"

void lower_thread_inputs(struct ir_kernel *kernel);
void lower_indices(struct ir_function *function);
void lower_shared_atomics(struct ir_function *function);
void lower_wide_arithmetic(struct ir_function *function);
void lower_bit_fields(struct ir_function *function);
void lower_modifiers(struct ir_function *function);
void lower_immediates(struct ir_function *function);
void lower_phi_constants(struct ir_function *function);

/* Turns loads, stores, atomics, image operations, fences and barriers into sends. It runs after the uniformity analysis
 * and ALU lowering, and does not depend on the width. */
void lower_messages(struct ir_function *function);

void lower_words(struct ir_function *function);
void lower_halves(struct ir_function *function);
void lower_broadcasts(struct ir_function *function);
void finish_params(struct ir_kernel *kernel);

/* Settles what waited for the width in the kernel's record. */
void lower_width(struct ir_kernel *kernel);

void assign_flags(struct ir_function *function);

/* Before allocation and after it. */
void pair_updates(struct ir_function *function);
void join_updates(struct ir_function *function);

/* After ir_plan_branches: a uniform branch that has to leave lanes waiting needs its condition in every lane. */
void widen_branch_flags(struct ir_function *function);

/* A thread input for a constant, or an operand of no kind once constants have had their share. */
struct ir_operand input_constant(struct ir_kernel *kernel, struct ir_operand immediate);

#endif
