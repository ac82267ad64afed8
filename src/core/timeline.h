/* The one timeline of a context: its lock, its batches, its parked commands and its worker thread. */
#ifndef CORE_TIMELINE_H
#define CORE_TIMELINE_H

#include "core/context.h"

/* `context->device` is set. */
cl_int timeline_create(cl_context context, struct timeline **timeline);
void timeline_destroy(struct timeline *timeline);

/* Nanoseconds on the one clock of the host timer, the device timer and profiling. */
uint64_t timeline_now(void);

#endif
