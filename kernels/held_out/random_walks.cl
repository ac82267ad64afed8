/* Samples walks through a graph for node2vec. A step's odds, out of 256, depend on where the walk came from. */
static uint next_random(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

static bool contains(global const int *sorted, int low, int high, int wanted)
{
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (sorted[middle] == wanted)
            return true;
        if (sorted[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

kernel void random_walks(global int *walks, global const int *first_edges, global const int *neighbours,
                         global const uint *seeds, int length, uint return_odds, uint outward_odds)
{
    const int start = get_global_id(0);
    uint state = seeds[start] | 1;
    int previous = -1, current = start;
    for (int i = 0; i < length; i++) {
        const int first = first_edges[current];
        const uint degree = first_edges[current + 1] - first;
        int next = current;
        while (degree > 0) {
            next = neighbours[first + next_random(&state) % degree];
            if (previous < 0)
                break;
            uint odds = outward_odds;
            if (next == previous)
                odds = return_odds;
            else if (contains(neighbours, first_edges[previous], first_edges[previous + 1], next))
                odds = 256;
            if (next_random(&state) >> 24 < odds)
                break;
        }
        previous = current;
        current = next;
        walks[start * length + i] = current;
    }
}
