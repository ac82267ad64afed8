/* Spreads a walker's work-groups over the host's cores. */
#ifndef SIM_CS_DISPATCH_H
#define SIM_CS_DISPATCH_H

#include "eu/eu.h"

/* Runs every group, in a shuffled order under --strict, and adds to the counts. Returns false if a group was abandoned
 * or the groups together passed the budget of instructions. */
bool dispatch_groups(const struct eu_launch *launch, uint64_t budget, struct eu_counts *counts);

static inline uint64_t launch_extent(const struct eu_launch *launch, unsigned axis)
{
    return launch->group_end[axis] - launch->group_start[axis];
}

static inline uint64_t launch_groups(const struct eu_launch *launch)
{
    return launch_extent(launch, 0) * launch_extent(launch, 1) * launch_extent(launch, 2);
}

#endif
