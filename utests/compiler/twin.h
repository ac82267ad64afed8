/* Twin tests: one text is compiled as C for the host and as OpenCL C for the device, and both must give the same bits.
 *
 * The text defines `static void NAME(global const ulong *in, global ulong *out)`, which each work-item calls with
 * TWIN_WORDS inputs and as many zeroed outputs. Include this header last: it defines OpenCL's keywords away. */
#ifndef COMPILER_TWIN_H
#define COMPILER_TWIN_H

#include "api/fixture.h"

#include <sys/types.h>

enum { TWIN_WORDS = 32 };

typedef unsigned char uchar;
typedef void twin_function(const ulong *in, ulong *out);

/* Builds the text with and without optimisation. `feature`, unless NULL, asks for OpenCL C 3.0 with that feature. */
void run_twin(const char *name, const char *text, twin_function *host, const char *feature);

#define TWIN_TEST(name, text, feature)        \
    TEST(c_##name)                            \
    {                                         \
        run_twin(#name, text, name, feature); \
    }
#define TWIN(name, ...) __VA_ARGS__ TWIN_TEST(name, #__VA_ARGS__, NULL)
#define TWIN_WITH(feature, name, ...) __VA_ARGS__ TWIN_TEST(name, #__VA_ARGS__, feature)

#define global
#define constant static const
#define in_constant const

#endif
