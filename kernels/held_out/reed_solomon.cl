/* Makes the parity shards of an erasure code. Bytes multiply in GF(256), through tables of logarithms and powers. */
static uchar field_product(uchar a, uchar b, constant uchar *logarithms, constant uchar *powers)
{
    if (a == 0 || b == 0)
        return 0;
    return powers[(logarithms[a] + logarithms[b]) % 255];
}

kernel void reed_solomon(global uchar *parity, global const uchar *data, constant uchar *coefficients,
                         constant uchar *logarithms, constant uchar *powers, uint data_shards, uint shard_size)
{
    size_t offset = get_global_id(0);
    size_t shard = get_global_id(1);
    if (offset >= shard_size)
        return;

    uchar sum = 0;
    for (uint i = 0; i < data_shards; i++)
        sum ^= field_product(coefficients[shard * data_shards + i], data[i * shard_size + offset], logarithms, powers);
    parity[shard * shard_size + offset] = sum;
}
