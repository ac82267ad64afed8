/* The faults behind --fault. */
#ifndef SIM_BASE_FAULT_H
#define SIM_BASE_FAULT_H

#include "base/options.h"
#include "base/stats.h"

/* Counts a chance of a fault, and says whether it is the one that the run asked for. */
static inline bool fault_strikes(enum fault_kind kind)
{
    if (options.fault != kind || ++stats.fault_chances != options.fault_chance)
        return false;
    stats.faults++;
    return true;
}

#endif
