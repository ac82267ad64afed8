/* A private copy of the driver, whose compiler a test can remove or replace. */
#ifndef UTESTS_INSTALLATION_H
#define UTESTS_INSTALLATION_H

#include "api/fixture.h"

#include <sys/types.h>

struct installation {
    const char *folder;
    char *library, *compiler;
};

/* Selects the copy, so call it before any OpenCL function. */
struct installation install_driver(void);

/* Each ends the running compiler first. `script` is for /bin/sh. */
void remove_compiler(const struct installation *installation);
void restore_compiler(const struct installation *installation);
void replace_compiler(const struct installation *installation, const char *script);

/* A live compiler process that this installation started, or 0. */
pid_t find_compiler(const struct installation *installation);

char *path_in(const char *folder, const char *name);
/* With a NUL after the contents. NULL if there is no such file. */
char *read_file(const char *path, size_t *size);

/* Runs kernel k of a built program, with one work-item, and returns the int that it stores through its argument. */
cl_int result_of(cl_program program);

#endif
