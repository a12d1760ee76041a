// Vulkan's rules about an entry point's variables that spirv-val does not check. Modules that break them are
// in use, so they are warnings, and do not change the verdict.
#include "validate/entries.h"

enum { MOST_LOCATIONS = 128, MOST_VIEWS = 32 };

typedef struct Survey {
    const Entry *entry;
    Map interpolations; // by location
    bool has_viewport_index, has_viewport_mask;
    const Inst *relative_layer;
} Survey;

static uint32_t interpolation_of(const Validator *v, Id variable) {
    static const Decoration qualifiers[] = {DecorationFlat, DecorationNoPerspective, DecorationSample,
                                            DecorationCentroid, DecorationPerVertexKHR};
    uint32_t bits = 1;
    for (uint32_t i = 0; i < COUNT_OF(qualifiers); i++) bits = bits << 1 | is_decorated(v, variable, qualifiers[i]);
    return bits;
}

static void advise_on_location(Validator *v, Survey *survey, uint32_t location) {
    const Entry *entry = survey->entry;
    const Type *data = variable_data(v, v->inst);
    if (is_arrayed_interface(v, entry, v->inst)) data = without_array(data);
    bool is_input = operand(v, VARIABLE_STORAGE) == StorageClassInput;
    if (is(without_array(data), ShapeArrays) && is_decorated(v, v->inst->id, DecorationComponent)) {
        ADVISE(v, "Execution-10584", !is_input || (entry->stage & (StageControl | StageGeometry)),
               "an array of arrays cannot have a Component");
        ADVISE(v, "Execution-10585", is_input || entry->stage == StageMeshNV,
               "an array of arrays cannot have a Component");
    }
    if (!is_input || entry->stage != StageFragment) return;
    uint32_t ours = interpolation_of(v, v->inst->id);
    for (uint32_t i = 0; i < MIN(data->locations, MOST_LOCATIONS); i++) {
        uint32_t *theirs = map_at(v->arena, &survey->interpolations, location + i);
        ADVISE(v, "Input-10604", !*theirs || *theirs == ours,
               "the inputs that share location %u must be interpolated alike", location + i);
        *theirs = ours;
    }
}

// A ray may resume in another subgroup, so what describes the subgroup can change.
static bool is_volatile(BuiltIn built_in, Stages stage) {
    if (built_in == BuiltInRayTmaxKHR) return stage == StageIntersection;
    return (stage & StagesRay & ~StageAnyHit) &&
           IS_ONE_OF(built_in, BuiltInSMIDNV, BuiltInWarpIDNV, BuiltInSubgroupSize, BuiltInSubgroupLocalInvocationId,
                     BuiltInSubgroupEqMask, BuiltInSubgroupGeMask, BuiltInSubgroupGtMask, BuiltInSubgroupLeMask,
                     BuiltInSubgroupLtMask);
}

static void advise_on_volatile_loads(Validator *v, const Entry *entry) {
    const Inst *variable = v->inst;
    for (uint32_t i = 0; i < entry->functions.count; i++) {
        const FunctionFacts *function = facts_of(v, entry->functions.data[i]);
        for (Id id = function->id; id < function->end; id++) {
            v->inst = inst_of(v, id);
            if (v->inst->op != OpLoad || pointer_origin(v, operand(v, LOAD_POINTER)) != variable) continue;
            ADVISE(v, "VulkanMemoryModel-04679",
                   v->inst->count > LOAD_ACCESS && (operand(v, LOAD_ACCESS) & MemoryAccessVolatile),
                   "in the %s stage, a load of this built-in must be Volatile", stage_name(entry->stage));
        }
    }
    v->inst = variable;
}

static void advise_on_primitive_indexes(Validator *v, const Entry *entry, const Type *type) {
    static const struct {
        ExecutionMode mode;
        const char *rule;
    } primitives[] = {{ExecutionModeOutputPoints, "PrimitiveIndicesNV-OutputPoints-04342"},
                      {ExecutionModeOutputLinesEXT, "PrimitiveIndicesNV-OutputLinesNV-04343"},
                      {ExecutionModeOutputTrianglesEXT, "PrimitiveIndicesNV-OutputTrianglesNV-04344"}};
    const Inst *count = entry_mode(v, entry, ExecutionModeOutputPrimitivesEXT);
    for (uint32_t i = 0; count && i < COUNT_OF(primitives); i++) {
        uint32_t size = (i + 1) * count->operands[MODE_VALUES];
        if (entry_mode(v, entry, primitives[i].mode) && !counts_agree(type->count, size))
            advise(v, primitives[i].rule, "PrimitiveIndicesNV must have %u elements", size);
    }
}

static void advise_on_built_in(Validator *v, Survey *survey, const Inst *target, const Inst *note) {
    const Entry *entry = survey->entry;
    uint32_t member = annotation_member(note);
    const Type *type = member == NO_MEMBER ? variable_data(v, target) : member_type(v, as_type(v, target->id), member);
    BuiltIn built_in = annotation_value(note);
    const char *per_view_rule = NULL;
    switch (built_in) {
    case BuiltInViewportIndex: survey->has_viewport_index |= is_used(v->inst); break;
    case BuiltInViewportMaskNV: survey->has_viewport_mask |= is_used(v->inst); break;
    case BuiltInPrimitiveIndicesNV: advise_on_primitive_indexes(v, entry, type); break;
    case BuiltInClipDistancePerViewNV: per_view_rule = "ClipDistancePerViewNV-ClipDistancePerViewNV-04194"; break;
    case BuiltInCullDistancePerViewNV: per_view_rule = "CullDistancePerViewNV-CullDistancePerViewNV-04203"; break;
    case BuiltInLayerPerViewNV: per_view_rule = "LayerPerViewNV-LayerPerViewNV-04279"; break;
    case BuiltInViewportMaskPerViewNV:
        if (type->count > MOST_VIEWS && entry->stage != StageMeshNV)
            advise(v, "ViewportMaskPerViewNV-ViewportMaskPerViewNV-04415", "there can be at most 32 views");
        break;
    default: break;
    }
    if (per_view_rule && !ir_member_decoration(v->module, target->id, member, DecorationPerViewNV))
        advise(v, per_view_rule, "%s must be PerViewNV", grammar_enumerant_name(KindBuiltIn, built_in));
    if (!is_volatile(built_in, entry->stage) || !is_used(v->inst)) return;
    if (v->memory_model == MemoryModelVulkan) {
        advise_on_volatile_loads(v, entry);
        return;
    }
    ADVISE(v, "VulkanMemoryModel-04678", is_decorated(v, v->inst->id, DecorationVolatile),
           "in the %s stage, %s must be Volatile", stage_name(entry->stage),
           grammar_enumerant_name(KindBuiltIn, built_in));
}

static void advise_on_notes(Validator *v, Survey *survey, const Inst *target) {
    FOR_EACH_ANNOTATION(note, v->module, target) {
        if (annotation_is(note, DecorationBuiltIn)) advise_on_built_in(v, survey, target, note);
        if (annotation_is(note, DecorationLocation) && target == v->inst)
            advise_on_location(v, survey, annotation_value(note));
        if (!annotation_is(note, DecorationViewportRelativeNV)) continue;
        const uint32_t *built_in =
            ir_member_decoration(v->module, target->id, annotation_member(note), DecorationBuiltIn);
        ADVISE(v, "ViewportRelativeNV-04672",
               built_in && *built_in == BuiltInLayer &&
                   (survey->entry->stage & (StageVertex | StageEvaluation | StageGeometry)),
               "ViewportRelativeNV is only for the Layer of a vertex, evaluation or geometry shader");
        survey->relative_layer = v->inst;
    }
}

// Specialization cannot move what lies around an array whose length it changes.
static void advise_on_specialized_length(Validator *v, const Entry *entry, StorageClass storage, const Type *data) {
    bool is_own = storage == StorageClassPrivate || (storage == StorageClassWorkgroup && !(data->marks & MarkBlock));
    bool is_interface = storage == StorageClassInput || storage == StorageClassOutput;
    if (is_interface && is_arrayed_interface(v, entry, v->inst)) data = without_array(data);
    ADVISE(v, "Function-04681", is_own || !(without_array(data)->contents & HoldsSpecializedArray),
           "in %s, an array whose length is specialized cannot be part of another type", storage_name(storage));
}

void advise_on_variables(Validator *v, const void *argument) {
    Survey survey = {.entry = argument};
    const Ids *variables = &survey.entry->variables;
    for (uint32_t i = 0; i < variables->count; i++) {
        v->inst = inst_of(v, variables->data[i]);
        StorageClass storage = operand(v, VARIABLE_STORAGE);
        const Type *data = variable_data(v, v->inst);
        advise_on_specialized_length(v, survey.entry, storage, data);
        if (storage != StorageClassInput && storage != StorageClassOutput) continue;
        advise_on_notes(v, &survey, v->inst);
        if (without_arrays(data)->marks & MarkBuiltIn)
            advise_on_notes(v, &survey, inst_of(v, without_arrays(data)->id));
    }
    v->inst = survey.entry->inst;
    ADVISE(v, "ViewportMaskNV-04674",
           !survey.has_viewport_index || !survey.has_viewport_mask || survey.entry->stage == StageMeshNV,
           "an entry point cannot use both ViewportIndex and ViewportMaskNV");
    v->inst = survey.relative_layer;
    ADVISE(v, "ViewportRelativeNV-04673", !v->inst || survey.has_viewport_index || survey.has_viewport_mask,
           "ViewportRelativeNV needs the entry point to use ViewportIndex or ViewportMaskNV");
}
