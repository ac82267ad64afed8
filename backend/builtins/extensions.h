/* OpenCL C, for programs: the built-in functions of Intel's extensions. Clang has them at most in opencl-c.h, a header
 * that takes far too long to read. */
#pragma clang system_header

#ifdef cl_intel_subgroups
#define __CRULLER_DECLARE __attribute__((overloadable, convergent))

#define __CRULLER_SHUFFLES(T)                                     \
    T __CRULLER_DECLARE intel_sub_group_shuffle(T, uint);         \
    T __CRULLER_DECLARE intel_sub_group_shuffle_xor(T, uint);     \
    T __CRULLER_DECLARE intel_sub_group_shuffle_down(T, T, uint); \
    T __CRULLER_DECLARE intel_sub_group_shuffle_up(T, T, uint);
#define __CRULLER_UP_TO_8(X, T) X(T) X(T##2) X(T##3) X(T##4) X(T##8)
#define __CRULLER_UP_TO_16(X, T) __CRULLER_UP_TO_8(X, T) X(T##16)

#if defined(__opencl_c_read_write_images)
#define __CRULLER_READ_WRITE_BLOCK(V, name)                                             \
    V __CRULLER_DECLARE intel_sub_group_block_read##name(__read_write image2d_t, int2); \
    void __CRULLER_DECLARE intel_sub_group_block_write##name(__read_write image2d_t, int2, V);
#else
#define __CRULLER_READ_WRITE_BLOCK(V, name)
#endif
#define __CRULLER_BLOCK(T, V, name)                                                            \
    V __CRULLER_DECLARE intel_sub_group_block_read##name(const __global T *);                  \
    void __CRULLER_DECLARE intel_sub_group_block_write##name(__global T *, V);                 \
    V __CRULLER_DECLARE intel_sub_group_block_read##name(__read_only image2d_t, int2);         \
    void __CRULLER_DECLARE intel_sub_group_block_write##name(__write_only image2d_t, int2, V); \
    __CRULLER_READ_WRITE_BLOCK(V, name)
#define __CRULLER_BLOCKS(T, suffix) \
    __CRULLER_BLOCK(T, T, suffix)   \
    __CRULLER_BLOCK(T, T##2, suffix##2) __CRULLER_BLOCK(T, T##4, suffix##4) __CRULLER_BLOCK(T, T##8, suffix##8)

__CRULLER_UP_TO_16(__CRULLER_SHUFFLES, float)
__CRULLER_UP_TO_16(__CRULLER_SHUFFLES, int)
__CRULLER_UP_TO_16(__CRULLER_SHUFFLES, uint)
__CRULLER_SHUFFLES(long)
__CRULLER_SHUFFLES(ulong)
#ifdef cl_khr_fp16
__CRULLER_SHUFFLES(half)
#endif
#ifdef cl_khr_fp64
__CRULLER_SHUFFLES(double)
#endif
__CRULLER_BLOCKS(uint, )
__CRULLER_BLOCKS(uint, _ui)

#define __CRULLER_BROADCAST(T) T __CRULLER_DECLARE intel_sub_group_broadcast(T, uint);
#define __CRULLER_COLLECTIVES(T, operation)                            \
    T __CRULLER_DECLARE intel_sub_group_reduce_##operation(T);         \
    T __CRULLER_DECLARE intel_sub_group_scan_inclusive_##operation(T); \
    T __CRULLER_DECLARE intel_sub_group_scan_exclusive_##operation(T);
#define __CRULLER_NARROW(T)                   \
    __CRULLER_UP_TO_16(__CRULLER_SHUFFLES, T) \
    __CRULLER_UP_TO_8(__CRULLER_BROADCAST, T) \
    __CRULLER_COLLECTIVES(T, add) __CRULLER_COLLECTIVES(T, min) __CRULLER_COLLECTIVES(T, max)

#ifdef cl_intel_subgroups_short
__CRULLER_NARROW(short)
__CRULLER_NARROW(ushort)
__CRULLER_BLOCKS(ushort, _us)
__CRULLER_BLOCK(ushort, ushort16, _us16)
#endif

#ifdef cl_intel_subgroups_char
__CRULLER_NARROW(char)
__CRULLER_NARROW(uchar)
__CRULLER_BLOCKS(uchar, _uc)
__CRULLER_BLOCK(uchar, uchar16, _uc16)
#endif

#ifdef cl_intel_subgroups_long
__CRULLER_BLOCKS(ulong, _ul)
__CRULLER_BLOCK(ulong, ulong16, _ul16)
#endif

#ifdef cl_intel_media_block_io
#define __CRULLER_MEDIA_ACCESS(V, name, readable, writable)                                         \
    V __CRULLER_DECLARE intel_sub_group_media_block_read##name(int2, int, int, readable image2d_t); \
    void __CRULLER_DECLARE intel_sub_group_media_block_write##name(int2, int, int, V, writable image2d_t);
#if defined(__opencl_c_read_write_images)
#define __CRULLER_MEDIA_BLOCK(V, name)                         \
    __CRULLER_MEDIA_ACCESS(V, name, __read_only, __write_only) \
    __CRULLER_MEDIA_ACCESS(V, name, __read_write, __read_write)
#else
#define __CRULLER_MEDIA_BLOCK(V, name) __CRULLER_MEDIA_ACCESS(V, name, __read_only, __write_only)
#endif
#define __CRULLER_MEDIA_BLOCKS(T, suffix) \
    __CRULLER_MEDIA_BLOCK(T, suffix)      \
    __CRULLER_MEDIA_BLOCK(T##2, suffix##2) __CRULLER_MEDIA_BLOCK(T##4, suffix##4) __CRULLER_MEDIA_BLOCK(T##8, suffix##8)
__CRULLER_MEDIA_BLOCKS(uchar, _uc)
__CRULLER_MEDIA_BLOCKS(ushort, _us)
__CRULLER_MEDIA_BLOCKS(uint, _ui)
__CRULLER_MEDIA_BLOCK(uchar16, _uc16)
__CRULLER_MEDIA_BLOCK(ushort16, _us16)
#endif

#ifdef cl_intel_split_work_group_barrier
void __CRULLER_DECLARE intel_work_group_barrier_arrive(cl_mem_fence_flags);
void __CRULLER_DECLARE intel_work_group_barrier_wait(cl_mem_fence_flags);
void __CRULLER_DECLARE intel_work_group_barrier_arrive(cl_mem_fence_flags, memory_scope);
void __CRULLER_DECLARE intel_work_group_barrier_wait(cl_mem_fence_flags, memory_scope);
#endif

#endif
