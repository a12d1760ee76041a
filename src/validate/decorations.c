// Decorations: what each may be put on, and which exclude each other.
#include "validate/rules.h"

// What a decoration may be put on.
typedef enum Target {
    OnMember = 1 << 0,
    OnVariable = 1 << 1,
    OnParameter = 1 << 2, // or anything else that declares a memory object, if it is a pointer
    OnStruct = 1 << 3,
    OnArrayOrPointer = 1 << 4,
    OnSpecConstant = 1 << 5,
    OnConstant = 1 << 6,
    OnOtherType = 1 << 7,
    OnOther = 1 << 8,
    OnObject = OnVariable | OnParameter,
    OnWhole = (OnOther << 1) - 1 - OnMember,
    OnAnything = OnWhole | OnMember,
    OnNoType = OnAnything & ~(OnStruct | OnArrayOrPointer | OnOtherType),
} Target;

static const uint16_t targets[] = {
    [DecorationRelaxedPrecision] = OnNoType,
    [DecorationSpecId] = OnSpecConstant,
    [DecorationBlock] = OnStruct,
    [DecorationBufferBlock] = OnStruct,
    [DecorationGLSLShared] = OnStruct,
    [DecorationGLSLPacked] = OnStruct,
    [DecorationCPacked] = OnStruct,
    [DecorationRowMajor] = OnMember,
    [DecorationColMajor] = OnMember,
    [DecorationMatrixStride] = OnMember,
    [DecorationArrayStride] = OnArrayOrPointer,
    [DecorationBuiltIn] = OnVariable | OnMember,
    [DecorationInvariant] = OnVariable | OnMember,
    [DecorationLocation] = OnVariable | OnMember,
    [DecorationNoPerspective] = OnObject | OnMember,
    [DecorationFlat] = OnObject | OnMember,
    [DecorationPatch] = OnObject | OnMember,
    [DecorationCentroid] = OnObject | OnMember,
    [DecorationSample] = OnObject | OnMember,
    [DecorationRestrict] = OnObject | OnMember,
    [DecorationVolatile] = OnObject | OnMember,
    [DecorationCoherent] = OnObject | OnMember,
    [DecorationNonWritable] = OnObject | OnMember,
    [DecorationNonReadable] = OnObject | OnMember,
    [DecorationStream] = OnObject | OnMember,
    [DecorationComponent] = OnObject | OnMember,
    [DecorationXfbBuffer] = OnObject | OnMember,
    [DecorationXfbStride] = OnObject | OnMember,
    [DecorationAliased] = OnObject,
    [DecorationConstant] = OnVariable,
    [DecorationIndex] = OnVariable,
    [DecorationBinding] = OnVariable,
    [DecorationDescriptorSet] = OnVariable,
    [DecorationInputAttachmentIndex] = OnVariable,
    [DecorationUniform] = OnWhole,
    [DecorationUniformId] = OnWhole,
    [DecorationSaturatedConversion] = OnWhole,
    [DecorationFuncParamAttr] = OnWhole,
    [DecorationFPRoundingMode] = OnWhole,
    [DecorationFPFastMathMode] = OnWhole,
    [DecorationLinkageAttributes] = OnWhole,
    [DecorationNoContraction] = OnWhole,
    [DecorationAlignment] = OnWhole,
    [DecorationMaxByteOffset] = OnWhole,
    [DecorationAlignmentId] = OnWhole,
    [DecorationMaxByteOffsetId] = OnWhole,
};

static uint32_t allowed_targets(Decoration decoration) {
    if (decoration < COUNT_OF(targets) && targets[decoration]) return targets[decoration];
    if (decoration == DecorationRestrictPointer || decoration == DecorationAliasedPointer) return OnObject;
    if (decoration == DecorationPerPrimitiveEXT) return OnObject | OnMember;
    if (decoration == DecorationUTFEncodedKHR || decoration == DecorationArrayStrideIdEXT) return OnArrayOrPointer;
    if (decoration == DecorationOffsetIdEXT) return OnMember;
    bool is_whole = IS_ONE_OF(decoration, DecorationNoSignedWrap, DecorationNoUnsignedWrap, DecorationNonUniform,
                              DecorationCounterBuffer);
    return is_whole ? OnWhole : OnAnything;
}

static Target target_of(const Validator *v, const Inst *inst) {
    if (is_variable(inst)) return OnVariable;
    if (IS_ONE_OF(inst->op, OpFunctionParameter, OpRawAccessChainNV, OpBufferPointerEXT)) {
        return is(as_type(v, inst->type), ShapePointer) ? OnParameter : OnOther;
    }
    const Type *type = as_type(v, inst->id);
    if (type->id)
        return is(type, ShapeStruct) ? OnStruct : is(type, ShapeArrays | ShapePointer) ? OnArrayOrPointer : OnOtherType;
    if (IS_ONE_OF(inst->op, OpSpecConstant, OpSpecConstantTrue, OpSpecConstantFalse, OpSpecConstantDataKHR))
        return OnSpecConstant;
    return op_is_constant(inst->op) ? OnConstant : OnOther;
}

typedef struct Note {
    const Inst *target;
    uint32_t member;
    Decoration decoration;
    const uint32_t *values;
    const char *name;
} Note;

static void check_target(Validator *v, const Note *note) {
    const Inst *target = note->target;
    uint32_t allowed = allowed_targets(note->decoration);
    if (note->member != NO_MEMBER) {
        REQUIRE(v, allowed & OnMember, "%s cannot be put on a member", note->name);
        return;
    }
    if (note->decoration == DecorationBuiltIn && note->values[0] == BuiltInWorkgroupSize && v->is_shader) {
        allowed = OnConstant | OnSpecConstant;
    }
    REQUIRE(v, allowed & target_of(v, target), "%s cannot be put on %s, which is an %s", note->name,
            name_of(v, target->id), grammar_op_name(target->op));
}

static void check_vulkan_storage(Validator *v, const Note *note, StorageClass storage) {
    bool is_interface = storage == StorageClassInput || storage == StorageClassOutput;
    const char *rule = NULL;
    switch (note->decoration) {
    case DecorationLocation:
    case DecorationComponent:
        is_interface |= storage == StorageClassTileImageEXT ||
                        (storage >= StorageClassCallableDataKHR && storage <= StorageClassShaderRecordBufferKHR) ||
                        storage == StorageClassHitObjectAttributeNV || storage == StorageClassHitObjectAttributeEXT;
        if (!is_interface) rule = "StandaloneSpirv-Location-06672";
        break;
    case DecorationBinding:
    case DecorationDescriptorSet:
        if (!IS_ONE_OF(storage, StorageClassStorageBuffer, StorageClassUniform, StorageClassUniformConstant,
                       StorageClassTileAttachmentQCOM)) {
            rule = "StandaloneSpirv-DescriptorSet-06491";
        }
        break;
    case DecorationInputAttachmentIndex:
        rule = storage == StorageClassUniformConstant ? NULL : "StandaloneSpirv-InputAttachmentIndex-06678";
        break;
    case DecorationFlat:
    case DecorationNoPerspective:
    case DecorationCentroid:
    case DecorationSample: rule = is_interface ? NULL : "StandaloneSpirv-Flat-04670"; break;
    case DecorationInvariant: rule = is_interface ? NULL : "StandaloneSpirv-Invariant-04677"; break;
    case DecorationPerVertexKHR:
        rule = storage == StorageClassInput ? NULL : "StandaloneSpirv-PerVertexKHR-06777";
        break;
    case DecorationIndex: REQUIRE(v, storage == StorageClassOutput, "only an output can have an Index"); break;
    default: break;
    }
    if (rule)
        refuse_by(v, rule, NULL, "%s cannot be put on %s, which is %s%s", note->name, name_of(v, note->target->id),
                  storage == NO_STORAGE ? "no variable" : "in ", storage == NO_STORAGE ? "" : storage_name(storage));
}

static void check_component(Validator *v, const Note *note) {
    const Type *pointer = type_of(v, note->target->id);
    REQUIRE(
        v, note->member != NO_MEMBER || pointer->storage == StorageClassInput || pointer->storage == StorageClassOutput,
        "only an input or an output can have a Component");
    const Type *type =
        note->member == NO_MEMBER ? pointer->element : member_type(v, as_type(v, note->target->id), note->member);
    while (is(type, ShapeArray)) type = type->element;
    uint32_t component = note->values[0];
    REQUIRE_VULKAN(v, "Component-10583", is(type, BasicNumber),
                   "only scalars, vectors and arrays of them can have a Component");
    REQUIRE_VULKAN(v, "Component-04920", component <= 3, "a Component cannot be more than 3");
    if (type->width <= 32) {
        REQUIRE_VULKAN(v, "Component-04921", component + type->count <= 4,
                       "the vector does not fit in its location from component %u", component);
        return;
    }
    REQUIRE_VULKAN(v, "Component-07703", type->count <= 2,
                   "a 64-bit vector of more than two components cannot have a Component");
    REQUIRE_VULKAN(v, "Component-04923", component % 2 == 0, "a 64-bit type must start at component 0 or 2");
    REQUIRE_VULKAN(v, "Component-04922", component + 2 * type->count <= 4,
                   "the vector does not fit in its location from component %u", component);
}

static void check_access(Validator *v, const Note *note) {
    if (note->member != NO_MEMBER || note->target->op == OpRawAccessChainNV || note->target->op == OpBufferPointerEXT)
        return;
    const Type *pointer = type_of(v, note->target->id);
    const Type *data = without_array(is_variable(note->target) ? variable_data(v, note->target) : pointer->element);
    bool is_own = is_variable(note->target) &&
                  (pointer->storage == StorageClassFunction || pointer->storage == StorageClassPrivate);
    bool is_buffer = (pointer->storage == StorageClassStorageBuffer && !(data->marks & MarkBufferBlock)) ||
                     pointer->storage == StorageClassTileAttachmentQCOM ||
                     (pointer->storage == StorageClassUniform && (data->contents & HoldsBlock));
    bool is_image = pointer->storage == StorageClassUniformConstant && data->op == OpTypeImage &&
                    data->operands[IMAGE_SAMPLED] != SAMPLED_TEXTURE;
    REQUIRE(v,
            is_buffer || is_image || data->op == OpTypeTensorARM ||
                (is_own && note->decoration == DecorationNonWritable && is_since(v, SPIRV_1_4)),
            "%s is for storage images and buffers, and %s is neither", note->name, name_of(v, note->target->id));
}

void check_fast_math(Validator *v, uint32_t mask) {
    enum { NEEDED = FPFastMathModeAllowContract | FPFastMathModeAllowReassoc };
    REQUIRE(v, !(mask & FPFastMathModeAllowTransform) || (mask & NEEDED) == NEEDED,
            "AllowTransform needs AllowContract and AllowReassoc");
}

static void check_rounding(Validator *v, const Note *note) {
    Op op = note->target->op;
    bool is_rounded_arithmetic = (op == OpFDiv || op == OpExtInst) && has(v, CapabilityRoundedDivideSqrtINTEL);
    REQUIRE(v,
            op == OpFConvert ||
                (!v->is_shader && (is_rounded_arithmetic || (op >= OpConvertFToU && op <= OpConvertUToF))),
            "only %s can have an FPRoundingMode", v->is_shader ? "OpFConvert" : "a conversion to or from floats");
    REQUIRE_VULKAN(v, "FPRoundingMode-04675", note->values[0] <= FPRoundingModeRTZ,
                   "the rounding mode must be RTE or RTZ");
}

static void check_meaning(Validator *v, const Note *note) {
    const Inst *target = note->target;
    switch (note->decoration) {
    case DecorationBuiltIn: check_built_in(v, note->values[0], target, note->member); break;
    case DecorationComponent: check_component(v, note); break;
    case DecorationNonWritable:
    case DecorationNonReadable: check_access(v, note); break;
    case DecorationFPRoundingMode: check_rounding(v, note); break;
    case DecorationFPFastMathMode: check_fast_math(v, note->values[0]); break;
    case DecorationUniformId: check_execution_scope(v, note->values[0]); FALLTHROUGH;
    case DecorationUniform:
        REQUIRE(v, target->type && op_of(v, target->type) != OpTypeVoid, "only a value can be %s", note->name);
        break;
    case DecorationNoSignedWrap:
    case DecorationNoUnsignedWrap:
        REQUIRE(v, IS_ONE_OF(target->op, OpIAdd, OpISub, OpIMul, OpShiftLeftLogical, OpSNegate, OpExtInst),
                "%s cannot be put on an %s", note->name, grammar_op_name(target->op));
        break;
    case DecorationCooperativeMatrixTransposeEXT:
        REQUIRE(v, is(type_of(v, target->id), AnyCooperative) && grammar_op(target->op)->op_class == ClassConversion,
                "only a conversion of a cooperative matrix can transpose");
        break;
    case DecorationArrayStrideIdEXT:
    case DecorationOffsetIdEXT:
        expect_value(v, note->values[0], ConstantInt32, "the value");
        REQUIRE(v, as_type(v, target->id)->contents & HoldsDescriptor, "%s is only for types that hold descriptors",
                note->name);
        break;
    case DecorationUTFEncodedKHR:
        REQUIRE(v, is(as_type(v, target->id), ShapeArrays) && is_sized(as_type(v, target->id)->element, IntScalar, 8),
                "only an array of bytes can be UTFEncodedKHR");
        break;
    case DecorationCoherent:
    case DecorationVolatile:
        REQUIRE(v, v->memory_model != MemoryModelVulkan, "the Vulkan memory model has no %s decoration", note->name);
        break;
    case DecorationGLSLShared:
    case DecorationGLSLPacked: REQUIRE_VULKAN(v, "GLSLShared-04669", false, "Vulkan has no %s", note->name); break;
    default: break;
    }
}

// The other of a pair that exclude each other, or the decoration itself.
static Decoration rival_of(Decoration decoration) {
    static const Decoration pairs[] = {DecorationBlock,           DecorationBufferBlock,    DecorationRowMajor,
                                       DecorationColMajor,        DecorationRestrict,       DecorationAliased,
                                       DecorationRestrictPointer, DecorationAliasedPointer, DecorationFPFastMathMode,
                                       DecorationNoContraction};
    for (uint32_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i] == decoration) return pairs[i ^ 1];
    }
    return decoration;
}

static void check_repetition(Validator *v, const Note *note, Map *seen) {
    if (IS_ONE_OF(note->decoration, DecorationFuncParamAttr, DecorationUserSemantic, DecorationCacheControlLoadINTEL,
                  DecorationCacheControlStoreINTEL))
        return;
    if (note->target->annotations == v->inst->id && !v->inst->previous) return; // it is alone
    // A member's number and a decoration's each fit in 16 bits.
    uint32_t *first =
        map_at(v->arena, seen,
               map_key(note->target->id, note->member << 16 | MIN(note->decoration, rival_of(note->decoration))));
    REQUIRE(v, !*first, "%s is already decorated with %s", name_of(v, note->target->id),
            grammar_enumerant_name(KindDecoration, *first - 1));
    *first = note->decoration + 1;
}

static void check_decoration(Validator *v, const void *seen) {
    const Inst *inst = v->inst;
    uint32_t payload = annotation_payload(inst);
    Note note = {inst_of(v, operand(v, ANNOTATION_TARGET)), annotation_member(inst), operand(v, payload),
                 &inst->operands[payload + 1], grammar_enumerant_name(KindDecoration, operand(v, payload))};
    check_repetition(v, &note, (Map *)seen);
    if (note.target->op == OpDecorationGroup) return;
    check_target(v, &note);
    if (v->is_vulkan && note.member == NO_MEMBER) check_vulkan_storage(v, &note, type_of(v, note.target->id)->storage);
    check_meaning(v, &note);
}

// The decorations come before the globals, except for those that load made from groups, which come last.
typedef struct Sweep {
    Id next, gap;
    Map seen;
} Sweep;

static void check_decorations_onward(Validator *v, const void *argument) {
    Sweep *sweep = (Sweep *)argument;
    for (; sweep->next < v->module->id_count; sweep->next++) {
        if (sweep->next == sweep->gap) sweep->next = v->module->loaded_count;
        if (sweep->next == v->module->id_count) return;
        v->inst = inst_of(v, sweep->next);
        bool is_faulty = sweep->next < v->module->loaded_count && v->health[sweep->next];
        if (!is_faulty && IS_ONE_OF(v->inst->op, OpDecorate, OpMemberDecorate, OpDecorateId, OpDecorateString,
                                    OpMemberDecorateString, OpMemberDecorateIdEXT)) {
            check_decoration(v, &sweep->seen);
        }
    }
}

void check_decorations(Validator *v) {
    Sweep sweep = {.next = 1, .gap = v->module->sections[SectionGlobals].first};
    while (!run_check(v, NULL, check_decorations_onward, &sweep)) sweep.next++;
}
