/* A pass of a stable merge sort of keys and values. A work-item searches for its share of two runs, and merges it. */
#define SHARE 8

kernel void merge_runs(global uint *merged_keys, global uint *merged_values, global const uint *keys,
                       global const uint *values, int run_length)
{
    const int start = get_global_id(0) * SHARE;
    const int rank = start % (2 * run_length);
    const int left_run = start - rank, right_run = left_run + run_length, end = right_run + run_length;

    int low = max(rank - run_length, 0), high = min(rank, run_length);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (keys[left_run + middle] <= keys[right_run + rank - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }

    int left = left_run + low, right = right_run + rank - low;
    for (int i = 0; i < SHARE; i++) {
        const bool take_left = right == end || (left < right_run && keys[left] <= keys[right]);
        const int from = take_left ? left++ : right++;
        merged_keys[start + i] = keys[from];
        merged_values[start + i] = values[from];
    }
}
