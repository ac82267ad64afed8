/* Shuffles, vload and vstore, comparisons of vectors, and the geometric functions. */
#include "language/numbers.h"

static const unsigned widths[] = {2, 4, 8, 16, 3};
enum { SHUFFLED_WIDTHS = 4, ITEMS = 8, SLOT = 16 };

enum shuffle_form { CONSTANT_MASK, RUN_TIME_MASK, CONSTANT_MASK_OF_TWO, RUN_TIME_MASK_OF_TWO, SWIZZLE, FORM_COUNT };

static void print_shuffle(FILE *text, const struct type *type, unsigned from, unsigned to, enum shuffle_form form,
                          const uint8_t *constants)
{
    const char *mask = integer_of_size(type->size, false)->name;
    bool has_two = form == CONSTANT_MASK_OF_TWO || form == RUN_TIME_MASK_OF_TWO;
    if (form == SWIZZLE) {
        fprintf(text, "vload%u(0, in).s", from);
        for (unsigned i = 0; i < to; i++)
            fprintf(text, "%x", constants[i] % from);
        return;
    }
    fprintf(text, "shuffle%s(vload%u(0, in), ", has_two ? "2" : "", from);
    if (has_two)
        fprintf(text, "vload%u(1, in), ", from);
    if (form == RUN_TIME_MASK || form == RUN_TIME_MASK_OF_TWO) {
        fprintf(text, "vload%u(0, mask))", to);
        return;
    }
    fprintf(text, "(%s%u)(%u", mask, to, constants[0]);
    for (unsigned i = 1; i < to; i++)
        fprintf(text, ", %u", constants[i]);
    fprintf(text, "))");
}

/* One kernel makes every width from one width, in every form. Masks have stray high bits, which must be ignored. */
static void check_shuffles(const struct type *type, unsigned from)
{
    enum { CASES = SHUFFLED_WIDTHS * FORM_COUNT };
    const struct type *mask_type = integer_of_size(type->size, false);
    uint64_t in[ITEMS * 2 * SLOT], masks[ITEMS * SLOT], out[ITEMS * CASES * SLOT];
    uint8_t constants[SLOT];
    for (size_t i = 0; i < COUNT(in); i++)
        store_number(type, in, i, any_value(type));
    for (size_t i = 0; i < COUNT(masks); i++)
        masks[i] = test_random();
    for (size_t i = 0; i < SLOT; i++)
        constants[i] = test_random();

    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fprintf(text, "%skernel void k(global %s *out, global %s *in, global %s *mask) {\n", enable_types(), type->name,
            type->name, mask_type->name);
    fprintf(text, "uint i = get_global_id(0); out += i * %d; in += i * %d; mask += i * %d;\n", CASES * SLOT, 2 * SLOT,
            SLOT);
    for (unsigned c = 0; c < CASES; c++) {
        fprintf(text, "vstore%u(", widths[c / FORM_COUNT]);
        print_shuffle(text, type, from, widths[c / FORM_COUNT], c % FORM_COUNT, constants);
        fprintf(text, ", 0, out + %u);\n", c * SLOT);
    }
    fprintf(text, "}\n");
    fclose(text);

    cl_kernel kernel = build_kernel(source, NULL);
    cl_mem output = buffer_argument(kernel, 0, NULL, sizeof out);
    buffer_argument(kernel, 1, in, sizeof in);
    buffer_argument(kernel, 2, masks, sizeof masks);
    launch(kernel, ITEMS, ITEMS);
    read_buffer(output, out, sizeof out);
    for (unsigned i = 0; i < ITEMS * CASES * SLOT; i++) {
        unsigned item = i / (CASES * SLOT), form = i / SLOT % FORM_COUNT, to = widths[i / SLOT % CASES / FORM_COUNT];
        bool is_run_time = form == RUN_TIME_MASK || form == RUN_TIME_MASK_OF_TWO;
        uint64_t choice = is_run_time ? load_number(mask_type, masks, item * SLOT + i % SLOT) : constants[i % SLOT];
        choice %= form == CONSTANT_MASK_OF_TWO || form == RUN_TIME_MASK_OF_TWO ? 2 * from : from;
        number expected = i % SLOT < to ? load_number(type, in, item * 2 * SLOT + choice) : 0;
        if (!are_same(load_number(type, out, i), expected))
            FAIL("%s%u to %u elements, form %u: element %u is %Lg, expected %Lg", type->name, from, to, form, i % SLOT,
                 load_number(type, out, i), expected);
    }
}

TEST(shuffle_every_type_size_and_form)
{
    for (const struct type *type = types; type < types + TYPE_COUNT; type++)
        for (unsigned i = 0; i < SHUFFLED_WIDTHS && is_available(type); i++)
            check_shuffles(type, widths[i]);
}

/* A vector passes through every address space, each time one element off any larger alignment. */
TEST(vload_and_vstore_need_only_element_alignment)
{
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        for (size_t w = 0; w < COUNT(widths) && is_available(type) && type->is_signed; w++) {
            cl_kernel kernel = build_kernel(format("%s typedef %s T;\n#define LOAD vload%u\n#define STORE vstore%u\n%s",
                                                   enable_types(), type->name, widths[w], widths[w],
                                                   SOURCE(kernel void k(global T * out, constant T * in, int one) {
                                                       local T shared[16 * 8 + 1];
                                                       T own[2 * 16 + 1];
                                                       uint i = get_global_id(0);
                                                       STORE(LOAD(i, in + 1), i, shared + 1);
                                                       barrier(CLK_LOCAL_MEM_FENCE);
                                                       STORE(LOAD(7 - i, shared + 1), i & 1, own + one);
                                                       STORE(LOAD(i & one, own + 1), 7 - i, out + 1);
                                                   })),
                                            NULL);
            uint64_t in[SLOT * ITEMS + 2], out[COUNT(in)];
            for (size_t i = 0; i < COUNT(in); i++)
                store_number(type, in, i, any_value(type));
            cl_mem output = buffer_argument(kernel, 0, NULL, sizeof out);
            buffer_argument(kernel, 1, in, sizeof in);
            SET_ARGUMENT(kernel, 2, (int){1});
            launch(kernel, ITEMS, ITEMS);
            read_buffer(output, out, sizeof out);
            for (size_t i = 0; i < COUNT(out); i++)
                if (!are_same(load_number(type, out, i),
                              i >= 1 && i <= ITEMS * widths[w] ? load_number(type, in, i) : 0))
                    FAIL("%s%u: element %zu is wrong", type->name, widths[w], i);
        }
    }
}

TEST(relational_scalars_give_one_and_vectors_minus_one)
{
    const char *expressions[] = {"isequal(x, y)",
                                 "isnotequal(x, y)",
                                 "isgreater(x, y)",
                                 "isgreaterequal(x, y)",
                                 "isless(x, y)",
                                 "islessequal(x, y)",
                                 "islessgreater(x, y)",
                                 "isordered(x, y)",
                                 "isunordered(x, y)",
                                 "isfinite(x)",
                                 "isinf(x)",
                                 "isnan(x)",
                                 "isnormal(x)",
                                 "signbit(x) & isordered(x, x)",
                                 NULL};
    for (const struct type *type = &types[HALF]; type <= &types[DOUBLE]; type++) {
        for (unsigned width = 0; width <= 3 && is_available(type); width += 3) {
            struct evaluation evaluation = {.result = width ? integer_of_size(type->size, true) : &types[INT],
                                            .parameters = {type, type},
                                            .width = width,
                                            .count = 384};
            prepare(&evaluation);
            number *results = evaluate(&evaluation, expressions);
            for (size_t i = 0; i < evaluation.count; i++) {
                number x = evaluation.x[i], y = evaluation.y[i];
                bool holds[] = {x == y,
                                x != y,
                                x > y,
                                x >= y,
                                x < y,
                                x <= y,
                                islessgreater(x, y),
                                !isunordered(x, y),
                                isunordered(x, y),
                                isfinite(x),
                                isinf(x),
                                isnan(x),
                                isfinite(x) && fabsl(x) >= least_normal(type),
                                signbit(x) && !isnan(x)};
                for (size_t j = 0; j < COUNT(holds); j++)
                    if (results[j * evaluation.count + i] != (width ? -holds[j] : holds[j]))
                        fail_at(&evaluation, expressions[j], i, results[j * evaluation.count + i], holds[j]);
            }
        }
    }
}

TEST(relational_vectors_are_chosen_by_their_top_bit)
{
    const char *expressions[] = {"select(x, y, z)", "any(z)", "all(z)", NULL};
    for (size_t w = 0; w < COUNT(widths); w++) {
        const struct type *type = integer_of_size(1 << w % 4, true);
        struct evaluation evaluation = {
            .result = type, .parameters = {type, type, type}, .width = widths[w], .count = 384};
        prepare(&evaluation);
        number *results = evaluate(&evaluation, expressions);
        for (size_t i = 0; i < evaluation.count; i++) {
            unsigned negatives = 0;
            for (unsigned j = 0; j < widths[w]; j++)
                negatives += evaluation.z[i - i % widths[w] + j] < 0;
            number expected[] = {evaluation.z[i] < 0 ? evaluation.y[i] : evaluation.x[i], negatives > 0,
                                 negatives == widths[w]};
            for (size_t j = 0; j < COUNT(expected); j++)
                if (results[j * evaluation.count + i] != expected[j])
                    fail_at(&evaluation, expressions[j], i, results[j * evaluation.count + i], expected[j]);
        }
    }
}

/* Whole vectors are scaled far up and down, where a plain sum of squares overflows or vanishes. */
static void check_geometry(const struct type *type, unsigned width)
{
    const char *expressions[] = {
        "length(x)", "distance(x, -x)", "normalize(x)", "dot(y, z)", width > 2 ? "cross(y, z)" : NULL, NULL};
    struct evaluation evaluation = {.result = type, .parameters = {type, type, type}, .width = width, .count = 384};
    prepare(&evaluation);
    int exponent = 0, range = type->max_exponent - 12;
    for (size_t i = 0; i < evaluation.count; i++) {
        exponent = i % width ? exponent : (int)(test_random() % (2 * range)) - range;
        evaluation.x[i] = i < width ? 0 : ldexpl((int)(test_random() % 1023) - 511, exponent);
        if (i % 7 == 6 && exponent > range / 2)
            evaluation.x[i] = ldexpl(evaluation.x[i], -range);
        evaluation.y[i] = (int)(test_random() % 33) - 16;
        evaluation.z[i] = (int)(test_random() % 33) - 16;
    }
    number *results = evaluate(&evaluation, expressions);
    for (size_t i = 0; i < evaluation.count; i++) {
        size_t first = i - i % width, next = first + (i % width + 1) % 3, previous = first + (i % width + 2) % 3;
        number length = 0, dot = 0;
        for (size_t j = first; j < first + width; j++) {
            length = hypotl(length, evaluation.x[j]);
            dot += evaluation.y[j] * evaluation.z[j];
        }
        number expected[] = {length, 2 * length, length ? evaluation.x[i] / length : 0, dot, 0};
        if (width > 2 && i % width < 3)
            expected[4] = evaluation.y[next] * evaluation.z[previous] - evaluation.y[previous] * evaluation.z[next];
        for (size_t j = 0; expressions[j]; j++)
            if (!(fabsl(results[j * evaluation.count + i] - expected[j]) <=
                  (j < 3 ? 2 + width : 0) * ulp_at(type, expected[j])))
                fail_at(&evaluation, expressions[j], i, results[j * evaluation.count + i], expected[j]);
    }
}

TEST(geometric_functions)
{
    for (const struct type *type = &types[HALF]; type <= &types[DOUBLE]; type++)
        for (unsigned width = 2; width <= 4 && is_available(type); width++)
            check_geometry(type, width);
}
