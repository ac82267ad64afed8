/* Loads a run of dwords at any byte through aligned messages. An unaligned one brings only four bytes a lane, and where
 * the lanes are far apart it takes as long as an aligned one of sixteen.
 *
 *     w0, w1, w2 = load (a & ~3);  w3 = load (a + 11 & ~3)
 *     x0 = w1:w0 >> 8 * (a & 3), and so on
 *
 * Each dword that is read holds a byte of the run, so none lies outside the surface. */
#include "ir/builder.h"
#include "opt/opt.h"

enum { MESSAGE_DWORDS = 4 };

static void load_aligned(struct ir_builder *b, const struct ir_inst *run, struct ir_operand address, unsigned count,
                         struct ir_operand *dwords)
{
    struct ir_inst *load = ir_emit(b, IR_LOAD, IR_32, count, &address, 1);
    load->memory = run->memory;
    load->memory.alignment = 4;
    for (unsigned i = 0; i < count; i++)
        dwords[i] = load->defs[i];
}

void opt_realign_load(struct ir_inst *run)
{
    struct ir_builder b = ir_before(run);
    struct ir_operand dwords[OPT_LONGEST_UNALIGNED_RUN / 4 + 1], address = run->srcs[0];
    struct ir_operand first = ir_binary_imm(&b, IR_AND, address, ~3u);
    struct ir_operand last =
        ir_binary_imm(&b, IR_AND, ir_binary_imm(&b, IR_IADD, address, 4 * run->def_count - 1), ~3u);
    for (unsigned i = 0; i < run->def_count; i += MESSAGE_DWORDS) {
        unsigned left = run->def_count - i;
        load_aligned(&b, run, ir_binary_imm(&b, IR_IADD, first, 4 * i), left < MESSAGE_DWORDS ? left : MESSAGE_DWORDS,
                     dwords + i);
    }
    load_aligned(&b, run, last, 1, dwords + run->def_count);

    /* A count is taken modulo 32, so a shift by 32 takes two steps. */
    struct ir_operand down = ir_binary_imm(&b, IR_SHL, address, 3), up = ir_unary(&b, IR_NOT, down);
    for (unsigned i = 0; i < run->def_count; i++) {
        struct ir_operand low = ir_binary(&b, IR_LSHR, dwords[i], down);
        struct ir_operand high = ir_binary(&b, IR_SHL, ir_binary_imm(&b, IR_SHL, dwords[i + 1], 1), up);
        ir_emit(&b, IR_OR, IR_32, 1, (struct ir_operand[]){low, high}, 2)->defs[0] = run->defs[i];
    }
    ir_remove(run);
}
