/* Random lowered IR, and an interpreter that runs it as a thread does, before or after allocation. */
#ifndef UTESTS_BACKEND_RANDOM_IR_H
#define UTESTS_BACKEND_RANDOM_IR_H

#include "ir/ir.h"

/* With divergent and uniform branches, loops with several exits, payloads, wide values and calls. It always ends. */
struct ir_kernel *random_lowered_kernel(unsigned variables, unsigned statements);

/* A digest of what each lane stores. Operations other than moves and a few that steer loops are hashes of their
 * sources, and a load's hash includes all that its lane has stored. */
uint64_t interpret_kernel(const struct ir_kernel *kernel, bool is_allocated);

#endif
