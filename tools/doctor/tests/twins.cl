/* Functions that are both OpenCL C and C, so that the host works out what the GPU must return. Each is written to make
 * the compiler emit one kind of instruction or message. Their constants are arbitrary, and their floats are small or
 * few enough to be exact, whether or not a multiplication and an addition are fused. */

/* OpenCL C has no fmaf or its like. NOLINTBEGIN(performance-type-promotion-in-math-fn) */

/* How far `in` goes on after the last work-item, and the words of a work-item's rows. */
enum { SPARE_WORDS = 256, ROW_WORDS = 8 };

struct item {
    uint id, a, b; /* a and b are random */
    const global uint *in;
    volatile global uint *row;
    volatile local uint *local_row;
};

#ifdef __OPENCL_VERSION__
#define UNROLLED _Pragma("unroll")
#define MIN(a, b) min((int)(a), (int)(b))
#define MAX(a, b) max((int)(a), (int)(b))
#else
#define UNROLLED
#endif

/* Every bit of every term shows in the result. */
static uint fold(uint digest, uint term)
{
    return digest * 33 + term;
}

#define FOLD(term) (digest = fold(digest, term))

static float small_float(uint bits)
{
    return (float)((int)(bits % 512) - 256) * 0.125f;
}

static uint branches(struct item it)
{
    uint digest = it.a;
    for (uint trip = 0; trip < it.b % 8; trip++) {
        uint word = it.in[it.id + trip];
        if (word % 8 == 0)
            break;
        if (word % 8 == 1)
            continue;
        if (word & 8)
            it.row[0] = FOLD(word);
        else
            for (uint bits = word % 64; bits; bits /= 2)
                it.row[1] = FOLD(bits ^ trip);
    }
    return digest;
}

static uint floats(struct item it)
{
    float x = small_float(it.a), y = small_float(it.b), digits = (float)it.a;
    uint digest = as_uint(fma(x, y, -x));
    FOLD(as_uint(digits + (float)(int)it.b));
    FOLD(as_uint(digits * 0.3f));
    FOLD(as_uint(x < y ? fabs(x) : y - 0.5f));
    FOLD((uint)(int)(fmin(x, y) * 16 + fmax(x, 3.0f)));
    return FOLD((uint)(int)(floor(x) * 4096 + rint(y) * 64 + trunc(x)));
}

static uint denormals(struct item it)
{
    float x = as_float(it.a % 0x100000), y = as_float(it.b % 0x100000);
    uint digest = as_uint(x + y);
    FOLD(as_uint(x * 0x1p100f));
    FOLD(as_uint(fma(x, 3.0f, -y)));
    FOLD(as_uint(small_float(it.a) * 0x1p-135f));
    return FOLD((x < y) + as_uint(fmax(x, y)));
}

/* Only some lanes are active, and seldom the first: the whole block must come all the same. */
static uint block_reads(struct item it)
{
    uint digest = it.a;
    if (it.b % 4 == 0) {
        UNROLLED for (uint i = 0; i < 32; i++) FOLD(it.in[1 + i] ^ it.b);
        UNROLLED for (uint i = 0; i < 16; i++) FOLD(it.in[70 + i] ^ it.b);
        UNROLLED for (uint i = 0; i < 8; i++) FOLD(it.in[131 + i] ^ it.b);
        UNROLLED for (uint i = 0; i < 4; i++) FOLD(it.in[200 + i] ^ it.b);
    }
    return digest;
}

/* Too large for the registers, and indexed by what only the launch knows. */
static uint scratch(struct item it)
{
    volatile uint table[128];
    uint digest = 0;
    for (uint i = 0; i < 128; i++)
        table[(i * (it.a | 1) + it.b) % 128] = i + it.id;
    for (uint i = 0; i < 128; i += 8)
        FOLD(table[(i + it.id) % 128]);
    return digest;
}

static uint single_reads(struct item it)
{
    uint digest = it.a;
    if (it.b % 4 == 0) {
        FOLD(it.in[9]);
        FOLD(it.in[40] ^ fold(it.in[41], it.b));
        FOLD(it.in[80] ^ fold(it.in[81], it.b) ^ fold(it.in[82], it.a));
        FOLD(((const global uchar *)it.in)[403]);
        FOLD(((const global short *)it.in)[301]);
    }
    return digest;
}

#define ON_NARROW_TYPE(type)                               \
    do {                                                   \
        type x = (type)it.a, y = (type)(it.b >> 16);       \
        FOLD((uint)(x + y) ^ (uint)x * (uint)y);           \
        FOLD((uint)(x & y) + (x | (type)it.b) + (x ^ it.b)); \
        FOLD(((uint)x << (uchar)(it.a >> 8) % 32) + (x >> y % 8u) + (it.b >> x % 32u)); \
        FOLD(x < y ? x : y);                               \
        FOLD(x * it.b + (~it.a | y));                      \
    } while (0)

static uint narrow_integers(struct item it)
{
    uint digest = 0;
    ON_NARROW_TYPE(char);
    ON_NARROW_TYPE(uchar);
    ON_NARROW_TYPE(short);
    ON_NARROW_TYPE(ushort);
    return digest;
}

#define ON_TWO_TYPES(X, Y)                                 \
    do {                                                   \
        X x = (X)it.a, z = (X)(it.a >> 16);                \
        Y y = (Y)(it.b >> 16);                             \
        FOLD((uint)(x + y));                               \
        FOLD((uint)(x | y));                               \
        FOLD((uint)(z ^ y));                               \
        FOLD((uint)x << (uint)y % 32);                     \
        FOLD((uint)MAX(z, y));                             \
        FOLD((uint)MIN(MAX(x, y), z) + (MIN(y, z) ^ (x & MIN(x, y)))); \
        FOLD((uint)MAX(x + y, MIN(x, z) + y) ^ MAX(x ^ z, y)); \
    } while (0)

/* Sources of two sizes, and results that the compiler may keep in words. */
static uint mixed_integers(struct item it)
{
    uint digest = 0;
    ON_TWO_TYPES(uchar, uchar);
    ON_TWO_TYPES(uchar, ushort);
    ON_TWO_TYPES(ushort, uchar);
    ON_TWO_TYPES(ushort, ushort);
    ON_TWO_TYPES(short, char);
    return digest;
}

/* Differences, products and shifts of bytes, which the compiler keeps in signed words. */
static uint signed_words(struct item it)
{
    int a = (uchar)it.a, b = (uchar)(it.a >> 8), c = (uchar)it.b, d = (uchar)(it.b >> 24);
    int slope = (a - b) * 3 - (c - d), bend = (a + b - (d << 1)) * -5 + (slope >> 2);
    int least = MAX(MIN(slope, bend), -300) + (c >> 3) - (a * d >> 4);
    return fold(it.a, (uint)least) + (uint)((a - d) * (b >> 1));
}

/* As masks in registers, and as flags that are combined and kept. */
static uint comparisons(struct item it)
{
    uint digest = -(uint)((char)it.a < (char)it.b);
    FOLD(-(uint)((ushort)it.a >= (ushort)(it.b >> 16)));
    FOLD(-(uint)((short)it.a > (int)it.b >> 16));
    FOLD(-(uint)(small_float(it.a) <= small_float(it.b)));
    FOLD(-(uint)((uchar)(it.a >> 8) > (uchar)(it.b >> 24)));
    FOLD(-(uint)((short)(it.a >> 16) < (short)(it.b >> 16)));
    bool p = it.a > it.b, q = (uchar)it.a > 100, r = (int)it.b < 0, s = it.a & 512, t = it.b & 64;
    for (uint trip = 0; trip < it.in[0] % 2 + 2; trip++) {
        it.row[0] = FOLD((p ^ q) && !r ? it.a : trip);
        it.row[1] = FOLD(s || (t && p) ? it.b : trip);
        p = q != s;
        r = !r;
    }
    return digest;
}

static uint multiplication(struct item it)
{
    uint digest = it.a * it.b;
    FOLD(mul_hi(it.a, it.b));
    FOLD((uint)((long)(int)it.a * (int)it.b >> 32));
    FOLD(it.a * (ushort)it.b + it.b * 100003);
    return FOLD(mul_hi(it.in[0], it.in[1]) + it.in[2] * it.in[3]);
}

static uint division(struct item it)
{
    uint divisor = (it.b >> it.id % 32) / 2 + 2, digest = it.a / divisor;
    FOLD(it.a % divisor);
    FOLD((uint)((int)it.a / (int)(divisor | 1u << 31)));
    FOLD((uint)((int)it.a % (int)(divisor / 2)));
    return FOLD(it.a / 7 + it.b / (it.in[0] % 1000 + 1));
}

static uint long_integers(struct item it)
{
    ulong x = (ulong)it.a << 32 | it.b, y = (ulong)it.b << 29 ^ it.a;
    ulong z = (x + y) * (x - y) ^ x << it.b % 64 ^ (ulong)((long)x >> it.a % 64) ^ x / (y | 1);
    return fold((uint)(z >> 32), (uint)z) + (x < y);
}

static uint bit_fields(struct item it)
{
    uint digest = rotate(it.a, it.b);
    FOLD(popcount(it.a) + clz(it.b >> it.id % 32));
    FOLD((it.a >> 5 & 0x7ff) + (uint)((int)(it.b << 7) >> 20));
    return FOLD((it.a & it.in[0]) | (it.b & ~it.in[0]));
}

static uint conversions(struct item it)
{
    uint digest = as_uint((float)(short)it.a);
    FOLD(as_uint((float)(uchar)(it.b >> 8)));
    FOLD(as_uint((float)(ushort)(it.b >> 16) - (float)(char)it.a));
    FOLD(as_uint(-fabs((float)it.a)));
    FOLD((uint)(float)(it.b >> 1) + (uint)(int)small_float(it.b));
    return FOLD(as_uint((float)((long)(int)it.a * 1000003)));
}

static uint saturation(struct item it)
{
    int whole = (int)it.a >> it.id % 32;
    float x = small_float(it.a) / 16, y = small_float(it.b) / 16, real = x * (float)(1 << it.id % 20);
    uint digest = convert_uchar_sat(whole);
    FOLD(convert_char_sat(whole));
    FOLD(convert_ushort_sat(whole));
    FOLD(convert_short_sat(whole));
    FOLD(convert_uchar_sat(real));
    FOLD(convert_char_sat(real));
    FOLD(convert_ushort_sat(real));
    FOLD(convert_short_sat(real));
    FOLD(add_sat(it.a, it.b));
    FOLD((uint)(clamp(x + y, 0.0f, 1.0f) * 65536));
    FOLD((uint)(clamp(x * y, 0.0f, 1.0f) * 65536));
    FOLD((uint)(clamp(y, 0.0f, 1.0f) * 65536));
    return FOLD((uint)(clamp(fma(x, y, x), 0.0f, 1.0f) * 65536));
}

/* Each must undo the other to within the maths unit's documented error, which rounding to a whole number hides. */
static uint maths_unit(struct item it)
{
    float x = (float)(it.a % 64 + 1), angle = (float)(it.b % 24) / 8;
    uint digest = (uint)rint(native_sqrt(x * x));
    FOLD((uint)rint(native_recip(native_rsqrt(x * x))));
    FOLD((uint)rint(native_exp2(native_log2(x))));
    FOLD((uint)rint(native_powr(x, 0.5f) * native_sqrt(x)));
    FOLD((uint)rint(x * 3 / (angle + 1) * (angle + 1)));
    float sine = native_sin(angle), cosine = native_cos(angle);
    return FOLD((uint)rint(x * (sine * sine + cosine * cosine)));
}

#if defined cl_khr_fp16 || !defined __OPENCL_VERSION__
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
static uint halves(struct item it)
{
    half x = (half)((int)(it.a % 32) - 16), y = (half)((int)(it.b % 32) - 16), uniform = (half)(it.in[0] % 8);
    half sum = fma(x, y, x) + uniform, product = x * uniform - y;
    uint digest = (uint)(int)(x < y ? sum : product);
    return FOLD((uint)(int)fma(uniform, x, fmin(sum, product)));
}

static uint half_denormals(struct item it)
{
    volatile half tiny = (half)0x1p-20f;
    return (uint)(int)((float)(half)((half)((int)(it.a % 32) - 16) * tiny) * 0x1p20f);
}
#endif

static uint stored_halves(struct item it)
{
    global half *stored = (global half *)it.row;
    vstore_half(small_float(it.a), 0, stored);
    vstore_half(small_float(it.b), 1, stored);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return (uint)(int)(vload_half(it.id % 2, stored) * 24 + vload_half(1 - it.id % 2, stored) * 8);
}

#if defined cl_khr_fp64 || !defined __OPENCL_VERSION__
static uint fold_double(uint digest, double x)
{
    return fold(fold(digest, (uint)(as_ulong(x) >> 32)), (uint)as_ulong(x));
}

static uint doubles(struct item it)
{
    double x = (double)(int)it.a, y = (double)it.b, tiny = as_double((ulong)it.a);
    uint digest = fold_double(0, fma(x, y, 0.1));
    digest = fold_double(digest, x < y - 3e9 ? -x : fmax(x, y) + 0.3);
    digest = fold_double(digest, x / (y + 1));
    digest = fold_double(digest, tiny + tiny);
    digest = fold_double(digest, (double)small_float(it.a));
    FOLD(as_uint((float)(x * y)));
    return FOLD((uint)(int)(x / 4));
}
#endif

static uint indirect_registers(struct item it)
{
    uint table[17];
    UNROLLED for (uint i = 0; i < 17; i++) table[i] = it.a * (i + 1) ^ it.b >> i;
    for (uint trip = 0; trip < it.in[0] % 4 + 6; trip++) {
        uint shared = it.in[trip] % 16;
        table[shared] += table[shared + 1];
        if (it.b >> trip & 1)
            table[(it.a >> trip) % 16] ^= table[(it.b >> trip) % 16];
    }
    return fold(table[it.b % 16], table[it.in[1] % 16]);
}

/* All lanes agree, forwards and backwards. */
static uint jumps(struct item it)
{
    uint digest = it.a;
    for (uint trip = 0; trip < it.in[0] % 4 + 6; trip++) {
        if (it.in[trip] % 2)
            it.row[0] = FOLD(trip);
        else
            it.row[1] = FOLD(it.b);
    }
    return digest;
}

/* A loop with two ways out and one with two ways in, which if, else and while cannot express. */
static uint gotos(struct item it)
{
    uint digest = it.a, left = it.b % 8;
    for (uint trip = it.a % 8; trip < 8; trip++) {
        it.row[0] = FOLD(trip);
        if (digest % 16 == 0)
            return digest + trip;
        it.row[1] = FOLD(it.a);
    }
    if (it.b & 8)
        goto second;
first:
    it.row[0] = FOLD(left);
    if (digest % 8 == 0)
        return digest;
second:
    it.row[1] = FOLD(it.b);
    if (left--) {
        if (digest & 32)
            goto first;
        goto second;
    }
    return ~digest;
}

static __attribute__((noinline)) uint inner_callee(uint a, uint b)
{
    for (uint trip = 0; trip < b % 4; trip++)
        a = fold(a, b ^ a >> 3);
    return a;
}

static __attribute__((noinline)) uint outer_callee(uint a, uint b)
{
    return a % 2 ? inner_callee(a, b) : inner_callee(b, a) + 1;
}

static uint calls(struct item it)
{
    uint digest = outer_callee(it.a, it.b);
    return it.b & 16 ? outer_callee(digest, it.a) : digest;
}

/* Writes bytes, words and dwords to a row, and reads them back in other sizes. */
#define ON_BYTES(space, row)                                                                  \
    do {                                                                                      \
        row[0] = it.a;                                                                        \
        row[1] = it.b;                                                                        \
        ((volatile space uchar *)row)[it.a % 8] = (uchar)it.id;                               \
        ((volatile space ushort *)row)[it.b % 4] = (ushort)(it.a >> 9);                       \
        FOLD(((volatile space char *)row)[it.id % 8] + ((volatile space ushort *)row)[it.id % 4]); \
        FOLD(fold(row[0], row[1]));                                                           \
    } while (0)

static uint global_bytes(struct item it)
{
    uint digest = 0;
    ON_BYTES(global, it.row);
    return digest;
}

static uint local_bytes(struct item it)
{
    uint digest = 0;
    ON_BYTES(local, it.local_row);
    return digest;
}

struct __attribute__((packed)) unaligned {
    uint word;
};

#define ON_UNALIGNED(space, row)                                                                      \
    do {                                                                                              \
        row[0] = row[1] = row[2] = it.a;                                                              \
        ((volatile space struct unaligned *)((volatile space uchar *)row + it.a % 8))->word = it.b;   \
        FOLD(((volatile space struct unaligned *)((volatile space uchar *)row + it.b % 8))->word);    \
    } while (0)

static uint unaligned_dwords(struct item it)
{
    uint digest = ((const global struct unaligned *)((const global uchar *)it.in + 7))->word;
    ON_UNALIGNED(global, it.row);
    ON_UNALIGNED(local, it.local_row);
    return digest;
}

#define ON_ATOMICS(row)                                        \
    do {                                                       \
        row[0] = it.a;                                         \
        FOLD(atomic_add(row, it.b));                           \
        FOLD(atomic_inc(row));                                 \
        atomic_xor(row, it.id);                                \
        FOLD(atomic_max(row, it.b));                           \
        FOLD(atomic_cmpxchg(row, it.b, it.a));                 \
        FOLD(atomic_xchg(row, it.id));                         \
    } while (0)

static uint atomic_replies(struct item it)
{
    uint digest = 0;
    ON_ATOMICS(it.row);
    ON_ATOMICS(it.local_row);
    return digest;
}

/* The compiler cannot trace a pointer through a volatile variable, and so cannot use its buffer's surface. */
static uint untraced_pointers(struct item it)
{
    const global uint *volatile hidden_in = it.in;
    volatile global uint *volatile hidden_row = it.row;
    const global uint *in = hidden_in;
    volatile global uint *row = hidden_row;
    uint digest = in[it.id];
    UNROLLED for (uint i = 0; i < 4; i++) FOLD(in[it.a % 64 + i] ^ it.b);
    FOLD(fold(in[it.b % 64 * 2], in[it.b % 64 * 2 + 1]));
    ON_BYTES(global, row);
    ON_ATOMICS(row);
    return digest;
}

/* The same at an address that all lanes share. The term is 0, but the compiler sees only that it keeps alignment. */
static uint untraced_blocks(struct item it)
{
    it.in = (const global uint *)((size_t)it.in ^ (size_t)(it.in[0] == it.in[1]) * 64);
    return fold(block_reads(it), single_reads(it));
}

/* More values live at once than any width has registers for, some changed while lanes wait. */
static uint spills(struct item it)
{
    enum { VALUES = 140 };
    uint values[VALUES], digest = 0;
    UNROLLED for (uint i = 0; i < VALUES; i++) values[i] = ((const volatile global uint *)it.in)[it.id + i];
    if (it.a % 2) {
        uint change = it.row[0] = it.b;
        UNROLLED for (uint i = 0; i < VALUES; i++) values[i] ^= change + values[(i + 1) % VALUES];
    }
    UNROLLED for (uint i = 0; i < VALUES; i++) FOLD(values[VALUES - 1 - i]);
    return digest;
}

static uint scratch_and_spills(struct item it)
{
    return fold(scratch(it), spills(it));
}

/* NOLINTEND(performance-type-promotion-in-math-fn) */
