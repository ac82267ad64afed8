#include "isa/disassemble.h"

#include "isa/descriptor.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { OFFSET_COLUMNS = 12, PREDICATE_COLUMNS = 9, OPCODE_COLUMNS = 22, OPERAND_COLUMNS = 20 };

struct line {
    char text[320];
    size_t length, column;
};

__attribute__((format(printf, 2, 3))) static void append(struct line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    line->length += strlen(line->text + line->length);
}

/* Ends a field of so many columns, or of more if its text needs them. */
static void end_field(struct line *line, unsigned columns)
{
    line->column += columns;
    append(line, "%*s", line->length < line->column ? (int)(line->column - line->length) : 1, "");
}

static void append_flag(struct line *line, unsigned flag)
{
    append(line, "f%u.%u", flag / 2, flag % 2);
}

static void append_predicate(struct line *line, const struct isa_inst *inst)
{
    static const char *const groups[16] = {[ISA_ANY8] = ".any8h", [ISA_ANY16] = ".any16h", [ISA_ANY32] = ".any32h"};
    if (inst->predicate) {
        append(line, "(%s%s", inst->no_mask ? "W&" : "", inst->inverts_predicate ? "~" : "");
        append_flag(line, inst->flag);
        append(line, "%s)", groups[inst->predicate] ? groups[inst->predicate] : "");
    } else if (inst->no_mask) {
        append(line, "(W)");
    }
    end_field(line, PREDICATE_COLUMNS);
}

static void append_opcode(struct line *line, const struct isa_inst *inst)
{
    static const char functions[16][5] = {"",    "inv", "log",  "exp", "sqt", "rsqt", "sin",
                                          "cos", "",    "fdiv", "pow", "",    "iqot", "irem"};
    static const char conditions[16][3] = {"", "eq", "ne", "gt", "ge", "lt", "le"};
    append(line, "%s%s", isa_opcodes[inst->opcode].name, inst->is_backward ? ".b" : "");
    if (inst->opcode == ISA_MATH)
        append(line, ".%s", functions[inst->function]);
    if (!isa_opcode_has(inst->opcode, ISA_LANELESS))
        append(line, " (%u|M%u)", inst->lanes, inst->first_lane);
    if (inst->condition) {
        append(line, " (%s)", conditions[inst->condition]);
        append_flag(line, inst->flag);
    }
    end_field(line, OPCODE_COLUMNS);
}

static void append_register(struct line *line, struct isa_operand operand)
{
    static const char files[16][4] = {
        [ISA_ADDRESS >> 4] = "a",  [ISA_ACCUMULATOR >> 4] = "acc", [ISA_FLAG >> 4] = "f",      [ISA_STATE >> 4] = "sr",
        [ISA_CONTROL >> 4] = "cr", [ISA_NOTIFICATION >> 4] = "n",  [ISA_TIMESTAMP >> 4] = "tm"};
    unsigned element = operand.offset / isa_size(operand);
    if (operand.addressing != ISA_DIRECT && operand.displacement)
        append(line, "r[a0.%u,%d]", operand.reg, operand.displacement);
    else if (operand.addressing != ISA_DIRECT)
        append(line, "r[a0.%u]", operand.reg);
    else if (operand.file == ISA_GRF)
        append(line, "r%u.%u", operand.reg, element);
    else if (operand.reg == ISA_NULL || operand.reg == ISA_IP)
        append(line, operand.reg == ISA_NULL ? "null" : "ip");
    else
        append(line, "%s%u.%u", files[operand.reg >> 4], operand.reg & 15, element);
}

static double half_value(unsigned bits)
{
    enum { FRACTION_BITS = 10, IMPLICIT_ONE = 1 << FRACTION_BITS, SPECIAL = 31, BIAS = 15, SIGN = 1 << 15 };
    int exponent = (int)(bits >> FRACTION_BITS & SPECIAL);
    unsigned fraction = bits % IMPLICIT_ONE;
    double size = ldexp(fraction, 1 - BIAS - FRACTION_BITS);
    if (exponent == SPECIAL)
        size = fraction ? NAN : INFINITY;
    else if (exponent)
        size = ldexp(IMPLICIT_ONE + fraction, exponent - BIAS - FRACTION_BITS);
    return bits & SIGN ? -size : size;
}

/* In decimal if six or seven digits give the number back. */
static void append_float(struct line *line, struct isa_operand src)
{
    union {
        uint64_t bits;
        float single;
        double wide;
    } number = {src.bits};
    double value = src.type == ISA_DF ? number.wide : number.single;
    if (src.type == ISA_HF)
        value = half_value(src.bits);
    for (int is_scientific = 0; is_scientific < 2 && isfinite(value); is_scientific++) {
        char digits[32];
        snprintf(digits, sizeof digits, is_scientific ? "%e" : "%g", value);
        double parsed = strtod(digits, NULL);
        if ((src.type == ISA_DF ? parsed : (float)parsed) == value) {
            append(line, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
            return;
        }
    }
    if (isinf(value))
        append(line, "%g", value);
    else
        append(line, "0x%" PRIX64, src.bits);
}

static void append_immediate(struct line *line, struct isa_operand src)
{
    unsigned unused = 64 - 8 * isa_size(src);
    if (isa_types[src.type].is_float)
        append_float(line, src);
    else if (isa_types[src.type].is_signed)
        append(line, "%" PRId64, (int64_t)(src.bits << unused) >> unused);
    else
        append(line, "0x%" PRIX64, src.bits);
}

static void append_source(struct line *line, const struct isa_inst *inst, unsigned index)
{
    struct isa_operand src = inst->src[index];
    if (src.file == ISA_IMMEDIATE) {
        append_immediate(line, src);
    } else {
        const char *minus = isa_opcode_has(inst->opcode, ISA_LOGICAL) ? "~" : "-";
        append(line, "%s%s", src.negate ? minus : "", src.absolute ? "(abs)" : "");
        append_register(line, src);
        if (index == 2)
            append(line, "<%u>", src.stride);
        else if (isa_source_count(inst) == 3)
            append(line, "<%u;%u>", src.row_stride, src.stride);
        else if (src.addressing == ISA_INDIRECT_PER_LANE)
            append(line, "<%u,%u>", src.width, src.stride);
        else
            append(line, "<%u;%u,%u>", src.row_stride, src.width, src.stride);
    }
    append(line, ":%s", isa_types[src.type].name);
    end_field(line, OPERAND_COLUMNS);
}

static void append_arithmetic(struct line *line, const struct isa_inst *inst)
{
    if (inst->opcode != ISA_WAIT) {
        append(line, "%s", inst->saturate ? "(sat)" : "");
        append_register(line, inst->dst);
        append(line, "<%u>:%s", inst->dst.stride, isa_types[inst->dst.type].name);
        end_field(line, OPERAND_COLUMNS);
    }
    for (unsigned i = 0; i < isa_source_count(inst); i++)
        append_source(line, inst, i);
}

static void append_send(struct line *line, const struct isa_inst *inst)
{
    enum { ENDS_THREAD_SHIFT = 5, SECOND_LENGTH_SHIFT = 6 }; /* in the extended descriptor */
    unsigned extended =
        inst->second_length << SECOND_LENGTH_SHIFT | inst->ends_thread << ENDS_THREAD_SHIFT | inst->function;
    if (isa_is_null(inst->dst))
        append(line, "null");
    else
        append(line, "r%u", inst->dst.reg);
    append(line, ":%s", isa_types[inst->dst.type].name);
    end_field(line, OPERAND_COLUMNS);
    append(line, "r%u", inst->src[0].reg);
    if (inst->opcode == ISA_SENDS)
        append(line, " r%u", inst->src[1].reg);
    end_field(line, OPERAND_COLUMNS);
    append(line, "0x%X 0x%08X", extended, inst->descriptor);
    end_field(line, OPERAND_COLUMNS);
}

static bool has_uip(const struct device_part *part, const struct isa_inst *inst)
{
    return isa_opcodes[inst->opcode].format == ISA_FORMAT_FORK &&
           (inst->opcode == ISA_IF || part->generation >= DEVICE_GEN8);
}

static void append_branch(struct line *line, const struct device_part *part, const struct isa_inst *inst, size_t offset,
                          unsigned options)
{
    if (inst->src[0].file == ISA_GRF) {
        append_register(line, inst->src[0]);
        return;
    }
    append(line, has_uip(part, inst) ? "%d %d" : "%d", inst->jip, inst->uip);
    if (options & ISA_PRINT_OFFSETS) {
        end_field(line, OPERAND_COLUMNS);
        append(line, has_uip(part, inst) ? "// to %04zX, %04zX" : "// to %04zX", offset + inst->jip,
               offset + inst->uip);
    }
}

static void append_options(struct line *line, const struct isa_inst *inst, bool is_compact)
{
    const char *options[] = {inst->writes_accumulator ? "AccWrEn" : NULL, is_compact ? "Compacted" : NULL,
                             inst->ends_thread ? "EOT" : NULL, inst->switches_thread ? "Switch" : NULL};
    const char *separator = "{";
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (options[i]) {
            append(line, "%s%s", separator, options[i]);
            separator = ",";
        }
    }
    if (*separator == ',')
        append(line, "} ");
}

static void append_message(struct line *line, const struct device_part *part, const struct isa_inst *inst)
{
    append(line, "// %s; sends %u%s, gets %u", isa_message_name(part, inst),
           isa_payload_length(inst->descriptor) + inst->second_length,
           isa_has_header(inst->descriptor) ? " with a header" : "", isa_reply_length(inst->descriptor));
}

size_t isa_disassemble_one(FILE *out, const struct device_part *part, const uint8_t *code, size_t size, size_t offset,
                           unsigned options)
{
    struct isa_inst inst;
    struct line line = {0};
    size_t length = isa_decode(part, code + offset, size - offset, &inst);
    bool is_send = isa_opcode_has(inst.opcode, ISA_MESSAGES);
    if (options & ISA_PRINT_OFFSETS) {
        append(&line, "/* %04zX */", offset);
        end_field(&line, OFFSET_COLUMNS);
    }
    append_predicate(&line, &inst);
    if (!inst.opcode) {
        fprintf(out, "%sillegal\n", line.text);
        return length;
    }
    append_opcode(&line, &inst);
    if (is_send)
        append_send(&line, &inst);
    else if (isa_opcode_has(inst.opcode, ISA_BRANCHES))
        append_branch(&line, part, &inst, offset, options);
    else if (isa_opcode_has(inst.opcode, ISA_COMPUTES))
        append_arithmetic(&line, &inst);
    append_options(&line, &inst, length == ISA_COMPACT_SIZE);
    if (is_send && (options & ISA_PRINT_MESSAGES))
        append_message(&line, part, &inst);
    while (line.text[line.length - 1] == ' ')
        line.length--;
    fprintf(out, "%.*s\n", (int)line.length, line.text);
    return length;
}

void isa_disassemble(FILE *out, const struct device_part *part, const uint8_t *code, size_t size, unsigned options)
{
    for (size_t offset = 0; offset < size;)
        offset += isa_disassemble_one(out, part, code, size, offset, options);
}
