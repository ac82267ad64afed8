#ifndef DRIVER_PIPELINE_H
#define DRIVER_PIPELINE_H

#include "ir/ir.h"

#include <stdio.h>

/* Takes an imported kernel to machine code, or fails through its arena. What its debug flags ask for goes to `dump`. */
void pipeline_run(struct ir_kernel *kernel, FILE *dump);

#endif
