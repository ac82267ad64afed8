/* Work-group collectives. Each thread leaves its own total in local memory, and then reads those that it needs. */
#include "group/group.h"

/* Eight bytes for each thread of the largest group. */
local void *__cruller_group_scratch(void) __attribute__((const));

#define COLLECTIVE(T, operation, identity)                                                                       \
    /* Combines `own` with the totals of the first `count` threads. */                                           \
    HELPER T with_totals_##operation(T own, T scanned, uint count)                                               \
    {                                                                                                            \
        local T *totals = __cruller_group_scratch();                                                             \
        if (__gen_lane_id() == filled_lanes() - 1)                                                               \
            totals[__gen_thread_index()] = scanned;                                                              \
        synchronize(CLK_LOCAL_MEM_FENCE);                                                                        \
        T before = identity;                                                                                     \
        _Pragma("nounroll") for (uint thread = 0; thread < count; thread++)                                      \
            before = combine_##operation(before, totals[thread]);                                                \
        synchronize(CLK_LOCAL_MEM_FENCE);                                                                        \
        return combine_##operation(before, own);                                                                 \
    }                                                                                                            \
    T BUILTIN work_group_reduce_##operation(T x)                                                                 \
    {                                                                                                            \
        T total = sub_group_reduce_##operation(x);                                                               \
        return with_totals_##operation((T)(identity), total, threads_for(__cruller_group_size()));               \
    }                                                                                                            \
    T BUILTIN work_group_scan_inclusive_##operation(T x)                                                         \
    {                                                                                                            \
        T scanned = sub_group_scan_inclusive_##operation(x);                                                     \
        return with_totals_##operation(scanned, scanned, __gen_thread_index());                                  \
    }                                                                                                            \
    T BUILTIN work_group_scan_exclusive_##operation(T x)                                                         \
    {                                                                                                            \
        T scanned = sub_group_scan_inclusive_##operation(x), before = from_lane(scanned, __gen_lane_id() - 1);   \
        return with_totals_##operation(__gen_lane_id() ? before : (T)(identity), scanned, __gen_thread_index()); \
    }

/* Size is either of the types that size_t can be. */
#define BROADCASTS_WITH(T, Size)                                                                  \
    T BUILTIN work_group_broadcast(T x, Size i) { return broadcast(x, i, 0, 0); }                 \
    T BUILTIN work_group_broadcast(T x, Size i, Size j) { return broadcast(x, i, j, 0); }         \
    T BUILTIN work_group_broadcast(T x, Size i, Size j, Size k) { return broadcast(x, i, j, k); }
#define BROADCASTS(T)                                       \
    HELPER T broadcast(T x, uint i, uint j, uint k)         \
    {                                                       \
        local T *shared = __cruller_group_scratch();        \
        if (linear_id() == __cruller_linear_id_of(i, j, k)) \
            *shared = x;                                    \
        synchronize(CLK_LOCAL_MEM_FENCE);                   \
        x = *shared;                                        \
        synchronize(CLK_LOCAL_MEM_FENCE);                   \
        return x;                                           \
    }                                                       \
    BROADCASTS_WITH(T, uint) BROADCASTS_WITH(T, ulong)

#define OF_INTEGER(T, U, bits, low, high) FOR_OPERATIONS(COLLECTIVE, T, low, high) BROADCASTS(T)
#define OF_FLOAT(T, ...) FOR_OPERATIONS(COLLECTIVE, T, -INFINITY, INFINITY) BROADCASTS(T)
FOR_WIDE_INTEGERS(OF_INTEGER)
FOR_FLOATS(OF_FLOAT)

int BUILTIN work_group_any(int predicate)
{
    return with_totals_max(0, (int)(__gen_ballot(predicate) != 0), threads_for(__cruller_group_size()));
}

int BUILTIN work_group_all(int predicate) { return !work_group_any(!predicate); }
