/* Allocated IR in, instructions out. Lane slots start at r10, wide ones at r70 and uniform dwords at r4.
 * The values %0 and %2 are given. */
#include "emit/emit.h"
#include "ir/analysis.h"
#include "ir/messages.h"
#include "isa/isa.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

static struct ir_kernel *prepared(const char *part, unsigned width, uint32_t debug, const char *text)
{
    char *whole;
    CHECK(asprintf(&whole, "b0: %%0@0, %%2@2 = arguments; %s", text) > 0);
    struct ir_kernel *kernel = parse_kernel(part, whole);
    kernel->record.width = width;
    kernel->debug = debug | DEBUG_VALIDATE;
    kernel->partition =
        (struct ir_partition){.input_registers = 4,
                              .emitter_registers = emit_reserved_registers(kernel),
                              .first_register = {[IR_FILE_LANE] = 10, [IR_FILE_WIDE] = 70, [IR_FILE_UNIFORM] = 4},
                              .capacity = {[IR_FILE_LANE] = 12, [IR_FILE_WIDE] = 4, [IR_FILE_UNIFORM] = 48}};
    ir_for_each_function(function, kernel)
        ir_plan_branches(function);
    return kernel;
}

static struct ir_kernel *emitted(const char *part, unsigned width, uint32_t debug, const char *text)
{
    struct ir_kernel *kernel = prepared(part, width, debug, text);
    emit_kernel(kernel);
    return kernel;
}

/* The opcodes in order, each with its lanes unless those are 1 or the whole width, and without the final two. */
static const char *opcodes(const char *part, unsigned width, uint32_t debug, const char *text)
{
    static char list[4096];
    struct ir_kernel *kernel = emitted(part, width, debug, text);
    list[0] = 0;
    FILE *out = fmemopen(list, sizeof list, "w");
    struct isa_inst inst;
    for (uint32_t offset = 0; offset < kernel->code.count;) {
        bool is_first = !offset;
        offset += isa_decode(kernel->part, kernel->code.items + offset, kernel->code.count - offset, &inst);
        if (inst.opcode == ISA_MOV && inst.dst.reg == 127 && inst.src[0].file == ISA_GRF && !inst.src[0].reg)
            break;
        fprintf(out, inst.lanes == 1 || inst.lanes == width ? "%s%s" : "%s%s%u", is_first ? "" : " ",
                isa_opcodes[inst.opcode].name, inst.lanes);
    }
    fclose(out);
    return list;
}

static void check_opcodes(int line, const char *got, const char *expected)
{
    if (strcmp(got, expected) != 0)
        test_fail(__FILE__, line, "got \"%s\", expected \"%s\"", got, expected);
}

#define CHECK_OPCODES(part, width, text, expected) check_opcodes(__LINE__, opcodes(part, width, 0, text), expected)

#define TEST_LANES "scmp %0@0, 0 [eq writes_flag];"
#define WORK "%1@1 = not %0@0;"

TEST(emission_of_thirty_two_lanes_uses_both_banks)
{
    struct ir_kernel *kernel = emitted("skl", 32, 0, "%1@1 = not %0@2; return");
    struct isa_inst low, high;
    size_t length = isa_decode(kernel->part, kernel->code.items, kernel->code.count, &low);
    isa_decode(kernel->part, kernel->code.items + length, kernel->code.count - length, &high);
    CHECK(low.first_lane == 0 && low.dst.reg == 12 && low.src[0].reg == 14);
    CHECK(high.first_lane == 16 && high.dst.reg == 12 + 24 && high.src[0].reg == 14 + 24);
}

TEST(emission_of_a_diamond_is_structured_everywhere)
{
    const char *text = TEST_LANES "branch b1, b2 [if_flag]; b1:" WORK "jump b3; b2:" WORK "jump b3; b3: return";
    CHECK_OPCODES("ivb", 16, text, "cmp if not else not endif");
    CHECK_OPCODES("skl", 16, text, "cmp if not else not endif");
}

TEST(emission_of_a_loop_that_lanes_leave_at_its_latch)
{
    CHECK_OPCODES("hsw", 8, "jump b1; b1:" WORK TEST_LANES "branch b1, b2 [if_flag]; b2: return", "not cmp while");
}

static const char loop_with_break[] =
    "jump b1; b1:" TEST_LANES "branch b3, b2 [if_flag]; b2:" WORK "jump b1; b3: return";

TEST(emission_of_a_break_uses_goto_or_guards)
{
    CHECK_OPCODES("skl", 16, loop_with_break, "cmp goto not jmpi join");
    CHECK_OPCODES("hsw", 16, loop_with_break, "mov cmp if cmp mov endif cmp if not mov endif mov cmp jmpi");
    CHECK(!strstr(opcodes("skl", 16, DEBUG_NOGOTO, loop_with_break), "goto"));
}

TEST(emission_of_goto_inverts_its_predicate_up_to_gen9)
{
    for (unsigned is_gen11 = 0; is_gen11 < 2; is_gen11++) {
        struct ir_kernel *kernel = emitted(is_gen11 ? "icl" : "skl", 16, DEBUG_NOCOMPACT, loop_with_break);
        struct isa_inst inst;
        isa_decode(kernel->part, kernel->code.items + ISA_NATIVE_SIZE, ISA_NATIVE_SIZE, &inst);
        CHECK(inst.opcode == ISA_GOTO && inst.inverts_predicate == !is_gen11);
        CHECK(inst.jip == 3 * ISA_NATIVE_SIZE && inst.uip == inst.jip);
    }
}

TEST(emission_of_long_code_on_gen7_renews_its_guards)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("jump b1; b1:" TEST_LANES "branch b3, b2 [if_flag]; b2:", out);
    for (unsigned i = 0; i < 20000; i++)
        fputs("%1@1 = xor %0@0, 100000;", out);
    fputs("jump b1; b3: return", out);
    fclose(out);

    struct ir_kernel *kernel = emitted("ivb", 16, 0, text);
    unsigned guards = 0, far_jumps = 0;
    struct isa_inst inst;
    for (uint32_t offset = 0; offset < kernel->code.count;) {
        offset += isa_decode(kernel->part, kernel->code.items + offset, kernel->code.count - offset, &inst);
        guards += inst.opcode == ISA_IF;
        far_jumps += inst.opcode == ISA_ADD && inst.dst.file == ISA_ARF && inst.dst.reg == ISA_IP;
    }
    CHECK_EQ(guards, 4);
    CHECK_EQ(far_jumps, 1);
    free(text);
}

TEST(emission_of_a_comparison_spares_live_flags)
{
    const char *text =
        "scmp %0@0, 0 [eq writes_flag]; scmp %0@0, 1 [eq writes_flag flag=1]; %4:1@4 = scmp %0@0, 2 [eq];"
        "%1@1 = select %0@0, 1 [if_flag]; %3@3 = select %0@0, 1 [if_flag flag=1]; return";
    CHECK_OPCODES("icl", 16, text, "cmp cmp cmp sel sel");
    CHECK_OPCODES("icl", 32, text, "cmp16 cmp16 cmp16 cmp16 mov cmp16 mov mov cmp16 mov sel16 sel16 sel16 sel16");
}

TEST(emission_applies_each_parts_errata)
{
    const char *power = "%1@1 = fpow %0@0, %0@0;" WORK "return", *high = "%1@1 = umul_high %0@0, %2@2; return";
    CHECK_OPCODES("skl", 16, power, "or math nop not");
    CHECK_OPCODES("icl", 16, power, "or math not");
    CHECK_OPCODES("bdw", 16, high, "mul8 mach8 mul8 mach8");
    CHECK_OPCODES("ivb", 16, high, "mul8 mach8 mul8 mach8 mov8");
    CHECK_OPCODES("bdw", 16, "%1@1 = f2s %0@0; return", "mov");
    CHECK_OPCODES("chv", 16, "%1@1 = f2s %0@0; return", "or mov and");
    CHECK_OPCODES("skl", 8, "%1:64@1 = f2f %0@0; return", "or mov");
    CHECK_OPCODES("bxt", 8, "%1:64@1 = f2f %0@0; return", "or mov mov");
}

TEST(emission_of_a_product_of_dwords)
{
    CHECK_OPCODES("skl", 16, "%0@0 = imul %0@0, %2@2; return", "mul");
    CHECK_OPCODES("icl", 16, "%0@0 = imul %0@0, %2@2; return", "mul mul add");
    CHECK_OPCODES("icl", 16, "%0@0 = imul %0@0, -5; return", "mul");
}

TEST(emission_saves_a_broadcast_lane_that_the_result_overwrites)
{
    CHECK_OPCODES("skl", 32, "%1@1 = fadd %0@0.l3, %2@2; return", "or add16 add16");
    CHECK_OPCODES("skl", 32, "%1@0 = fadd %0@0.l3, %2@2; return", "or mov add16 add16");
}

TEST(emission_of_spills)
{
    const char *text = "spill %0@0 [index=64]; %1@1 = fill [index=64]; return";
    CHECK_OPCODES("skl", 16, text, "sends send");
    CHECK_OPCODES("bdw", 16, text, "mov8 mov send send");
}

TEST(emission_of_fences)
{
    const char *local = "send [fence form=10 index=1]; return", *all = "send [fence form=10 index=7]; return";
    CHECK_OPCODES("hsw", 16, local, "send8 mov8");
    CHECK_OPCODES("skl", 16, "send [fence form=10]; return", "");
    CHECK_OPCODES("icl", 16, local, "send8 mov8");
    CHECK_OPCODES("ivb", 16, all, "send8 send8 mov8 mov8");
    CHECK_OPCODES("skl", 16, all, "send8 mov8");
    CHECK_OPCODES("icl", 16, all, "send8 send8 mov8 mov8");
}

TEST(emission_of_a_barrier_and_of_the_end)
{
    const char *barrier = "send [barrier form=11]; return";
    CHECK_OPCODES("skl", 16, barrier, "and8 mov send8 wait");
    CHECK_OPCODES("glk", 16, barrier, "and8 send8 wait");

    /* A flag that nothing reads is read before the end, up to Gen9. */
    CHECK_EQ(emitted("skl", 16, 0, TEST_LANES "return")->statistics.instructions, 4);
    CHECK_EQ(emitted("icl", 16, 0, TEST_LANES "return")->statistics.instructions, 3);
    CHECK_EQ(emitted("skl", 16, 0, TEST_LANES "%1@1 = select %0@0, 1 [if_flag]; return")->statistics.instructions, 4);
}

/* The first instruction with this opcode. */
static struct isa_inst first_of(const struct ir_kernel *kernel, enum isa_opcode opcode)
{
    struct isa_inst inst = {0};
    for (uint32_t offset = 0; inst.opcode != opcode;) {
        CHECK(offset < kernel->code.count);
        offset += isa_decode(kernel->part, kernel->code.items + offset, kernel->code.count - offset, &inst);
    }
    return inst;
}

TEST(emission_finds_uniform_values_in_their_file)
{
    struct isa_inst inst = first_of(emitted("skl", 16, 0, "$1@9 = not 5 [scalar]; return"), ISA_NOT);
    CHECK(inst.lanes == 1 && inst.dst.reg == 5 && inst.dst.offset == 4);
}

TEST(emission_gives_a_block_read_a_lane_for_each_dword)
{
    const char *text = "$1@0 = mov 0 [scalar]; $3@8, $4@9, $5@10, $6@11, $7@12, $8@13, $9@14, $10@15 = send $1@0 "
                       "[scalar load first=1 form=%d surface bytes=4]; return";
    for (int form = MESSAGE_BLOCK; form <= MESSAGE_HALF_BLOCK; form++) {
        char *filled;
        CHECK(asprintf(&filled, text, form) > 0);
        struct isa_inst send = first_of(emitted("hsw", 16, 0, filled), ISA_SEND);
        CHECK(send.no_mask);
        CHECK_EQ(send.lanes, form == MESSAGE_BLOCK ? 8 : 4);
    }
}

TEST(emission_masks_the_channels_that_a_sampler_header_leaves_out)
{
    const char *text = "%1@1 = send %0@0, %2@2 [image_sample form=7 sampler=16 channels=1]; return";
    struct ir_kernel *kernel = emitted("skl", 16, DEBUG_NOCOMPACT, text);
    struct isa_inst mask;
    isa_decode(kernel->part, kernel->code.items + ISA_NATIVE_SIZE, ISA_NATIVE_SIZE, &mask);
    CHECK(mask.opcode == ISA_MOV && mask.dst.offset == 8 && mask.src[0].bits == 0xe000);
}

TEST(emission_compares_dwords_for_a_result)
{
    CHECK_OPCODES("icl", 16, "scmp %0@0.uw0, 7 [lt writes_flag]; return", "cmp");
    const char *narrow = "%1:1@1 = scmp %0@0.uw0, %2@2.uw1 [lt]; return";
    CHECK_OPCODES("icl", 16, narrow, "mov cmp");
    check_opcodes(__LINE__, opcodes("icl", 16, DEBUG_WIDECMP, narrow), "mov mov cmp");
    const char *mixed = "%1:1@1 = scmp %0@0.uw0, 7 [lt]; return";
    CHECK_OPCODES("icl", 16, mixed, "cmp");
    check_opcodes(__LINE__, opcodes("icl", 16, DEBUG_WIDECMP, mixed), "mov cmp");
}

/* The bits that the prologue sets in cr0. */
static unsigned float_modes(const char *part, bool flushes, const char *text)
{
    struct ir_kernel *kernel = prepared(part, 8, 0, text);
    kernel->flushes_denormals = flushes;
    emit_kernel(kernel);
    struct isa_inst first;
    isa_decode(kernel->part, kernel->code.items, kernel->code.count, &first);
    return first.dst.file == ISA_ARF && first.dst.reg == ISA_CONTROL ? first.src[1].bits : 0;
}

TEST(emission_keeps_the_denormals_that_a_kernel_can_see)
{
    enum { DOUBLES = 1 << 6, FLOATS = 1 << 7 };
    const char *sum = "%1@1 = fadd %0@0, %2@2; return";
    CHECK_EQ(float_modes("bdw", false, sum), FLOATS);
    CHECK_EQ(float_modes("bdw", true, sum), 0);
    CHECK_EQ(float_modes("hsw", false, sum), 0);
    CHECK_EQ(float_modes("skl", false, "%1:64@1 = f2f %0@0; return"), FLOATS | DOUBLES);
    CHECK_EQ(float_modes("skl", true, "%1:64@1 = f2f %0@0; return"), DOUBLES);
    CHECK_EQ(float_modes("skl", false, "%1@1 = f2s %0@0; return"), 0);
}

#define INDEX "$9@0 = not 5 [scalar];"
#define FIRST_READ "%1@1 = read_element $9@0 [scale=4];"
#define NEXT_READ "%4@4 = read_element $9@0 [offset=4 scale=4]; return"

TEST(emission_shares_an_address_between_elements_until_a0_is_needed)
{
    CHECK_OPCODES("skl", 16, INDEX FIRST_READ NEXT_READ, "not mul add mov mov");
    CHECK_OPCODES("hsw", 16, INDEX FIRST_READ "return", "not mul add mov8 mov8");
    CHECK_OPCODES("skl", 16, INDEX FIRST_READ "%3@3 = shuffle %0@0, %2@2;" NEXT_READ,
                  "not mul add mov and shl add mov mul add mov");
}
