/* A module for each extension of SPIR-V and for what its later versions add, which spirv-as assembles. */
#include "language/numbers.h"

enum { LANES = 8 };

/* What a test adds to a kernel of one sub-group. Its body has %lane, %x = in[lane], %in, %out, %own = out + lane and
 * %image, whose one row is a copy of `in`. It defines %result, which is stored at %own. */
struct additions {
    const char *capabilities, *extension, *decorations, *declarations, *body;
    bool is_1_4; /* otherwise 1.1 */
};

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

static cl_program program_from_text(bool is_1_4, const char *text)
{
    OK(setenv("MODULE_TEXT", write_file(scratch_folder(), "module.txt", text, strlen(text)), true));
    FILE *assembler = popen(format("spirv-as --target-env spv1.%d -o - \"$MODULE_TEXT\"", is_1_4 ? 4 : 1), "r");
    uint32_t words[1024];
    size_t size = fread(words, 1, sizeof words, assembler);
    OK(pclose(assembler));
    cl_int error;
    cl_program program = clCreateProgramWithIL(the_context(), words, size, &error);
    OK(error);
    return program;
}

static cl_uint address_bits(void)
{
    cl_uint bits;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
    return bits;
}

static cl_program program_with(struct additions additions)
{
    skip_without("cl_khr_il_program");
    return program_from_text(
        additions.is_1_4,
        format(
            "OpCapability Addresses OpCapability Kernel OpCapability Int64 OpCapability ImageBasic\n"
            "OpCapability SubgroupDispatch %s %s OpMemoryModel Physical%u OpenCL\n"
            "OpEntryPoint Kernel %%k \"k\" %%lanes OpExecutionMode %%k SubgroupSize 8\n"
            "OpDecorate %%lanes BuiltIn SubgroupLocalInvocationId %s\n"
            "%%void = OpTypeVoid %%bool = OpTypeBool %%uint = OpTypeInt 32 0 %%ulong = OpTypeInt 64 0\n"
            "%%float = OpTypeFloat 32 %%uint2 = OpTypeVector %%uint 2 %%input = OpTypePointer Input %%uint\n"
            "%%pointer = OpTypePointer CrossWorkgroup %%uint %%image2d = OpTypeImage %%void 2D 0 0 0 0 Unknown "
            "ReadOnly\n"
            "%%zero = OpConstant %%uint 0 %%one = OpConstant %%uint 1 %%two = OpConstant %%uint 2\n"
            "%%three = OpConstant %%uint 3 %%eight = OpConstant %%uint 8 %%corner = OpConstantComposite %%uint2 %%zero "
            "%%zero\n"
            "%%signature = OpTypeFunction %%void %%pointer %%pointer %%image2d %%lanes = OpVariable %%input Input %s\n"
            "%%k = OpFunction %%void None %%signature %%out = OpFunctionParameter %%pointer\n"
            "%%in = OpFunctionParameter %%pointer %%image = OpFunctionParameter %%image2d %%entry = OpLabel\n"
            "%%lane = OpLoad %%uint %%lanes %%own = OpInBoundsPtrAccessChain %%pointer %%out %%lane\n"
            "%%from = OpInBoundsPtrAccessChain %%pointer %%in %%lane %%x = OpLoad %%uint %%from\n"
            "%s OpStore %%own %%result OpReturn OpFunctionEnd\n",
            or_nothing(additions.capabilities),
            additions.extension ? format("OpExtension \"%s\"", additions.extension) : "", address_bits(),
            or_nothing(additions.decorations), or_nothing(additions.declarations), additions.body));
}

static const cl_uint in[LANES] = {3, 1, 4, 15, 9, 2, 6, 5};

static void check_built(cl_program program, const cl_uint expected[LANES])
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    OK(error);
    cl_uint got[LANES + 1];
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    buffer_argument(kernel, 1, in, sizeof in);
    cl_mem image = clCreateImage2D(the_context(), CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32},
                                   LANES, 1, 0, (void *)in, &error);
    OK(error);
    SET_ARGUMENT(kernel, 2, image);
    launch(kernel, LANES, LANES);
    read_buffer(out, got, sizeof got);
    for (unsigned i = 0; i < LANES; i++)
        CHECK_EQ(got[i], expected[i]);
}

static void check(const char *extension, struct additions additions, const cl_uint expected[LANES])
{
    skip_without(extension);
    cl_program program = program_with(additions);
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL))
        FAIL("%s", build_log(program));
    check_built(program, expected);
}

TEST(spirv_expects_and_assumes)
{
    check("cl_khr_expect_assume",
          (struct additions){"OpCapability ExpectAssumeKHR", "SPV_KHR_expect_assume",
                             .body = "%holds = OpSGreaterThan %bool %x %zero OpAssumeTrueKHR %holds\n"
                                     "%usual = OpExpectKHR %uint %x %one %result = OpSRem %uint %usual %eight"},
          (cl_uint[]){3, 1, 4, 7, 1, 2, 6, 5});
}

TEST(spirv_integers_that_do_not_wrap)
{
    check("cl_khr_spirv_no_integer_wrap_decoration",
          (struct additions){.extension = "SPV_KHR_no_integer_wrap_decoration",
                             "OpDecorate %sum NoSignedWrap OpDecorate %result NoUnsignedWrap",
                             .body = "%sum = OpIAdd %uint %x %lane %result = OpIMul %uint %sum %three"},
          (cl_uint[]){9, 6, 18, 54, 39, 21, 36, 36});
}

#define SQUARE_TYPE "%unary = OpTypeFunction %uint %uint\n"
#define SQUARE                                                                                 \
    "%square = OpFunction %uint None %unary %a = OpFunctionParameter %uint %start = OpLabel\n" \
    "%product = OpIMul %uint %a %a OpReturnValue %product OpFunctionEnd\n"
#define SQUARE_IS_SHARED "OpDecorate %square LinkageAttributes \"square\" LinkOnceODR\n"

static cl_program compiled(cl_program program)
{
    if (clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL))
        FAIL("%s", build_log(program));
    return program;
}

/* Two objects define the function without using it, and the kernel's defines it too, or imports it. */
TEST(spirv_functions_are_linked_once)
{
    skip_without("cl_khr_spirv_linkonce_odr");
    const char *definition = format("OpCapability Addresses OpCapability Kernel OpCapability Linkage\n"
                                    "OpExtension \"SPV_KHR_linkonce_odr\" OpMemoryModel Physical%u OpenCL\n%s",
                                    address_bits(), SQUARE_IS_SHARED "%uint = OpTypeInt 32 0\n" SQUARE_TYPE SQUARE);
    struct additions user = {"OpCapability Linkage", "SPV_KHR_linkonce_odr", SQUARE_IS_SHARED, SQUARE_TYPE SQUARE,
                             .body = "%result = OpFunctionCall %uint %square %x"};
    for (unsigned imports = 0; imports < 2; imports++) {
        if (imports) {
            user.decorations = "OpDecorate %square LinkageAttributes \"square\" Import";
            user.declarations =
                SQUARE_TYPE "%square = OpFunction %uint None %unary %a = OpFunctionParameter %uint OpFunctionEnd";
        }
        cl_program objects[] = {compiled(program_from_text(false, definition)),
                                compiled(program_from_text(false, definition)), compiled(program_with(user))};
        cl_int error;
        cl_program program = clLinkProgram(the_context(), 0, NULL, NULL, COUNT(objects), objects, NULL, NULL, &error);
        if (error)
            FAIL("%s", build_log(program));
        check_built(program, (cl_uint[]){9, 1, 16, 225, 81, 4, 36, 25});
    }
}

TEST(spirv_intel_shuffles_and_blocks)
{
    check("cl_intel_spirv_subgroups",
          (struct additions){"OpCapability SubgroupShuffleINTEL OpCapability SubgroupBufferBlockIOINTEL\n"
                             "OpCapability SubgroupImageBlockIOINTEL",
                             "SPV_INTEL_subgroups",
                             .body = "%row = OpSubgroupBlockReadINTEL %uint %in\n"
                                     "%texel = OpSubgroupImageBlockReadINTEL %uint %image %corner\n"
                                     "%partner = OpSubgroupShuffleXorINTEL %uint %row %one\n"
                                     "%next = OpSubgroupShuffleDownINTEL %uint %texel %zero %one\n"
                                     "%sum = OpIAdd %uint %partner %next OpSubgroupBlockWriteINTEL %out %sum\n"
                                     "%result = OpLoad %uint %own"},
          (cl_uint[]){2, 7, 30, 13, 4, 15, 10, 6});
}

TEST(spirv_intel_media_blocks)
{
    check("cl_intel_spirv_media_block_io",
          (struct additions){"OpCapability SubgroupImageMediaBlockIOINTEL", "SPV_INTEL_media_block_io",
                             .declarations = "%four = OpConstant %uint 4",
                             "%result = OpSubgroupImageMediaBlockReadINTEL %uint %image %corner %four %two"},
          (cl_uint[]){3, 1, 4, 15, 3, 1, 4, 15});
}

TEST(spirv_split_barrier)
{
    check("cl_intel_split_work_group_barrier",
          (struct additions){"OpCapability SplitBarrierINTEL", "SPV_INTEL_split_barrier",
                             .declarations = "%release = OpConstant %uint 0x204 %acquire = OpConstant %uint 0x202",
                             "%other = OpBitwiseXor %uint %lane %one\n"
                             "%to = OpInBoundsPtrAccessChain %pointer %out %other OpStore %to %x\n"
                             "OpControlBarrierArriveINTEL %two %two %release\n"
                             "OpControlBarrierWaitINTEL %two %two %acquire %result = OpLoad %uint %own"},
          (cl_uint[]){1, 3, 15, 4, 2, 9, 5, 6});
}

TEST(spirv_float_atomics)
{
    check(
        "cl_ext_float_atomics",
        (struct additions){"OpCapability AtomicFloat32AddEXT OpCapability AtomicFloat32MinMaxEXT\n"
                           "OpExtension \"SPV_EXT_shader_atomic_float_min_max\"",
                           "SPV_EXT_shader_atomic_float_add",
                           .declarations = "%floats = OpTypePointer CrossWorkgroup %float %limit = OpConstant %float 5",
                           "%at = OpBitcast %floats %own %f = OpConvertUToF %float %x\n"
                           "%a = OpAtomicFAddEXT %float %at %one %zero %f\n"
                           "%b = OpAtomicFMinEXT %float %at %one %zero %limit\n"
                           "%c = OpAtomicFMaxEXT %float %at %one %zero %f %result = OpConvertFToU %uint %c"},
        (cl_uint[]){3, 1, 4, 5, 5, 2, 5, 5});
}

TEST(spirv_kernel_clock)
{
    check("cl_khr_kernel_clock",
          (struct additions){"OpCapability ShaderClockKHR", "SPV_KHR_shader_clock",
                             .body = "%first = OpReadClockKHR %ulong %three %pair = OpReadClockKHR %uint2 %three\n"
                                     "%second = OpBitcast %ulong %pair %later = OpULessThan %bool %first %second\n"
                                     "%result = OpSelect %uint %later %x %zero"},
          in);
}

TEST(spirv_half_atomics)
{
    skip_without("cl_khr_fp16");
    check("cl_ext_float_atomics",
          (struct additions){
              "OpCapability Float16 OpCapability AtomicFloat16AddEXT OpExtension \"SPV_EXT_shader_atomic_float_add\"",
              "SPV_EXT_shader_atomic_float16_add",
              .declarations = "%half = OpTypeFloat 16 %halves = OpTypePointer CrossWorkgroup %half",
              "%at = OpBitcast %halves %own %h = OpConvertUToF %half %x OpStore %at %h\n"
              "%a = OpAtomicFAddEXT %half %at %one %zero %h\n"
              "%b = OpAtomicFAddEXT %half %at %one %zero %h %result = OpConvertFToU %uint %b"},
          (cl_uint[]){6, 2, 8, 30, 18, 4, 12, 10});
}

TEST(spirv_bit_instructions)
{
    check("cl_khr_extended_bit_ops",
          (struct additions){"OpCapability BitInstructions", "SPV_KHR_bit_instructions",
                             .declarations = "%top = OpConstant %uint 28",
                             "%reversed = OpBitReverse %uint %x %a = OpBitFieldUExtract %uint %reversed %top %three\n"
                             "%b = OpBitFieldSExtract %uint %x %zero %one\n"
                             "%result = OpBitFieldInsert %uint %a %b %eight %two"},
          (cl_uint[]){0x304, 0x300, 2, 0x307, 0x301, 4, 6, 0x302});
}

TEST(spirv_dot_products)
{
    check("cl_khr_integer_dot_product",
          (struct additions){
              "OpCapability Int8 OpCapability DotProductKHR OpCapability DotProductInput4x8BitKHR\n"
              "OpCapability DotProductInput4x8BitPackedKHR",
              "SPV_KHR_integer_dot_product",
              .declarations = "%uchar = OpTypeInt 8 0 %uchar4 = OpTypeVector %uchar 4\n"
                              "%ones = OpConstant %uint 0x01010101 %weights = OpConstant %uint 0x020202ff",
              "%bytes = OpIMul %uint %x %ones %v = OpBitcast %uchar4 %bytes %w = OpBitcast %uchar4 %weights\n"
              "%a = OpSDotKHR %uint %bytes %weights PackedVectorFormat4x8BitKHR\n"
              "%b = OpUDotAccSatKHR %uint %v %w %a\n"
              "%result = OpSUDotAccSatKHR %uint %weights %bytes %b PackedVectorFormat4x8BitKHR"},
          (cl_uint[]){3 * 271, 271, 4 * 271, 15 * 271, 9 * 271, 2 * 271, 6 * 271, 5 * 271});
}

TEST(spirv_rotates_and_shuffles)
{
    check("cl_khr_subgroup_rotate",
          (struct additions){"OpCapability GroupNonUniformRotateKHR OpCapability GroupNonUniformShuffle",
                             "SPV_KHR_subgroup_rotate",
                             .body = "%a = OpGroupNonUniformRotateKHR %uint %three %x %two\n"
                                     "%b = OpGroupNonUniformRotateKHR %uint %three %a %one %two\n"
                                     "%result = OpGroupNonUniformShuffleXor %uint %three %b %two",
                             true},
          (cl_uint[]){2, 9, 15, 4, 1, 3, 5, 6});
}

TEST(spirv_1_4_compares_and_subtracts_pointers)
{
    check("cl_khr_il_program",
          (struct additions){.body = "%second = OpInBoundsPtrAccessChain %pointer %in %one\n"
                                     "%near = OpPtrDiff %uint %second %from %far = OpPtrDiff %ulong %from %in\n"
                                     "%narrow = OpUConvert %uint %far %same = OpPtrEqual %bool %from %second\n"
                                     "%other = OpPtrNotEqual %bool %from %in %a = OpSelect %uint %same %eight %near\n"
                                     "%result = OpSelect %uint %other %a %narrow",
                             true},
          (cl_uint[]){0, 8, -1, -2, -3, -4, -5, -6});
}

TEST(spirv_vectors_from_vectors_of_other_lengths)
{
    check("cl_khr_il_program",
          (struct additions){
              .declarations = "%uint3 = OpTypeVector %uint 3",
              "%pair = OpCompositeConstruct %uint2 %eight %x %triple = OpCompositeConstruct %uint3 %one %pair\n"
              "%mixed = OpVectorShuffle %uint3 %pair %triple 4 0xffffffff 0\n"
              "%a = OpCompositeExtract %uint %mixed 0 %b = OpCompositeExtract %uint %mixed 2\n"
              "%result = OpIAdd %uint %a %b"},
          (cl_uint[]){11, 9, 12, 23, 17, 10, 14, 13});
}

TEST(spirv_variables_start_with_their_initial_value)
{
    check("cl_khr_il_program",
          (struct additions){
              .declarations =
                  "%private = OpTypePointer Function %uint %unary = OpTypeFunction %uint %uint\n"
                  "%add = OpFunction %uint None %unary %p = OpFunctionParameter %uint %start = OpLabel\n"
                  "%sum = OpVariable %private Function %two %old = OpLoad %uint %sum %new = OpIAdd %uint %old %p\n"
                  "OpStore %sum %new OpReturnValue %new OpFunctionEnd",
              "%a = OpFunctionCall %uint %add %x %result = OpFunctionCall %uint %add %a"},
          (cl_uint[]){7, 5, 8, 19, 13, 6, 10, 9});
}

TEST(spirv_1_4_copies)
{
    check("cl_khr_il_program",
          (struct additions){.decorations = "OpDecorateString %x UserSemantic \"input\"\n"
                                            "OpMemberDecorateString %inner 0 UserSemantic \"member\"",
                             "%inner = OpTypeStruct %uint %twin = OpTypeStruct %uint %size = OpConstant %uint 4\n"
                             "%inners = OpTypeArray %inner %two %twins = OpTypeArray %twin %two\n"
                             "%outer = OpTypeStruct %uint %inners %other = OpTypeStruct %uint %twins",
                             "OpCopyMemory %own %from Aligned 4 Volatile|Aligned 2 %a = OpLoad %uint %own\n"
                             "OpCopyMemorySized %own %in %size Volatile Aligned 4 %b = OpLoad %uint %own\n"
                             "%first = OpCompositeConstruct %inner %zero %second = OpCompositeConstruct %inner %a\n"
                             "%both = OpCompositeConstruct %inners %first %second\n"
                             "%whole = OpCompositeConstruct %outer %b %both %copy = OpCopyLogical %other %whole\n"
                             "%c = OpCompositeExtract %uint %copy 0 %d = OpCompositeExtract %uint %copy 1 1 0\n"
                             "%result = OpIAdd %uint %c %d",
                             true},
          (cl_uint[]){6, 4, 7, 18, 12, 5, 9, 8});
}

/* What DPC++ and the translator from LLVM emit, and Intel's driver takes. */

TEST(spirv_hints_are_dropped)
{
    check("cl_khr_il_program",
          (struct additions){
              "OpCapability MemoryAccessAliasingINTEL OpCapability !6441 OpCapability FPFastMathModeINTEL",
              "SPV_INTEL_memory_access_aliasing",
              "%domain = OpAliasDomainDeclINTEL %scope = OpAliasScopeDeclINTEL %domain\n"
              "%list = OpAliasScopeListDeclINTEL %scope OpDecorate %from !6442 !0 !1",
              .body = "%y = OpLoad %uint %from Aligned|AliasScopeINTELMask|NoAliasINTELMask 4 %list %list\n"
                      "OpStore %own %y NoAliasINTELMask %list %z = OpLoad %uint %own %result = OpIAdd %uint %x %z"},
          (cl_uint[]){6, 2, 8, 30, 18, 4, 12, 10});
}

TEST(spirv_debugging_information_is_dropped)
{
    check(
        "cl_khr_il_program",
        (struct additions){"OpExtension \"SPV_KHR_non_semantic_info\" %debug = OpExtInstImport \"NonSemantic.Any\"",
                           .declarations = "%early = OpExtInst %void %debug 10 %late %late = OpExtInst %void %debug 1",
                           .body = "%note = OpExtInst %void %debug 29 %x %result = OpIAdd %uint %x %one"},
        (cl_uint[]){4, 2, 5, 16, 10, 3, 7, 6});
}

TEST(spirv_orderings_need_not_be_constants)
{
    check("cl_khr_il_program",
          (struct additions){.body =
                                 "%scope = OpIAdd %uint %one %one %order = OpIMul %uint %eight %two\n"
                                 "OpStore %own %x OpControlBarrier %two %scope %order OpMemoryBarrier %scope %order\n"
                                 "%old = OpAtomicIAdd %uint %own %scope %order %three\n"
                                 "%result = OpAtomicLoad %uint %own %scope %order"},
          (cl_uint[]){6, 4, 7, 18, 12, 5, 9, 8});
}

TEST(spirv_blocks_and_variables_may_come_in_any_order)
{
    check("cl_khr_il_program",
          (struct additions){.declarations = "%private = OpTypePointer Function %uint",
                             .body = "%wide = OpUConvert %ulong %x %kept = OpVariable %private Function\n"
                                     "OpStore %kept %x OpBranch %choose\n"
                                     "%four = OpLabel OpStore %kept %twice OpBranch %end\n"
                                     "%other = OpLabel OpSwitch %x %end 9 %four 1 %end\n"
                                     "%choose = OpLabel %twice = OpIAdd %uint %x %x OpSwitch %wide %other 4 %four\n"
                                     "%end = OpLabel %result = OpLoad %uint %kept"},
          (cl_uint[]){3, 1, 8, 15, 18, 2, 6, 5});
}

/* The entry point does not list the variable. */
static struct additions with_local_sizes(const char *body)
{
    return (struct additions){
        .decorations = "OpDecorate %sizes BuiltIn WorkgroupSize",
        .declarations = format("%%size3 = OpTypeVector %%%s 3 %%to_sizes = OpTypePointer Input %%size3\n"
                               "%%sizes = OpVariable %%to_sizes Input %%byte = OpTypeInt 8 0\n"
                               "%%to_byte = OpTypePointer Input %%byte %%to_long = OpTypePointer Input %%ulong",
                               address_bits() == 64 ? "ulong" : "uint"),
        .capabilities = "OpCapability Int8",
        .body = body,
        .is_1_4 = true};
}

TEST(spirv_builtins_are_read_through_pointers)
{
    const char *wide = "%first = OpInBoundsPtrAccessChain %to_long %sizes %zero %zero %a = OpLoad %ulong %first\n"
                       "%bytes = OpBitcast %to_byte %sizes %on = OpInBoundsPtrAccessChain %to_byte %bytes %eight\n"
                       "%second = OpBitcast %to_long %on %b = OpLoad %ulong %second\n"
                       "%c = OpISub %ulong %a %b %d = OpUConvert %uint %c %result = OpIAdd %uint %x %d";
    const char *narrow = "%first = OpBitcast %input %sizes %a = OpLoad %uint %first\n"
                         "%third = OpInBoundsPtrAccessChain %input %first %two %b = OpLoad %uint %third\n"
                         "%d = OpISub %uint %a %b %result = OpIAdd %uint %x %d";
    check("cl_khr_il_program", with_local_sizes(address_bits() == 64 ? wide : narrow),
          (cl_uint[]){10, 8, 11, 22, 16, 9, 13, 12});

    cl_program program =
        program_with(with_local_sizes("%all = OpBitcast %input %sizes %any = OpPtrAccessChain %input %all %lane\n"
                                      "%result = OpLoad %uint %any"));
    CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    CHECK_CONTAINS(build_log(program), "built-in variable");
}

TEST(spirv_queries_follow_the_extensions)
{
    enum { INSTRUCTION_SETS = 0x12b9, EXTENSIONS, CAPABILITIES, KERNEL = 6, FLOAT16 = 9, FLOAT64 = 10 };
    skip_without("cl_khr_spirv_queries");
    const char *names[64];
    cl_uint numbers[128];
    size_t size;
    OK(clGetDeviceInfo(the_device(), INSTRUCTION_SETS, sizeof names, names, &size));
    CHECK(size && !strcmp(names[0], "OpenCL.std"));
    OK(clGetDeviceInfo(the_device(), EXTENSIONS, sizeof names, names, &size));
    bool has_half_add = false;
    for (size_t i = 0; i < size / sizeof *names; i++)
        has_half_add |= !strcmp(names[i], "SPV_EXT_shader_atomic_float16_add");
    CHECK_EQ(has_half_add, device_has("cl_khr_fp16"));
    OK(clGetDeviceInfo(the_device(), CAPABILITIES, sizeof numbers, numbers, &size));
    uint64_t core = 0;
    for (size_t i = 0; i < size / sizeof *numbers; i++)
        core |= numbers[i] < 64 ? 1ull << numbers[i] : 0;
    CHECK(core >> KERNEL & 1);
    CHECK_EQ(core >> FLOAT16 & 1, device_has("cl_khr_fp16"));
    CHECK_EQ(core >> FLOAT64 & 1, device_has("cl_khr_fp64"));
}
