/* Counts, by backtracking with bit masks, the ways to finish a board on whose first rows queens already stand. */
#define MOST_ROWS 16

kernel void n_queens(global uint *solutions, global const uint *openings, int side, int rows_left)
{
    int id = get_global_id(0);
    uint board = (1u << side) - 1;
    uint files[MOST_ROWS], rising[MOST_ROWS], falling[MOST_ROWS], untried[MOST_ROWS];
    files[0] = openings[3 * id];
    rising[0] = openings[3 * id + 1];
    falling[0] = openings[3 * id + 2];
    untried[0] = board & ~(files[0] | rising[0] | falling[0]);

    uint count = 0;
    int row = 0;
    while (row >= 0) {
        if (untried[row] == 0) {
            row--;
            continue;
        }
        uint queen = untried[row] & -untried[row];
        untried[row] ^= queen;
        if (row == rows_left - 1) {
            count++;
            continue;
        }
        files[row + 1] = files[row] | queen;
        rising[row + 1] = (rising[row] | queen) << 1;
        falling[row + 1] = (falling[row] | queen) >> 1;
        row++;
        untried[row] = board & ~(files[row] | rising[row] | falling[row]);
    }
    solutions[id] = count;
}
