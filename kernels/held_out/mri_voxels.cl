/* Sums, for each voxel of a magnetic resonance image, the waves of samples that lie off the grid in k-space. */
#define TWO_PI 6.2831853f

struct k_sample {
    float kx, ky, kz, magnitude;
};

kernel void mri_voxels(global float *real_parts, global float *imaginary_parts, global const float *xs,
                       global const float *ys, global const float *zs, constant struct k_sample *samples,
                       int sample_count)
{
    int voxel = get_global_id(0);
    float x = xs[voxel], y = ys[voxel], z = zs[voxel];
    float real_sum = 0.0f, imaginary_sum = 0.0f;

    for (int k = 0; k < sample_count; k++) {
        float phase = TWO_PI * (samples[k].kx * x + samples[k].ky * y + samples[k].kz * z);
        real_sum += samples[k].magnitude * cos(phase);
        imaginary_sum += samples[k].magnitude * sin(phase);
    }
    real_parts[voxel] = real_sum;
    imaginary_parts[voxel] = imaginary_sum;
}
