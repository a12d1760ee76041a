// An entry point's outputs: the struct that it returns, and what the options do to that.
#include "msl/raise/entry.h"

typedef struct Outputs {
    Frame *frame;
    Stage stage;
    Id result;                                                // the variable
    uint32_t position, point_size, depth, sample_mask, layer; // fields, or NO_FIELD
    bool adds_point_size, adds_sample_mask;                   // which the shader does not write
} Outputs;

static const char *depth_attribute(const Frame *frame) {
    if (find_mode(frame->msl, frame->entry, ExecutionModeDepthGreater)) return "depth(greater)";
    return find_mode(frame->msl, frame->entry, ExecutionModeDepthLess) ? "depth(less)" : "depth(any)";
}

static uint32_t add_field(Outputs *outputs, Id type, const char *name, const char *attribute) {
    return stage_add_field(outputs->frame->msl, &outputs->stage, type, (Field){name, attribute});
}

static const char *name_or(const Leaf *leaf, const char *otherwise) {
    return leaf->traits.name && *leaf->traits.name ? leaf->traits.name : otherwise;
}

Feature output_feature(Traits traits) {
    switch (traits.built_in) {
    case BuiltInPosition: return traits.flags & TRAIT_INVARIANT ? FeatureInvariance : FeatureNone;
    case BuiltInLayer:
    case BuiltInViewportIndex: return FeatureLayer;
    case BuiltInFragStencilRefEXT: return FeatureStencilExport;
    default: return FeatureNone;
    }
}

// 0 for the clip distances, which are checked as they become varyings, and for what Metal lacks.
static Id output_type(Module *module, BuiltIn built_in) {
    switch (built_in) {
    case BuiltInPosition: return type_vector(module, type_float(module, 32), 4);
    case BuiltInPointSize:
    case BuiltInFragDepth: return type_float(module, 32);
    case BuiltInLayer:
    case BuiltInViewportIndex:
    case BuiltInFragStencilRefEXT:
    case BuiltInSampleMask: return type_uint32(module);
    default: return 0;
    }
}

// The field for a built-in that the shader writes; NO_FIELD if it is to be dropped.
static uint32_t place_built_in(Outputs *outputs, const Leaf *leaf) {
    Frame *frame = outputs->frame;
    Msl *msl = frame->msl;
    const Inst *variable = ir_get(msl->module, leaf->variable);
    Id uint = type_uint32(msl->module), type = output_type(msl->module, leaf->traits.built_in);
    if (type && !check_built_in_type(msl, leaf, type)) return NO_FIELD;
    bool is_invariant = leaf->traits.flags & TRAIT_INVARIANT;
    switch (leaf->traits.built_in) {
    case BuiltInPosition:
        msl->has_invariance |= is_invariant;
        return outputs->position = add_field(outputs, leaf->type, name_or(leaf, "position"),
                                             is_invariant ? "position, invariant" : "position");
    case BuiltInPointSize:
        if (has_option(msl, SMELT_MSL_DROP_POINT_SIZE)) return NO_FIELD;
        return outputs->point_size = add_field(outputs, leaf->type, name_or(leaf, "point_size"), "point_size");
    case BuiltInClipDistance:
        return stage_add_field(msl, &outputs->stage, leaf->type,
                               (Field){name_or(leaf, "clip_distance"), "clip_distance", .is_c_array = true});
    case BuiltInLayer:
        if (has_option(msl, SMELT_MSL_MULTIVIEW))
            refuse(msl, variable, "a shader cannot write the layer under multiview");
        return add_field(outputs, uint, name_or(leaf, "layer"), "render_target_array_index");
    case BuiltInViewportIndex: return add_field(outputs, uint, name_or(leaf, "viewport"), "viewport_array_index");
    case BuiltInFragDepth: // has no effect after early tests, and Metal refuses it there
        if (find_mode(msl, frame->entry, ExecutionModeEarlyFragmentTests)) return NO_FIELD;
        return outputs->depth = add_field(outputs, leaf->type, name_or(leaf, "depth"), depth_attribute(frame));
    case BuiltInFragStencilRefEXT:
        return find_mode(msl, frame->entry, ExecutionModeEarlyFragmentTests)
                   ? NO_FIELD
                   : add_field(outputs, uint, name_or(leaf, "stencil"), "stencil");
    case BuiltInSampleMask:
        return outputs->sample_mask = add_field(outputs, uint, name_or(leaf, "sample_mask"), "sample_mask");
    default:
        refuse(msl, variable, "Metal has no %s output", grammar_enumerant_name(KindBuiltIn, leaf->traits.built_in));
        return NO_FIELD;
    }
}

// A varying is there even if it is never written, since the next stage may ask for it.
static void gather(Outputs *outputs) {
    Frame *frame = outputs->frame;
    Module *module = frame->msl->module;
    Stage *stage = &outputs->stage;
    Map is_listed = {0};
    FOR_EACH_ITEM(Id, variable, frame->entry->interface) {
        if (storage_of(module, *variable) != StorageClassOutput ||
            (*map_at(frame->msl->arena, &is_listed, *variable))++)
            continue;
        const uint32_t *built_in = ir_decoration(module, *variable, DecorationBuiltIn);
        const Inst *inst = ir_get(module, *variable);
        bool is_initialized = inst->count > VARIABLE_INITIALIZER;
        if (is_initialized && built_in && *built_in == BuiltInCullDistance) // which culls nothing if it is zero
            is_initialized = ir_operand(module, inst, VARIABLE_INITIALIZER)->op != OpConstantNull;
        if (!built_in || is_initialized || frame_uses(frame, *variable)) stage_add_leaves(frame, stage, *variable);
    }
    for (uint32_t i = 0, count = stage->leaves.count; i < count; i++) {
        Leaf *leaf = &stage->leaves.data[i];
        if (leaf->traits.built_in == UNDECORATED) stage_place_varying(frame, stage, leaf);
        else leaf->field = place_built_in(outputs, leaf);
        if (leaf->traits.built_in == BuiltInClipDistance) stage_add_clip_varyings(frame, stage, *leaf);
    }
}

// A vertex function with no outputs at all returns nothing, for a pipeline that does not rasterize.
static void add_required_fields(Outputs *outputs) {
    Msl *msl = outputs->frame->msl;
    Module *module = msl->module;
    ExecutionModel stage = outputs->frame->entry->stage;
    if (stage == ExecutionModelFragment && has_option(msl, SMELT_MSL_FIXED_SAMPLE_MASK) &&
        outputs->sample_mask == NO_FIELD) {
        outputs->adds_sample_mask = true;
        outputs->sample_mask = add_field(outputs, type_uint32(module), "sample_mask", "sample_mask");
    }
    if (stage != ExecutionModelVertex || !outputs->stage.fields.count) return;
    if (outputs->position == NO_FIELD)
        add_field(outputs, type_vector(module, type_float(module, 32), 4), "position", "position");
    if (has_option(msl, SMELT_MSL_EMIT_POINT_SIZE) && outputs->point_size == NO_FIELD) {
        outputs->adds_point_size = true;
        outputs->point_size = add_field(outputs, type_float(module, 32), "point_size", "point_size");
    }
    if (has_option(msl, SMELT_MSL_MULTIVIEW))
        outputs->layer = add_field(outputs, type_uint32(module), "layer", "render_target_array_index");
}

static void start(Outputs *outputs) {
    Frame *frame = outputs->frame;
    Module *module = frame->msl->module;
    Builder *builder = &frame->prologue;
    Id type = stage_type(frame, &outputs->stage, "_out");
    ir_get(module, frame->entry->routine->function->id)->type = type;
    outputs->result = ir_add_local(module, frame->entry->routine->function, type);
    ir_set_name(module, outputs->result, NO_MEMBER, "out");
    BUILD(builder, OpStore, 0, outputs->result, constant_null(module, type));
    if (outputs->adds_point_size) {
        BUILD(builder, OpStore, 0, build_member(builder, outputs->result, outputs->point_size),
              constant_real(module, type_float(module, 32), 1));
    }
    if (outputs->layer != NO_FIELD)
        BUILD(builder, OpStore, 0, build_member(builder, outputs->result, outputs->layer), build_view_layer(frame));
    FOR_EACH_ITEM(Leaf, leaf, outputs->stage.leaves) {
        if (!leaf_is_direct(&outputs->stage, leaf)) continue;
        Id field = build_member(builder, outputs->result, leaf->field);
        const Inst *variable = ir_get(module, leaf->variable);
        frame_substitute(frame, leaf->variable, field);
        if (variable->count > VARIABLE_INITIALIZER)
            BUILD(builder, OpStore, 0, field, variable->operands[VARIABLE_INITIALIZER]);
    }
}

// ---- Before each return ----

static void copy_value(Builder *builder, Id target, Id source) {
    BUILD(builder, OpStore, 0, target,
          build_convert(builder, pointee_of(builder->module, target), build_load(builder, source)));
}

static void copy_leaf(Outputs *outputs, Builder *builder, const Leaf *leaf) {
    Module *module = builder->module;
    Id source = build_leaf_pointer(builder, frame_localize(outputs->frame, leaf->variable), leaf);
    Id target = build_member(builder, outputs->result, leaf->field), field_type = pointee_of(module, target);
    uint32_t count = MAX(type_part_count(module, leaf->type), 1);
    if (leaf->traits.built_in == BuiltInSampleMask && ir_op(module, leaf->type) == OpTypeArray) {
        copy_value(builder, target, build_member(builder, source, 0));
    } else if (ir_op(module, field_type) != OpTypeArray && type_components(module, field_type) == count) {
        copy_value(builder, target, source);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            Id part = type_part_count(module, leaf->type) ? build_member(builder, source, i) : source;
            copy_value(builder, build_member(builder, target, leaf->lane + i), part);
        }
    }
}

static void adjust_position(Msl *msl, Builder *builder, Id position) {
    enum { Y = 1, Z, W };
    Id real = type_float(msl->module, 32);
    if (has_option(msl, SMELT_MSL_FIX_CLIP_SPACE)) {
        Id z = build_member(builder, position, Z), depth = build_load(builder, z),
           w = build_load(builder, build_member(builder, position, W));
        BUILD(builder, OpStore, 0, z, BUILD_OPERATOR(msl, builder, "($ + $) * 0.5f", Product, real, depth, w));
    }
    if (has_option(msl, SMELT_MSL_FLIP_Y)) {
        Id y = build_member(builder, position, Y);
        BUILD(builder, OpStore, 0, y, BUILD_OPERATOR(msl, builder, "-$", Unary, real, build_load(builder, y)));
    }
}

static void finish(Outputs *outputs, Inst *terminator) {
    Msl *msl = outputs->frame->msl;
    Module *module = msl->module;
    Builder at_end = builder_before(module, terminator), *builder = &at_end;
    FOR_EACH_ITEM(Leaf, leaf, outputs->stage.leaves) {
        if (leaf->field != NO_FIELD && !leaf_is_direct(&outputs->stage, leaf)) copy_leaf(outputs, builder, leaf);
    }
    if (outputs->position != NO_FIELD)
        adjust_position(msl, builder, build_member(builder, outputs->result, outputs->position));
    if (outputs->depth != NO_FIELD && has_option(msl, SMELT_MSL_CLAMP_DEPTH)) {
        Id depth = build_member(builder, outputs->result, outputs->depth);
        Id least = frame_load_immediate(outputs->frame, builder, SMELT_MSL_IMMEDIATE_MIN_DEPTH);
        Id most = frame_load_immediate(outputs->frame, builder, SMELT_MSL_IMMEDIATE_MAX_DEPTH);
        BUILD(builder, OpStore, 0, depth,
              BUILD_CALL(msl, builder, "clamp($, $, $)", type_float(module, 32), build_load(builder, depth), least,
                         most));
    }
    if (outputs->sample_mask != NO_FIELD && has_option(msl, SMELT_MSL_FIXED_SAMPLE_MASK)) {
        Id field = build_member(builder, outputs->result, outputs->sample_mask),
           mask = constant_uint32(module, msl->options.sample_mask);
        Form both = {"$ & $", BitAnd, FORM_COMPOUND};
        if (!outputs->adds_sample_mask)
            mask = build_form(msl, builder, both, type_uint32(module), WORDS(build_load(builder, field), mask));
        BUILD(builder, OpStore, 0, field, mask);
    }
    ir_rewrite(module, terminator, OpReturnValue, WORDS(build_load(builder, outputs->result)));
}

void build_outputs(Frame *frame) {
    Module *module = frame->msl->module;
    Outputs outputs = {frame,
                       .position = NO_FIELD,
                       .point_size = NO_FIELD,
                       .depth = NO_FIELD,
                       .sample_mask = NO_FIELD,
                       .layer = NO_FIELD};
    gather(&outputs);
    add_required_fields(&outputs);
    if (is_blocked(frame->msl)) return;
    if (outputs.stage.fields.count) start(&outputs);
    FOR_EACH_ITEM(Id, global, frame->entry->routine->globals) {
        if (storage_of(module, *global) == StorageClassOutput) frame_localize(frame, *global);
    }
    if (!outputs.result) return;
    FOR_EACH_BLOCK(block, frame->entry->routine->function) {
        if (ir_terminator(module, block)->op == OpReturn) finish(&outputs, ir_terminator(module, block));
    }
}
