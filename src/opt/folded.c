// Some values are fine at run time, and as constants make a module invalid, even where they are never reached. Folding
// and unrolling may well make such constants: a negative index of a signed type, and 0 as the size of a copy.
#include "opt/optimizer.h"

static bool is_negative(const Module *module, const Inst *value) {
    if (value->op != OpConstant) return false;
    const Inst *type = ir_get(module, value->type);
    return type->op == OpTypeInt && type->operands[INT_SIGNEDNESS] && value->operands[value->count - 1] >> 31;
}

static bool has_negative_constant(const Module *module) {
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (is_negative(module, inst)) return true;
    }
    return false;
}

// 0 unless it is an access chain. The element of a pointer access chain may be negative.
static uint32_t first_index(const Inst *inst) {
    switch (inst->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain: return CHAIN_INDEXES;
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR: return CHAIN_INDEXES + 1;
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR: return CHAIN_INDEXES + 2;
    default: return 0;
    }
}

// The same bits, unsigned, mean the same.
static void unsign_indexes(Module *module, Inst *inst) {
    for (uint32_t i = first_index(inst); i && i < inst->count; i++) {
        const Inst *index = ir_operand(module, inst, i);
        uint64_t bits;
        if (!is_negative(module, index) || !constant_value(module, index->id, &bits)) continue;
        inst->operands[i] = constant_scalar(module, type_int(module, type_width(module, index->type), false), bits);
    }
}

static bool copies_nothing(const Module *module, const Inst *inst) {
    uint64_t size;
    return inst->op == OpCopyMemorySized && constant_value(module, inst->operands[COPY_SIZE], &size) && !size;
}

static void mend(Module *module, Function *function, bool has_negatives) {
    FOR_EACH_INST_IN(inst, module, function) {
        if (copies_nothing(module, inst)) ir_remove(module, inst);
        else if (has_negatives) unsign_indexes(module, inst);
    }
}

void mend_folded_operands_in(Module *module, Function *function) { mend(module, function, true); }

void mend_folded_operands(const Optimizer *optimizer) {
    Module *module = optimizer->module;
    bool may_copy =
        !optimizer_has(optimizer, OptimizeNeverStored) &&
        (ir_has_capability(module, CapabilityAddresses) || ir_has_capability(module, CapabilityUntypedPointersKHR));
    bool has_negatives = has_negative_constant(module);
    if (!may_copy && !has_negatives) return;
    FOR_EACH_FUNCTION(function, module) mend(module, function, has_negatives);
}
