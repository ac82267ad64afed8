#include "isa/isa.h"

const struct isa_opcode_info isa_opcodes[ISA_OPCODE_LIMIT] = {
#define X(id, name, number, format, first, last) [number] = {#name, ISA_FORMAT_##format, first, last},
    ISA_OPCODES(X)
#undef X
};

const struct isa_type_info isa_types[ISA_TYPE_COUNT] = {
    [ISA_UD] = {"ud", 4, false, false}, [ISA_D] = {"d", 4, true, false},    [ISA_UW] = {"uw", 2, false, false},
    [ISA_W] = {"w", 2, true, false},    [ISA_UB] = {"ub", 1, false, false}, [ISA_B] = {"b", 1, true, false},
    [ISA_UQ] = {"uq", 8, false, false}, [ISA_Q] = {"q", 8, true, false},    [ISA_HF] = {"hf", 2, true, true},
    [ISA_F] = {"f", 4, true, true},     [ISA_DF] = {"df", 8, true, true},   [ISA_UV] = {"uv", 2, false, false},
};

unsigned isa_source_count(const struct isa_inst *inst)
{
    switch (isa_opcodes[inst->opcode].format) {
    case ISA_FORMAT_UNARY: return 1;
    case ISA_FORMAT_BINARY: return inst->opcode == ISA_MATH && inst->function <= ISA_MATH_COS ? 1 : 2;
    case ISA_FORMAT_TERNARY: return 3;
    default: return 0;
    }
}

bool isa_has_type(const struct isa_inst *inst, enum isa_type type)
{
    for (unsigned i = isa_source_count(inst); i--;)
        if (inst->src[i].type == type)
            return true;
    return inst->dst.type == type;
}
