// OpenCL's work-item functions, which are built-in variables in SPIR-V.
#include "msl/kernel/kernel.h"

typedef struct Attribute {
    BuiltIn built_in;
    uint8_t count, feature;
    const char *name;
} Attribute;

// Those that shaders lack, or that mean something else there.
static const Attribute attributes[] = {
    {BuiltInGlobalSize, 3, FeatureNone, "threads_per_grid"},
    {BuiltInEnqueuedWorkgroupSize, 3, FeatureNone, "dispatch_threads_per_threadgroup"},
    {BuiltInNumEnqueuedSubgroups, 1, FeatureSimdShuffle, "dispatch_simdgroups_per_threadgroup"},
};

static Id load_attribute(Frame *frame, BuiltIn built_in, const Inst *where) {
    Msl *msl = frame->msl;
    for (const Attribute *attribute = attributes; attribute < attributes + COUNT_OF(attributes); attribute++) {
        if (attribute->built_in != built_in) continue;
        require(msl, where, attribute->feature);
        FOR_EACH_ITEM(Parameter, parameter, frame->entry->parameters) {
            if (parameter->attribute == attribute->name) return build_load(&frame->prologue, parameter->variable);
        }
        Id type = type_vector(msl->module, type_uint32(msl->module), attribute->count);
        Id variable = new_global(msl, StorageClassInput, type, attribute->name);
        frame_add_parameter(frame, variable, attribute->name);
        return build_load(&frame->prologue, variable);
    }
    return build_built_in_input(frame, built_in, where);
}

static Id load_as(Frame *frame, BuiltIn built_in, Id type, const Inst *where) {
    return build_convert(&frame->prologue, type, load_attribute(frame, built_in, where));
}

static Id build_offset(Frame *frame, Id type) {
    Msl *msl = frame->msl;
    if (!has_option(msl, SMELT_MSL_GLOBAL_OFFSET)) return constant_null(msl->module, type);
    Builder *builder = &frame->prologue;
    Id offset = immediate_variable(msl, SMELT_MSL_IMMEDIATE_GLOBAL_OFFSET), parts[3];
    *map_at(msl->arena, &frame->is_used, offset) = true;
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = build_convert(builder, type_scalar(msl->module, type)->id,
                                 build_load(builder, build_member(builder, offset, i)));
    }
    return build(builder, OpCompositeConstruct, type, parts, COUNT_OF(parts));
}

// The last subgroup of a work-group may be short.
static Id build_subgroup_size(Frame *frame, const Inst *where) {
    Id size = load_attribute(frame, BuiltInWorkgroupSize, where),
       width = load_attribute(frame, BuiltInSubgroupSize, where);
    return BUILD_CALL(frame->msl, &frame->prologue, "min($, $.x * $.y * $.z - $ * $)", type_uint32(frame->msl->module),
                      width, size, size, size, load_attribute(frame, BuiltInSubgroupId, where), width);
}

// Gives 0 if a value that it would have to compute in `type` has another number of components.
static Id build_work_item(Frame *frame, BuiltIn built_in, Id type, const Inst *where) {
    Msl *msl = frame->msl;
    uint32_t count = type_components(msl->module, type);
    if (IS_ONE_OF(built_in, BuiltInGlobalOffset, BuiltInGlobalInvocationId) && count != 3) return 0;
    if (built_in == BuiltInGlobalLinearId && count != 1) return 0;
    Builder *builder = &frame->prologue;
    switch (built_in) {
    case BuiltInGlobalOffset: return build_offset(frame, type);
    case BuiltInWorkDim: return frame_load_immediate(frame, builder, SMELT_MSL_IMMEDIATE_WORK_DIM);
    case BuiltInSubgroupSize: return build_subgroup_size(frame, where);
    case BuiltInSubgroupMaxSize: return load_attribute(frame, BuiltInSubgroupSize, where);
    case BuiltInGlobalInvocationId: {
        Id position = load_as(frame, built_in, type, where);
        if (!has_option(msl, SMELT_MSL_GLOBAL_OFFSET)) return position;
        return BUILD_OPERATOR(msl, builder, "$ + $", Sum, type, position, build_offset(frame, type));
    }
    case BuiltInGlobalLinearId: {
        Id triple = type_vector(msl->module, type, 3), size = load_as(frame, BuiltInGlobalSize, triple, where);
        Id position = load_as(frame, BuiltInGlobalInvocationId, triple, where);
        return BUILD_OPERATOR(msl, builder, "($.z * $.y + $.y) * $.x + $.x", Sum, type, position, size, position, size,
                              position);
    }
    default: return load_attribute(frame, built_in, where);
    }
}

// LLVM calls the variables __spirv_BuiltInGlobalInvocationId and the like.
static const char *name_for(BuiltIn built_in) {
    switch (built_in) {
    case BuiltInGlobalInvocationId: return "global_id";
    case BuiltInGlobalSize: return "global_size";
    case BuiltInGlobalOffset: return "global_offset";
    case BuiltInLocalInvocationId: return "local_id";
    case BuiltInWorkgroupSize: return "local_size";
    case BuiltInWorkgroupId: return "group_id";
    case BuiltInNumWorkgroups: return "num_groups";
    default: return grammar_enumerant_name(KindBuiltIn, built_in);
    }
}

void name_work_items(Msl *msl) {
    Module *module = msl->module;
    FOR_EACH_INST(variable, module, module->sections[SectionGlobals]) {
        const uint32_t *built_in = ir_decoration(module, variable->id, DecorationBuiltIn);
        if (built_in && variable->op == OpVariable) ir_set_name(module, variable->id, NO_MEMBER, name_for(*built_in));
    }
}

// The kernel's own loads take the values. Only a variable that has another use needs a local to stand in for it.
static void give_values(Frame *frame, const Map *values) {
    Module *module = frame->msl->module;
    FOR_EACH_ITEM(Id, user, frame->entry->routine->global_users) {
        Inst *inst = ir_get(module, *user);
        if (inst->op == OpLoad && map_get(values, inst->operands[LOAD_POINTER]))
            become_value(frame->msl, inst, map_get(values, inst->operands[LOAD_POINTER]));
        FOR_EACH_USE(use, inst) {
            Id value = ir_op(module, *use) == OpVariable ? map_get(values, *use) : 0;
            if (value && !map_get(&frame->stand_ins, *use))
                BUILD(&frame->prologue, OpStore, 0, frame_localize(frame, *use), value);
        }
    }
}

void build_work_items(Frame *frame) {
    Module *module = frame->msl->module;
    Map values = {0};
    FOR_EACH_ITEM(Id, global, frame->entry->routine->globals) {
        if (storage_of(module, *global) != StorageClassInput) continue;
        const Inst *variable = ir_get(module, *global);
        const uint32_t *built_in = ir_decoration(module, *global, DecorationBuiltIn);
        Id type = pointee_of(module, *global);
        Id value = built_in && type_is_integer(module, type) ? build_work_item(frame, *built_in, type, variable) : 0;
        if (!value || type_components(module, ir_type_id(module, value)) != type_components(module, type)) {
            refuse(frame->msl, variable, "this input is none of OpenCL's built-ins, or has another type");
            continue;
        }
        value = build_convert(&frame->prologue, type, value);
        if (!inst_is_global(ir_get(module, value))) ir_get(module, value)->annotations = variable->annotations;
        *map_at(frame->msl->arena, &values, *global) = value;
    }
    give_values(frame, &values);
}
