/* The built-in functions of OpenCL C, embedded as bitcode. docs/internals/builtins.md says how they are stored. */
#ifndef BUILTINS_BUILTINS_H
#define BUILTINS_BUILTINS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

enum builtins_option {
    BUILTINS_RELAXED_MATH = 1 << 0,     /* -cl-unsafe-math-optimizations, or an option that implies it */
    BUILTINS_COARSE_MATH_UNIT = 1 << 1, /* before Gen8, exp2, rsqrt, log2 and the sines need more help */
    BUILTINS_KEEPS_DENORMALS = 1 << 2,  /* of floats */
    BUILTINS_EXACT_DIVISION = 1 << 3,   /* -cl-fp32-correctly-rounded-divide-sqrt */
    BUILTINS_FLOAT_ATOMICS = 1 << 4,    /* the data port has the minimum and maximum of floats */
};

/* Gives an internal, optimised body to each function that `module` uses without defining it, if the library has one,
 * for the pointer size of the module's data layout. Other declarations stay, and those that the bodies need are added.
 * A body is marked alwaysinline if it is small or takes an image, and noinline if it is rarely reached.
 *
 * Returns false if LLVM refused the link, after telling the context's diagnostic handler. Any thread may call it. */
bool builtins_link(LLVMModuleRef module, unsigned options);

/* Routines for instructions that the hardware lacks: declare one, and link again. Each has the signature of its
 * instruction. Those for 128 bits and for software doubles are named where the import calls them. */
#define BUILTINS_SDIV_64 "__cruller_sdiv_i64"
#define BUILTINS_UDIV_64 "__cruller_udiv_i64"
#define BUILTINS_SREM_64 "__cruller_srem_i64"
#define BUILTINS_UREM_64 "__cruller_urem_i64"
#define BUILTINS_FDIV_32 "__cruller_fdiv_f32"
#define BUILTINS_FDIV_64 "__cruller_fdiv_f64"
#define BUILTINS_SQRT_64 "__cruller_sqrt_f64"
#define BUILTINS_FLOOR_64 "__cruller_floor_f64"
#define BUILTINS_CEIL_64 "__cruller_ceil_f64"
#define BUILTINS_TRUNC_64 "__cruller_trunc_f64"
#define BUILTINS_RINT_64 "__cruller_rint_f64"
#define BUILTINS_ROUND_32 "__cruller_round_f32"
#define BUILTINS_ROUND_64 "__cruller_round_f64"
#define BUILTINS_FREM_32 "__cruller_frem_f32"
#define BUILTINS_FREM_64 "__cruller_frem_f64"
#define BUILTINS_SINCOS_32 "__cruller_sincos_f32" /* gives a vector of both */
#define BUILTINS_SINCOS_64 "__cruller_sincos_f64"
#define BUILTINS_DOUBLE_TO_HALF "__cruller_fptrunc_f64_f16" /* rounds once, which two conversions would not */

#endif
