/* Atomics under contention, their orders, and asynchronous copies. */
#include "language/numbers.h"

enum { GROUP = 40, GROUPS = 3, ITEMS = GROUP * GROUPS };

enum operation { ADD, SUB, MIN, MAX, AND, OR, XOR, INC, DEC, SWAP_LOOP, EXCHANGE, OPERATIONS };

static const char *const old_spellings[OPERATIONS] = {
    "ATOMIC(add)(p, x)",
    "ATOMIC(sub)(p, x)",
    "ATOMIC(min)(p, x)",
    "ATOMIC(max)(p, x)",
    "ATOMIC(and)(p, ~bit)",
    "ATOMIC(or)(p, bit)",
    "ATOMIC(xor)(p, x)",
    "ATOMIC(inc)(p)",
    "ATOMIC(dec)(p)",
    "({ T seen = 0, old; while ((old = ATOMIC(cmpxchg)(p, seen, seen ^ x)) != seen) seen = old; old; })",
    "ATOMIC(xchg)(p, x)"};

static const char *const c11_spellings[OPERATIONS] = {
    "atomic_fetch_add_explicit(p, x, RELAXED)",
    "atomic_fetch_sub_explicit(p, x, RELAXED)",
    "atomic_fetch_min_explicit(p, x, RELAXED)",
    "atomic_fetch_max_explicit(p, x, RELAXED)",
    "atomic_fetch_and_explicit(p, ~bit, RELAXED)",
    "atomic_fetch_or_explicit(p, bit, RELAXED)",
    "atomic_fetch_xor_explicit(p, x, RELAXED)",
    "atomic_fetch_add_explicit(p, (T)1, RELAXED)",
    "atomic_fetch_sub_explicit(p, (T)1, RELAXED)",
    ("({ T seen = atomic_load_explicit(p, RELAXED);"
     "   while (!atomic_compare_exchange_weak_explicit(p, &seen, seen ^ x, memory_order_relaxed, RELAXED)); seen; })"),
    "atomic_exchange_explicit(p, x, RELAXED)"};

static wide apply(enum operation operation, wide old, wide x, wide bit)
{
    const wide results[] = {old + x,   old - x, old < x ? old : x, old > x ? old : x, old & ~bit,
                            old | bit, old ^ x, old + 1,           old - 1,           old ^ x};
    return results[operation];
}

/* Each group has a counter for each operation. `space` is that of the pointer; a generic one is local in odd groups. */
static void check_atomics(const struct type *type, const char *space, const char *prefix)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fprintf(text,
            "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n#pragma OPENCL EXTENSION "
            "cl_khr_int64_extended_atomics : enable\n"
            "#define RELAXED memory_order_relaxed, memory_scope_work_group\n#define ATOMIC(name) %s##name\n"
            "typedef %s T; typedef %s%s A; enum { N = %d };\n",
            prefix ? prefix : "none", type->name, prefix ? "" : "atomic_", type->name, OPERATIONS);
    fprintf(text,
            "kernel void k(global T *counters, global T *values, global T *olds) {\n"
            "local T shared[N]; uint i = get_global_id(0), lid = get_local_id(0); counters += get_group_id(0) * N;\n"
            "if (lid < N) shared[lid] = counters[lid];\nbarrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
            "T x = values[i], bit = (T)1 << x;\n");
    if (!strcmp(space, "generic"))
        fprintf(text, "bool is_local = get_group_id(0) & 1; volatile A *p = is_local ? (A *)shared : (A *)counters;\n");
    else
        fprintf(text, "bool is_local = %d; volatile %s A *p = (%s A *)%s;\n", *space == 'l', space, space,
                *space == 'l' ? "shared" : "counters");
    for (int operation = 0; operation < OPERATIONS; operation++)
        fprintf(text, "olds[i * N + %d] = %s; p++;\n", operation, (prefix ? old_spellings : c11_spellings)[operation]);
    fprintf(text, "barrier(CLK_LOCAL_MEM_FENCE);\nif (is_local && lid < N) counters[lid] = shared[lid];\n}\n");
    fclose(text);

    uint64_t first[GROUPS * OPERATIONS], last[GROUPS * OPERATIONS], values[ITEMS], olds[ITEMS * OPERATIONS];
    for (size_t i = 0; i < COUNT(first); i++)
        first[i] = test_random();
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = test_random();
    cl_kernel kernel = build_kernel(source, prefix ? NULL : "-cl-std=CL3.0");
    cl_mem counters = buffer_argument(kernel, 0, first, sizeof first),
           returned = buffer_argument(kernel, 2, NULL, sizeof olds);
    buffer_argument(kernel, 1, values, sizeof values);
    launch(kernel, ITEMS, GROUP);
    read_buffer(counters, last, sizeof last);
    read_buffer(returned, olds, sizeof olds);

    /* Whatever the order, the values that went in are those that came out. */
    for (size_t counter = 0; counter < COUNT(first); counter++) {
        enum operation operation = counter % OPERATIONS;
        wide written = load_number(type, first, counter), read = load_number(type, last, counter), folded = written;
        for (size_t i = counter / OPERATIONS * GROUP, end = i + GROUP; i < end; i++) {
            wide x = load_number(type, values, i), old = load_number(type, olds, i * OPERATIONS + operation);
            wide bit = wrapped(type, (wide)1 << (x & (8 * type->size - 1)));
            written += (wide)wrapped(type, operation == EXCHANGE ? x : apply(operation, old, x, bit));
            read += old;
            folded = operation == EXCHANGE ? 0 : wrapped(type, apply(operation, folded, x, bit));
        }
        if (written != read || (operation != EXCHANGE && folded != load_number(type, last, counter)))
            FAIL("%s on a %s %s is not atomic", (prefix ? old_spellings : c11_spellings)[operation], space, type->name);
    }
}

static void check_spaces(const struct type *signed_type, const char *prefix)
{
    for (const struct type *type = signed_type; type <= signed_type + 1; type++) {
        check_atomics(type, "global", prefix);
        check_atomics(type, "local", prefix);
        if (!prefix && device_has("__opencl_c_generic_address_space"))
            check_atomics(type, "generic", prefix);
    }
}

TEST(atomics_32_bits)
{
    check_spaces(&types[INT], "atomic_");
    check_spaces(&types[INT], "atom_");
    check_spaces(&types[INT], NULL);
}

TEST(atomics_64_bits)
{
    skip_without("cl_khr_int64_extended_atomics");
    check_spaces(&types[LONG], "atom_");
    check_spaces(&types[LONG], NULL);
}

TEST(atomics_64_bits_are_refused_without_the_extension)
{
    if (device_has("cl_khr_int64_base_atomics"))
        test_skip("the device has cl_khr_int64_base_atomics");
    CHECK_CONTAINS(failed_build_log("kernel void k(global long *p) { atom_add(p, 1L); }", NULL), "atom_add");
}

/* Some lanes take no part, and only the sums' results are used. */
TEST(atomics_of_some_lanes_on_one_address)
{
    enum { COUNTERS = 8 };
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *totals, global const int *in, global int *owners, int step) {
                         int id = get_global_id(0), x = in[id];
                         if (x % 3 == 0)
                             return;
                         int size = x & 3, start = atomic_add(totals, size);
                         for (int i = 0; i < size; i++)
                             owners[start + i] = id;
                         owners[3 * get_global_size(0) - atomic_sub(totals + 1, step) / step] = id;
                         atomic_min(totals + 2, x), atomic_max((global uint *)totals + 3, x);
                         atomic_or(totals + 4, x & step << id % 8), atomic_xor(totals + 5, step);
                         atomic_xor(totals + 6, x), atomic_inc(totals + 7);
                     }),
                     NULL);
    int in[ITEMS], owners[4 * ITEMS], got[COUNTERS], want[COUNTERS] = {0}, step = 5, left[ITEMS], places[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++) {
        int x = in[i] = (int)test_random();
        left[i] = x % 3 ? x & 3 : 0;
        if (x % 3 == 0)
            continue;
        want[0] += x & 3, want[1] -= step, want[2] = x < want[2] ? x : want[2];
        want[3] = (unsigned)x > (unsigned)want[3] ? x : want[3];
        want[4] |= x & step << i % 8, want[5] ^= step, want[6] ^= x, want[7]++;
    }
    cl_mem totals = buffer_argument(kernel, 0, NULL, sizeof got), out = buffer_argument(kernel, 2, NULL, sizeof owners);
    buffer_argument(kernel, 1, in, sizeof in);
    SET_ARGUMENT(kernel, 3, step);
    launch(kernel, ITEMS, GROUP);
    read_buffer(totals, got, sizeof got);
    read_buffer(out, owners, sizeof owners);
    for (int i = 0; i < COUNTERS; i++)
        CHECK_EQ(got[i], want[i]);
    for (int i = 0; i < want[0]; i++)
        CHECK(left[owners[i]]-- > 0);
    for (int i = 0; i < want[7]; i++)
        CHECK(in[owners[3 * ITEMS + i]] % 3 && !places[owners[3 * ITEMS + i]]++);
}

/* A flag guards a plain counter. Only one lane of a group competes, as lanes cannot wait for each other. */
TEST(atomics_order_plain_accesses)
{
    skip_without("__opencl_c_atomic_order_seq_cst");
    skip_without("__opencl_c_atomic_scope_device");
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global atomic_flag * lock, global int *count, global atomic_float *last) {
                         for (int i = 0; i < 4; i++) {
                             while (atomic_flag_test_and_set_explicit(lock, memory_order_acquire, memory_scope_device))
                                 ;
                             atomic_store(last, atomic_load(last) + 0.5f);
                             ++*count;
                             atomic_flag_clear_explicit(lock, memory_order_release, memory_scope_device);
                         }
                     }),
                     "-cl-std=CL3.0");
    int count;
    float last;
    buffer_argument(kernel, 0, NULL, sizeof(int));
    cl_mem counter = buffer_argument(kernel, 1, NULL, sizeof count),
           sum = buffer_argument(kernel, 2, NULL, sizeof last);
    launch(kernel, 50, 1);
    read_buffer(counter, &count, sizeof count);
    read_buffer(sum, &last, sizeof last);
    CHECK_EQ(count, 200);
    CHECK(last == 100);
}

/* Each group gathers every third element, and scatters them to every second; then it copies them plainly. */
TEST(async_copies)
{
    static const struct {
        const char *name;
        size_t size;
    } elements[] = {{"char", 1},  {"ushort", 2},   {"uchar3", 4},  {"float2", 8},
                    {"int3", 16}, {"short16", 32}, {"long16", 128}};
    enum { ELEMENTS = 53, MOST = GROUPS * ELEMENTS * 3 * 128 };
    static uint8_t in[MOST], out[MOST];
    for (size_t i = 0; i < MOST; i++)
        in[i] = test_random();
    for (size_t e = 0; e < COUNT(elements); e++) {
        cl_kernel kernel = build_kernel(SOURCE(kernel void k(global T * out, global const T *in) {
                                            local T shared[N];
                                            in += get_group_id(0) * 3 * N;
                                            out += get_group_id(0) * 3 * N;
                                            prefetch(in, N);
                                            event_t event = async_work_group_strided_copy(shared, in, N, 3, 0);
                                            wait_group_events(1, &event);
                                            event_t events[2] = {async_work_group_strided_copy(out, shared, N, 2, 0),
                                                                 async_work_group_copy(out + 2 * N, shared, N, 0)};
                                            wait_group_events(2, events);
                                        }),
                                        format("-DT=%s -DN=%d", elements[e].name, ELEMENTS));
        cl_mem output = buffer_argument(kernel, 0, NULL, MOST);
        buffer_argument(kernel, 1, in, MOST);
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 2, NULL, (size_t[]){7 * GROUPS, 3}, (size_t[]){7, 3}, 0, NULL,
                                  NULL));
        read_buffer(output, out, MOST);
        for (size_t size = elements[e].size, byte = 0; byte < GROUPS * ELEMENTS * 3 * size; byte++) {
            size_t i = byte / size % (3 * ELEMENTS), start = byte - i * size,
                   source = i < 2 * ELEMENTS ? i / 2 : i - 2 * ELEMENTS;
            CHECK_EQ(out[byte], i < 2 * ELEMENTS && i % 2 ? 0 : in[start + 3 * source * size]);
        }
    }
}
