#include "builtins/body.h"

#include <string.h>

bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef element_type(LLVMTypeRef type)
{
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

static LLVMValueRef element_index(LLVMValueRef vector, unsigned index)
{
    return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(vector))), index, false);
}

LLVMValueRef get_element(LLVMBuilderRef builder, LLVMValueRef value, unsigned index)
{
    if (!is_vector(LLVMTypeOf(value)))
        return value;
    return LLVMBuildExtractElement(builder, value, element_index(value, index), "");
}

LLVMValueRef set_element(LLVMBuilderRef builder, LLVMValueRef value, unsigned index, LLVMValueRef element)
{
    if (!is_vector(LLVMTypeOf(value)))
        return element;
    return LLVMBuildInsertElement(builder, value, element, element_index(value, index), "");
}

unsigned element_count(LLVMTypeRef type)
{
    return is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

LLVMValueRef body_call(LLVMBuilderRef builder, const char *symbol, LLVMTypeRef result, LLVMValueRef *arguments,
                       unsigned count)
{
    LLVMTypeRef parameters[BODY_MAX_PARAMETERS];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);

    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    if (!function) {
        function = LLVMAddFunction(module, symbol, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call = LLVMBuildCall2(builder, type, function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

LLVMBuilderRef body_begin(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    unsigned always_inline = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(context, always_inline, 0));
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    return builder;
}

void body_end(LLVMBuilderRef builder, LLVMValueRef result)
{
    if (result)
        LLVMBuildRet(builder, result);
    else
        LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}
