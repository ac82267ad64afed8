/* Structs, unions, arrays and pointers, in every address space and at every alignment. */
#include "compiler/twin.h"

/* NOLINTBEGIN(bugprone-signed-char-misuse): extending the sign is part of what is tested */
/* clang-format off */
TWIN(packed_structs,
typedef struct __attribute__((packed)) { char c; ulong l; short s; uint u; uchar tail[3]; } tight;
static void packed_structs(global const ulong *in, global ulong *out)
{
    global const tight *from = (global const tight *)((global const char *)in + in[31] % 7);
    global tight *to = (global tight *)((global char *)out + in[30] % 5);
    tight copy = from[in[29] % 4];
    copy.l += copy.s * 3 + copy.tail[in[28] % 3];
    copy.u ^= copy.c;
    to[0] = copy;
    to[1] = from[5];
    to[2].l = from[6].u, to[2].s = from[6].l >> 20, to[2].tail[1] = 9;
})

TWIN(struct_copies_between_alignments,
typedef struct { uint w[3]; } triple;
typedef struct { ulong key; triple t; } keyed;
typedef struct { ushort h[7]; } halves;
typedef struct __attribute__((aligned(64))) { uchar b[5]; } roomy;
static void struct_copies_between_alignments(global const ulong *in, global ulong *out)
{
    triple got = ((global const keyed *)in)[in[31] % 4].t, turned;
    for (int j = 0; j < 3; j++)
        turned.w[j] = got.w[(in[30] % 3 + j) % 3];
    ((global triple *)out)[1] = turned;
    ((global halves *)out)[3] = ((global const halves *)in)[in[29] % 9];
    roomy pair[2] = {{{1, 2, 3, 4, 5}}, {{6, 7, 8, 9, 10}}};
    pair[in[28] & 1].b[in[27] % 5] = in[26];
    pair[in[25] & 1] = pair[in[24] & 1];
    out[20] = pair[0].b[in[23] % 5] + pair[1].b[4] + (size_t)&pair[in[22] & 1] % 64;
})

TWIN(unions_of_every_width,
typedef union { ulong l[2]; uint u[4]; short s[8]; char c[16]; float f[4]; } overlay;
static void unions_of_every_width(global const ulong *in, global ulong *out)
{
    overlay fixed = {{in[0], in[1]}}, indexed = fixed;
    fixed.c[5] = in[2], fixed.s[7] = fixed.c[1], fixed.f[2] = fixed.s[1];
    out[0] = fixed.l[0], out[1] = fixed.l[1], out[2] = fixed.u[1];
    for (int i = 3; i < 9; i++) {
        indexed.c[in[i] % 16] += indexed.s[(in[i] >> 8) % 8];
        indexed.s[(in[i] >> 16) % 8] ^= indexed.u[(in[i] >> 24) % 4];
        out[i] = indexed.l[in[i] >> 40 & 1];
    }
})

TWIN(indexed_stores_reach_constant_loads,
static void indexed_stores_reach_constant_loads(global const ulong *in, global ulong *out)
{
    uint words[4] = {in[0], in[1], in[2], in[3]};
    ulong longs[3] = {in[4], 5, in[5]};
    uchar bytes[6] = {0};
    for (uint i = 0; i < in[6] % 9; i++) {
        words[in[i] % 4] = words[in[i] % 4] * 3 + words[2];
        if (in[i] & 64)
            longs[in[i] % 3] += longs[1] + bytes[5];
        bytes[in[i] % 6] += words[0];
    }
    out[0] = words[0], out[1] = words[1], out[2] = words[2], out[3] = words[3];
    out[4] = longs[0], out[5] = longs[1], out[6] = longs[2], out[7] = bytes[0] + bytes[3] + bytes[5];
})

TWIN(large_private_arrays,
typedef struct { uint words[700]; uchar odd[3]; } bulk;
static void large_private_arrays(global const ulong *in, global ulong *out)
{
    bulk a = {{0}, {1, 2, 3}}, b;
    for (int i = 0; i < 32; i++)
        a.words[in[i] % 700] += in[i] >> 32;
    b = a;
    for (int i = 0; i < 32; i++) {
        a.words[in[i] % 700] ^= i;
        out[i] = a.words[in[31 - i] % 700] + (ulong)b.words[in[i] % 700] * b.odd[in[i] % 3];
    }
})

TWIN(copies_and_fills_of_run_time_size,
static void copies_and_fills_of_run_time_size(global const ulong *in, global ulong *out)
{
    uchar bytes[96];
    __builtin_memset(bytes, (uchar)in[0], sizeof bytes);
    __builtin_memcpy(bytes + in[1] % 8, (global const char *)in + in[2] % 8, in[3] % 60);
    __builtin_memmove(bytes + in[4] % 20, bytes + in[5] % 20, in[6] % 70);
    __builtin_memmove(bytes + 3, bytes + 1, 21);
    __builtin_memset(bytes + in[7] % 50, 7, in[8] % 40);
    __builtin_memcpy((global char *)out + 1, bytes, sizeof bytes);
})

TWIN(constants_that_point_to_constants,
typedef struct link { in_constant struct link *next; in_constant short *values; char bias; } link;
constant short primes[] = {2, 3, 5, 7, 11, -13};
constant link ring[3] = {{&ring[2], primes + 3, -1}, {&ring[0], primes, 2}, {&ring[1], &primes[1], 3}};
constant struct { float real; ulong wide; char text[6]; } mixed[2] = {{1.5f, 1UL << 40, "first"}, {-2, 7, "last"}};
static void constants_that_point_to_constants(global const ulong *in, global ulong *out)
{
    in_constant link *at = &ring[in[0] % 3];
    for (uint i = 0; i < in[1] % 8; i++, at = at->next)
        out[i] = at->values[in[i] % 3] + at->bias + (at->values - primes) + (at == ring);
    out[8] = (long)(mixed[in[2] & 1].real * 2) + mixed[in[3] & 1].wide + mixed[in[4] & 1].text[in[5] % 6];
})

TWIN(pointers_as_data,
static void pointers_as_data(global const ulong *in, global ulong *out)
{
    global const ulong *sources[3] = {in + 1, out + 31, 0};
    uint x = 1, y[3] = {2, 3, 4}, *targets[4] = {&x, y, y + 2, 0};
    out[31] = 99;
    for (int i = 0; i < 8; i++) {
        global const ulong *source = sources[in[i] % 3];
        uint *target = targets[in[i] >> 8 & 3];
        if (target)
            *target += source ? *source : (ulong)(target == y);
        out[i] = *(global const uint *)(((size_t)(in + 9) + (in[i] >> 16 & 31)) & -(size_t)4);
    }
    for (uint *back = y + 2; back != y; back--)
        x = x * 5 + *(uint *)((size_t)back - sizeof *y);
    *(in[9] & 1 ? out + 10 : out + 11) = x + y[2];
    out[12] = *(in[10] & 1 ? in : out + 31);
})

TWIN_WITH("__opencl_c_generic_address_space", generic_pointers,
__attribute__((noinline)) static ulong add_through(ulong *to, const ulong *from) { return to ? *to += *from : 1; }
static void generic_pointers(global const ulong *in, global ulong *out)
{
    ulong own[4] = {1, 2, 3, 4}, *places[4] = {own, out, own + 3, 0}, *walker = in[0] & 1 ? own : (ulong *)out + 4;
    for (int i = 0; i < 8; i++)
        out[8 + i] = add_through(places[in[i] % 4], in[i] & 16 ? (const ulong *)in : own + 1);
    for (uint i = 0; i < in[1] % 5; i++)
        *walker++ ^= in[i];
    for (const ulong *from = own; from < own + in[2] % 5; from++)
        out[20] = out[20] * 3 + *from;
    out[21] = (walker == own) + 2 * (places[in[3] % 4] == own + 3) + *(ulong *)(size_t)places[in[4] % 3];
})

TWIN(small_arrays_indexed_by_data,
static void small_arrays_indexed_by_data(global const ulong *in, global ulong *out)
{
    uint counts[5] = {0};
    union { uchar bytes[8]; ushort words[4]; ulong whole; } mixed = {.whole = in[0]};
    struct { uint key, value; } pairs[3] = {{1, 2}, {3, 4}, {5, 6}};
    for (uint i = 1; i < 4 + in[1] % 16; i++) {
        counts[in[i] % 5] += i;
        mixed.bytes[in[i] >> 8 & 7] ^= mixed.words[in[i] >> 16 & 3] >> 3;
        if (in[i] & 1 << 20)
            pairs[in[i] % 3].value += pairs[in[i + 1] % 3].key++;
    }
    for (int i = 0; i < 5; i++)
        out[i] = counts[i];
    for (int i = 0; i < 3; i++)
        out[5 + i] = (ulong)pairs[i].key << 32 | pairs[i].value;
    out[8] = mixed.whole;
})

TWIN(long_arrays_indexed_by_counters_and_by_data,
static void long_arrays_indexed_by_counters_and_by_data(global const ulong *in, global ulong *out)
{
    uint best[20] = {0};
    uchar order[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (int i = 0; i < 3 + (int)(in[31] % 5); i++) {
        uint weight = 1 + in[i] % 7;
        for (int room = 19; room > i; room--)
            best[room] += best[room - i - 1] * 3 + (uint)(in[room] >> i);
        if (in[i] & 64)
            best[in[i + 1] % 20] ^= best[weight * 2];
        uchar moved = order[weight];
        order[weight] = order[i];
        order[i] = moved + (best[i] > best[i + 2]);
    }
    for (int i = 0; i < 20; i++)
        out[i] = best[i] + ((ulong)order[(i + in[30] % 9) % 9] << 32);
})

TWIN(an_array_that_fills_half_the_registers,
static void an_array_that_fills_half_the_registers(global const ulong *in, global ulong *out)
{
    ulong sorted[30];
    for (int i = 0; i < 30; i++) {
        int at = i;
        for (; at && sorted[at - 1] > in[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = in[i];
    }
    for (int i = 0; i < 30; i++)
        out[i] = sorted[(i + in[31] % 30) % 30];
})

TWIN(runs_of_bytes_at_any_address,
static void runs_of_bytes_at_any_address(global const ulong *in, global ulong *out)
{
    typedef struct __attribute__((packed)) { uint words[7]; } block;
    for (int i = 0; i < 3; i++) {
        global const block *from = (global const block *)((global const char *)in + (i ? in[i] % 229 : 228));
        uint a = from->words[0], b = from->words[1], c = from->words[2], d = from->words[3];
        uint e = from->words[4], f = from->words[5], g = from->words[6];
        out[i] = (ulong)(a * 3 + (b ^ c * 5)) << 32 | (d - e * 7 + (f ^ g >> 1));
    }
})
/* clang-format on */
/* NOLINTEND(bugprone-signed-char-misuse) */
