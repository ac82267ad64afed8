/* Moves a plasma's particles one step by Boris's method, through fields on a periodic grid. Lengths are in cells. */
kernel void boris_push(global float4 *positions, global float4 *momenta, global const float4 *electric,
                       global const float4 *magnetic, int side, int count, float charge_per_mass, float interval)
{
    int id = get_global_id(0);
    if (id >= count)
        return;

    float3 position = positions[id].xyz;
    int3 cell = convert_int3(position);
    float3 within = position - convert_float3(cell);
    float3 e = 0.0f, b = 0.0f;
    for (int k = 0; k < 2; k++)
        for (int j = 0; j < 2; j++)
            for (int i = 0; i < 2; i++) {
                int node = (((cell.z + k) % side) * side + (cell.y + j) % side) * side + (cell.x + i) % side;
                float weight = i ? within.x : 1.0f - within.x;
                weight *= j ? within.y : 1.0f - within.y;
                weight *= k ? within.z : 1.0f - within.z;
                e += weight * electric[node].xyz;
                b += weight * magnetic[node].xyz;
            }

    float half_kick = 0.5f * charge_per_mass * interval;
    float3 momentum = momenta[id].xyz + half_kick * e;
    float3 turn = half_kick * b * rsqrt(1.0f + dot(momentum, momentum));
    float3 halfway = momentum + cross(momentum, turn);
    momentum += cross(halfway, 2.0f * turn / (1.0f + dot(turn, turn))) + half_kick * e;

    position += interval * momentum / sqrt(1.0f + dot(momentum, momentum));
    positions[id].xyz = position - (float)side * floor(position / (float)side);
    momenta[id].xyz = momentum;
}
