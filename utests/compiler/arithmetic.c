/* Integer and float operations as LLVM rewrites them: narrowed, widened, and turned into intrinsics. */
#include "compiler/twin.h"

/* NOLINTBEGIN(bugprone-signed-char-misuse): extending the sign is part of what is tested */
/* clang-format off */
TWIN(narrow_integers,
static void narrow_integers(global const ulong *in, global ulong *out)
{
    char a = in[0], b = (char)in[1] | 1;
    uchar c = in[2], d = (uchar)in[3] | 1;
    short e = in[4], f = (short)in[5] | 1;
    ushort g = in[6], h = (ushort)in[7] | 1;
    out[0] = (char)(a / b), out[1] = (char)(a % b), out[2] = (uchar)(c / d), out[3] = (uchar)(c % d);
    out[4] = (short)(e / f), out[5] = (short)(e % f), out[6] = (ushort)(g / h), out[7] = (ushort)(g % h);
    out[8] = (char)(a * b) >> (c & 7), out[9] = (uchar)(c + d) >> (a & 7);
    out[10] = (short)(e - f) >> (c & 15), out[11] = (ushort)((uint)g * h) >> (a & 15);
    out[12] = (char)(a + b) < (char)(a - b), out[13] = (uchar)(c + d) < (uchar)(c * d);
    out[14] = (short)(e + f) == (short)g, out[15] = (ushort)(g << 3) >= h;
    out[16] = a < b ? a : b, out[17] = g > h ? g : h, out[18] = (char)(a < 0 ? -a : a);
    out[19] = (uchar)(c + d > 255 ? 255 : c + d), out[20] = (ushort)(g > h ? g - h : 0);
    int floored = e + f < -32768 ? -32768 : e + f;
    out[21] = (short)(floored > 32767 ? 32767 : floored);
    out[22] = (uchar)(c << 3 | c >> 5), out[23] = (ushort)(g << 8 | g >> 8), out[24] = (uchar)(c << 2 | d >> 6);
    out[25] = (long)(float)a + (long)(float)(uchar)(c + d) + (long)(float)(short)(e * 3);
    out[26] = a / 7 + c / 10 + e % 100 + g % 1000;
})

TWIN(differences_of_bytes,
static void differences_of_bytes(global const ulong *in, global ulong *out)
{
    for (int i = 0; i < 8; i++) {
        int a = (uchar)in[i], b = (uchar)(in[i] >> 8), c = (char)(in[i] >> 16), d = (uchar)(in[i] >> 24);
        int slope = (a - b) * 3 - (c - d), bend = (a + b - 2 * d) * -5 + (slope >> 2);
        int least = slope < bend ? slope : bend, floored = least < -300 ? -300 : least;
        int size = (floored < 0 ? -floored : floored) + (a * d >> 3);
        out[2 * i] = size * (int)in[8], out[2 * i + 1] = (a - d) * (b >> 1) + (bend >> 1) + (int)in[9];
    }
})

TWIN(long_arithmetic,
static void long_arithmetic(global const ulong *in, global ulong *out)
{
    ulong a = in[0], b = (in[1] >> in[2] % 64) | 1;
    long c = in[3] | 1, d = ((long)in[4] >> in[5] % 64) | 1;
    out[0] = a / b, out[1] = a % b, out[2] = c / d, out[3] = c % d;
    out[4] = a / 10, out[5] = a % 1000000007, out[6] = c / -7, out[7] = c % 4096, out[8] = a / 0x123456789abUL;
    out[9] = a * 0x7b3d, out[10] = a * 0x9abcdef1u, out[11] = a * -77UL, out[12] = a * b;
    out[13] = (ulong)(uint)a * (uint)b, out[14] = (long)(int)a * (int)b;
    out[15] = a << b % 64, out[16] = a >> b % 64, out[17] = c >> a % 64, out[18] = a << 32, out[19] = c >> 32;
    out[20] = (a < b) + 2 * (c < d) + 4 * (a >= 0x100000000UL) + 8 * (c > -1) + 16 * (a == in[6]);
    out[21] = a + b < a, out[22] = a * b / b != a, out[23] = a - b > a;
    out[24] = a << 13 | a >> 51, out[25] = a << (b & 63) | a >> (-b & 63), out[26] = a << 40 | b >> 24;
    out[27] = 3UL << (a & 63) | 3UL >> (-a & 63), out[28] = 5u << (a & 31) | 5u >> (-a & 31);
})

TWIN(long_divisions_of_short_and_long_numbers,
static void long_divisions_of_short_and_long_numbers(global const ulong *in, global ulong *out)
{
    for (int i = 0; i < 8; i++) {
        ulong x = in[i] >> (in[i + 8] & 32), y = in[i + 16] >> (in[i + 24] & 48) | 2;
        long negative = -(long)(x >> 1), divisor = i & 1 ? (long)y : -(long)(y >> 1);
        out[4 * i] = x / y, out[4 * i + 1] = x % y;
        out[4 * i + 2] = negative / divisor, out[4 * i + 3] = (long)(x >> 1) % divisor;
    }
})

TWIN(overflow_checks_and_bit_counts,
static void overflow_checks_and_bit_counts(global const ulong *in, global ulong *out)
{
    int i; uint u; long l; ulong w; short s;
    out[0] = __builtin_add_overflow((int)in[0], (int)in[1], &i), out[1] = i;
    out[2] = __builtin_sub_overflow((long)in[0], (long)in[1], &l), out[3] = l;
    out[4] = __builtin_mul_overflow((uint)in[0], (uint)in[2] >> 20, &u), out[5] = u;
    out[6] = __builtin_mul_overflow((long)in[3] >> 30, (long)in[4] >> 32, &l), out[7] = l;
    out[8] = __builtin_mul_overflow(in[3] >> 30, in[4] >> 33, &w), out[9] = w;
    out[10] = __builtin_add_overflow((int)in[5], (uint)in[6], &i), out[11] = i;
    out[12] = __builtin_add_overflow((long)in[5], in[6], &l), out[13] = l;
    out[14] = __builtin_sub_overflow((short)in[7], (short)in[8], &s), out[15] = s;
    out[16] = __builtin_bswap16(in[9]), out[17] = __builtin_bswap32(in[9]), out[18] = __builtin_bswap64(in[9]);
    out[19] = __builtin_popcountl(in[10]), out[20] = __builtin_popcount((uchar)in[10]);
    out[21] = __builtin_clzl(in[11] >> in[12] % 64 | 1), out[22] = __builtin_ctzl(in[11] << in[12] % 64 | 1UL << 63);
    out[23] = ((int)in[13] > (int)in[14]) - ((int)in[13] < (int)in[14]);
})

TWIN(integers_of_128_bits,
typedef unsigned __int128 huge;
static void put_huge(global ulong *out, huge x) { out[0] = x, out[1] = x >> 64; }
static void integers_of_128_bits(global const ulong *in, global ulong *out)
{
    huge a = (huge)in[0] << 64 | in[1], b = ((huge)in[2] << 64 | in[3]) >> in[4] % 128 | 1;
    __int128 c = a | 1, d = (__int128)((huge)in[5] << 64 | in[6]) >> in[7] % 128 | 1;
    put_huge(out, a + b), put_huge(out + 2, a - b), put_huge(out + 4, a * b), put_huge(out + 6, a << in[8] % 128);
    put_huge(out + 8, a / b), put_huge(out + 10, a % b), put_huge(out + 12, c / d), put_huge(out + 14, c % d);
    put_huge(out + 16, c >> 37), put_huge(out + 18, ~a ^ (huge)(int)in[9]), put_huge(out + 20, (huge)in[0] * in[1]);
    out[22] = (a < b) + 2 * (c <= d) + 4 * (a == (huge)c) + 8 * (d > 0);
    put_huge(out + 24, a < b ? a : b), put_huge(out + 26, c > d ? c : d), put_huge(out + 28, c < d ? c : d);
})

TWIN(float_comparisons,
static float as_real(uint bits) { union { uint bits; float real; } u = {bits >> 23 & 255 ? bits : bits & 1u << 31}; return u.real; }
static void float_comparisons(global const ulong *in, global ulong *out)
{
    for (int i = 0; i < 31; i++) {
        float x = as_real(in[i] & 1 ? in[i] : in[i] | 0x7f800000), y = as_real(in[i + (in[i] >> 9 & 1)]);
        out[i] = (x == y) | (x != y) << 1 | (x < y) << 2 | !(x < y) << 3 | (x >= y) << 4 | !(x >= y) << 5 |
                 (x < y || x > y) << 6 | !(x < y || x > y) << 7 | __builtin_isunordered(x, y) << 8 |
                 !!__builtin_isnan(x) << 9 | !!__builtin_isinf(x) << 10 | !!__builtin_isfinite(y) << 11 |
                 !!__builtin_isnormal(y) << 12 | (__builtin_isnormal(x) && x < 0) << 13;
        if (!(x > y))
            out[i] += 1 << 20;
    }
})

TWIN_WITH("__opencl_c_fp64", doubles_and_longs,
static ulong double_bits(double x) { union { double real; ulong bits; } u = {x}; return u.bits; }
static void doubles_and_longs(global const ulong *in, global ulong *out)
{
    double a = (long)in[0], b = in[1] | 1, c = (short)in[2], d = (uint)in[3];
    out[0] = double_bits(a), out[1] = double_bits(b), out[2] = double_bits(a / b), out[3] = double_bits(c - d);
    out[4] = (long)(a / 4), out[5] = (ulong)(b / 2), out[6] = (char)(c / 256), out[7] = (uint)(d / 3);
    out[8] = double_bits((float)a), out[9] = double_bits((float)in[4]), out[10] = double_bits((float)(long)in[4]);
    out[11] = a < b ? double_bits(-a) : double_bits(a * c);
})

TWIN(sorting_bytes,
static void order(uchar *a, uchar *b)
{
    uchar low = *a < *b ? *a : *b, high = *a < *b ? *b : *a;
    *a = low, *b = high;
}
static void sorting_bytes(global const ulong *in, global ulong *out)
{
    uchar bytes[12];
    for (int i = 0; i < 12; i++)
        bytes[i] = ((global const uchar *)in)[i];
    for (int i = 0; i < 12; i++)
        for (int j = 0; j < 11; j++)
            order(bytes + j, bytes + j + 1);
    for (int i = 0; i < 12; i++)
        ((global uchar *)out)[i + 1] = bytes[i];
    out[2] = bytes[1] + bytes[2] + 300 + (bytes[3] ^ bytes[4]) * (uint)in[2] - bytes[5];
})

TWIN(saturating_and_packing,
static int bounded(int x, int low, int high) { x = x < low ? low : x; return x > high ? high : x; }
static void saturating_and_packing(global const ulong *in, global ulong *out)
{
    for (int i = 0; i < 4; i++) {
        int x = (int)in[i] >> (in[i + 4] % 31 + 1), y = (int)((float)(short)in[i + 8] * 0.01f);
        out[i] = bounded(x, 0, 255) | bounded(y, 0, 255) << 8 | (uint)bounded(x + 9, 0, 65535) << 16;
        out[i + 4] = (long)bounded(x, -128, 127) * bounded(x - 1, -32768, 32767) + bounded(y + x / 2, -128, 127);
        out[i + 8] = (x & 31) << 11 | (y & 63) << 5 | ((uint)in[i] >> 27);
    }
})
/* clang-format on */
/* NOLINTEND(bugprone-signed-char-misuse) */
