/* Each edge point votes, at each angle, for the line that passes through it. A point packs its row and its column. */
kernel void hough_lines(global int *votes, global const uint *points, int point_count, int radii, float angle_step)
{
    const int angle = get_global_id(1);
    const float cosine = cos(angle * angle_step);
    const float sine = sin(angle * angle_step);
    global int *row = votes + angle * radii + radii / 2;

    for (int i = get_global_id(0); i < point_count; i += get_global_size(0)) {
        const int x = points[i] & 0xffff;
        const int y = points[i] >> 16;
        atomic_inc(row + (int)rint(x * cosine + y * sine));
    }
}
