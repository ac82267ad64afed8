#include "isa/isa.h"

const struct isa_opcode_info isa_opcodes[ISA_OPCODE_LIMIT] = {
#define X(id, name, number, format, ...) [number] = {#name, ISA_FORMAT_##format, __VA_ARGS__},
    ISA_OPCODES(X)
#undef X
};

const struct isa_type_info isa_types[ISA_TYPE_COUNT] = {
    [ISA_UD] = {"ud", 4, false, false}, [ISA_D] = {"d", 4, true, false},    [ISA_UW] = {"uw", 2, false, false},
    [ISA_W] = {"w", 2, true, false},    [ISA_UB] = {"ub", 1, false, false}, [ISA_B] = {"b", 1, true, false},
    [ISA_UQ] = {"uq", 8, false, false}, [ISA_Q] = {"q", 8, true, false},    [ISA_HF] = {"hf", 2, true, true},
    [ISA_F] = {"f", 4, true, true},     [ISA_DF] = {"df", 8, true, true},   [ISA_UV] = {"uv", 2, false, false},
};

static unsigned math_source_count(enum isa_math_function function)
{
    return function >= ISA_MATH_FDIV ? 2 : 1;
}

unsigned isa_source_count(const struct isa_inst *inst)
{
    switch (isa_opcodes[inst->opcode].format) {
    case ISA_FORMAT_UNARY: return 1;
    case ISA_FORMAT_BINARY: return inst->opcode == ISA_MATH ? math_source_count(inst->function) : 2;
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

struct isa_inst isa_add_to_ip(struct isa_operand bytes)
{
    struct isa_operand ip = isa_arf(ISA_IP, ISA_UD);
    bytes.width = 1;
    return (struct isa_inst){
        .opcode = ISA_ADD, .lanes = 1, .no_mask = true, .switches_thread = true, .dst = ip, .src = {ip, bytes}};
}
