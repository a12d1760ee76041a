#include "opt/effects.h"

#include "analysis/c_layout.h"

// Beyond this many links, a chain of pointers is not followed.
enum { LONGEST_DERIVATION = 32 };

static uint8_t annotated_traits(const Module *module, const Inst *inst) {
    uint8_t traits = 0;
    FOR_EACH_ANNOTATION(note, module, inst) {
        if (annotation_is_name(note)) continue;
        const uint32_t *words = &note->operands[annotation_payload(note)];
        switch (words[0]) {
        case DecorationVolatile: traits |= TraitVolatile; break;
        case DecorationCoherent: traits |= TraitCoherent; break;
        case DecorationAliased: traits |= TraitAliased; break;
        case DecorationBlock: traits |= TraitAliased; break; // as Workgroup blocks are, with one another
        case DecorationBufferBlock: traits |= TraitBufferBlock; break;
        case DecorationBuiltIn: traits |= words[1] == BuiltInHelperInvocation ? TraitVolatile : 0; break;
        default: break;
        }
    }
    return traits;
}

static uint8_t own_traits(const Optimizer *optimizer, Id id) {
    if (id < optimizer->trait_count) return optimizer->traits[id];
    return annotated_traits(optimizer->module, ir_get(optimizer->module, id));
}

uint8_t type_traits(const Optimizer *optimizer, Id type) { return own_traits(optimizer, type); }

static uint8_t traits_of_type(const Optimizer *optimizer, const Inst *type) {
    uint8_t traits = annotated_traits(optimizer->module, type);
    switch (type->op) {
    case OpTypeStruct:
        FOR_EACH_USE(member, type) traits |= optimizer->traits[*member];
        return traits;
    case OpTypeArray:
    case OpTypeRuntimeArray: return traits | optimizer->traits[type->operands[TYPE_ELEMENT]];
    case OpTypeBool:
    case OpTypeInt:
    case OpTypeFloat:
    case OpTypeVector:
    case OpTypeVectorIdEXT:
    case OpTypeMatrix:
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV:
    case OpTypeTensorLayoutNV:
    case OpTypeTensorViewNV: return traits;
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: {
        bool is_address = type->operands[POINTER_STORAGE] == StorageClassPhysicalStorageBuffer;
        return is_address || !optimizer->is_structured ? 0 : TraitOpaque;
    }
    default: return TraitOpaque;
    }
}

static bool may_point_to_handle(const Optimizer *optimizer, const Inst *type) {
    if (type->op != OpTypePointer && type->op != OpTypeUntypedPointerKHR) return false;
    return type->operands[POINTER_STORAGE] == StorageClassUniformConstant &&
           (type->op != OpTypePointer || optimizer->traits[type->operands[POINTER_POINTEE]] & TraitOpaque);
}

static void read_modes(Optimizer *optimizer) {
    FOR_EACH_INST(mode, optimizer->module, optimizer->module->sections[SectionExecutionModes]) {
        switch (mode->operands[MODE_MODE]) {
        case ExecutionModeRoundingModeRTZ:
        case ExecutionModeRoundingModeRTPINTEL:
        case ExecutionModeRoundingModeRTNINTEL:
        case ExecutionModeFloatingPointModeALTINTEL:
        case ExecutionModeDenormFlushToZero: optimizer->has_float_modes = true; break;
        case ExecutionModeContractionOff:
        case ExecutionModeFPFastMathDefault:
        case ExecutionModeSignedZeroInfNanPreserve: optimizer->keeps_float_values = true; break;
        default: break;
        }
    }
}

void find_traits(Optimizer *optimizer) {
    const Module *module = optimizer->module;
    optimizer->is_structured =
        !ir_has_capability(module, CapabilityKernel) || ir_has_capability(module, CapabilityShader);
    optimizer->storage_only_ints =
        (ir_has_capability(module, CapabilityInt8) ? 0 : 8) | (ir_has_capability(module, CapabilityInt16) ? 0 : 16);
    optimizer->storage_only_floats = 8 | (ir_has_capability(module, CapabilityFloat16) ? 0 : 16);
    read_modes(optimizer);
    FOR_EACH_INST(import, module, module->sections[SectionImports])
        optimizer->has_commentary |= ext_set_is_non_semantic(import->ext_set) || ext_set_is_debug_info(import->ext_set);
    if (!optimizer->is_structured) {
        CLayout layout = c_layout_build(optimizer->lasting_arena, module);
        optimizer->c_layout = arena_copy(optimizer->lasting_arena, &layout, sizeof layout);
        optimizer->has_generic_pointers = ir_has_capability(module, CapabilityGenericPointer);
    }

    // Types and variables come from the input, and passes add only pointers to them, vectors and the like.
    Id last = 0;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) last = MAX(last, inst->id);
    optimizer->trait_count = last + 1;
    optimizer->traits = NEW_ARRAY(optimizer->lasting_arena, uint8_t, optimizer->trait_count);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (op_is_variable(inst->op)) {
            optimizer->traits[inst->id] = annotated_traits(module, inst);
            optimizer->has_privates |= inst->operands[VARIABLE_STORAGE] == StorageClassPrivate;
            optimizer->variable_traits |=
                optimizer->traits[inst->id] | optimizer->traits[type_pointee(module, inst->type)];
        } else if (!inst->type && op_is_type(inst->op)) {
            optimizer->traits[inst->id] = traits_of_type(optimizer, inst);
            optimizer->loads_handles |= may_point_to_handle(optimizer, inst);
            optimizer->has_samplers |= inst->op == OpTypeSampler;
        }
    }
}

bool type_is_storage_only(const Optimizer *optimizer, Id type) {
    const Inst *inst = ir_get(optimizer->module, type);
    while (inst->op == OpTypeVector || inst->op == OpTypeMatrix || inst->op == OpTypeArray) {
        inst = ir_operand(optimizer->module, inst, TYPE_ELEMENT);
    }
    if (inst->op == OpTypeInt) return (optimizer->storage_only_ints & inst->operands[NUMBER_WIDTH]) != 0;
    return inst->op == OpTypeFloat && (optimizer->storage_only_floats & inst->operands[NUMBER_WIDTH]);
}

static bool is_read_only(StorageClass storage, uint8_t traits) {
    return storage == StorageClassInput || storage == StorageClassUniformConstant ||
           storage == StorageClassPushConstant || (storage == StorageClassUniform && !(traits & TraitBufferBlock));
}

Place place_of(const Optimizer *optimizer, Id pointer) {
    const Module *module = optimizer->module;
    Inst *root = ir_get(module, ir_resolve(module, pointer));
    for (int i = 0; i < LONGEST_DERIVATION && (inst_is_chain(root) || root->op == OpCopyObject); i++) {
        root = ir_get(module, ir_resolve(module, root->operands[CHAIN_BASE]));
    }
    Place place = {root, ir_get(module, root->type)->operands[POINTER_STORAGE], 0};
    if (root->annotations)
        place.traits = inst_is_global(root) ? own_traits(optimizer, root->id) : annotated_traits(module, root);
    place.traits |= type_traits(optimizer, type_pointee(module, root->type));
    if (root->op != OpVariable) { // it may be any of them
        place.traits |= TraitAliased;
        if (place.storage != StorageClassFunction) place.traits |= optimizer->variable_traits;
    }
    if (is_read_only(place.storage, place.traits)) place.traits |= TraitReadOnly;
    return place;
}

static Effect load_effect(const Optimizer *optimizer, const Inst *load) {
    Place place = place_of(optimizer, load->operands[LOAD_POINTER]);
    // On an image, these are about its texels, and not about the handle that is loaded.
    if (place.storage == StorageClassUniformConstant) place.traits &= ~(TraitVolatile | TraitCoherent);
    if (!access_is_plain(load, LOAD_ACCESS) || (place.traits & (TraitVolatile | TraitCoherent))) return EffectOpaque;
    return place.traits & TraitReadOnly ? EffectNone : EffectObserves;
}

static Effect store_effect(const Optimizer *optimizer, const Inst *store) {
    Place place = place_of(optimizer, store->operands[STORE_POINTER]);
    bool is_plain = access_is_plain(store, STORE_ACCESS) && !(place.traits & (TraitVolatile | TraitCoherent));
    return is_plain ? EffectWrites : EffectOpaque;
}

static bool takes_pointer(const Module *module, const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        Op type = ir_type_of(module, *use)->op;
        if (type == OpTypePointer || type == OpTypeUntypedPointerKHR) return true;
    }
    return false;
}

static Effect extended_effect(const Module *module, const Inst *inst) {
    uint32_t number = inst->operands[EXT_NUMBER];
    switch (inst->ext_set) {
    case ExtSetGlsl:
        if (number >= GlslInterpolateAtCentroid && number <= GlslInterpolateAtOffset) return EffectConvergent;
        return number == GlslModf || number == GlslFrexp ? EffectOpaque : EffectNone;
    case ExtSetOpencl: return number == OpenclPrintf || takes_pointer(module, inst) ? EffectOpaque : EffectNone;
    case ExtSetAmdTrinary: return EffectNone;
    default: return EffectOpaque;
    }
}

// Whether a read of an image asks for a texel that is volatile, or made visible.
static bool reads_shared_texel(const Optimizer *optimizer, const Inst *inst) {
    const uint8_t *kinds = inst_kinds(inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        if (kinds[i] != KindImageOperands) continue;
        if (inst->operands[i] & (ImageOperandsVolatileTexel | ImageOperandsNonPrivateTexel)) return true;
    }
    bool is_storage = inst->op == OpImageRead || inst->op == OpImageSparseRead;
    return is_storage && (optimizer->variable_traits & (TraitVolatile | TraitCoherent));
}

static Effect image_effect(const Optimizer *optimizer, const Inst *inst) {
    if (inst->op == OpImageWrite || reads_shared_texel(optimizer, inst)) return EffectOpaque;
    switch (inst->op) {
    case OpImage:
    case OpImageSampleExplicitLod:
    case OpImageSampleDrefExplicitLod:
    case OpImageSampleProjExplicitLod:
    case OpImageSampleProjDrefExplicitLod:
    case OpImageFetch:
    case OpImageQuerySizeLod:
    case OpImageQuerySize:
    case OpImageQueryLevels:
    case OpImageQuerySamples:
    case OpImageSparseTexelsResident: return EffectNone;
    case OpSampledImage: // which must be used in its own block
    case OpImageSampleImplicitLod:
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleProjImplicitLod:
    case OpImageSampleProjDrefImplicitLod:
    case OpImageGather:
    case OpImageDrefGather:
    case OpImageQueryLod: return EffectConvergent;
    default: return EffectObserves;
    }
}

Effect special_effect(const Optimizer *optimizer, const Inst *inst) {
    switch (inst->op) {
    case OpLoad: return load_effect(optimizer, inst);
    case OpStore: return store_effect(optimizer, inst);
    case OpExtInst: return extended_effect(optimizer->module, inst);
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR:
    case OpImageTexelPointer:
    case OpArrayLength:
    case OpUntypedArrayLengthKHR:
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff:
    case OpUndef:
    case OpNop:
    case OpCooperativeMatrixLengthKHR:
    case OpCreateTensorLayoutNV:
    case OpTensorLayoutSetDimensionNV:
    case OpTensorLayoutSetStrideNV:
    case OpTensorLayoutSliceNV:
    case OpTensorLayoutSetClampValueNV:
    case OpTensorLayoutSetBlockSizeNV:
    case OpCreateTensorViewNV:
    case OpTensorViewSetDimensionNV:
    case OpTensorViewSetStrideNV:
    case OpTensorViewSetClipNV: return EffectNone;
    case OpCooperativeMatrixMulAddKHR: return EffectConvergent;
    case OpPhi:
    case OpVariable:
    case OpIsHelperInvocationEXT: return EffectObserves;
    case OpCooperativeMatrixReduceEXT: // calls a function
    case OpCompositeConstructContinuedINTEL: return EffectOpaque;
    default: break;
    }
    switch (grammar_op(inst->op)->op_class) {
    case ClassArithmetic:
    case ClassBit:
    case ClassComposite:
    case ClassConversion:
    case ClassRelationalAndLogical:
        return inst->op < OpSubgroupBallotKHR || inst->op == OpFmaKHR ||
                       (inst->op >= OpSDot && inst->op <= OpSUDotAccSat)
                   ? EffectNone
                   : EffectObserves;
    case ClassDerivative: return EffectConvergent;
    case ClassImage: return image_effect(optimizer, inst);
    case ClassNonUniform: return EffectObserves;
    default: return EffectOpaque;
    }
}

static bool is_safe_divisor(const Module *module, Id id) {
    uint64_t value;
    if (!constant_value(module, id, &value)) return false;
    return value != 0 && sign_extend(value, type_width(module, ir_type_id(module, id))) != -1;
}

static bool has_constant_indexes(const Module *module, const Inst *chain) {
    Id type = type_pointee(module, ir_type_id(module, chain->operands[CHAIN_BASE]));
    for (uint32_t i = CHAIN_INDEXES; i < chain->count; i++) {
        uint64_t index;
        if (!constant_value(module, chain->operands[i], &index) || index >= type_part_count(module, type)) return false;
        type = type_part(module, type, (uint32_t)index);
    }
    return true;
}

// A resource that the shader does not reach need not be bound, but inputs and push constants are there.
static bool is_always_readable(const Module *module, const Inst *pointer) {
    if (inst_is_chain(pointer) && has_constant_indexes(module, pointer))
        pointer = ir_operand(module, pointer, CHAIN_BASE);
    if (pointer->op != OpVariable) return false;
    StorageClass storage = pointer->operands[VARIABLE_STORAGE];
    return storage == StorageClassInput || storage == StorageClassPushConstant;
}

bool can_speculate(const Optimizer *optimizer, const Inst *inst) {
    const Module *module = optimizer->module;
    if (inst_effect(optimizer, inst) != EffectNone) return false;
    if (inst->op == OpLoad) return is_always_readable(module, ir_operand(module, inst, LOAD_POINTER));
    if (inst_is_chain(inst)) return is_always_readable(module, inst);
    Op type = type_scalar(module, inst->type)->op;
    if (type != OpTypeBool && type != OpTypeInt && type != OpTypeFloat && type != OpTypeMatrix) return false;
    if (ir_decoration(module, inst->id, DecorationNoSignedWrap) ||
        ir_decoration(module, inst->id, DecorationNoUnsignedWrap)) {
        return false;
    }
    switch (inst->op) {
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return is_safe_divisor(module, inst->operands[1]);
    case OpConvertFToS: // out of range, these have undefined behaviour, and not just an undefined result
    case OpConvertFToU:
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: return false;
    default: {
        OpClass op_class = grammar_op(inst->op)->op_class;
        return op_class != ClassImage && op_class != ClassMemory;
    }
    }
}

bool is_passed_by_value(const Module *module, const Inst *parameter) {
    FOR_EACH_ANNOTATION(note, module, parameter) {
        if (!annotation_is(note, DecorationFuncParamAttr)) continue;
        if (note->operands[annotation_payload(note) + 1] == FunctionParameterAttributeByVal) return true;
    }
    return false;
}
