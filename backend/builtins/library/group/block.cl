/* The block reads and writes of cl_intel_subgroups, with its chars, shorts and longs. Lane i has element i of each
 * row of a block. */
#include "group/block.h"

/* All lanes should pass the same pointer. Programs that do not count on Intel's driver, whose message has room for only
 * the first lane's. */
#define FIRST_LANES(p) ((__typeof__(p))((global char *)p + __gen_to_first_lane(p)))

/* In a buffer, a row has an element for each lane. The backend sees that the addresses are consecutive. */
#define BUFFER_BLOCK(T, V, rows, suffix)                                    \
    V BUILTIN intel_sub_group_block_read##suffix(const global T *p)         \
    {                                                                       \
        union { V vector; T elements[rows]; } block;                        \
        p = FIRST_LANES(p);                                                 \
        _Pragma("unroll") for (uint row = 0; row < rows; row++)             \
            block.elements[row] = p[row * __gen_width() + __gen_lane_id()]; \
        return block.vector;                                                \
    }                                                                       \
    void BUILTIN intel_sub_group_block_write##suffix(global T *p, V data)   \
    {                                                                       \
        union { V vector; T elements[rows]; } block = {data};               \
        p = FIRST_LANES(p);                                                 \
        _Pragma("unroll") for (uint row = 0; row < rows; row++)             \
            p[row * __gen_width() + __gen_lane_id()] = block.elements[row]; \
    }

/* The intrinsics carry a long as two dwords. */
#define IMAGE_READ(T, V, Carrier, suffix, access)                                            \
    V BUILTIN intel_sub_group_block_read##suffix(access image2d_t image, int2 at)            \
    {                                                                                        \
        return as_##V(__gen_image_block_load_##Carrier(image, at, sizeof(T), false, 0, 0));  \
    }
#define IMAGE_WRITE(T, V, Carrier, suffix, access)                                            \
    void BUILTIN intel_sub_group_block_write##suffix(access image2d_t image, int2 at, V rows) \
    {                                                                                         \
        __gen_image_block_store(image, at, sizeof(T), false, 0, 0, as_##Carrier(rows));       \
    }

#define BLOCK(T, V, Carrier, rows, suffix)                                                          \
    BUFFER_BLOCK(T, V, rows, suffix)                                                                \
    IMAGE_READ(T, V, Carrier, suffix, read_only) IMAGE_READ(T, V, Carrier, suffix, read_write)      \
    IMAGE_WRITE(T, V, Carrier, suffix, write_only) IMAGE_WRITE(T, V, Carrier, suffix, read_write)
#define BLOCKS(T, suffix)                                                   \
    BLOCK(T, T, T, 1, suffix) BLOCK(T, T##2, T##2, 2, suffix##2)            \
    BLOCK(T, T##4, T##4, 4, suffix##4) BLOCK(T, T##8, T##8, 8, suffix##8)
BLOCKS(uint, )
BLOCKS(uint, _ui)
BLOCKS(ushort, _us)
BLOCKS(uchar, _uc)
BLOCK(ulong, ulong, uint2, 1, _ul)
BLOCK(ulong, ulong2, uint4, 2, _ul2)
BLOCK(ulong, ulong4, uint8, 4, _ul4)
BLOCK(ulong, ulong8, uint16, 8, _ul8)

/* Sixteen rows of an image are two blocks of eight. */
#define IMAGE_BLOCK_16(T, suffix, readable, writable)                                                   \
    T##16 BUILTIN intel_sub_group_block_read##suffix##16(readable image2d_t image, int2 at)             \
    {                                                                                                   \
        T##8 first = intel_sub_group_block_read##suffix##8(image, at);                                  \
        return (T##16)(first, intel_sub_group_block_read##suffix##8(image, at + (int2)(0, 8)));         \
    }                                                                                                   \
    void BUILTIN intel_sub_group_block_write##suffix##16(writable image2d_t image, int2 at, T##16 rows) \
    {                                                                                                   \
        intel_sub_group_block_write##suffix##8(image, at, rows.lo);                                     \
        intel_sub_group_block_write##suffix##8(image, at + (int2)(0, 8), rows.hi);                      \
    }
#define BLOCK_16(T, suffix)                \
    BUFFER_BLOCK(T, T##16, 16, suffix##16) \
    IMAGE_BLOCK_16(T, suffix, read_only, write_only) IMAGE_BLOCK_16(T, suffix, read_write, read_write)
BLOCK_16(ushort, _us)
BLOCK_16(uchar, _uc)
BLOCK_16(ulong, _ul) /* not in the extension, but Clang 22 declares those of images */
