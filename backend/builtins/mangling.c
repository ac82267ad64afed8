#include "builtins/mangling.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 4 };

struct parser {
    const char *at;
    const char *vector_elements[MAX_PARAMETERS]; /* what the substitutions S_, S0_, ... stand for */
    unsigned vector_count;
};

const char *mangling_name(const char *symbol, size_t *length)
{
    if (strncmp(symbol, "_Z", 2) == 0 && isdigit((unsigned char)symbol[2])) {
        char *name;
        *length = strtoul(symbol + 2, &name, 10);
        if (*length <= strlen(name))
            return name;
    }
    *length = strlen(symbol);
    return symbol;
}

static bool accept(struct parser *parser, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(parser->at, text, length) != 0)
        return false;
    parser->at += length;
    return true;
}

static const char *accept_any(struct parser *parser, const char *const *choices)
{
    while (*choices && !accept(parser, *choices))
        choices++;
    return *choices;
}

/* Returns the code of a scalar, or of a vector's element; NULL for any other type. */
static const char *parse_number(struct parser *parser)
{
    static const char *const scalars[] = {"c", "h", "s", "t", "i", "j", "l", "m", "Dh", "f", "d", NULL};
    static const char *const vectors[] = {"Dv2_", "Dv3_", "Dv4_", "Dv8_", "Dv16_", NULL};

    if (accept(parser, "S_"))
        return parser->vector_elements[0];
    if (accept(parser, "S0_"))
        return parser->vector_elements[1];
    if (accept_any(parser, vectors))
        return parser->vector_elements[parser->vector_count++] = accept_any(parser, scalars);
    return accept_any(parser, scalars);
}

bool mangling_scalar_overload(const char *symbol, const char *prefix, char scalar[MANGLING_MAX_SYMBOL])
{
    static const char *const spaces[] = {"U3AS1", "U3AS3", "U3AS4", NULL};

    size_t length;
    const char *name = mangling_name(symbol, &length);
    if (name == symbol || strlen(symbol) + strlen(prefix) + 1 >= MANGLING_MAX_SYMBOL)
        return false;

    /* Only a conversion has the width in its name. */
    bool is_conversion = strncmp(name, "convert_", strlen("convert_")) == 0;
    char scalar_name[MANGLING_MAX_SYMBOL];
    int kept = stpcpy(scalar_name, prefix) - scalar_name;
    for (size_t i = 0; i < length; i++)
        if (!is_conversion || !isdigit((unsigned char)name[i]))
            scalar_name[kept++] = name[i];
    char *end = scalar + sprintf(scalar, "_Z%d%.*s", kept, kept, scalar_name);

    /* No type's code gets longer, so the result fits. */
    struct parser parser = {.at = name + length};
    for (unsigned i = 0; *parser.at; i++) {
        if (i == MAX_PARAMETERS)
            return false;
        bool is_pointer = i > 0 && accept(&parser, "P");
        if (is_pointer) {
            accept_any(&parser, spaces);
            *end++ = 'P';
        }
        const char *element = parse_number(&parser);
        if (!element || (is_pointer && *parser.at))
            return false;
        end = stpcpy(end, element);
    }
    return true;
}
