/* Surface formats, and texels to and from memory. */
#ifndef SIM_UNITS_FORMAT_H
#define SIM_UNITS_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum encoding { UNORM, SNORM, SRGB, FLOAT, UINT, SINT };

/* Red, green, blue and alpha: floats, unless the format is of integers. */
union texel {
    uint32_t raw[4];
    float value[4];
};

struct format {
    const char *channels; /* from the low bits up: r, g, b, a, l (luminance), i (intensity) or x (unused) */
    enum encoding encoding;
    uint8_t size; /* bytes */
    uint8_t widths[4];
};

/* NULL if the code is unknown. */
const struct format *format_find(unsigned code);

static inline bool format_is_integer(const struct format *format)
{
    return format->encoding >= UINT;
}

/* What absent channels read as: zero, but one for alpha. */
static inline union texel format_defaults(const struct format *format)
{
    return format_is_integer(format) ? (union texel){.raw = {0, 0, 0, 1}} : (union texel){.value = {0, 0, 0, 1}};
}

union texel format_unpack(const struct format *format, const uint8_t *bytes);
void format_pack(const struct format *format, const union texel *texel, uint8_t *bytes);

/* A colour as the format would return it, with absent channels at their defaults. */
union texel format_restrict(const struct format *format, const union texel *colour);

#endif
