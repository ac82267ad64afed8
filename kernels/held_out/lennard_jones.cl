/* The Lennard-Jones force on each atom from those on its neighbour list, in a periodic box. */
kernel void lennard_jones(global float4 *forces, global const float4 *positions, global const int *neighbours,
                          const int neighbour_count, const int atoms, const float box, const float cutoff_squared)
{
    const int atom = get_global_id(0);
    const float3 own = positions[atom].xyz;
    float3 force = 0.0f;

    for (int n = 0; n < neighbour_count; n++) {
        float3 apart = own - positions[neighbours[n * atoms + atom]].xyz;
        apart -= box * round(apart / box);
        const float squared = dot(apart, apart);
        if (squared < cutoff_squared) {
            const float inverse_square = 1.0f / squared;
            const float inverse_sixth = inverse_square * inverse_square * inverse_square;
            force += apart * (inverse_square * inverse_sixth * (48.0f * inverse_sixth - 24.0f));
        }
    }
    forces[atom] = (float4)(force, 0.0f);
}
