/* One round of PageRank, pulling along each page's incoming links. */
kernel void page_rank(global float *next, global const float *ranks, global const uint *starts,
                      global const uint *sources, global const uint *degrees, int pages, float damping)
{
    int page = get_global_id(0);
    if (page >= pages)
        return;
    next[page] = (1 - damping) / (float)pages;
    for (uint link = starts[page]; link < starts[page + 1]; link++)
        next[page] += damping * ranks[sources[link]] / (float)(degrees[sources[link]] + 1);
}
