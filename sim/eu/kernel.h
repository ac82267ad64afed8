/* Decoded kernels. */
#ifndef SIM_EU_KERNEL_H
#define SIM_EU_KERNEL_H

#include "eu/eu.h"
#include "eu/op.h"

#include <stdio.h>

/* The launch's kernel from the cache, or newly decoded. It stays valid until it is released. */
struct eu_kernel *kernel_acquire(const struct eu_launch *launch);
void kernel_release(struct eu_kernel *kernel);

const struct op *kernel_entry(const struct eu_kernel *kernel);

/* The instruction at an offset from the kernel's start, decoded if need be. Any thread may call it. */
const struct op *kernel_op_at(const struct eu_launch *launch, int32_t offset);

/* For struct whereabouts. */
void op_print(FILE *stream, const void *subject);

#endif
