/* One Lax-Friedrichs step of the shallow water equations in a basin with reflecting walls, in doubles. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    double depth, flow_x, flow_y;
} water;

static water water_at(global const double *state, int x, int y, int width, int height)
{
    int at = clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1);
    water cell = {state[at], state[width * height + at], state[2 * width * height + at]};
    if (x < 0 || x >= width)
        cell.flow_x = -cell.flow_x;
    if (y < 0 || y >= height)
        cell.flow_y = -cell.flow_y;
    return cell;
}

static double momentum_flux(double flow, double depth)
{
    return flow * flow / depth + 0.5 * 9.81 * depth * depth;
}

static double cross_flux(water cell)
{
    return cell.flow_x * cell.flow_y / cell.depth;
}

kernel void shallow_water(global double *next, global const double *state, int width, int height, double time_step,
                          double spacing)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    water west = water_at(state, x - 1, y, width, height), east = water_at(state, x + 1, y, width, height);
    water south = water_at(state, x, y - 1, width, height), north = water_at(state, x, y + 1, width, height);
    double ratio = time_step / (2.0 * spacing);

    int at = y * width + x;
    next[at] = 0.25 * (west.depth + east.depth + south.depth + north.depth) -
               ratio * (east.flow_x - west.flow_x + north.flow_y - south.flow_y);
    next[width * height + at] =
        0.25 * (west.flow_x + east.flow_x + south.flow_x + north.flow_x) -
        ratio * (momentum_flux(east.flow_x, east.depth) - momentum_flux(west.flow_x, west.depth) + cross_flux(north) -
                 cross_flux(south));
    next[2 * width * height + at] =
        0.25 * (west.flow_y + east.flow_y + south.flow_y + north.flow_y) -
        ratio * (momentum_flux(north.flow_y, north.depth) - momentum_flux(south.flow_y, south.depth) +
                 cross_flux(east) - cross_flux(west));
}
