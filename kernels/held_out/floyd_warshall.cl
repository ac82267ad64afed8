/* One round of the Floyd-Warshall method, in place: shortens each path that gains by passing through one vertex. */
kernel void floyd_warshall(global uint *distances, global uint *waypoints, uint vertices, uint via)
{
    uint to = get_global_id(0);
    uint from = get_global_id(1);

    uint direct = distances[from * vertices + to];
    uint detour = distances[from * vertices + via] + distances[via * vertices + to];
    if (detour < direct) {
        distances[from * vertices + to] = detour;
        waypoints[from * vertices + to] = via;
    }
}
