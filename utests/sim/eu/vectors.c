/* The vector handlers against the reference, on random instructions and registers. */
#include "bench.h"

#include "eu/operands.h"

#include <math.h>

#define PICK(...) ((const unsigned[]){__VA_ARGS__}[test_random() % COUNT_OF(((const unsigned[]){__VA_ARGS__}))])

static bool one_in(unsigned count)
{
    return test_random() % count == 0;
}

static enum type random_type(enum type like)
{
    if (!one_in(3))
        return like;
    if (type_is_float(like))
        return like == TYPE_DF ? TYPE_DF : PICK(TYPE_F, TYPE_HF);
    return PICK(TYPE_UB, TYPE_B, TYPE_UW, TYPE_W, TYPE_UD, TYPE_D);
}

static struct operand random_source(enum type type, bool may_be_immediate)
{
    struct operand source = {.file = FILE_GRF, .type = type, .width = 1, .vstride = PICK(0, 1, 1, 1, 2, 4)};
    if (may_be_immediate && one_in(3) && type_size(type) > 1) {
        source.type = type == TYPE_W && one_in(3) ? PICK(TYPE_V, TYPE_UV) : type;
        source.file = FILE_IMMEDIATE;
        source.immediate = test_random() >> PICK(0, 0, 33, 59);
        return source;
    }
    if (one_in(6)) {
        source.width = PICK(2, 4);
        source.hstride = PICK(0, 1, 2);
    }
    source.offset =
        test_random() % 6 * REGISTER_SIZE + (one_in(2) ? test_random() % REGISTER_SIZE & -type_size(type) : 0);
    if (one_in(12) && type_size(type) == 4) {
        source.file = FILE_ACCUMULATOR;
        source.offset = AT_ACCUMULATOR;
        source.vstride = MIN(source.vstride, 1);
    }
    source.negate = one_in(6);
    source.absolute = one_in(10);
    return source;
}

static void choose_opcode(struct instruction *inst, bool is_float)
{
    inst->opcode =
        is_float ? PICK(OP_MOV, OP_MOV, OP_SEL, OP_CSEL, OP_CMP, OP_ADD, OP_MUL, OP_MAD, OP_MAC, OP_FRC, OP_RNDD,
                        OP_RNDU, OP_RNDE, OP_RNDZ, OP_MATH)
                 : PICK(OP_MOV, OP_MOV, OP_SEL, OP_CMP, OP_NOT, OP_AND, OP_OR, OP_XOR, OP_SHL, OP_SHR, OP_ASR, OP_ROL,
                        OP_ROR, OP_ADD, OP_MUL, OP_MAD, OP_MACH, OP_ADDC, OP_SUBB, OP_LZD, OP_CBIT, OP_BFI2);
    inst->source_count = opcodes[inst->opcode].sources;
    inst->writes_accumulator =
        inst->opcode == OP_ADDC || inst->opcode == OP_SUBB || (inst->opcode == OP_MACH && !one_in(4));
    if (inst->opcode == OP_MATH) {
        inst->function = PICK(MATH_INV, MATH_SQRT, MATH_RSQ, MATH_EXP, MATH_FDIV);
        inst->source_count = inst->function == MATH_FDIV ? 2 : 1;
    } else if (inst->opcode == OP_CMP || inst->opcode == OP_CSEL || one_in(4)) {
        inst->condition = PICK(IF_EQ, IF_NE, IF_GT, IF_GE, IF_LT, IF_LE, IF_UNORDERED);
    }
}

static struct instruction random_instruction(void)
{
    enum type type = PICK(TYPE_D, TYPE_UD, TYPE_W, TYPE_UW, TYPE_Q, TYPE_UQ, TYPE_F, TYPE_F, TYPE_HF, TYPE_DF);
    struct instruction inst = {
        .channels = PICK(1, 2, 4, 8, 8, 16, 16), .flag = test_random() % 2 * 2, .no_mask = one_in(3)};
    choose_opcode(&inst, type_is_float(type));
    inst.first_channel = test_random() % MAX_CHANNELS & -MAX(inst.channels, 4);
    inst.predicate = one_in(3) && !(inst.opcode == OP_SEL && inst.condition);
    inst.invert_predicate = inst.predicate && one_in(2);
    inst.saturate = one_in(6) && inst.opcode != OP_CMP;
    for (unsigned i = 0; i < inst.source_count; i++)
        inst.src[i] = random_source(random_type(type), i + 1 == inst.source_count);
    inst.execution_type = instruction_execution_type(&inst);

    enum type to =
        one_in(5) ? PICK(TYPE_F, TYPE_D, TYPE_UD, TYPE_W, TYPE_UB, TYPE_DF, TYPE_Q, TYPE_HF) : random_type(type);
    inst.dst = (struct operand){.file = FILE_GRF, .type = to, .hstride = PICK(1, 1, 1, 2, 4)};
    inst.dst.offset =
        test_random() % 6 * REGISTER_SIZE + (one_in(3) ? test_random() % REGISTER_SIZE & -type_size(to) : 0);
    if (one_in(8)) {
        inst.dst.file = one_in(2) || type_size(to) != 4 ? FILE_NULL : FILE_ACCUMULATOR;
        inst.dst.offset = inst.dst.file == FILE_NULL ? AT_NULL : AT_ACCUMULATOR;
        inst.dst.hstride = 1;
    }
    inst.execution_type = instruction_execution_type(&inst);
    return inst;
}

static uint32_t random_dword(void)
{
    if (one_in(2))
        return test_random();
    return PICK(0, 1, 31, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 0x7F800000, 0xFF800000, 0x7FC00000, 0x00400000,
                0x00800000, 0x3F800000, 0xBF000000, 0x40200000, 0x4F000000, 0x4F800000, 0xCF000000, 0x3C003800,
                0x00017BFF, 0x8000FFFF, 0xB0000000);
}

static void randomise(struct thread *thread)
{
    for (unsigned i = 0; i < 8 * REGISTER_SIZE; i += 4)
        store_dword(thread->registers + i, random_dword());
    for (unsigned i = 0; i < 2 * REGISTER_SIZE; i += 4) {
        store_dword(thread->registers + AT_ACCUMULATOR + i, random_dword());
        store_dword(thread->registers + AT_FLAG + i, test_random());
        thread->dword_accumulator_high[i / 4] = (int32_t)random_dword();
    }
    thread->enabled = one_in(2) ? UINT32_MAX : test_random();
    thread_set_control(thread, (one_in(4) ? test_random() & 0x4C0 : 0x4C0) | (one_in(3) ? test_random() & 0x30 : 0));
}

static void equate_nans(const struct instruction *inst, const struct thread *expected, struct thread *got)
{
    for (unsigned channel = 0; type_is_float(inst->dst.type) && channel < inst->channels; channel++) {
        unsigned place = inst->dst.offset + element_offset(inst, &inst->dst, channel);
        uint64_t raw = element_bits(expected, &inst->dst, place, 0);
        if (isnan(float_of_bits(inst->dst.type, raw)) &&
            isnan(float_of_bits(inst->dst.type, element_bits(got, &inst->dst, place, 0))))
            element_write(got, &inst->dst, place, raw);
    }
}

static void compare(const struct op *op, const struct thread *before)
{
    static struct thread expected, got;
    expected = got = *before;
    reference_run(&expected, op);
    op->run(&got, op);
    equate_nans(&op->inst, &expected, &got);
    if (!memcmp(expected.registers, got.registers, AT_NULL) &&
        !memcmp(expected.dword_accumulator_high, got.dword_accumulator_high, sizeof got.dword_accumulator_high))
        return;
    char text[256];
    unsigned at = 0;
    while (at < AT_NULL && load_dword(expected.registers + at) == load_dword(got.registers + at))
        at += 4;
    instruction_describe(&op->inst, false, text, sizeof text);
    FAIL("%s on %s with cr0 %#x: byte %u is %#x, expected %#x", text, options.part.name, before->control, at,
         load_dword(got.registers + at), load_dword(expected.registers + at));
}

TEST(vector_handlers_agree_with_the_reference)
{
    static const char *const parts[] = {"hsw", "skl", "icl"};
    unsigned compared = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        bench_load(parts[i], "nop");
        bench_start();
        for (unsigned trial = 0; trial < 150000; trial++) {
            struct op op = {.inst = random_instruction()};
            op_prepare(&options.part, &op);
            if (op.run == reference_run)
                continue;
            randomise(bench.group.threads);
            compare(&op, bench.group.threads);
            compared++;
        }
        thread_set_control(bench.group.threads, 0);
    }
    if (!compared)
        test_skip("this build has no vector handlers");
}
