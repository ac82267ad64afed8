/* Counts the triangles at each vertex of a graph. A vertex lists its higher neighbours in order; an item is an edge. */
kernel void count_triangles(global uint *triangles, global const uint *first_edges, global const uint *sources,
                            global const uint *targets, uint edges)
{
    uint edge = get_global_id(0);
    if (edge >= edges)
        return;

    uint source = sources[edge], target = targets[edge];
    uint i = edge + 1, source_end = first_edges[source + 1];
    uint j = first_edges[target], target_end = first_edges[target + 1];
    uint found = 0;
    while (i < source_end && j < target_end) {
        uint a = targets[i], b = targets[j];
        if (a < b) {
            i++;
        } else if (a > b) {
            j++;
        } else {
            atomic_inc(&triangles[a]);
            found++;
            i++;
            j++;
        }
    }

    if (found) {
        atomic_add(&triangles[source], found);
        atomic_add(&triangles[target], found);
    }
}
