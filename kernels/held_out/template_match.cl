/* The squared difference from a patch of 7 x 7, at every place. A group first copies its tile to local memory. */
#define TILE 16
#define PATCH 7

kernel void template_match(global float *scores, global const uchar *picture, constant float *patch, int width, int height)
{
    local float tile[TILE + PATCH - 1][TILE + PATCH - 1];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int j = y; j < TILE + PATCH - 1; j += TILE)
        for (int i = x; i < TILE + PATCH - 1; i += TILE)
            tile[j][i] = picture[min(top + j, height - 1) * width + min(left + i, width - 1)] / 255.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int j = 0; j < PATCH; j++)
        for (int i = 0; i < PATCH; i++) {
            float difference = tile[y + j][x + i] - patch[j * PATCH + i];
            sum += difference * difference;
        }
    scores[(top + y) * width + left + x] = sum;
}
