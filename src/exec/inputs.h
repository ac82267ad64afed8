/* Works out what a kernel's threads find in their shared registers: see binary_param. */
#ifndef EXEC_INPUTS_H
#define EXEC_INPUTS_H

#include "exec/bindings.h"
#include "exec/grid.h"

/* For the walker that runs `box`. Only the batch can know where buffers lie, so it puts in their addresses later. */
void inputs_fill(uint32_t inputs[BINARY_MAX_INPUTS], const struct bindings *bindings, const struct range *range,
                 const struct grid_box *box);

/* The compiler's bound on the time of a wave, or 0 if it found none. */
uint64_t inputs_work_ns(cl_kernel kernel, const struct binary_kernel *code, const struct range *range);

#endif
