/* The kernels of cruller-doctor. Each takes one word for each work-item, and a number. */

kernel void step_words(global uint *words, uint number)
{
    words[get_global_id(0)] = words[get_global_id(0)] * 3 + number;
}

/* Reads what other work-groups wrote in the launch before. */
kernel void mirror(global uint *words, uint count)
{
    uint i = get_global_id(0), other = count - 1 - i;
    if (i < other) {
        uint word = words[i];
        words[i] = words[other];
        words[other] = word;
    }
}

#define LOCAL_WORDS (64 * 1024 / 4)

/* Fills all of local memory, differently in each group, and sums a column that another work-item wrote. */
kernel void sum_local(global uint *words, uint number)
{
    local uint shared[LOCAL_WORDS];
    uint size = get_local_size(0), sum = 0;
    for (uint i = get_local_id(0); i < LOCAL_WORDS; i += size)
        shared[i] = i * number + get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = size - 1 - get_local_id(0); i < LOCAL_WORDS; i += size)
        sum += shared[i];
    words[get_global_id(0)] = sum;
}

#define PRIVATE_WORDS 128

/* Too large for the registers, and indexed by what only the launch knows. */
kernel void sum_private(global uint *words, uint odd)
{
    volatile uint table[PRIVATE_WORDS];
    uint id = get_global_id(0), sum = 0;
    for (uint i = 0; i < PRIVATE_WORDS; i++)
        table[(i * odd + id) % PRIVATE_WORDS] = i + id;
    for (uint i = 0; i < PRIVATE_WORDS; i++)
        sum += table[(i + id) % PRIVATE_WORDS];
    words[id] = sum;
}

kernel void count(global uint *words, uint number)
{
    local uint in_group;
    if (get_local_id(0) == 0)
        in_group = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&in_group, number);
    atomic_inc(&words[0]);
    atomic_max(&words[1], get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(&words[2], in_group);
}

kernel void paint(global uint *words, uint width, write_only image2d_t image)
{
    uint i = get_global_id(0);
    write_imageui(image, (int2)(i % width, i / width), words[i]);
}

/* Samples the texel to the right, which at the edge is the texel itself. */
kernel void sample(global uint *words, uint width, read_only image2d_t image)
{
    const sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    uint i = get_global_id(0);
    words[i] = read_imageui(image, clamped, (int2)(i % width + 1, i / width)).x;
}
