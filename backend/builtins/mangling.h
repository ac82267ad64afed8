/* As much of the Itanium C++ ABI's mangling (section 5.1) as element-wise built-ins need. */
#ifndef BUILTINS_MANGLING_H
#define BUILTINS_MANGLING_H

#include <stdbool.h>
#include <stddef.h>

enum { MANGLING_MAX_SYMBOL = 128 };

/* The name in the source: "sin" in "_Z3sinf". A symbol that is not mangled is its own name. */
const char *mangling_name(const char *symbol, size_t *length);

/* The overload that handles one element, with a private pointer for a second result:
 *
 *     _Z6sincosDv4_fPU3AS1S_        ->  _Z6sincosfPf
 *     _Z16convert_int4_satDv4_f     ->  _Z15convert_int_satf
 *
 * `prefix` goes before its name. Returns false if the parameters are not numbers, optionally followed by one pointer to
 * a number. */
bool mangling_scalar_overload(const char *symbol, const char *prefix, char scalar[MANGLING_MAX_SYMBOL]);

#endif
