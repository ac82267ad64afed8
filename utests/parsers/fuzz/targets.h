/* Each parser that we wrote, as a function of arbitrary bytes. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct fuzz_target {
    const char *name;
    void (*write_seed)(FILE *out);
    /* `data` is the target's to change, and has a NUL after it. Returns whether the parser accepted it. */
    bool (*run)(uint8_t *data, size_t size);
};

/* Ends with a null name. */
extern const struct fuzz_target fuzz_targets[];

/* Runs the target on a copy of the bytes. */
bool fuzz_run(const struct fuzz_target *target, const uint8_t *data, size_t size);

#endif
