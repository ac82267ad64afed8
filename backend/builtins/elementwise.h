/* Vector overloads are not stored: each is written on demand, as one call of the scalar overload for each element. */
#ifndef BUILTINS_ELEMENTWISE_H
#define BUILTINS_ELEMENTWISE_H

#include <llvm-c/Types.h>

/* Gives the declaration `function` a body that calls `scalar_symbol`, which it declares. Scalar arguments serve every
 * element, and a last pointer receives a second result. Does nothing if the arguments are wider than the result. */
void elementwise_define(LLVMValueRef function, const char *scalar_symbol);

#endif
