/* Instructions as text, for messages, --trace and --forms. */
#include "eu/instruction.h"

#include "base/util.h"

#include <inttypes.h>

static const char *const type_names[] = {"?", "ub", "b", "uw", "w", "ud", "d", "uq",
                                         "q", "uv", "v", "hf", "f", "df", "vf"};

static void print_location(FILE *out, const struct operand *operand)
{
    static const struct {
        const char *name;
        unsigned offset;
    } files[] = {
        [FILE_GRF] = {"r", 0},
        [FILE_ADDRESS] = {"a", AT_ADDRESS},
        [FILE_ACCUMULATOR] = {"acc", AT_ACCUMULATOR},
        [FILE_FLAG] = {"f", AT_FLAG},
        [FILE_CHANNEL_ENABLE] = {"ce", AT_CHANNEL_ENABLE},
        [FILE_STATE] = {"sr", AT_STATE},
        [FILE_CONTROL] = {"cr", AT_CONTROL},
        [FILE_NOTIFICATION] = {"n", AT_NOTIFICATION},
        [FILE_IP] = {"ip", AT_IP},
        [FILE_TIMESTAMP] = {"tm", AT_TIMESTAMP},
    };
    unsigned offset = operand->offset - files[operand->file].offset;
    if (operand->file == FILE_NULL)
        fputs("null", out);
    else if (operand->file == FILE_IMMEDIATE)
        fprintf(out, "%#" PRIx64, operand->immediate);
    else if (operand->addressing != DIRECT)
        fprintf(out, "r[a0.%u,%d]", operand->address, operand->offset);
    else
        fprintf(out, "%s%u.%u", files[operand->file].name, offset / REGISTER_SIZE,
                offset % REGISTER_SIZE / MAX(type_size(operand->type), 1));
}

static void print_operand(FILE *out, const struct operand *operand)
{
    fprintf(out, " %s%s", operand->negate ? "-" : "", operand->absolute ? "(abs)" : "");
    print_location(out, operand);
    if (operand->type == TYPE_INVALID)
        return;
    if (!operand->width)
        fprintf(out, "<%u>", operand->hstride);
    else if (operand->addressing == INDIRECT_ROWS)
        fprintf(out, "<%u,%u>", operand->width, operand->hstride);
    else if (operand->file != FILE_IMMEDIATE)
        fprintf(out, "<%u;%u,%u>", operand->vstride, operand->width, operand->hstride);
    fprintf(out, ":%s", type_names[operand->type]);
}

/* Signedness, strides and widths would multiply the forms without making any of them less certain. */
static void print_operand_form(FILE *out, const struct operand *operand)
{
    static const char *const files[] = {
        "", "", "", "a0:", "acc:", "flag:", "ce0:", "sr0:", "cr0:", "n0:", "ip:", "tm0:"};
    const char *type = type_names[operand->type];
    const char *indirect = operand->addressing == INDIRECT ? "[a0]:" : "[a0 rows]:";
    fprintf(out, " %s%s", operand->addressing == DIRECT ? files[operand->file] : indirect, type + (*type == 'u'));
}

static void print_name(FILE *out, const struct instruction *inst)
{
    static const char *const functions[] = {"", "inv",  "log", "exp",    "sqrt", "rsq",  "sin",  "cos",
                                            "", "fdiv", "pow", "divmod", "iqot", "irem", "invm", "rsqtm"};
    fputs(inst->is_scattered ? "smov" : opcodes[inst->opcode].name, out);
    if (inst->opcode == OP_MATH)
        fprintf(out, ".%s", functions[inst->function]);
    fprintf(out, "%s%s", inst->saturate ? ".sat" : "", inst->branch_control ? ".b" : "");
}

static void print_form(FILE *out, const struct instruction *inst)
{
    print_name(out, inst);
    if (is_alu(inst)) {
        print_operand_form(out, &inst->dst);
        for (unsigned i = 0; i < inst->source_count; i++)
            print_operand_form(out, &inst->src[i]);
    } else if (inst->descriptor_in_address || (opcodes[inst->opcode].category == ON_FLOW && inst->source_count)) {
        fputs(" register", out);
    }
    fputs(inst->writes_accumulator ? " AccWrEn" : "", out);
}

static void print_instruction(FILE *out, const struct instruction *inst)
{
    static const char *const conditions[] = {"", "eq", "ne", "gt", "ge", "lt", "le", "", "ov", "un"};
    fputs(inst->no_mask ? "(W) " : "", out);
    if (inst->predicate)
        fprintf(out, "(%sf%u.%u) ", inst->invert_predicate ? "~" : "", inst->flag / 2, inst->flag % 2);
    print_name(out, inst);
    fprintf(out, " (%u|M%u)", inst->channels << inst->paired, inst->first_channel);
    if (inst->condition)
        fprintf(out, " (%s)f%u.%u", conditions[inst->condition], inst->flag / 2, inst->flag % 2);
    if (is_alu(inst) || inst->dst.file != FILE_NULL)
        print_operand(out, &inst->dst);
    for (unsigned i = 0; i < inst->source_count; i++)
        print_operand(out, &inst->src[i]);
    if (inst->has_jip)
        fprintf(out, " %d", inst->jip);
    if (inst->has_uip)
        fprintf(out, " %d", inst->uip);
    if (opcodes[inst->opcode].category == ON_MESSAGES)
        fprintf(out, " %#x %#x%s", inst->unit, inst->descriptor, inst->ends_thread ? " {EOT}" : "");
    fprintf(out, "%s%s", inst->writes_accumulator ? " {AccWrEn}" : "", inst->align16 ? " {Align16}" : "");
}

void instruction_describe(const struct instruction *inst, bool form_only, char *text, size_t size)
{
    FILE *out = fmemopen(text, size, "w");
    if (!out)
        fatal("the host is out of memory");
    (form_only ? print_form : print_instruction)(out, inst);
    fclose(out);
}
