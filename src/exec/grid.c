#include "exec/grid.h"

#include <sys/param.h>

/* Kernels compute the ids within a walker in 31 bits. */
enum { MOST_ITEMS_ALONG_WALKER = INT32_MAX - DEVICE_MAX_GROUP_SIZE };

struct region {
    size_t first_group[3], groups[3];
    uint32_t local[3];
};

/* False if the range has no such region. */
static bool find_region(const struct range *range, unsigned index, struct region *region)
{
    for (unsigned d = 0; d < 3; d++) {
        size_t whole = range->global[d] / range->local[d], rest = range->global[d] % range->local[d];
        bool is_edge = index >> d & 1;
        region->first_group[d] = is_edge ? whole : 0;
        region->groups[d] = is_edge ? rest != 0 : whole;
        region->local[d] = (uint32_t)(is_edge ? rest : range->local[d]);
        if (!region->groups[d])
            return false;
    }
    return true;
}

static bool is_ragged(const struct range *range)
{
    return range->global[0] % range->local[0] || range->global[1] % range->local[1] ||
           range->global[2] % range->local[2];
}

struct grid_box grid_take(const struct range *range, struct grid_cursor *cursor, uint64_t most_groups)
{
    struct region region;
    while (!find_region(range, cursor->region, &region))
        cursor->region++;

    /* A box spans the next dimension only if it spans all of this one. */
    struct grid_box box;
    unsigned outermost = 0;
    bool is_whole = true;
    for (unsigned d = 0; d < 3; d++) {
        uint64_t most = is_whole ? MIN(most_groups, MOST_ITEMS_ALONG_WALKER / region.local[d]) : 1;
        box.first_group[d] = region.first_group[d] + cursor->group[d];
        box.groups[d] = (uint32_t)MIN(region.groups[d] - cursor->group[d], most);
        box.local[d] = region.local[d];
        if (is_whole)
            outermost = d;
        is_whole = is_whole && box.groups[d] == region.groups[d];
        most_groups /= box.groups[d];
    }

    cursor->group[outermost] += box.groups[outermost];
    for (unsigned d = outermost; d < 2 && cursor->group[d] == region.groups[d]; d++) {
        cursor->group[d] = 0;
        cursor->group[d + 1]++;
    }
    if (cursor->group[2] == region.groups[2]) {
        *cursor = (struct grid_cursor){.region = is_ragged(range) ? cursor->region + 1 : 8};
        while (!grid_is_done(cursor) && !find_region(range, cursor->region, &region))
            cursor->region++;
    }
    return box;
}

/* `most` is a power of two. */
static size_t largest_even_divisor(size_t number, size_t most)
{
    return MIN(number & -number, most);
}

static size_t largest_divisor(size_t number, size_t most)
{
    if (number <= most)
        return number;
    size_t divisor = most;
    while (number % divisor)
        divisor--;
    return divisor;
}

enum { LANES_FOR_EACH_IDLE = 15 };

static size_t idle_lanes(size_t size, unsigned width)
{
    return -size & (width - 1);
}

/* Tries each length of row, with as many rows and slices as then fit. The best has the smallest share of idle lanes,
 * and among equals the longest rows. */
static void search_divisors(struct range *range, unsigned width, size_t most)
{
    size_t best_size = 0;
    for (size_t x = MIN(range->global[0], most); x; x--) {
        if (range->global[0] % x)
            continue;
        size_t y = largest_even_divisor(range->global[1], (size_t)1 << (31 - __builtin_clz(most / x))), z = 1;
        if (idle_lanes(x * y, width)) {
            y = largest_divisor(range->global[1], most / x);
            z = largest_divisor(range->global[2], most / x / y);
        }
        size_t size = x * y * z;
        if (!best_size || idle_lanes(size, width) * best_size < idle_lanes(best_size, width) * size) {
            best_size = size;
            range->local[0] = x;
            range->local[1] = y;
            range->local[2] = z;
        }
    }
}

/* Groups of eight threads fill a subslice's 56 exactly. Small ranges get smaller groups, so that every subslice has
 * several. */
static size_t usual_group_size(const struct range *range, struct grid_preferences preferences)
{
    enum { USUAL_THREADS = 8, GROUPS_PER_SUBSLICE = 8 };
    double items = (double)range->global[0] * (double)range->global[1] * (double)range->global[2];
    size_t size = MIN(USUAL_THREADS * preferences.width, preferences.largest_group);
    while (size > preferences.width && items < (double)size * GROUPS_PER_SUBSLICE * preferences.subslices)
        size /= 2;
    return size;
}

/* A cache line of an image holds a few rows, so a thread that takes a tile touches fewer lines than one that takes a
 * row. Its lanes also branch more alike. */
static bool choose_tiles(struct range *range, unsigned width, size_t size)
{
    enum { TILE_COLUMNS = 8 };
    if (width <= TILE_COLUMNS || size < width || range->global[0] % TILE_COLUMNS ||
        range->global[1] % (width / TILE_COLUMNS))
        return false;
    range->local[0] = TILE_COLUMNS;
    range->local[1] = largest_even_divisor(range->global[1], size / TILE_COLUMNS);
    return true;
}

void grid_choose_local_size(struct range *range, struct grid_preferences preferences)
{
    size_t *local = range->local, size = usual_group_size(range, preferences);
    const size_t *global = range->global;
    local[0] = local[1] = local[2] = 1;
    if (!global[0] || !global[1] || !global[2])
        return;

    if (preferences.wants_tiles && choose_tiles(range, preferences.width, size))
        return;

    /* A thread takes one row, for contiguous accesses; a group is a block, for the sake of stencils and samplers. */
    local[0] = largest_even_divisor(global[0], preferences.width);
    local[1] = largest_even_divisor(global[1], size / local[0]);
    local[0] = largest_even_divisor(global[0], size / local[1]);
    local[2] = largest_even_divisor(global[2], size / local[0] / local[1]);
    if (local[0] >= preferences.width)
        return;

    if (!preferences.allows_ragged_groups || global[0] < 4 * (size_t)preferences.width) {
        search_divisors(range, preferences.width, preferences.largest_group);
        return;
    }

    /* Each ragged edge is a walker of its own, which reads its neighbour's cache lines again. */
    local[0] = largest_divisor(global[0], size);
    local[1] = local[2] = 1;
    if (idle_lanes(local[0], preferences.width) * LANES_FOR_EACH_IDLE <= local[0])
        return;
    local[0] = global[1] > 1 && !preferences.wants_full_rows ? preferences.width : size;
    local[1] = largest_divisor(global[1], size / local[0]);
}
