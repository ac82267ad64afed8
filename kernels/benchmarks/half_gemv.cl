#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* A dense layer with weights in halves. Each work-item takes a row. */
kernel void half_gemv(global float *out, global const half *matrix, global const half *vector, int columns)
{
    int row = get_global_id(0);
    half sum = 0;
    for (int column = 0; column < columns; column++)
        sum += matrix[row * columns + column] * vector[column];
    out[row] = sum;
}
