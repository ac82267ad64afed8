/* Asynchronous copies. The work-items copy at once, and waiting is a barrier. */
#include "group/group.h"

/* An element is `parts` units of up to 16 bytes. Strides count elements. */
#define COPY(Unit, To, From)                                                                                   \
    void SHARED __cruller_copy(To Unit *to, const From Unit *from, uint count, uint parts, uint to_stride,     \
                               uint from_stride)                                                               \
    {                                                                                                          \
        _Pragma("nounroll") for (uint i = linear_id(); i < count * parts; i += __cruller_group_size())         \
            to[i / parts * parts * to_stride + i % parts] = from[i / parts * parts * from_stride + i % parts]; \
    }
#define COPIES(Unit) COPY(Unit, local, global) COPY(Unit, global, local)
COPIES(uchar)
COPIES(ushort)
COPIES(uint)
COPIES(uint2)
COPIES(uint4)

#define IF_SIZE(T, Unit, otherwise) __builtin_choose_expr(sizeof(T) == sizeof(Unit), (Unit)0, otherwise)
#define UNIT(T) __typeof__(IF_SIZE(T, uchar, IF_SIZE(T, ushort, IF_SIZE(T, uint, IF_SIZE(T, uint2, (uint4)0)))))

#define DIRECTION(T, Size, To, From, strides...)                                                                   \
    event_t BUILTIN async_work_group_strided_copy(To T *to, const From T *from, Size count, Size stride,           \
                                                  event_t event)                                                   \
    {                                                                                                              \
        __cruller_copy((To UNIT(T) *)to, (const From UNIT(T) *)from, count, sizeof(T) / sizeof(UNIT(T)), strides); \
        return event;                                                                                              \
    }                                                                                                              \
    event_t BUILTIN async_work_group_copy(To T *to, const From T *from, Size count, event_t event)                 \
    {                                                                                                              \
        return async_work_group_strided_copy(to, from, count, (Size)1, event);                                     \
    }

/* Size is either of the types that size_t can be. */
#define WITH_SIZE(T, Size)                                     \
    DIRECTION(T, Size, local, global, 1, stride)               \
    DIRECTION(T, Size, global, local, stride, 1)               \
    void BUILTIN prefetch(const global T *from, Size count) {}
#define OF_TYPE(T) WITH_SIZE(T, uint) WITH_SIZE(T, ulong)
#define OF_ELEMENT(T, ...) OF_TYPE(T) OF_TYPE(T##2) OF_TYPE(T##3) OF_TYPE(T##4) OF_TYPE(T##8) OF_TYPE(T##16)
FOR_INTEGERS(OF_ELEMENT)
FOR_FLOATS(OF_ELEMENT)

void BUILTIN wait_group_events(int count, private event_t *events)
{
    synchronize(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
void BUILTIN wait_group_events(int count, generic event_t *events)
{
    synchronize(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
