/* vload, vstore, their half forms, shuffle and shuffle2. They have thousands of overloads that differ only in types,
 * which the declaration shows, so each is written on demand. */
#ifndef BUILTINS_VECTORS_H
#define BUILTINS_VECTORS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

bool vectors_can_define(LLVMValueRef function);
void vectors_define(LLVMValueRef function);

#endif
