// Built-in inputs: those that Metal has become parameters, and the rest are computed.
#include "ir/report.h"
#include "msl/raise/entry.h"

enum {
    VERTEX = 1 << ExecutionModelVertex,
    FRAGMENT = 1 << ExecutionModelFragment,
    COMPUTE = 1 << ExecutionModelGLCompute
};

typedef enum Scalar { Uint, Float, Bool } Scalar;

typedef struct Native {
    BuiltIn built_in;
    uint8_t stages, scalar, count, feature;
    const char *attribute;
} Native;

static const Native natives[] = {
    {BuiltInVertexIndex, VERTEX, Uint, 1, FeatureNone, "vertex_id"},
    {BuiltInVertexId, VERTEX, Uint, 1, FeatureNone, "vertex_id"},
    {BuiltInInstanceIndex, VERTEX, Uint, 1, FeatureNone, "instance_id"},
    {BuiltInBaseVertex, VERTEX, Uint, 1, FeatureNone, "base_vertex"},
    {BuiltInBaseInstance, VERTEX, Uint, 1, FeatureNone, "base_instance"},
    {BuiltInFragCoord, FRAGMENT, Float, 4, FeatureNone, "position"},
    {BuiltInFrontFacing, FRAGMENT, Bool, 1, FeatureNone, "front_facing"},
    {BuiltInPointCoord, FRAGMENT, Float, 2, FeatureNone, "point_coord"},
    {BuiltInSampleId, FRAGMENT, Uint, 1, FeatureNone, "sample_id"},
    {BuiltInSampleMask, FRAGMENT, Uint, 1, FeatureNone, "sample_mask"},
    {BuiltInPrimitiveId, FRAGMENT, Uint, 1, FeaturePrimitiveId, "primitive_id"},
    {BuiltInLayer, FRAGMENT, Uint, 1, FeatureLayer, "render_target_array_index"},
    {BuiltInViewportIndex, FRAGMENT, Uint, 1, FeatureLayer, "viewport_array_index"},
    {BuiltInBaryCoordKHR, FRAGMENT, Float, 3, FeatureBarycentrics, "barycentric_coord, center_perspective"},
    {BuiltInBaryCoordNoPerspKHR, FRAGMENT, Float, 3, FeatureBarycentrics, "barycentric_coord, center_no_perspective"},
    {BuiltInGlobalInvocationId, COMPUTE, Uint, 3, FeatureNone, "thread_position_in_grid"},
    {BuiltInLocalInvocationId, COMPUTE, Uint, 3, FeatureNone, "thread_position_in_threadgroup"},
    {BuiltInLocalInvocationIndex, COMPUTE, Uint, 1, FeatureNone, "thread_index_in_threadgroup"},
    {BuiltInWorkgroupId, COMPUTE, Uint, 3, FeatureNone, "threadgroup_position_in_grid"},
    {BuiltInNumWorkgroups, COMPUTE, Uint, 3, FeatureNone, "threadgroups_per_grid"},
    {BuiltInWorkgroupSize, COMPUTE, Uint, 3, FeatureNone, "threads_per_threadgroup"},
    {BuiltInSubgroupId, COMPUTE, Uint, 1, FeatureSimdShuffle, "simdgroup_index_in_threadgroup"},
    {BuiltInNumSubgroups, COMPUTE, Uint, 1, FeatureSimdShuffle, "simdgroups_per_threadgroup"},
    {BuiltInSubgroupSize, COMPUTE, Uint, 1, FeatureSimdShuffle, "threads_per_simdgroup"},
    {BuiltInSubgroupSize, FRAGMENT, Uint, 1, FeatureSimdInFragment, "threads_per_simdgroup"},
    {BuiltInSubgroupLocalInvocationId, COMPUTE, Uint, 1, FeatureSimdShuffle, "thread_index_in_simdgroup"},
    {BuiltInSubgroupLocalInvocationId, FRAGMENT, Uint, 1, FeatureSimdInFragment, "thread_index_in_simdgroup"},
};

static const Native *find_native(ExecutionModel stage, BuiltIn built_in) {
    for (size_t i = 0; i < COUNT_OF(natives); i++) {
        if (natives[i].built_in == built_in && natives[i].stages >> stage & 1) return &natives[i];
    }
    return NULL;
}

Feature input_feature(const Msl *msl, ExecutionModel stage, BuiltIn built_in) {
    if (built_in == BuiltInHelperInvocation) return FeatureDemote;
    if (built_in == BuiltInViewIndex && has_option(msl, SMELT_MSL_MULTIVIEW)) return FeatureLayer;
    bool is_lane_mask = built_in >= BuiltInSubgroupEqMask && built_in <= BuiltInSubgroupLtMask;
    const Native *native = find_native(stage, is_lane_mask ? BuiltInSubgroupLocalInvocationId : built_in);
    return native ? native->feature : FeatureNone;
}

static Id native_type(Module *module, const Native *native) {
    Id scalar = native->scalar == Uint    ? type_uint32(module)
                : native->scalar == Float ? type_float(module, 32)
                                          : type_bool(module);
    return type_vector(module, scalar, native->count);
}

bool check_built_in_type(Msl *msl, const Leaf *leaf, Id metal_type) {
    Module *module = msl->module;
    bool is_array = ir_op(module, leaf->type) == OpTypeArray;
    bool wants_array = leaf->traits.built_in == BuiltInClipDistance;
    if (is_array == wants_array || leaf->traits.built_in == BuiltInSampleMask) {
        Id type = is_array ? type_part(module, leaf->type, 0) : leaf->type;
        if (type_scalar(module, type)->op == type_scalar(module, metal_type)->op &&
            type_width(module, type) == type_width(module, metal_type) &&
            type_components(module, type) == type_components(module, metal_type))
            return true;
    }
    refuse(msl, ir_get(module, leaf->variable), "the built-in %s must be %s%s, not %s",
           grammar_enumerant_name(KindBuiltIn, leaf->traits.built_in), wants_array ? "an array of " : "",
           ir_describe_id(module, metal_type), ir_describe_id(module, leaf->type));
    return false;
}

static const char *native_attribute(const Frame *frame, const Native *native) {
    bool is_late =
        native->built_in == BuiltInSampleMask && find_mode(frame->msl, frame->entry, ExecutionModePostDepthCoverage);
    return is_late ? "sample_mask, post_depth_coverage" : native->attribute;
}

// Metal takes each attribute once.
static Id find_parameter(const Frame *frame, const char *attribute) {
    FOR_EACH_ITEM(Parameter, parameter, frame->entry->parameters) {
        if (strcmp(parameter->attribute, attribute) == 0) return parameter->variable;
    }
    return 0;
}

static Id load_native(Frame *frame, BuiltIn built_in, const Inst *where) {
    Msl *msl = frame->msl;
    const Native *native = find_native(frame->entry->stage, built_in);
    if (!native) {
        refuse(msl, where, "Metal has no %s built-in in a %s shader", grammar_enumerant_name(KindBuiltIn, built_in),
               grammar_enumerant_name(KindExecutionModel, frame->entry->stage));
        return constant_uint32(msl->module, 0);
    }
    require(msl, where, native->feature);
    const char *attribute = native_attribute(frame, native);
    Id variable = find_parameter(frame, attribute);
    if (!variable) {
        const char *name = arena_string(msl->arena, attribute, strcspn(attribute, ","));
        variable = new_global(msl, StorageClassInput, native_type(msl->module, native), name);
        frame_add_parameter(frame, variable, attribute);
    }
    return build_load(&frame->prologue, variable);
}

// ---- Those that are computed ----

static bool is_multiview(const Frame *frame) { return has_option(frame->msl, SMELT_MSL_MULTIVIEW); }

// Vulkan's position is the sample's when shading by sample, and Metal's the pixel's centre.
static bool moves_position(const Frame *frame) {
    return frame->shades_samples || find_mode(frame->msl, frame->entry, ExecutionModePixelCenterInteger);
}

static Id build_position(Frame *frame, const Inst *where) {
    Msl *msl = frame->msl;
    Id position = load_native(frame, BuiltInFragCoord, where), type = ir_type_id(msl->module, position);
    if (frame->shades_samples) {
        position = BUILD_CALL(msl, &frame->prologue, "@(floor($.xy) + get_sample_position($), $.zw)", type, position,
                              load_native(frame, BuiltInSampleId, where), position);
    }
    if (!find_mode(msl, frame->entry, ExecutionModePixelCenterInteger)) return position;
    return BUILD_OPERATOR(msl, &frame->prologue, "$ - @(0.5f, 0.5f, 0.0f, 0.0f)", Sum, type, position);
}

// When shading by sample, Vulkan's mask has only that sample's bit, and Metal's the whole pixel's.
static Id build_coverage(Frame *frame, const Inst *where) {
    Id coverage = load_native(frame, BuiltInSampleMask, where);
    if (!frame->shades_samples) return coverage;
    return BUILD_OPERATOR(frame->msl, &frame->prologue, "$ & (1u << $)", BitAnd, type_uint32(frame->msl->module),
                          coverage, load_native(frame, BuiltInSampleId, where));
}

// Under multiview each instance is drawn once for each view, so Metal's instance counts both.
static Id build_instance_part(Frame *frame, const char *division, const Inst *where) {
    Id instance = load_native(frame, BuiltInInstanceIndex, where),
       base = load_native(frame, BuiltInBaseInstance, where);
    Id views = is_multiview(frame) ? frame_load_immediate(frame, &frame->prologue, SMELT_MSL_IMMEDIATE_VIEW_COUNT)
                                   : constant_uint32(frame->msl->module, 1);
    return BUILD_OPERATOR(frame->msl, &frame->prologue, division, Product, type_uint32(frame->msl->module), instance,
                          base, views);
}

static Id build_sum(Frame *frame, Id left, Id right) {
    return BUILD_OPERATOR(frame->msl, &frame->prologue, "$ + $", Sum, type_uint32(frame->msl->module), left, right);
}

Id build_view_layer(Frame *frame) {
    if (frame->entry->stage == ExecutionModelVertex) return build_instance_part(frame, "($ - $) % $", NULL);
    return load_native(frame, BuiltInLayer, NULL);
}

// The lanes from `first` up to `end`.
static Id build_lane_mask(Frame *frame, BuiltIn built_in, const Inst *where) {
    Module *module = frame->msl->module;
    Id lane = load_native(frame, BuiltInSubgroupLocalInvocationId, where),
       next = build_sum(frame, lane, constant_uint32(module, 1));
    Id type = type_vector(module, type_uint32(module), 4);
    if (built_in == BuiltInSubgroupLtMask || built_in == BuiltInSubgroupLeMask) {
        Form below = {"smelt_lanes_below($)", .helper = HelperLaneMask};
        return build_form(frame->msl, &frame->prologue, below, type,
                          WORDS(built_in == BuiltInSubgroupLtMask ? lane : next));
    }
    Id end = built_in == BuiltInSubgroupEqMask ? next : load_native(frame, BuiltInSubgroupSize, where);
    Form between = {"smelt_lanes_below($) & ~smelt_lanes_below($)", BitAnd, .helper = HelperLaneMask};
    return build_form(frame->msl, &frame->prologue, between, type,
                      WORDS(end, built_in == BuiltInSubgroupGtMask ? next : lane));
}

Id build_built_in_input(Frame *frame, BuiltIn built_in, const Inst *where) {
    Msl *msl = frame->msl;
    Module *module = msl->module;
    Builder *builder = &frame->prologue;
    switch (built_in) {
    case BuiltInFragCoord: return build_position(frame, where);
    case BuiltInSampleMask: return build_coverage(frame, where);
    case BuiltInSamplePosition:
        return BUILD_CALL(msl, builder, "get_sample_position($)", type_vector(module, type_float(module, 32), 2),
                          load_native(frame, BuiltInSampleId, where));
    case BuiltInHelperInvocation:
        return build_form(msl, builder, (Form){"simd_is_helper_thread()", .flags = FORM_READS}, type_bool(module), NULL,
                          0);
    case BuiltInDrawIndex: return frame_load_immediate(frame, builder, SMELT_MSL_IMMEDIATE_DRAW_INDEX);
    case BuiltInDeviceIndex: return constant_uint32(module, 0);
    case BuiltInViewIndex:
        if (!is_multiview(frame)) return constant_uint32(module, 0);
        return build_sum(frame, frame_load_immediate(frame, builder, SMELT_MSL_IMMEDIATE_FIRST_VIEW),
                         build_view_layer(frame));
    case BuiltInInstanceId: return build_instance_part(frame, "($ - $) / $", where);
    case BuiltInInstanceIndex:
        if (!is_multiview(frame)) break;
        return build_sum(frame, load_native(frame, BuiltInBaseInstance, where),
                         build_instance_part(frame, "($ - $) / $", where));
    case BuiltInSubgroupEqMask:
    case BuiltInSubgroupGeMask:
    case BuiltInSubgroupGtMask:
    case BuiltInSubgroupLeMask:
    case BuiltInSubgroupLtMask: return build_lane_mask(frame, built_in, where);
    default: break;
    }
    return load_native(frame, built_in, where);
}

bool take_built_in_directly(Frame *frame, BuiltIn built_in, Id variable) {
    Msl *msl = frame->msl;
    const Native *native = find_native(frame->entry->stage, built_in);
    if (!native || native_type(msl->module, native) != pointee_of(msl->module, variable)) return false;
    if ((built_in == BuiltInFragCoord && moves_position(frame)) ||
        (built_in == BuiltInSampleMask && frame->shades_samples) ||
        (built_in == BuiltInInstanceIndex && is_multiview(frame)))
        return false;
    require(msl, ir_get(msl->module, variable), native->feature);
    const char *attribute = native_attribute(frame, native), *name = ir_name(msl->module, variable);
    Id existing = find_parameter(frame, attribute);
    if (existing) {
        frame_substitute(frame, variable, existing);
        return true;
    }
    if (!name || !*name)
        ir_set_name(msl->module, variable, NO_MEMBER, arena_string(msl->arena, attribute, strcspn(attribute, ",")));
    frame_add_parameter(frame, variable, attribute);
    return true;
}
