#ifndef DRIVER_EXECUTABLE_H
#define DRIVER_EXECUTABLE_H

#include "llvm/frontend.h"

/* Compiles the kernels of an optimised module into the result's binary. Gives up through the front end's arena. */
void executable_build(struct frontend *frontend, const struct backend_request *request, struct backend_result *result);

#endif
