/* One pass of a distance transform: a pixel adopts the nearest seed that it or a pixel one jump away knows of. */
kernel void jump_flood(global short2 *out, global const short2 *in, int width, int height, int jump)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    short2 nearest = (short2)(-1, -1);
    int least = INT_MAX;
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            int other_x = x + i * jump, other_y = y + j * jump;
            if (other_x < 0 || other_x >= width || other_y < 0 || other_y >= height)
                continue;
            short2 seed = in[mad24(other_y, width, other_x)];
            if (seed.x < 0)
                continue;
            int dx = seed.x - x, dy = seed.y - y;
            int squared = dx * dx + dy * dy;
            if (squared < least) {
                least = squared;
                nearest = seed;
            }
        }
    }
    out[mad24(y, width, x)] = nearest;
}
