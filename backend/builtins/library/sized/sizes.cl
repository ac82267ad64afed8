/* What takes or gives a size_t in a way that its symbol does not show. This is compiled for each size of pointer. */
#include "library.h"

uint __cruller_group_size(void)
{
    return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

uint __cruller_enqueued_group_size(void)
{
    return (uint)get_enqueued_local_size(0) * (uint)get_enqueued_local_size(1) * (uint)get_enqueued_local_size(2);
}

uint __cruller_group_hash(void)
{
    return get_group_id(0) + 5 * get_group_id(1) + 25 * get_group_id(2);
}

uint __cruller_linear_id_of(uint x, uint y, uint z)
{
    return (z * (uint)get_local_size(1) + y) * (uint)get_local_size(0) + x;
}

size_t BUILTIN get_local_linear_id(void)
{
    return __cruller_linear_id_of(get_local_id(0), get_local_id(1), get_local_id(2));
}

size_t BUILTIN get_global_linear_id(void)
{
    size_t id = 0;
#pragma unroll
    for (int dimension = 2; dimension >= 0; dimension--)
        id = id * get_global_size(dimension) + get_global_id(dimension) - get_global_offset(dimension);
    return id;
}

#define ARRAY_SIZE(Image, tag)                                                                             \
    GEN_IMAGE_INFO(Image, tag)                                                                             \
    size_t BUILTIN get_image_array_size(Image image) { return __gen_image_info(image, IMAGE_ARRAY_SIZE); }
#define ARRAY_SIZES(Image)                                                               \
    ARRAY_SIZE(read_only Image, #Image ".ro") ARRAY_SIZE(write_only Image, #Image ".wo") \
    ARRAY_SIZE(read_write Image, #Image ".rw")
ARRAY_SIZES(image1d_array_t)
ARRAY_SIZES(image2d_array_t)
ARRAY_SIZES(image2d_array_depth_t)
