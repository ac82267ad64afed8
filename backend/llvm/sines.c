/* Takes the sine and the cosine of one angle from one call, which reduces the angle once:
 *
 *     s = sin(x);  c = cos(x)      ->      both = __cruller_sincos(x);  s = both.x;  c = both.y
 *
 * It runs before the library is linked, while those are still calls. Both are pure, so the later may move up. */
#include "builtins/builtins.h"
#include "llvm/module.h"

#include <llvm-c/DebugInfo.h>

static const struct family {
    const char *functions[2], *joint;
} families[] = {{{"_Z3sinf", "_Z3cosf"}, BUILTINS_SINCOS_32}, {{"_Z3sind", "_Z3cosd"}, BUILTINS_SINCOS_64}};

enum { FAMILY_COUNT = sizeof families / sizeof *families };

static bool find_functions(const struct frontend *frontend, const struct family *family, LLVMValueRef functions[2])
{
    for (unsigned i = 0; i < 2; i++) {
        functions[i] = LLVMGetNamedFunction(frontend->module, family->functions[i]);
        if (!functions[i] || !LLVMIsDeclaration(functions[i]))
            return false;
    }
    return true;
}

bool has_sines_and_cosines(const struct frontend *frontend)
{
    LLVMValueRef functions[2];
    for (unsigned i = 0; i < FAMILY_COUNT; i++)
        if (find_functions(frontend, &families[i], functions))
            return true;
    return false;
}

static LLVMValueRef call_joint(struct frontend *frontend, const struct family *family, LLVMValueRef angle)
{
    LLVMTypeRef number = LLVMTypeOf(angle), type = LLVMFunctionType(LLVMVectorType(number, 2), &number, 1, false);
    LLVMValueRef joint = LLVMGetNamedFunction(frontend->module, family->joint);
    if (!joint) {
        joint = LLVMAddFunction(frontend->module, family->joint, type);
        LLVMSetFunctionCallConv(joint, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call = LLVMBuildCall2(frontend->builder, type, joint, &angle, 1, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

/* The old calls are left without users. */
static void pair_in(struct frontend *frontend, const struct family *family, const LLVMValueRef functions[2],
                    LLVMBasicBlockRef block)
{
    struct map calls[2] = {0}, joints = {0}; /* by angle */
    for (unsigned sweep = 0; sweep < 2; sweep++)
        llvm_for_each_inst(inst, block) {
            unsigned which = callee_of(inst) == functions[1];
            if (callee_of(inst) != functions[which] || LLVMGetNumArgOperands(inst) != 1)
                continue;
            LLVMValueRef angle = LLVMGetOperand(inst, 0);
            if (!sweep)
                map_put(frontend->arena, &calls[which], angle, inst);
            if (!sweep || !map_get(&calls[!which], angle) || LLVMIsConstant(angle))
                continue;
            LLVMPositionBuilderBefore(frontend->builder, inst);
            LLVMSetCurrentDebugLocation2(frontend->builder, LLVMInstructionGetDebugLoc(inst));
            if (!map_get(&joints, angle))
                map_put(frontend->arena, &joints, angle, call_joint(frontend, family, angle));
            LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(frontend->context), which, false);
            LLVMReplaceAllUsesWith(inst,
                                   LLVMBuildExtractElement(frontend->builder, map_get(&joints, angle), index, ""));
        }
}

void pair_sines(struct frontend *frontend)
{
    LLVMValueRef functions[2];
    for (const struct family *family = families; family < families + FAMILY_COUNT; family++)
        if (find_functions(frontend, family, functions))
            llvm_for_each_function(function, frontend->module)
                llvm_for_each_block(block, function)
                    pair_in(frontend, family, functions, block);
}
