// Constants that hold addresses, which LLVM computes with OpSpecConstantOp.
#include "kernel/repairer.h"

// LLVM 22 counts bytes in a constant access chain whose base is not a pointer to bytes. It cannot be told from the
// module whether the index or the type is wrong.
static bool is_doubtful_address(const Module *module, const Inst *inst) {
    enum { BASE = SPEC_OPERANDS, FIRST_INDEX = BASE + 2 };
    if (inst->op != OpSpecConstantOp || inst->count <= BASE ||
        !IS_ONE_OF(inst->operands[SPEC_OPCODE], OpPtrAccessChain, OpInBoundsPtrAccessChain)) {
        return false;
    }
    Id type = type_pointee(module, ir_type_id(module, inst->operands[BASE]));
    for (uint32_t i = FIRST_INDEX; i < inst->count; i++) {
        const Inst *whole = ir_get(module, type), *index = ir_operand(module, inst, i);
        uint32_t member = whole->op == OpTypeStruct && index->op == OpConstant ? index->operands[0] : 0;
        bool has_parts = IS_ONE_OF(whole->op, OpTypeStruct, OpTypeArray, OpTypeVector);
        type = has_parts && member < whole->count ? whole->operands[member] : 0;
    }
    return type != type_pointee(module, inst->type);
}

void repair_constants(Repairer *repairer) {
    Module *module = repairer->module;
    const Inst *doubtful = NULL;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!doubtful && is_doubtful_address(module, inst)) doubtful = inst;
        bool holds_special = false;
        for (uint32_t i = 0; inst->op == OpConstantComposite && i < inst->count; i++) {
            holds_special |= op_is_spec_constant(ir_operand(module, inst, i)->op);
        }
        if (!holds_special) continue;
        if (doubtful) {
            ir_fail(module, SMELT_INVALID_INPUT, doubtful,
                    "the indexes of this constant address do not lead to its type, so %s cannot be repaired; "
                    "LLVM 22 writes byte offsets here by mistake",
                    ir_describe_id(module, inst->id));
        }
        note(repairer, FaultConstantComposite, inst);
        inst->op = OpSpecConstantComposite;
    }
    if (!doubtful) return;
    smelt_diagnostic where = ir_where(module, doubtful);
    where.severity = SMELT_WARNING;
    job_report(module->job, SMELT_OK, where,
               "the indexes of this constant address do not lead to its type; they count elements here, "
               "but LLVM 22 writes byte offsets by mistake");
}
