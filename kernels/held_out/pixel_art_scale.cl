/* Doubles the size of pixel art. A pixel's corner is rounded off where an edge runs across it. */
static uchar4 fetch(global const uchar4 *in, int2 size, int2 place)
{
    place = clamp(place, (int2)0, size - 1);
    return in[place.y * size.x + place.x];
}

static int difference(uchar4 a, uchar4 b)
{
    uchar4 apart = abs_diff(a, b);
    return 3 * apart.x + 6 * apart.y + apart.z;
}

kernel void pixel_art_scale(global uchar4 *out, global const uchar4 *in, int width, int height)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1)), size = (int2)(width, height);
    if (any(place >= size))
        return;

    uchar4 centre = fetch(in, size, place);
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++) {
            int2 dx = (int2)(2 * column - 1, 0), dy = (int2)(0, 2 * row - 1);
            uchar4 beside = fetch(in, size, place + dx), stacked = fetch(in, size, place + dy);
            uchar4 result = centre;
            if (any(beside != centre) && any(stacked != centre)) {
                int across = 4 * difference(beside, stacked) + difference(centre, fetch(in, size, place + dx - dy)) +
                             difference(centre, fetch(in, size, place - dx + dy));
                int outward = 4 * difference(centre, fetch(in, size, place + dx + dy)) +
                              difference(beside, fetch(in, size, place - dy)) +
                              difference(stacked, fetch(in, size, place - dx));
                if (across < outward) {
                    uchar4 closer = difference(centre, beside) <= difference(centre, stacked) ? beside : stacked;
                    result = rhadd(centre, closer);
                }
            }
            out[(2 * place.y + row) * 2 * width + 2 * place.x + column] = result;
        }
}
