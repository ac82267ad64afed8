/* The extended maths unit. */
#ifndef SIM_EU_MATHS_H
#define SIM_EU_MATHS_H

#include "eu/instruction.h"

/* A float function, from inv to pow. Under --strict the result has the error that the manual allows. */
float maths_evaluate(const struct part *part, enum math_function function, float x, float y);

/* invm and rsqtm. Sets *finished if the result is the quotient or root itself, and not a seed for madm to refine. */
double maths_seed(enum math_function function, enum type type, double x, double y, bool *finished);

/* Operands are 32-bit values, extended as their type asks. */
int64_t maths_divide(int64_t numerator, int64_t denominator, bool is_signed, bool remainder);

#endif
