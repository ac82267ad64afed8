#include "llvm/map.h"

static struct map_entry *find(const struct map *map, const void *key)
{
    uint32_t at = ((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    for (;; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *map_get(const struct map *map, const void *key)
{
    return map->count ? find(map, key)->value : NULL;
}

static void grow(struct arena *arena, struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 32;
    map->entries = ARENA_NEW(arena, struct map_entry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key) = old.entries[i];
}

void map_put(struct arena *arena, struct map *map, const void *key, void *value)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(arena, map);
    struct map_entry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}
