/* Octaves of gradient noise, with a table of permutations. */
static float slope(global const uchar *table, int cell_x, int cell_y, float x, float y)
{
    int hash = table[(table[cell_x & 255] + cell_y) & 255];
    return (hash & 1 ? -x : x) + (hash & 2 ? -2 * y : 2 * y);
}

static float blend(float a, float b, float t)
{
    return a + t * t * t * (t * (t * 6 - 15) + 10) * (b - a);
}

kernel void terrain(global float *heights, global const uchar *table, int width, int octaves)
{
    float x = (float)get_global_id(0) / 64, y = (float)get_global_id(1) / 64, sum = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++, x *= 2, y *= 2, weight /= 2) {
        int i = (int)floor(x), j = (int)floor(y);
        float u = x - floor(x), v = y - floor(y);
        sum += weight * blend(blend(slope(table, i, j, u, v), slope(table, i + 1, j, u - 1, v), u),
                              blend(slope(table, i, j + 1, u, v - 1), slope(table, i + 1, j + 1, u - 1, v - 1), u), v);
    }
    heights[get_global_id(1) * width + get_global_id(0)] = sum;
}
