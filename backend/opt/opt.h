/* The optimiser's passes. They run before values have their files, and after 64-bit integers have been split. */
#ifndef OPT_OPT_H
#define OPT_OPT_H

#include "ir/ir.h"

void opt_remove_dead_code(struct ir_function *function);
void opt_simplify(struct ir_function *function);

#endif
