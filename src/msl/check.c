// Lists why a module cannot be Metal. Only what an entry point reaches counts, and capabilities do not: producers
// declare many that they never use. What shows only while raising, such as a layout that Metal cannot express, is
// refused there.
#include "ir/report.h"
#include "msl/raise/raise.h"
#include "msl/raise/rules.h"
#include "msl/slots/slots.h"

typedef struct Checker {
    Msl *msl;
    Ids pending; // globals that are reached, and not yet checked
} Checker;

// ---- Entry points ----

static void check_mode(Msl *msl, const Inst *mode) {
    switch (mode->operands[MODE_MODE]) {
    case ExecutionModeContractionOff: msl->forbids_contraction = true; break;
    case ExecutionModePostDepthCoverage: require(msl, mode, FeaturePostDepthCoverage); break;
    case ExecutionModeSignedZeroInfNanPreserve: msl->fast_math = false; break;
    case ExecutionModeFPFastMathDefault:
        msl->fast_math = false;
        msl->forbids_contraction = true;
        break;
    case ExecutionModeOriginUpperLeft:
    case ExecutionModeOriginLowerLeft:
    case ExecutionModePixelCenterInteger:
    case ExecutionModeEarlyFragmentTests:
    case ExecutionModeDepthReplacing:
    case ExecutionModeDepthGreater:
    case ExecutionModeDepthLess:
    case ExecutionModeDepthUnchanged:
    case ExecutionModeStencilRefReplacingEXT:
    case ExecutionModeLocalSize:
    case ExecutionModeLocalSizeId:
    case ExecutionModeLocalSizeHint:
    case ExecutionModeLocalSizeHintId:
    case ExecutionModeVecTypeHint:
    case ExecutionModeRoundingModeRTE:
    case ExecutionModePixelInterlockOrderedEXT:
    case ExecutionModePixelInterlockUnorderedEXT:
    case ExecutionModeSampleInterlockOrderedEXT:
    case ExecutionModeSampleInterlockUnorderedEXT:
    case ExecutionModeSubgroupUniformControlFlowKHR:
    case ExecutionModeMaximallyReconvergesKHR: break;
    case ExecutionModeDenormPreserve:
        if (mode->operands[MODE_VALUES] == 16) break; // Metal may flush only floats
        FALLTHROUGH;
    default:
        object_to(msl, mode, "Metal has no execution mode like %s",
                  grammar_enumerant_name(KindExecutionMode, mode->operands[MODE_MODE]));
    }
}

// False if there is no use in looking further.
static bool check_entry_points(Msl *msl) {
    Module *module = msl->module;
    if (!msl->entries.count) refuse(msl, NULL, "the module has no entry point");
    FOR_EACH_ITEM(Entry, entry, msl->entries) {
        ExecutionModel stage = entry->stage;
        if (stage == ExecutionModelVertex || stage == ExecutionModelFragment || stage == ExecutionModelGLCompute)
            continue;
        refuse(msl, entry->declaration,
               "%s shaders are not translated to Metal, only vertex, fragment and compute ones",
               grammar_enumerant_name(KindExecutionModel, stage));
    }
    if (is_blocked(msl)) return false;
    FOR_EACH_INST(mode, module, module->sections[SectionExecutionModes]) check_mode(msl, mode);
    return true;
}

// ---- Types and globals ----

// An image or a sampler, an array of them, or a pointer to one of those.
static bool leads_to_handle(const Module *module, Id type) {
    return is_handle(module, ir_op(module, type) == OpTypePointer ? type_pointee(module, type) : type);
}

static void check_storage(Msl *msl, const Inst *type) {
    if (type->operands[POINTER_STORAGE] != StorageClassUniformConstant &&
        leads_to_handle(msl->module, type->operands[POINTER_POINTEE])) {
        refuse(msl, type, "an image or sampler in %s storage is not translated to Metal",
               grammar_enumerant_name(KindStorageClass, type->operands[POINTER_STORAGE]));
    }
    switch (type->operands[POINTER_STORAGE]) {
    case StorageClassPhysicalStorageBuffer:
        require(msl, type, FeatureDeviceAddress);
        msl->has_pointer_values = true;
        break;
    case StorageClassUniformConstant:
    case StorageClassInput:
    case StorageClassUniform:
    case StorageClassOutput:
    case StorageClassWorkgroup:
    case StorageClassPrivate:
    case StorageClassFunction:
    case StorageClassPushConstant:
    case StorageClassImage:
    case StorageClassStorageBuffer: break;
    default:
        refuse(msl, type, "Metal has no storage class like %s",
               grammar_enumerant_name(KindStorageClass, type->operands[POINTER_STORAGE]));
    }
}

static void check_number(Msl *msl, const Inst *type) {
    uint32_t width = type->operands[NUMBER_WIDTH];
    if (type->op == OpTypeInt) {
        if (width == 64) require(msl, type, FeatureInt64);
        else if (width != 8 && width != 16 && width != 32) refuse(msl, type, "Metal has no %u-bit integers", width);
    } else if (type->count <= FLOAT_ENCODING) {
        if (width != 16 && width != 32) refuse(msl, type, "Metal has no %u-bit floats (double)", width);
    } else if (type->operands[FLOAT_ENCODING] == FPEncodingBFloat16KHR) {
        require(msl, type, FeatureBfloat);
    } else {
        refuse(msl, type, "Metal has no %s floats",
               grammar_enumerant_name(KindFPEncoding, type->operands[FLOAT_ENCODING]));
    }
}

static void check_cooperative_matrix(Msl *msl, const Inst *type) {
    enum { SCOPE = 1, ROWS, COLUMNS };
    uint64_t scope = 0, rows = 0, columns = 0;
    constant_value(msl->module, type->operands[SCOPE], &scope);
    constant_value(msl->module, type->operands[ROWS], &rows);
    constant_value(msl->module, type->operands[COLUMNS], &columns);
    require(msl, type, FeatureSimdMatrix);
    msl->has_cooperative_matrices = true;
    if (scope != ScopeSubgroup) refuse(msl, type, "Metal's cooperative matrices have only subgroup scope");
    if (rows != 8 || columns != 8) {
        refuse(msl, type, "Metal's cooperative matrices are 8x8, not %ux%u", (uint32_t)rows, (uint32_t)columns);
    }
    if (type_is_integer(msl->module, type->operands[TYPE_ELEMENT])) {
        refuse(msl, type, "Metal has no cooperative matrices of integers");
    }
}

void check_starts_null(Msl *msl, const Inst *variable) {
    if (variable->count <= VARIABLE_INITIALIZER) return;
    const Inst *initializer = ir_operand(msl->module, variable, VARIABLE_INITIALIZER);
    if (initializer->op == OpConstantNull || initializer->op == OpUndef ||
        is_constant_zero(msl->module, initializer->id))
        return;
    refuse(msl, variable, "a variable in %s storage that starts as other than null is not translated to Metal",
           grammar_enumerant_name(KindStorageClass, variable->operands[VARIABLE_STORAGE]));
}

static void check_variable(Msl *msl, const Inst *variable) {
    Module *module = msl->module;
    const Inst *type = ir_get(module, pointee_of(module, variable->id));
    const Binding *binding = binding_of(msl, variable->id);
    if (variable->operands[VARIABLE_STORAGE] == StorageClassWorkgroup &&
        ir_decoration(module, variable->id, DecorationAliased) && ir_decoration(module, type->id, DecorationBlock)) {
        refuse(msl, variable, "workgroup blocks that alias each other are not translated to Metal");
    }
    if (variable->operands[VARIABLE_STORAGE] == StorageClassWorkgroup) check_starts_null(msl, variable);
    if (variable->operands[VARIABLE_STORAGE] == StorageClassImage)
        refuse(msl, variable, "Metal has no variables in Image storage");
    if (!binding) return;
    const Resource *resource = binding->resource;
    if (resource->kind == SMELT_RESOURCE_OTHER) refuse(msl, variable, "Metal has no uniforms outside a block");
    if (resource->rank > 1) refuse(msl, variable, "Metal has no arrays of arrays of resources");
    if (resource->count == 0 && type->op == OpTypeArray)
        refuse(msl, variable, "this array of resources has no elements");
    else if (resource->count == 0) require(msl, variable, FeatureUnboundedArray);
}

static void check_global(Msl *msl, const Inst *inst) {
    switch (inst->op) {
    case OpTypeInt:
    case OpTypeFloat: check_number(msl, inst); break;
    case OpTypePointer: check_storage(msl, inst); break;
    case OpTypeCooperativeMatrixKHR: check_cooperative_matrix(msl, inst); break;
    case OpVariable: check_variable(msl, inst); break;
    case OpTypeVector:
        if (inst->operands[TYPE_LENGTH] > 4) refuse(msl, inst, "Metal has no vectors of more than four components");
        if (inst->operands[TYPE_LENGTH] == 1) refuse(msl, inst, "Metal has no vectors of one component");
        break;
    case OpTypeArray:
        if (!constant_value(msl->module, inst->operands[TYPE_LENGTH], &(uint64_t){0}))
            refuse(msl, inst, "the length of this array is not known");
        break;
    case OpTypeStruct:
        FOR_EACH_USE(member, inst) {
            if (leads_to_handle(msl->module, *member))
                refuse(msl, inst, "an image or sampler within a struct is not translated to Metal");
        }
        break;
    case OpConstantNull:
    case OpUndef:
        if (leads_to_handle(msl->module, inst->type)) refuse(msl, inst, "Metal has no undefined image or sampler");
        break;
    case OpTypeImage: check_texture_type(msl, inst); FALLTHROUGH;
    case OpTypeSampler: msl->has_textures = true; break;
    case OpTypeRayQueryKHR:
    case OpTypeAccelerationStructureKHR: refuse(msl, inst, "ray tracing is not translated to Metal"); break;
    case OpSpecConstantOp:
        if (find_rule(msl, inst->operands[SPEC_OPCODE])) break;
        refuse(msl, inst, "%s is not translated to Metal", grammar_op_name(inst->operands[SPEC_OPCODE]));
        break;
    case OpTypeVoid:
    case OpTypeBool:
    case OpTypeMatrix:
    case OpTypeSampledImage:
    case OpTypeRuntimeArray:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpConstantComposite:
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant:
    case OpSpecConstantComposite:
    case OpSpecConstantCompositeReplicateEXT:
    case OpConstantSampler:
    case OpString:
    case OpExtInstImport: break;
    default: refuse(msl, inst, "%s is not translated to Metal", grammar_op_name(inst->op));
    }
}

static inline void reach(Checker *checker, Id id) {
    if (checker->msl->is_reached[id]) return;
    checker->msl->is_reached[id] = true;
    if (inst_is_global(ir_get(checker->msl->module, id))) VEC_PUSH(checker->msl->arena, &checker->pending, id);
}

static void check_reached(Checker *checker) {
    for (uint32_t i = 0; i < checker->pending.count; i++) {
        const Inst *inst = ir_get(checker->msl->module, checker->pending.data[i]);
        check_global(checker->msl, inst);
        reach(checker, inst->type);
        FOR_EACH_USE(use, inst) reach(checker, *use);
    }
    checker->pending.count = 0;
}

static void check_type_depths(Module *module) {
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        type->scratch = 0;
        if (!is_aggregate(type) && type->op != OpTypePointer) continue;
        FOR_EACH_USE(use, type) {
            const Inst *part = ir_get(module, *use);
            bool ends_walk = part->op == OpTypePointer && ir_operand(module, part, POINTER_POINTEE)->op == OpTypeStruct;
            type->scratch = MAX(type->scratch, ends_walk || *use > type->id ? 1 : part->scratch + 1);
        }
        if (type->scratch <= MAX_TYPE_DEPTH) continue;
        ir_fail(module, SMELT_LIMIT_EXCEEDED, type, "types nest deeper than the limit for Metal, %d", MAX_TYPE_DEPTH);
    }
}

// ---- Functions ----

static void check_instruction(Checker *checker, const Inst *inst) {
    Msl *msl = checker->msl;
    if (inst->op == OpNop || inst_is_remark(inst)) return;
    reach(checker, inst->type);
    FOR_EACH_USE(use, inst) reach(checker, *use);
    msl->is_reached[inst->id] = true; // which spares its users the look at it
    if (inst->op == OpUndef) check_global(msl, inst);
    msl->has_kills |= inst->op == OpKill || inst->op == OpTerminateInvocation;
    msl->has_access_masks |= (inst->op == OpLoad && inst->count > LOAD_ACCESS) ||
                             (inst->op == OpStore && inst->count > STORE_ACCESS) ||
                             (inst->op == OpCopyMemory && inst->count > COPY_ACCESS);
    if (inst->annotations && ir_decoration(msl->module, inst->id, DecorationNoContraction))
        msl->forbids_contraction = true;

    const Rule *rule = rule_of(msl, inst);
    if (rule) {
        if (rule->feature) require(msl, inst, rule->feature);
        if (rule->check) rule->check(msl, inst);
    } else if (strstr(grammar_op_name(inst->op), "RayQuery")) {
        refuse(msl, inst, "ray tracing is not translated to Metal");
    } else if (inst->op != OpExtInst) {
        refuse(msl, inst, "%s is not translated to Metal", grammar_op_name(inst->op));
    } else {
        const OpInfo *info = grammar_ext_op(inst->ext_set, inst->operands[EXT_NUMBER]);
        refuse(msl, inst, "%s of %s is not translated to Metal", info ? info->name : "an instruction",
               inst_string(ir_operand(msl->module, inst, EXT_SET), 0));
    }
}

static void check_routine(Checker *checker, const Routine *routine) {
    Msl *msl = checker->msl;
    Module *module = msl->module;
    const Inst *definition = ir_get(module, routine->function->id);
    if (!routine->function->first && !has_kernels(msl)) {
        refuse(msl, definition, "the function %s is imported, and has no body", ir_describe_id(module, definition->id));
    }
    reach(checker, definition->type);
    FOR_EACH_INST(parameter, module, routine->function->parameters) {
        reach(checker, parameter->type);
        if (!is_pointer(module, parameter->id)) continue;
        StorageClass storage = storage_of(module, parameter->id);
        msl->passes_buffers |= has_explicit_layout(storage) && storage != StorageClassPhysicalStorageBuffer;
    }
    FOR_EACH_INST_IN(inst, module, routine->function) check_instruction(checker, inst);
    check_reached(checker);
}

// These count even if they are never written.
static void check_outputs(Checker *checker) {
    Msl *msl = checker->msl;
    FOR_EACH_ITEM(Entry, entry, msl->entries) {
        FOR_EACH_ITEM(Id, variable, entry->interface) {
            if (storage_of(msl->module, *variable) == StorageClassOutput) reach(checker, *variable);
        }
    }
    check_reached(checker);
}

void check_module(Msl *msl) {
    Module *module = msl->module;
    if (!check_entry_points(msl)) return;
    check_type_depths(module);
    if (!has_kernels(msl)) {
        assign_slots(msl);
        pull_vertices(msl);
    }
    msl->has_variable_pointers = msl->passes_buffers =
        ir_has_capability(module, CapabilityVariablePointers) ||
        ir_has_capability(module, CapabilityVariablePointersStorageBuffer);

    Checker checker = {.msl = msl};
    msl->checked_count = module->id_count;
    msl->is_reached = NEW_ARRAY(msl->arena, bool, module->id_count);
    FOR_EACH_ITEM(Routine *, routine, msl->routines) check_routine(&checker, *routine);
    if (!has_kernels(msl)) {
        FOR_EACH_ITEM(Entry, entry, msl->entries) check_interface_features(msl, entry);
        check_outputs(&checker);
        check_buffer_features(msl);
        check_immediates(msl);
        check_slots(msl);
    }
    check_default_lengths(msl);
    msl->has_pointer_values |= msl->passes_buffers;
}
