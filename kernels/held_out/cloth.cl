/* One Verlet step of a cloth that hangs from its first row, with springs against stretching, shearing and bending. */
constant int2 springs[12] = {
    (int2)(1, 0),  (int2)(-1, 0),  (int2)(0, 1), (int2)(0, -1), (int2)(1, 1), (int2)(-1, 1),
    (int2)(1, -1), (int2)(-1, -1), (int2)(2, 0), (int2)(-2, 0), (int2)(0, 2), (int2)(0, -2),
};

kernel void cloth(global float4 *next, global const float4 *now, global const float4 *before, float spacing,
                  float stiffness, float damping, float time_step)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    int id = y * width + x;
    if (y == 0) {
        next[id] = now[id];
        return;
    }

    float3 position = now[id].xyz;
    float3 acceleration = (float3)(0.0f, -9.81f, 0.0f);
    for (int i = 0; i < 12; i++) {
        int2 other = (int2)(x, y) + springs[i];
        if (other.x < 0 || other.x >= width || other.y < 0 || other.y >= height)
            continue;
        float3 apart = now[other.y * width + other.x].xyz - position;
        float rest_length = spacing * length(convert_float2(springs[i]));
        acceleration += stiffness * (length(apart) - rest_length) * normalize(apart);
    }

    position += (position - before[id].xyz) * (1.0f - damping) + acceleration * time_step * time_step;
    next[id] = (float4)(position, 1.0f);
}
