/* Kernels that are only compiled: between them they reach the emitter's rarer instructions and messages. */
#define ID get_global_id(0)

#define INTEGERS(a, b, c)                                                                                     \
    (mul_hi(a, b) + mul_hi((uint)a, (uint)c) + a / b + (uint)a % (uint)c + a * c + sub_sat(a, b) +            \
     sub_sat((uint)b, (uint)c) + add_sat(a, c) + rotate(a, b) + popcount(a) + clz(b) + clz(c) + min(a, b) +   \
     (int)((ulong)a * (uint)b >> 7) + (char)a * (ushort)b + ((uint)(char)(b >> 8) >> c) + (a & ~b) + abs(c) + \
     (int)((a > b) ^ (b > c)) + (a >> 5 & 63) + (int)(((ulong)(uint)a * (uint)c + (uint)b) / 3))

kernel void integers(global int *p, int a, int b, int c)
{
    int x = p[ID], y = p[ID + 1];
    p[ID] = INTEGERS(x, y, c);
    p[ID + 2] = INTEGERS(a, b, c);
}

#define FLOATS(a, b, c)                                                                                     \
    (fma(a, b, -c) + copysign(floor(a), c) + trunc(b) + rint(c) + fmin(a, 0.1f) + native_recip(a) + native_rsqrt(b) +    \
     native_sqrt(c) + native_exp2(a) + native_log2(b) + native_sin(a) * native_cos(b) + native_powr(a, b) + \
     clamp(a * c, 0.0f, 1.0f) + (float)(int)a + (float)(uint)b + (a < b ? c : 1e30f))

kernel void floats(global float *p, global half *h, float a, float b, float c)
{
    float x = p[ID], y = vload_half(ID, h);
    vstore_half(FLOATS(x, y, c), ID, h);
    vstore_half(FLOATS(a, b, vload_half(0, h)), ID + 1, h);
}

#ifdef cl_khr_fp64
#define DOUBLES(a, b, c, i) \
    (fma(a, b, -c) + fmax(a, 2.5) + (double)(float)b + (double)(int)a + (uint)c + (uchar)i + i + (a < b ? c : b) + (a > c))

kernel void doubles(global double *p, global int *q, double a, double b, double c, int n)
{
    double x = p[ID], y = p[ID + 1];
    int i = q[ID];
    p[ID] = DOUBLES(x, y, c, i);
    p[ID + 2] = DOUBLES(a, b, c, n);
}
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halves(global half *p, global int *q, float a, float b)
{
    half x = p[ID], y = p[ID + 1], u = a, v = b;
    p[ID] = fma(x, y, u) + fmin(x, 2.0h) * fma(u, v, u);
    q[ID] = (x < y) + (u < v);
}
#endif

kernel void messages(global int *p, constant int16 *table, local int *l, global uchar *bytes, global ulong *pointers)
{
    int16 t = table[get_group_id(0)];
    l[get_local_id(0)] = t.s0 + t.s7 + t.sf + bytes[0] + bytes[ID];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    vstore4(vload4(0, l) + vload4(ID, p), ID, p);
    bytes[ID] = atomic_inc(l + bytes[ID]) + atomic_cmpxchg(p + ID, 1, 2) + atomic_min(p + l[ID], 3);

    global int *own = (global int *)pointers[ID], *shared = (global int *)pointers[0];
    int8 u = vload8(0, shared);
    vstore3(vload3(1, own) + u.s012 + u.s567 + shared[20], 0, own);
    ((global short *)own)[9] = atomic_xchg(own, 5) + ((global char *)own)[3] + atomic_cmpxchg(own + 1, 1, 2);
}

kernel void updates(global float *p, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        if (p[i] < p[ID])
            sum += p[i] * p[i + ID];
    p[ID] = sum;
}

kernel void arrays(global int *p, global int *total, int n)
{
    int table[20] = {0};
    for (int i = 0; i < n; i++) {
        table[i] += table[i + 1] * table[i - 1] + p[i * ID];
        table[p[i + ID]] = table[table[n]];
    }
    p[ID] = atomic_add(total, table[n - 1]);
}

kernel void images(read_only image2d_t in, read_only image3d_t volume, sampler_t sampler, write_only image2d_t out)
{
    int2 at = (int2)(ID, get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, convert_float2(at)) + read_imagef(volume, at.xyxy).x);
}

__attribute__((noinline)) int search(global int *p, int x)
{
    for (int i = 0; i < x; i++) {
        if (p[i] == x)
            return i;
        if (p[i] > x && p[i + 1] < x)
            continue;
        while (p[x] & 1)
            p[x--] = i;
    }
    return -1;
}

kernel void branches(global int *p, int n)
{
    int x = p[ID];
    if (x & 1)
        p[x] = search(p, x);
    else
        atomic_add(p + x, search(p + 1, n));
    for (int i = 0; i < n; i++)
        if (atomic_xchg(p + x, i) == 3)
            break;
}
