/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "llvm/frontend.h"

struct options {
    struct frontend_options frontend;
    bool creates_library;
};

/* Returns a backend_status; for any but success, after saying why in the log. */
enum backend_status options_parse(struct options *options, struct arena *arena, const struct backend_request *request,
                                  FILE *log);

#endif
