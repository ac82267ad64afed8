/* Describes key points as ORB does, by comparing pairs of pixels in a turned pattern. A work-item makes one byte. */
typedef struct {
    float x, y, angle;
} key_point;

static int turned_pixel(global const uchar *centre, int pitch, constant int *offset, float cosine, float sine)
{
    int x = convert_int_rte(offset[0] * cosine - offset[1] * sine);
    int y = convert_int_rte(offset[0] * sine + offset[1] * cosine);
    return centre[y * pitch + x];
}

kernel void orb_descriptors(global uchar *descriptors, global const uchar *picture, global const key_point *points,
                            constant int *pattern, int pitch, int count)
{
    int part = get_global_id(0);
    int id = get_global_id(1);
    if (id >= count)
        return;

    key_point point = points[id];
    global const uchar *centre = picture + mad24(convert_int_rte(point.y), pitch, convert_int_rte(point.x));
    float cosine = cos(point.angle), sine = sin(point.angle);

    int bits = 0;
    for (int bit = 0; bit < 8; bit++) {
        constant int *pair = pattern + 4 * (8 * part + bit);
        int first = turned_pixel(centre, pitch, pair, cosine, sine);
        int second = turned_pixel(centre, pitch, pair + 2, cosine, sine);
        bits |= (first < second) << bit;
    }
    descriptors[32 * id + part] = bits;
}
