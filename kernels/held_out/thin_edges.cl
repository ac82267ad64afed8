/* Canny's thinning: keeps the pixels whose slope peaks across the edge, as weak or strong. Slopes go through a tile. */
#define TILE 16
#define TAN_22_5_DEGREES 0.41421356f

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
thin_edges(global uchar *edges, global const short2 *slopes, int width, int height, int weak, int strong)
{
    local int sizes[TILE + 2][TILE + 2];
    int left = get_group_id(0) * TILE - 1, top = get_group_id(1) * TILE - 1;

    for (int i = get_local_id(1) * TILE + get_local_id(0); i < (TILE + 2) * (TILE + 2); i += TILE * TILE) {
        int column = i % (TILE + 2), row = i / (TILE + 2);
        short2 slope = slopes[mad24(clamp(top + row, 0, height - 1), width, clamp(left + column, 0, width - 1))];
        sizes[row][column] = abs(slope.x) + abs(slope.y);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int column = get_local_id(0) + 1, row = get_local_id(1) + 1;
    int size = sizes[row][column];
    uchar kind = 0;
    if (size > weak) {
        short2 slope = slopes[mad24(y, width, x)];
        float across = abs(slope.x), down = abs(slope.y);
        int dx, dy;
        if (down < TAN_22_5_DEGREES * across) {
            dx = 1, dy = 0;
        } else if (across < TAN_22_5_DEGREES * down) {
            dx = 0, dy = 1;
        } else {
            dx = (slope.x ^ slope.y) < 0 ? -1 : 1, dy = 1;
        }
        if (size > sizes[row - dy][column - dx] && size >= sizes[row + dy][column + dx])
            kind = size > strong ? 2 : 1;
    }
    edges[mad24(y, width, x)] = kind;
}
