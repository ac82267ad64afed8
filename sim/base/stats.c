#include "base/stats.h"

#include "base/options.h"
#include "base/report.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

struct stats stats;

void stats_append(const char *path)
{
    /* The line fits the stream's buffer, so it is one write and processes do not interleave. */
    FILE *file = fopen(path, "ae");
    if (!file)
        fatal("cannot write %s: %s", path, strerror(errno));
    fprintf(file, "{\"device\": \"%s\"", options.part.name);
#define FIELD(name) fprintf(file, ", \"" #name "\": %" PRIu64, atomic_load(&stats.name))
    FIELD(walkers);
    FIELD(instructions);
    FIELD(sends);
    FIELD(batches);
    FIELD(ioctls);
    FIELD(threads);
    FIELD(stalls);
    FIELD(resets);
    FIELD(faults);
    FIELD(fault_chances);
    FIELD(foreign_opens);
    FIELD(buffers);
    FIELD(peak_buffers);
#undef FIELD
    /* Not %f, whose decimal point follows the application's locale. */
    if (options.timed)
        fprintf(file, ", \"gpu_us\": %" PRIu64 ".%03" PRIu64, stats.gpu_ns / 1000, stats.gpu_ns % 1000);
    fputs("}\n", file);
    if (fclose(file) != 0)
        fatal("cannot write %s: %s", path, strerror(errno));
}
