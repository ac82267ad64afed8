/* A hash table from pointers to pointers, empty when zeroed. */
#ifndef LLVM_MAP_H
#define LLVM_MAP_H

#include "ir/arena.h"

struct map {
    struct map_entry {
        const void *key;
        void *value;
    } * entries;
    uint32_t count, capacity;
};

/* NULL if the key is absent. */
void *map_get(const struct map *map, const void *key);
void map_put(struct arena *arena, struct map *map, const void *key, void *value);

#endif
