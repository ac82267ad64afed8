/* One work-group on its own, running code that Intel's assembler (iga64) encodes. */
#ifndef UTESTS_SIM_BENCH_H
#define UTESTS_SIM_BENCH_H

#include "base/options.h"
#include "base/util.h"
#include "eu/thread.h"
#include "support/test.h"

/* Offsets in the bench's memory, which is mapped at BENCH_ADDRESS. Every base address is that too. */
enum {
    BENCH_ADDRESS = 0x100000,
    BENCH_TABLE = 0x8000,
    BENCH_SURFACES = 0x8100,
    BENCH_SAMPLERS = 0x9000,
    BENCH_BORDER = 0x9100,
    BENCH_DATA = 0x10000,
    BENCH_SCRATCH = 0x40000,
    BENCH_SIZE = 0x100000,
};

extern struct bench {
    struct eu_launch launch;
    struct group group;
    uint8_t memory[BENCH_SIZE];
} bench;

/* Chooses the part and assembles lines that end in ';' or a newline. An end of thread is added, and iga64's "(W)" and
 * regions may be left to its defaults. bench.launch may be changed afterwards: it starts as one SIMD16 thread. */
void bench_load(const char *part, const char *code);

/* Sets bits high to low of the instruction at an offset, for what iga64 will not encode. */
void bench_patch(unsigned offset, unsigned high, unsigned low, uint32_t value);

/* Starts the threads, after which their registers may be set. The next two do it if need be. */
void bench_start(void);
void *bench_register(unsigned number);
void bench_run(void);

struct bench_surface {
    unsigned type, format, width, height, depth, pitch, tiling, layer_pitch, levels;
    bool is_array;
};

/* The surface lies at BENCH_DATA. A buffer's width is its number of entries. */
void bench_bind(unsigned index, struct bench_surface surface);
void bench_bind_buffer(unsigned index, unsigned size);

#define DWORDS(number) ((uint32_t *)bench_register(number))
#define FLOATS(number) ((float *)bench_register(number))
#define DOUBLES(number) ((double *)bench_register(number))
#define DATA(type) ((type *)(bench.memory + BENCH_DATA))

#endif
