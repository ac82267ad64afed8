/* A video encoder's look-ahead: finds which prediction from its neighbours suits each block of 4 by 4 pixels best. */
enum { VERTICAL, HORIZONTAL, FLAT, SLOPED, MODES };

static int4 hadamard(int4 row)
{
    int4 pairs = (int4)(row.x + row.y, row.x - row.y, row.z + row.w, row.z - row.w);
    return (int4)(pairs.lo + pairs.hi, pairs.lo - pairs.hi);
}

static uint transformed_cost(const int4 *residual)
{
    int4 a = hadamard(residual[0] + residual[1]), b = hadamard(residual[0] - residual[1]);
    int4 c = hadamard(residual[2] + residual[3]), d = hadamard(residual[2] - residual[3]);
    uint4 sum = abs(a + c) + abs(a - c) + abs(b + d) + abs(b - d);
    return (sum.x + sum.y + sum.z + sum.w) / 2;
}

/* The picture has a border of one block above it and to its left. */
kernel void intra_modes(global uchar *modes, global uint *costs, global const uchar *luma, int pitch)
{
    int column = get_global_id(0), row = get_global_id(1);
    global const uchar *block = luma + 4 * (row + 1) * pitch + 4 * (column + 1);

    int4 above = convert_int4(vload4(0, block - pitch)), pixels[4];
    int corner = block[-pitch - 1], beside[4];
    int sum = above.x + above.y + above.z + above.w;
    for (int y = 0; y < 4; y++) {
        pixels[y] = convert_int4(vload4(0, block + y * pitch));
        beside[y] = block[y * pitch - 1];
        sum += beside[y];
    }

    uint best_cost = UINT_MAX;
    int best_mode = 0;
    for (int mode = 0; mode < MODES; mode++) {
        int4 residual[4];
        for (int y = 0; y < 4; y++) {
            int4 predicted;
            switch (mode) {
            case VERTICAL: predicted = above; break;
            case HORIZONTAL: predicted = beside[y]; break;
            case FLAT: predicted = (sum + 4) >> 3; break;
            default: predicted = clamp(above + beside[y] - corner, 0, 255); break;
            }
            residual[y] = pixels[y] - predicted;
        }
        uint cost = transformed_cost(residual);
        if (cost < best_cost) {
            best_cost = cost;
            best_mode = mode;
        }
    }

    int id = row * get_global_size(0) + column;
    modes[id] = best_mode;
    costs[id] = best_cost;
}
