#include "driver/options.h"

#include <ctype.h>
#include <string.h>

enum flag_use {
    TO_CLANG = 1 << 0,
    LINKS = 1 << 1,      /* clLinkProgram takes it too */
    LINKS_ONLY = 1 << 2, /* nothing else does */
    CONTRACTS = 1 << 3,  /* products and sums may fuse across statements */
};

static const struct flag {
    const char *name;
    uint8_t use;   /* flag_use */
    uint8_t modes; /* frontend_mode */
} flags[] = {
    {"-cl-single-precision-constant", TO_CLANG, 0},
    {"-cl-denorms-are-zero", LINKS, FRONTEND_FLUSH_DENORMALS},
    {"-cl-opt-disable", 0, FRONTEND_NO_OPTIMIZATION},
    {"-cl-mad-enable", TO_CLANG | CONTRACTS, 0},
    {"-cl-no-signed-zeros", TO_CLANG | LINKS, 0},
    {"-cl-no-signed-zeroes", LINKS, 0}, /* as OpenCL 1.2 spells it for links */
    {"-cl-unsafe-math-optimizations", TO_CLANG | LINKS | CONTRACTS, FRONTEND_RELAXED_MATH},
    {"-cl-finite-math-only", TO_CLANG | LINKS, 0},
    {"-cl-fast-relaxed-math", TO_CLANG | LINKS | CONTRACTS, FRONTEND_RELAXED_MATH},
    {"-cl-uniform-work-group-size", TO_CLANG, 0},
    {"-cl-kernel-arg-info", TO_CLANG, 0},
    {"-cl-no-subgroup-ifp", LINKS, 0},
    {"-cl-strict-aliasing", 0, 0},
    {"-w", TO_CLANG, 0},
    {"-Werror", TO_CLANG, 0},
    {"-g", 0, 0},
    {"-create-library", LINKS | LINKS_ONLY, 0},
    {"-enable-link-options", LINKS | LINKS_ONLY, 0},
    /* Programs pass these to any device whose vendor is Intel. Each only permits what we do anyway, or is a hint. */
    {"-cl-intel-greater-than-4GB-buffer-required", LINKS, 0},
    {"-cl-intel-no-prera-scheduling", LINKS, 0},
    {"-cl-intel-no-spill", LINKS, 0},
};

struct parser {
    struct options *options;
    struct arena *arena;
    const struct backend_request *request;
    FILE *log;
    const char *rest;
    bool enables_link_options, contracts;
};

/* Words end at white space. As in a shell, double quotes and backslashes protect it. So do a definition's parentheses,
 * and single quotes around a word or a folder; elsewhere those belong to C. NULL after the last word. */
static const char *next_word(struct parser *parser, bool is_definition)
{
    const char *at = parser->rest + strspn(parser->rest, " \t\r\n\v\f"), *start = at;
    if (!*at)
        return NULL;
    char *word = arena_allocate(arena_temporary(parser->arena), strlen(at) + 1), *end = word, quote = 0;
    is_definition |= !strncmp(at, "-D", 2);
    for (int depth = 0; *at && (quote || !isspace((unsigned char)*at) || (depth > 0 && strchr(at, ')'))); at++) {
        bool starts_value = at == start || (at == start + 2 && *start == '-');
        if (*at == '\\' && quote != '\'' && (at[1] == '"' || (at[1] == ' ' && !quote))) {
            *end++ = *++at;
        } else if (quote ? *at == quote : *at == '"' || (*at == '\'' && starts_value)) {
            quote = quote ? 0 : *at;
        } else {
            depth += is_definition && !quote ? (*at == '(') - (*at == ')') : 0;
            *end++ = *at;
        }
    }
    parser->rest = at;
    const char *copy = arena_printf(parser->arena, "%s", word);
    arena_free(arena_temporary(parser->arena));
    return copy;
}

static enum backend_status refuse(const struct parser *parser, const char *word, const char *why)
{
    fprintf(parser->log, "error: the option '%s' %s\n", word, why);
    return BACKEND_INVALID_OPTIONS;
}

static void pass_to_clang(struct parser *parser, const char *argument)
{
    ARRAY_PUSH(parser->arena, parser->options->frontend.clang_arguments, argument);
}

static enum backend_status parse_language(struct parser *parser, const char *word, const char *name)
{
    static const struct {
        const char *name;
        unsigned version;
    } languages[] = {{"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120}, {"CL2.0", 200}, {"CL3.0", 300}};
    for (size_t i = 0; i < sizeof languages / sizeof *languages; i++)
        if (!strcasecmp(name, languages[i].name)) {
            parser->options->frontend.language = languages[i].version;
            return BACKEND_SUCCESS;
        }
    return refuse(parser, word, "names no version of OpenCL C that this compiler knows");
}

static enum backend_status parse_word(struct parser *parser, const char *word)
{
    static const char language_prefix[] = "-cl-std=";
    bool is_link = parser->request->action == BACKEND_LINK;
    for (const struct flag *flag = flags; flag < flags + sizeof flags / sizeof *flags; flag++) {
        if (strcmp(word, flag->name) != 0)
            continue;
        if (is_link ? !(flag->use & LINKS) : flag->use & LINKS_ONLY)
            return refuse(parser, word, is_link ? "is not one for linking" : "is only for linking");
        if (flag->use & TO_CLANG)
            pass_to_clang(parser, word);
        parser->options->frontend.modes |= flag->modes;
        parser->options->creates_library |= !strcmp(word, "-create-library");
        parser->enables_link_options |= !strcmp(word, "-enable-link-options");
        parser->contracts |= flag->use & CONTRACTS;
        return BACKEND_SUCCESS;
    }
    if (is_link)
        return refuse(parser, word, "is not one for linking");
    if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
        const char *value = word[2] ? word + 2 : next_word(parser, word[1] == 'D');
        if (!value)
            return refuse(parser, word, "needs a value");
        pass_to_clang(parser, arena_printf(parser->arena, "-%c", word[1]));
        pass_to_clang(parser, value);
        return BACKEND_SUCCESS;
    }
    if (!strncmp(word, language_prefix, sizeof language_prefix - 1))
        return parse_language(parser, word, word + sizeof language_prefix - 1);
    if (!strncmp(word, "-W", 2) && !strchr(word, ',')) {
        pass_to_clang(parser, word);
        return BACKEND_SUCCESS;
    }
    if (!strcmp(word, "-cl-fp32-correctly-rounded-divide-sqrt"))
        return refuse(parser, word, "needs CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, which this device lacks");
    return refuse(parser, word, "is unknown");
}

enum backend_status options_parse(struct options *options, struct arena *arena, const struct backend_request *request,
                                  FILE *log)
{
    *options = (struct options){.frontend.language = 120};
    struct parser parser = {options, arena, request, log, request->options ? request->options : "", false, false};
    for (const char *word; (word = next_word(&parser, false));) {
        enum backend_status status = parse_word(&parser, word);
        if (status != BACKEND_SUCCESS)
            return status;
    }
    if (parser.enables_link_options && !options->creates_library)
        return refuse(&parser, "-enable-link-options", "needs -create-library");
    if (parser.contracts)
        pass_to_clang(&parser, "-ffp-contract=fast-honor-pragmas");
    return BACKEND_SUCCESS;
}
