/* Dilates a grey picture with a structuring element of 5 by 5, from a tile in local memory. */
#define GROUP_SIDE 16
#define RADIUS 2
#define TILE_SIDE (GROUP_SIDE + 2 * RADIUS)

kernel void dilate(global uchar *out, global const uchar *in, constant uchar *shape, int columns, int rows)
{
    local uchar tile[TILE_SIDE * TILE_SIDE];
    const int local_x = get_local_id(0), local_y = get_local_id(1);
    const int left = get_group_id(0) * GROUP_SIDE - RADIUS, top = get_group_id(1) * GROUP_SIDE - RADIUS;

    for (int i = mad24(local_y, GROUP_SIDE, local_x); i < TILE_SIDE * TILE_SIDE; i += GROUP_SIDE * GROUP_SIDE) {
        const int x = left + i % TILE_SIDE, y = top + i / TILE_SIDE;
        tile[i] = x >= 0 && x < columns && y >= 0 && y < rows ? in[mad24(y, columns, x)] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = get_global_id(0), y = get_global_id(1);
    if (x < columns && y < rows) {
        uchar brightest = 0;
        for (int j = 0; j <= 2 * RADIUS; j++)
            for (int i = 0; i <= 2 * RADIUS; i++)
                if (shape[j * (2 * RADIUS + 1) + i])
                    brightest = max(brightest, tile[mad24(local_y + j, TILE_SIDE, local_x + i)]);
        out[mad24(y, columns, x)] = brightest;
    }
}
