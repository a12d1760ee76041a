// An entry point's inputs: a [[stage_in]] struct, and a parameter for each built-in. Those that it never reads are
// left out.
#include "msl/raise/entry.h"

static bool shades_samples(const Frame *frame) {
    FOR_EACH_ITEM(Id, variable, frame->entry->interface) {
        if (storage_of(frame->msl->module, *variable) != StorageClassInput) continue;
        Traits traits = traits_of(frame->msl->module, *variable);
        if (traits.flags & TRAIT_SAMPLE || traits.built_in == BuiltInSampleId ||
            traits.built_in == BuiltInSamplePosition)
            return true;
    }
    return false;
}

static void copy_built_in(Frame *frame, const Leaf *leaf) {
    Module *module = frame->msl->module;
    Builder *builder = &frame->prologue;
    bool is_barycentric =
        leaf->traits.built_in == BuiltInBaryCoordKHR || leaf->traits.built_in == BuiltInBaryCoordNoPerspKHR;
    if (is_barycentric && leaf->traits.flags & (TRAIT_CENTROID | TRAIT_SAMPLE)) {
        refuse(frame->msl, ir_get(module, leaf->variable),
               "Metal gives barycentric coordinates only at the pixel's center, not at the centroid or a sample");
    }
    if (!leaf->depth && take_built_in_directly(frame, leaf->traits.built_in, leaf->variable)) return;
    Id value = build_built_in_input(frame, leaf->traits.built_in, ir_get(module, leaf->variable));
    if (is_blocked(frame->msl) || !check_built_in_type(frame->msl, leaf, ir_type_id(module, value))) return;
    Id target = build_leaf_pointer(builder, frame_localize(frame, leaf->variable), leaf);
    if (ir_op(module, leaf->type) == OpTypeArray) target = build_member(builder, target, 0); // the sample mask
    BUILD(builder, OpStore, 0, target, build_convert(builder, pointee_of(module, target), value));
}

static void copy_varying(Frame *frame, const Stage *stage, const Leaf *leaf, Id input) {
    Builder *builder = &frame->prologue;
    Id field = build_member(builder, input, leaf->field);
    if (leaf_is_direct(stage, leaf)) {
        frame_substitute(frame, leaf->variable, field);
        return;
    }
    Id interpolant = leaf_interpolant(frame, leaf);
    if (interpolant) frame_substitute(frame, interpolant, field);
    if (!frame_uses(frame, leaf->variable)) return;
    Id value = build_load(builder, field);
    if (interpolant) value = build_interpolated(frame, leaf, value);
    else value = build_swizzle(frame->msl, builder, value, leaf->lane, type_components(frame->msl->module, leaf->type));
    Id target = build_leaf_pointer(builder, frame_localize(frame, leaf->variable), leaf);
    BUILD(builder, OpStore, 0, target, build_convert(builder, leaf->type, value));
}

void build_inputs(Frame *frame) {
    Msl *msl = frame->msl;
    Stage stage = {0};
    Map added = {0};
    frame->shades_samples = frame->entry->stage == ExecutionModelFragment && shades_samples(frame);
    FOR_EACH_ITEM(Id, global, frame->entry->routine->globals) {
        if (storage_of(msl->module, *global) != StorageClassInput) continue;
        Id variable = interpolated_variable(msl, *global);
        if (!(*map_at(msl->arena, &added, variable))++) stage_add_leaves(frame, &stage, variable);
    }
    for (uint32_t i = 0, count = stage.leaves.count; i < count; i++) {
        Leaf *leaf = &stage.leaves.data[i];
        leaf->field = NO_FIELD;
        if (leaf->traits.built_in == UNDECORATED) stage_place_varying(frame, &stage, leaf);
        else if (leaf->traits.built_in == BuiltInClipDistance) stage_add_clip_varyings(frame, &stage, *leaf);
    }
    Id input = 0;
    if (stage.fields.count) {
        input = new_global(msl, StorageClassInput, stage_type(frame, &stage, "_in"), "in");
        frame_add_parameter(frame, input, "stage_in");
    }
    FOR_EACH_ITEM(Leaf, leaf, stage.leaves) {
        if (leaf->field != NO_FIELD) copy_varying(frame, &stage, leaf, input);
        else if (leaf->traits.built_in != BuiltInClipDistance) copy_built_in(frame, leaf);
    }
}
