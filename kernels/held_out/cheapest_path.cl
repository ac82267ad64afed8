/* Extends the cheapest paths down a grid by several rows. Groups overlap, so that they need not exchange costs. */
#define GROUP 256

kernel void cheapest_path(global int *totals, global const int *earlier_totals, global const int *costs, int columns,
                          int rows)
{
    local int above[GROUP];
    int lane = get_local_id(0);
    int column = get_group_id(0) * (GROUP - 2 * rows) - rows + lane;
    bool is_inside = column >= 0 && column < columns;

    int total = is_inside ? earlier_totals[column] : INT_MAX;
    for (int row = 0; row < rows; row++) {
        above[lane] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_inside && lane > row && lane < GROUP - 1 - row)
            total = min(min(above[lane - 1], above[lane + 1]), above[lane]) + costs[row * columns + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (is_inside && lane >= rows && lane < GROUP - rows)
        totals[column] = total;
}
