/* A body is its position, with its mass in w. Softening also makes its pull on itself zero. */

static float4 pull(float4 body, float4 other, float softening)
{
    float4 offset = (float4)(other.xyz - body.xyz, 0);
    float closeness = rsqrt(dot(offset, offset) + softening);
    return offset * (other.w * closeness * closeness * closeness);
}

kernel void step_1d(write_only image1d_t next_bodies, write_only image1d_t next_velocities, read_only image1d_t bodies,
                    read_only image1d_t velocities, float time_step, float softening)
{
    int own = get_global_id(0);
    float4 body = read_imagef(bodies, own), acceleration = 0;
    for (int other = 0; other < get_image_width(bodies); other++)
        acceleration += pull(body, read_imagef(bodies, other), softening);
    float4 velocity = read_imagef(velocities, own) + time_step * acceleration;
    write_imagef(next_velocities, own, velocity);
    write_imagef(next_bodies, own, body + time_step * velocity);
}

kernel void step_2d(write_only image2d_t next_bodies, write_only image2d_t next_velocities, read_only image2d_t bodies,
                    read_only image2d_t velocities, float time_step, float softening)
{
    int2 own = (int2)(get_global_id(0), get_global_id(1));
    float4 body = read_imagef(bodies, own), acceleration = 0;
    for (int y = 0; y < get_image_height(bodies); y++)
        for (int x = 0; x < get_image_width(bodies); x++)
            acceleration += pull(body, read_imagef(bodies, (int2)(x, y)), softening);
    float4 velocity = read_imagef(velocities, own) + time_step * acceleration;
    write_imagef(next_velocities, own, velocity);
    write_imagef(next_bodies, own, body + time_step * velocity);
}

/* Only a work-group can wait for itself, so one holds all bodies, and passes them on through local memory. */
kernel void many_steps(write_only image1d_t next_bodies, write_only image1d_t next_velocities,
                       read_only image1d_t bodies, read_only image1d_t velocities, float time_step, float softening,
                       int steps, local float4 *all)
{
    int own = get_local_id(0);
    float4 body = read_imagef(bodies, own), velocity = read_imagef(velocities, own);
    for (int step = 0; step < steps; step++) {
        all[own] = body;
        barrier(CLK_LOCAL_MEM_FENCE);
        float4 acceleration = 0;
        for (uint other = 0; other < get_local_size(0); other++)
            acceleration += pull(body, all[other], softening);
        barrier(CLK_LOCAL_MEM_FENCE);
        velocity += time_step * acceleration;
        body += time_step * velocity;
    }
    write_imagef(next_velocities, own, velocity);
    write_imagef(next_bodies, own, body);
}
