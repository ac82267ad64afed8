/* A module's code and data on the GPU. */
#ifndef CORE_RESIDENT_H
#define CORE_RESIDENT_H

#include "core/module.h"

/* Accepts NULL. Call it with no lock held, while the module's context lives. */
void resident_module_destroy(struct resident_module *resident);

#endif
