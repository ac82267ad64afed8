/* Programs that need more registers than a thread has. */
#include "api/fixture.h"

#include <stdio.h>

enum { ITEMS = 24 };

TEST(a_call_may_have_more_arguments_than_there_are_registers)
{
    enum { ELEMENTS = 160 };
    cl_uint data[ITEMS + ELEMENTS], sums[ITEMS];
    for (unsigned i = 0; i < COUNT(data); i++)
        data[i] = (cl_uint)test_random();
    cl_kernel kernel = build_kernel(
        "__attribute__((noinline)) uint sum(uint16 a, uint16 b, uint16 c, uint16 d, uint16 e, uint16 f, uint16 g,"
        "                                   uint16 h, uint16 i, uint16 j) {"
        "    uint16 s = a + b + c + d + e + f + g + h + i + j;"
        "    uint4 t = s.lo.lo + s.lo.hi + s.hi.lo + s.hi.hi;"
        "    return t.x + t.y + t.z + t.w; }\n"
        "#define V(n) vload16(n, data + get_global_id(0))\n"
        "kernel void k(global uint *sums, global uint *data) {"
        "    sums[get_global_id(0)] = sum(V(0), V(1), V(2), V(3), V(4), V(5), V(6), V(7), V(8), V(9)); }",
        "");
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof sums);
    buffer_argument(kernel, 1, data, sizeof data);
    launch(kernel, ITEMS, 0);
    read_buffer(out, sums, sizeof sums);
    for (unsigned item = 0; item < ITEMS; item++) {
        cl_uint expected = 0;
        for (unsigned i = 0; i < ELEMENTS; i++)
            expected += data[item + i];
        CHECK_EQ(sums[item], expected);
    }
}

/* The values all feed each other round a loop. Those of a group are uniform if `spacing` is 0. */
static void check_live_values(unsigned spacing)
{
    enum { VALUES = 600, TRIPS = 3 };
    static char source[VALUES * 100];
    static cl_uint data[ITEMS + VALUES], results[ITEMS][VALUES];
    char *end = source + sprintf(source, "kernel void k(global uint *out, global uint *in, int trips) {"
                                         "size_t item = get_global_id(0);");
    for (unsigned i = 0; i < VALUES; i++)
        end += sprintf(end, "uint v%u = in[item * %u + %u];", i, spacing, i);
    end += sprintf(end, "while (trips--) {");
    for (unsigned i = 0; i < VALUES; i++)
        end += sprintf(end, "v%u = v%u * 3 + v%u;", i, i, (7 * i + 1) % VALUES);
    end += sprintf(end, "}");
    for (unsigned i = 0; i < VALUES; i++)
        end += sprintf(end, "out[item * %u + %u] = v%u;", VALUES, i, i);
    sprintf(end, "}");
    for (unsigned i = 0; i < COUNT(data); i++)
        data[i] = (cl_uint)test_random();

    cl_kernel kernel = build_kernel(source, "");
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof results);
    cl_int trips = TRIPS;
    buffer_argument(kernel, 1, data, sizeof data);
    SET_ARGUMENT(kernel, 2, trips);
    launch(kernel, ITEMS, 0);
    read_buffer(out, results, sizeof results);
    for (unsigned item = 0; item < ITEMS; item++) {
        cl_uint values[VALUES];
        memcpy(values, data + item * spacing, sizeof values);
        for (unsigned step = 0; step < TRIPS * VALUES; step++)
            values[step % VALUES] = values[step % VALUES] * 3 + values[(7 * step + 1) % VALUES];
        CHECK(!memcmp(values, results[item], sizeof values));
    }
}

TEST(hundreds_of_values_may_be_live)
{
    check_live_values(1);
}

TEST(hundreds_of_uniform_values_may_be_live)
{
    check_live_values(0);
}
