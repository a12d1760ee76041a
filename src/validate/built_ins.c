// Vulkan's "Built-In Variables": the type of each, and the stages that may read or write it.
#include "validate/entries.h"

typedef struct Rule {
    BuiltIn built_in;
    Pattern type;
    Stages as_input, as_output;
    // The numbers of the VUIDs: for another stage, for an input or an output in the wrong place, for the type.
    uint16_t stage_rule, input_rule, output_rule, type_rule;
} Rule;

enum {
    BETWEEN = StagesTessellation | StageGeometry, // they take vertices and pass them on
    LAST_BEFORE_RASTER = StageVertex | StageEvaluation | StageGeometry | StagesMesh,
};

static const Rule rules[] = {
    {BuiltInPosition, Float32x4, BETWEEN, BETWEEN | StageVertex | StagesMesh, 4318, 4319, 4320, 4321},
    {BuiltInPointSize, Float32, BETWEEN, BETWEEN | StageVertex | StagesMesh, 4314, 4315, 4316, 4317},
    {BuiltInClipDistance, Float32Array, BETWEEN | StageFragment, BETWEEN | StageVertex | StagesMesh, 4187, 4188, 4189,
     4191},
    {BuiltInCullDistance, Float32Array, BETWEEN | StageFragment, BETWEEN | StageVertex | StagesMesh, 4196, 4197, 4198,
     4200},
    {BuiltInInstanceId, Int32, StagesHit, 0, 4254, 4255, 4255, 4256},
    {BuiltInPrimitiveId, Int32, BETWEEN | StageFragment | StagesHit, StageGeometry | StagesMesh, 4330, 4336, 4334,
     4337},
    {BuiltInInvocationId, Int32, StageControl | StageGeometry, 0, 4257, 4258, 4258, 4259},
    {BuiltInLayer, Int32, StageFragment, LAST_BEFORE_RASTER, 4272, 4274, 4275, 4276},
    {BuiltInViewportIndex, Int32, StageFragment, LAST_BEFORE_RASTER, 4404, 4406, 4407, 4408},
    {BuiltInTessLevelOuter, FourFloat32, StageEvaluation, StageControl, 4390, 4391, 4392, 4393},
    {BuiltInTessLevelInner, TwoFloat32, StageEvaluation, StageControl, 4394, 4395, 4396, 4397},
    {BuiltInTessCoord, Float32x3, StageEvaluation, 0, 4387, 4388, 4388, 4389},
    {BuiltInPatchVertices, Int32, StagesTessellation, 0, 4308, 4309, 4309, 4310},
    {BuiltInFragCoord, Float32x4, StageFragment, 0, 4210, 4211, 4211, 4212},
    {BuiltInPointCoord, Float32x2, StageFragment, 0, 4311, 4312, 4312, 4313},
    {BuiltInFrontFacing, Bool, StageFragment, 0, 4229, 4230, 4230, 4231},
    {BuiltInSampleId, Int32, StageFragment, 0, 4354, 4355, 4355, 4356},
    {BuiltInSamplePosition, Float32x2, StageFragment, 0, 4360, 4361, 4361, 4362},
    {BuiltInSampleMask, Int32Array, StageFragment, StageFragment, 4357, 4358, 4358, 4359},
    {BuiltInFragDepth, Float32, 0, StageFragment, 4213, 4214, 4214, 4215},
    {BuiltInHelperInvocation, Bool, StageFragment, 0, 4239, 4240, 4240, 4241},
    {BuiltInNumWorkgroups, Int32x3, StagesWorkgroup, 0, 4296, 4297, 4297, 4298},
    {BuiltInWorkgroupId, Int32x3, StagesWorkgroup, 0, 4422, 4423, 4423, 4424},
    {BuiltInLocalInvocationId, Int32x3, StagesWorkgroup, 0, 4281, 4282, 4282, 4283},
    {BuiltInGlobalInvocationId, Int32x3, StagesWorkgroup, 0, 4236, 4237, 4237, 4238},
    {BuiltInLocalInvocationIndex, Int32, StagesWorkgroup, 0, 4284, 4285, 4285, 4286},
    {BuiltInSubgroupSize, Int32, StagesAll, 0, 0, 4382, 4382, 4383},
    {BuiltInNumSubgroups, Int32, StagesWorkgroup, 0, 4293, 4294, 4294, 4295},
    {BuiltInSubgroupId, Int32, StagesWorkgroup, 0, 4367, 4368, 4368, 4369},
    {BuiltInSubgroupLocalInvocationId, Int32, StagesAll, 0, 0, 4380, 4380, 4381},
    {BuiltInVertexIndex, Int32, StageVertex, 0, 4398, 4399, 4399, 4400},
    {BuiltInInstanceIndex, Int32, StageVertex, 0, 4263, 4264, 4264, 4265},
    {BuiltInCoreIDARM, Int32, StagesAll, 0, 0, 7599, 7599, 7600},
    {BuiltInCoreCountARM, Int32, StagesAll, 0, 0, 7595, 7595, 7596},
    {BuiltInCoreMaxIDARM, Int32, StagesAll, 0, 0, 7597, 7597, 7598},
    {BuiltInWarpIDARM, Int32, StagesAll, 0, 0, 7603, 7603, 7604},
    {BuiltInWarpMaxIDARM, Int32, StagesAll, 0, 0, 7601, 7601, 7602},
    {BuiltInSubgroupEqMask, Int32x4, StagesAll, 0, 0, 4370, 4370, 4371},
    {BuiltInSubgroupGeMask, Int32x4, StagesAll, 0, 0, 4372, 4372, 4373},
    {BuiltInSubgroupGtMask, Int32x4, StagesAll, 0, 0, 4374, 4374, 4375},
    {BuiltInSubgroupLeMask, Int32x4, StagesAll, 0, 0, 4376, 4376, 4377},
    {BuiltInSubgroupLtMask, Int32x4, StagesAll, 0, 0, 4378, 4378, 4379},
    {BuiltInBaseVertex, Int32, StageVertex, 0, 4184, 4185, 4185, 4186},
    {BuiltInBaseInstance, Int32, StageVertex, 0, 4181, 4182, 4182, 4183},
    {BuiltInDrawIndex, Int32, StagesTask | StagesMesh | StageVertex, 0, 4207, 4208, 4208, 4209},
    {BuiltInPrimitiveShadingRateKHR, Int32, 0, StagesMesh | StageVertex | StageGeometry, 4484, 4485, 4485, 4486},
    {BuiltInDeviceIndex, Int32, StagesAll, 0, 0, 4205, 4205, 4206},
    {BuiltInViewIndex, Int32, StagesAll & ~StageCompute, 0, 4401, 4402, 4402, 4403},
    {BuiltInShadingRateKHR, Int32, StageFragment, 0, 4490, 4491, 4491, 4492},
    {BuiltInTileOffsetQCOM, Int32x2, StageFragment | StageCompute, 0, 10626, 10627, 10627, 10628},
    {BuiltInTileDimensionQCOM, Int32x2, StageFragment | StageCompute, 0, 10629, 10630, 10630, 10631},
    {BuiltInTileApronSizeQCOM, Int32x2, StageFragment | StageCompute, 0, 10632, 10633, 10633, 10634},
    {BuiltInBaryCoordNoPerspAMD, Float32x2, StageFragment, 0, 4157, 4158, 4158, 4159},
    {BuiltInBaryCoordNoPerspCentroidAMD, Float32x2, StageFragment, 0, 4163, 4164, 4164, 4165},
    {BuiltInBaryCoordNoPerspSampleAMD, Float32x2, StageFragment, 0, 4166, 4167, 4167, 4168},
    {BuiltInBaryCoordSmoothAMD, Float32x2, StageFragment, 0, 4172, 4173, 4173, 4174},
    {BuiltInBaryCoordSmoothCentroidAMD, Float32x2, StageFragment, 0, 4175, 4176, 4176, 4177},
    {BuiltInBaryCoordSmoothSampleAMD, Float32x2, StageFragment, 0, 4178, 4179, 4179, 4180},
    {BuiltInBaryCoordPullModelAMD, Float32x3, StageFragment, 0, 4169, 4170, 4170, 4171},
    {BuiltInFragStencilRefEXT, Int32, 0, StageFragment, 4223, 4224, 4224, 4225},
    {BuiltInShaderIndexAMDX, Int32, StagesAll, 0, 0, 9175, 9175, 9176},
    {BuiltInViewportMaskNV, Int32Array, 0, StageVertex | StageMeshNV | StageEvaluation | StageGeometry, 4409, 4410,
     4410, 4411},
    {BuiltInPositionPerViewNV, Anything, BETWEEN, BETWEEN | StageVertex | StageMeshNV, 4322, 4323, 4324, 4325},
    {BuiltInViewportMaskPerViewNV, Int32Array, 0, StagesTessellation | StageVertex | StageMeshNV | StageGeometry, 4412,
     4413, 4413, 4414},
    {BuiltInFullyCoveredEXT, Bool, StageFragment, 0, 4232, 4233, 4233, 4234},
    {BuiltInTaskCountNV, Int32, 0, StageTaskNV, 4384, 4385, 4385, 4386},
    {BuiltInPrimitiveCountNV, Int32, 0, StageMeshNV, 4327, 4328, 4328, 4329},
    {BuiltInPrimitiveIndicesNV, Int32Array, 0, StageMeshNV, 4338, 4339, 4339, 4340},
    {BuiltInClipDistancePerViewNV, Anything, 0, StageMeshNV, 4192, 4193, 4193, 4195},
    {BuiltInCullDistancePerViewNV, Anything, 0, StageMeshNV, 4201, 4202, 4202, 4204},
    {BuiltInLayerPerViewNV, Int32Array, 0, StageMeshNV, 4277, 4278, 4278, 4280},
    {BuiltInMeshViewCountNV, Int32, StageMeshNV | StageTaskNV, 0, 4287, 4288, 4288, 4289},
    {BuiltInMeshViewIndicesNV, Int32Array, StageMeshNV | StageTaskNV, 0, 4290, 4291, 4291, 4292},
    {BuiltInBaryCoordKHR, Float32x3, StageFragment, 0, 4154, 4155, 4155, 4156},
    {BuiltInBaryCoordNoPerspKHR, Float32x3, StageFragment, 0, 4160, 4161, 4161, 4162},
    {BuiltInFragSizeEXT, Int32x2, StageFragment, 0, 4220, 4221, 4221, 4222},
    {BuiltInFragInvocationCountEXT, Int32, StageFragment, 0, 4217, 4218, 4218, 4219},
    {BuiltInPrimitivePointIndicesEXT, Int32Array, 0, StageMeshEXT, 7041, 7043, 7043, 7044},
    {BuiltInPrimitiveLineIndicesEXT, Int32x2Array, 0, StageMeshEXT, 7047, 7049, 7049, 7050},
    {BuiltInPrimitiveTriangleIndicesEXT, Int32x3Array, 0, StageMeshEXT, 7053, 7055, 7055, 7056},
    {BuiltInCullPrimitiveEXT, Bool, 0, StageMeshEXT, 7034, 7035, 7035, 7036},
    {BuiltInLaunchIdKHR, Int32x3, StagesRay, 0, 4266, 4267, 4267, 4268},
    {BuiltInLaunchSizeKHR, Int32x3, StagesRay, 0, 4269, 4270, 4270, 4271},
    {BuiltInWorldRayOriginKHR, Float32x3, StagesHit | StageMiss, 0, 4431, 4432, 4432, 4433},
    {BuiltInWorldRayDirectionKHR, Float32x3, StagesHit | StageMiss, 0, 4428, 4429, 4429, 4430},
    {BuiltInObjectRayOriginKHR, Float32x3, StagesHit, 0, 4302, 4303, 4303, 4304},
    {BuiltInObjectRayDirectionKHR, Float32x3, StagesHit, 0, 4299, 4300, 4300, 4301},
    {BuiltInRayTminKHR, Float32, StagesHit | StageMiss, 0, 4351, 4352, 4352, 4353},
    {BuiltInRayTmaxKHR, Float32, StagesHit | StageMiss, 0, 4348, 4349, 4349, 4350},
    {BuiltInInstanceCustomIndexKHR, Int32, StagesHit, 0, 4251, 4252, 4252, 4253},
    {BuiltInObjectToWorldKHR, Float32Matrix4x3, StagesHit, 0, 4305, 4306, 4306, 4307},
    {BuiltInWorldToObjectKHR, Float32Matrix4x3, StagesHit, 0, 4434, 4435, 4435, 4436},
    {BuiltInHitTNV, Float32, StageAnyHit | StageClosestHit, 0, 4245, 4246, 4246, 4247},
    {BuiltInHitKindKHR, Int32, StageAnyHit | StageClosestHit, 0, 4242, 4243, 4243, 4244},
    {BuiltInCurrentRayTimeNV, Float32, StagesHit | StageMiss, 0, 4942, 4943, 4943, 4944},
    {BuiltInHitTriangleVertexPositionsKHR, ThreePoints, StageAnyHit | StageClosestHit, 0, 8747, 8748, 8748, 8749},
    {BuiltInIncomingRayFlagsKHR, Int32, StagesHit | StageMiss, 0, 4248, 4249, 4249, 4250},
    {BuiltInRayGeometryIndexKHR, Int32, StagesHit, 0, 4345, 4346, 4346, 4347},
    {BuiltInHitIsSphereNV, Bool, StageAnyHit | StageClosestHit, 0, 10513, 10514, 10514, 10515},
    {BuiltInHitIsLSSNV, Bool, StageAnyHit | StageClosestHit, 0, 10516, 10517, 10517, 10518},
    {BuiltInHitSpherePositionNV, Float32x3, StageAnyHit | StageClosestHit, 0, 10519, 10520, 10520, 10521},
    {BuiltInWarpsPerSMNV, Int32, StagesAll, 0, 0, 4418, 4418, 4419},
    {BuiltInSMCountNV, Int32, StagesAll, 0, 0, 4363, 4363, 4364},
    {BuiltInWarpIDNV, Int32, StagesAll, 0, 0, 4420, 4420, 4421},
    {BuiltInSMIDNV, Int32, StagesAll, 0, 0, 4365, 4365, 4366},
    {BuiltInHitLSSPositionsNV, TwoPoints, StageAnyHit | StageClosestHit, 0, 10525, 10526, 10526, 10527},
    {BuiltInHitSphereRadiusNV, Float32, StageAnyHit | StageClosestHit, 0, 10522, 10523, 10523, 10524},
    {BuiltInHitLSSRadiiNV, TwoFloat32, StageAnyHit | StageClosestHit, 0, 10528, 10529, 10529, 10530},
    {BuiltInClusterIDNV, Int32, StageAnyHit | StageClosestHit, 0, 10531, 10532, 10532, 10533},
    {BuiltInCullMaskKHR, Int32, StagesHit | StageMiss, 0, 6735, 6736, 6736, 6737},
};

// Those that a mesh shader writes once for each primitive, with the VUIDs for PerPrimitiveEXT and the size.
static const struct {
    BuiltIn built_in;
    uint16_t decoration_rule, size_rule, mode_rule;
    ExecutionMode mode;
} primitive_rules[] = {
    {BuiltInPrimitiveId, 7040, 10596, 0, 0},
    {BuiltInLayer, 7039, 10593, 0, 0},
    {BuiltInViewportIndex, 7060, 10602, 0, 0},
    {BuiltInCullPrimitiveEXT, 7038, 10589, 0, 0},
    {BuiltInPrimitiveShadingRateKHR, 7059, 10599, 0, 0},
    {BuiltInPrimitivePointIndicesEXT, 0, 7046, 7042, ExecutionModeOutputPoints},
    {BuiltInPrimitiveLineIndicesEXT, 0, 7052, 7048, ExecutionModeOutputLinesEXT},
    {BuiltInPrimitiveTriangleIndicesEXT, 0, 7058, 7054, ExecutionModeOutputTrianglesEXT},
};

static const Rule *find_rule(BuiltIn built_in) {
    for (const Rule *rule = rules; rule != rules + COUNT_OF(rules); rule++) {
        if (rule->built_in == built_in) return rule;
    }
    return NULL;
}

static const char *built_in_name(BuiltIn built_in) { return grammar_enumerant_name(KindBuiltIn, built_in); }

static const char *vuid(const Validator *v, BuiltIn built_in, uint32_t number) {
    return arena_format(v->arena, "%s-%s-%05u", built_in_name(built_in), built_in_name(built_in), number);
}

#define REQUIRE_FOR(v, built_in, number, condition, ...) \
    ((condition) ? (void)0 : refuse_by(v, vuid(v, built_in, number), NULL, __VA_ARGS__))

static void check_workgroup_size(Validator *v, const Inst *target) {
    if (v->is_vulkan) {
        REQUIRE_FOR(v, BuiltInWorkgroupSize, 4426, op_is_constant(target->op), "WorkgroupSize must be a constant");
        REQUIRE_FOR(v, BuiltInWorkgroupSize, 4427, type_fits(type_of(v, target->id), Int32x3),
                    "WorkgroupSize must be %s", pattern_text(Int32x3));
    }
    for (uint32_t i = 0; target->op == OpConstantComposite && i < target->count; i++) {
        uint64_t size = 0;
        REQUIRE(v, !known_integer(v, target->operands[i], &size) || size, "the workgroup size cannot be 0");
    }
}

void check_built_in(Validator *v, BuiltIn built_in, const Inst *target, uint32_t member) {
    if (built_in == BuiltInWorkgroupSize) check_workgroup_size(v, target);
    if (built_in == BuiltInSamplerHeapEXT || built_in == BuiltInResourceHeapEXT)
        check_heap(v, built_in, target, member);
    if (!v->is_vulkan) return;
    REQUIRE_VULKAN(v, "BuiltIn-04668", built_in != BuiltInVertexId, "Vulkan has no VertexId: use VertexIndex");
    const Rule *rule = find_rule(built_in);
    if (!rule) return;
    if (member == NO_MEMBER) check_built_in_storage(v, built_in, type_of(v, target->id)->storage);
    const Type *type = member == NO_MEMBER ? variable_data(v, target) : member_type(v, as_type(v, target->id), member);
    // Between stages, a variable may hold a value for each vertex or primitive.
    bool may_be_arrayed =
        member == NO_MEMBER && (rule->as_output & StagesMesh) && built_in < BuiltInPrimitivePointIndicesEXT;
    if (may_be_arrayed && built_in <= BuiltInCullDistance && !is_used(target)) return;
    may_be_arrayed |= member == NO_MEMBER && built_in == BuiltInCullPrimitiveEXT;
    REQUIRE_FOR(v, built_in, rule->type_rule,
                type_fits(type, rule->type) ||
                    (may_be_arrayed && is(type, ShapeArray) && type_fits(type->element, rule->type)),
                "%s must be %s, not %s", built_in_name(built_in), pattern_text(rule->type), type_name(v, type));
}

void check_built_in_storage(Validator *v, BuiltIn built_in, StorageClass storage) {
    const Rule *rule = find_rule(built_in);
    if (!rule) return;
    bool is_input = storage == StorageClassInput;
    REQUIRE_FOR(v, built_in, is_input ? rule->input_rule : rule->output_rule,
                is_input ? rule->as_input : storage == StorageClassOutput && rule->as_output, "%s cannot be in %s",
                built_in_name(built_in), storage_name(storage));
}

static void check_primitive_output(Validator *v, const Entry *entry, BuiltIn built_in, const Inst *target,
                                   uint32_t member) {
    const Inst *count = entry_mode(v, entry, ExecutionModeOutputPrimitivesEXT);
    const char *name = built_in_name(built_in);
    for (uint32_t i = 0; i < COUNT_OF(primitive_rules); i++) {
        if (primitive_rules[i].built_in != built_in) continue;
        uint32_t decoration_rule = primitive_rules[i].decoration_rule, mode_rule = primitive_rules[i].mode_rule;
        REQUIRE_FOR(v, built_in, decoration_rule,
                    !decoration_rule || is_decorated(v, v->inst->id, DecorationPerPrimitiveEXT) ||
                        ir_member_decoration(v->module, target->id, member, DecorationPerPrimitiveEXT),
                    "in a mesh shader, %s must be PerPrimitiveEXT", name);
        REQUIRE_FOR(v, built_in, mode_rule, !mode_rule || entry_mode(v, entry, primitive_rules[i].mode),
                    "%s needs the execution mode %s", name,
                    grammar_enumerant_name(KindExecutionMode, primitive_rules[i].mode));
        const Type *data = variable_data(v, v->inst);
        REQUIRE_FOR(v, built_in, primitive_rules[i].size_rule + (member != NO_MEMBER),
                    is(data, ShapeArray) && (!count || counts_agree(data->count, count->operands[MODE_VALUES])),
                    "%s must be in an array of as many elements as OutputPrimitivesEXT says", name);
    }
}

typedef struct Uses {
    const Entry *entry;
    Map seen;
} Uses;

static void check_stage(Validator *v, const Entry *entry, const Rule *rule, bool is_input) {
    BuiltIn built_in = rule->built_in;
    const char *name = built_in_name(built_in);
    REQUIRE_FOR(v, built_in, rule->stage_rule, (rule->as_input | rule->as_output) & entry->stage,
                "the %s stage has no %s", stage_name(entry->stage), name);
    REQUIRE_FOR(v, built_in, is_input ? rule->input_rule : rule->output_rule,
                (is_input ? rule->as_input : rule->as_output) & entry->stage, "in the %s stage, %s cannot be an %s",
                stage_name(entry->stage), name, is_input ? "input" : "output");
    REQUIRE_FOR(v, built_in, 4216, built_in != BuiltInFragDepth || entry_mode(v, entry, ExecutionModeDepthReplacing),
                "FragDepth needs the execution mode DepthReplacing");
    if ((built_in == BuiltInLayer || built_in == BuiltInViewportIndex) &&
        (entry->stage & (StageVertex | StageEvaluation))) {
        bool is_layer = built_in == BuiltInLayer;
        REQUIRE_FOR(v, built_in, is_layer ? 4273 : 4405,
                    has(v, CapabilityShaderViewportIndexLayerEXT) ||
                        has(v, is_layer ? CapabilityShaderLayer : CapabilityShaderViewportIndex),
                    "in the %s stage, %s needs the capability ShaderViewportIndexLayerEXT", stage_name(entry->stage),
                    name);
    }
}

static void check_use(Validator *v, Uses *uses, const Inst *target, const Inst *note) {
    BuiltIn built_in = annotation_value(note);
    StorageClass storage = operand(v, VARIABLE_STORAGE);
    bool is_input = storage == StorageClassInput;
    if (!is_input && storage != StorageClassOutput) return;
    if ((*map_at(v->arena, &uses->seen, map_key(storage, built_in)))++) {
        refuse_by(v, is_input ? "StandaloneSpirv-OpEntryPoint-09658" : "StandaloneSpirv-OpEntryPoint-09659", NULL,
                  "the entry point already has %s in %s", built_in_name(built_in), storage_name(storage));
    }
    const Rule *rule = find_rule(built_in);
    if (!rule) return;
    bool is_reached = is_among(v->inst->id, uses->entry->used.data, uses->entry->used.count);
    if (is_reached) check_stage(v, uses->entry, rule, is_input);
    if (is_reached && uses->entry->stage == StageMeshEXT && !is_input)
        check_primitive_output(v, uses->entry, built_in, target, annotation_member(note));
}

static void check_variable_uses(Validator *v, const void *uses) {
    const Inst *targets[] = {v->inst, inst_of(v, without_arrays(variable_data(v, v->inst))->id)};
    for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
        FOR_EACH_ANNOTATION(note, v->module, targets[i]) {
            if (annotation_is(note, DecorationBuiltIn)) check_use(v, (Uses *)uses, targets[i], note);
        }
    }
}

void check_built_in_uses(Validator *v, const void *argument) {
    Uses uses = {.entry = argument};
    const Ids *variables = &uses.entry->variables;
    for (uint32_t i = 0; i < variables->count; i++) {
        StorageClass storage = type_of(v, variables->data[i])->storage;
        if (storage == StorageClassInput || storage == StorageClassOutput)
            run_check(v, inst_of(v, variables->data[i]), check_variable_uses, &uses);
    }
}
