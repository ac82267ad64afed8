/* Joins sales to customers through a hash table with linear probing, and adds up the takings of each region. */
#define EMPTY 0

typedef struct {
    ulong key;
    int row;
    int region;
} slot;

kernel void hash_join(global int *customer_rows, global uint *takings, global const slot *table,
                      global const ulong *keys, global const uint *prices, uint table_bits, uint count)
{
    size_t sale = get_global_id(0);
    if (sale >= count)
        return;

    ulong key = keys[sale];
    uint index = (key * 0x9e3779b97f4a7c15ul) >> (64 - table_bits);
    int row = -1;
    while (table[index].key != EMPTY) {
        if (table[index].key == key) {
            row = table[index].row;
            atomic_add(&takings[table[index].region], prices[sale]);
            break;
        }
        index = (index + 1) & ((1u << table_bits) - 1);
    }
    customer_rows[sale] = row;
}
