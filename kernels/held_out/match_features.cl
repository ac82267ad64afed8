/* For each binary descriptor of 256 bits, the nearest in a second set, unless the next nearest is about as near. */
kernel void match_features(global int *matches, global const uint8 *queries, global const uint8 *known, int count)
{
    uint8 query = queries[get_global_id(0)];
    uint best = 999, second = 999;
    int match = 0;
    for (int i = 0; i < count; i++) {
        uint8 bits = popcount(query ^ known[i]);
        uint4 sums = bits.lo + bits.hi;
        uint distance = sums.x + sums.y + sums.z + sums.w;
        if (distance < best)
            second = best, best = distance, match = i;
        else if (distance < second)
            second = distance;
    }
    matches[get_global_id(0)] = best + 2 < second ? match : -1;
}
