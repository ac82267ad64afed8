/* Cuts a range into the boxes of equal work-groups that walkers run. */
#ifndef EXEC_GRID_H
#define EXEC_GRID_H

#include "exec/enqueue.h"

/* A position in a range; zeros are its start. A range has up to eight regions: bit d of `region` selects the ragged
 * edge of dimension d. */
struct grid_cursor {
    unsigned region;
    size_t group[3]; /* counted from the region's corner */
};

struct grid_box {
    size_t first_group[3];
    uint32_t groups[3], local[3];
};

static inline bool grid_is_done(const struct grid_cursor *cursor)
{
    return cursor->region == 8;
}

/* Takes the next box, of at most `most_groups` (1 or more), and moves the cursor past it. The range is not empty. */
struct grid_box grid_take(const struct range *range, struct grid_cursor *cursor, uint64_t most_groups);

/* What the default size of a work-group depends on. */
struct grid_preferences {
    unsigned width, largest_group, subslices;
    bool allows_ragged_groups;
    bool wants_full_rows; /* no thread should span two rows, even at a ragged edge */
    bool wants_tiles;     /* each thread should span several short rows */
};

void grid_choose_local_size(struct range *range, struct grid_preferences preferences);

#endif
