/* Fuses a depth map into a volume of truncated signed distances. A work-item walks along one column of voxels. */
kernel void fuse_depth(global float2 *volume, global const float *depths, constant float4 *projection, int width,
                       int height, int layers, float voxel_size, float truncation)
{
    const float heaviest = 64.0f;
    int x = get_global_id(0), y = get_global_id(1);
    int columns = get_global_size(0), rows = get_global_size(1);

    for (int z = 0; z < layers; z++) {
        float4 point = (float4)(convert_float3((int3)(x, y, z)) * voxel_size, 1.0f);
        float3 seen = (float3)(dot(projection[0], point), dot(projection[1], point), dot(projection[2], point));
        if (seen.z <= 0.0f)
            continue;

        int2 pixel = convert_int2_rte(seen.xy / seen.z);
        if (pixel.x < 0 || pixel.x >= width || pixel.y < 0 || pixel.y >= height)
            continue;

        float depth = depths[pixel.y * width + pixel.x];
        float gap = depth - seen.z;
        if (depth == 0.0f || gap < -truncation)
            continue;

        /* A voxel holds a distance and its weight. */
        int at = (z * rows + y) * columns + x;
        float2 voxel = volume[at];
        voxel.x = (voxel.x * voxel.y + fmin(1.0f, gap / truncation)) / (voxel.y + 1.0f);
        voxel.y = fmin(voxel.y + 1.0f, heaviest);
        volume[at] = voxel;
    }
}
