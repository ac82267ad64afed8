kernel void stream_copy(global uint4 *target, global const uint4 *source)
{
    target[get_global_id(0)] = source[get_global_id(0)];
}
