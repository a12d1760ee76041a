#include "validate/computed.h"

#include "ir/operands.h"

// The counts of a mesh, and the flags of a ray.
static bool is_restricted_by_opcode(uint32_t op, uint32_t index) {
    enum { TRACE_FLAGS = 1, QUERY_FLAGS };
    return op == OpSetMeshOutputsEXT || (op == OpTraceRayKHR && index == TRACE_FLAGS) ||
           (op == OpRayQueryInitializeKHR && index == QUERY_FLAGS);
}

static bool computes_any(const Module *module, const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        uint32_t index = (uint32_t)(use - inst->operands);
        bool is_restricted = IS_ONE_OF(inst_kinds(inst)[index], KindIdScope, KindIdMemorySemantics) ||
                             is_restricted_by_opcode(inst->op, index);
        if (is_restricted && ir_op(module, *use) != OpConstant) return true;
    }
    return false;
}

// A kernel may copy any number of bytes but 0, and the optimizer removes such a copy.
static bool computes_copy_size(const Module *module, const Inst *inst) {
    return inst->op == OpCopyMemorySized && ir_operand(module, inst, COPY_SIZE)->op != OpConstant &&
           ir_has_capability(module, CapabilityShader);
}

// One that folds with no specialization may be an array's length, or any other constant that has a rule.
static bool is_closed_operation(const Module *module, const Inst *inst) {
    if (!IS_ONE_OF(inst->op, OpSpecConstantOp, OpSpecConstantComposite) || ir_op(module, inst->type) == OpTypePointer)
        return false;
    FOR_EACH_USE(use, inst) {
        if (op_is_spec_constant(ir_op(module, *use))) return false;
        if (inst->op == OpSpecConstantOp && inst->operands[SPEC_OPCODE] == OpSelect) break; // the condition is enough
    }
    return true;
}

// Where a pointer or an image comes from may show only once it no longer passes through a variable or a call.
static bool restricts_origins(const Module *module) {
    return ir_has_capability(module, CapabilityVariablePointersStorageBuffer) ||
           ir_has_capability(module, CapabilityTextureSampleWeightedQCOM) ||
           ir_has_capability(module, CapabilityTextureBlockMatchQCOM) ||
           ir_has_capability(module, CapabilityTextureBlockMatch2QCOM);
}

bool computes_restricted_operands(const Module *module) {
    if (restricts_origins(module)) return true;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (is_closed_operation(module, inst)) return true;
    }
    static const Capability reasons[] = {CapabilityKernel,      CapabilityMeshShadingEXT, CapabilityRayTracingKHR,
                                         CapabilityRayQueryKHR, CapabilityAddresses,      CapabilityUntypedPointersKHR};
    bool may = false;
    for (size_t i = 0; i < COUNT_OF(reasons); i++) may = may || ir_has_capability(module, reasons[i]);
    for (Id id = 1; may && id < module->id_count; id++) {
        const Inst *inst = ir_get(module, id);
        if (inst->op == OpLabel || !inst_is_in_module(inst)) continue;
        if (inst->op >= OpControlBarrier ? computes_any(module, inst) : computes_copy_size(module, inst)) return true;
    }
    return false;
}
