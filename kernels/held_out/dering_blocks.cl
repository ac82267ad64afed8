/* Removes a codec's ringing in the manner of AV1: finds each block's direction, and smooths mostly along it. */
#define BLOCK 8
#define BORDER 2
#define TILE (BLOCK + 2 * BORDER)
#define LINES (2 * BLOCK - 1)

/* The two nearest pixels along each direction. */
constant char2 steps[8][2] = {{(char2)(1, -1), (char2)(2, -2)}, {(char2)(1, 0), (char2)(2, -1)},
                              {(char2)(1, 0), (char2)(2, 0)},   {(char2)(1, 0), (char2)(2, 1)},
                              {(char2)(1, 1), (char2)(2, 2)},   {(char2)(0, 1), (char2)(1, 2)},
                              {(char2)(0, 1), (char2)(0, 2)},   {(char2)(0, 1), (char2)(-1, 2)}};

static int line_through(int direction, int x, int y)
{
    switch (direction) {
    case 0: return y + x;
    case 1: return y + x / 2;
    case 2: return y;
    case 3: return 3 + y - x / 2;
    case 4: return 7 + y - x;
    case 5: return 3 - y / 2 + x;
    case 6: return x;
    default: return y / 2 + x;
    }
}

/* Large differences are real edges, and count for nothing. */
static int constrain(int difference, int strength, int damping)
{
    if (strength == 0)
        return 0;
    const int shift = max(0, damping - (31 - clz(strength))), size = abs(difference);
    const int kept = clamp(strength - (size >> shift), 0, size);
    return difference < 0 ? -kept : kept;
}

kernel __attribute__((reqd_work_group_size(BLOCK, BLOCK, 1))) void
dering_blocks(global uchar *out, global const uchar *in, int width, int height, int primary, int secondary, int damping)
{
    local short tile[TILE][TILE];
    local int sums[8][LINES], lengths[8][LINES], scores[8];
    const int x = get_local_id(0), y = get_local_id(1), id = y * BLOCK + x;
    const int left = get_group_id(0) * BLOCK, top = get_group_id(1) * BLOCK;

    for (int i = id; i < TILE * TILE; i += BLOCK * BLOCK) {
        const int column = clamp(left + i % TILE - BORDER, 0, width - 1);
        const int row = clamp(top + i / TILE - BORDER, 0, height - 1);
        tile[i / TILE][i % TILE] = in[row * width + column];
    }
    for (int line = x; line < LINES; line += BLOCK)
        sums[y][line] = lengths[y][line] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int centre = tile[y + BORDER][x + BORDER];
    for (int direction = 0; direction < 8; direction++) {
        const int line = line_through(direction, x, y);
        atomic_add(&sums[direction][line], centre - 128);
        atomic_inc(&lengths[direction][line]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (id < 8) {
        int score = 0;
        for (int line = 0; line < LINES && lengths[id][line]; line++)
            score += sums[id][line] * sums[id][line] * (840 / lengths[id][line]); /* every length divides 840 */
        scores[id] = score;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int best = 0;
    for (int direction = 1; direction < 8; direction++)
        if (scores[direction] > scores[best])
            best = direction;

    int sum = 0, low = centre, high = centre;
    for (int turn = -2; turn <= 2; turn += 2)
        for (int tap = 0; tap < 2; tap++)
            for (int side = -1; side <= 1; side += 2) {
                const char2 offset = steps[(best + turn) & 7][tap];
                const int other = tile[y + BORDER + side * offset.y][x + BORDER + side * offset.x];
                if (turn == 0)
                    sum += (4 - 2 * tap) * constrain(other - centre, primary, damping);
                else
                    sum += (2 - tap) * constrain(other - centre, secondary, damping);
                low = min(low, other);
                high = max(high, other);
            }
    out[(top + y) * width + left + x] = clamp(centre + ((8 + sum - (sum < 0)) >> 4), low, high);
}
