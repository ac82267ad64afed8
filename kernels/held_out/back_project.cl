/* Tomography: each pixel sums what the detector saw of it from every angle. */
kernel void back_project(global float *slice, global const float *sinogram, constant float *directions, int side,
                         int bins, int angles)
{
    float x = (float)get_global_id(0) - (float)side / 2, y = (float)get_global_id(1) - (float)side / 2, sum = 0;
    for (int angle = 0; angle < angles; angle++) {
        float place = x * directions[2 * angle] + y * directions[2 * angle + 1] + (float)bins / 2;
        int bin = (int)floor(place);
        if (bin >= 0 && bin + 1 < bins) {
            float share = place - (float)bin;
            sum += (1 - share) * sinogram[angle * bins + bin] + share * sinogram[angle * bins + bin + 1];
        }
    }
    slice[get_global_id(1) * side + get_global_id(0)] = sum;
}
