// Families of opcodes that the grammar's classes do not quite give.
#include "ir/ir.h"

bool op_is_type_by_grammar(uint32_t op) {
    const OpInfo *info = grammar_op(op);
    return info && info->has_result && !info->has_type && info->name[2] == 'T'; // OpType...
}

bool op_is_spec_constant(uint32_t op) {
    switch (op) {
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant:
    case OpSpecConstantComposite:
    case OpSpecConstantOp:
    case OpSpecConstantCompositeReplicateEXT:
    case OpSpecConstantStringAMDX:
    case OpSpecConstantDataKHR:
    case OpSpecConstantTargetINTEL:
    case OpSpecConstantArchitectureINTEL:
    case OpSpecConstantCapabilitiesINTEL: return true;
    default: return false;
    }
}

bool op_is_constant(uint32_t op) {
    switch (op) {
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpConstantComposite:
    case OpConstantSampler:
    case OpConstantNull:
    case OpConstantCompositeReplicateEXT:
    case OpConstantFunctionPointerINTEL:
    case OpConstantStringAMDX:
    case OpConstantSizeOfEXT:
    case OpConstantDataKHR:
    case OpConstantPipeStorage:
    case OpGraphConstantARM: return true;
    default: return op_is_spec_constant(op);
    }
}
