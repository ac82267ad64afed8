/* Each work-item takes a sample's likeliest class, and the groups count those in a table of true and guessed classes. */
#define CLASSES 10

kernel void class_counts(global uint *table, global const float *scores, global const uchar *labels, int samples)
{
    local uint counts[CLASSES * CLASSES];
    for (int i = get_local_id(0); i < CLASSES * CLASSES; i += get_local_size(0))
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int sample = get_global_id(0); sample < samples; sample += get_global_size(0)) {
        int best = 0;
        for (int i = 1; i < CLASSES; i++)
            if (scores[sample * CLASSES + i] > scores[sample * CLASSES + best])
                best = i;
        atomic_inc(&counts[labels[sample] * CLASSES + best]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < CLASSES * CLASSES; i += get_local_size(0))
        atomic_add(&table[i], counts[i]);
}
