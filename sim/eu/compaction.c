/* Compacted instructions index tables that are wired into the EU (IVB 4.3 section 5.3; later parts by Mesa and IGA). */
#include "eu/instruction.h"

#include "base/util.h"

static const uint32_t controls[32] = {0x00002, 0x04000, 0x04001, 0x04002, 0x04003, 0x04004, 0x04005, 0x04007,
                                      0x04008, 0x04009, 0x0400D, 0x06000, 0x06001, 0x06002, 0x06003, 0x06004,
                                      0x06005, 0x06007, 0x06009, 0x0600D, 0x06010, 0x06100, 0x08000, 0x08002,
                                      0x08004, 0x08100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100};
static const uint32_t gen7_types[32] = {0x08001, 0x08020, 0x08021, 0x08061, 0x080BD, 0x082FD, 0x083A1, 0x083A5,
                                        0x083BD, 0x08421, 0x08C20, 0x08C21, 0x094A5, 0x09CA4, 0x09CA5, 0x0F3BD,
                                        0x0F79D, 0x0F7BC, 0x0F7BD, 0x0FFBC, 0x0020C, 0x0803D, 0x080A5, 0x08420,
                                        0x094A4, 0x09C84, 0x0A509, 0x0DFBD, 0x0FFBD, 0x0BDAC, 0x0A528, 0x0AD28};
static const uint32_t gen8_types[32] = {0x040001, 0x040040, 0x040041, 0x0400C1, 0x04015D, 0x0405DD, 0x040741, 0x040745,
                                        0x04075D, 0x041041, 0x043040, 0x043041, 0x045145, 0x047144, 0x047145, 0x05C75D,
                                        0x05D71D, 0x05D75C, 0x05D75D, 0x05F75C, 0x00040C, 0x04005D, 0x040145, 0x041040,
                                        0x045144, 0x047104, 0x049209, 0x05775D, 0x05F75D, 0x04F34C, 0x049248, 0x04B248};
static const uint32_t gen11_types[32] = {
    0x040001, 0x040040, 0x040041, 0x0400C1, 0x040165, 0x040BE5, 0x040941, 0x040945, 0x040965, 0x041041, 0x043040,
    0x043041, 0x045145, 0x047144, 0x047145, 0x064965, 0x065925, 0x065964, 0x065965, 0x067964, 0x00040C, 0x040065,
    0x040145, 0x041040, 0x045144, 0x047104, 0x049209, 0x06F965, 0x067965, 0x04F34C, 0x049248, 0x04B248};
static const uint16_t subregisters[32] = {0x0000, 0x0001, 0x0008, 0x000F, 0x0010, 0x0080, 0x0100, 0x0180,
                                          0x0200, 0x0210, 0x0280, 0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
                                          0x1084, 0x1087, 0x1088, 0x108E, 0x108F, 0x1180, 0x11E8, 0x2000,
                                          0x2180, 0x3000, 0x3C87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701C};
static const uint16_t regions[32] = {0x000, 0x002, 0x010, 0x012, 0x018, 0x020, 0x028, 0x048, 0x050, 0x070, 0x078,
                                     0x300, 0x302, 0x308, 0x310, 0x312, 0x320, 0x328, 0x338, 0x340, 0x342, 0x348,
                                     0x350, 0x360, 0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46A, 0x588};
static const uint32_t ternary_controls[4] = {0x806001, 0x006001, 0x008001, 0x008021};
static const uint64_t ternary_sources[4] = {0x7272720F000, 0x7272720F002, 0x7272720F008, 0x7272720F020};

/* Moves the low bits of a value into bits high to low of the native form, and returns the rest of it. */
static uint64_t deposit(uint64_t native[2], unsigned high, unsigned low, uint64_t value)
{
    unsigned width = high - low + 1;
    native[low / 64] |= (uint64_t)bits(value, width - 1, 0) << low % 64;
    return value >> width;
}

static void expand_ternary(uint64_t compact, uint64_t native[2])
{
    uint64_t control = ternary_controls[bits(compact, 9, 8)];
    deposit(native, 36, 32, deposit(native, 28, 8, control));

    uint64_t sources = deposit(native, 55, 37, ternary_sources[bits(compact, 11, 10)]);
    deposit(native, 114, 107, deposit(native, 93, 86, deposit(native, 72, 65, sources)));

    deposit(native, 31, 30, bits(compact, 31, 30));
    deposit(native, 62, 56, bits(compact, 18, 12));
    static const uint8_t replicate_bit[3] = {28, 32, 33};
    for (unsigned i = 0; i < 3; i++) {
        unsigned at = 64 + 21 * i;
        deposit(native, at, at, compact >> replicate_bit[i]);
        deposit(native, at + 11, at + 9, compact >> (34 + 3 * i));
        deposit(native, at + 18, at + 12, compact >> (43 + 7 * i));
    }
}

/* Returns whether a source is an immediate. */
static bool expand_control_and_types(enum generation gen, uint64_t compact, uint64_t native[2])
{
    uint64_t control = controls[bits(compact, 12, 8)];
    unsigned types = bits(compact, 17, 13);
    if (gen < GEN8) {
        deposit(native, 90, 89, deposit(native, 31, 31, deposit(native, 23, 8, control)));
        deposit(native, 63, 61, deposit(native, 46, 32, gen7_types[types]));
        return bits(native[0], 38, 37) == 3 || bits(native[0], 43, 42) == 3;
    }
    control = deposit(native, 10, 9, deposit(native, 34, 34, deposit(native, 8, 8, control)));
    deposit(native, 33, 31, deposit(native, 23, 12, control));
    uint64_t rest = deposit(native, 46, 35, (gen == GEN11 ? gen11_types : gen8_types)[types]);
    deposit(native, 63, 61, deposit(native, 94, 89, rest));
    return bits(native[0], 42, 41) == 3 || bits(native[1], 26, 25) == 3;
}

void instruction_expand(const struct part *part, uint64_t compact, uint64_t native[2])
{
    enum opcode opcode = bits(compact, 6, 0);
    native[0] = opcode;
    native[1] = 0;
    if (opcodes[opcode].sources == 3) {
        if (part->gen < GEN8)
            fatal("this part has no compacted three-source instructions");
        expand_ternary(compact, native);
        return;
    }

    bool has_immediate = expand_control_and_types(part->gen, compact, native);
    deposit(native, 27, 24, compact >> 24);
    deposit(native, 28, 28, compact >> 23);
    deposit(native, 60, 53, compact >> 40);
    deposit(native, 76, 69, compact >> 48);
    deposit(native, 88, 77, regions[bits(compact, 34, 30)]);
    uint64_t last_subregister = deposit(native, 68, 64, deposit(native, 52, 48, subregisters[bits(compact, 22, 18)]));
    if (has_immediate) {
        deposit(native, 127, 96, sign_extend(bits(compact, 39, 35) << 8 | bits(compact, 63, 56), 13));
    } else {
        deposit(native, 100, 96, last_subregister);
        deposit(native, 108, 101, compact >> 56);
        deposit(native, 120, 109, regions[bits(compact, 39, 35)]);
    }
}
