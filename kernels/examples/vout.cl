enum { MOST_VALUES = 4 };

static uint element(void)
{
    return get_global_id(1) * get_global_size(0) + get_global_id(0);
}

/* The stream's own program. It runs twice: to count its values, and to store them. */
static uint emit(float values[MOST_VALUES], global const float *a, global const float *b, global const float *d)
{
    uint count = 0;
    values[count++] = a[element()] + b[element()] + d[1];
    if (get_global_id(0) % 2 == 0)
        values[count++] = 2;
    if (get_global_id(1) % 3 == 0) {
        values[count++] = 1;
        values[count++] = -1;
    }
    return count;
}

kernel void count(global uint *counts, global const float *a, global const float *b, global const float *d)
{
    float values[MOST_VALUES];
    counts[element()] = emit(values, a, b, d);
}

/* One work-group replaces each count by the sum of those before it, a chunk at a time (Hillis and Steele, 1986). */
kernel void scan(global uint *counts, uint length, global uint *total, local uint *sums)
{
    uint id = get_local_id(0), size = get_local_size(0), before_chunk = 0;
    for (uint chunk = 0; chunk < length; chunk += size) {
        uint own = chunk + id < length ? counts[chunk + id] : 0;
        sums[id] = own;
        for (uint distance = 1; distance < size; distance *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint earlier = id >= distance ? sums[id - distance] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            sums[id] += earlier;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (chunk + id < length)
            counts[chunk + id] = before_chunk + sums[id] - own;
        before_chunk += sums[size - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        *total = before_chunk;
}

kernel void scatter(global float *stream, global const uint *places, global const float *a, global const float *b,
                    global const float *d)
{
    float values[MOST_VALUES];
    uint count = emit(values, a, b, d);
    for (uint i = 0; i < count; i++)
        stream[places[element()] + i] = values[i];
}
