#include "timing/tags.h"

#include "base/util.h"
#include "timing/parameters.h"

void tags_init(struct tags *cache, unsigned kib)
{
    uint32_t capacity = MAX(kib * 1024 / CACHE_LINE, 1), buckets = 2;
    while (buckets < capacity)
        buckets *= 2;
    *cache = (struct tags){.tags = allocate(capacity + 1, sizeof(struct tag)),
                           .buckets = allocate(buckets, sizeof(uint32_t)),
                           .capacity = capacity,
                           .bucket_mask = buckets - 1};
}

void tags_destroy(struct tags *cache)
{
    free(cache->tags);
    free(cache->buckets);
}

/* The link that leads to a line, or that ends its chain. */
static uint32_t *find_link(const struct tags *cache, uint64_t line)
{
    uint32_t *link = &cache->buckets[(line * 0x9E3779B97F4A7C15) >> 32 & cache->bucket_mask];
    while (*link && cache->tags[*link].line != line)
        link = &cache->tags[*link].chain;
    return link;
}

static void unlist(struct tag *tags, uint32_t index)
{
    tags[tags[index].older].newer = tags[index].newer;
    tags[tags[index].newer].older = tags[index].older;
}

static uint32_t make_room(struct tags *cache)
{
    if (cache->count < cache->capacity)
        return ++cache->count;
    uint32_t oldest = cache->tags[0].newer;
    *find_link(cache, cache->tags[oldest].line) = cache->tags[oldest].chain;
    unlist(cache->tags, oldest);
    return oldest;
}

struct tag *tags_touch(struct tags *cache, uint64_t line)
{
    struct tag *tags = cache->tags;
    uint32_t index = *find_link(cache, line);
    if (index) {
        unlist(tags, index);
    } else {
        index = make_room(cache);
        tags[index] = (struct tag){.line = line};
        *find_link(cache, line) = index;
    }
    tags[index].older = tags[0].older;
    tags[index].newer = 0;
    tags[tags[0].older].newer = index;
    tags[0].older = index;
    return &tags[index];
}
