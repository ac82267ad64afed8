/* The library as it is embedded: a header, symbols sorted by name and then by variant, names, and bitcode modules.
 * It is written and read by one build, so its layout is free to change. */
#ifndef BUILTINS_ARCHIVE_H
#define BUILTINS_ARCHIVE_H

#include <stdint.h>

/* When a definition applies. */
enum archive_variant { ARCHIVE_POINTERS_32, ARCHIVE_POINTERS_64, ARCHIVE_ALWAYS, ARCHIVE_VARIANTS };

/* Offsets count from the start of the archive. */
struct archive_symbol {
    uint32_t name;
    uint32_t variant;
    uint32_t module, module_size;
};

struct archive {
    uint32_t symbol_count;
    struct archive_symbol symbols[];
};

#endif
