/* Programs from SPIR-V, which spirv-as assembles. */
#include "api/fixture.h"

#include <stdio.h>
#include <stdlib.h>

/* out[i] = in-image texel (i, 0) + (flag ? addend : 0), as 64 bits. */
static const char module_text[] =
    "OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\nOpCapability ImageBasic\n"
    "OpMemoryModel Physical%u OpenCL\n"
    "OpEntryPoint Kernel %%k \"k\" %%ids\n"
    "OpDecorate %%ids BuiltIn GlobalInvocationId\nOpDecorate %%addend SpecId 5\nOpDecorate %%flag SpecId 6\n"
    "%%void = OpTypeVoid\n%%bool = OpTypeBool\n%%u32 = OpTypeInt 32 0\n%%u64 = OpTypeInt 64 0\n"
    "%%texel = OpTypeVector %%u32 4\n%%place = OpTypeVector %%u32 2\n%%id3 = OpTypeVector %%u%u 3\n"
    "%%ids_type = OpTypePointer Input %%id3\n%%out_type = OpTypePointer CrossWorkgroup %%u64\n"
    "%%image_type = OpTypeImage %%void 2D 0 0 0 0 Unknown ReadOnly\n"
    "%%signature = OpTypeFunction %%void %%out_type %%image_type\n"
    "%%zero = OpConstant %%u32 0\n%%long_zero = OpConstantNull %%u64\n"
    "%%addend = OpSpecConstant %%u64 100\n%%flag = OpSpecConstantFalse %%bool\n"
    "%%ids = OpVariable %%ids_type Input\n"
    "%%k = OpFunction %%void None %%signature\n"
    "%%out = OpFunctionParameter %%out_type\n%%image = OpFunctionParameter %%image_type\n"
    "%%entry = OpLabel\n"
    "%%all = OpLoad %%id3 %%ids\n%%id = OpCompositeExtract %%u%u %%all 0\n%%i = %s %%u32 %%id\n"
    "%%at = OpCompositeConstruct %%place %%i %%zero\n%%read = OpImageRead %%texel %%image %%at\n"
    "%%red = OpCompositeExtract %%u32 %%read 0\n%%wide = OpUConvert %%u64 %%red\n"
    "%%extra = OpSelect %%u64 %%flag %%addend %%long_zero\n%%sum = OpIAdd %%u64 %%wide %%extra\n"
    "%%to = OpInBoundsPtrAccessChain %%out_type %%out %%id\nOpStore %%to %%sum\n"
    "OpReturn\nOpFunctionEnd\n";

struct module {
    uint32_t words[1024];
    size_t size;
};

static cl_uint address_bits(void)
{
    cl_uint bits;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
    return bits;
}

static struct module assemble(unsigned bits)
{
    skip_without("cl_khr_il_program");
    char *text;
    int length = asprintf(&text, module_text, bits, bits, bits, bits == 64 ? "OpUConvert" : "OpCopyObject");
    OK(setenv("MODULE_TEXT", write_file(scratch_folder(), "module.txt", text, length), true));
    FILE *assembler = popen("spirv-as --target-env spv1.0 -o - \"$MODULE_TEXT\"", "r");
    struct module module;
    module.size = fread(module.words, 1, sizeof module.words, assembler);
    OK(pclose(assembler));
    return module;
}

static cl_program program_of(const struct module *module)
{
    cl_int error;
    cl_program program = clCreateProgramWithIL(the_context(), module->words, module->size, &error);
    OK(error);
    return program;
}

static void check_sums(cl_program program, cl_ulong addend)
{
    cl_uint texels[4][4] = {{3}, {1}, {4}, {1}};
    cl_int error;
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    OK(error);
    cl_mem image = clCreateImage2D(the_context(), CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT32},
                                   4, 1, 0, texels, &error);
    OK(error);
    cl_ulong got[4];
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    SET_ARGUMENT(kernel, 1, image);
    launch(kernel, 4, 0);
    read_buffer(out, got, sizeof got);
    for (unsigned i = 0; i < 4; i++)
        CHECK_EQ(got[i], texels[i][0] + addend);
}

TEST(c_spirv_with_specialization_constants)
{
    struct module module = assemble(address_bits());
    check_sums(program_of(&module), 0);

    cl_program program = program_of(&module);
    OK(clSetProgramSpecializationConstant(program, 6, 1, &(cl_uchar){1}));
    check_sums(program, 100);

    program = program_of(&module);
    OK(clSetProgramSpecializationConstant(program, 6, 1, &(cl_uchar){1}));
    OK(clSetProgramSpecializationConstant(program, 5, 8, &(cl_ulong){UINT64_C(7) << 40}));
    check_sums(program, UINT64_C(7) << 40);
}

TEST(c_spirv_that_is_wrong_gives_a_log)
{
    struct module module = assemble(address_bits());
    module.size -= sizeof *module.words; /* OpFunctionEnd */
    cl_program program = program_of(&module);
    CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    CHECK_CONTAINS(build_log(program), "OpFunctionEnd");

    module = assemble(32 + 64 - address_bits());
    program = program_of(&module);
    CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    CHECK_CONTAINS(build_log(program), "is for the target");
}
