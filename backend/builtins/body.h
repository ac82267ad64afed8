/* For writing the body of a built-in at link time. A scalar counts as a vector of one element. */
#ifndef BUILTINS_BODY_H
#define BUILTINS_BODY_H

#include <llvm-c/Core.h>
#include <stdbool.h>

enum { BODY_MAX_PARAMETERS = 4 };

bool is_vector(LLVMTypeRef type);
LLVMTypeRef element_type(LLVMTypeRef type);
unsigned element_count(LLVMTypeRef type);
LLVMValueRef get_element(LLVMBuilderRef builder, LLVMValueRef value, unsigned index);
LLVMValueRef set_element(LLVMBuilderRef builder, LLVMValueRef value, unsigned index, LLVMValueRef element);

/* `function` is a declaration. */
LLVMBuilderRef body_begin(LLVMValueRef function);

/* Declares the callee if the module lacks it. */
LLVMValueRef body_call(LLVMBuilderRef builder, const char *symbol, LLVMTypeRef result, LLVMValueRef *arguments,
                       unsigned count);

/* Returns `result`, or nothing if that is NULL, and frees the builder. */
void body_end(LLVMBuilderRef builder, LLVMValueRef result);

#endif
