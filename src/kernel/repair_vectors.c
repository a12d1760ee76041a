// LLVM's vectors have any length, and its optimizer makes use of that. SPIR-V's have 2, 3, 4, 8 or 16 components.
#include "ir/operands.h"
#include "kernel/repairer.h"

// ---- One component ----

static bool is_one_component(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    return inst->op == OpTypeVector && inst->operands[TYPE_LENGTH] == 1 && inst->operands[TYPE_ELEMENT] < type &&
           IS_ONE_OF(ir_operand(module, inst, TYPE_ELEMENT)->op, OpTypeInt, OpTypeFloat, OpTypeBool);
}

// Most instructions mean the same on a scalar. Any that this leaves and that does not, the validator refuses.
static void make_scalar(Module *module, Inst *inst) {
    bool gives_one = is_one_component(module, inst->type);
    if (inst->op == OpCompositeExtract && inst->count > EXTRACT_INDEXES) {
        if (inst->count == EXTRACT_INDEXES + 1 && inst->operands[EXTRACT_INDEXES] == 0 &&
            is_one_component(module, ir_type_id(module, inst->operands[EXTRACT_COMPOSITE]))) {
            ir_rewrite(module, inst, OpCopyObject, inst->operands, 1);
        }
    } else if (gives_one && inst->op == OpCompositeInsert) {
        if (inst->count == INSERT_INDEXES + 1 && inst->operands[INSERT_INDEXES] == 0) {
            ir_rewrite(module, inst, OpCopyObject, inst->operands, 1);
        }
    } else if (gives_one && inst->op == OpCompositeConstruct && inst->count == 1) {
        ir_rewrite(module, inst, OpCopyObject, inst->operands, 1);
    } else if (gives_one && inst->op == OpConstantComposite && inst->count == 1) {
        const Inst *part = ir_operand(module, inst, 0);
        if (op_is_constant(part->op) && part->type == type_scalar(module, inst->type)->id) {
            inst->type = part->type;
            ir_rewrite(module, inst, part->op, part->operands, part->count);
        }
    }
}

static void repair_single_components(Repairer *repairer) {
    Module *module = repairer->module;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (is_one_component(module, inst->id)) note(repairer, FaultOneComponent, inst);
    }
    if (!repairer->counts[FaultOneComponent]) return;
    for (Id id = 1; id < module->loaded_count; id++) make_scalar(module, ir_get(module, id));
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (is_one_component(module, inst->id)) ir_replace(module, inst, inst->operands[TYPE_ELEMENT]);
    }
    ir_resolve_module(module);
}

// ---- Other lengths, as when a load is narrowed to the components that are used ----

static bool has_odd_length(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    if (inst->op != OpTypeVector) return false;
    return inst->operands[TYPE_LENGTH] > 4 && inst->operands[TYPE_LENGTH] < MOST_COMPONENTS &&
           inst->operands[TYPE_LENGTH] != 8;
}

// The struct lacks the vector's padding and alignment.
static bool needs_layout(const Module *module, const Inst *inst) {
    if (IS_ONE_OF(inst->op, OpPtrAccessChain, OpInBoundsPtrAccessChain, OpPtrDiff, OpCopyMemory, OpSpecConstantOp)) {
        FOR_EACH_USE(use, inst) {
            if (has_odd_length(module, type_pointee(module, ir_type_id(module, *use)))) return true;
        }
    } else if (IS_ONE_OF(inst->op, OpTypeStruct, OpTypeArray, OpTypeFunction)) {
        FOR_EACH_USE(use, inst) {
            if (has_odd_length(module, *use)) return true;
        }
    }
    return IS_ONE_OF(inst->op, OpVariable, OpFunctionParameter) &&
           has_odd_length(module, type_pointee(module, inst->type));
}

static void take_shuffle_apart(Module *module, Inst *inst) {
    Id first = ir_type_id(module, inst->operands[SHUFFLE_FIRST]),
       second = ir_type_id(module, inst->operands[SHUFFLE_SECOND]);
    uint32_t count = inst->count - SHUFFLE_COMPONENTS, split = type_components(module, first);
    bool is_odd = has_odd_length(module, first) || has_odd_length(module, second) || has_odd_length(module, inst->type);
    if (!is_odd || !count || count > MOST_COMPONENTS || ir_op(module, inst->type) != OpTypeVector) return;
    Builder builder = builder_before(module, inst);
    Id parts[MOST_COMPONENTS], scalar = ir_get(module, inst->type)->operands[TYPE_ELEMENT];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = inst->operands[SHUFFLE_COMPONENTS + i];
        Id source = inst->operands[place < split ? SHUFFLE_FIRST : SHUFFLE_SECOND];
        parts[i] = place == SHUFFLE_UNDEFINED
                       ? constant_undef(module, scalar)
                       : BUILD(&builder, OpCompositeExtract, scalar, source, place < split ? place : place - split);
    }
    ir_rewrite(module, inst, OpCompositeConstruct, parts, count);
}

// Loads, stores, insertions and extractions mean the same on the struct. Arithmetic, the validator refuses.
static void repair_odd_lengths(Repairer *repairer) {
    Module *module = repairer->module;
    bool has_any = false;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) has_any |= has_odd_length(module, inst->id);
    for (Id id = 1; has_any && id < module->loaded_count; id++) has_any = !needs_layout(module, ir_get(module, id));
    if (!has_any) return;
    for (Id id = 1; id < module->loaded_count; id++) {
        Inst *inst = ir_get(module, id);
        if (inst->op == OpVectorShuffle && inst->parent) take_shuffle_apart(module, inst);
    }
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!has_odd_length(module, inst->id)) continue;
        note(repairer, FaultOddLength, inst);
        Id members[MOST_COMPONENTS];
        for (uint32_t i = 0; i < MOST_COMPONENTS; i++) members[i] = inst->operands[TYPE_ELEMENT];
        ir_rewrite(module, inst, OpTypeStruct, members, inst->operands[TYPE_LENGTH]);
    }
    ir_forget_interned(module);
}

void repair_vectors(Repairer *repairer) {
    if (ir_has_capability(repairer->module, CapabilityVectorAnyINTEL)) return;
    repair_single_components(repairer);
    repair_odd_lengths(repairer);
}
