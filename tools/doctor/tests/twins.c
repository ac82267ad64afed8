/* Instructions and messages, each by a function of twins.cl that the GPU and the host both run. */
#include "tests/trial.h"

#include <CL/cl_ext.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

__asm__(".pushsection .rodata\ntwins_source: .incbin \"" TWINS_SOURCE "\"\n.byte 0\n.popsection");
extern const char twins_source[];

/* As much of OpenCL C as the twins use. Their halves are exact, so floats can stand in for them, and only their own
 * work-item touches their rows. sys/types.h has ushort, uint and ulong. */
typedef unsigned char uchar;
typedef float half;
#define global
#define local
#define REINTERPRET(from, to, x) (*(to *)memcpy(&(to){0}, &(from){x}, sizeof(to)))
#define as_uint(x) REINTERPRET(float, uint, x)
#define as_float(x) REINTERPRET(uint, float, x)
#define as_ulong(x) REINTERPRET(double, ulong, x)
#define as_double(x) REINTERPRET(ulong, double, x)
#define clamp(x, low, high) fmin(fmax(x, low), high)
#define convert_char_sat(x) (int)clamp(x, CL_CHAR_MIN, CL_CHAR_MAX)
#define convert_uchar_sat(x) (int)clamp(x, 0, CL_UCHAR_MAX)
#define convert_short_sat(x) (int)clamp(x, CL_SHRT_MIN, CL_SHRT_MAX)
#define convert_ushort_sat(x) (int)clamp(x, 0, CL_USHRT_MAX)
#define add_sat(a, b) MIN((ulong)(a) + (b), CL_UINT_MAX)
#define mul_hi(a, b) (uint)((ulong)(a) * (b) >> 32)
#define rotate(a, b) ((a) << (b) % 32 | (a) >> -(b) % 32)
#define popcount __builtin_popcount
#define clz(x) ((x) ? __builtin_clz(x) : 32)
#define native_sqrt sqrtf
#define native_rsqrt(x) (1 / sqrtf(x))
#define native_recip(x) (1 / (x))
#define native_exp2 exp2f
#define native_log2 log2f
#define native_powr powf
#define native_sin sinf
#define native_cos cosf
#define vstore_half(x, index, p) ((p)[index] = (x))
#define vload_half(index, p) (p)[index]
#define mem_fence(flags)
#define atomic_add(p, x) __atomic_fetch_add(p, x, __ATOMIC_RELAXED)
#define atomic_inc(p) atomic_add(p, 1)
#define atomic_xor(p, x) __atomic_fetch_xor(p, x, __ATOMIC_RELAXED)
#define atomic_xchg(p, x) __atomic_exchange_n(p, x, __ATOMIC_RELAXED)
#define atomic_max(p, x) atomic_xchg(p, MAX(*(p), x))
#define atomic_cmpxchg __sync_val_compare_and_swap

#include "tests/twins.cl"

static const char twin_kernel[] = SOURCE(kernel void k(global uint *out, const global uint *in, global uint *rows) {
    local uint local_rows[GROUP][ROW_WORDS];
    out[ID] = TWIN((struct item){ID, in[ID], in[ID + 1], in, rows + ID * ROW_WORDS, local_rows[get_local_id(0)]});
});

static void compare_twins(const char *name, uint (*on_host)(struct item), size_t items)
{
    const cl_uint *in = random_words(items + SPARE_WORDS);
    cl_mem out = new_buffer(NULL, items);
    LAUNCH(build_printed("%s\n#define TWIN %s\n%s", twins_source, name, twin_kernel),
           {out, new_buffer(in, items + SPARE_WORDS), new_buffer(NULL, items * ROW_WORDS)}, .items = items);
    const cl_uint *words = read_words(out);
    for (cl_uint i = 0; i < items; i++) {
        cl_uint row[ROW_WORDS] = {0}, local_row[ROW_WORDS] = {0};
        expect(i, words[i], on_host((struct item){i, in[i], in[i + 1], in, row, local_row}));
    }
}

/* Function, name, flags, purpose. */
#define TWINS(X)                                                                                                    \
    X(branches, "branches", IN_SELF_TEST, "Loops and conditions on which lanes disagree")                           \
    X(floats, "floats", IN_SELF_TEST, "Float arithmetic, comparison and rounding")                                  \
    X(block_reads, "block-reads", IN_SELF_TEST, "Block reads of each size, while most lanes wait")                  \
    X(scratch, "scratch", IN_SELF_TEST, "A private array that does not fit in registers")                           \
    X(single_reads, "single-reads", 0, "Reads by one lane for all, while most lanes wait")                          \
    X(narrow_integers, "narrow-integers", 0, "Arithmetic that reads bytes and words in place")                      \
    X(mixed_integers, "mixed-integers", 0, "Arithmetic on a byte and a word, and into words")                       \
    X(signed_words, "signed-words", 0, "Differences, products and shifts in words")                                 \
    X(comparisons, "comparisons", 0, "Comparisons into registers, and flags as operands")                           \
    X(multiplication, "multiplication", 0, "Products of dwords, through the accumulator")                           \
    X(division, "division", 0, "Quotients and remainders of integers")                                              \
    X(long_integers, "long-integers", 0, "64-bit integers, with their carries")                                     \
    X(bit_fields, "bit-fields", 0, "Rotating, counting, extracting and inserting bits")                             \
    X(conversions, "conversions", 0, "Moves between floats and integers of each size")                              \
    X(saturation, "saturation", 0, "Saturating moves and arithmetic")                                               \
    X(maths_unit, "maths-unit", 0, "Roots, powers, logarithms and sines")                                           \
    X(stored_halves, "stored-halves", 0, "Converting floats to halves and back")                                    \
    X(indirect_registers, "indexed-registers", 0, "A private array that stays in registers")                        \
    X(jumps, "jumps", 0, "Branches on which all lanes agree (jmpi)")                                                \
    X(gotos, "gotos", 0, "Unstructured branches (goto and join, or guards on Gen7)")                                \
    X(calls, "calls", 0, "Nested calls, which return by a computed jump")                                           \
    X(global_bytes, "global-bytes", 0, "Byte-scattered reads and writes of a buffer")                               \
    X(local_bytes, "local-bytes", 0, "Byte-scattered reads and writes of local memory")                             \
    X(unaligned_dwords, "unaligned-dwords", 0, "Byte-scattered messages of four bytes")                             \
    X(atomic_replies, "atomic-replies", 0, "What each kind of atomic returns")                                      \
    X(untraced_pointers, "untraced-pointers", 0, "Reads, writes and atomics by address, not by a buffer's surface") \
    X(untraced_blocks, "untraced-blocks", 0, "Block reads by address, not by a buffer's surface")                   \
    X(spills, "spills", 0, "Scratch messages, while some lanes wait")

#define X(function, ...)                               \
    static void test_##function(void)                  \
    {                                                  \
        compare_twins(#function, function, FEW_ITEMS); \
    }
TWINS(X)
#undef X

static void test_halves(void)
{
    skip_without("cl_khr_fp16");
    compare_twins("halves", halves, FEW_ITEMS);
}

static void skip_unless_denormals(cl_device_info query)
{
    cl_device_fp_config abilities;
    check("a query", clGetDeviceInfo(trial.device, query, sizeof abilities, &abilities, NULL));
    if (!(abilities & CL_FP_DENORM))
        skip("this GPU flushes them");
}

static void test_denormals(void)
{
    skip_unless_denormals(CL_DEVICE_SINGLE_FP_CONFIG);
    compare_twins("denormals", denormals, FEW_ITEMS);
}

static void test_half_denormals(void)
{
    skip_without("cl_khr_fp16");
    skip_unless_denormals(CL_DEVICE_HALF_FP_CONFIG);
    compare_twins("half_denormals", half_denormals, FEW_ITEMS);
}

static void test_doubles(void)
{
    skip_without("cl_khr_fp64");
    compare_twins("doubles", doubles, FEW_ITEMS);
}

/* Scratch is indexed by the hardware thread's id, whose range the driver must know. */
static void test_every_thread(void)
{
    enum { MOST_THREADS_PER_EU = 8, WAVES = 2 };
    trial.width = 8;
    compare_twins("scratch_and_spills", scratch_and_spills,
                  device_number(CL_DEVICE_MAX_COMPUTE_UNITS) * MOST_THREADS_PER_EU * trial.width * WAVES);
}

/* Gen7's branches reach 256 KiB, which this loop's body exceeds. */
static void test_far_jumps(void)
{
    enum { STEPS = 6000, FIRST_CONSTANT = 100000, ADDEND = 70000 };
    if (device_number(CL_DEVICE_ADDRESS_BITS) > 32)
        skip("this GPU's branches reach any distance");
    char *body;
    size_t size;
    FILE *out = open_memstream(&body, &size);
    if (!out)
        fail("out of memory");
    for (unsigned step = 0; step < STEPS; step++)
        fprintf(out, "x = (x ^ x >> 7 ^ %uu) + %d;", FIRST_CONSTANT + step, ADDEND);
    fclose(out);
    cl_mem buffer = new_buffer(NULL, GROUP);
    LAUNCH(build_printed("kernel void k(global uint *words) {"
                         "    uint x = ID;"
                         "    for (uint trip = 0; trip < ID %% 4; trip++) { %s }"
                         "    words[ID] = x;"
                         "}",
                         body),
           {buffer}, .items = GROUP);
    const cl_uint *words = read_words(buffer);
    for (cl_uint i = 0; i < GROUP; i++) {
        cl_uint x = i;
        for (unsigned step = 0; step < i % 4 * STEPS; step++)
            x = (x ^ x >> 7 ^ (FIRST_CONSTANT + step % STEPS)) + ADDEND;
        expect(i, words[i], x);
    }
}

#define X(function, name, flags, purpose) {name, test_##function, (flags) | AT_EACH_WIDTH, purpose},
const struct test twin_tests[] = {
    TWINS(X) /* each with its comma */
    {"halves", test_halves, AT_EACH_WIDTH, "Arithmetic on halves"},
    {"half-denormals", test_half_denormals, AT_EACH_WIDTH, "Denormal halves, which the kernel must turn on"},
    {"denormals", test_denormals, AT_EACH_WIDTH, "Denormal floats, which the kernel must turn on"},
    {"doubles", test_doubles, AT_EACH_WIDTH, "Arithmetic on doubles, their denormals and their rounding"},
    {"every-thread", test_every_thread, 0, "Scratch in all hardware threads at once"},
    {"far-jumps", test_far_jumps, 0, "Branches over more than 256 KiB of code"},
    {0},
};
