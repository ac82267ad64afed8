/* A recommender's first layer: the weighted mean of the rows that each bag picks from a table of halves. */
kernel void embedding_bag(global float *out, global const half *table, global const int *indices,
                          global const float *weights, global const int *first_indices, int features, int padding_index)
{
    const uint feature = get_global_id(0) * 4;
    const uint bag = get_global_id(1);

    float4 sum = 0.0f;
    float total = 0.0f;
    for (int i = first_indices[bag]; i < first_indices[bag + 1]; i++) {
        const int row = indices[i];
        if (row == padding_index)
            continue;
        sum += weights[i] * vload_half4(0, table + (size_t)row * features + feature);
        total += weights[i];
    }
    if (total > 0.0f)
        sum /= total;
    vstore4(sum, 0, out + bag * features + feature);
}
