/* Greedy reduction: each change is kept if the program still fails. Changes that cannot be seen cost no run. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

struct reducer {
    struct program *program;
    bool (*fails)(const struct program *);
    char *text; /* of the smallest program that is known to fail */
    bool has_shrunk;
};

static char *text_of(const struct program *program)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print_program(out, program);
    fclose(out);
    return text;
}

static bool is_kept(struct reducer *r)
{
    char *text = text_of(r->program);
    bool keeps = strcmp(text, r->text) != 0 && r->fails(r->program);
    free(keeps ? r->text : text);
    r->text = keeps ? text : r->text;
    r->has_shrunk |= keeps;
    return keeps;
}

/* Sets the flags all at once, or failing that by halves. */
static void try_flags(struct reducer *r, bool **flags, unsigned count, bool wanted)
{
    static bool before[MAX_NODES];
    bool changes = false;
    for (unsigned i = 0; i < count; i++) {
        before[i] = *flags[i];
        changes |= before[i] != wanted;
        *flags[i] = wanted;
    }
    if (!changes || is_kept(r))
        return;
    for (unsigned i = 0; i < count; i++)
        *flags[i] = before[i];
    if (count > 1) {
        try_flags(r, flags + count / 2, count - count / 2, wanted);
        try_flags(r, flags, count / 2, wanted);
    }
}

static void drop_statements_and_results(struct reducer *r)
{
    static bool *flags[MAX_NODES];
    struct program *program = r->program;
    struct function *kernel = &program->functions[program->function_count - 1];
    for (unsigned i = 0; i < kernel->object_count; i++)
        flags[i] = &kernel->objects[i].is_observed;
    try_flags(r, flags, kernel->object_count, false);
    for (unsigned i = 0; i < program->statement_count; i++)
        flags[i] = &program->statements[i].is_dropped;
    try_flags(r, flags, program->statement_count, true);
}

static bool try_replacement(struct reducer *r, struct expression *e, struct expression replacement)
{
    struct expression original = *e;
    *e = replacement;
    if (is_kept(r))
        return true;
    *e = original;
    return false;
}

static void simplify(struct reducer *r, struct expression *e, bool must_stay_a_place)
{
    if (!e || e->kind == LITERAL)
        return;
    if (!must_stay_a_place && try_replacement(r, e, (struct expression){LITERAL, e->type, .number = 1}))
        return;
    for (unsigned i = 0; i < 3 && !must_stay_a_place; i++)
        if (e->operands[i] && same_type(e->operands[i]->type, e->type) && try_replacement(r, e, *e->operands[i]))
            break;
    for (unsigned i = 0; i < 3; i++)
        simplify(r, e->operands[i], false);
}

static void simplify_expressions(struct reducer *r)
{
    struct program *program = r->program;
    for (struct statement *s = program->statements; s < program->statements + program->statement_count; s++) {
        if (s->is_dropped)
            continue;
        simplify(r, s->place, true);
        simplify(r, s->a, false);
        simplify(r, s->b, false);
        for (unsigned i = 0; i < s->part_count; i++)
            simplify(r, s->conditions[i], false);
    }
    for (unsigned i = 0; i < program->function_count; i++)
        simplify(r, program->functions[i].result, false);
}

void reduce_program(struct program *program, bool (*fails)(const struct program *))
{
    struct reducer r = {program, fails, text_of(program), true};
    while (r.has_shrunk) {
        drop_statements_and_results(&r);
        r.has_shrunk = false;
        simplify_expressions(&r);
    }
    free(r.text);
}
