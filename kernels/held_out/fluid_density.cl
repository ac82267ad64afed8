/* The density and the pressure at each particle of an SPH fluid, from those in the 27 cells of a grid around it. */
kernel void fluid_density(global float2 *out, global const float4 *particles, global const int *cell_starts, int side,
                          float radius, float rest_density, float stiffness)
{
    int id = get_global_id(0);
    float3 own = particles[id].xyz;
    int3 home = convert_int3(own / radius);

    float sum = 0.0f;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) {
                int3 near = home + (int3)(dx, dy, dz);
                if (any(near < 0) || any(near >= side))
                    continue;
                int cell = (near.z * side + near.y) * side + near.x;
                for (int other = cell_starts[cell]; other < cell_starts[cell + 1]; other++) {
                    float4 particle = particles[other]; /* its mass is last */
                    float3 apart = particle.xyz - own;
                    float slack = radius * radius - dot(apart, apart);
                    if (slack > 0.0f)
                        sum += particle.w * slack * slack * slack;
                }
            }

    float density = sum * 315.0f / (64.0f * M_PI_F * pown(radius, 9));
    out[id] = (float2)(density, fmax(stiffness * (density - rest_density), 0.0f));
}
