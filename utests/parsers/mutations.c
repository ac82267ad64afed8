/* A quick, seeded slice of what scripts/fuzz does at length. */
#include "parsers/fuzz/targets.h"
#include "support/test.h"

#include <stdlib.h>

static void mutate(const struct fuzz_target *target)
{
    char *seed;
    size_t size;
    FILE *out = open_memstream(&seed, &size);
    target->write_seed(out);
    fclose(out);
    if (!fuzz_run(target, (uint8_t *)seed, size))
        FAIL("the %s parser refuses its seed", target->name);

    uint8_t *data = malloc(size);
    for (int round = 0; round < 5000; round++) {
        memcpy(data, seed, size);
        for (int changes = round % 4; changes; changes--)
            data[test_random() % size] = round % 3 ? test_random() : (uint8_t)seed[test_random() % size];
        fuzz_run(target, data, round % 4 ? size : test_random() % size);
    }
    free(data);
    free(seed);
}

TEST(parsers_survive_damaged_seeds)
{
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++)
        mutate(target);
}
