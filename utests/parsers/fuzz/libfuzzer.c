/* The entry points for libFuzzer. FUZZ_TARGET names the parser; its seed is written into the working directory. */
#include "parsers/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *target = fuzz_targets;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_TARGET");
    while (target->name && (!name || strcmp(target->name, name) != 0))
        target++;
    FILE *seed = target->name ? fopen("seed", "we") : NULL;
    if (!seed) {
        fputs("FUZZ_TARGET must name a parser, and the working directory be writable\n", stderr);
        exit(2);
    }
    target->write_seed(seed);
    return fclose(seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(target, data, size);
    return 0;
}
