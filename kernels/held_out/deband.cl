/* Hides banding in a plane of video: where four pixels at a random offset are all near a pixel, it takes their mean. */
static int pixel_or_edge(global const uchar *plane, int x, int y, int width, int height)
{
    return plane[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void deband(global uchar *out, global const uchar *in, global const char *offsets, int width, int height,
                   int threshold)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int at = y * width + x;
    int dx = offsets[2 * at], dy = offsets[2 * at + 1];
    int centre = in[at];
    int a = pixel_or_edge(in, x + dx, y + dy, width, height);
    int b = pixel_or_edge(in, x - dx, y - dy, width, height);
    int c = pixel_or_edge(in, x + dy, y - dx, width, height);
    int d = pixel_or_edge(in, x - dy, y + dx, width, height);

    if ((int)abs(centre - a) < threshold && (int)abs(centre - b) < threshold && (int)abs(centre - c) < threshold &&
        (int)abs(centre - d) < threshold)
        out[at] = (a + b + c + d + 2) / 4;
    else
        out[at] = centre;
}
