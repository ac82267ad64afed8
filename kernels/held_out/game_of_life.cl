/* One generation of Conway's Life on a board whose edges wrap around. */
kernel void game_of_life(global int *next, global const int *board, const int width, const int height)
{
    int id = get_global_id(0);
    int x = id % width;
    int y = id / width;

    int alive = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (dx == 0 && dy == 0)
                continue;
            int column = x + dx, row = y + dy;
            if (column < 0)
                column = width - 1;
            else if (column >= width)
                column = 0;
            if (row < 0)
                row = height - 1;
            else if (row >= height)
                row = 0;
            alive += board[row * width + column];
        }
    }

    if (board[id] == 1)
        next[id] = alive == 2 || alive == 3;
    else
        next[id] = alive == 3;
}
