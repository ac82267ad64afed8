/* Prepares a layer's input for Winograd's method, by transforming overlapping tiles of 6 by 6 values. */
#define TILE 6
#define STEP 4

static void transform(float *line, int stride)
{
    const float a = line[0], b = line[stride], c = line[2 * stride];
    const float d = line[3 * stride], e = line[4 * stride], f = line[5 * stride];
    line[0] = 4.0f * a - 5.0f * c + e;
    line[stride] = d + e - 4.0f * (b + c);
    line[2 * stride] = e - d + 4.0f * (b - c);
    line[3 * stride] = e - c + 2.0f * (d - b);
    line[4 * stride] = e - c - 2.0f * (d - b);
    line[5 * stride] = 4.0f * b - 5.0f * d + f;
}

kernel void winograd_input(global float *out, global const float *in, int width, int height, int channels)
{
    const int tile = get_global_id(0);
    const int channel = get_global_id(1);
    const int tiles_across = (width + STEP - 1) / STEP;
    const int tiles = tiles_across * ((height + STEP - 1) / STEP);
    if (tile >= tiles)
        return;

    const int left = tile % tiles_across * STEP - 1;
    const int top = tile / tiles_across * STEP - 1;
    float values[TILE * TILE];
    for (int j = 0; j < TILE; j++)
        for (int i = 0; i < TILE; i++) {
            const int x = left + i, y = top + j;
            const bool inside = x >= 0 && x < width && y >= 0 && y < height;
            values[j * TILE + i] = inside ? in[(channel * height + y) * width + x] : 0.0f;
        }

    for (int i = 0; i < TILE; i++)
        transform(values + i, TILE);
    for (int j = 0; j < TILE; j++)
        transform(values + j * TILE, 1);

    for (int i = 0; i < TILE * TILE; i++)
        out[(i * channels + channel) * tiles + tile] = values[i];
}
