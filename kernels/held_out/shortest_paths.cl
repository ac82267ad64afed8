/* Paths of two steps: the product of a matrix of distances with itself, with minima for sums. */
kernel void shortest_paths(global uint *shorter, global uint *by_way_of, global const uint *distances, int nodes)
{
    int to = get_global_id(0), from = get_global_id(1);
    uint best = distances[from * nodes + to], way = to;
    for (int via = 0; via < nodes; via++) {
        uint distance = distances[from * nodes + via] + distances[via * nodes + to];
        if (distance < best)
            best = distance, way = via;
    }
    shorter[from * nodes + to] = best;
    by_way_of[from * nodes + to] = way;
}
